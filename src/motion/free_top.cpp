#include "motion/free_top.hpp"

#include <algorithm>
#include <cmath>

#include "core/math.hpp"

namespace talus {
namespace {

// The series have no pole within pi / 2, so up to this phase their first missing term is under 1e-13.
constexpr double small_phase = 0.125;
constexpr int most_halvings = 64;
// Both lie far below round-off and far above underflow. If the momentum's direction moves within the body at
// less than the first, the rotation counts as steady. The second keeps kappa off the separatrix.
constexpr double least_wobble = 1e-30;
constexpr double least_kappa = 1e-70;

/// The Taylor series in x^2 of cos(x) if `First` is 0, and of sin(x) / x if it is 1.
template <int First>
[[gnu::always_inline]] inline double taylor_sum(double squared) {
  static constexpr std::array<double, 9> terms = [] {
    std::array<double, 9> all{1};
    for (int k = 1; k < std::ssize(all); ++k) all[k] = -all[k - 1] / ((2 * k - 1 + First) * (2 * k + First));
    return all;
  }();
  // Estrin's scheme, whose products need not wait for one another.
  const auto pair = [&](int k) { return terms[k] + squared * terms[k + 1]; };
  const double fourth = square(squared);
  return 1 + squared * ((pair(1) + fourth * pair(3)) + square(fourth) * (pair(5) + fourth * pair(7)));
}

/// cos(x) and sin(x) / x from x^2. Exact to round-off for |x| <= pi / 4.
std::array<double, 2> cos_and_sinc(double squared) {
  return {taylor_sum<0>(squared), taylor_sum<1>(squared)};
}

/// The rotation by twice `half_angle` about a unit axis.
Quat turn_about(const Vec3& axis, double half_angle) {
  const auto quarters = static_cast<std::int64_t>(half_angle * (2 / pi) + std::copysign(0.5, half_angle));
  const double rest = half_angle - static_cast<double>(quarters) * (pi / 2);
  const auto [cos, sinc] = cos_and_sinc(rest * rest);
  const std::array<double, 4> cycle = {cos, -sinc * rest, -cos, sinc * rest};
  const Vec3 vector = axis * cycle[(quarters + 3) & 3];
  return {cycle[quarters & 3], vector.x(), vector.y(), vector.z()};
}

/// Term `n` of the product of two power series (the Cauchy product).
[[gnu::always_inline]] inline double product_term(const auto& first, const auto& second, int n) {
  double sum = n < 0 ? 0 : first[0] * second[n];
#pragma GCC unroll 8
  for (int i = 1; i <= n; ++i) sum += first[i] * second[n - i];
  return sum;
}

/// Energy and momentum limit each component of the spin. Euler's equations then bound its derivatives.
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

FreeTop::FreeTop(const Vec3& inverse_moments, const Quat& orientation, const Vec3& momentum)
    : start_(orientation) {
  const double size = momentum.norm();
  axis_ = size > 0 ? Vec3(momentum * (1 / size)) : Vec3::UnitZ();
  direction_ = orientation.conjugate() * axis_;
  const Vec3& m = direction_;
  const Vec3 k = size * inverse_moments;
  bounds_ = bounds_of(k, m);
  steady_spin_ = k.dot(m.cwiseAbs2());

  const double spread = k.x() - k.z();
  if (!(spread > 0)) return;
  a_ = (k.y() - k.z()) / spread;
  b_ = (k.x() - k.y()) / spread;
  if (Vec3(a_ * m.y() * m.z(), m.z() * m.x(), b_ * m.x() * m.y()).lpNorm<1>() < least_wobble) return;
  rate_ = spread;
  x_ = square(m.x()) + a_ * square(m.y());
  z_ = square(m.z()) + b_ * square(m.y());
  kappa_ = a_ * square(m.z()) - b_ * square(m.x());
  if (std::abs(kappa_) < least_kappa) kappa_ = least_kappa;
  expand();
}

/// Finds the Taylor coefficients from the differential equations s' = c d, c' = -b X s d, d' = -a Z s c,
/// w0' = -X Z (d w1 - c w3), w1' = Z (d w0 - kappa s w3) and w3' = -X (c w0 - kappa s w1).
void FreeTop::expand() {
  c_[0] = d_[0] = w0_[0] = 1;
#pragma GCC unroll 8
  for (int n = 0; n < terms; ++n) {
    const double odd = 1.0 / (2 * n + 1);
    s_[n] = odd * product_term(c_, d_, n);
    w1_[n] = odd * z_ * (product_term(d_, w0_, n) - kappa_ * product_term(s_, w3_, n - 1));
    w3_[n] = -odd * x_ * (product_term(c_, w0_, n) - kappa_ * product_term(s_, w1_, n - 1));
    if (n + 1 == terms) break;
    const double even = -1.0 / (2 * n + 2);
    c_[n + 1] = even * b_ * x_ * product_term(s_, d_, n);
    d_[n + 1] = even * a_ * z_ * product_term(s_, c_, n);
    w0_[n + 1] = even * x_ * z_ * (product_term(d_, w1_, n) - product_term(c_, w3_, n));
  }
}

inline FreeTop::Functions FreeTop::at_small(double phase) const {
  const double u = square(phase);
  const double uu = square(u);
  const auto sum = [&](const Series& f) {
    static_assert(terms == 6);
    return (f[0] + u * f[1]) + uu * ((f[2] + u * f[3]) + uu * (f[4] + u * f[5]));
  };
  Functions f{phase * sum(s_), sum(c_), sum(d_), sum(w0_), phase * sum(w1_), 0, phase * sum(w3_)};
  f.w2 = a_ * f.w1 * f.c + b_ * f.w3 * f.d;
  return f;
}

/// The duplication formulas, in forms that lose no digits near the separatrix, where c and d are both small.
inline FreeTop::Functions FreeTop::doubled(const Functions& f) const {
  const auto [s, c, d, w0, w1, w2, w3] = f;
  const double cd = c * d;
  const double shrink = 1 / (square(c) + square(d) - square(cd));
  const double twice = 2 * shrink;
  const double lean = kappa_ * square(s);
  return {twice * (s * cd),
          shrink * (square(cd) + lean),
          shrink * (square(cd) - lean),
          shrink * (square(w0) * (b_ * square(c) + a_ * square(d)) -
                    square(w2) * (a_ * square(c) + b_ * square(d) - (x_ - b_) * lean) +
                    (2 * kappa_ * s * (w0 * w2) + lean * (x_ * square(w1) - z_ * square(w3)))),
          twice * (d * (w0 * w1) - z_ * (s * c) * (w2 * w3)),
          twice * (cd * (w0 * w2) - kappa_ * s * (w3 * w1)),
          twice * (c * (w0 * w3) + x_ * (s * d) * (w1 * w2))};
}

Quat FreeTop::orientation_at(double time) const {
  Quat result = turn_about(axis_, steady_spin_ * time / 2) * start_;
  if (rate_ > 0) {
    double phase = rate_ * time / 2;
    int halvings = 0;
    for (; std::abs(phase) > small_phase && halvings < most_halvings; ++halvings) phase /= 2;
    Functions f = at_small(phase);
    for (; halvings > 0; --halvings) f = doubled(f);

    // The direction at half the time is `middle` / `divisor`.
    const Vec3& m = direction_;
    const Vec3 middle(m.x() * f.d - a_ * m.y() * m.z() * (f.s * f.c),
                      m.y() * (f.c * f.d) + m.z() * m.x() * f.s,
                      m.z() * f.c - b_ * m.x() * m.y() * (f.s * f.d));
    const double divisor = square(f.c) + b_ * square(m.x() * f.s);
    result *= Quat(f.w0 * divisor, f.w1 * middle.x(), f.w2 * middle.y(), f.w3 * middle.z());
  }
  result.coeffs() *= 1 / result.norm();
  return result;
}

}  // namespace talus
