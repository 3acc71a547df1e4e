#include "sound/zzfx/phase.hpp"

#include <cmath>

namespace knell {
namespace {

constexpr double zzfx_r = zzfx_rate;
/// A sample number that no sound reaches.
constexpr std::int64_t zzfx_never = std::int64_t{1} << 40;

std::int64_t samples_between_repeats(const ZzfxParams& params) {
  const std::int64_t period = std::abs(javascript_int(params.repeat_time * zzfx_r));
  return period == 0 ? zzfx_never : period;
}

}  // namespace

std::int64_t javascript_int(double number) {
  if (!std::isfinite(number)) return 0;
  return static_cast<std::int32_t>(static_cast<std::int64_t>(std::fmod(number, 0x1p32)));
}

ZzfxPhase::ZzfxPhase(const ZzfxParams& params, ZzfxCosine cosine)
    : base_pitch_(params.frequency * (zzfx_tau / zzfx_r)),
      base_slide_(params.slide * (500 * zzfx_tau / zzfx_r / zzfx_r)),
      delta_slide_(params.delta_slide * (500 * zzfx_tau / (zzfx_r * zzfx_r * zzfx_r))),
      jump_(params.pitch_jump * (zzfx_tau / zzfx_r)),
      modulation_(params.modulation * (zzfx_tau / zzfx_r)),
      noise_(params.noise),
      jump_wait_(jump_ == 0 ? zzfx_never
                            : static_cast<std::int64_t>(std::clamp(params.pitch_jump_time * zzfx_r, 1.0, 1e9))),
      repeat_period_(samples_between_repeats(params)),
      cosine_(cosine) {
  cosines_.fill(1);
}

void ZzfxPhase::fill(zzfx_kernels::Steps steps, std::span<double> phases) {
  if (steps.stride == 1) return advance(phases);
  const auto stride = static_cast<std::size_t>(steps.stride);
  auto wanted = static_cast<std::size_t>(steps.first);
  while (!phases.empty()) {
    const std::size_t offset = wanted - sample_;
    const std::size_t count = std::min(zzfx_block, offset + (phases.size() - 1) * stride + 1);
    advance({skipped_.data(), count});
    if (offset >= count) continue;
    const std::size_t found = (count - offset - 1) / stride + 1;
    copy_every(stride, skipped_.data() + offset, phases.first(found));
    phases = phases.subspan(found);
    wanted += found * stride;
  }
}

void ZzfxPhase::advance(std::span<double> phases) {
  prepare_effects(phases.size());
  for (std::size_t done = 0; done < phases.size();) {
    const auto until_event =
        static_cast<std::size_t>(std::min<std::int64_t>(std::min(next_jump_, next_repeat_) - sample_, zzfx_block));
    const std::size_t end = std::min(phases.size(), done + until_event);
    integrate(done, end, phases.data());
    sample_ += static_cast<int>(end - done);
    done = end;
    jump_and_repeat();
  }
}

void ZzfxPhase::prepare_effects(std::size_t count) {
  if (noise_ != 0) zzfx_kernels::jitter(sample_, {jitter_.data(), count});
  if (modulation_ == 0) return;
  const double last_angle = std::abs(modulation_) * static_cast<double>(sample_ + count);
  if (cosine_ == ZzfxCosine::quick && last_angle < zzfx_kernels::largest_cosine_angle) {
    zzfx_kernels::cosines(modulation_, sample_, {cosines_.data(), count});
  } else {
    for (std::size_t i = 0; i < count; ++i) cosines_[i] = std::cos(modulation_ * static_cast<double>(sample_ + i));
  }
}

void ZzfxPhase::integrate(std::size_t from, std::size_t to, double* phases) {
  // Locals, since a store through `phases` might otherwise change a member.
  double phase = phase_, pitch = pitch_, slide = slide_;
  const double delta_slide = delta_slide_, noise = noise_;
  for (std::size_t i = from; i < to; ++i) {
    phases[i] = phase;
    slide += delta_slide;
    pitch += slide;
    const double step = pitch * cosines_[i];
    phase += step + step * noise * jitter_[i];
  }
  phase_ = phase;
  pitch_ = pitch;
  slide_ = slide;
}

void ZzfxPhase::jump_and_repeat() {
  if (sample_ == next_jump_) {
    pitch_ += jump_;
    base_pitch_ += jump_;
    next_jump_ = zzfx_never;
  }
  if (sample_ == next_repeat_) {
    pitch_ = base_pitch_;
    slide_ = base_slide_;
    next_repeat_ += repeat_period_;
    next_jump_ = std::min(next_jump_, sample_ + jump_wait_);
  }
}

}  // namespace knell
