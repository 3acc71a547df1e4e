#pragma once

#include <hwy/base.h>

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
    if (const outlet::Mask fresh = mask & outlet::plane_mask & ~used_; fresh != 0) clear(fresh);
  }

  float* operator[](std::size_t plane) { return planes_[plane].data(); }
  /// Null if it has not been claimed.
  const float* find(std::size_t plane) const { return (used_ >> plane & 1U) != 0 ? planes_[plane].data() : nullptr; }

 private:
  HWY_NOINLINE void clear(outlet::Mask fresh) {
    for_each_outlet(fresh, [&](std::size_t plane) { planes_[plane].clear(); });
    used_ |= fresh;
  }

  std::array<dsp::Block, outlet::planes> planes_;
  outlet::Mask used_ = 0;
};

}  // namespace knell
