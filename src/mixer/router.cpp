#include "mixer/router.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <bit>

namespace knell {

void Router::jump(const Routing& routing, std::uint32_t source) {
  *this = {};
  now_ = routing;
  source_ = source;
}

dsp::Slope Router::glide_gain(std::size_t to, dsp::Slope level, const Routing& target, float share) {
  const dsp::Slope gain = dsp::approach(now_.gains[to], target.gains[to], share);
  if (target.gains[to] == 0 && gain.to < 1e-7F) {
    now_.gains[to] = 0;
    now_.mask &= ~(1U << to);
  }
  return {gain.from * level.from, gain.to * level.to};
}

std::size_t Router::send_to_rooms(dsp::Slope level, const Routing& target, Quantum& quantum) {
  const outlet::Mask sends = now_.mask & outlet::send_mask;
  const dsp::Slope filtered = dsp::approach(now_.filtered_sends, target.filtered_sends, quantum.share);
  std::array<dsp::Slope, outlet::planes> gains;  // NOLINT(cppcoreguidelines-pro-type-member-init): set before use.
  for_each_outlet(sends, [&](std::size_t plane) {
    gains[plane] = glide_gain(plane, level, target, quantum.share);
    quantum.batch.route((*quantum.planes)[plane], gains[plane] * dsp::Slope{1 - filtered.from, 1 - filtered.to});
  });
  if (filtered.from + filtered.to > 0)
    for_each_outlet(sends,
                    [&](std::size_t plane) { quantum.batch.route((*quantum.planes)[plane], gains[plane] * filtered); });
  return static_cast<std::size_t>(std::popcount(sends));
}

void Router::send(const float* block, dsp::Slope level, const Routing& target, Quantum& quantum) {
  now_.mask |= target.mask;
  Planes& planes = *quantum.planes;
  planes.claim(now_.mask);
  const std::size_t unfiltered = (now_.mask & outlet::send_mask) != 0 ? send_to_rooms(level, target, quantum) : 0;
  for_each_outlet(now_.mask & outlet::speaker_mask, [&](std::size_t plane) {
    quantum.batch.route(planes[plane], glide_gain(plane, level, target, quantum.share));
  });
  dsp::Strip& strip =
      quantum.batch.add_strip(block, dsp::approach(now_.shelf, target.shelf, quantum.share), filter_state_);
  strip.unfiltered = unfiltered;
  if (target.air != 0 || !air_.is_idle()) {
    strip.air = &air_;
    strip.air_variance = dsp::approach(now_.air, target.air, quantum.share).to;
  }
  if (now_.mask > outlet::plane_mask || (ears_linger_[0] | ears_linger_[1]) != 0) send_to_ears(level, target, quantum);
}

HWY_NOINLINE void Router::send_to_ears(dsp::Slope level, const Routing& target, Quantum& quantum) {
  const bool fresh = (ears_linger_[0] | ears_linger_[1]) == 0;
  const float share = fresh ? 1 : quantum.share;
  now_.direction = lerp(now_.direction, target.direction, share);
  dsp::approach(now_.spread, target.spread, share);
  // A glide between opposite directions passes through the head, where the sound should be all round.
  const float reach = length(now_.direction);
  const Vec3 direction = reach > 1e-4F ? now_.direction / reach : target.direction;
  const float spread = std::max(now_.spread, 1 - std::min(1.0F, 2 * reach));

  for (std::size_t i = 0; i < outlet::ears; ++i) {
    const std::size_t to = outlet::first_ears + i;
    const bool sounding = (now_.mask >> to & 1U) != 0, first = ears_linger_[i] == 0;
    if (!sounding && first) continue;
    ears_linger_[i] = static_cast<std::uint8_t>(sounding ? quantum.linger_quanta : ears_linger_[i] - 1);
    const dsp::Slope gain = glide_gain(to, level, target, quantum.share);
    if (quantum.ears[i] == nullptr) continue;
    quantum.batch.feed(
        {quantum.ears[i], gain, {quantum.batch.filtered(), source_, first, direction, spread}, quantum.spatial_bus()});
    quantum.ears_fed[i] = true;
  }
}

}  // namespace knell
