#include "dsp/oversample_kernels.hpp"

#include <hwy/cache_control.h>

#include "dsp/block.hpp"
#include "dsp/interpolator_taps.hpp"
#include "dsp/mix.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/oversample_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dsp/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace knell::dsp::HWY_NAMESPACE {

void upsample(const float* in, std::span<const float> taps, float* HWY_RESTRICT out, size_t frames) {
  // Two vectors at once share each tap's load, and the even and odd outputs share each frame's.
  for (size_t i = 0; i < frames; i += 2 * lanes) {
    Floats even[2], odd[2], after[2];
    HWY_UNROLL(16)
    for (size_t half = 0; half < 2; ++half) {
      const Floats own = load(in + i + half * lanes);
      after[half] = load(in + i + half * lanes + 1);
      even[half] = hn::Mul(own, splat(taps[0]));
      odd[half] = hn::Mul(hn::Add(own, after[half]), splat(taps[1]));
    }
    for (size_t k = 1; k < taps.size() / 2; ++k) {
      const Floats even_tap = splat(taps[2 * k]), odd_tap = splat(taps[2 * k + 1]);
      HWY_UNROLL(16)
      for (size_t half = 0; half < 2; ++half) {
        const Floats before = load(in + i + half * lanes - k), next = load(in + i + half * lanes + k + 1);
        HWY_FENCE;  // Or g++ loads them twice.
        even[half] = hn::MulAdd(hn::Add(before, after[half]), even_tap, even[half]);
        odd[half] = hn::MulAdd(hn::Add(before, next), odd_tap, odd[half]);
        after[half] = next;
      }
    }
    HWY_UNROLL(16)
    for (size_t half = 0; half < 2; ++half)
      hn::StoreInterleaved2(even[half], odd[half], FloatTag{}, out + 2 * (i + half * lanes));
  }
}

void scale_to_shorts(const float* in, size_t count, float gain, int16_t* out) {
  const hn::Rebind<int16_t, IntTag> shorts;
  for (size_t i = 0; i < count; i += lanes)
    hn::StoreU(hn::DemoteTo(shorts, hn::NearestInt(hn::Mul(load(in + i), splat(gain)))), shorts, out + i);
}

#if HWY_TARGET == HWY_SCALAR

void interpolate_oversampled(std::span<const OversampledJob> jobs) {
  for (const OversampledJob& job : jobs) {
    uint64_t position = job.fraction;
    for (size_t i = 0; i < quantum; ++i, position += job.step) {
      const int16_t* at = job.source + (position >> 32U);
      const float u = static_cast<float>(static_cast<uint32_t>(position)) * 0x1p-31F - 1;
      float sum = 0;
      for (int pair = 0; pair < 2; ++pair) {
        const auto weight = [&](int term) { return static_cast<float>(FourTaps::weights[term][pair]); };
        sum += (weight(0) + weight(2) * u * u) * static_cast<float>(at[1 + pair] + at[-pair]) +
               (weight(1) + weight(3) * u * u) * u * static_cast<float>(at[1 + pair] - at[-pair]);
      }
      job.out[i] = sum * job.scale * 0x1p-15F;
    }
  }
}

#else

using ShortTag = hn::Repartition<int16_t, IntTag>;
using Shorts = hn::Vec<ShortTag>;

/// A term's weights for the two taps on one side of a position: the far one in each lane's low half, the near in its
/// high.
HWY_INLINE Shorts weights_of(int term) {
  const auto& [near, far] = FourTaps::weights[term];
  return hn::OddEven(hn::Set(ShortTag{}, near), hn::Set(ShortTag{}, far));
}

using ByteTag = hn::Repartition<uint8_t, IntTag>;

/// Each lane's bytes A, B, C and D, in that order.
template <uint8_t A, uint8_t B, uint8_t C, uint8_t D, class Vector>
HWY_INLINE Shorts shuffled(Vector values) {
  alignas(16) static constexpr uint8_t order[16] = {A,     B,     C,     D,     A + 4,  B + 4,  C + 4,  D + 4,
                                                    A + 8, B + 8, C + 8, D + 8, A + 12, B + 12, C + 12, D + 12};
  return hn::BitCast(ShortTag{},
                     hn::TableLookupBytes(hn::BitCast(ByteTag{}, values), hn::LoadDup128(ByteTag{}, order)));
}

HWY_INLINE Shorts in_each_lane(int32_t both_halves) { return hn::BitCast(ShortTag{}, hn::Set(IntTag{}, both_halves)); }

/// The two samples on either side of each lane's position, in the order of `weights_of()`.
struct Neighbours {
  Shorts before, after;
};

// `neighbours()` takes positions from `source` in 16.16 fixed point, whose whole part is at most `highest_index`. It
// has a form for each size of vector, by the finest shuffle that can reach across it.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3

