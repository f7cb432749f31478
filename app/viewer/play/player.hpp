#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "play/session.hpp"

namespace talus::viewer {

/// Runs a session on a thread of its own, by a clock. None of its calls waits for the simulation.
class Player {
 public:
  /// It is done on the session's thread, and returns a notice or nothing. What it throws is a notice too.
  using Task = std::function<std::string(std::unique_ptr<Session>&)>;

  struct News {
    std::vector<Frame> frames;  ///< in order
    std::vector<std::string> notices;
  };

  /// There may be no session yet.
  explicit Player(std::unique_ptr<Session> session);
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player();

  /// Takes what has come of the earlier calls, and asks for the frame `seconds` later on the clock.
  News tick(double seconds, bool with_marks);
  void post(Task task);
  /// Goes to the next impact, and pauses there.
  void seek_impact(std::optional<std::uint64_t> id);
  /// Of a replay.
  void seek(double time);

  bool is_paused() const { return is_paused_; }
  void pause(bool is_paused) { is_paused_ = is_paused; }
  /// Whether a task or a search is under way.
  bool is_busy() const { return pending_ > 0; }
  /// The share of `speed` that the simulation has lately kept up with.
  double kept_pace() const { return kept_pace_; }

  double speed = 1;  ///< in the scenery's paces

 private:
  void work();
  void perform(const Task& task);
  void publish(const std::string& notice);

  std::unique_ptr<Session> session_;
  std::atomic<bool> is_paused_ = false;
  std::atomic<bool> is_closing_ = false;
  std::atomic<bool> with_marks_ = false;
  std::atomic<int> pending_ = 0;
  double kept_pace_ = 1;
  double asked_lately_ = 0;  ///< s on the clock, times the speed
  double lost_lately_ = 0;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Task> tasks_;
  double owed_ = 0;  ///< paces that the session is behind the clock
  News news_;

  std::thread thread_;
};

}  // namespace talus::viewer
