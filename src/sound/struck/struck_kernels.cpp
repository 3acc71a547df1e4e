#include "sound/struck/struck_kernels.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sound/struck/struck_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dsp/one_pole-inl.h"

HWY_BEFORE_NAMESPACE();
namespace knell::struck_kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
namespace simd = dsp::HWY_NAMESPACE;
using simd::Floats;
using simd::FloatTag;
using simd::lanes;
using simd::load;
using simd::splat;
using simd::store;

/// A complex number in each lane.
struct Phasors {
  // Written out, since g++ does not give an implicit constructor the instruction set of the code around it.
  HWY_INLINE Phasors() : Phasors(splat(0), splat(0)) {}
  HWY_INLINE Phasors(Floats real_parts, Floats imaginary_parts) : real(real_parts), imaginary(imaginary_parts) {}

  Floats real, imaginary;
};

HWY_INLINE Phasors in_each_lane(std::complex<double> value) {
  return {splat(static_cast<float>(value.real())), splat(static_cast<float>(value.imag()))};
}

HWY_INLINE Phasors product(const Phasors& a, const Phasors& b) {
  return {hn::NegMulAdd(a.imaginary, b.imaginary, hn::Mul(a.real, b.real)),
          hn::MulAdd(a.imaginary, b.real, hn::Mul(a.real, b.imaginary))};
}

HWY_INLINE Phasors product_plus(const Phasors& a, const Phasors& b, const Phasors& c) {
  return {hn::NegMulAdd(a.imaginary, b.imaginary, hn::MulAdd(a.real, b.real, c.real)),
          hn::MulAdd(a.imaginary, b.real, hn::MulAdd(a.real, b.imaginary, c.imaginary))};
}

/// `first` · `ratio`^lane.
HWY_INLINE Phasors progression(std::complex<double> first, std::complex<double> ratio) {
  float real[lanes], imaginary[lanes];
  for (size_t lane = 0; lane < lanes; ++lane, first *= ratio) {
    real[lane] = static_cast<float>(first.real());
    imaginary[lane] = static_cast<float>(first.imag());
  }
  return {load(real), load(imaginary)};
}

/// `value`^`exponent`, for a power of two.
template <class Number>
Number raised(Number value, size_t exponent) {
  for (; exponent > 1; exponent /= 2) value *= value;
  return value;
}

void add_phasor(std::complex<double> phasor, std::complex<double> turn, std::span<float> out) {
  constexpr size_t together = 4;  // Each product waits on the one before, so several run side by side.
  Phasors phasors[together] = {progression(phasor, turn)};
  for (size_t k = 1; k < together; ++k) phasors[k] = product(phasors[k - 1], in_each_lane(raised(turn, lanes)));
  const Phasors stride = in_each_lane(raised(turn, together * lanes));
  for (size_t i = 0; i < out.size(); i += together * lanes) {
    HWY_UNROLL(4)
    for (size_t k = 0; k < together; ++k) {
      float* at = &out[i + k * lanes];
      store(hn::Add(load(at), phasors[k].imaginary), at);
      phasors[k] = product(phasors[k], stride);
    }
  }
}

/// y[n] = x[n] + pole · y[n-1] with a complex pole, as a scan like that of `HeldLowPass`.
class TurningPole {
 public:
  HWY_INLINE TurningPole(std::complex<double> pole, std::complex<double> state)
      : carry_weights_(progression(pole, pole)), state_(in_each_lane(state)) {
    for (int stage = 0; stage < simd::scan_stages; ++stage, pole *= pole)
      weights_[stage] = {simd::scan_weights(carry_weights_.real, stage),
                         simd::scan_weights(carry_weights_.imaginary, stage)};
    weights_[simd::scan_stages] = in_each_lane(pole);
  }

