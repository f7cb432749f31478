#include "io/gis/gdal.hpp"

#include <cpl_error.h>
#include <gdal.h>

#include <mutex>

namespace talus {
namespace {

void keep_first_error(CPLErr level, CPLErrorNum /*number*/, const char* message) {
  auto& error = *static_cast<std::string*>(CPLGetErrorHandlerUserData());
  if (level >= CE_Failure && error.empty()) error = message;
}

}  // namespace

GdalScope::GdalScope() {
  CPLPushErrorHandlerEx(keep_first_error, &error_);
  static std::once_flag registered;
  std::call_once(registered, GDALAllRegister);
  clear();
}

GdalScope::~GdalScope() {
  CPLPopErrorHandler();
}

}  // namespace talus
