#include "voices/room_planner.hpp"

#include <algorithm>
#include <cmath>

namespace knell {

bool RoomPlanner::has_sound(const RoomMix& mix) {
  return mix.here.wet > 0 || std::ranges::any_of(mix.others, [](const OtherRoom& room) { return room.tail.wet > 0; }) ||
         std::ranges::any_of(mix.echoes, [](const EchoTap& echo) { return echo.gain > 0; });
}

const dsp::Reverb::Settings& RoomPlanner::follow(Tail& tail, const RoomTail& room, float seconds) const {
  // A reverb with nothing left in it can start at once as the new room.
  const bool spent = tail.reverb.wet == 0 && std::ranges::max(tail.rt60) < 2 * dsp::shortest_rt60;
  if (spent && room.wet == 0) return tail.reverb;
  const float share = spent ? 1 : std::min(1.0F, seconds / 0.08F);
  bool retune = false;
  for (std::size_t band = 0; band < band_count; ++band) {
    const float wanted = std::clamp(room.wet > 0 ? room.rt60[band] : 0, dsp::shortest_rt60, dsp::longest_rt60);
    dsp::approach(tail.rt60[band], wanted, share);
    retune = retune || std::abs(tail.rt60[band] - tail.tuned[band]) > 0.01F * tail.rt60[band];
  }
  if (retune) {
    tail.tuned = tail.rt60;
    tail.reverb.tuning = tuner_.tune(tail.rt60);
  }
  tail.reverb.wet = room.wet;
  // Small changes of pre-delay cannot be heard, and each one costs a crossfade.
  const float pre_delay = room.pre_delay * static_cast<float>(rate_);
  if (spent || std::abs(pre_delay - static_cast<float>(tail.reverb.pre_delay)) > 0.004F * static_cast<float>(rate_))
    tail.reverb.pre_delay = static_cast<std::size_t>(pre_delay);
  return tail.reverb;
}

void RoomPlanner::write(const RoomMix& mix, const Viewpoint& viewpoint, const VoicePanner& panner, float seconds,
                        RoomsPlan& plan) {
  plan.rooms[0] = {follow(tails_[0], mix.here, seconds)};
  plan.enveloping = {};
  const OutputLayout& layout = panner.layout();
  if (layout.mode == OutputMode::mono) {
    panner.aim({0, 0, -1}, 1, 1, plan.rooms[0].routing);
  } else {
    // Every speaker but the centre and the LFE, at unit power in all.
    const int speakers = layout.speakers();
    const float gain = 1 / std::sqrt(static_cast<float>(std::max(2, speakers - 2)));
    for (int speaker = 0; speaker < speakers; ++speaker) plan.enveloping[speaker] = speaker / 2 == 1 ? 0 : gain;
  }

  for (std::size_t i = 0; i < max_other_rooms; ++i) {
    const OtherRoom& room = mix.others[i];
    plan.rooms[i + 1] = {follow(tails_[i + 1], room.tail, seconds)};
    panner.aim(viewpoint.turn(room.direction), room.spread, 1, plan.rooms[i + 1].routing);
  }

  for (std::size_t i = 0; i < max_echoes; ++i) {
    const EchoTap& echo = mix.echoes[i];
    plan.echoes[i] = {static_cast<std::size_t>(std::lround(echo.delay * static_cast<float>(rate_)))};
    if (echo.gain == 0) continue;
    panner.aim(viewpoint.turn(echo.direction), 0, echo.gain, plan.echoes[i].routing);
    plan.echoes[i].routing.pole = panner.pole_of(panner.air_dullness(echo.delay * speed_of_sound));
  }
}

}  // namespace knell
