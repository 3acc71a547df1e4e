#include "spatial/panning.hpp"

#include <array>
#include <numbers>

namespace knell {
namespace {

struct RingSpeaker {
  float degrees;  // Clockwise from ahead, after ITU-R BS.775 and BS.2051.
  int channel;
};

// Each ring ends by coming round to its start.
constexpr std::array<RingSpeaker, 6> five_speakers{{{0, 2}, {30, 1}, {110, 5}, {250, 4}, {330, 0}, {360, 2}}};
constexpr std::array<RingSpeaker, 8> seven_speakers{
    {{0, 2}, {30, 1}, {90, 7}, {150, 5}, {210, 4}, {270, 6}, {330, 0}, {360, 2}}};

}  // namespace

void pan_surround(Vec3 direction, float spread, std::span<float> gains) {
  using Ring = std::span<const RingSpeaker>;
  const Ring ring = gains.size() == 6 ? Ring{five_speakers} : Ring{seven_speakers};
  float degrees = std::atan2(direction.x, -direction.z) * (180 / std::numbers::pi_v<float>);
  if (degrees < 0) degrees += 360;
  std::size_t after = 1;
  while (after + 1 < ring.size() && ring[after].degrees < degrees) ++after;
  const RingSpeaker from = ring[after - 1], to = ring[after];
  const float to_share = smoothstep((degrees - from.degrees) / (to.degrees - from.degrees));

  const float focus = std::max(0.0F, 1 - direction.y * direction.y) * (1 - spread);
  const float everywhere = (1 - focus) / static_cast<float>(ring.size() - 1);
  std::ranges::fill(gains, std::sqrt(everywhere));
  gains[3] = 0;
  gains[from.channel] = std::sqrt(everywhere + focus * (1 - to_share));
  gains[to.channel] = std::sqrt(everywhere + focus * to_share);
}

}  // namespace knell
