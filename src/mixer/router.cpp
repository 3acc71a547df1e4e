#include "mixer/router.hpp"

#include <hwy/base.h>

#include <algorithm>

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

void Router::send(const float* block, dsp::Slope level, const Routing& target, Quantum& quantum) {
  now_.mask |= target.mask;
  Planes& planes = *quantum.planes;
  planes.claim(now_.mask);
  for_each_outlet(now_.mask & outlet::plane_mask, [&](std::size_t plane) {
    quantum.batch.route(planes[plane], glide_gain(plane, level, target, quantum.share));
  });
  quantum.batch.add_strip(block, dsp::approach(now_.pole, target.pole, quantum.share), filter_state_);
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
