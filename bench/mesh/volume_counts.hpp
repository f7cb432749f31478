#pragma once

#include <array>
#include <span>

#include "geometry/obb_tree.hpp"

namespace talus::bench {

/// The mean number of tests in one query for overlap.
struct TestCounts {
  double volumes = 0;
  double triangles = 0;
};

/// In binary trees that are split alike and descended alike, and differ only in their volumes: oriented
/// boxes, boxes along the mesh's own axes, and spheres.
std::array<TestCounts, 3> count_tests(const ObbTree& first, const ObbTree& second,
                                      std::span<const Transform> poses);

}  // namespace talus::bench
