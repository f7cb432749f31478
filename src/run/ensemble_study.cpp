#include "run/drivers.hpp"

#include <algorithm>
#include <set>

#include "core/system/files.hpp"
#include "ensemble/cluster.hpp"
#include "load/loaded_study.hpp"
#include "results/format.hpp"
#include "results/result_files.hpp"
#include "results/summary_file.hpp"
#include "run/ground_folder.hpp"
#include "run/map_spill.hpp"
#include "run/memory_budget.hpp"
#include "run/outcome_journal.hpp"
#include "run/result_writer.hpp"
#include "run/resumable_run.hpp"
#include "run/run_reports.hpp"
#include "run/shard.hpp"

namespace talus {
namespace {

namespace fs = std::filesystem;

/// A follower's first message: what it has read, or why it could not.
struct Handshake {
  std::string error;
  Identity identity;

  void serialize(auto& archive) {
    archive(error, identity.engine, identity.version, identity.known_keys, identity.values);
  }
};

void check_followers(Link& link, const Identity& identity) {
  for (int rank = 1; rank < link.size(); ++rank) {
    Handshake handshake;
    from_bytes(link.receive(rank), handshake);
    if (handshake.error.empty()) handshake.error = handshake.identity.difference_from(identity);
    if (handshake.error.empty() && handshake.identity.engine != identity.engine) {
      handshake.error = "it runs another version of Talus";
    }
    if (!handshake.error.empty()) {
      refuse("Every process needs the same program and files, but on that of rank {}: {}", rank,
             handshake.error);
    }
  }
}

/// One process's rocks and maps. Its files are named after how often the run has been started, so that none
/// replaces one that a checkpoint refers to.
struct Runner {
  Runner(const Scene& scene, const RunOptions& options, const fs::path& folder, std::uint64_t start, int rank)
      : spill(scene, folder, fmt::format("{}.{}", start, rank), MemoryBudget(options).maps),
        pool(scene, options.threads, options.stop, [this](std::size_t rocks) { spill.note_rocks(rocks); }) {}

  MapSpill spill;
  WorkerPool pool;
};

void flush_all(const fs::path& folder, std::span<const ChunkFile> files) {
  for (const ChunkFile& file : files) flush_to_disk(folder / file.name);
  flush_to_disk(folder);
}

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
        crew_(study, options, run.folder().work_subfolder(work_file::sheets), link),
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
    Runner own(study_.scene, options_, crew_.folder(), ++starts_, Link::leader);
    begin_followers();
    const std::size_t earlier_files = maps_.size();
    is_simulating_ = true;
    while (!queue_.is_complete()) {
      crew_.order({Job::Kind::run_rocks});
      const IntervalResult interval =
          run_interval(own.pool, queue_, own.spill.maps(), [&] { return run_.is_due(); }, link_);
      compute_seconds_ += interval.seconds;
      maps_.resize(earlier_files);
      add_maps(own.spill.save());
      for (const std::string& answer : crew_.answers()) {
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
  void begin_followers() const {
    const std::string folder = crew_.folder().lexically_relative(options_.output).string();
    crew_.order({Job::Kind::begin, to_bytes(folder, starts_)});
    for (int rank = 1; const std::string& error : crew_.answers()) {
      if (!error.empty())
        refuse("Every process must see the folder of the results, but on that of rank {}: {}", rank, error);
      ++rank;
    }
  }

  void add_maps(const std::vector<ChunkFile>& files) {
    maps_.insert(maps_.end(), files.begin(), files.end());
  }

  /// Only while the last checkpoint refers to exactly `maps_`.
  void remove_stale_maps() const {
    std::set<fs::path> stale{fs::directory_iterator(crew_.folder()), {}};
    for (const ChunkFile& file : maps_) stale.erase(crew_.folder() / file.name);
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
               ChunkReader(crew_.folder(), maps_));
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
  Crew crew_;
  WorkQueue queue_;
  OutcomeJournal journal_;
  std::vector<ChunkFile> maps_;
  std::uint64_t starts_ = 0;
  double compute_seconds_ = 0;
  bool is_simulating_ = false;
  std::optional<ResultWriter> writer_;
  std::optional<BlockWriter> shard_;  ///< in place of the writer
  RunState state_{[this]<class Archive>(Archive& archive) {
    if (!is_loading<Archive>) flush_all(crew_.folder(), maps_);
    archive(journal_, queue_, maps_, starts_, compute_seconds_);
  }};
};

Job next_job(Link& link) {
  Job job;
  from_bytes(link.receive(Link::leader), job);
  return job;
}

/// Does the leader's jobs, after the first.
void follow(const LoadedStudy& study, const RunOptions& options, const Job& first, Link& link) {
  std::string relative;
  std::uint64_t start = 0;
  from_bytes(first.details, relative, start);
  const Crew crew(study, options, options.output / relative, &link);
  std::optional<Runner> own;
  std::string error;
  try {
    own.emplace(study.scene, options, crew.folder(), start, link.rank());
  } catch (const std::runtime_error& fault) {
    error = fault.what();
  }
  link.send(Link::leader, error);
  for (Job job = next_job(link); job.kind != Job::Kind::end; job = next_job(link)) {
    if (job.kind != Job::Kind::run_rocks || !own) {
      own.reset();
      link.send(Link::leader, crew.help(job));
      continue;
    }
    follow_interval(own->pool, own->spill.maps(), link);
    const std::vector<ChunkFile> files = own->spill.save();
    flush_all(crew.folder(), files);
    link.send(Link::leader, to_bytes(files));
  }
}

}  // namespace

Summary run_ensemble_study(const Scenario& scenario, const RunOptions& options, Link* link) {
  check_options(options, Mode::ensemble);
  const PagingLimit limit(MemoryBudget(options).terrain);
  const bool is_one_of_several = link != nullptr || options.shard.count > 1;
  const std::string ground_folder = is_one_of_several ? ground_folder_name(scenario, options.output) : "";
  const LoadedStudy study = load_beside(scenario, options.output, ground_folder);
  if (link != nullptr) check_followers(*link, identity_of(study.scenario, study.inputs));
  ResumableRun run(scenario, study.scenario, study.inputs, rock_files(study.scene.rocks), options);
  announce(study.warnings, options.on_warning);

  std::optional<Summary> summary = run.finished();
  if (!summary) {
    EnsembleRun work(study, format_scenario(study.scenario, options.output), options, run, link);
    work.simulate();
    summary = work.finish(ground_folder);
  }
  Crew(study, options, {}, link).order({Job::Kind::end});
  // That of shards is removed when they are merged.
  if (options.shard.count <= 1) remove_ground_folder(options.output, ground_folder);
  return concluded(*summary, study.warnings, options);
}

void help_ensemble(const std::function<Scenario()>& read, const RunOptions& options, Link& link) {
  std::optional<PagingLimit> limit;
  std::optional<LoadedStudy> study;
  Handshake handshake;
  try {
    limit.emplace(MemoryBudget(options).terrain);
    const Scenario scenario = read();
    study = load_beside(scenario, options.output, ground_folder_name(scenario, options.output));
    handshake.identity = identity_of(study->scenario, study->inputs);
  } catch (const InputError& error) {
    handshake.error = error.what();
  }
  link.send(Link::leader, to_bytes(handshake));
  if (const Job first = next_job(link); study && first.kind == Job::Kind::begin)
    follow(*study, options, first, link);
}

}  // namespace talus
