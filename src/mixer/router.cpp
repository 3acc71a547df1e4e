#include "mixer/router.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace knell {

void Router::jump(const Routing& routing, std::uint32_t source) {
  *this = {};
  now_ = routing;
  source_ = source;
}

void Router::send(const float* block, dsp::Slope level, const Routing& target, Quantum& quantum) {
  const outlet::Mask mask = now_.mask |= target.mask;
  const float share = quantum.share;
  Planes& planes = *quantum.planes;
  planes.claim(mask);
  dsp::Route* const first = quantum.batch.routes();
  dsp::Route* end = first;
  const auto add_route = [&](std::size_t plane) {
    *end++ = {planes[plane], dsp::approach(now_.gains[plane], target.gains[plane], share) * level};
  };
  for_each_outlet(mask & outlet::send_mask, add_route);
  const std::span sends{first, end};
  if (!sends.empty() && now_.filtered_sends + target.filtered_sends > 0) end = filter_sends(target, share, sends);
  for_each_outlet(mask & outlet::speaker_mask, add_route);

  dsp::Strip& strip = quantum.batch.add_strip(block, filter_state_, end);
  strip.shelf.follow(now_.shelf, target.shelf, share);
  strip.unfiltered = sends.size();
  if (target.air > 0 || !air_.is_idle()) {
    strip.air = &air_;
    strip.air_variance = dsp::approach(now_.air, target.air, share).to;
  }
  if (mask > outlet::plane_mask || (ears_linger_[0] | ears_linger_[1]) != 0)
    send_to_ears(strip, level, target, quantum);
  if (mask != target.mask) drop_silent(target);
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

HWY_NOINLINE void Router::drop_silent(const Routing& target) {
  for_each_outlet(now_.mask & ~target.mask, [&](std::size_t to) {
    if (now_.gains[to] >= 1e-7F) return;
    now_.gains[to] = 0;
    now_.mask &= ~(1U << to);
  });
}

HWY_NOINLINE void Router::send_to_ears(dsp::Strip& strip, dsp::Slope level, const Routing& target, Quantum& quantum) {
  const bool fresh = (ears_linger_[0] | ears_linger_[1]) == 0;
  const float share = fresh ? 1 : quantum.share;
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
