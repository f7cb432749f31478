#include <gmock/gmock.h>

#include "formats/xyz/xyz.hpp"
#include "support/files.hpp"
#include "support/refusal.hpp"

namespace talus {
namespace {

using Triple = std::array<double, 3>;
using testing::IsEmpty;

class Xyz : public testing::Test {
 protected:
  BoxSpec read(const std::string& text, BoxSpec spec = {}) {
    warnings.clear();
    read_xyz(folder.write("balls.xyz", text), spec, warnings);
    return spec;
  }

  const std::string lattice = R"(Lattice="9 0 0 0 8 0 0 0 7" )";
  test::Scratch folder;
  Warnings warnings;
};

TEST_F(Xyz, AFrameReadsBackExactly) {
  const std::array boundary{Boundary::periodic, Boundary::walls, Boundary::periodic};
  Box box({.count = 40,
           .radius = {0.2, 0.5},
           .rotational_temperature = 1,
           .size = Triple{5.1, 6.3, 7.7},
           .boundary = boundary});
  box.advance_to(3);
  OutputFile file(folder / "frame.xyz");
  write_xyz_frame(box, file);
  file.close();

  const BoxSpec spec = read(test::read_file(folder / "frame.xyz"));
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_EQ(spec.size, box.size());
  EXPECT_EQ(spec.boundary, boundary);
  EXPECT_FALSE(spec.draw_velocities);
  ASSERT_EQ(spec.balls.size(), 40);
  for (std::uint32_t id = 0; id < 40; ++id) {
    const BallSpec& a = spec.balls[id];
    const BallState b = box.ball(id);
    EXPECT_EQ(std::tie(a.position, a.velocity, a.spin, a.orientation, *a.radius, *a.mass),
              std::tie(b.position, b.velocity, b.spin, b.orientation, b.radius, b.mass));
  }
}

TEST_F(Xyz, ColumnsAreFoundByTheNamesOfOtherPrograms) {
  const BoxSpec spec =
      read("1\r\nenergy=-3 note=\"a = b\" " + lattice +
           "Origin=\"-4 -4 0\" properties=Masses:R:1:species:S:1:Pos:R:3:momenta:R:3:diameter:R:1:"
           "orientation:R:4:tags:I:1 pbc=[F, false, 1]\r\n"
           " 4\tAr  1 -2 3  8 0 -2e0  .5  0.1 0.2 0.3 0.4  7 \r\n\r\n");
  const BallSpec& ball = spec.balls.at(0);
  EXPECT_EQ(ball.position, (Triple{5, 2, 3}));
  EXPECT_EQ(ball.velocity, (Triple{2, 0, -0.5}));
  EXPECT_EQ(ball.radius, 0.25);
  EXPECT_EQ(ball.mass, 4);
  EXPECT_EQ(ball.orientation, (std::array{0.4, 0.1, 0.2, 0.3}));
  EXPECT_EQ(spec.boundary, (std::array{Boundary::walls, Boundary::walls, Boundary::periodic}));
  EXPECT_TRUE(test::warns(warnings, {"not used: tags"}));
}

TEST_F(Xyz, APlainFileTakesAllElseFromTheScenario) {
  const Box box(read("2\ntwo balls\nC 1 2 3\nC 4 2 3\n",
                     {.radius = {0.7, 0.7}, .temperature = 2, .size = Triple{6, 6, 6}}));
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_EQ(box.ball(1).position, (Triple{4, 2, 3}));
  EXPECT_EQ(box.ball(1).radius, 0.7);
  EXPECT_EQ(box.boundary()[0], Boundary::walls);
  EXPECT_NEAR(box.energy().translation, 6, 1e-14);

  read("1\n\nC 1 2 3 0.1 0 0\n", {.size = Triple{6, 6, 6}});
  EXPECT_TRUE(test::warns(warnings, {"values after z"}));
}

TEST_F(Xyz, TheScenarioOverridesTheFilesBox) {
  const std::array walls{Boundary::walls, Boundary::walls, Boundary::walls};
  const BoxSpec spec =
      read("1\n" + lattice + "\nX 10 2 3\n", {.size = Triple{20, 20, 20}, .boundary = walls});
  EXPECT_EQ(spec.size, (Triple{20, 20, 20}));
  EXPECT_EQ(spec.boundary, walls);
  EXPECT_EQ(spec.balls.at(0).position, (Triple{10, 2, 3}));
}

TEST_F(Xyz, TheLastFrameCountsAndPeriodicBallsAreWrapped) {
  EXPECT_EQ(read("1\n\nX 1 1 1\n2\n" + lattice + "\nX 2 2 2\nX 5 5 5\n").balls.size(), 2);
  EXPECT_TRUE(test::warns(warnings, {"2 frames", "last"}));
  EXPECT_EQ(read("1\n" + lattice + "\nX 19 -2 3\n").balls.at(0).position, (Triple{1, 6, 3}));
  EXPECT_TRUE(test::warns(warnings, {"1 of the balls", "periodic"}));
}

TEST_F(Xyz, FaultsAreRefusedWithTheirLine) {
  const std::string head = "2\n" + lattice;
  const std::string named = head + "Properties=species:S:1:pos:R:3";
  const std::string rows = "\nX 1 1 1\nX 3 3 3\n";
  const std::vector<std::pair<std::string, test::Phrases>> cases = {
      {"\n", {"balls.xyz", "empty"}},
      {"x,y,z\n1,2,3\n", {":1:", "number of balls", "x,y,z"}},
      {head + "\nX 1 1 1\n", {":3:", "after 1 of the frame's 2"}},
      {"99999999999999\n\nX 1 1 1\n", {"after 1 of the frame's 99999999999999"}},
      {head + rows + "X 5 5 5\n", {":5:", "more than the 2"}},
      {head + "\nX 1 1 1\nX 3 3\n", {":4:", "expected 4", "found 3"}},
      {named + "\nX 1 1 1\nX 3 3 3 3\n", {":4:", "expected 4", "found 5"}},
      {head + "\nX 1 1,5 1\nX 3 3 3\n", {":3:", "1,5", "with a point"}},
      {head + "\nX 1 1 1\nX 3 nan 3\n", {":4:", "nan"}},
      {"2\n" + rows, {"no Lattice", "size"}},
      {"2\nLattice=\"9 9 9\"" + rows, {":2:", "9 numbers"}},
      {"2\nLattice=\"9 0 0 3 9 0 0 0 9\"" + rows, {":2:", "along the axes"}},
      {head + "pbc=\"T maybe F\"" + rows, {":2:", "pbc"}},
      {head + "Properties=species:S:1:pos:R" + rows, {":2:", "NAME:TYPE:COUNT"}},
      {head + "Properties=species:S:1:force:R:3" + rows, {":2:", "no positions"}},
      {head + "Properties=species:S:2:pos:R:2" + rows, {":2:", "pos must have 3"}},
      {named + ":momenta:R:3" + rows, {":2:", "no masses"}},
      {head + "talus_format=2" + rows, {":2:", "newer"}},
  };
  for (const auto& [text, phrases] : cases) EXPECT_TRUE(test::refuses([&] { read(text); }, phrases)) << text;
}

TEST_F(Xyz, WhatAseHasChangedCounts) {
  const auto ball_in = [&](const std::string& columns, const std::string& values) {
    return read("1\n" + lattice + "Properties=species:S:1:pos:R:3:velo:R:3:mass:R:1" + columns +
                "\nX 1 1 1 0.123456789 0 0 50 " + values + "\n")
        .balls.at(0);
  };
  EXPECT_EQ(ball_in(":masses:R:1:momenta:R:3", "50 6.17283945 0 0").velocity, (Triple{0.123456789, 0, 0}));
  EXPECT_THAT(warnings, IsEmpty());
  const BallSpec changed = ball_in(":masses:R:1:momenta:R:3", "20 0 40 0");
  EXPECT_EQ(changed.velocity, (Triple{0, 2, 0}));
  EXPECT_EQ(changed.mass, 20);
  EXPECT_TRUE(test::warns(warnings, {"momenta count"}));
  EXPECT_EQ(ball_in(":momenta:R:3", "0 0 3").velocity, (Triple{0, 0, 3}));
}

}  // namespace
}  // namespace talus
