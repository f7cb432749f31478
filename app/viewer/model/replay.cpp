#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "core/units.hpp"
#include "formats/text/fields.hpp"
#include "formats/text/text_file.hpp"
#include "formats/text/words.hpp"
#include "load/stages.hpp"
#include "model/height_tracker.hpp"
#include "model/overlay.hpp"
#include "model/simulation.hpp"
#include "results/format.hpp"
#include "tools/finished_run.hpp"

namespace talus::viewer {
namespace {

namespace fs = std::filesystem;

/// Steps through the rows of one of a run's tables, and gives their fields by the names of the columns.
class TableRows {
 public:
  explicit TableRows(const fs::path& path) : path_(path), lines_(path) {
    if (next()) headings_ = fields_;
  }

  bool next() {
    while (lines_.next()) {
      fields_ = split_fields(lines_.line(), ',').value_or(std::vector<std::string>{""});
      if (!fields_.empty()) return true;
    }
    return false;
  }
  const std::string& text(std::string_view column) const {
    const std::size_t index = std::ranges::find(headings_, column) - headings_.begin();
    if (index >= std::min(headings_.size(), fields_.size())) refuse_column(column);
    return fields_[index];
  }
  double operator[](std::string_view column) const {
    const double value = parse_number(text(column)).value_or(no_value);
    if (!std::isfinite(value)) refuse_column(column);
    return value;
  }
  Vec3 vector(std::string_view x, std::string_view y, std::string_view z) const {
    return {(*this)[x], (*this)[y], (*this)[z]};
  }
  std::uint64_t id() const { return static_cast<std::uint64_t>(std::clamp((*this)["id"], 0.0, 1e18)); }

  [[noreturn]] void refuse_column(std::string_view column) const {
    refuse("{}:{}: the column \"{}\" is not as talus run wrote it. Run the study again.", path_.string(),
           lines_.number(), column);
  }

 private:
  fs::path path_;
  FileLines lines_;
  std::vector<std::string> headings_;
  std::vector<std::string> fields_;
};

Quat extrapolated_orientation(const Sample& sample, double time) {
  const Vec3 angle = (time - sample.time) * sample.spin;
  return Quat(Eigen::AngleAxisd(angle.norm(), angle.normalized())) * sample.orientation;
}

/// One rock's saved motion.
struct Track {
  Pose rock;
  bool leaves = false;
  bool is_kept = false;  ///< otherwise its only sample is where it ended
  std::vector<Sample> samples;
  std::vector<double> impacts;  ///< their times

  /// Cubic Hermite interpolation. If an impact lies between the samples, two straight lines meet at it
  /// instead.
  Pose between(const Sample& from, const Sample& to, double time) const {
    const double span = to.time - from.time;
    const double share = (time - from.time) / span;
    Pose pose = rock;
    pose.orientation = extrapolated_orientation(from, time).slerp(share, extrapolated_orientation(to, time));
    pose.velocity = from.velocity + share * (to.velocity - from.velocity);
    pose.energy = std::lerp(from.energy, to.energy, share);
    const auto impact = std::ranges::upper_bound(impacts, from.time);
    if (impact == impacts.end() || *impact >= to.time) {
      const Vec3 chord = to.position - from.position;
      pose.position =
          from.position + share * chord +
          share * (1 - share) *
              ((1 - share) * (span * from.velocity - chord) - share * (span * to.velocity - chord));
      return pose;
    }
    const Vec3 corner = from.position + (*impact - from.time) * from.velocity;
    const Sample& near = time < *impact ? from : to;
    pose.position = near.position + (time - near.time) / (*impact - near.time) * (corner - near.position);
    pose.velocity = near.velocity;
    pose.energy = near.energy;
    return pose;
  }

