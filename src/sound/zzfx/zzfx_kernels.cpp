#include "sound/zzfx/zzfx_kernels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sound/zzfx/zzfx_kernels.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace knell::zzfx_kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, padding>;
using Floats = hn::CappedTag<float, padding>;
using Wide = hn::Vec<Doubles>;
using Narrow = hn::Vec<Floats>;

constexpr double pi = std::numbers::pi, tau = 2 * pi;

HWY_INLINE Wide wide(double value) { return hn::Set(Doubles{}, value); }
HWY_INLINE Narrow narrow(float value) { return hn::Set(Floats{}, value); }
HWY_INLINE Wide off_whole(Wide x) { return hn::Sub(x, hn::Round(x)); }
/// The remainder with the sign of `x`. Exact.
HWY_INLINE Wide remainder_of_two(Wide x) { return hn::NegMulAdd(hn::Trunc(hn::Mul(x, wide(0.5))), wide(2), x); }

/// Highway 1.0's `Iota` builds its vector in memory at each call, which stalls a loop.
template <class Lane>
constexpr std::array<Lane, padding> lane_numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/// The sample numbers of the vector that starts at value `index`.
template <class Tag>
HWY_INLINE hn::Vec<Tag> sample_numbers(Tag tag, Steps steps, std::size_t index) {
  using Lane = hn::TFromD<Tag>;
  return hn::MulAdd(hn::LoadU(tag, lane_numbers<Lane>.data()), hn::Set(tag, static_cast<Lane>(steps.stride)),
                    hn::Set(tag, static_cast<Lane>(steps.first + static_cast<int>(index) * steps.stride)));
}

/// `phase` - `count`·π, where `count` is a whole or a half. With π in three parts whose first two products are exact
/// (Cody and Waite), even a result near zero keeps all its digits, which a small shape curve makes audible.
HWY_INLINE Wide minus_half_turns(Wide phase, Wide count) {
  for (const double part : {0x1.921fb58p+1, -0x1.dde974p-26, 0x1.1a62633145c07p-53})
    phase = hn::NegMulAdd(count, wide(part), phase);
  return phase;
}

/// Within ±π/2, with the same sine.
HWY_INLINE Wide sine_angle(Wide phase) {
  const Wide count = hn::Round(hn::Mul(phase, wide(1 / pi)));
  const Wide angle = minus_half_turns(phase, count);
  return hn::IfThenElse(hn::Eq(remainder_of_two(count), wide(0)), angle, hn::Neg(angle));
}

/// Within ±π/4, with the same tangent once that is limited to ±1.
HWY_INLINE Wide tan_angle(Wide phase) {
  const Wide quarters = hn::Round(hn::Mul(phase, wide(2 / pi)));
  const Wide angle = minus_half_turns(phase, hn::Mul(quarters, wide(0.5)));
  return hn::IfThenElse(hn::Eq(remainder_of_two(quarters), wide(0)), angle, hn::CopySign(wide(pi / 4), hn::Neg(angle)));
}

/// The part of a wave that needs doubles: an angle for sine and tan, and otherwise the wave itself.
template <ZzfxShape Shape>
HWY_INLINE Wide from_phase(Wide phase, double curve) {
  if constexpr (Shape == ZzfxShape::sine) return sine_angle(phase);
  if constexpr (Shape == ZzfxShape::tan) return tan_angle(phase);
  const Wide turns = hn::Div(phase, wide(tau));
  if constexpr (Shape == ZzfxShape::triangle) return hn::NegMulAdd(wide(4), hn::Abs(off_whole(turns)), wide(1));
  if constexpr (Shape == ZzfxShape::saw)
    return hn::Sub(wide(1), remainder_of_two(hn::Add(remainder_of_two(hn::Add(turns, turns)), wide(2))));
  return hn::IfThenElse(hn::Lt(hn::Sub(turns, hn::Trunc(turns)), wide(curve / 2)), wide(1), wide(-1));
}

template <ZzfxShape Shape>
void shape_wave(double curve, std::span<const double> phases, float* levels) {
  const hn::Rebind<float, Doubles> half;
  for (std::size_t i = 0; i < phases.size(); i += hn::Lanes(Doubles{}))
    hn::StoreU(hn::DemoteTo(half, from_phase<Shape>(hn::LoadU(Doubles{}, phases.data() + i), curve)), half, levels + i);
  if constexpr (Shape == ZzfxShape::sine || Shape == ZzfxShape::tan) {
    for (std::size_t i = 0; i < phases.size(); i += hn::Lanes(Floats{})) {
      const Narrow angle = hn::LoadU(Floats{}, levels + i);
      Narrow level = hn::Sin(Floats{}, angle);
      if constexpr (Shape == ZzfxShape::tan) level = hn::Div(level, hn::Sqrt(hn::NegMulAdd(level, level, narrow(1))));
      hn::StoreU(level, Floats{}, levels + i);
    }
  }
}

