#pragma once

#include <array>
#include <cstdint>

#include "dsp/resampler.hpp"
#include "mixer/quantum.hpp"
#include "mixer/track_plan.hpp"

namespace knell {

/// Makes a quantum of each channel of one track at the output's rate. A clip is played from oversampled pages, and a
/// ring straight through the resampler. At a step of 1 on a whole frame, either is an exact copy.
class TrackReader {
 public:
  /// `start` must stay put.
  void begin(const TrackStart& start);
  /// Sets where the next quantum lies, and how many of its first frames are to be silent. In a clip, it must follow on
  /// from the last.
  void aim(dsp::Cursor cursor, dsp::Step step, std::uint32_t lead_in);

  /// Returns where the samples will be once the batch has mixed. They belong to its next strip.
  const float* read(int channel, Quantum& quantum) const;
  void read_at_once(int channel, Quantum& quantum, float* out) const;

 private:
  /// A level of the oversampler for a clip, and a method of the resampler for a ring.
  using Method = int;
  static constexpr Method copy = dsp::Resampler::copy, none_yet = -2;

  /// Where a quantum lies in the pages of one level. Its position and step are samples, in 32.32 fixed point.
  struct PagePlace {
    std::uint64_t key = 0;   // The first channel's.
    std::int64_t first = 0;  // The page's first sample.
    std::uint64_t at = 0, step = 0;
  };

  dsp::Resampler::Job job() const { return {cursor_, step_, method_, start_->long_taps}; }
  /// The step in a level's samples.
  std::uint64_t step_in(int level) const;
  void choose_method();
  PagePlace place_in(int level) const;
  dsp::OversampledJob from_pages(int channel, int level, const PagePlace& place, Quantum& quantum, float* out) const;
  float make_page(int channel, int level, std::int64_t first, Quantum& quantum, std::span<std::int16_t> out) const;
  const float* read_unpaged(int channel, Quantum& quantum, float* out) const;
  /// A quantum by one method, at once.
  void run(int channel, Method method, Quantum& quantum, float* out) const;
  /// A span of one channel where it lies in the source. Null if it is not in one piece.
  const float* find(int channel, dsp::Resampler::Span span) const;
  /// Any span, copied into one piece if need be.
  const float* gather(int channel, dsp::Resampler::Span span, Quantum& quantum) const;

  const TrackStart* start_ = nullptr;
  mutable std::array<std::uint16_t, max_sound_channels> page_hints_{};
  PagePlace place_;
  dsp::Cursor cursor_;
  dsp::Step step_ = 0;
  std::uint32_t lead_in_ = 0;
  Method method_ = none_yet, faded_from_ = none_yet;
  bool is_paged_ = false;  // The quantum is all from `place_`, with nothing to fade or silence.
  std::uint64_t key_ = 0;  // Of its clip as this timeline unrolls it.
};

}  // namespace knell
