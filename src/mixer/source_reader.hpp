#pragma once

#include "dsp/resampler.hpp"
#include "mixer/plan.hpp"
#include "mixer/quantum.hpp"

namespace knell {

/// In place of a channel's number: the mean of the two.
inline constexpr int both_channels = 2;

/// Copies a span of a track's source into one piece, unrolling its loop, with zeros where it has no samples.
const float* gather_source(const TrackStart& source, int channel, dsp::Resampler::Span span, Quantum& quantum);

/// The same, but straight from the clip if the span lies in one piece there, as it nearly always does.
inline const float* read_source(const TrackStart& source, int channel, dsp::Resampler::Span span, Quantum& quantum) {
  if (source.clip != nullptr && span.first >= 0 && channel != both_channels) {
    const std::int64_t first = source.timeline.in_sound(span.first);
    const std::int64_t end = first + static_cast<std::int64_t>(span.count);
    if (end <= source.timeline.stop() && end + static_cast<std::int64_t>(dsp::overrun) <= source.clip->frames())
      return source.clip->played(channel) + first;
  }
  return gather_source(source, channel, span, quantum);
}

}  // namespace knell
