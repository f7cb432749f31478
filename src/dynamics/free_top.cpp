#include "dynamics/free_top.hpp"

#include <algorithm>
#include <cmath>

#include "core/math.hpp"

namespace talus {
namespace {

// The size allowed to a series' last term.
constexpr double series_error = 1e-13;
// A series reaches no further in phase, so that its terms fall even where they are all tiny.
constexpr double longest_phase = 2;

/// cos(x) and sin(x) / x from x^2, by their Taylor series. Good to round-off for |x| <= pi / 4.
std::array<double, 2> cos_and_sinc(double squared) {
  double cos = 1;
  double sinc = 1;
  const auto add_term = [&](int k) {
    cos = 1 - squared * (1.0 / ((2 * k - 1) * 2 * k)) * cos;
    sinc = 1 - squared * (1.0 / (2 * k * (2 * k + 1))) * sinc;
  };
  if (squared > 1e-3) {
#pragma GCC unroll 4
    for (int k = 8; k > 4; --k) add_term(k);
  }
#pragma GCC unroll 4
  for (int k = 4; k > 0; --k) add_term(k);
  return {cos, sinc};
}

/// The turn by twice `half_angle` about a unit axis.
Quat turn_about(const Vec3& axis, double half_angle) {
  const auto quarters = static_cast<std::int64_t>(half_angle * (2 / pi) + std::copysign(0.5, half_angle));
  const double rest = half_angle - static_cast<double>(quarters) * (pi / 2);
  const auto [cos, sinc] = cos_and_sinc(rest * rest);
  const std::array<double, 4> cycle = {cos, -sinc * rest, -cos, sinc * rest};
  const Vec3 vector = axis * cycle[(quarters + 3) & 3];
  return {cycle[quarters & 3], vector.x(), vector.y(), vector.z()};
}

/// From the greatest that each component of the spin ever becomes, which energy and momentum fix.
TurningBounds bounds_of(const Vec3& spin_per_direction, const Vec3& direction) {
  const Vec3& k = spin_per_direction;
  const double upper = k.x() - k.y();
  const double lower = k.y() - k.z();
  Vec3 squares = direction.cwiseAbs2();
  if (upper + lower > 0) {
    const double first = (upper + lower) * squares.x() + lower * squares.y();
    const double third = (upper + lower) * squares.z() + upper * squares.y();
    const double second = std::min(lower > 0 ? first / lower : 1, upper > 0 ? third / upper : 1);
    squares = {first / (upper + lower), second, third / (upper + lower)};
  }
  const Vec3 m = squares.cwiseSqrt();
  const Vec3 coupling(lower, upper + lower, upper);
  const Vec3 dm = coupling.cwiseProduct(Vec3(m.y() * m.z(), m.z() * m.x(), m.x() * m.y()));
  const Vec3 ddm = coupling.cwiseProduct(Vec3(
      dm.y() * m.z() + m.y() * dm.z(), dm.z() * m.x() + m.z() * dm.x(), dm.x() * m.y() + m.x() * dm.y()));
  const double spin = upper + lower > 0 ? std::sqrt(square(k.x() * m.x()) + square(k.z() * m.z())) : k.x();
  const double acceleration = k.cwiseProduct(dm).norm();
  return {spin, square(spin) + acceleration,
          cube(spin) + 3 * spin * acceleration + k.cwiseProduct(ddm).norm()};
}

}  // namespace

Quat turn_by(const Vec3& rotation_vector) {
  const Vec3 half = rotation_vector / 2;
  const double squared = half.squaredNorm();
  if (squared > square(pi / 4)) return turn_about(half.normalized(), std::sqrt(squared));
  const auto [cos, sinc] = cos_and_sinc(squared);
  return {cos, sinc * half.x(), sinc * half.y(), sinc * half.z()};
}

FreeTop::FreeTop(const Vec3& inverse_moments, const Quat& orientation, const Vec3& momentum) {
  const double size = momentum.norm();
  direction_ = size > 0 ? Vec3(orientation.conjugate() * momentum * (1 / size)) : Vec3::UnitZ();
  const Vec3 k = size * inverse_moments;
  bounds_ = bounds_of(k, direction_);

  const double along_momentum = k.dot(direction_.cwiseAbs2());
  pole_axis_ = along_momentum > k.y() ? 0 : 2;
  pole_ = std::copysign(1.0, direction_[pole_axis_]) * Vec3::Unit(pole_axis_);
  frame_ = orientation * aligned(direction_).conjugate();

  // With m the direction and p the pole, the precession is (spin . m + spin . p) / (1 + m . p).
  steady_spin_ = k[pole_axis_];
  rate_ = k.x() - k.z();
  if (rate_ > 0) {
    coupling_ = Vec3(k.z() - k.y(), k.x() - k.z(), k.y() - k.x()) * (1 / rate_);
    unsteady_spin_ = (along_momentum - steady_spin_) / rate_;
  } else {
    coupling_.setZero();
  }
}

/// The shortest turn that takes `direction` to the pole, times a positive number.
Quat FreeTop::aligned(const Vec3& direction) const {
  const Vec3 axis = direction.cross(pole_);
  return {1 + direction.dot(pole_), axis.x(), axis.y(), axis.z()};
}

void FreeTop::expand(const Terms& values, double start) const {
  auto& c = series_.coefficients;
  const double shrink = 1 / std::sqrt(square(values[0]) + square(values[1]) + square(values[2]));
  c[0] = {values[0] * shrink, values[1] * shrink, values[2] * shrink, values[3]};

  const double sign = pole_[pole_axis_];
  std::array<double, order + 1> reciprocal;  // of 1 + m . p
  reciprocal[0] = 1 / (1 + sign * c[0][pole_axis_]);
#pragma GCC unroll 16
  for (int n = 0; n < order; ++n) {
    double yz = 0;
    double zx = 0;
    double xy = 0;
    double earlier = 0;
    // From the middle outwards, so that the newest terms are needed last.
#pragma GCC unroll 8
    for (int i = n / 2; i >= 0; --i) {
      const Terms& a = c[i];
      const Terms& b = c[n - i];
      const bool middle = 2 * i == n;
      yz += middle ? a[1] * a[2] : a[1] * b[2] + b[1] * a[2];
      zx += middle ? a[2] * a[0] : a[2] * b[0] + b[2] * a[0];
      xy += middle ? a[0] * a[1] : a[0] * b[1] + b[0] * a[1];
    }
    const double share = 1.0 / (n + 1);
    c[n + 1] = {coupling_.x() * share * yz, coupling_.y() * share * zx, coupling_.z() * share * xy,
                unsteady_spin_ * share * reciprocal[n]};
#pragma GCC unroll 16
    for (int i = 1; i <= n; ++i) earlier += c[n + 1 - i][pole_axis_] * reciprocal[i];
    reciprocal[n + 1] = -sign * reciprocal[0] * (earlier + c[n + 1][pole_axis_] * reciprocal[0]);
  }

  static_assert(order == 16, "four square roots take the 16th root");
  const double last =
      std::abs(c[order][0]) + std::abs(c[order][1]) + std::abs(c[order][2]) + std::abs(reciprocal[order]);
  series_.start = start;
  series_.length =
      last > 0 ? std::min(longest_phase, std::sqrt(std::sqrt(std::sqrt(std::sqrt(series_error / last)))))
               : longest_phase;
}

FreeTop::Terms FreeTop::Series::at(double phase) const {
  // Even and odd terms apart, which halves the chain of dependent operations.
  const double squared = phase * phase;
  Terms even = coefficients[order];
  Terms odd{};
#pragma GCC unroll 8
  for (int n = order - 2; n >= 0; n -= 2) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
      even[i] = even[i] * squared + coefficients[n][i];
      odd[i] = odd[i] * squared + coefficients[n + 1][i];
    }
  }
  return {even[0] + phase * odd[0], even[1] + phase * odd[1], even[2] + phase * odd[2],
          even[3] + phase * odd[3]};
}

Quat FreeTop::orientation_at(double time) const {
  const double phase = rate_ * time;
  if (series_.length < 0 || phase < series_.start)
    expand({direction_.x(), direction_.y(), direction_.z(), 0}, 0);
  while (phase > series_.start + series_.length) {
    expand(series_.at(series_.length), series_.start + series_.length);
  }
  const Terms now = series_.at(phase - series_.start);
  Quat result =
      frame_ * turn_about(pole_, (steady_spin_ * time + now[3]) / 2) * aligned({now[0], now[1], now[2]});
  result.coeffs() *= 1 / result.norm();
  return result;
}

}  // namespace talus
