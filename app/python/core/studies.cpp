#include <atomic>
#include <mutex>
#include <optional>
#include <utility>

#include "bindings.hpp"
#include "talus/tools.hpp"

namespace talus::python {
namespace {

namespace fs = std::filesystem;

/// One long call. It runs on one thread, while another watches it and may stop it. It never calls Python.
class Job {
 public:
  Job(const fs::path& output, int threads, std::optional<double> memory, bool force, bool resume)
      : options_{.output = output, .threads = threads, .force = force, .resume = resume, .stop = &stop_} {
    options_.memory = memory;
    options_.on_progress = [this](const Progress& progress) {
      const std::scoped_lock lock(mutex_);
      progress_ = progress;
    };
    options_.on_warning = [this](const std::string& warning) {
      const std::scoped_lock lock(mutex_);
      warnings_.push_back(warning);
    };
  }

  const RunOptions& options() const { return options_; }
  void stop() { stop_ = true; }
  std::pair<std::uint64_t, std::uint64_t> progress() {
    const std::scoped_lock lock(mutex_);
    return {progress_.done, progress_.total};
  }
  py::list take_warnings() {
    const std::scoped_lock lock(mutex_);
    return texts_of(std::exchange(warnings_, {}));
  }

 private:
  std::atomic<bool> stop_ = false;
  RunOptions options_;
  std::mutex mutex_;
  Progress progress_;
  std::vector<std::string> warnings_;
};

/// The scenarios are in the order of the runs, in which the last key changes fastest.
void sweep_job(const Job& job, const std::vector<std::pair<std::string, std::vector<std::string>>>& labels,
               const std::vector<Scenario>& scenarios) {
  std::vector<SweptKey> keys;
  keys.reserve(labels.size());
  for (const auto& [subject, values] : labels) keys.push_back({subject, values});
  const auto scenario_at = [&](const std::vector<std::size_t>& positions) {
    std::size_t index = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) index = index * keys[i].labels.size() + positions[i];
    return scenarios.at(index);
  };
  sweep(keys, scenario_at, job.options());
}

std::string calibrate_job(const Job& job, const Scenario& scenario, const fs::path& deposits,
                          const std::string& layer, const std::vector<std::string>& fit, double hold_out,
                          std::uint64_t trial_rocks, const std::optional<fs::path>& measurements) {
  return calibrate(scenario, {deposits, layer, fit, hold_out, trial_rocks, measurements.value_or("")},
                   job.options())
      .text;
}

}  // namespace

void bind_studies(py::module_& module) {
  py::class_<Job>(module, "Job")
      .def(py::init<const fs::path&, int, std::optional<double>, bool, bool>())
      .def("stop", &Job::stop)
      .def("progress", &Job::progress)
      .def("take_warnings", &Job::take_warnings)
      .def(
          "run", [](const Job& job, const Scenario& scenario) { run(scenario, job.options()); }, WithoutGil())
      .def(
          "check",
          [](const Job& job, const Scenario& scenario) { return check(scenario, job.options().on_warning); },
          WithoutGil())
      .def(
          "compare",
          [](const Job& job, const fs::path& before, const fs::path& after,
             const std::array<std::string, 2>& names) { compare(before, after, job.options(), names); },
          WithoutGil())
      .def("sweep", sweep_job, WithoutGil())
      .def("calibrate", calibrate_job, WithoutGil());
}

}  // namespace talus::python
