#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

// What the peers are given and what they answer, in plain types: each has its own vectors and its own flags.
namespace talus::bench {

using Point = std::array<double, 3>;
using Corners = std::array<std::uint32_t, 3>;

struct Pose {
  Point position{};
  std::array<double, 4> orientation{};  ///< w, x, y, z
};

/// A scene, in a frame with z up and its origin at the first rock's start.
struct Course {
  int columns = 0;
  int rows = 0;
  double cell = 0;
  /// The cells' centres, row by row from the south-west. Those without data lie at `lowest`.
  std::vector<Point> nodes;
  std::vector<Corners> ground;  ///< Talus's own triangles
  double lowest = 0;
  double highest = 0;
  /// NaN over a hole or off the map.
  std::function<double(const Point&)> height_above_ground;

  std::vector<Point> hull;  ///< in the rock's principal axes
  std::vector<Corners> hull_faces;
  double mass = 0;
  Point inertia{};

  double friction = 0;
  double restitution = 0;
  double gravity = 0;
  double duration = 0;
  std::vector<Pose> starts;

  const Point& node(int column, int row) const {
    return nodes[static_cast<std::size_t>(row) * static_cast<std::size_t>(columns) + column];
  }
};

/// Follows one rock and says when its run is over, by the same rules for every peer.
class Referee {
 public:
  /// Seconds between two looks: a whole number of steps, and too seldom to cost a peer anything.
  static constexpr double period = 0.05;

  Referee(const Course& course, const Pose& start);

  /// Takes the rock's position one period after the last.
  bool is_over(const Point& position);

  double seconds() const { return seconds_; }
  double runout() const;
  bool fell_through() const { return fell_through_; }

 private:
  const Course* course_;
  Point start_;
  Point position_;
  Point anchor_;
  double seconds_ = 0;
  double anchored_since_ = 0;
  bool fell_through_ = false;
};

/// Sees every rock after every step. It is empty in a timed run.
using Observer = std::function<void(const Pose&)>;

/// An engine with a course built in it. Building is not timed.
class Peer {
 public:
  Peer() = default;
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  virtual ~Peer() = default;

  virtual std::vector<Referee> run(double step, const Observer& observer) = 0;
};

std::unique_ptr<Peer> make_bullet(const Course& course);
std::unique_ptr<Peer> make_ode(const Course& course);
std::unique_ptr<Peer> make_jolt(const Course& course);

/// All of a course's rocks at once, striking one another with the ground's friction and restitution.
struct Slide {
  static constexpr double frame_period = 0.25;  ///< s

  double seconds = 0;  ///< of the processor, without building
  std::vector<std::vector<Pose>> frames;
};

/// Each makes 10 passes of its solver by default.
Slide slide_in_bullet(const Course& course, double step, int passes);
Slide slide_in_jolt(const Course& course, double step, int passes);

}  // namespace talus::bench
