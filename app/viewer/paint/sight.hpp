#pragma once

#include <initializer_list>
#include <vector>

#include "play/showing.hpp"

namespace talus::viewer {

/// What one picture is drawn from.
struct Sight {
  Sight(const Showing& its_showing, const Camera& its_camera, const Look& its_look, bool its_fineness)
      : showing(its_showing), camera(its_camera), look(its_look), is_fine(its_fineness) {}

  const Showing& showing;
  const Camera& camera;
  const Look& look;
  bool is_fine;  ///< whether detail matters more than time
  Vec3 eye = camera.eye();
  Mat3 axes = camera.axes();
  double focal_length = camera.focal_length();

  /// Whether any of a ball may be in the picture.
  bool holds(const Vec3& centre, double radius) const {
    const Vec3 seen = axes * (centre - eye);
    const Eigen::Array2d spread = camera.size.array() / 2 / focal_length;
    return (seen.head<2>().array().abs() + seen.z() * spread <= radius * (1 + spread.square()).sqrt()).all();
  }
};

/// Numbers for the graphics card. Places are measured from the middle of the scene, where floats are finest.
class Floats {
 public:
  explicit Floats(const Showing& showing) : middle_(showing.bounds().center()) {}

  Floats& place(const Vec3& point) { return add(Vec3(point - middle_)); }
  Floats& add(const Vec3& vector) { return add({vector.x(), vector.y(), vector.z()}); }
  Floats& add(const Quat& turn) { return add({turn.x(), turn.y(), turn.z(), turn.w()}); }
  Floats& add(std::initializer_list<double> numbers) {
    for (const double number : numbers) values.push_back(static_cast<float>(number));
    return *this;
  }

  std::vector<float> values;

 private:
  Vec3 middle_;
};

}  // namespace talus::viewer
