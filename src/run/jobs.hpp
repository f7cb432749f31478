#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ensemble/cluster.hpp"

/// What the leader of several processes tells its followers to do. A process that works alone has no link.
namespace talus {

struct Job {
  enum class Kind : std::uint8_t { begin, run_rocks, finish_sheets, write_rasters, end };

  Kind kind = Kind::end;
  std::string details;

  void serialize(auto& archive) { archive(kind, details); }
};

/// The leader gives each follower a job, and later takes the answer of each.
void order(Link* link, const Job& job);
std::vector<std::string> answers(Link* link);

/// A follower waits for one.
Job next_job(Link& link);

}  // namespace talus
