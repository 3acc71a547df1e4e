#pragma once

#include "sound/struck/score.hpp"

namespace knell::struck {

/// The broad shape of a noisy event. Levels are natural logarithms of power.
struct Contour {
  std::array<float, 8> octaves{};  ///< Each octave's energy, from 90 Hz up.
  /// The logarithm of the seconds that each stretch takes. A stretch holds a fixed share of the summed amplitude, so a
  /// short one is loud.
  std::array<float, 9> stretches{};
  std::array<float, 9> colours{};  ///< The bass, the middle and the treble, each early, midway and late.
};

/// The statistics of a noisy event, such as a step in gravel.
struct Texture {
  Contour usual{};
  Contour style{};  ///< One standard deviation in the direction in which such events differ most.
  Roughness roughness{};
  Grains grains{};
};

namespace textures {
extern const Texture carpet, dirt, grass, gravel, snow, water, sand, mud, leaves, scuffs, tearing, shattering,
    crumbling;
}

struct Variation {
  float style = 0;    ///< About -1 to 1.
  float pitch = 0;    ///< Octaves.
  float tilt = 0;     ///< The logarithm of the power that each octave gains over the one below.
  float stretch = 1;  ///< A factor on its length.
  float level = 1;    ///< About the RMS amplitude of its loudest 50 ms.
};

/// Gives a score one event of a texture, unlike any other.
void add_texture(const Texture& texture, const Variation& variation, Random& random, Score& score);

}  // namespace knell::struck