constexpr uint64_t highest_index = 60;
HWY_INLINE Neighbours neighbours(const int16_t* source, Ints at) {
  const Shorts index = shuffled<2, 3, 2, 3>(at);
  const Shorts low = hn::LoadU(ShortTag{}, source - 1), high = hn::LoadU(ShortTag{}, source + 31);
  // Highway has this only from 1.0.5, as TwoTablesLookupLanes.
  return {{_mm512_permutex2var_epi16(low.raw, hn::Add(index, in_each_lane(0x1'0000)).raw, high.raw)},
          {_mm512_permutex2var_epi16(low.raw, hn::Add(index, in_each_lane(0x2'0003)).raw, high.raw)}};
}

#elif HWY_MAX_BYTES == 16

constexpr uint64_t highest_index = 6;
HWY_INLINE Neighbours neighbours(const int16_t* source, Ints at) {
  const Shorts index = shuffled<2, 2, 2, 2>(at), byte = hn::Add(index, index);
  return {hn::TableLookupBytes(hn::LoadU(ShortTag{}, source - 1), hn::Add(byte, in_each_lane(0x0302'0100))),
          hn::TableLookupBytes(hn::LoadU(ShortTag{}, source + 1), hn::Add(byte, in_each_lane(0x0100'0302)))};
}

#else

// A lane takes two samples at once, from one of two loads by whether its index is odd.
constexpr uint64_t highest_index = 2 * lanes - 1;
HWY_INLINE Neighbours neighbours(const int16_t* source, Ints at) {
  const LaneIndices half_index = hn::IndicesFromVec(FloatTag{}, hn::ShiftRight<17>(at));
  const auto pick = [&](const int16_t* from) HWY_ATTR {
    return hn::BitCast(IntTag{},
                       hn::TableLookupLanes(hn::BitCast(FloatTag{}, hn::LoadU(ShortTag{}, from)), half_index));
  };
  const Ints odd = hn::ShiftLeft<15>(at);
  return {hn::BitCast(ShortTag{}, hn::IfNegativeThenElse(odd, pick(source), pick(source - 1))),
          shuffled<2, 3, 0, 1>(hn::IfNegativeThenElse(odd, pick(source + 2), pick(source + 1)))};
}

#endif

void interpolate_oversampled(std::span<const OversampledJob> jobs) {
  const IntTag ints;
  constexpr size_t vectors_per_line = floats_per_cache_line / lanes;
  const Shorts w0 = weights_of(0), w1 = weights_of(1), w2 = weights_of(2), w3 = weights_of(3);

  // All together, so that the slow look-ups of new pages of memory overlap.
  for (const OversampledJob& job : jobs) {
    hwy::Prefetch(job.next);
    hwy::Prefetch(job.next + 2 * quantum);
  }
  for (const OversampledJob& job : jobs) {
    const int16_t* HWY_RESTRICT source = job.source;
    float* HWY_RESTRICT out = job.out;
    // Only outputs whose sources fit in one vector are good; the next store overwrites the rest.
    constexpr uint64_t widest = highest_index << 32U;
    size_t good = lanes;
    while (job.step * (good - 1) > widest) --good;
    // A quantum is counted in 16.16 fixed point. Positions stay odd, so that the square of u cannot overflow.
    const auto stride = static_cast<size_t>((good * job.step + (1U << 16U)) >> 17U << 1U);
    size_t position = job.fraction >> 16U | 1U;
    const Ints exact = hn::Mul(lane_numbers(), hn::Set(ints, static_cast<int32_t>(job.step >> 8U)));
    const Ints offsets =
        hn::Min(hn::ShiftLeft<1>(hn::ShiftRight<9>(exact)), hn::Set(ints, static_cast<int32_t>(widest >> 16U)));
    // The fractions wrap round by themselves in 16 bits.
    const Shorts fraction_stride = in_each_lane(static_cast<int32_t>(stride & 0xffffU));
    const Shorts u_stride = shuffled<0, 1, 0, 1>(fraction_stride);
    Shorts fraction = in_each_lane(static_cast<int32_t>(position));
    Shorts u =
        hn::Xor(shuffled<0, 1, 0, 1>(hn::Add(offsets, hn::BitCast(ints, fraction))), hn::Set(ShortTag{}, INT16_MIN));
    const Floats scale = splat(job.scale * 0x1p-15F);
    const int16_t* next = job.next + 2 * floats_per_cache_line;

    const float* const end = out + quantum;
    do {
      // Sixteen outputs read about a cache line.
      hwy::Prefetch(next + (position >> 16U));
      HWY_UNROLL(16)
      for (size_t k = 0; k < vectors_per_line; ++k) {
        const Shorts squared = hn::MulFixedPoint15(u, u);
        const Shorts even = hn::Add(w0, hn::MulFixedPoint15(w2, squared));
        const Shorts odd = hn::MulFixedPoint15(u, hn::Add(w1, hn::MulFixedPoint15(w3, squared)));
        const auto [before, after] =
            neighbours(source + (position >> 16U), hn::Add(offsets, hn::BitCast(ints, fraction)));
        u = hn::Add(u, u_stride);
        fraction = hn::Add(fraction, fraction_stride);

        Ints rest = hn::Zero(ints);
        Ints sum = hn::ReorderWidenMulAccumulate(ints, before, hn::Sub(even, odd), hn::Zero(ints), rest);
        sum = hn::ReorderWidenMulAccumulate(ints, after, hn::Add(even, odd), sum, rest);
        store(hn::Mul(hn::ConvertTo(FloatTag{}, hn::RearrangeToOddPlusEven(sum, rest)), scale), out);
        out += good;
        position += stride;
      }
      HWY_FENCE;  // Or g++ merges the two loops, and unrolls neither.
    } while (out < end);
  }
}

#endif

}  // namespace knell::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell::dsp {

HWY_EXPORT(upsample);
HWY_EXPORT(scale_to_shorts);
HWY_EXPORT(interpolate_oversampled);

void upsample(const float* in, std::span<const float> taps, float* out, std::size_t frames) {
  HWY_DYNAMIC_DISPATCH(upsample)(in, taps, out, frames);
}

float quantize(std::span<const float> samples, std::int16_t* out) {
  // The least keeps the gain finite.
  const float peak = std::max(measure(samples).peak, 1e-20F);
  HWY_DYNAMIC_DISPATCH(scale_to_shorts)(samples.data(), samples.size(), INT16_MAX / peak, out);
  return peak / INT16_MAX;
}

void interpolate_oversampled(std::span<const OversampledJob> jobs) {
  HWY_DYNAMIC_DISPATCH(interpolate_oversampled)(jobs);
}

}  // namespace knell::dsp
#endif
