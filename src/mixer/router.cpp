#include "mixer/router.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace knell {

void Router::jump(const Routing& routing, std::uint32_t source) {
  *this = {};
  now_ = routing;
  source_ = source;
}

dsp::Route* Router::add_routes(outlet::Mask mask, dsp::Slope level, const Routing& target, Quantum& quantum,
                               dsp::Route* end) {
  for_each_outlet(mask, [&](std::size_t plane) {
    *end++ = {(*quantum.planes)[plane], dsp::approach(now_.gains[plane], target.gains[plane], quantum.share) * level};
  });
  return end;
}

void Router::send(const float* block, dsp::Slope level, const Routing& target, Quantum& quantum) {
  const outlet::Mask mask = now_.mask |= target.mask, sends = mask & outlet::send_mask;
  quantum.planes->claim(mask);
  // One with no filter goes the other way, which makes an exact copy.
  if (is_panned_ && mask - sends == outlet::front_mask && target.air + target.filtered_sends == 0 &&
      target.shelf.pole > 0) {
    const float share = quantum.share;
    dsp::PannedStrip& strip = quantum.batch.add_panned();
    strip.in = block;
    strip.state = &filter_state_;
    strip.left = dsp::approach(now_.gains[0], target.gains[0], share) * level;
    strip.right = dsp::approach(now_.gains[1], target.gains[1], share) * level;
    strip.shelf.follow(now_.shelf, target.shelf, share);
    if (sends != 0) {
      dsp::Route* const routes = quantum.batch.routes();
      quantum.batch.add_strip(block, filter_state_, add_routes(sends, level, target, quantum, routes)).shelf = {};
      if (has_extra_treble(target)) send_extra_treble(block, routes, target, quantum);
    }
  } else {
    send_anywhere(block, level, target, quantum);
  }
  quantum.batch.next_sound();
  if (mask != target.mask) drop_silent(target);
}

HWY_NOINLINE void Router::send_anywhere(const float* block, dsp::Slope level, const Routing& target, Quantum& quantum) {
  const float share = quantum.share;
  dsp::Route* const first = quantum.batch.routes();
  dsp::Route* end = add_routes(now_.mask & outlet::send_mask, level, target, quantum, first);
  const std::span sends{first, end};
  if (!sends.empty() && now_.filtered_sends + target.filtered_sends > 0) end = filter_sends(target, share, sends);
  end = add_routes(now_.mask & outlet::speaker_mask, level, target, quantum, end);
  // Before the sound's own strip, which may filter the block where it lies.
  if (has_extra_treble(target)) send_extra_treble(block, first, target, quantum);

  dsp::Strip& strip = quantum.batch.add_strip(block, filter_state_, end);
  strip.shelf.follow(now_.shelf, target.shelf, share);
  strip.unfiltered = sends.size();
  if (target.air > 0 || !air_.is_idle()) {
    strip.air = &air_;
    strip.air_variance = dsp::approach(now_.air, target.air, share).to;
  }
  if (now_.mask > outlet::plane_mask || is_heard_by_ears()) send_to_ears(strip, level, target, quantum);
  is_panned_ = now_.filtered_sends == 0 && air_.is_idle() && !is_heard_by_ears();
}

HWY_NOINLINE dsp::Route* Router::filter_sends(const Routing& target, float share, std::span<dsp::Route> sends) {
  const dsp::Slope filtered = dsp::approach(now_.filtered_sends, target.filtered_sends, share);
  dsp::Route* end = sends.data() + sends.size();
  for (dsp::Route& send : sends) {
    *end++ = {send.out, send.gain * filtered};
    send.gain = send.gain * dsp::Slope{1 - filtered.from, 1 - filtered.to};
  }
  return end;
}

HWY_NOINLINE void Router::send_extra_treble(const float* block, const dsp::Route* sends, const Routing& target,
                                            Quantum& quantum) {
  if (target.extra_treble != 0) now_.treble_pole = target.treble_pole;
  dsp::Strip& strip = quantum.batch.add_strip(block, treble_state_, quantum.batch.routes());
  strip.routes = {sends, static_cast<std::size_t>(std::popcount(now_.mask & outlet::reverb_mask))};
  strip.unfiltered = 0;
  strip.shelf = {.pole = {now_.treble_pole, now_.treble_pole},
                 .low = {0, 0},
                 .high = dsp::approach(now_.extra_treble, target.extra_treble, quantum.share)};
  if (target.extra_treble == 0 && std::abs(now_.extra_treble) < 1e-4F) now_.extra_treble = 0;
}

HWY_NOINLINE void Router::drop_silent(const Routing& target) {
  for_each_outlet(now_.mask & ~target.mask, [&](std::size_t to) {
    if (now_.gains[to] >= 1e-7F) return;
    now_.gains[to] = 0;
    now_.mask &= ~(1U << to);
  });
}

void Router::send_to_ears(dsp::Strip& strip, dsp::Slope level, const Routing& target, Quantum& quantum) {
  const float share = is_heard_by_ears() ? quantum.share : 1;
  now_.direction = lerp(now_.direction, target.direction, share);
  dsp::approach(now_.spread, target.spread, share);
  // A glide between opposite directions passes through the head, where the sound should be all round.
  const float reach = length(now_.direction);
  const Vec3 direction = reach > 1e-4F ? now_.direction / reach : target.direction;
  const float spread = std::max(now_.spread, 1 - std::min(1.0F, 2 * reach));

  // A shelf that feeds only one spatializer can apply its gain for nothing.
  const bool shelf_scales = !strip.is_clear() && strip.routes.size() == strip.unfiltered &&
                            std::has_single_bit(now_.mask & ~outlet::plane_mask) &&
                            (ears_linger_[0] == 0) != (ears_linger_[1] == 0);

  for (std::size_t i = 0; i < outlet::ears; ++i) {
    const std::size_t to = outlet::first_ears + i;
    const bool sounding = (now_.mask >> to & 1U) != 0, first = ears_linger_[i] == 0;
    if (!sounding && first) continue;
    ears_linger_[i] = static_cast<std::uint8_t>(sounding ? quantum.linger_quanta : ears_linger_[i] - 1);
    dsp::Slope gain = dsp::approach(now_.gains[to], target.gains[to], quantum.share) * level;
    if (quantum.ears[i] == nullptr) continue;
    if (shelf_scales && sounding && !first) {
      strip.shelf.low = strip.shelf.low * gain;
      strip.shelf.high = strip.shelf.high * std::exchange(gain, {1, 1});
    }
    quantum.batch.feed(
        {quantum.ears[i], gain, {quantum.batch.filtered(), source_, first, direction, spread}, quantum.spatial_bus()});
    quantum.ears_fed[i] = true;
  }
}

}  // namespace knell
