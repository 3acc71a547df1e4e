#pragma once

#include "dsp/resampler.hpp"
#include "mixer/plan.hpp"
#include "mixer/quantum.hpp"

namespace knell {

/// In place of a channel's number: the mean of the two.
inline constexpr int both_channels = 2;

/// A span of one channel where it lies in the track's source. Null in the rare case that it is not in one piece.
inline const float* find_in_source(const TrackStart& source, int channel, dsp::Resampler::Span span) {
  if (source.ring != nullptr) return source.ring->find(channel, span.first, span.count + dsp::overrun);
  if (span.first < 0) return nullptr;
  const std::int64_t first = source.timeline.in_sound(span.first);
  const std::int64_t end = first + static_cast<std::int64_t>(span.count);
  const bool whole = end <= source.timeline.stop() &&
                     end + static_cast<std::int64_t>(dsp::overrun) <= std::ssize(source.clip[channel]);
  return whole ? source.clip[channel].data() + first : nullptr;
}

/// Any span of a track's source. If need be it is copied into one piece, with its loop unrolled and zeros where it has
/// no samples.
const float* read_source(const TrackStart& source, int channel, dsp::Resampler::Span span, Quantum& quantum);

}  // namespace knell
