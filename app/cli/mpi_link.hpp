#pragma once

#include <memory>

#include "ensemble/cluster.hpp"
#include "talus/study.hpp"

namespace talus {

struct Cluster {
  /// Destroying it ends MPI, which waits for the other processes, unless an exception is under way.
  std::unique_ptr<Link> link;
  int processes_here = 1;  ///< on this machine

  bool follows() const { return link && link->rank() != Link::leader; }
};

/// There is a link only if mpirun or srun has started several processes, and all have the same output and
/// shard. Otherwise each works alone. A build without MPI refuses several processes.
Cluster join_cluster(const RunOptions& options);

/// Whether this is one of several processes, and not their first. It may be asked before joining them.
bool is_follower();

/// Whether it is a follower that is known to have the same command line as the first. Only Open MPI tells
/// that.
bool repeats_first(const std::filesystem::path& program);

}  // namespace talus
