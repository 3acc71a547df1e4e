#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "dsp/block.hpp"
#include "dsp/resample_kernels.hpp"

namespace knell::dsp {

/// Source frames for each output frame, in 32.32 fixed point.
using Step = std::uint64_t;
inline constexpr Step unit_step = Step{1} << 32U;
inline constexpr double largest_step = 256;

/// For filters with about 63 dB of rejection. `edge` is 0 at its centre and 1 at its end.
double kaiser_window(double edge);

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
    const Method lowest = job.method <= methods_per_octave ? unfiltered : job.method - 1;
    job.method = std::max(earlier, lowest);
    return job;
  }

  /// Makes one quantum from the span that it asks of `read`.
  template <class Read>
  void run(const Job& job, Read&& read, float* out) {
    if (job.method > unfiltered) {
      const Plan plan = plan_of(job);
      run_filtered(plan, read(plan.spans[plan.halvings]), out);
    } else if (job.method == copy) {
      std::copy_n(read(span_of(job)), quantum, out);
    } else {
      interpolate_quanta(std::array{interpolation_of(job, read(span_of(job)), out)});
    }
  }

  /// What a job reads if it is a copy or unfiltered.
  static Span span_of(const Job& job) {
    if (job.method == copy) return {job.cursor.frame, quantum};
    const auto last = static_cast<std::size_t>((job.cursor.fraction + job.step * (quantum - 1)) >> 32U);
    return {job.cursor.frame + 1 - static_cast<std::int64_t>(pairs_of(job)), last + 2 * pairs_of(job)};
  }
  /// All that `run()` does for an unfiltered job, for those who would do several at once.
  static Interpolation interpolation_of(const Job& job, const float* source, float* out) {
    return {source + pairs_of(job) - 1, out, job.step, job.cursor.fraction, job.long_taps};
  }

 private:
  static constexpr int methods_per_octave = 8;
  static constexpr int most_halvings = 7;

  /// How a filtered job goes: halvings, then a low-pass, then an unfiltered job at the lower rate.
  struct Plan {
    int halvings;
    const std::vector<float>& low_pass;
    Job rest;
    /// What is left of the source after each halving, from the last one back.
    std::array<Span, most_halvings + 1> spans;
  };

  static Method filtered_method_for(Step step);
  static std::size_t pairs_of(const Job& job) { return job.long_taps ? 8 : 4; }
  Plan plan_of(const Job& job) const;
  void run_filtered(const Plan& plan, const float* source, float* out);
  const std::vector<float>& half_band(int halvings_to_come) const {
    return halvings_to_come == 0 ? sharp_half_band_ : gentle_half_band_;
  }

  // Symmetric filters, from the centre tap outward. A half-band keeps only its odd taps; the others are 0.
  std::array<std::vector<float>, methods_per_octave> low_passes_;
  std::vector<float> sharp_half_band_, gentle_half_band_;
  alignas(64) std::array<float, longest_span / 2 + 2 * overrun> even_{}, odd_{}, filtered_{};
};

}  // namespace knell::dsp
