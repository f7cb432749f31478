#include "core/math.hpp"

#include <sleef.h>

// SLEEF's "cinz" functions are those that it keeps bit for bit the same across platforms.
namespace talus::portable {

double sin(double x) {
  return Sleef_cinz_sind1_u10purec(x);
}
double cos(double x) {
  return Sleef_cinz_cosd1_u10purec(x);
}
double tan(double x) {
  return Sleef_cinz_tand1_u10purec(x);
}
double atan(double x) {
  return Sleef_cinz_atand1_u35purec(x);
}
double exp(double x) {
  return Sleef_cinz_expd1_u10purec(x);
}
double log(double x) {
  return Sleef_cinz_logd1_u10purec(x);
}
double pow(double x, double y) {
  return Sleef_cinz_powd1_u10purec(x, y);
}
double cbrt(double x) {
  return Sleef_cinz_cbrtd1_u10purec(x);
}

}  // namespace talus::portable
