#include "play/player.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace talus::viewer {
namespace {

// s on the clock. A session that is further behind slows the clock, and never hurries to catch up.
constexpr double longest_lag = 0.25;
constexpr double pace_memory = 1;  // s
constexpr auto longest_frame = std::chrono::milliseconds(40);

Session::Patience for_one_frame() {
  return [end = std::chrono::steady_clock::now() + longest_frame] {
    return std::chrono::steady_clock::now() < end;
  };
}

}  // namespace

Player::Player(std::unique_ptr<Session> session) : session_(std::move(session)) {
  publish("");
  thread_ = std::thread([this] { work(); });
}

Player::~Player() {
  {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

Player::News Player::tick(double seconds, bool with_marks) {
  if (with_marks_.exchange(with_marks) != with_marks) post([](auto& /*session*/) { return ""; });
  const std::scoped_lock lock(mutex_);
  const double asked = is_paused_ || is_busy() ? 0 : seconds * speed;
  const double owed = std::min(owed_ + asked, is_paused_ ? 0 : std::max(longest_lag, seconds) * speed);
  const double fading = std::exp(-seconds / pace_memory);
  asked_lately_ = fading * asked_lately_ + asked;
  lost_lately_ = is_paused_ ? 0 : fading * lost_lately_ + std::min(asked, owed_ + asked - owed);
  kept_pace_ = asked_lately_ > 0 ? 1 - lost_lately_ / asked_lately_ : 1;
  owed_ = owed;
  wake_.notify_one();
  return std::exchange(news_, {});
}

void Player::post(Task task) {
  const std::scoped_lock lock(mutex_);
  ++pending_;
  tasks_.push_back(std::move(task));
  wake_.notify_one();
}

void Player::seek_impact(std::optional<std::uint64_t> id) {
  is_paused_ = true;
  post([this, id](std::unique_ptr<Session>& session) {
    while (is_paused_ && pending_ == 1 && !is_closing_ && !session->seek_impact(id, for_one_frame())) {
      publish("");
    }
    return session->stage().is_over() ? "There is no further impact." : "";
  });
}

void Player::seek(double time) {
  post([time](std::unique_ptr<Session>& session) {
    session->advance_to(time);
    return "";
  });
}

void Player::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [&] { return is_closing_ || !tasks_.empty() || (owed_ > 0 && session_); });
    if (is_closing_) return;
    if (!tasks_.empty()) {
      const Task task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      perform(task);
      --pending_;
      lock.lock();
      continue;
    }
    const double asked = owed_;
    double done = asked;
    lock.unlock();
    perform([&](std::unique_ptr<Session>& session) {
      const double pace = session->stage().scenery()->pace;
      const double start = session->time();
      const double goal = start + asked * pace;
      session->advance_to(goal, for_one_frame());
      if (session->time() < goal && !session->stage().end()) done = (session->time() - start) / pace;
      return "";
    });
    lock.lock();
    owed_ = std::max(0.0, owed_ - done);
  }
}

void Player::perform(const Task& task) {
  try {
    publish(task(session_));
  } catch (const std::exception& error) {
    const bool has_failed = dynamic_cast<const InputError*>(&error) == nullptr;
    if (has_failed) is_paused_ = true;
    const std::scoped_lock lock(mutex_);
    news_.notices.emplace_back(error.what());
  }
}

void Player::publish(const std::string& notice) {
  std::optional<Frame> frame;
  if (session_) frame = session_->frame(with_marks_);
  const std::scoped_lock lock(mutex_);
  if (frame) news_.frames.push_back(std::move(*frame));
  if (!notice.empty()) news_.notices.push_back(notice);
}

}  // namespace talus::viewer
