#pragma once

#include <functional>

#include "load/loaded_study.hpp"
#include "talus/study.hpp"

/// What run() does in each of the three modes.
namespace talus {

class Link;

/// run() for mode "ensemble". With a link, the processes behind it do their share through help_ensemble().
Summary run_ensemble_study(const Scenario& scenario, const RunOptions& options, Link* link = nullptr);

/// A follower's share of an ensemble.
void help_ensemble(const std::function<Scenario()>& read, const RunOptions& options, Link& link);

/// merge(), in which the processes behind a link help to finish and write the maps, through help_merge().
Summary merge_shards(const std::vector<std::filesystem::path>& shards, const RunOptions& options,
                     const std::optional<Scenario>& scenario, Link* link);
void help_merge(const std::vector<std::filesystem::path>& shards,
                const std::function<std::optional<Scenario>()>& read, const RunOptions& options, Link& link);

/// Loads the study's script, and returns what `talus check` says of it.
Facts check_world(LoadedStudy& study);

Summary run_world(const Scenario& scenario, const RunOptions& options);

/// What run() does for a completed scenario of mode "box".
Summary run_box(const Scenario& scenario, const RunOptions& options);

}  // namespace talus
