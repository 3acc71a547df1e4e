#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

namespace knell {

/// A thread that does some work over and over, with a pause before each time, until it is destroyed.
class Repeater {
 public:
  using Pause = std::chrono::milliseconds;

  /// `work` is told the pause that came before it, and returns the next.
  Repeater(Pause first, std::function<Pause(Pause)> work)
      : thread_([this, first, work = std::move(work)] {
          for (Pause pause = first; rest(pause);) pause = work(pause);
        }) {}
  ~Repeater() {
    raise(stopped_);
    thread_.join();
  }
  Repeater(const Repeater&) = delete;
  Repeater& operator=(const Repeater&) = delete;

  /// Any thread. Ends the pause, or skips the next.
  void wake() { raise(woken_); }

 private:
  void raise(bool& flag) {
    const std::scoped_lock lock{mutex_};
    flag = true;
    raised_.notify_one();
  }
  /// False once it is to stop.
  bool rest(Pause pause) {
    std::unique_lock lock{mutex_};
    raised_.wait_for(lock, pause, [this] { return woken_ || stopped_; });
    woken_ = false;
    return !stopped_;
  }

  std::mutex mutex_;
  std::condition_variable raised_;
  bool woken_ = false, stopped_ = false;
  std::thread thread_;
};

}  // namespace knell
