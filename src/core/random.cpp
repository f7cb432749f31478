#include "core/random.hpp"

#include <Random123/philox.h>

#include <cmath>

#include "core/math.hpp"

namespace talus {

RandomStream::RandomStream(std::uint64_t seed, std::uint64_t id, Draw purpose)
    : key_{seed, id}, counter_{0, static_cast<std::uint64_t>(purpose), 0, 0} {}

std::uint64_t RandomStream::bits() {
  if (unused_ == 0) {
    const auto block =
        r123::Philox4x64()({{counter_[0], counter_[1], counter_[2], counter_[3]}}, {{key_[0], key_[1]}});
    block_ = {block[0], block[1], block[2], block[3]};
    unused_ = block_.size();
    ++counter_[0];
  }
  return block_[--unused_];
}

double RandomStream::uniform() {
  return static_cast<double>(bits() >> 11) * 0x1p-53;
}

double RandomStream::normal() {
  // Box and Muller (1958).
  const double radius = std::sqrt(-2 * portable::log(1 - uniform()));
  return radius * portable::cos(2 * pi * uniform());
}

// A vector of normal numbers favours no direction. Braces fix the order of the draws.
Vec3 RandomStream::direction() {
  return Vec3{normal(), normal(), normal()}.normalized();
}

Quat RandomStream::orientation() {
  return Quat{normal(), normal(), normal(), normal()}.normalized();
}

}  // namespace talus
