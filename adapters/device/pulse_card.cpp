#include "pulse_card.hpp"

#if __has_include(<pulse/pulseaudio.h>)

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <thread>
#include <utility>

#include "pulse_library.hpp"
#include "queue_depth.hpp"
#include "sdl_subsystem.hpp"

namespace knell {
namespace {

/// Whoever connects it has libpulse's loop to itself until `start()`, and the card's own thread after that.
class PulseCard final : public SoundCard {
 public:
  PulseCard(const PulseLibrary& pulse, CardRequest request)
      : pa_(pulse),
        request_(std::move(request)),
        buffer_(static_cast<std::size_t>(request_.frames) * request_.channels),
        depth_(static_cast<double>(request_.frames) / request_.rate) {}

  ~PulseCard() override {
    connected_ = false;
    if (thread_.joinable()) thread_.join();
    if (stream_ != nullptr) pa_.stream_unref(stream_);
    if (context_ != nullptr) {
      pa_.context_disconnect(context_);
      pa_.context_unref(context_);
    }
    if (loop_ != nullptr) pa_.mainloop_free(loop_);
  }

  Status connect() override {
    connected_ = reach_server() && (request_.name.empty() || find_sink()) && open_stream();
    return connected_ ? Status{} : Error{"PulseAudio did not open the output"};
  }

  void start() override {
    thread_ = std::thread{[this] { play(); }};
  }

  bool is_connected() const override { return connected_ && audio_.is_running(); }

  /// Connecting again would not wake a suspended sink, and would block for half a minute on a server that hangs.
  bool wait_to_wake() override {
    queue_is_stale_ = true;
    return true;
  }

 private:
  /// libpulse itself gives up on a server that does not answer.
  void run_while(const auto& waiting) {
    constexpr int longest_poll_us = 50'000;
    while (waiting() && pa_.mainloop_prepare(loop_, longest_poll_us) >= 0 && pa_.mainloop_poll(loop_) >= 0 &&
           pa_.mainloop_dispatch(loop_) >= 0) {
    }
  }

  /// An operation that could not start is null. One that is not waited for carries on.
  void wait_for(pa_operation* operation, const auto& patient) {
    if (operation == nullptr) return;
    run_while([&] { return pa_.operation_get_state(operation) == PA_OPERATION_RUNNING && patient(); });
    pa_.operation_unref(operation);
  }

  bool reach_server() {
    loop_ = pa_.mainloop_new();
    if (loop_ != nullptr) context_ = pa_.context_new(pa_.mainloop_get_api(loop_), SDL_GetHint(SDL_HINT_APP_NAME));
    if (context_ == nullptr || pa_.context_connect(context_, nullptr, PA_CONTEXT_NOAUTOSPAWN, nullptr) < 0)
      return false;
    run_while([&] { return pa_.context_get_state(context_) < PA_CONTEXT_READY; });
    return pa_.context_get_state(context_) == PA_CONTEXT_READY;
  }

  /// SDL names an output by its sink's description.
  bool find_sink() {
    const auto on_sink = [](pa_context* /*context*/, const pa_sink_info* sink, int /*end*/, void* self) {
      auto& card = *static_cast<PulseCard*>(self);
      if (sink != nullptr && sink->description != nullptr && card.sink_.empty() &&
          card.request_.name == sink->description)
        card.sink_ = sink->name;
    };
    wait_for(pa_.context_get_sink_info_list(context_, on_sink, this), [] { return true; });
    return !sink_.empty();
  }