  std::optional<Pose> at(double time) const {
    if (samples.empty() || time < samples.front().time) return std::nullopt;
    const auto next = std::ranges::upper_bound(samples, time, {}, &Sample::time);
    if (next != samples.end()) return between(*(next - 1), *next, time);
    if (leaves) return std::nullopt;
    Pose pose = rock;
    pose.position = samples.back().position;
    pose.orientation = samples.back().orientation;
    pose.velocity = samples.back().velocity;
    pose.energy = samples.back().energy;
    return pose;
  }
};

class Replay : public Simulation {
 public:
  Replay(const fs::path& folder, std::uint64_t rocks)
      : study_(std::make_shared<LoadedStudy>(FinishedRun(folder).reload())),
        height_tracker_(study_->scene.terrain) {
    scenario_ = study_->scenario;
    const bool is_world = scenario_.simulation.mode == Mode::world;
    if (is_world) plan_ground(folder);
    const std::shared_ptr<Scenery> scenery = scenery_of(study_);
    scenery->results = folder;
    scenery_ = scenery;
    Samples samples = read_samples(folder / result_file::trajectories, is_world ? OutputSpec::all : rocks);
    const std::size_t kept = samples.size();
    read_deposits(folder / result_file::deposits, std::move(samples), is_world, *scenery);
    read_impacts(folder / result_file::impacts);
    // Only the first rocks get paths, so those that move come first.
    std::ranges::stable_partition(tracks_, &Track::is_kept);
    if (tracks_.size() > kept) {
      warnings_.push_back(fmt::format(
          "Only {} of {} rocks were kept in full, and the others appear where they came to rest. To see all "
          "move, run with --set output.trajectories=all.",
          kept, tracks_.size()));
    }
  }

  double time() const override { return time_; }
  std::optional<double> end() const override { return end_; }
  bool is_over() const override { return time_ >= end_; }
  void advance_to(double time) override { time_ = std::clamp(time, 0.0, end_); }

  bool advance_to_impact(double until, std::optional<std::uint64_t> id) override {
    const auto next =
        std::find_if(std::ranges::upper_bound(impacts_, time_, {}, &ContactMarker::time), impacts_.end(),
                     [&](const ContactMarker& impact) { return !id || impact.id == id; });
    const bool found = next != impacts_.end() && next->time <= until;
    advance_to(found ? next->time : until);
    return found;
  }

  std::vector<Pose> poses(std::size_t limit) const override {
    std::vector<Pose> poses;
    for (const Track& track : std::span(tracks_).first(std::min(limit, tracks_.size()))) {
      if (const std::optional<Pose> pose = track.at(time_)) poses.push_back(*pose);
    }
    return poses;
  }

  std::vector<ContactMarker> markers() override {
    return {std::ranges::lower_bound(impacts_, time_ - marker_life, {}, &ContactMarker::time),
            std::ranges::upper_bound(impacts_, time_, {}, &ContactMarker::time)};
  }

  std::vector<NewHeight> take_ground() override {
    if (std::exchange(ground_time_, time_) == time_) return {};
    if (!saved_terrains_.empty()) interpolate_saved_terrains();
    if (!changes_.empty()) apply_changes();
    return height_tracker_.take();
  }

 private:
  using Samples = std::map<std::uint64_t, std::vector<Sample>>;  ///< by id

  /// Makes a track of each rock that has samples, and with `takes_all` of the others too.
  void read_deposits(const fs::path& path, Samples samples, bool takes_all, Scenery& scenery) {
    const std::vector<Model>& models = scenery.models;
    std::uint64_t rows = 0;
    for (TableRows row(path); (takes_all || !samples.empty()) && row.next();) {
      if (row.id() != rows++) row.refuse_column("id");
      Samples::node_type kept = samples.extract(row.id());
      if (!kept && !takes_all) continue;
      // A name that a spreadsheet would take for a formula has an apostrophe before it.
      const std::string& name = row.text("rock");
      auto model = std::ranges::find(models, name, &Model::name);
      if (model == models.end() && name.starts_with('\''))
        model = std::ranges::find(models, name.substr(1), &Model::name);
      if (model == models.end()) row.refuse_column("rock");
      Track& track = tracks_.emplace_back();
      track.rock = {row.id(), static_cast<std::size_t>(model - models.begin()), row["scale"], row["mass"]};
      track.leaves = row.text("fate") == name_of(Fate::left_map);
      scenery.outcomes[row.id()] = fmt::format(
          "Fate: {} at {:.1f} s\nRunout: {:.1f} m\nGreatest speed: {:.1f} m/s\nGreatest energy: {:.0f} kJ",
          row.text("fate"), row["t"], row["runout"], row["max_speed"], row["max_energy"]);
      track.is_kept = !kept.empty();
      track.samples = kept ? std::move(kept.mapped()) : std::vector<Sample>{{row["t"], position_in(row)}};
      end_ = std::max(end_, row["t"]);
    }
  }

  Vec3 position_in(const TableRows& row) const { return scenery_->from_map(row.vector("x", "y", "z")); }

