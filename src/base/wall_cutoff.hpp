#pragma once

namespace knell {

/// The low-pass, in hertz, that goes with walls that pass this share of a sound's amplitude.
constexpr float wall_cutoff_hz(float transmission) { return 400 + 17600 * transmission * transmission; }

}  // namespace knell
