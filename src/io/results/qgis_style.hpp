#pragma once

#include <string>

#include "io/results/map_layers.hpp"

namespace talus {

/// The text of a .qml file with the report's classes and colours. QGIS applies it to the raster of its name.
std::string qgis_style(const MapLayer& layer, const MapSource& values);

}  // namespace talus
