// Overlap and distance between two scanned rocks, against FCL. docs/performance.md gives the method.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <stdexcept>

#include "peer.hpp"
#include "support/concave_meshes.hpp"
#include "volume_counts.hpp"

namespace talus::bench {
namespace {

constexpr int rounds = 5;
constexpr int pose_count = 200;

/// Random poses of the second rock, whose gaps are spread evenly from `least` to `most` metres. A negative
/// gap goes on past the first touch.
std::vector<Transform> poses_of(const ObbTree& first, const ObbTree& second, double least, double most) {
  RandomStream random(1, 0, Draw::place);
  std::vector<Transform> poses;
  for (int i = 0; i < pose_count; ++i) {
    Transform pose{random.orientation().toRotationMatrix(), random.orientation() * Vec3(3, 0, 0)};
    const PointPair nearest = TreePair(first, second, pose).nearest_points();
    const Vec3 way = nearest.first - nearest.second;
    pose.position += way - random.uniform(least, most) * way.normalized();
    poses.push_back(pose);
  }
  return poses;
}

Contenders peer_for([[maybe_unused]] const Mesh& first, [[maybe_unused]] const Mesh& second) {
#ifdef TALUS_HAS_FCL
  const auto plain = [](const Mesh& mesh) {
    PlainMesh copy{.triangles = mesh.triangles};
    for (const Vec3& vertex : mesh.vertices) copy.vertices.push_back({vertex.x(), vertex.y(), vertex.z()});
    return copy;
  };
  return fcl_contenders(plain(first), plain(second));
#else
  return {};
#endif
}

Transform transform_of(const PlainPose& pose) {
  return {Mat3(pose.rotation.data()), Vec3(pose.position.data())};
}

/// The first contender is Talus. They take turns, and the median round of each counts.
void race(std::string_view label, const std::vector<Contender>& contenders,
          const std::vector<Transform>& poses) {
  std::vector<PlainPose> plain(poses.size());
  for (std::size_t i = 0; i < poses.size(); ++i) {
    Mat3::Map(plain[i].rotation.data()) = poses[i].rotation;
    Vec3::Map(plain[i].position.data()) = poses[i].position;
  }
  std::vector<std::array<double, rounds>> times(contenders.size());
  std::vector<std::vector<double>> answers(contenders.size(), std::vector<double>(poses.size()));
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t k = 0; k < contenders.size(); ++k) {
      const auto start = std::chrono::steady_clock::now();
      std::ranges::transform(plain, answers[k].begin(), contenders[k].answer);
      times[k][round] =
          std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    }
  }
  const auto median = [&](std::size_t k) {
    std::ranges::sort(times[k]);
    return times[k][rounds / 2] / pose_count;
  };
  fmt::print("| {} | {:.2f} | ", label, median(0));
  if (contenders.size() == 1) {
    fmt::print("missing | | |\n");
    return;
  }
  std::size_t best = 1;
  for (std::size_t k = 2; k < contenders.size(); ++k) best = median(k) < median(best) ? k : best;
  int disagreements = 0;
  for (std::size_t i = 0; i < poses.size(); ++i)
    disagreements += std::abs(answers[0][i] - answers[best][i]) > 1e-9 ? 1 : 0;
  fmt::print("{:.2f} ({}) | {:.1f} | {} |\n", median(best), contenders[best].name, median(best) / median(0),
             disagreements);
}

/// Returns the row of the table of counts.
std::string compare(const Mesh& first_mesh, const Mesh& second_mesh) {
  const ObbTree first(first_mesh);
  const ObbTree second(second_mesh);
  Contenders all = peer_for(first_mesh, second_mesh);
  all.overlap.insert(all.overlap.begin(),
                     {"Talus", [&](const PlainPose& pose) {
                        return TreePair(first, second, transform_of(pose)).overlap() ? 1.0 : 0.0;
                      }});
  all.distance.insert(
      all.distance.begin(),
      {"Talus", [&](const PlainPose& pose) {
         return std::sqrt(TreePair(first, second, transform_of(pose)).nearest_points().squared_distance());
       }});
  const std::size_t size = first_mesh.triangles.size();
  const std::vector<Transform> grazing = poses_of(first, second, -0.01, 0.01);
  race(fmt::format("{} | overlap, within 1 cm of touching", size), all.overlap, grazing);
  race(fmt::format("{} | overlap, 30 cm deep to 30 cm apart", size), all.overlap,
       poses_of(first, second, -0.3, 0.3));
  race(fmt::format("{} | distance, up to 2 cm", size), all.distance, poses_of(first, second, 0, 0.02));
  race(fmt::format("{} | distance, up to 1 m", size), all.distance, poses_of(first, second, 0, 1));

  double steps = 0;
  for (const Transform& pose : grazing) {
    TreePair pair(first, second, pose);
    pair.overlap();
    steps += static_cast<double>(pair.steps()) / pose_count;
  }
  std::string row = fmt::format("| {} |", size);
  for (const TestCounts& counts : count_tests(first, second, grazing))
    row += fmt::format(" {:.0f} + {:.1f} |", counts.volumes, counts.triangles);
  return row + fmt::format(" {:.0f} |\n", steps);
}

void run(const std::filesystem::path& rocks) {
  const bool has_scans = std::filesystem::exists(rocks);
  if (!has_scans) fmt::print("There are no scans in {}, so the rocks are generated.\n", rocks.string());
  const auto rock = [&](const char* file, std::uint64_t seed, double fineness) {
    return has_scans ? test::scanned_rock(rocks / file) : test::lumpy_rock(seed, fineness);
  };
  fmt::print(
      "| triangles | query | Talus, us | FCL's best, us | ratio | answers that differ "
      "|\n|---|---|---|---|---|---|\n");
  std::string counts =
      compare(rock("apollo/apollo_01.obj", 1, 0.003), rock("apollo/apollo_07.obj", 2, 0.003));
  Mesh first = rock("apollo/apollo_11.obj", 3, 4e-4);
  Mesh second = rock("asteroids/eros007790.obj", 4, 4e-4);
  for (int level = 0; level < 3; ++level) {
    counts += compare(first, second);
    if (level == 2) break;
    first = test::subdivided(first, 0.05);
    second = test::subdivided(second, 0.05);
  }
  fmt::print(
      "\nTests of volumes + tests of triangles, in a query for overlap within 1 cm of touching:\n\n"
      "| triangles | oriented boxes | aligned boxes | spheres | Talus's steps of eight "
      "|\n|---|---|---|---|---|\n{}",
      counts);
}

}  // namespace
}  // namespace talus::bench

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw std::invalid_argument("usage: mesh_queries FOLDER_OF_SCANNED_ROCKS");
    talus::bench::run(argv[1]);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
  }
}