void apply_curve(double curve, std::span<float> levels) {
  const Narrow at_zero = narrow(static_cast<float>(std::pow(0.0, curve)));
  const Narrow power = narrow(static_cast<float>(std::clamp(curve, -1e30, 1e30)));
  for (std::size_t i = 0; i < levels.size(); i += hn::Lanes(Floats{})) {
    const Narrow level = hn::LoadU(Floats{}, levels.data() + i);
    const Narrow log = hn::Log(Floats{}, hn::Min(hn::Abs(level), narrow(1)));
    // e^-60 is silence that is not yet denormal, and e^100 overflows as it should.
    const Narrow size = hn::Exp(Floats{}, hn::Min(hn::Max(hn::Mul(log, power), narrow(-60)), narrow(100)));
    hn::StoreU(hn::IfThenElse(hn::Eq(level, narrow(0)), at_zero, hn::CopySign(size, level)), Floats{},
               levels.data() + i);
  }
}

void wave(ZzfxShape shape, double curve, std::span<const double> phases, float* levels) {
  using enum ZzfxShape;
  if (shape == sine || shape == noise) shape_wave<sine>(curve, phases, levels);
  if (shape == triangle) shape_wave<triangle>(curve, phases, levels);
  if (shape == saw) shape_wave<saw>(curve, phases, levels);
  if (shape == tan) shape_wave<tan>(curve, phases, levels);
  if (shape == square) shape_wave<square>(curve, phases, levels);
  if (shape != square && curve != 1) apply_curve(curve, {levels, phases.size()});
}

void jitter(int first, std::span<double> out) {
  for (std::size_t i = 0; i < out.size(); i += hn::Lanes(Doubles{})) {
    const Wide number = sample_numbers(Doubles{}, {first, 1}, i);
    hn::StoreU(hn::Sub(remainder_of_two(hn::Mul(hn::Mul(number, number), wide(tau))), wide(1)), Doubles{},
               out.data() + i);
  }
}

void cosines(double rate, int first, std::span<double> out) {
  for (std::size_t i = 0; i < out.size(); i += hn::Lanes(Doubles{})) {
    const Wide number = sample_numbers(Doubles{}, {first, 1}, i);
    hn::StoreU(hn::Cos(Doubles{}, hn::Mul(number, wide(rate))), Doubles{}, out.data() + i);
  }
}

std::size_t count_on_edges(std::span<const double> phases) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < phases.size(); i += hn::Lanes(Doubles{})) {
    const Wide quarters = hn::Mul(hn::LoadU(Doubles{}, phases.data() + i), wide(4 / tau));
    const auto is_near = hn::Lt(hn::Abs(off_whole(quarters)), wide(2e-8));
    count += hn::CountTrue(Doubles{}, hn::And(is_near, hn::FirstN(Doubles{}, std::min(phases.size() - i, padding))));
  }
  return count;
}

bool any_beyond(std::span<const double> phases, double limit) {
  for (std::size_t i = 0; i < phases.size(); i += hn::Lanes(Doubles{})) {
    const auto is_beyond = hn::Gt(hn::Abs(hn::LoadU(Doubles{}, phases.data() + i)), wide(limit));
    if (!hn::AllFalse(Doubles{}, hn::And(is_beyond, hn::FirstN(Doubles{}, std::min(phases.size() - i, padding)))))
      return true;
  }
  return false;
}

/// The phase is split in two (Veltkamp) and 1/τ in four, so that each product that matters is exact and can drop its
/// whole turns before they are summed.
void wrap_phases(std::span<double> phases) {
  for (std::size_t i = 0; i < phases.size(); i += hn::Lanes(Doubles{})) {
    const Wide phase = hn::LoadU(Doubles{}, phases.data() + i);
    const Wide spread = hn::Mul(phase, wide(0x1p27 + 1));
    const Wide high = hn::Sub(spread, hn::Sub(spread, phase));
    const Wide low = hn::Sub(phase, high);
    Wide turns = wide(0);
    for (const double part : {0x1.45f307p-3, -0x1.1b1bbe8p-30, -0x1.6b01ec8p-57, 0x1.5f47d4d377037p-84})
      turns = hn::Add(turns, hn::Add(off_whole(hn::Mul(high, wide(part))), off_whole(hn::Mul(low, wide(part)))));
    hn::StoreU(hn::Mul(turns, wide(tau)), Doubles{}, phases.data() + i);
  }
}

