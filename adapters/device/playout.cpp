#include "playout.hpp"

#include <algorithm>
#include <thread>

namespace knell {
namespace {

constexpr float fade_seconds = 0.01F;

}  // namespace

Playout::Playout(Engine& engine, int buffer_frames)
    : engine_(engine),
      buffer_frames_(buffer_frames),
      unheard_(static_cast<std::size_t>(buffer_frames) * max_sound_channels) {}

double Playout::buffer_seconds() const { return static_cast<double>(buffer_frames_) / engine_.rate(); }

/// The card's thread and the clock's can overlap as one hands over to the other, and neither may wait.
bool Playout::try_render(std::span<float> interleaved, int channels) {
  if (rendering_.exchange(true, std::memory_order_acquire)) return false;
  const auto start = Clock::now();
  engine_.render(interleaved, channels);
  const float took = std::chrono::duration<float>{Clock::now() - start}.count();
  const float made = static_cast<float>(interleaved.size()) / static_cast<float>(channels * engine_.rate());
  constexpr float smoothing_seconds = 0.5F;
  load_ = std::min(1.0F, load_ + (took - load_ * made) / smoothing_seconds);
  rendering_.store(false, std::memory_order_release);
  return true;
}

void Playout::fill(std::span<float> interleaved, int channels) {
  const float target = standing_by_ ? 0 : target_gain_.load();
  if (!card_plays_ || (standing_by_ && gain_ == 0) || !try_render(interleaved, channels)) {
    std::ranges::fill(interleaved, 0.0F);
  } else if (float gain = gain_; gain < 1 || target < 1) {
    const float step = 1 / (fade_seconds * static_cast<float>(engine_.rate() * channels));
    for (float& sample : interleaved) sample *= gain = std::clamp(target, gain - step, gain + step);
    gain_ = gain;
  }
  frames_filled_ += interleaved.size() / channels;
}

void Playout::keep_time() {
  // Whoever has it is catching up already, and may be waiting for a file.
  const std::unique_lock lock{keeping_time_, std::try_to_lock};
  if (!lock) return;
  const auto now = Clock::now();
  // After the machine has slept, the sounds go on from where they were.
  constexpr std::chrono::seconds most_to_make_up{2};
  if (card_plays_ || standing_by_ || now - rendered_until_ > most_to_make_up) rendered_until_ = now;
  while (rendered_until_ < now && !card_plays_) {
    const int channels = engine_.channels();
    if (!try_render(std::span{unheard_}.first(static_cast<std::size_t>(buffer_frames_) * channels), channels)) return;
    rendered_until_ += std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>{buffer_seconds()});
    engine_.service();
  }
}

void Playout::restart_clock() {
  const std::scoped_lock lock{keeping_time_};
  rendered_until_ = Clock::now();
}

void Playout::stand_by(bool on) {
  if (!on) restart_clock();  // The other has rendered the time since this one last looked.
  standing_by_ = on;
}

void Playout::give_to_card(bool fade_in) {
  gain_ = fade_in ? 0.0F : 1.0F;
  target_gain_ = 1;
  card_plays_ = true;
}

void Playout::fade_out(double latency) {
  // A fill that may be under way, the fade, and what pushes it through the system's own queue.
  const std::chrono::duration<double> wait{2 * latency + fade_seconds};
  const std::uint64_t done_at = frames_filled_ + static_cast<std::uint64_t>(wait.count() * engine_.rate());
  target_gain_ = 0;
  // Counted in sleeps, not read from a clock, so that a stall of the whole program does not look like a dead card.
  constexpr std::chrono::milliseconds step{5}, patience{500};
  for (auto left = wait + patience; frames_filled_ < done_at && left > step; left -= step)
    std::this_thread::sleep_for(step);
}

}  // namespace knell
