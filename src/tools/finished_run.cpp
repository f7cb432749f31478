#include "tools/finished_run.hpp"

#include <algorithm>
#include <utility>

#include "formats/text/doubtful_input.hpp"
#include "results/format.hpp"
#include "scenario/format_1.hpp"

namespace talus {

namespace fs = std::filesystem;

FinishedRun::FinishedRun(fs::path its_folder) : folder(std::move(its_folder)) {
  std::error_code ignored;
  if (!fs::exists(folder / result_file::summary, ignored)) {
    refuse("{}: {}. Give a folder that talus run has filled.", folder.string(),
           fs::is_directory(folder, ignored) ? "this folder holds no finished results"
                                             : "there is no such folder");
  }
  summary = read_summary(folder / result_file::summary);
  if (summary.shard.count > 0) {
    refuse("{}: this is one shard of a run. Join the shards with talus merge first.", folder.string());
  }
  if (summary.totals.box)
    refuse("{}: these are results of mode \"box\", which has no rocks or maps.", folder.string());
}

LoadedStudy FinishedRun::reload() const {
  const bool is_format_1 = summary.simulated_by == format_1::version;
  const StoredRunScope scope(is_format_1);
  LoadedStudy study = load_as_run(read_scenario(folder / result_file::scenario), summary.version);
  study.simulated_by = summary.simulated_by;
  for (const InputFile& input : study.inputs) {
    if (is_format_1 && input.is_linked) continue;
    if (std::ranges::count(summary.inputs, input.sha256, &InputFile::sha256) > 0) continue;
    refuse(
        "{}: this file is not as it was when {} was run. Put the earlier one back, or run the study again.",
        input.path.string(), folder.string());
  }
  return study;
}

void FinishedRun::refuse_as_output(const fs::path& output) const {
  std::error_code ignored;
  if (!fs::equivalent(folder, output, ignored)) return;
  refuse(
      "{}: these are the results that are read, and they would be replaced. Choose another folder for "
      "`output`.",
      output.string());
}

}  // namespace talus
