#include "mixer/room_mixer.hpp"

#include <algorithm>

namespace knell {

RoomMixer::RoomMixer(int rate, std::uint32_t first_source)
    : first_source_(first_source), echo_line_(static_cast<std::size_t>(longest_echo * static_cast<float>(rate))) {
  rooms_.reserve(1 + max_other_rooms);
  for (std::size_t i = 0; i <= max_other_rooms; ++i) rooms_.emplace_back(rate);
}

void RoomMixer::mix(const RoomsPlan& plan, Quantum& quantum) {
  for (std::size_t i = 0; i < rooms_.size(); ++i) mix_room(i, plan, quantum);
  mix_echoes(plan, quantum);
  static_assert(room_sources <= StripBatch::most_strips);
  quantum.batch.mix();
}

void RoomMixer::mix_room(std::size_t index, const RoomsPlan& plan, Quantum& quantum) {
  Room& room = rooms_[index];
  const RoomsPlan::Room& wanted = plan.rooms[index];
  const bool woke = !room.ringing;
  room.ringing = room.reverb.process(quantum.planes->find(outlet::this_room + index), wanted.reverb, quantum.share);
  if (!room.ringing) return;
  if (woke) room.router.jump(wanted.routing, first_source_ + static_cast<std::uint32_t>(index));
  room.router.send(room.reverb.output(outlet::speakers), {1, 1}, wanted.routing, quantum);
  if (index == 0) envelop(plan, woke ? 1 : quantum.share, *quantum.planes);
}

void RoomMixer::envelop(const RoomsPlan& plan, float share, Planes& planes) {
  for (std::size_t speaker = 0; speaker < outlet::speakers; ++speaker) {
    const dsp::Slope gain = dsp::approach(enveloping_[speaker], plan.enveloping[speaker], share);
    if (gain.from == 0 && gain.to == 0) continue;
    planes.claim(1U << speaker);
    dsp::mix(rooms_[0].reverb.output(speaker), dsp::Route{planes[speaker], gain});
  }
}

void RoomMixer::mix_echoes(const RoomsPlan& plan, Quantum& quantum) {
  const float* send = quantum.planes->find(outlet::this_room);
  const bool woke = echoing_for_ == 0;
  if (send != nullptr) echoing_for_ = static_cast<int>(echo_line_.longest_delay() / dsp::quantum) + 8;
  if (echoing_for_ == 0) return;
  --echoing_for_;
  echo_line_.push(send != nullptr ? send : dsp::silence.data());

  for (std::size_t i = 0; i < max_echoes; ++i) {
    Echo& echo = echoes_[i];
    const RoomsPlan::Echo& wanted = plan.echoes[i];
    const std::size_t delay = std::min(wanted.delay, echo_line_.longest_delay());
    if (woke || echo.router.is_idle()) {
      // In a line that already holds sound, a new echo must glide up from nothing.
      echo.router.jump(woke ? wanted.routing : Routing{},
                       first_source_ + static_cast<std::uint32_t>(rooms_.size() + i));
      echo.tap.jump_to(delay);
      if (wanted.routing.mask == 0) continue;
    }
    echo.router.send(echo.tap.read(echo_line_, delay, quantum.batch.block()), {1, 1}, wanted.routing, quantum);
  }
}

}  // namespace knell