  /// The imaginary part of y.
  HWY_INLINE Floats next(Floats in) {
    Phasors sum{in, splat(0)};
    HWY_UNROLL(4)
    for (int stage = 0; stage < simd::scan_stages; ++stage) {
      const Phasors earlier{simd::earlier_lanes(sum.real, stage), simd::earlier_lanes(sum.imaginary, stage)};
      sum = product_plus(earlier, weights_[stage], sum);
    }
    const Floats out = product_plus(state_, carry_weights_, sum).imaginary;
    state_ =
        product_plus(state_, weights_[simd::scan_stages], {simd::last_lane(sum.real), simd::last_lane(sum.imaginary)});
    return out;
  }

  HWY_INLINE std::complex<double> state() const { return {hn::GetLane(state_.real), hn::GetLane(state_.imaginary)}; }

 private:
  Phasors weights_[simd::scan_stages + 1];  // For each stage, and then pole^lanes.
  Phasors carry_weights_;                   // pole^(lane + 1)
  Phasors state_;
};

void add_resonance(Resonator& resonator, std::span<const float> in, std::span<float> out) {
  TurningPole pole{resonator.turn, resonator.state};
  const Floats gain = splat(resonator.gain);
  for (size_t i = 0; i < in.size(); i += lanes)
    store(hn::MulAdd(pole.next(load(&in[i])), gain, load(&out[i])), &out[i]);
  resonator.state = pole.state();
}

void fill_grains(float chance, Random& random, std::span<float> out) {
  constexpr float between_grains = 0.04F;
  const double kept = std::exp(-4.0 * chance);  // A grain has mostly gone when the next one comes.
  const Floats decay = progression(kept, kept).real, stride = splat(static_cast<float>(raised(kept, lanes)));
  const auto size = static_cast<float>(out.size());
  float height = 1;
  for (size_t start = 0; start < out.size();) {
    const float wait = chance > 0 ? -std::log(1 - random.uniform()) / chance : size;
    const size_t end = std::min(start + 1 + static_cast<size_t>(std::min(wait, size)), out.size());
    Floats grain = hn::Mul(decay, splat(height * height - between_grains));
    for (size_t i = start; i < end; i += lanes, grain = hn::Mul(grain, stride)) {
      store(hn::Add(grain, splat(between_grains)), &out[i]);
    }
    height = random.uniform(0.3F, 1);
    start = end;
  }
}

void apply_noise(uint32_t seed, float kept, std::span<float> samples) {
  const hn::RebindToUnsigned<FloatTag> words;
  Floats level = progression(0x1p-31, kept).real;
  const Floats stride = splat(static_cast<float>(raised<double>(kept, lanes)));
  auto counter = hn::Add(hn::BitCast(words, simd::lane_numbers()), hn::Set(words, seed));
  for (size_t i = 0; i < samples.size(); i += lanes) {
    // The sample's number through MurmurHash3's finaliser (Appleby), so that no sample waits on another.
    auto bits = hn::Mul(counter, hn::Set(words, 0x9e3779b9U));
    bits = hn::Mul(hn::Xor(bits, hn::ShiftRight<16>(bits)), hn::Set(words, 0x85ebca6bU));
    bits = hn::Mul(hn::Xor(bits, hn::ShiftRight<13>(bits)), hn::Set(words, 0xc2b2ae35U));
    const Floats noise = hn::ConvertTo(FloatTag{}, hn::BitCast(simd::IntTag{}, bits));
    store(hn::Mul(load(&samples[i]), hn::Mul(noise, level)), &samples[i]);
    level = hn::Mul(level, stride);
    counter = hn::Add(counter, hn::Set(words, static_cast<uint32_t>(lanes)));
  }
}

