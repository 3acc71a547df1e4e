#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "dsp/block.hpp"
#include "dsp/resampler.hpp"
#include "knell/spatializer.hpp"
#include "mixer/joins.hpp"
#include "mixer/page_cache.hpp"
#include "mixer/planes.hpp"
#include "mixer/strip_batch.hpp"
#include "mixer/track_plan.hpp"

namespace knell {

inline int quanta_in(float seconds, int rate) {
  return static_cast<int>(std::ceil(seconds * static_cast<float>(rate) / dsp::quantum));
}

/// What all parts of the mixer know of the quantum being mixed, and the working space that they share.
struct Quantum {
  explicit Quantum(int output_rate);

  int rate;
  int glide_quanta;   ///< `shortest_glide`.
  int linger_quanta;  ///< For which a sound that has ended still feeds silence to its filters.

  std::uint64_t now = 0;  ///< Its first frame.
  float share = 1;        ///< Of the way left to the plan's routings that this quantum covers.
  std::size_t hold = 0;   ///< Its frames that come before that glide starts.
  std::array<Spatializer*, outlet::ears> ears{};
  const StripPlan* strip_plans = nullptr;

  // The bus being mixed.
  Planes* planes = nullptr;
  std::uint32_t bus = 0;
  std::array<bool, outlet::ears> ears_fed{};

  void make_room_in_batch(std::size_t sounds) {
    if (!batch.has_room_for(sounds)) batch.mix(*planes);
  }
  SpatialBus spatial_bus() const {
    planes->claim(outlet::front_mask);
    return {bus, {(*planes)[0], dsp::quantum}, {(*planes)[1], dsp::quantum}};
  }

  dsp::Resampler resampler;
  dsp::Oversampler oversampler;
  PageCache pages;
  std::vector<float> gathered;                          ///< For a span of a source that is not in one piece.
  std::array<dsp::Block, max_sound_channels> channels;  ///< Of a track that mixes them.
  Joins joins;
  dsp::Block faded_out;
  StripBatch batch;
};

/// For as long as it lives, what glides in a quantum does so by a timed glide.
class TimedScope {
 public:
  TimedScope(Quantum& quantum, const TimedGlide& glide) : quantum_(quantum), usual_share_(quantum.share) {
    if (quantum.now >= glide.end) return;
    const float done = glide.progress(quantum.now);
    quantum.share = (glide.progress(quantum.now + dsp::quantum) - done) / (1 - done);
    if (glide.start > quantum.now && quantum.share > 0)
      quantum.hold = static_cast<std::size_t>(glide.start - quantum.now);
  }
  ~TimedScope() {
    quantum_.share = usual_share_;
    quantum_.hold = 0;
  }
  TimedScope(const TimedScope&) = delete;
  TimedScope& operator=(const TimedScope&) = delete;

 private:
  Quantum& quantum_;
  float usual_share_;
};

}  // namespace knell
