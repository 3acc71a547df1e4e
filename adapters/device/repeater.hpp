#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <thread>
#include <utility>

namespace knell {

/// A thread that does some work over and over, with a pause before each time, until it is destroyed.
class Repeater {
 public:
  Repeater(std::chrono::milliseconds pause, std::function<void()> work)
      : thread_([pause, work = std::move(work), stopped = stop_.get_future()] {
          while (stopped.wait_for(pause) == std::future_status::timeout) work();
        }) {}
  ~Repeater() {
    stop_.set_value();
    thread_.join();
  }
  Repeater(const Repeater&) = delete;
  Repeater& operator=(const Repeater&) = delete;

 private:
  std::promise<void> stop_;
  std::thread thread_;
};

}  // namespace knell
