#include <gtest/gtest.h>

#include "collision/primitive_sweep.hpp"
#include "load/loaded_study.hpp"
#include "protection/cover.hpp"
#include "support/files.hpp"
#include "support/refusal.hpp"

namespace talus {
namespace {

class ForestAttributes : public testing::Test {
 protected:
  /// One stand of a hectare, whose attributes follow its shape.
  LoadedStudy load(const std::string& headings, const std::string& values,
                   const std::string& keys = "") const {
    folder.write("stand.csv",
                 "WKT," + headings + "\n\"POLYGON ((0 0, 100 0, 100 100, 0 100, 0 0))\"," + values + "\n");
    return load_study(read_scenario(folder.write(
        "study.toml",
        "terrain.generate = 'plane'\n[[release]]\npoint = [150, 150]\n[[forest]]\nfile = 'stand.csv'\n" +
            keys)));
  }

  /// Each stem's place, radius and id, in which its kind is kept.
  static std::vector<std::tuple<double, float, std::uint64_t>> stems_of(const LoadedStudy& study) {
    const Terrain& terrain = study.scene.terrain;
    std::vector<Primitive> stems;
    study.scene.cover->forest->gather(terrain, terrain.grid().extent(), 1, 0, stems);
    std::vector<std::tuple<double, float, std::uint64_t>> found(stems.size());
    for (std::size_t i = 0; i < stems.size(); ++i)
      found[i] = {stems[i].centre.x(), static_cast<float>(stems[i].radius), stems[i].id};
    return found;
  }

  testing::AssertionResult refused(const std::string& headings, const std::string& values,
                                   const test::Phrases& phrases) const {
    return test::refuses([&] { load(headings, values); }, phrases);
  }

  test::Scratch folder;
};

TEST_F(ForestAttributes, EveryNameAndUnitGivesTheStandOfTheKeys) {
  const auto expected =
      stems_of(load("name", "a", "stems_per_hectare = 450\ndbh = 0.32\ndbh_spread = 0.05\nconifers = 0.8"));
  ASSERT_NEAR(static_cast<double>(expected.size()), 450, 4 * std::sqrt(450));
  const std::vector<std::pair<std::string, std::string>> files = {
      {"nrtrees,dbhmean,dbhstd,conif_percent", "450,32,5,80"},
      {"NrTrees,DBHmean,DBHstd,CONIF_PERC", "450,32,5,80"},
      {"nrtrees [1/ha],dbhmean [m],dbhstd_mm,conifers [%]", "450,0.32,50,80"},
      {"stems_per_,dbh_cm,dbh_spread,conifers_p", "450,32,5,80"},
      {"stems,dbh_cm,dbh_spread,conifers", "450,32,0.05,0.8"},
      {"stems,dbh,dbh_spread,conifers\n,1/ha,cm,mm,%", "450,32,50,80"},
      {"stems,dbhmean_m,dbhstd (cm),conifers", "450,0.32,5,0.8"},
      {"stems,nrtrees,dbh,dbhmean,dbh_spread,dbhstd,conifers,conif_perc", "450,450,0.32,32,,5,0.8,80"}};
  for (const auto& [headings, values] : files)
    EXPECT_EQ(stems_of(load(headings, values)), expected) << headings;
  EXPECT_NE(stems_of(load("nrtrees,dbhmean,dbhstd,conif_perc", "450,32,5,20")), expected);
}

TEST_F(ForestAttributes, TwoColumnsMustAgreeUnlessAKeyOverrulesThem) {
  EXPECT_TRUE(refused("stems,nrtrees,dbh", "450,500,0.3",
                      {"line 2", "\"stems\" and \"nrtrees\"", "450 against 500"}));
  EXPECT_TRUE(refused("stems,dbh,dbh_cm", "450,0.3,32", {"\"dbh\" and \"dbh_cm\"", "0.3 against 0.32 m"}));
  EXPECT_TRUE(refused("stems,dbh,conifer,conif_perc", "450,0.3,0,80", {"disagree"}));
  EXPECT_TRUE(test::mentions(load("stems,dbh,dbhmean", "450,0.3,0.32", "dbh = 0.4").cover_facts.at(0).second,
                             {"about 450 stems with a mean DBH of 0.4 m"}));
}

TEST_F(ForestAttributes, ADoubtfulUnitIsRefused) {
  EXPECT_TRUE(refused("nrtrees,dbhmean", "450,0.32", {"is in cm", "dbhmean_m"}));
  EXPECT_TRUE(refused("nrtrees,dbhmean,dbhstd", "450,32,0.08", {"is in cm", "dbhstd_m"}));
  EXPECT_TRUE(refused("nrtrees,dbhmean,conif_perc", "450,32,0.8", {"is in percent", "\"conifers\""}));
  EXPECT_TRUE(refused("nrtrees,dbhmean,conif_perc", "450,32,120", {"from 0 to 100"}));
  EXPECT_TRUE(refused("nrtrees,dbhmean,conifers", "450,32,80", {"from 0 to 1", "conif_percent"}));
  EXPECT_TRUE(refused("nrtrees [1/acre],dbhmean", "450,32", {"unknown unit", "hectare"}));
  EXPECT_TRUE(refused("nrtrees,dbhmean", "\"1,200\",32", {"thousands"}));
  EXPECT_TRUE(refused("nrtrees,dbhmean", "1.200,32", {"thousands"}));
  EXPECT_NO_THROW(load("nrtrees,dbhmean_cm,dbhstd,conif_perc [%]", "450,1.5,0,1"));
}

}  // namespace
}  // namespace talus
