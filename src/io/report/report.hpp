#pragma once

#include <string>
#include <string_view>

#include "io/loaded_study.hpp"
#include "io/results/map_layers.hpp"
#include "io/results/tally.hpp"
#include "talus/study.hpp"

namespace talus {

/// All that is known of a finished ensemble.
struct Findings {
  const LoadedStudy& study;
  std::string_view scenario_toml;
  const Summary& summary;
  const Tally& tally;
  const MapValues& maps;
};

/// One HTML page that needs no other file and no network.
std::string report_page(const Findings& findings);

}  // namespace talus