void band_pass(BandPass& filter, std::span<float> samples) {
  const simd::HeldLowPass low{filter.low_pass_pole}, rumble{filter.high_pass_pole};
  const std::array gains{low.gain_left(), low.gain_left() * low.gain_left(), rumble.gain_left()};
  Floats states[gains.size()];
  for (size_t i = 0; i < gains.size(); ++i) states[i] = splat(filter.states[i] / gains[i]);
  for (size_t i = 0; i < samples.size(); i += simd::stretch_frames) {
    float* at = &samples[i];
    simd::Stretch stretch;
    HWY_UNROLL(16)
    for (size_t k = 0; k < simd::stretch_vectors; ++k) stretch[k] = load(at + k * lanes);
    low.run(stretch, states[0]);
    low.run(stretch, states[1]);
    HWY_UNROLL(16)
    for (size_t k = 0; k < simd::stretch_vectors; ++k)
      store(stretch[k] = hn::Mul(stretch[k], splat(gains[1])), at + k * lanes);
    rumble.run(stretch, states[2]);
    HWY_UNROLL(16)
    for (size_t k = 0; k < simd::stretch_vectors; ++k)
      store(hn::NegMulAdd(stretch[k], splat(gains[2]), load(at + k * lanes)), at + k * lanes);
  }
  for (size_t i = 0; i < gains.size(); ++i) filter.states[i] = hn::GetLane(states[i]) * gains[i];
}

float dot(std::span<const float> first, std::span<const float> second) {
  Floats sum = splat(0);
  for (size_t i = 0; i < first.size(); i += lanes) sum = hn::MulAdd(load(&first[i]), load(&second[i]), sum);
  return hn::GetLane(hn::SumOfLanes(FloatTag{}, sum));
}

void add_scaled(std::span<const float> from, float gain, std::span<float> to) {
  for (size_t i = 0; i < from.size(); i += lanes) store(hn::MulAdd(load(&from[i]), splat(gain), load(&to[i])), &to[i]);
}

void scale(float gain, std::span<float> samples) {
  for (size_t i = 0; i < samples.size(); i += lanes) store(hn::Mul(load(&samples[i]), splat(gain)), &samples[i]);
}

void round_peaks(std::span<float> samples) {
  for (size_t i = 0; i < samples.size(); i += lanes) {
    const Floats values = load(&samples[i]);
    store(hn::Div(values, hn::Sqrt(hn::MulAdd(values, values, splat(1)))), &samples[i]);
  }
}

}  // namespace knell::struck_kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell::struck_kernels {

HWY_EXPORT(add_phasor);
HWY_EXPORT(add_resonance);
HWY_EXPORT(fill_grains);
HWY_EXPORT(apply_noise);
HWY_EXPORT(band_pass);
HWY_EXPORT(dot);
HWY_EXPORT(add_scaled);
HWY_EXPORT(scale);
HWY_EXPORT(round_peaks);

void add_phasor(std::complex<double> phasor, std::complex<double> turn, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(add_phasor)(phasor, turn, out);
}

void add_resonance(Resonator& resonator, std::span<const float> in, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(add_resonance)(resonator, in, out);
}

void fill_grains(float chance, Random& random, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(fill_grains)(chance, random, out);
}

void apply_noise(std::uint32_t seed, float kept, std::span<float> samples) {
  HWY_DYNAMIC_DISPATCH(apply_noise)(seed, kept, samples);
}

void band_pass(BandPass& filter, std::span<float> samples) { HWY_DYNAMIC_DISPATCH(band_pass)(filter, samples); }

float dot(std::span<const float> first, std::span<const float> second) {
  return HWY_DYNAMIC_DISPATCH(dot)(first, second);
}

void add_scaled(std::span<const float> from, float gain, std::span<float> to) {
  HWY_DYNAMIC_DISPATCH(add_scaled)(from, gain, to);
}

void scale(float gain, std::span<float> samples) { HWY_DYNAMIC_DISPATCH(scale)(gain, samples); }
void round_peaks(std::span<float> samples) { HWY_DYNAMIC_DISPATCH(round_peaks)(samples); }

}  // namespace knell::struck_kernels
#endif
