#include <algorithm>
#include <cmath>
#include <utility>

#include "knell/zzfx.hpp"
#include "sound/zzfx/numbers.hpp"
#include "sound/zzfx/phase.hpp"
#include "sound/zzfx/zzfx_kernels.hpp"

namespace knell {
namespace {

constexpr double zzfx_master_volume = 0.3;

/// In samples, fractions kept.
struct ZzfxTimes {
  explicit ZzfxTimes(const ZzfxParams& params)
      : attack(params.attack == 0 ? 9 : params.attack * zzfx_rate),
        decay(params.decay * zzfx_rate),
        sustain(params.sustain * zzfx_rate),
        release(params.release * zzfx_rate),
        delay(params.delay * zzfx_rate),
        length(std::trunc(attack + decay + sustain + release + delay)) {}

  double attack, decay, sustain, release, delay, length;
};

/// A straight piece of the envelope: before sample `end`, it is `level` + `rise` · (sample - `origin`) / `span`.
struct ZzfxStage {
  double end, level, rise = 0, origin = 0, span = 1;

  double at(int sample) const { return level + (sample - origin) / span * rise; }
};

std::array<ZzfxStage, 5> zzfx_stages(const ZzfxTimes& times, double sustain_volume) {
  const double release_end = times.length - times.delay;
  return {{{.end = times.attack, .level = 0, .rise = 1, .span = times.attack},
           {.end = times.attack + times.decay,
            .level = 1,
            .rise = sustain_volume - 1,
            .origin = times.attack,
            .span = times.decay},
           {.end = times.attack + times.decay + times.sustain, .level = sustain_volume},
           {.end = release_end, .level = 0, .rise = -sustain_volume, .origin = release_end, .span = times.release},
           {.end = times.length, .level = 0}}};
}

class ZzfxFilter {
 public:
  explicit ZzfxFilter(double filter) {
    const double side = filter < 0 ? -1 : 1;
    const double angle = zzfx_tau * std::abs(filter) * 2 / zzfx_rate;
    const double cosine = std::cos(angle), alpha = std::sin(angle) / 4;
    outer_in_ = (1 + side * cosine) / 2 / (1 + alpha);
    middle_in_ = -(side + cosine) / (1 + alpha);
    last_out_ = 2 * cosine / (1 + alpha);
    older_out_ = -(1 - alpha) / (1 + alpha);
  }

  bool is_stable() const { return older_out_ >= -1; }

  void run(std::span<float> levels) {
    auto [x1, x2, y1, y2] = history_;
    for (float& level : levels) {
      // The last output comes in last, so that each sample waits for only one product and one sum.
      const double y = outer_in_ * (level + x2) + middle_in_ * x1 + older_out_ * y2 + last_out_ * y1;
      x2 = std::exchange(x1, level);
      y2 = std::exchange(y1, y);
      level = static_cast<float>(y);
    }
    history_ = {x1, x2, y1, y2};
    for (double& past : history_) past = std::abs(past) < 1e-100 ? 0 : past;  // Denormals are slow.
  }

 private:
  double outer_in_, middle_in_, last_out_, older_out_;
  std::array<double, 4> history_{};
};

/// Makes a sound in blocks of levels. With bit crush there is one level for every `hold_` samples.
class ZzfxSynthesis {
 public:
  ZzfxSynthesis(const ZzfxParams& params, ZzfxCosine cosine)
      : params_(params),
        times_(params),
        phase_(params, cosine),
        filter_(params.filter),
        watches_edges_(cosine == ZzfxCosine::quick && params.modulation != 0 && has_edges()) {}

