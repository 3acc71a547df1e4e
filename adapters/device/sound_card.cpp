#include "sound_card.hpp"

#include <cubeb/cubeb.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <future>
#include <map>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "knell/device.hpp"

#ifdef _WIN32
#include <objbase.h>
#endif

namespace knell {
namespace {

using Seconds = std::chrono::duration<double>;

#ifdef __linux__
// With no sound server, cubeb tries sndio before ALSA, and has no way to leave it out. sndio would seize the first card
// whatever ALSA's default is, or print an error at every try. This runs at load, while no thread reads the variables.
[[maybe_unused]] const int sndio_is_off_unless_chosen = setenv("AUDIODEVICE", "none", 0);
#endif

struct Output {
  std::string name, id;
  cubeb_devid handle = nullptr;  ///< Good only for the context that listed it.
  int channels = 0;
  bool is_default = false;
};

/// A connection to the system's sound, for the thread that makes it.
class SoundSystem {
 public:
  SoundSystem() {
#ifdef _WIN32
    CoInitializeEx(nullptr, COINIT_MULTITHREADED);
#endif
    if (cubeb_init(&context_, "knell", nullptr) != CUBEB_OK) context_ = nullptr;
    is_listed_ = context_ != nullptr && cubeb_enumerate_devices(context_, CUBEB_DEVICE_TYPE_OUTPUT, &list_) == CUBEB_OK;
  }
  ~SoundSystem() {
    if (is_listed_) cubeb_device_collection_destroy(context_, &list_);
    if (context_ != nullptr) cubeb_destroy(context_);
#ifdef _WIN32
    CoUninitialize();
#endif
  }
  SoundSystem(const SoundSystem&) = delete;
  SoundSystem& operator=(const SoundSystem&) = delete;

  cubeb* context() const { return context_; }

  /// In the order of their ids, so that of two cards with one name the same one is always "name (2)".
  std::vector<Output> outputs() const {
    std::vector<Output> found;
    for (const cubeb_device_info& info : std::span{list_.device, list_.count})
      if (info.state == CUBEB_DEVICE_STATE_ENABLED && info.friendly_name != nullptr)
        found.push_back({info.friendly_name, info.device_id, info.devid, static_cast<int>(info.max_channels),
                         (info.preferred & CUBEB_DEVICE_PREF_MULTIMEDIA) != 0});
    std::ranges::sort(found, {}, &Output::id);
    std::map<std::string, int> uses;
    for (Output& output : found)
      if (const int use = ++uses[output.name]; use > 1) output.name += " (" + std::to_string(use) + ")";
    return found;
  }

  /// Where a request should play, and in how many channels. For the default, only the count is set.
  Output route(const CardRequest& request) const {
    const std::vector<Output> all = outputs();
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

 private:
  cubeb* context_ = nullptr;
  cubeb_device_collection list_{};
  bool is_listed_ = false;
};

constexpr const char* no_output = "the system has no sound output";

cubeb_channel_layout layout_of(int channels) {
  return channels == 8 ? CUBEB_LAYOUT_3F4_LFE : channels == 6 ? CUBEB_LAYOUT_3F2_LFE_BACK : CUBEB_LAYOUT_STEREO;
}

/// Empty where the system does not tell.
std::string current_output(cubeb_stream* stream) {
  cubeb_device* device = nullptr;
  if (cubeb_stream_get_current_device(stream, &device) != CUBEB_OK) return {};
  std::string id = device->output_name != nullptr ? device->output_name : "";
  cubeb_stream_device_destroy(stream, device);
  return id;
}

}  // namespace

struct SoundCard::Link {
  Link(CardRequest wanted, Fill filler) : request(std::move(wanted)), fill(std::move(filler)) {}

  void change(const auto& edit) {
    const std::scoped_lock lock{mutex};
    edit();
    changed.notify_all();
  }

  void fail(const char* why) {
    change([&] { report = {.state = State::failed, .error = why}; });
  }

