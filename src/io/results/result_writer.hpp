#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "ensemble/ensemble.hpp"
#include "io/loaded_study.hpp"
#include "talus/study.hpp"

namespace talus {

/// Throws an InputError if results cannot go into `folder`, or would replace earlier ones without `force`.
/// It is cheap and changes nothing, so it belongs before any long work.
void check_output_folder(const std::filesystem::path& folder, bool force, Mode mode = Mode::ensemble);

/// Writes every result file of an ensemble, in memory that does not grow with the number of rocks. Nothing
/// appears in the folder before `finish`; a writer destroyed earlier leaves it as it was. A fault of the
/// folder is an InputError, and a failed write a std::runtime_error.
class ResultWriter {
 public:
  /// `study` must outlive the writer. `scenario_toml` becomes scenario.toml, so its paths are relative to
  /// `folder`.
  ResultWriter(const LoadedStudy& study, std::string scenario_toml, const std::filesystem::path& folder,
               bool force);
  ResultWriter(const ResultWriter&) = delete;
  ResultWriter& operator=(const ResultWriter&) = delete;
  ~ResultWriter();

  /// Takes every outcome once, in the order of the ids.
  void add(std::span<const Outcome> outcomes);

  /// Ends the writer's work. The summary's warnings are those of the run, without the study's own.
  Summary finish(const EnsembleResult& result);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace talus
