#include "mixer/room_mixer.hpp"

#include <algorithm>
#include <utility>

namespace knell {
namespace {

const float* send_to(const ReturnPlan& plan, const Quantum& quantum) {
  return plan.send == ReturnPlan::no_send ? nullptr : quantum.planes->find(plan.send);
}

}  // namespace

void ReverbReturn::mix(const ReverbPlan& plan, Quantum& quantum) {
  if (std::exchange(serial_, plan.serial) != plan.serial && std::exchange(ringing_, false)) reverb_.clear();
  const bool woke = !ringing_;
  if (woke) gate_.jump(!plan.paused);
  if (plan.paused && gate_.is_shut()) return;
  ringing_ = reverb_.process(send_to(plan, quantum), plan.reverb, quantum.share);
  if (!ringing_) return;
  const dsp::Slope level = gate_.next(!plan.paused, quantum.glide_quanta);
  if (woke) router_.jump(plan.routing, source_);
  if (plan.routing.mask != 0 || !router_.is_idle()) {
    quantum.make_room_in_batch(1);
    router_.send(reverb_.output(outlet::speakers), level, plan.routing, quantum);
  }
  for (std::size_t speaker = 0; speaker < outlet::speakers; ++speaker) {
    const dsp::Slope gain = dsp::approach(enveloping_[speaker], plan.enveloping[speaker], woke ? 1 : quantum.share);
    if (gain.from == 0 && gain.to == 0) continue;
    quantum.planes->claim(1U << speaker);
    dsp::mix(reverb_.output(speaker), dsp::Route{(*quantum.planes)[speaker], gain * level});
  }
}

EchoReturn::EchoReturn(int rate, std::uint32_t first_source)
    : line_(static_cast<std::size_t>(longest_echo * static_cast<float>(rate))), first_source_(first_source) {}

void EchoReturn::mix(const EchoPlan& plan, Quantum& quantum) {
  if (std::exchange(serial_, plan.serial) != plan.serial && std::exchange(sounding_for_, 0) != 0) line_.clear();
  const bool woke = sounding_for_ == 0;
  if (woke) gate_.jump(!plan.paused);
  if (plan.paused && gate_.is_shut()) return;
  const float* send = send_to(plan, quantum);
  if (send != nullptr) sounding_for_ = static_cast<int>(line_.longest_delay() / dsp::quantum) + 8;
  if (sounding_for_ == 0) return;
  --sounding_for_;
  line_.push(send != nullptr ? send : dsp::silence.data());
  const dsp::Slope level = gate_.next(!plan.paused, quantum.glide_quanta);

  quantum.make_room_in_batch(max_echoes);
  for (std::uint32_t i = 0; i < max_echoes; ++i) {
    Tap& tap = taps_[i];
    const EchoPlan::Tap& wanted = plan.taps[i];
    const std::size_t delay = std::min(wanted.delay, line_.longest_delay());
    if (woke || tap.router.is_idle()) {
      if (!woke && wanted.routing.mask == 0) continue;
      // In a line that already holds sound, a new echo must glide up from nothing.
      tap.router.jump(woke ? wanted.routing : Routing{}, first_source_ + i);
      tap.reader.jump_to(delay);
      if (wanted.routing.mask == 0) continue;
    }
    tap.router.send(tap.reader.read(line_, delay, quantum.batch.block()), level, wanted.routing, quantum);
  }
}

void mix_rooms(const RoomsPlan& plan, Quantum& quantum) {
  for (const ReverbPlan& reverb : plan.reverbs)
    if (reverb.bus == quantum.bus) reverb.state->mix(reverb, quantum);
  for (const EchoPlan& echo : plan.echoes)
    if (echo.bus == quantum.bus) echo.state->mix(echo, quantum);
  quantum.batch.finish(*quantum.planes);
  quantum.planes->keep_only(outlet::speaker_mask);
}

}  // namespace knell