  /// False if the result hangs on the last bits of the quick cosine. `out` starts as zeros, with padding after it.
  bool render(std::span<float> out) {
    int sample = hold_ - 1;
    for (const ZzfxStage& stage : zzfx_stages(times_, params_.sustain_volume)) {
      const int end = stage.end > 0 ? static_cast<int>(std::min(std::ceil(stage.end), audible_end())) : 0;
      while (sample < end) {
        const std::span<float> levels{levels_.data(), block_size(sample, end)};
        const zzfx_kernels::Steps steps{sample, hold_};
        if (!make_levels(stage, steps, levels)) return false;
        if (times_.delay != 0) add_echo(out, steps, levels);
        if (params_.filter != 0) filter_.run(levels);
        sample += store(levels, out.subspan(sample));
      }
    }
    return true;
  }

 private:
  /// True if the wave steps, or is so steep at its zeros that the least error in the phase shows.
  bool has_edges() const {
    return params_.shape_curve < 0.6 || (shape_ != ZzfxShape::sine && shape_ != ZzfxShape::triangle);
  }

  /// A negative delay reads ahead, and where it reads past the end ZzFX gives NaN.
  double audible_end() const {
    if (times_.delay >= 0) return times_.length;
    const double end = std::max(0.0, std::ceil(times_.length + times_.delay));
    return end > 0 && end - 1 - times_.delay >= times_.length ? end - 1 : end;
  }

  /// How far back a sample's echo lies, or 0 if it has none. Rounding can change this by one within a sound.
  int echo_distance(int sample) const {
    return times_.delay > 0 && sample >= times_.delay ? sample - static_cast<int>(sample - times_.delay) : 0;
  }

  /// A block's echoes all lie the same distance back, before its start.
  std::size_t block_size(int sample, int end) const {
    const int distance = echo_distance(sample);
    if (distance > 0) end = std::min(end, sample + distance);
    int count = std::min((end - sample - 1) / hold_ + 1, static_cast<int>(zzfx_block));
    while (echo_distance(sample + (count - 1) * hold_) != distance) count /= 2;
    return static_cast<std::size_t>(count);
  }

  bool make_levels(const ZzfxStage& stage, zzfx_kernels::Steps steps, std::span<float> levels) {
    if (stage.end == times_.length && stage.level == 0 && stage.rise == 0) {  // Only the echo is left.
      std::ranges::fill(levels, 0.0F);
      return true;
    }
    const std::span<double> phases{phases_.data(), levels.size()};
    phase_.fill(steps, phases);
    // Sample 0 is on an edge, but exactly so.
    if (watches_edges_ && zzfx_kernels::count_on_edges(phases) > (steps.first == 0 ? 1U : 0U)) return false;
    prepare_angles(phases);
    zzfx_kernels::wave(shape_, params_.shape_curve, phases, levels.data());
    if (params_.tremolo != 0 && tremolo_period_ != 0)
      zzfx_kernels::apply_tremolo(static_cast<float>(params_.tremolo), tremolo_period_, steps, levels);
    const double gain = params_.volume * zzfx_master_volume;
    const double slope = levels.size() > 1 ? stage.rise / stage.span * hold_ : 0;
    zzfx_kernels::apply_ramp(static_cast<float>(stage.at(steps.first) * gain), static_cast<float>(slope * gain),
                             levels);
    return true;
  }

  /// Brings the phases of the trigonometric shapes into the range that the wave kernel takes.
  void prepare_angles(std::span<double> phases) const {
    if (shape_ != ZzfxShape::sine && shape_ != ZzfxShape::tan && shape_ != ZzfxShape::noise) return;
    if (shape_ == ZzfxShape::noise)
      for (double& phase : phases) phase = std::pow(phase, 3);  // A product of three rounds differently.
    if (!zzfx_kernels::any_beyond(phases, zzfx_kernels::largest_wave_phase)) return;
    if (zzfx_kernels::any_beyond(phases, zzfx_kernels::largest_wrapped_phase))
      for (double& phase : phases) phase = std::atan2(std::sin(phase), std::cos(phase));
    zzfx_kernels::wrap_phases(phases);
  }

