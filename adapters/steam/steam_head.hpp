#pragma once

#include <phonon.h>

#include <array>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <type_traits>

#include "knell/math.hpp"
#include "knell/result.hpp"

namespace knell::steam {

/// The mixer's own block, so that nothing waits for a longer one to fill.
inline constexpr std::size_t frames = 128;
using EarBlocks = std::array<std::array<float, frames>, 2>;

template <auto release>
struct Release {
  void operator()(auto handle) const { release(&handle); }
};
template <class Handle, auto release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release<release>>;
using Effect = Owned<IPLBinauralEffect, iplBinauralEffectRelease>;

/// Steam Audio's context and ears.
class Head {
 public:
  /// An empty path gives its default ears.
  static Result<Head> open(const std::filesystem::path& sofa, int rate);

  /// Null if Steam Audio cannot make one.
  Effect make_effect();
  /// Audio thread.
  void apply(const Effect& effect, std::span<const float> samples, Vec3 direction, float spread, EarBlocks& out) const;
  /// The power of both ears from 400 Hz to 4 kHz, averaged over directions.
  double mean_power(const Effect& effect) const;

 private:
  IPLAudioSettings audio_{};
  Owned<IPLContext, iplContextRelease> context_;
  Owned<IPLHRTF, iplHRTFRelease> hrtf_;
};

}  // namespace knell::steam
