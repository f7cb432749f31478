#include "run/followers.hpp"

#include <optional>

#include "core/archive.hpp"
#include "core/error.hpp"
#include "core/system/paging.hpp"
#include "run/crew.hpp"
#include "run/identity.hpp"
#include "run/runner.hpp"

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

/// Does the leader's jobs, after the first.
void do_jobs(const LoadedStudy& study, const RunOptions& options, const Job& first, Link& link) {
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

void check_followers(Link* link, const LoadedStudy& study) {
  if (link == nullptr) return;
  const Identity identity = identity_of(study.scenario, study.inputs);
  for (int rank = 1; rank < link->size(); ++rank) {
    Handshake handshake;
    from_bytes(link->receive(rank), handshake);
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

void begin_followers(Link* link, const RunOptions& options, const std::filesystem::path& folder,
                     std::uint64_t start) {
  order(link, {Job::Kind::begin, to_bytes(folder.lexically_relative(options.output).string(), start)});
  for (int rank = 1; const std::string& error : answers(link)) {
    if (!error.empty())
      refuse("Every process must see the folder of the results, but on that of rank {}: {}", rank, error);
    ++rank;
  }
}

void follow_leader(Link& link, const RunOptions& options, const std::function<LoadedStudy()>& load) {
  std::optional<PagingLimit> limit;
  std::optional<LoadedStudy> study;
  Handshake handshake;
  try {
    limit.emplace(MemoryBudget(options).terrain);
    study = load();
    handshake.identity = identity_of(study->scenario, study->inputs);
  } catch (const InputError& error) {
    handshake.error = error.what();
  }
  link.send(Link::leader, to_bytes(handshake));
  if (const Job first = next_job(link); study && first.kind == Job::Kind::begin)
    do_jobs(*study, options, first, link);
}

}  // namespace talus
