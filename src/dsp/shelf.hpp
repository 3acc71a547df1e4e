#pragma once

#include <array>
#include <cmath>

#include "knell/math.hpp"

namespace knell::dsp {

/// A first-order filter: low · y + high · (x - y), where y[n] = (1 - pole) · x[n] + pole · y[n-1]. Neither weight is
/// over 1, so no glide between two of them can be loud.
struct Shelf {
  float pole = 0, low = 1, high = 0;
};

/// Fits one shelf to a spectrum. With s = 2 - 2 cos ω, any shelf's power is (L + M s) / (1 + c s), so three points
/// give it in closed form. "Dullness" is a low-pass given as 1 / cutoff², in which several add up.
class ShelfFitter {
 public:
  struct Fit {
    Shelf shelf;
    float gain;
  };

  explicit ShelfFitter(int rate);

  /// `bands` are amplitudes.
  Fit fit(const Bands& bands, float dullness) const {
    if (bands[0] != bands[3] || bands[3] != bands[5]) return fit_sloped(bands, dullness);
    const float c = dullness * frames_per_radian_squared_;
    return {{pole_of(c, std::sqrt(1 + 4 * c))}, bands[3]};
  }

 private:
  static float pole_of(float c, float root) { return 2 * c / (1 + 2 * c + root); }
  Fit fit_sloped(const Bands& bands, float dullness) const;

  float frames_per_radian_squared_;  // At 1 Hz.
  std::array<float, 3> points_{};    // Their s.
};

}  // namespace knell::dsp
