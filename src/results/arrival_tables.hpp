#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include "formats/text/csv_file.hpp"
#include "hazard/statistics/statistics.hpp"

namespace talus {

/// Streams crossings.csv into a folder, and ends with arrivals.csv, segments.csv and design.csv. A study with
/// no line, area or barrier has none of them.
class ArrivalTables {
 public:
  ArrivalTables(std::filesystem::path folder, const ArrivalTally& tally);

  void add(std::span<const Outcome> outcomes);
  void close(const Statistics& statistics);

 private:
  std::filesystem::path folder_;
  const ArrivalTally& tally_;
  std::optional<CsvFile> crossings_;
};

}  // namespace talus
