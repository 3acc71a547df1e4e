#include "sound_card.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <future>
#include <map>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "knell/device.hpp"
#include "sound_system.hpp"

#ifdef _WIN32
#include <objbase.h>
#endif

namespace knell {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr const char* no_output = "the system has no sound output";

/// Runs work that talks to the system's sound on a thread of its own.
void detach(auto work) {
  std::thread{[own = std::move(work)]() mutable {
#ifdef _WIN32
    CoInitializeEx(nullptr, COINIT_MULTITHREADED);
    own();
    CoUninitialize();
#else
    own();
#endif
  }}.detach();
}

/// In the order of their ids, so that of two cards with one name the same one is always "name (2)".
std::vector<Output> named_outputs(const SoundSystem& system) {
  std::vector<Output> found = system.outputs();
  std::ranges::sort(found, {}, &Output::id);
  std::map<std::string, int> uses;
  for (Output& output : found)
    if (const int use = ++uses[output.name]; use > 1) output.name += " (" + std::to_string(use) + ")";
  return found;
}

/// Where a request should play, and in how many channels. For the default, only the count is set.
Output route(const std::vector<Output>& all, const CardRequest& request) {
  Output chosen{.name = {}, .id = {}, .channels = 2};
  if (const auto named = std::ranges::find(all, request.name, &Output::name); named != all.end())
    chosen = *named;
  else if (const auto usual = std::ranges::find(all, true, &Output::is_default); usual != all.end())
    chosen.channels = usual->channels;
  // Systems disagree about the layouts between stereo, 5.1 and 7.1.
  const int most = std::min(chosen.channels, request.channels);
  chosen.channels = most >= 8 ? 8 : most >= 6 ? 6 : 2;
  return chosen;
}

}  // namespace

struct SoundCard::Link {
  Link(CardRequest wanted, Fill filler) : request(std::move(wanted)), fill(std::move(filler)) {}

  void change(const auto& edit) {
    const std::scoped_lock lock{mutex};
    edit();
    changed.notify_all();
  }

  /// The card's thread, from start to end.
  void run() {
    SoundSystem system{request.channels};
    const std::vector<Output> all = named_outputs(system);
    const Output output = route(all, request);
    channels = output.channels;
    latency = request.latency;
    const std::optional<double> queued =
        system.start(output, request.rate, request.latency,
                     {.fill = [this](std::span<float> samples) { take(samples); }, .fail = [this] { broken = true; }});
    if (!queued) {
      const char* const why = all.empty() ? no_output : "the output would not open";
      return change([&] { report = {.state = State::failed, .error = why}; });
    }
    latency = *queued;
    change([&] { report = {.state = State::open, .name = output.name, .channels = channels}; });
    watch(system, output, *queued);
  }

  /// Until the card is closed, measures its latency and looks out for a better output.
  void watch(const SoundSystem& system, const Output& output, double queued) {
    constexpr Seconds period{0.5};
    const bool is_second_best = output.name != request.name || output.channels < request.channels;
    std::string playing_on = system.current_output();
    for (std::unique_lock lock{mutex}; !changed.wait_for(lock, period, [&] { return closing.load(); }); lock.lock()) {
      lock.unlock();
      if (broken) continue;
      if (const std::optional<std::uint64_t> played = system.frames_played())
        latency =
            std::max(queued, static_cast<double>(frames_taken - std::min(frames_taken.load(), *played)) / request.rate);
      // A sound server moves a stream, without a word, when its output goes or the default changes.
      const std::string before = std::exchange(playing_on, system.current_output());
      if (!is_second_best && playing_on == before) continue;
      const Output best = route(named_outputs(system), request);
      if (best.id != output.id || best.channels != output.channels) change([&] { report.state = State::outdated; });
    }
  }

  /// The audio thread.
  void take(std::span<float> samples) {
    const auto now = std::chrono::steady_clock::now();
    const double gap = Seconds{now - std::exchange(last_fill, now)}.count();
    // A server may take some time to begin.
    const bool has_settled = frames_taken > static_cast<std::uint64_t>(request.rate / 4);
    if (has_settled && gap > latency) ++dropouts;

    filling = true;
    if (closing)
      std::ranges::fill(samples, 0.0F);
    else
      fill(samples, channels);
    filling = false;
    frames_taken += samples.size() / static_cast<std::size_t>(channels);
  }

  const CardRequest request;
  const Fill fill;
  int channels = 0;
  std::chrono::steady_clock::time_point last_fill;
  std::atomic<std::uint64_t> frames_taken = 0;
  std::atomic<double> latency = 0;
  std::atomic<int> dropouts = 0;
  std::atomic<bool> filling = false, closing = false, broken = false;

  std::mutex mutex;  ///< Guards what follows.
  std::condition_variable changed;
  Report report;
  bool closed = false;
};

SoundCard::SoundCard(CardRequest request, Fill fill)
    : link_(std::make_shared<Link>(std::move(request), std::move(fill))) {
  detach([link = link_] {
    link->run();
    link->change([&] { link->closed = true; });
  });
}

SoundCard::~SoundCard() {
  constexpr Seconds patience{0.5};
  link_->change([&] { link_->closing = true; });
  while (link_->filling) std::this_thread::yield();
  std::unique_lock lock{link_->mutex};
  link_->changed.wait_for(lock, patience, [&] { return link_->closed; });
}

SoundCard::Report SoundCard::report(double patience) const {
  std::unique_lock lock{link_->mutex};
  link_->changed.wait_for(lock, Seconds{patience}, [&] { return link_->report.state != State::opening; });
  if (link_->broken) return {.state = State::failed, .error = "the output failed"};
  Report report = link_->report;
  report.latency = link_->latency;
  return report;
}

double SoundCard::seconds_taken() const { return static_cast<double>(link_->frames_taken) / link_->request.rate; }

int SoundCard::dropouts() const { return link_->dropouts; }

Result<std::vector<std::string>> output_devices() {
  std::packaged_task list{[] { return named_outputs(SoundSystem{2}); }};
  auto listed = list.get_future();
  detach(std::move(list));
  if (listed.wait_for(Seconds{3}) == std::future_status::timeout) return Error{"the sound server does not answer"};
  std::vector<std::string> names;
  for (Output& output : listed.get()) names.push_back(std::move(output.name));
  if (names.empty()) return Error{no_output};
  return names;
}

}  // namespace knell