  bool open_stream() {
    const pa_channel_map speakers{
        static_cast<std::uint8_t>(request_.channels),
        {PA_CHANNEL_POSITION_FRONT_LEFT, PA_CHANNEL_POSITION_FRONT_RIGHT, PA_CHANNEL_POSITION_FRONT_CENTER,
         PA_CHANNEL_POSITION_LFE, PA_CHANNEL_POSITION_REAR_LEFT, PA_CHANNEL_POSITION_REAR_RIGHT,
         PA_CHANNEL_POSITION_SIDE_LEFT, PA_CHANNEL_POSITION_SIDE_RIGHT}};
    const pa_sample_spec format{PA_SAMPLE_FLOAT32NE, static_cast<std::uint32_t>(request_.rate), speakers.channels};
    stream_ = pa_.stream_new(context_, "Audio Stream", &format, &speakers);
    if (stream_ == nullptr) return false;
    const auto on_dropout = [](pa_stream* /*stream*/, void* self) { static_cast<PulseCard*>(self)->depth_.ran_dry(); };
    pa_.stream_set_underflow_callback(stream_, on_dropout, this);

    const pa_buffer_attr queue = queue_of(depth_.buffers());
    // A chosen output that is unplugged must be seen to go, so that it can be taken up again.
    const auto flags = static_cast<pa_stream_flags_t>(PA_STREAM_EARLY_REQUESTS |
                                                      (sink_.empty() ? PA_STREAM_NOFLAGS : PA_STREAM_DONT_MOVE));
    const char* const sink = sink_.empty() ? nullptr : sink_.c_str();
    if (pa_.stream_connect_playback(stream_, sink, &queue, flags, nullptr, nullptr) < 0) return false;
    run_while([&] { return pa_.stream_get_state(stream_) == PA_STREAM_CREATING; });
    return is_ready();
  }

  /// The sink takes half a buffer at a time, and one is mixed whenever that leaves fewer than `buffers` waiting.
  pa_buffer_attr queue_of(std::uint32_t buffers) const {
    constexpr std::uint32_t any = UINT32_MAX;
    return {.maxlength = any,
            .tlength = buffers * buffer_bytes(),
            .prebuf = any,
            .minreq = buffer_bytes() / 2,
            .fragsize = any};
  }

  void play() {
    raise_thread_priority();
    free_sdl_thread_data();
    run_while([&] { return connected_ && top_up(); });
    connected_ = false;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds{400};
    wait_for(pa_.stream_drain(stream_, nullptr, nullptr), [&] { return std::chrono::steady_clock::now() < deadline; });
  }

  /// False once the stream is lost.
  bool top_up() {
    if (queue_is_stale_.exchange(false)) silence_queue();
    while (is_ready() && pa_.stream_writable_size(stream_) > 0) {
      request_.fill(buffer_, request_.channels);
      if (pa_.stream_write(stream_, buffer_.data(), buffer_bytes(), nullptr, 0, PA_SEEK_RELATIVE) < 0) return false;
      if (depth_.changes_after_a_buffer()) {
        const pa_buffer_attr queue = queue_of(depth_.buffers());
        wait_for(pa_.stream_set_buffer_attr(stream_, &queue, nullptr, nullptr), [] { return false; });
      }
    }
    return is_ready();
  }

  /// Writes over it, since a flush would make the server ask for more, as if it had woken.
  void silence_queue() {
    const std::vector<std::byte> silence(std::size_t{depth_.buffers() + 1} * buffer_bytes());
    pa_.stream_write(stream_, silence.data(), silence.size(), nullptr, -std::ssize(silence), PA_SEEK_RELATIVE);
  }

  bool is_ready() const { return pa_.stream_get_state(stream_) == PA_STREAM_READY; }
  std::uint32_t buffer_bytes() const { return static_cast<std::uint32_t>(std::span{buffer_}.size_bytes()); }

  SdlSubsystem audio_{SdlSubsystem::Part::audio};
  const PulseLibrary& pa_;
  CardRequest request_;
  std::vector<float> buffer_;
  QueueDepth depth_;
  std::string sink_;  ///< Empty for the default.
  pa_mainloop* loop_ = nullptr;
  pa_context* context_ = nullptr;
  pa_stream* stream_ = nullptr;
  std::atomic<bool> connected_ = false, queue_is_stale_ = false;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<SoundCard> make_pulse_card(const CardRequest& request) {
  static const PulseLibrary pulse;
  return pulse.mainloop_new != nullptr ? std::make_unique<PulseCard>(pulse, request) : nullptr;
}

}  // namespace knell

#else

std::unique_ptr<knell::SoundCard> knell::make_pulse_card(const CardRequest& /*request*/) { return nullptr; }

#endif
