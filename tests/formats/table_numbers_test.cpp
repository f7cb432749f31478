#include "formats/text/table_numbers.hpp"

#include <gmock/gmock.h>

#include "formats/gis/ascii_grid.hpp"
#include "formats/gis/features.hpp"
#include "formats/mesh/formats.hpp"
#include "support/files.hpp"
#include "support/refusal.hpp"

namespace talus {
namespace {

using testing::ElementsAre;

TEST(TypedNumber, HasItsThousandsInGroupsOfThree) {
  for (const char* word : {"2'651'200.5", "2’651’200,5", "2 651 200,5", "2\u00A0651\u00A0200,5",
                           "2\u202F651\u202F200.5", "2.651.200,5", "2,651,200.5"})
    EXPECT_EQ(parse_typed_number(word).value_or(TypedNumber{}).value, 2651200.5) << word;
  EXPECT_EQ(parse_typed_number("-1.005,5").value_or(TypedNumber{}).value, -1005.5);
  for (const char* word :
       {"", "-", "1 00", "1'0000", "1.005.5", "1,005,5", "1234'567", "0 005", "1 005'000", "1 005 m", "'005"})
    EXPECT_FALSE(parse_typed_number(word)) << word;
}

class SpreadsheetTable : public testing::Test {
 protected:
  std::vector<Vec3> cloud(const std::string& text) const {
    return read_point_cloud(folder.write("a.csv", text)).mesh.vertices;
  }

  test::Scratch folder;
};

TEST_F(SpreadsheetTable, GivesThePlainTablesPoints) {
  for (const char* text : {"x;y;z\n651'200;1'167'300;1'005\n651'202;1'167'300;998.5\n",
                           "x;y;z\n651 200;1 167 300;1 005\n651 202;1 167 300;998,5\n",
                           "x\ty\tz\n651 200\t1 167 300\t1 005\n651 202\t1 167 300\t998,5\n",
                           "x;y;z\n651.200;1.167.300;1.005\n651.202;1.167.300;998,5\n",
                           "x,y,z\n\"651,200\",\"1,167,300\",\"1,005\"\n\"651,202\",\"1,167,300\",998.5\n",
                           "x;y;z\n[m];[m];m a.s.l.\n651200;1167300;1005\n651202;1167300;998,5\n"}) {
    EXPECT_THAT(cloud(text), ElementsAre(Vec3(651200, 1167300, 1005), Vec3(651202, 1167300, 998.5))) << text;
    EXPECT_THAT(read_csv_features({folder / "a.csv"}).combined().points,
                ElementsAre(Vec2(651200, 1167300), Vec2(651202, 1167300)))
        << text;
  }
  EXPECT_EQ(read_point_cloud(folder.write("b.csv", "x,y,z\nm,m,(ft)\n1,2,3\n")).height_unit, "ft");
  Warnings warnings;
  EXPECT_TRUE(test::refuses(
      [&] { read_features({folder.write("c.csv", "x,y\nft,ft\n1,2\n")}, {}, warnings); }, {"0.3048 m"}));
}

TEST_F(SpreadsheetTable, IsRefusedWhereAMarkCouldMeanEither) {
  EXPECT_THAT(cloud("1 2 1.005\n3 4 2.125\n"), ElementsAre(Vec3(1, 2, 1.005), Vec3(3, 4, 2.125)));
  EXPECT_THAT(cloud("1;2;1,005\n3;4;0,125\n"), ElementsAre(Vec3(1, 2, 1.005), Vec3(3, 4, 0.125)));
  for (const char* text : {"1;2;1,005\n3;4;2,125\n", "1;2;1.005\n3;4;2.125\n", "1 2 1.005\n3 4 998\n",
                           "1;2;1.005\n3;4;7,5\n", "1;2;1,005\n3;4;7.5\n"})
    EXPECT_TRUE(test::refuses([&] { cloud(text); }, {"a.csv:1", "decimals or thousands"})) << text;
}

TEST(SpreadsheetGrid, MayGroupItsThousandsAndNameItsHolesByAWord) {
  const std::string header =
      "ncols 2\nnrows 2\nxllcorner 2'651'200\nyllcorner 1 167 300\ncellsize 2\nNODATA_value null\n";
  for (const char* values :
       {"null 1'005.5\n1'004 998\n", "null;1 005,5\n1 004;998\n", "null 1.005,5\n1.004 998\n"}) {
    const Raster raster = parse_ascii_grid("a.asc", header + values);
    EXPECT_THAT(raster.values, ElementsAre(testing::IsNan(), 1005.5, 1004, 998)) << values;
    EXPECT_EQ(raster.to_map(0, 2), Vec2(2651200, 1167300));
  }
}

}  // namespace
}  // namespace talus
