#pragma once

#include <array>

/// Arithmetic on the arrays of the public header, so that balls are stored as they are handed out.
namespace talus::spheres {

using Triple = std::array<double, 3>;

inline Triple operator+(const Triple& a, const Triple& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
inline Triple operator-(const Triple& a, const Triple& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
inline Triple operator*(double factor, const Triple& a) {
  return {factor * a[0], factor * a[1], factor * a[2]};
}
inline Triple& operator+=(Triple& a, const Triple& b) {
  return a = a + b;
}
inline Triple& operator-=(Triple& a, const Triple& b) {
  return a = a - b;
}
inline double dot(const Triple& a, const Triple& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline Triple cross(const Triple& a, const Triple& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

}  // namespace talus::spheres
