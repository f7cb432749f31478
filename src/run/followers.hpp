#pragma once

#include <filesystem>
#include <functional>

#include "load/loaded_study.hpp"
#include "run/jobs.hpp"
#include "talus/study.hpp"

/// How several processes start to work on one study. The leader checks its followers, lets them begin, gives
/// them jobs, and ends with Job::Kind::end.
namespace talus {

/// Refuses to go on unless all have loaded the same study with the same program.
void check_followers(Link* link, const LoadedStudy& study);

/// Refuses to go on unless all can write into `folder`, within the output. `start` counts how often the run
/// has been started.
void begin_followers(Link* link, const RunOptions& options, const std::filesystem::path& folder,
                     std::uint64_t start);

/// All that a follower does. An error in loading is sent to the leader, so that the user gets one message.
void follow_leader(Link& link, const RunOptions& options, const std::function<LoadedStudy()>& load);

}  // namespace talus