  /// Those of the first `limit` rocks that have any. Their ids need not follow on one another.
  Samples read_samples(const fs::path& path, std::uint64_t limit) const {
    Samples samples;
    for (TableRows row(path); row.next() && (samples.size() < limit || samples.contains(row.id()));) {
      samples[row.id()].push_back({row["t"], position_in(row), row.vector("vx", "vy", "vz"),
                                   Quat(row["qw"], row["qx"], row["qy"], row["qz"]),
                                   row.vector("wx", "wy", "wz"), kilojoule * row["energy"]});
    }
    return samples;
  }

  /// The tracks must still be in the order of their ids.
  void read_impacts(const fs::path& path) {
    for (TableRows row(path); !tracks_.empty() && row.next() && row.id() <= tracks_.back().rock.id;) {
      const auto track =
          std::ranges::lower_bound(tracks_, row.id(), {}, [](const Track& one) { return one.rock.id; });
      if (track->rock.id != row.id()) continue;
      impacts_.push_back({row.id(), row["t"], position_in(row), row.vector("nx", "ny", "nz")});
      track->impacts.push_back(impacts_.back().time);
    }
    std::ranges::stable_sort(impacts_, {}, &ContactMarker::time);
  }

  /// Scripted changes are known at any time, and erosion only from the terrains that were saved.
  void plan_ground(const fs::path& folder) {
    if (!scenario_.erosion) {
      changes_ = load_script(*study_).changes;
      for (const world::GroundChange& change : changes_) end_ = std::max(end_, change.end);
      end_ = std::min(end_, scenario_.simulation.duration);
      return;
    }
    end_ = scenario_.simulation.duration;
    saved_terrains_ = {{0, {}}, {end_, folder / result_file::terrain}};
    const double interval = scenario_.output.terrain_interval.value_or(end_);
    for (int n = 1; n * interval < end_; ++n) {
      saved_terrains_[n * interval] = folder / result_file::terrains / fmt::format("{:05}.tif", n);
    }
  }

  void apply_changes() {
    const Terrain& terrain = study_->scene.terrain;
    struct Height {
      Cell cell;
      double now;
      double in_the_end;
    };
    std::map<std::size_t, Height> heights;
    for (const world::GroundChange& change : changes_) {
      const double share =
          time_ >= change.end ? 1 : std::max(0.0, (time_ - change.start) / (change.end - change.start));
      for (const auto& [cell, value] : change.cells) {
        const Height start{cell, terrain.height(cell), terrain.height(cell)};
        Height& height = heights.try_emplace(terrain.grid().index(cell), start).first->second;
        const double rise = change.gives_heights ? value - height.in_the_end : value;
        height.now += share * rise;
        height.in_the_end += rise;
      }
    }
    for (const auto& [index, height] : heights) height_tracker_.update(height.cell, height.now);
  }

  void interpolate_saved_terrains() {
    const auto later = std::next(saved_terrains_.lower_bound(time_), time_ == 0 ? 1 : 0);
    const auto earlier = std::prev(later);
    if (std::exchange(loaded_time_, later->first) != later->first) {
      loaded_ = {read_heights(earlier->second), read_heights(later->second)};
    }
    const double share = (time_ - earlier->first) / (later->first - earlier->first);
    const Grid& grid = study_->scene.terrain.grid();
    all_cells(grid).for_each([&](Cell cell) {
      height_tracker_.update(cell,
                             std::lerp(loaded_[0][grid.index(cell)], loaded_[1][grid.index(cell)], share));
    });
  }

  std::vector<float> read_heights(const fs::path& path) const {
    return path.empty() ? heights_of(study_->scene.terrain) : read_map(path, study_->scene.terrain.grid());
  }

  std::shared_ptr<LoadedStudy> study_;
  std::vector<Track> tracks_;
  std::vector<ContactMarker> impacts_;  ///< by time
  double time_ = 0;
  double end_ = 0;

  HeightTracker height_tracker_;
  double ground_time_ = -1;
  std::vector<world::GroundChange> changes_;
  std::map<double, fs::path> saved_terrains_;  ///< the first has no file
  std::array<std::vector<float>, 2> loaded_;
  double loaded_time_ = -1;  ///< the time of loaded_[1]
};

}  // namespace

std::unique_ptr<Simulation> open_replay(const fs::path& folder, std::uint64_t rocks) {
  return std::make_unique<Replay>(folder, rocks);
}

}  // namespace talus::viewer
