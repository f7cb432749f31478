#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "formats/text/words.hpp"
#include "load/loaded_study.hpp"
#include "results/format.hpp"
#include "results/result_files.hpp"
#include "run/drivers.hpp"
#include "run/followers.hpp"
#include "run/format_1.hpp"
#include "run/ground_folder.hpp"
#include "run/identity.hpp"
#include "run/memory_budget.hpp"
#include "run/outcome_journal.hpp"
#include "run/result_writer.hpp"
#include "run/run_reports.hpp"
#include "run/shard.hpp"
#include "scenario/format_1.hpp"
#include "talus/study.hpp"

namespace talus {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_named_shards = 20;
constexpr std::uint64_t rocks_between_reports = 1024;

struct StoredShard {
  fs::path folder;
  RunHeader header;
  ShardContents contents;  ///< empty for format 1

  /// Why the two belong to different runs. Empty if they belong to the same.
  std::string difference_from(const StoredShard& other) const {
    const std::string& version = header.identity.version;
    const std::string& other_version = other.header.identity.version;
    if (version != other_version && (version == format_1::version || other_version == format_1::version)) {
      return fmt::format("Talus {} ran it and not {}, whose ground and maps differ", excerpt(version),
                         excerpt(other_version));
    }
    if (header.shard.count == other.header.shard.count)
      return header.identity.difference_from(other.header.identity);
    return fmt::format("it is one of {} shards and not of {}", header.shard.count, other.header.shard.count);
  }
};

StoredShard open_shard(const fs::path& folder) {
  if (!fs::is_directory(folder))
    refuse("{}: there is no such folder. Give the folders of the shards.", folder.string());
  const bool is_finished = fs::exists(folder / result_file::summary);
  if (!is_finished && holds_unfinished_run(folder)) {
    refuse("{}: this shard is unfinished. Wait for it, or finish it with `resume`.", folder.string());
  }
  if (!is_finished || !fs::exists(folder / shard_file::maps)) {
    refuse("{}: this folder holds {}. A shard is made by a run with `shard`.", folder.string(),
           is_finished ? "whole results and not a shard" : "no shard");
  }
  BlockReader maps(folder / shard_file::maps);
  RunHeader header = read_header(maps);
  return {folder, std::move(header), maps.format() == 1 ? ShardContents() : read_contents(maps)};
}

/// A shard of the run that most belong to (Boyer and Moore's majority vote), so that a message blames the odd
/// one.
const StoredShard& typical(const std::vector<StoredShard>& shards) {
  const StoredShard* leader = &shards.front();
  std::size_t lead = 0;
  for (const StoredShard& shard : shards) {
    if (lead == 0) leader = &shard;
    lead = shard.difference_from(*leader).empty() ? lead + 1 : lead - 1;
  }
  return *leader;
}

/// All shards of one run, by index.
std::vector<StoredShard> open_shards(const std::vector<fs::path>& folders) {
  if (folders.empty()) refuse("There is nothing to merge. Give the folders of the shards.");
  std::vector<StoredShard> shards;
  std::ranges::transform(folders, std::back_inserter(shards), open_shard);
  const StoredShard& model = typical(shards);
  const std::uint64_t count = model.header.shard.count;
  std::map<std::uint64_t, fs::path> found;
  for (const StoredShard& shard : shards) {
    if (const std::string difference = shard.difference_from(model); !difference.empty()) {
      refuse("{}: this shard is of another run than {}: {}. Leave it out, or run it again.",
             shard.folder.string(), model.folder.string(), difference);
    }
    if (const auto [first, is_new] = found.emplace(shard.header.shard.index, shard.folder); !is_new) {
      refuse("{} and {} both hold shard {}/{}. Give each shard once.", first->second.string(),
             shard.folder.string(), shard.header.shard.index, count);
    }
  }
  std::vector<std::string> missing;
  for (std::uint64_t index = 0; index < count && missing.size() < most_named_shards; ++index) {
    if (!found.contains(index)) missing.push_back(fmt::format("{}/{}", index, count));
  }
  if (!missing.empty()) {
    refuse("{} of {} shards {} missing: {}{}. Run each with `shard`, and give its folder too.",
           count - found.size(), count, missing.size() == 1 ? "is" : "are", fmt::join(missing, ", "),
           missing.size() < count - found.size() ? " and more" : "");
  }
  std::ranges::sort(shards, {}, [](const StoredShard& shard) { return shard.header.shard.index; });
  return shards;
}

/// Loads the scenario that a shard holds. Its inputs may have moved since, so a refusal says what to do then.
LoadedStudy load_stored(const Scenario& scenario, const std::string& simulated_by, MergeGround& ground) {
  try {
    return ground.load(scenario, simulated_by);
  } catch (const InputError& error) {
    refuse("{} Merging reads the run's inputs again; if they have moved, give its scenario with `scenario`.",
           error.what());
  }
}

/// The study that a shard was run with, from `scenario` if that is given.
LoadedStudy load_study_of(const StoredShard& shard, const std::optional<Scenario>& scenario,
                          MergeGround& ground) {
  const Scenario whole = scenario ? *scenario : read_scenario(shard.folder / result_file::scenario);
  const Identity& as_run = shard.header.identity;
  LoadedStudy study =
      scenario ? ground.load(whole, as_run.version) : load_stored(whole, as_run.version, ground);
  if (const std::string difference =
          difference_from_stored(whole, study.inputs, identity_of(study.scenario, study.inputs), as_run);
      !difference.empty()) {
    refuse("The inputs are not those that the shards were run with: {}. Give those with `scenario`.",
           difference);
  }
  return study;
}

/// What all shards hold.
class MergedShards {
 public:
  /// Maps of format 1 are rewritten into `folder`.
  MergedShards(std::span<const StoredShard> shards, const Scene& scene, const fs::path& folder)
      : shards_(shards), scene_(scene) {
    std::optional<HazardMaps> old_maps;
    for (const StoredShard& shard : shards) {
      BlockReader file(shard.folder / shard_file::maps);
      ShardContents contents = shard.contents;
      if (file.format() == 1) {
        read_header(file);
        if (!old_maps) old_maps.emplace(scene.terrain.grid(), scene.intensities);
        const auto [index, count] = shard.header.shard;
        contents = {format_1::add_maps(file, scene.terrain.grid(), *old_maps),
                    RockOrder::by_id(scene.rock_count(), index, count).count()};
      } else {
        maps.push_back({fs::absolute(shard.folder / shard_file::sheets).string(), contents.chunks});
      }
      compute_seconds += contents.compute_seconds;
      outcomes_.add(contents.rocks,
                    [outcomes = std::make_shared<BlockReader>(shard.folder / shard_file::outcomes)] {
                      return read_outcome(*outcomes);
                    });
    }
    if (old_maps) maps.push_back(written_out(*old_maps, folder, "format_1"));
  }