void apply_ramp(float start, float slope, std::span<float> levels) {
  for (std::size_t i = 0; i < levels.size(); i += hn::Lanes(Floats{})) {
    const Narrow gain = hn::MulAdd(sample_numbers(Floats{}, {0, 1}, i), narrow(slope), narrow(start));
    hn::StoreU(hn::Mul(hn::LoadU(Floats{}, levels.data() + i), gain), Floats{}, levels.data() + i);
  }
}

void apply_tremolo(float depth, float period, Steps steps, std::span<float> levels) {
  for (std::size_t i = 0; i < levels.size(); i += hn::Lanes(Floats{})) {
    const Narrow number = sample_numbers(Floats{}, steps, i);
    const Narrow into_period = hn::NegMulAdd(hn::Round(hn::Mul(number, narrow(1 / period))), narrow(period), number);
    const Narrow swing = hn::Sin(Floats{}, hn::Mul(into_period, narrow(static_cast<float>(tau / period))));
    const Narrow gain = hn::MulAdd(swing, narrow(depth), narrow(1 - depth));
    hn::StoreU(hn::Mul(hn::LoadU(Floats{}, levels.data() + i), gain), Floats{}, levels.data() + i);
  }
}

void add_echo(const float* earlier, float delay, float length, Steps steps, std::span<float> levels) {
  for (std::size_t i = 0; i < levels.size(); i += hn::Lanes(Floats{})) {
    const Narrow fade =
        hn::Min(hn::Mul(hn::Sub(narrow(length), sample_numbers(Floats{}, steps, i)), narrow(1 / delay)), narrow(1));
    const Narrow sum = hn::MulAdd(hn::LoadU(Floats{}, earlier + i), fade, hn::LoadU(Floats{}, levels.data() + i));
    hn::StoreU(hn::Mul(sum, narrow(0.5F)), Floats{}, levels.data() + i);
  }
}

void hold(std::span<const float> levels, std::size_t count, float* out) {
  for (const float level : levels) {
    for (std::size_t i = 0; i < count; i += hn::Lanes(Floats{})) hn::StoreU(narrow(level), Floats{}, out + i);
    out += count;
  }
}

float scrub(std::span<float> samples) {
  Narrow peak = narrow(0);
  for (std::size_t i = 0; i < samples.size(); i += hn::Lanes(Floats{})) {
    const Narrow raw = hn::LoadU(Floats{}, samples.data() + i);
    const Narrow sample = hn::IfThenZeroElse(hn::IsNaN(raw), raw);
    hn::StoreU(sample, Floats{}, samples.data() + i);
    peak = hn::Max(peak, hn::Abs(sample));
  }
  return hn::GetLane(hn::MaxOfLanes(Floats{}, peak));
}

}  // namespace knell::zzfx_kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell::zzfx_kernels {

HWY_EXPORT(jitter);
HWY_EXPORT(cosines);
HWY_EXPORT(count_on_edges);
HWY_EXPORT(any_beyond);
HWY_EXPORT(wrap_phases);
HWY_EXPORT(wave);
HWY_EXPORT(apply_ramp);
HWY_EXPORT(apply_tremolo);
HWY_EXPORT(add_echo);
HWY_EXPORT(hold);
HWY_EXPORT(scrub);

void jitter(int first, std::span<double> out) { HWY_DYNAMIC_DISPATCH(jitter)(first, out); }
void cosines(double rate, int first, std::span<double> out) { HWY_DYNAMIC_DISPATCH(cosines)(rate, first, out); }
std::size_t count_on_edges(std::span<const double> phases) { return HWY_DYNAMIC_DISPATCH(count_on_edges)(phases); }
bool any_beyond(std::span<const double> phases, double limit) {
  return HWY_DYNAMIC_DISPATCH(any_beyond)(phases, limit);
}
void wrap_phases(std::span<double> phases) { HWY_DYNAMIC_DISPATCH(wrap_phases)(phases); }
void wave(ZzfxShape shape, double curve, std::span<const double> phases, float* levels) {
  HWY_DYNAMIC_DISPATCH(wave)(shape, curve, phases, levels);
}
void apply_ramp(float start, float slope, std::span<float> levels) {
  HWY_DYNAMIC_DISPATCH(apply_ramp)(start, slope, levels);
}
void apply_tremolo(float depth, float period, Steps steps, std::span<float> levels) {
  HWY_DYNAMIC_DISPATCH(apply_tremolo)(depth, period, steps, levels);
}
void add_echo(const float* earlier, float delay, float length, Steps steps, std::span<float> levels) {
  HWY_DYNAMIC_DISPATCH(add_echo)(earlier, delay, length, steps, levels);
}
void hold(std::span<const float> levels, std::size_t count, float* out) {
  HWY_DYNAMIC_DISPATCH(hold)(levels, count, out);
}
float scrub(std::span<float> samples) { return HWY_DYNAMIC_DISPATCH(scrub)(samples); }

}  // namespace knell::zzfx_kernels
#endif
