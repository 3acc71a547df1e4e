#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>

#include "base/logger.hpp"
#include "engine/retired.hpp"
#include "knell/spatializer.hpp"
#include "mixer/plan.hpp"
#include "voices/voice_panner.hpp"

namespace knell {

/// The output mode, and the spatializers behind the headphone modes. A change of spatializer goes to the mixer's idle
/// outlet, so that sounds crossfade from the old one.
class OutputSwitch {
 public:
  OutputSwitch(OutputMode mode, SpatializerSetup setup, Retired& retired, Logger& logger);

  void set_mode(OutputMode mode);
  /// Any thread.
  OutputMode mode() const { return mode_.load(std::memory_order_relaxed); }
  void set_spatializer(OutputMode mode, std::shared_ptr<Spatializer> spatializer);

  /// Moves towards the mode wanted, as far as the host's channels and the last crossfade allow.
  const OutputLayout& update(std::uint64_t now, int host_channels);
  void write(MixPlan& plan) const;

 private:
  struct Outlet {
    std::shared_ptr<Spatializer> spatializer{};
    std::uint64_t idle_from = 0;  // The frame by which it will have rung out.
  };

  struct Given {
    std::weak_ptr<Spatializer> original{};
    std::shared_ptr<Spatializer> ready{};
  };

  Given& given_for(OutputMode mode) { return given_[mode == OutputMode::hrtf ? 0 : mode == OutputMode::steam ? 1 : 2]; }
  /// Null, with the reason logged, if it cannot start.
  std::shared_ptr<Spatializer> prepared(std::shared_ptr<Spatializer> spatializer);
  const std::shared_ptr<Spatializer>& spatializer_for(OutputMode mode);

  std::atomic<OutputMode> mode_;
  int host_channels_ = 2;
  SpatializerSetup setup_;
  Retired& retired_;
  Logger& logger_;
  std::shared_ptr<Spatializer> head_model_, built_in_ears_;
  std::array<Given, 3> given_{};
  std::array<Outlet, outlet::ears> outlets_{};
  OutputLayout layout_;
};

}  // namespace knell
