#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "knell/math.hpp"
#include "knell/random.hpp"

namespace knell::bench {

inline constexpr int output_rate = 48000, clip_rate = 44100;
inline constexpr std::size_t block_frames = 480;
inline constexpr double block_seconds = 0.01;

/// Sixty-four seconds of noise, one to a clip.
inline std::vector<std::vector<float>> noise_clips() {
  Random random{1};
  std::vector<std::vector<float>> clips(64, std::vector<float>(clip_rate));
  for (auto& clip : clips)
    for (float& sample : clip) sample = random.uniform(-0.05F, 0.05F);
  return clips;
}

/// One looping voice, which circles a point.
struct Mover {
  Vec3 centre;
  float radius, radians_a_second, phase, pitch;

  Vec3 at(double seconds) const {
    const float angle = phase + radians_a_second * static_cast<float>(seconds);
    return centre + Vec3{std::cos(angle), 0, std::sin(angle)} * radius;
  }
};

/// Where everything is for one block.
struct Frame {
  Vec3 listener;
  std::vector<Vec3> voices;
};

/// An engine under test.
class Contender {
 public:
  virtual ~Contender() = default;
  virtual void move(const Frame& frame) = 0;
  virtual void render(std::span<float> stereo) = 0;
};

}  // namespace knell::bench
