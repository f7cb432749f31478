#include "run/drivers.hpp"

#include <algorithm>

#include "ensemble/cluster.hpp"
#include "load/loaded_study.hpp"
#include "results/format.hpp"
#include "results/result_files.hpp"
#include "results/summary_file.hpp"
#include "run/records.hpp"
#include "run/result_writer.hpp"
#include "run/resumable_run.hpp"
#include "run/run_reports.hpp"
#include "run/shard.hpp"

namespace talus {
namespace {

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

/// Every outcome goes into a journal as well as into the results, or into the shard. A checkpoint holds the
/// maps and the journal's length, and a resumed run writes its results anew from the journal.
class EnsembleRun {
 public:
  EnsembleRun(const LoadedStudy& study, std::string scenario_toml, const RunOptions& options,
              ResumableRun& run)
      : study_(study),
        scenario_toml_(std::move(scenario_toml)),
        options_(options),
        run_(run),
        ids_{study.scene.rock_count(), options.shard.index, std::max<std::uint64_t>(options.shard.count, 1)},
        pool_(study.scene, options.threads, options.stop),
        queue_(ids_, RockSample(study.scene, study.scene.trajectories),
               [this](std::span<Outcome> outcomes) { record(outcomes); }),
        result_{pool_.empty_maps()} {
    const std::filesystem::path path = run.folder().work_file(work_file::outcomes);
    run.load(state_);
    run.folder().clear_staging();
    if (options.shard.count > 0) {
      shard_.emplace(run.folder().staging() / shard_file::outcomes);
    } else {
      writer_.emplace(study, scenario_toml_, run.folder());
    }
    if (queue_.delivered() > 0) replay(path);
    journal_.emplace(path, journal_length_);
    report_progress();
  }

  void simulate(Link* link) {
    while (!queue_.is_complete()) {
      const IntervalResult interval =
          run_interval(pool_, queue_, result_.maps, [&] { return run_.is_due(); }, link);
      result_.compute_seconds += interval.seconds;
      if (interval.was_stopped) run_.stop(state_);
      if (!queue_.is_complete()) run_.offer(state_);
    }
    run_.offer_last(state_);
  }

  Summary finish() {
    journal_->close();
    return shard_ ? publish_shard() : writer_->finish(result_);
  }

 private:
  void replay(const std::filesystem::path& journal) {
    BlockReader file(journal);
    load_state(file, [&](Loader& loader) {
      Outcome outcome;
      for (std::uint64_t n = 0; n < queue_.delivered(); ++n) {
        if (pool_.is_stopped()) throw Interrupted();
        loader(outcome);
        write({&outcome, 1});
      }
    });
  }

  void record(std::span<const Outcome> outcomes) {
    save_state(*journal_, [&](Saver& saver) { std::ranges::for_each(outcomes, std::ref(saver)); });
    write(outcomes);
    report_progress();
  }

  void write(std::span<const Outcome> outcomes) {
    if (writer_) {
      writer_->add(outcomes);
    } else {
      for (const Outcome& outcome : outcomes) write_outcome(*shard_, outcome);
    }
  }

  void report_progress() const {
    if (options_.on_progress) options_.on_progress({.done = queue_.delivered(), .total = ids_.count()});
  }

  Summary publish_shard() {
    const std::filesystem::path& staging = run_.folder().staging();
    shard_->close();
    write_whole(staging / shard_file::maps, [&](BlockWriter& file) {
      write_header(file, run_.header());
      write_maps(file, result_.maps, result_.compute_seconds);
    });
    Summary summary{.rocks = ids_.count(), .compute_seconds = result_.compute_seconds};
    write_file(staging / result_file::scenario, sealed_scenario(scenario_toml_));
    write_file(staging / result_file::summary, shard_summary_json(summary, options_.shard, study_.inputs));
    summary.warnings = run_.folder().publish();
    return summary;
  }

  const LoadedStudy& study_;
  std::string scenario_toml_;
  const RunOptions& options_;
  ResumableRun& run_;
  IdRange ids_;
  WorkerPool pool_;
  WorkQueue queue_;
  EnsembleResult result_;
  std::optional<ResultWriter> writer_;
  std::optional<BlockWriter> shard_;  ///< in place of the writer
  std::optional<BlockWriter> journal_;
  std::uint64_t journal_length_ = 0;
  RunState state_{[this]<class Archive>(Archive& archive) {
    if (!is_loading<Archive>) journal_length_ = journal_->settle();
    archive(journal_length_, queue_, result_.compute_seconds, result_.maps);
  }};
};

}  // namespace

Summary run_ensemble_study(const Scenario& scenario, const RunOptions& options, Link* link) {
  check_options(options, Mode::ensemble);
  const LoadedStudy study = load_study(scenario);
  if (link != nullptr) check_followers(*link, identity_of(study.scenario, study.inputs));
  ResumableRun run(scenario, study.scenario, study.inputs, rock_files(study.scene.rocks), options);
  announce(study.warnings, options.on_warning);

  std::optional<EnsembleRun> work;
  if (!run.finished())
    work.emplace(study, format_scenario(study.scenario, options.output), options, run).simulate(link);
  if (link != nullptr) end_followers(*link);
  return concluded(work ? work->finish() : *run.finished(), study.warnings, options);
}

void help_ensemble(const std::function<Scenario()>& read, const RunOptions& options, Link& link) {
  std::optional<LoadedStudy> study;
  Handshake handshake;
  try {
    study = load_study(read());
    handshake.identity = identity_of(study->scenario, study->inputs);
  } catch (const InputError& error) {
    handshake.error = error.what();
  }
  link.send(0, to_bytes(handshake));
  if (study) {
    follow(WorkerPool(study->scene, options.threads, options.stop), link);
  } else {
    link.receive(0);
  }
}

}  // namespace talus
