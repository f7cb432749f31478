#include "formats/xyz/xyz.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

namespace talus {

// The columns have the names that OVITO knows, and quaternions have its order: x, y, z, w. ASE knows only
// masses and momenta. It needs the species to be a chemical element, and X is its dummy element.
void write_xyz_frame(const Box& box, OutputFile& file) {
  const auto size = box.size();
  const auto flag = [&](int axis) { return box.boundary()[axis] == Boundary::periodic ? 'T' : 'F'; };
  file.write(
      fmt::format("{}\nLattice=\"{} 0 0 0 {} 0 0 0 {}\" "
                  "Properties=species:S:1:pos:R:3:velo:R:3:radius:R:1:mass:R:1:omega:R:3:orientation:R:4"
                  ":masses:R:1:momenta:R:3 "
                  "pbc=\"{} {} {}\" Time={} talus_format={}\n",
                  box.count(), size[0], size[1], size[2], flag(0), flag(1), flag(2), box.time(), xyz_format));

  fmt::memory_buffer row;
  for (std::uint32_t id = 0; id < box.count(); ++id) {
    const auto [position, velocity, spin, turn, radius, mass] = box.ball(id);
    row.clear();
    row.push_back('X');
    for (const double number : {position[0], position[1], position[2], velocity[0], velocity[1], velocity[2],
                                radius, mass, spin[0], spin[1], spin[2], turn[1], turn[2], turn[3], turn[0],
                                mass, mass * velocity[0], mass * velocity[1], mass * velocity[2]}) {
      fmt::format_to(fmt::appender(row), FMT_COMPILE(" {}"), number + 0.0);  // -0 becomes 0
    }
    row.push_back('\n');
    file.write({row.data(), row.size()});
  }
}

}  // namespace talus