  /// The card's thread, from start to end.
  void run() {
    const SoundSystem system;
    if (system.context() == nullptr) return fail(no_output);
    const Output output = system.route(request);
    channels = output.channels;
    cubeb_stream_params format{};
    format.format = CUBEB_SAMPLE_FLOAT32NE;
    format.rate = static_cast<std::uint32_t>(request.rate);
    format.channels = static_cast<std::uint32_t>(channels);
    format.layout = layout_of(channels);
    std::uint32_t frames = 0;
    cubeb_get_min_latency(system.context(), &format, &frames);
    frames = std::max(frames, static_cast<std::uint32_t>(request.latency * request.rate));
    const double queued = static_cast<double>(frames) / request.rate;
    latency = queued;

    cubeb_stream* opened = nullptr;
    if (cubeb_stream_init(system.context(), &opened, "Game audio", nullptr, nullptr, output.handle, &format, frames,
                          on_data, on_state, this) != CUBEB_OK)
      return fail(system.outputs().empty() ? no_output : "the output would not open");
    const std::unique_ptr<cubeb_stream, decltype(&cubeb_stream_destroy)> stream{opened, cubeb_stream_destroy};
    if (cubeb_stream_start(opened) != CUBEB_OK) return fail("the output would not start");
    change([&] { report = {.state = State::open, .name = output.name, .channels = channels}; });
    watch(opened, output, queued);
    cubeb_stream_stop(opened);
  }

  /// Until the card is closed, measures its latency and looks out for a better output.
  void watch(cubeb_stream* stream, const Output& output, double queued) {
    constexpr Seconds period{0.5};
    const bool is_second_best = output.name != request.name || output.channels < request.channels;
    std::string playing_on = current_output(stream);
    for (std::unique_lock lock{mutex}; !changed.wait_for(lock, period, [&] { return closing.load(); }); lock.lock()) {
      lock.unlock();
      if (broken) continue;
      if (std::uint64_t played = 0; cubeb_stream_get_position(stream, &played) == CUBEB_OK)
        latency =
            std::max(queued, static_cast<double>(frames_taken - std::min(frames_taken.load(), played)) / request.rate);
      // A sound server moves a stream, without a word, when its output goes or the default changes.
      const std::string before = std::exchange(playing_on, current_output(stream));
      if (!is_second_best && playing_on == before) continue;
      const Output best = SoundSystem{}.route(request);
      if (best.id != output.id || best.channels != output.channels) change([&] { report.state = State::outdated; });
    }
  }

  static long on_data(cubeb_stream* /*stream*/, void* self, const void* /*input*/, void* output, long frames) {
    Link& link = *static_cast<Link*>(self);
    const auto now = std::chrono::steady_clock::now();
    const double gap = Seconds{now - std::exchange(link.last_fill, now)}.count();
    // A server may take some time to begin.
    const bool has_settled = link.frames_taken > static_cast<std::uint64_t>(link.request.rate / 4);
    if (has_settled && gap > link.latency) ++link.dropouts;

    const std::span samples{static_cast<float*>(output), static_cast<std::size_t>(frames) * link.channels};
    link.filling = true;
    if (link.closing)
      std::ranges::fill(samples, 0.0F);
    else
      link.fill(samples, link.channels);
    link.filling = false;
    link.frames_taken += static_cast<std::uint64_t>(frames);
    return frames;
  }

  static void on_state(cubeb_stream* /*stream*/, void* self, cubeb_state state) {
    if (state == CUBEB_STATE_ERROR) static_cast<Link*>(self)->broken = true;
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
  std::thread{[link = link_] {
    link->run();
    link->change([&] { link->closed = true; });
  }}.detach();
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
  std::packaged_task list{[] { return SoundSystem{}.outputs(); }};
  auto listed = list.get_future();
  std::thread{std::move(list)}.detach();
  if (listed.wait_for(Seconds{3}) == std::future_status::timeout) return Error{"the sound server does not answer"};
  std::vector<std::string> names;
  for (Output& output : listed.get()) names.push_back(std::move(output.name));
  if (names.empty()) return Error{no_output};
  return names;
}

}  // namespace knell
