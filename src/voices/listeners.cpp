#include "voices/listeners.hpp"

#include <hwy/base.h>

#include <algorithm>

namespace knell {
namespace {

constexpr float passing_seconds = 0.25F;
// A rival must hear it 0.8 dB louder, or as loud and from clearly nearer, so that a sound does not go to and fro.
constexpr float clearly_louder = 1.1F, as_loud = 0.999F, clearly_nearer = 0.7F;

}  // namespace

Listeners::Listeners(const Space& space) {
  for (std::uint8_t index = 0; index < max_acoustic_listeners; ++index) viewpoints_.emplace_back(space, index);
}

void Listeners::resize(std::size_t count) {
  for (; count_ < count; ++count_) viewpoints_[count_].start_as(viewpoints_[0]);
  count_ = count;
}

void Listeners::advance(float seconds) {
  for (std::size_t i = 0; i < count_; ++i) {
    viewpoints_[i].advance(seconds);
    ears_[i] = viewpoints_[i].ears();
  }
  advanced_count_ = count_;
  seconds_ = seconds;
  ++update_;
}

Listeners::Levels Listeners::levels_by_distance(const Emitter& emitter) const {
  Levels levels{};
  for (std::size_t i = 0; i < count_; ++i)
    levels[i] = viewpoints_[i].distance_gain(emitter, viewpoints_[i].distance_to(emitter));
  return levels;
}

std::uint8_t Listeners::best_of(const Emitter& emitter, const Levels& levels) const {
  std::size_t best = 0;
  for (std::size_t i = 1; i < count_; ++i) {
    const bool ties = levels[i] == levels[best];
    if (ties ? viewpoints_[i].distance_to(emitter) < viewpoints_[best].distance_to(emitter) : levels[i] > levels[best])
      best = i;
  }
  return static_cast<std::uint8_t>(best);
}

void Listeners::give(Emitter& emitter, const Levels& levels) const {
  emitter.listener = emitter.next_listener = best_of(emitter, levels);
  emitter.passing = 0;
}

HWY_NOINLINE void Listeners::assign_among_several(Emitter& emitter) const {
  const bool has_left = emitter.next_listener >= count_;
  if (emitter.rides) {
    emitter.listener = has_left ? 0 : emitter.next_listener;
    return;
  }
  emitter.passing = emitter.listener != emitter.next_listener ? 1 : emitter.passing;
  emitter.passing = std::max(0.0F, emitter.passing - seconds_ / passing_seconds);
  emitter.listener = emitter.next_listener;
  const Viewpoint& own = of(emitter);
  if (has_left || !emitter.placed_at || own.distance_gain(emitter, own.distance_to(emitter)) == 0)
    give(emitter, levels_by_distance(emitter));
}

void Listeners::pass_on(Emitter& emitter, const Arrival& arrival, const Levels& levels) const {
  const float own = levels[emitter.listener];
  if (emitter.rides || std::ranges::count_if(levels, [&](float level) { return level >= as_loud * own; }) < 2) return;
  const std::uint8_t best = best_of(emitter, levels);
  if (best == emitter.listener) return;
  const bool louder = levels[best] > (emitter.passing > 0 ? 2 : clearly_louder) * own;
  const bool nearer = emitter.passing == 0 && levels[best] * as_loud <= own &&
                      viewpoints_[best].distance_to(emitter) < clearly_nearer * of(emitter).distance_to(emitter);
  if (!louder && !nearer) return;
  const Bearing now = bearing(emitter, arrival);
  emitter.passed = {now.direction * (1 - now.spread), now.screen_side.value_or(0), of(emitter).doppler(emitter)};
  emitter.next_listener = best;
}

// It crosses by way of the middle of the head, where it is all round.
HWY_NOINLINE void Listeners::blend_with_passed(const Emitter& emitter, Bearing& bearing) {
  const float share = smoothstep(emitter.passing);
  const Vec3 mean = lerp(bearing.direction * (1 - bearing.spread), emitter.passed.mean_direction, share);
  bearing.direction = normalized(mean, bearing.direction);
  bearing.spread = std::max(0.0F, 1 - length(mean));
  if (bearing.screen_side) bearing.screen_side = std::lerp(*bearing.screen_side, emitter.passed.screen_side, share);
}

}  // namespace knell
