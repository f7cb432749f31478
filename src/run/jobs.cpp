#include "run/jobs.hpp"

#include "core/archive.hpp"

namespace talus {

void order(Link* link, const Job& job) {
  for (int follower = 1; link != nullptr && follower < link->size(); ++follower)
    link->send(follower, to_bytes(job));
}

std::vector<std::string> answers(Link* link) {
  std::vector<std::string> all;
  for (int follower = 1; link != nullptr && follower < link->size(); ++follower)
    all.push_back(link->receive(follower));
  return all;
}

Job next_job(Link& link) {
  Job job;
  from_bytes(link.receive(Link::leader), job);
  return job;
}

}  // namespace talus
