#include "run/drivers.hpp"

#include <algorithm>
#include <set>

#include "ensemble/cluster.hpp"
#include "load/loaded_study.hpp"
#include "results/format.hpp"
#include "results/result_files.hpp"
#include "results/summary_file.hpp"
#include "run/followers.hpp"
#include "run/ground_folder.hpp"
#include "run/memory_budget.hpp"
#include "run/outcome_journal.hpp"
#include "run/result_writer.hpp"
#include "run/resumable_run.hpp"
#include "run/run_reports.hpp"
#include "run/runner.hpp"
#include "run/shard.hpp"

namespace talus {
namespace {

namespace fs = std::filesystem;

/// Outcomes go through a journal into the results or the shard, and the maps into files of chunks. A
/// checkpoint says how far those files had come, and a resumed run writes its results anew from them.
class EnsembleRun {
 public:
  EnsembleRun(const LoadedStudy& study, std::string scenario_toml, const RunOptions& options,
              ResumableRun& run, Link* link)
      : study_(study),
        scenario_toml_(std::move(scenario_toml)),
        options_(options),
        run_(run),
        link_(link),
        sheets_(run.folder().work_subfolder(work_file::sheets)),
        queue_(RockOrder(study.scene, options.shard.index, std::max<std::uint64_t>(options.shard.count, 1)),
               RockSample(study.scene, study.scene.trajectories),
               [this](std::vector<Outcome> outcomes) { record(std::move(outcomes)); }),
        journal_(run.folder().work_file(work_file::outcomes), MemoryBudget(options).outcomes,
                 [this](std::span<const Outcome> outcomes) { write(outcomes); }) {
    run.load(state_);
    run.folder().clear_staging();
    remove_stale_maps();
    if (options.shard.count > 0) {
      shard_.emplace(run.folder().staging() / shard_file::outcomes);
    } else {
      writer_.emplace(study, scenario_toml_, run.folder(), options, link);
    }
    journal_.open();
    report_progress();
  }

  void simulate() {
    Runner own(study_.scene, options_, sheets_, ++starts_, Link::leader);
    begin_followers(link_, options_, sheets_, starts_);
    const std::size_t earlier_files = maps_.size();
    is_simulating_ = true;
    while (!queue_.is_complete()) {
      order(link_, {Job::Kind::run_rocks});
      const IntervalResult interval =
          run_interval(own.pool, queue_, own.spill.maps(), [&] { return run_.is_due(); }, link_);
      compute_seconds_ += interval.seconds;
      maps_.resize(earlier_files);
      add_maps(own.spill.save());
      for (const std::string& answer : answers(link_)) {
        std::vector<ChunkFile> files;
        from_bytes(answer, files);
        add_maps(files);
      }
      if (interval.was_stopped) run_.stop(state_);
      if (queue_.is_complete()) break;
      run_.save(state_);
      remove_stale_maps();
    }
    is_simulating_ = false;
    run_.offer_last(state_);
  }

  Summary finish(const std::string& ground_folder) {
    journal_.close();
    return shard_ ? publish_shard(ground_folder) : writer_->finish(maps_, compute_seconds_);
  }

 private:
  void add_maps(const std::vector<ChunkFile>& files) {
    maps_.insert(maps_.end(), files.begin(), files.end());
  }

  /// Only while the last checkpoint refers to exactly `maps_`.
  void remove_stale_maps() const {
    std::set<fs::path> stale{fs::directory_iterator(sheets_), {}};
    for (const ChunkFile& file : maps_) stale.erase(sheets_ / file.name);
    for (const fs::path& file : stale) fs::remove(file);
  }

  void record(std::vector<Outcome> outcomes) {
    journal_.add(std::move(outcomes));
    report_progress();
  }

  void write(std::span<const Outcome> outcomes) {
    // While rocks run, a stop is left to the workers, so that a checkpoint is saved first.
    if (!is_simulating_ && options_.stop != nullptr && *options_.stop) throw Interrupted();
    if (writer_) {
      writer_->add(outcomes);
    } else {
      for (const Outcome& outcome : outcomes) write_outcome(*shard_, outcome);
    }
  }

  void report_progress() const {
    if (options_.on_progress) options_.on_progress({.done = queue_.done(), .total = queue_.total()});
  }

  Summary publish_shard(const std::string& ground_folder) {
    const fs::path& staging = run_.folder().staging();
    shard_->close();
    write_maps(staging, run_.header(), {compute_seconds_, queue_.total(), ground_folder},
               ChunkReader(sheets_, maps_));
    Summary summary{.rocks = queue_.total(), .compute_seconds = compute_seconds_};
    write_file(staging / result_file::scenario, sealed_scenario(scenario_toml_));
    write_file(staging / result_file::summary, shard_summary_json(summary, options_.shard, study_.inputs));
    summary.warnings = run_.folder().publish();
    return summary;
  }

  const LoadedStudy& study_;
  std::string scenario_toml_;
  const RunOptions& options_;
  ResumableRun& run_;
  Link* link_;
  fs::path sheets_;
  WorkQueue queue_;
  OutcomeJournal journal_;
  std::vector<ChunkFile> maps_;
  std::uint64_t starts_ = 0;
  double compute_seconds_ = 0;
  bool is_simulating_ = false;
  std::optional<ResultWriter> writer_;
  std::optional<BlockWriter> shard_;  ///< in place of the writer
  RunState state_{[this]<class Archive>(Archive& archive) {
    if (!is_loading<Archive>) flush_all(sheets_, maps_);
    archive(journal_, queue_, maps_, starts_, compute_seconds_);
  }};
};

}  // namespace

Summary run_ensemble_study(const Scenario& scenario, const RunOptions& options, Link* link) {
  check_options(options, Mode::ensemble);
  const PagingLimit limit(MemoryBudget(options).terrain);
  const bool is_one_of_several = link != nullptr || options.shard.count > 1;
  const std::string ground_folder = is_one_of_several ? ground_folder_name(scenario, options.output) : "";
  const LoadedStudy study = load_beside(scenario, options.output, ground_folder);
  check_followers(link, study);
  ResumableRun run(scenario, study.scenario, study.inputs, rock_files(study.scene.rocks), options);
  announce(study.warnings, options.on_warning);

  std::optional<Summary> summary = run.finished();
  if (!summary) {
    EnsembleRun work(study, format_scenario(study.scenario, options.output), options, run, link);
    work.simulate();
    summary = work.finish(ground_folder);
  }
  order(link, {Job::Kind::end});
  // That of shards is removed when they are merged.
  if (options.shard.count <= 1) remove_ground_folder(options.output, ground_folder);
  return concluded(*summary, study.warnings, options);
}

void help_ensemble(const std::function<Scenario()>& read, const RunOptions& options, Link& link) {
  follow_leader(link, options, [&] {
    const Scenario scenario = read();
    return load_beside(scenario, options.output, ground_folder_name(scenario, options.output));
  });
}

}  // namespace talus
