#pragma once

#include <hwy/base.h>
#include <hwy/cache_control.h>

#include <array>
#include <cstddef>
#include <span>

#include "dsp/mix.hpp"
#include "dsp/oversample_kernels.hpp"
#include "dsp/resample_kernels.hpp"
#include "knell/spatializer.hpp"
#include "mixer/planes.hpp"

namespace knell {

/// Collects the vector work of several sounds, and then does it a kind at a time. Each step of one sound waits on the
/// step before, but the same step of different sounds overlaps in the processor, and their samples arrive meanwhile.
/// Whatever is handed to it must stay put until `mix()`.
class StripBatch {
 public:
  static constexpr std::size_t most_strips = 32;

  /// What a spatializer is to get: `block.samples`, at `gain`.
  struct EarFeed {
    Spatializer* ears = nullptr;
    dsp::Slope gain{};
    SpatialBlock block;
    SpatialBus bus;
  };

  bool has_room_for(std::size_t strips) const { return sound_count_ + strips <= most_strips; }

  // For each sound in turn: any interpolation and routes, then its strips, then any ear feeds, and `next_sound()`.

  /// Working space that belongs to the sound, or to one that is so many `later`.
  float* block(std::size_t later = 0) { return blocks_[sound_count_ + later].data(); }
  void interpolate(const dsp::Interpolation& job) {
    HWY_UNROLL(16)
    for (std::size_t i = 0; i <= dsp::quantum + dsp::floats_per_cache_line; i += dsp::floats_per_cache_line)
      hwy::Prefetch(job.source + i);
    interpolations_[interpolation_count_++] = job;
  }
  void interpolate(const dsp::OversampledJob& job) { oversampled_[oversampled_count_++] = job; }
  /// Where to write the next strip's routes.
  dsp::Route* routes() { return routes_.data() + route_count_; }
  /// Its routes are those from `routes()` until `end`. The caller sets its shelf and `unfiltered`.
  dsp::Strip& add_strip(const float* in, float& filter_state, const dsp::Route* end) {
    // Filled in where it lies, since copying what has only just been written stalls the processor.
    dsp::Strip& strip = strips_[strip_count_++];
    strip.in = in;
    strip.filtered = nullptr;
    strip.state = &filter_state;
    strip.routes = {routes(), end};
    strip.air = nullptr;
    route_count_ += strip.routes.size();
    return strip;
  }
  /// For the caller to fill in.
  dsp::PannedStrip& add_panned() { return panned_[panned_count_++]; }
  /// Where the latest strip's samples will be once they are filtered.
  std::span<const float> filtered() {
    dsp::Strip& strip = strips_[strip_count_ - 1];
    strip.filtered = block();
    return {strip.is_clear() ? strip.in : strip.filtered, dsp::quantum};
  }
  void feed(const EarFeed& feed) { feeds_[feed_count_++] = feed; }
  void next_sound() { ++sound_count_; }

  /// Does the work that reads pages, so that they may change.
  void read_pages();
  /// Does all that has been collected for a bus, but some of what goes to its front speakers waits for `finish()`.
  void mix(Planes& planes);
  void finish(Planes& planes);

 private:
  std::array<dsp::Block, most_strips> blocks_;
  dsp::Block for_ears_;
  dsp::PannedMix panned_mix_{};
  std::array<dsp::Interpolation, most_strips> interpolations_{};
  std::array<dsp::OversampledJob, most_strips> oversampled_{};
  std::array<dsp::Strip, 2 * most_strips> strips_{};
  std::array<dsp::PannedStrip, most_strips> panned_{};
  std::array<dsp::Route, most_strips * 2 * outlet::planes> routes_{};
  std::array<EarFeed, most_strips * outlet::ears> feeds_;
  std::size_t interpolation_count_ = 0, oversampled_count_ = 0;
  std::size_t sound_count_ = 0, strip_count_ = 0, panned_count_ = 0, route_count_ = 0, feed_count_ = 0;
};

}  // namespace knell
