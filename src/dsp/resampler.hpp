#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "dsp/block.hpp"

namespace knell::dsp {

/// Source frames for each output frame, in 32.32 fixed point.
using Step = std::uint64_t;
inline constexpr Step unit_step = Step{1} << 32U;
inline constexpr double largest_step = 256;

/// A place in a source. It stays exact however long a loop runs.
struct Cursor {
  std::int64_t frame = 0;
  std::uint32_t fraction = 0;

  static Cursor at(double frames);
  double frames() const { return static_cast<double>(frame) + fraction * 0x1p-32; }
  /// Moves by `outputs` steps, forward or back.
  void advance(Step step, std::int64_t outputs) {
    const std::int64_t sum = fraction + static_cast<std::int64_t>(step) * outputs;
    frame += sum >> 32U;
    fraction = static_cast<std::uint32_t>(sum);
  }
};

/// Makes one quantum from any place in a source at any step. It keeps no state between quanta, so one serves every
/// voice. Above a step of 7/6, where aliases would fall below 20 kHz, it first filters the source.
class Resampler {
 public:
  /// Which filter a step needs. The methods differ slightly near the top of the band, so crossfade between them.
  using Method = int;
  static constexpr Method copy = -1, unfiltered = 0;

  struct Job {
    Cursor cursor;
    Step step;
    Method method;
    bool long_taps;  ///< For a low-rate source.
  };

  /// The source frames that a job reads. `overrun` more must be readable.
  struct Span {
    std::int64_t first;
    std::size_t count;
  };

  /// The most frames in any span.
  static constexpr std::size_t longest_span = static_cast<std::size_t>(largest_step) * (quantum + 40);

  Resampler();

  static Method method_for(Cursor cursor, Step step) {
    if (step == unit_step && cursor.fraction == 0) return copy;
    return step <= unit_step * 7 / 6 ? unfiltered : filtered_method_for(step);
  }

  /// The job done as nearly as possible by the method that its voice used last, to crossfade from.
  static Job nearest_job(Job job, Method earlier) {
    // A copy cannot follow another step, and a much lower method lacks the halvings that this step needs.
    const Method lowest = job.method < low_pass_count ? unfiltered : job.method - 1;
    job.method = std::max(earlier, lowest);
    return job;
  }

  Span span_of(const Job& job) const {
    if (job.method == copy) return {job.cursor.frame, quantum};
    return job.method == unfiltered ? interpolated_span(job) : filtered_span(job);
  }

  /// `source` points at the span's first frame. Returns the output, which is `source` itself or in `out`.
  const float* run(const Job& job, const float* source, Block& out);

 private:
  static constexpr int methods_per_octave = 8;
  static constexpr int low_pass_count = 12;  // Enough to reach a step of 3; beyond it the source is halved.

  /// How a filtered job goes: halvings, then a low-pass, then an unfiltered job at the lower rate.
  struct Plan {
    int halvings;
    const std::vector<float>& low_pass;
    Job rest;
  };

  static Method filtered_method_for(Step step);
  static Span interpolated_span(const Job& job) {
    const std::size_t pairs = job.long_taps ? 8 : 4;
    const auto last = static_cast<std::size_t>((job.cursor.fraction + job.step * (quantum - 1)) >> 32U);
    return {job.cursor.frame + 1 - static_cast<std::int64_t>(pairs), last + 2 * pairs};
  }
  Plan plan_of(const Job& job) const;
  Span filtered_span(const Job& job) const;

  // Symmetric filters, from the centre tap outward. The half-band keeps only its odd taps; the others are 0.
  std::array<std::vector<float>, low_pass_count> low_passes_;
  std::vector<float> half_band_;
  std::vector<float> even_, odd_, halved_, filtered_;
};

}  // namespace knell::dsp
