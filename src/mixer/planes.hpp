#pragma once

#include <array>

#include "dsp/block.hpp"
#include "mixer/routing.hpp"

namespace knell {

/// One quantum of a bus: a plane for each speaker and each reverb. Those that nothing uses cost nothing.
class Planes {
 public:
  void reset() { used_ = 0; }
  void keep_only(outlet::Mask mask) { used_ &= mask; }
  outlet::Mask used() const { return used_; }

  /// Makes planes ready to be added to.
  void claim(outlet::Mask mask) {
    for_each_outlet(mask & outlet::plane_mask & ~used_, [&](std::size_t plane) { planes_[plane].clear(); });
    used_ |= mask & outlet::plane_mask;
  }

  float* operator[](std::size_t plane) { return planes_[plane].data(); }
  /// Null if it has not been claimed.
  const float* find(std::size_t plane) const { return (used_ >> plane & 1U) != 0 ? planes_[plane].data() : nullptr; }

 private:
  std::array<dsp::Block, outlet::planes> planes_;
  outlet::Mask used_ = 0;
};

}  // namespace knell