  void add_echo(std::span<const float> out, zzfx_kernels::Steps steps, std::span<float> levels) {
    const int distance = echo_distance(steps.first);
    if (distance == 0) return zzfx_kernels::apply_ramp(0.5F, 0, levels);
    copy_every(hold_, &out[steps.first - distance], std::span{echoes_.data(), levels.size()});
    zzfx_kernels::add_echo(echoes_.data(), static_cast<float>(times_.delay), static_cast<float>(times_.length), steps,
                           levels);
  }

  /// Returns the samples that the levels stand for, of which the last may lie past the end.
  int store(std::span<const float> levels, std::span<float> out) const {
    const std::size_t count = levels.size() * hold_;
    if (hold_ == 1) {
      std::copy_n(levels.data(), levels.size(), out.data());
    } else {
      zzfx_kernels::hold(levels.first(levels.size() - 1), hold_, out.data());
      const std::size_t end = std::min(count, out.size());
      std::fill(out.data() + count - hold_, out.data() + end, levels.back());
      std::fill_n(out.data() + end, zzfx_kernels::padding, 0.0F);  // What `hold` wrote too far.
    }
    return static_cast<int>(count);
  }

  ZzfxParams params_;
  ZzfxTimes times_;
  ZzfxShape shape_ = zzfx_shape(params_.shape);
  int hold_ = static_cast<int>(std::clamp<std::int64_t>(std::abs(javascript_int(params_.bit_crush * 100)), 1, 1 << 20));
  float tremolo_period_ = static_cast<float>(javascript_int(params_.repeat_time * zzfx_rate));
  ZzfxPhase phase_;
  ZzfxFilter filter_;
  bool watches_edges_;
  ZzfxBlock<double> phases_{};
  ZzfxBlock<float> levels_{}, echoes_{};
};

Status check_zzfx_peak(const ZzfxParams& params, float peak) {
  // A filter that runs away, alone or by feeding its own echo, is a blast long before it reaches infinity.
  const double unfiltered_peak = zzfx_master_volume * std::abs(params.volume) *
                                 std::max(1.0, std::abs(params.sustain_volume)) * (1 + 2 * std::abs(params.tremolo));
  if (params.filter != 0 && params.shape_curve >= 0 && peak > 100 * unfiltered_peak) {
    return Error{ZzfxFilter{params.filter}.is_stable()
                     ? "the filter overflows by feeding its own echo; change the filter or the delay"
                     : "the filter overflows: " + shortest_literal(params.filter) +
                           " is unstable; keep it within 11025 of 0"};
  }
  if (std::isfinite(peak)) return {};
  return Error{params.shape_curve < 0 ? "the samples overflow: the shape curve is negative" : "the samples overflow"};
}

}  // namespace

double zzfx_seconds(const ZzfxParams& params) {
  ZzfxParams finite = params;
  repair_zzfx(finite);
  const double length = ZzfxTimes{finite}.length;
  return length > 0 ? length / zzfx_rate : 0;
}

Result<Samples> synthesize_zzfx(const ZzfxParams& params) {
  ZzfxParams finite = params;
  repair_zzfx(finite);
  const double seconds = zzfx_seconds(finite);
  if (seconds > zzfx_longest_seconds)
    return Error{"too long: it would last " + shortest_literal(round_to_digits(std::min(seconds, 1e300), 7)) +
                 " s, and the limit is " + shortest_literal(zzfx_longest_seconds) + " s"};

  const auto length = static_cast<std::size_t>(std::lround(seconds * zzfx_rate));
  std::vector<float> samples(length + zzfx_kernels::padding);
  const std::span<float> out{samples.data(), length};
  const bool is_chaotic = zzfx_shape(finite.shape) == ZzfxShape::noise;
  if (length > 0 && (is_chaotic || !ZzfxSynthesis{finite, ZzfxCosine::quick}.render(out)))
    ZzfxSynthesis{finite, ZzfxCosine::library}.render(out);
  if (const Status peak = check_zzfx_peak(finite, zzfx_kernels::scrub(out)); !peak) return peak.error();
  samples.resize(length);
  return Samples{.channels = 1, .rate = zzfx_rate, .interleaved = std::move(samples)};
}

}  // namespace knell
