#pragma once

#include <QObject>
#include <QThreadPool>
#include <atomic>
#include <functional>
#include <utility>

namespace knell::studio {

/// One background thread for work of which only the latest matters. Declare it after the members that its jobs use.
class Worker {
 public:
  using Cancelled = std::atomic<bool>;
  using Finish = std::function<void()>;

  Worker() { pool_.setMaxThreadCount(1); }
  ~Worker() {
    cancelled_ = true;
    pool_.clear();
    pool_.waitForDone();
  }

  /// Replaces any job that has not begun. What `job` returns runs on this thread, unless the worker is gone by then.
  void run(std::function<Finish(const Cancelled&)> job) {
    pool_.clear();
    pool_.start([this, job = std::move(job), era = era_] {
      post([this, era, finish = job(cancelled_)] {
        if (era == era_) finish();
      });
    });
  }
  /// What the jobs so far return is never run.
  void outdate() { ++era_; }
  /// From a job: runs `step` on the owner's thread.
  void post(Finish step) { QMetaObject::invokeMethod(&context_, std::move(step), Qt::QueuedConnection); }

 private:
  QObject context_;
  int era_ = 0;
  Cancelled cancelled_ = false;
  QThreadPool pool_;
};

}  // namespace knell::studio