  /// To be called with each id in turn.
  Outcome take(std::uint64_t id) {
    const StoredShard& shard = shards_[outcomes_.empty() ? 0 : outcomes_.next().second];
    Outcome outcome = outcomes_.empty() ? Outcome{.id = id + 1} : outcomes_.take();
    if (outcome.id != id || outcome.rock >= scene_.rocks.size() ||
        (outcome.broke && !scene_.rocks[outcome.rock].breaking)) {
      refuse("{}: this file does not fit those of the other shards, at rock {}. Copy their folders again.",
             (shard.folder / shard_file::outcomes).string(), id);
    }
    if (shard.header.identity.version == format_1::version) format_1::mark_stops(scene_, outcome);
    return outcome;
  }

  std::vector<ChunkFile> maps;
  double compute_seconds = 0;

 private:
  std::span<const StoredShard> shards_;
  const Scene& scene_;
  OutcomeMerger outcomes_;
};

}  // namespace

Summary merge(const std::vector<fs::path>& shards, const RunOptions& options,
              const std::optional<Scenario>& scenario) {
  return merge_shards(shards, options, scenario, nullptr);
}

Summary merge_shards(const std::vector<fs::path>& shards, const RunOptions& options,
                     const std::optional<Scenario>& scenario, Link* link) {
  const PagingLimit limit(MemoryBudget(options).terrain);
  const std::vector<StoredShard> stored = open_shards(shards);
  for (const StoredShard& shard : stored) {
    std::error_code ignored;
    if (!fs::equivalent(shard.folder, options.output, ignored)) continue;
    refuse(
        "{}: this is one of the shards, and the results would replace it. Choose another folder for "
        "`output`.",
        options.output.string());
  }
  check_output_folder(options.output, options.force);
  // All shards are done. A merge reads the inputs themselves, and so notices if that ground was out of date.
  for (const StoredShard& shard : stored) remove_ground_folder(shard.folder, shard.contents.ground_folder);
  MergeGround ground(options.output, /*is_shared=*/link != nullptr, /*is_leader=*/true);
  LoadedStudy study = load_study_of(stored.front(), scenario, ground);
  check_followers(link, study);

  Warnings& warnings = study.warnings;
  const auto program_of = [](const StoredShard& shard) {
    return shard.header.identity.version + shard.header.identity.engine;
  };
  if (std::ranges::count(stored, program_of(stored.front()), program_of) < std::ssize(stored)) {
    warnings.emplace_back("The shards were run by different versions of Talus.");
  }

  OutputFolder folder(options.output, options.force, Mode::ensemble, rock_files(study.scene.rocks),
                      study.inputs);
  ResultWriter writer(study, format_scenario(study.scenario, options.output), folder, options, link);
  const fs::path sheets = folder.work_subfolder(work_file::sheets);
  begin_followers(link, options, sheets, 0);
  Progress progress{.total = study.scene.rock_count()};
  const auto report = [&] {
    if (options.stop != nullptr && *options.stop) throw Interrupted();
    if (options.on_progress) options.on_progress(progress);
  };
  report();
  MergedShards merged(stored, study.scene, sheets);
  while (progress.done < progress.total) {
    const Outcome outcome = merged.take(progress.done);
    writer.add({&outcome, 1});
    if (++progress.done % rocks_between_reports == 0) report();
  }
  report();
  const Summary summary = writer.finish(merged.maps, merged.compute_seconds);
  order(link, {Job::Kind::end});
  // Warnings come last, so that the error about a damaged shard is the only message.
  announce(warnings, options.on_warning);
  return concluded(summary, warnings, options);
}

void help_merge(const std::vector<fs::path>& shards, const std::function<std::optional<Scenario>()>& read,
                const RunOptions& options, Link& link) {
  MergeGround ground(options.output, /*is_shared=*/true, /*is_leader=*/false);
  follow_leader(link, options, [&] { return load_study_of(open_shard(shards.at(0)), read(), ground); });
}

}  // namespace talus
