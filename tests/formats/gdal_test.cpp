#include "formats/gis/gdal.hpp"

#include <gtest/gtest.h>

namespace talus {
namespace {

// Maps are written on several threads at once, which must find nothing left for the driver to set up.
TEST(Gdal, TheDriverOfTheMapsHasListedItsOptionsBeforeItsFirstUse) {
  const GdalScope gdal;
  GDALDriver* driver = GetGDALDriverManager()->GetDriverByName("COG");
  ASSERT_NE(driver, nullptr);
  // The base class only looks the list up, where the driver itself would make it.
  EXPECT_NE(driver->GDALMajorObject::GetMetadataItem(GDAL_DMD_CREATIONOPTIONLIST), nullptr);
}

}  // namespace
}  // namespace talus
