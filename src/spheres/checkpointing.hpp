#pragma once

#include "core/archive.hpp"
#include "talus/box.hpp"

namespace talus {

struct Checkpointing {
  /// A box that loads must have been made from the same spec.
  static void archive(Box& box, Archive& archive);
};

}  // namespace talus
