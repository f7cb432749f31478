#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "talus/study.hpp"

/// What is done before and after a run. Each function fills `options.output`, heeds `options.force` and
/// `options.on_warning`, and throws an InputError for bad input before it writes anything.
namespace talus {

struct Variant {
  std::string label;  ///< names its row in the table, and its folder
  Scenario scenario;
};

/// Runs each variant into a folder of its own, and writes one table and one report of them all. `subject`
/// says what the labels are values of, such as "rock.0.volume".
std::vector<Summary> sweep(const std::string& subject, const std::vector<Variant>& variants,
                           const RunOptions& options);

/// Writes maps of what changed between two folders of results, and a report. Returns their summaries.
std::array<Summary, 2> compare(const std::filesystem::path& before, const std::filesystem::path& after,
                               const RunOptions& options);

/// Runs one rock of a finished ensemble again, and writes its tables and a page with its profile. Returns how
/// it ended, as text for a person to read.
std::string rerun(const std::filesystem::path& results, std::uint64_t id, const RunOptions& options);

/// Turns the folder of a Rockyfor3D project into a scenario.toml and the files that it needs. Returns how
/// each thing was mapped, as text for a person to read.
std::string import_rockyfor3d(const std::filesystem::path& project, const RunOptions& options);

}  // namespace talus
