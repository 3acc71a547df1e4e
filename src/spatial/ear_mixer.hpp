#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "knell/spatializer.hpp"
#include "spatial/ear_convolver.hpp"
#include "spatial/ear_kernels.hpp"
#include "spatial/ear_model.hpp"

namespace knell::spatial {

/// Plays an `EarModel`. Each source is delayed for the farther ear and summed into the inputs of its bus's filters;
/// `finish()` runs the filters.
class EarMixer final : public Spatializer {
 public:
  explicit EarMixer(std::unique_ptr<const EarModel> model) : model_(std::move(model)) {}

  std::size_t frame_size() const override { return dsp::quantum; }
  Status prepare(const SpatializerSetup& setup) override;
  void add(const SpatialBlock& block, const SpatialBus& bus) override;
  void finish(const SpatialBus& bus) override;

 private:
  struct Source {
    EarResponse response{}, goal{};
    /// Directions shortened by spread: that which `response` stands for, and that of the last block.
    Vec3 aim{}, given{};
    Vec3 goal_aim{};
    int quanta_to_goal = 0;
    std::array<int, 2> delays{};
    std::uint32_t hint = 0;
  };

  EarResponse response_to(const SpatialBlock& block, Source& source) const;
  /// Moves the source one quantum toward the block's direction, and gives the feed that glide.
  void steer(const SpatialBlock& block, Source& source, EarFeed& feed) const;
  std::array<int, 2> delays_of(const Source& source) const;
  void sum_feeds(std::size_t bus);

  std::unique_ptr<const EarModel> model_;
  DelayTaps delay_taps_;
  EarConvolver convolver_;
  std::size_t filter_count_ = 0, history_ = 0;
  float steps_per_second_ = 0;
  int longest_steps_ = 0;
  float fastest_turn_ = 0;  ///< How far an aim moves in one quantum.

  std::vector<Source> sources_;
  std::vector<std::size_t> ringing_;                ///< For each bus, the quanta until its filters fall silent.
  dsp::AlignedFloats samples_, histories_, tails_;  ///< For each feed, source and bus.
  dsp::AlignedFloats lines_;                        ///< The filters' inputs, for the bus being mixed.

  /// Sources are summed several at a time, so that each line is loaded and stored once for all of them. The wait also
  /// lets a feed's stores finish before the delay's unaligned loads, which would stall on them.
  std::array<EarFeed, most_feeds> feeds_{};
  std::size_t waiting_ = 0;
};

}  // namespace knell::spatial
