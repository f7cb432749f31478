#include "mpi_link.hpp"

#include <algorithm>
#include <exception>

#include "core/error.hpp"
#include "core/system/process.hpp"
#include "formats/text/words.hpp"

#ifdef TALUS_HAS_MPI
#include <mpi.h>
#endif

namespace talus {
namespace {

/// The first of these variables that is set, as a number.
std::int64_t from_launcher(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const auto value = environment_variable(name)) return parse_integer(*value).value_or(0);
  }
  return 0;
}

/// Open MPI sets the first, MPICH and PMI-2 the second, and srun with PMIx the last two.
bool is_one_of_several() {
  return from_launcher({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) > 1 ||
         (environment_variable("PMIX_RANK") && from_launcher({"SLURM_STEP_NUM_TASKS"}) > 1);
}

#ifdef TALUS_HAS_MPI

/// MPI counts in an int, so a message goes in pieces. A piece that is not full is the last.
constexpr std::size_t piece_size = std::size_t{1} << 28U;

/// MPI ends the whole job on any error of its own.
class MpiLink : public Link {
 public:
  MpiLink() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    if (provided < MPI_THREAD_SERIALIZED)
      throw std::runtime_error("this MPI library does not work with threads.");
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }
  MpiLink(const MpiLink&) = delete;
  MpiLink& operator=(const MpiLink&) = delete;
  ~MpiLink() override {
    if (std::uncaught_exceptions() == 0) MPI_Finalize();
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  static int processes_here() {
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    int count = 1;
    MPI_Comm_size(machine, &count);
    MPI_Comm_free(&machine);
    return count;
  }

  void send(int to, const std::string& message) override {
    for (std::size_t sent = 0; sent <= message.size(); sent += piece_size) {
      const auto size = static_cast<int>(std::min(piece_size, message.size() - sent));
      MPI_Send(message.data() + sent, size, MPI_BYTE, to, 0, MPI_COMM_WORLD);
    }
  }

  std::optional<std::string> poll(int from) override {
    int has_arrived = 0;
    MPI_Status status;
    MPI_Iprobe(from, 0, MPI_COMM_WORLD, &has_arrived, &status);
    if (has_arrived == 0) return std::nullopt;
    std::string message;
    for (int size = piece_size; size == piece_size;) {
      MPI_Probe(from, 0, MPI_COMM_WORLD, &status);
      MPI_Get_count(&status, MPI_BYTE, &size);
      message.resize(message.size() + size);
      MPI_Recv(message.data() + message.size() - size, size, MPI_BYTE, from, 0, MPI_COMM_WORLD, &status);
    }
    return message;
  }

 private:
  int rank_ = 0;
  int size_ = 1;
};

/// Whether every process has the same text.
bool all_agree(Link& link, const std::string& text) {
  if (link.rank() > 0) {
    link.send(0, text);
    return link.receive(0) == "yes";
  }
  bool agree = true;
  for (int rank = 1; rank < link.size(); ++rank) agree = link.receive(rank) == text && agree;
  for (int rank = 1; rank < link.size(); ++rank) link.send(rank, agree ? "yes" : "no");
  return agree;
}

#endif

}  // namespace

Cluster join_cluster([[maybe_unused]] const RunOptions& options) {
  if (!is_one_of_several()) return {};
#ifdef TALUS_HAS_MPI
  Cluster cluster{std::make_unique<MpiLink>()};
  cluster.processes_here = MpiLink::processes_here();
  if (!all_agree(*cluster.link,
                 fmt::format("{}/{} {}", options.shard.index, options.shard.count, options.output.string())))
    cluster.link.reset();
  return cluster;
#else
  refuse(
      "This Talus was built without MPI. Build it with Open MPI installed, or split the run with --shard "
      "I/N.");
#endif
}

bool is_follower() {
  return is_one_of_several() && from_launcher({"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"}) > 0;
}

bool repeats_first(const std::filesystem::path& program) {
  return is_follower() && from_launcher({"OMPI_NUM_APP_CTX"}) == 1 &&
         environment_variable("OMPI_COMMAND") == program.filename().string();
}

}  // namespace talus
