#include "dsp/shelf.hpp"

#include <algorithm>
#include <numbers>

namespace knell::dsp {

ShelfFitter::ShelfFitter(int rate) {
  const float radians_per_hz = 2 * std::numbers::pi_v<float> / static_cast<float>(rate);
  frames_per_radian_squared_ = 1 / (radians_per_hz * radians_per_hz);
  constexpr std::array<float, 3> points_hz{177, 1000, 4757};
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const float chord = 2 * std::sin(std::min(points_hz[i] * radians_per_hz, 3.0F) / 2);
    points_[i] = chord * chord;
  }
}

ShelfFitter::Fit ShelfFitter::fit_sloped(const Bands& bands, float dullness) const {
  constexpr float lowest_corner_hz = 60, highest_corner_hz = 40000, faintest = 1e-6F;
  const float loudest = std::max({bands[0], bands[1], bands[3], bands[5]});
  if (loudest < 1e-9F) return {{}, 0};
  const auto [s1, s2, s3] = points_;
  const float dull = dullness * frames_per_radian_squared_, scale = 1 / (loudest * loudest);
  const float p1 = (bands[0] * bands[1] * scale + faintest) / (1 + dull * s1);
  const float p2 = (bands[3] * bands[3] * scale + faintest) / (1 + dull * s2);
  const float p3 = (bands[5] * std::sqrt(bands[5] * bands[6]) * scale + faintest) / (1 + dull * s3);

  // The two steps' ratio is (1 + c s3) / (1 + c s1). Of a hump, which no shelf has, the larger step is kept.
  const float lower = p3 < p1 && p1 < p2 ? 0 : std::abs(p1 - p2) * (s3 - s2), upper = std::abs(p2 - p3) * (s2 - s1);
  // A shallow step that is over by 1 kHz says little of its corner, which is then kept near 350 Hz.
  const float lowest_squared = std::max(lowest_corner_hz * lowest_corner_hz, 350 * 350 * std::min(p3 / p1, 0.5F));
  // Treble that falls away more suddenly than any shelf's gets a plain low-pass, but none that would dull 1 kHz.
  const float low_pass =
      std::min((p2 - p3) / std::max(p3 * s3 - p2 * s2, 1e-20F), frames_per_radian_squared_ / (2500 * 2500));
  const float c = std::clamp(std::max((lower - upper) / std::max(upper * s3 - lower * s1, 1e-20F), low_pass),
                             frames_per_radian_squared_ / (highest_corner_hz * highest_corner_hz),
                             frames_per_radian_squared_ / lowest_squared);
  const float under1 = p1 * (1 + c * s1), under2 = p2 * (1 + c * s2), under3 = p3 * (1 + c * s3);
  const float m = std::clamp((under3 - under1) / (s3 - s1), 0.0F, 2 * c * std::max({p1, p2, p3}));
  const float l = std::max(under1 - m * s1, 0.1F * under1);
  // Where it cannot meet all three, it has the power of the lower two, which carry most of a sound.
  const float fitted1 = p1 * (l + m * s1) / under1, fitted2 = p2 * (l + m * s2) / under2;
  const float level = std::min((p1 + p2) / (fitted1 + fitted2), 1 / std::max(fitted1, 0.5F * m / c));

  const float root = std::sqrt(1 + 4 * c), low = std::sqrt(l);
  const float high = (std::sqrt(l + 4 * m) - low) / (root - 1), larger = std::max(low, high);
  return {{pole_of(c, root), low / larger, high / larger}, loudest * larger * std::sqrt(level)};
}

}  // namespace knell::dsp
