#include "spheres/balls.hpp"

#include <cmath>

namespace talus::spheres {

Turning Turning::at(double later) const {
  const double rate = std::sqrt(dot(spin, spin));
  if (rate == 0 || later == time) return {orientation, spin, later};
  // The turn (cos a, sin a spin / rate), about the box's axes and so from the left.
  const double half_angle = 0.5 * rate * (later - time);
  const double turn_w = portable::cos(half_angle);
  const Triple turn = (portable::sin(half_angle) / rate) * spin;
  const Triple old{orientation[1], orientation[2], orientation[3]};
  const double w = turn_w * orientation[0] - dot(turn, old);
  const Triple xyz = turn_w * old + orientation[0] * turn + cross(turn, old);
  const double scale = 1 / std::sqrt(w * w + dot(xyz, xyz));
  return {{scale * w, scale * xyz[0], scale * xyz[1], scale * xyz[2]}, spin, later};
}

}  // namespace talus::spheres
