// Included once for each instruction set, hence a toggling guard.
#if defined(KNELL_DSP_RESAMPLE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KNELL_DSP_RESAMPLE_INL_H_
#undef KNELL_DSP_RESAMPLE_INL_H_
#else
#define KNELL_DSP_RESAMPLE_INL_H_
#endif

#include <hwy/cache_control.h>

#include "dsp/interpolator_taps.hpp"
#include "dsp/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace knell::dsp::HWY_NAMESPACE {

/// One vector of outputs. Lane i lies `u[i]` from midway between `source[picks[i]]` and the frame after it.
template <class Taps>
HWY_INLINE Floats interpolate_lanes(const float* source, LaneIndices picks, Floats u) {
  Floats terms[Taps::terms];
  HWY_UNROLL(16)
  for (int pair = 0; pair < Taps::pairs; ++pair) {
    const Floats after = load(source + 1 + pair), before = load(source - pair);
    HWY_FENCE;  // Or g++ loads each twice, and loads that straddle cache lines are what this loop has least of.
    const Floats folded[2] = {hn::Add(after, before), hn::Sub(after, before)};
    HWY_UNROLL(16)
    for (int term = 0; term < Taps::terms; ++term) {
      const Floats weight = splat(Taps::weights[term][pair]);
      terms[term] = pair == 0 ? hn::Mul(folded[term % 2], weight) : hn::MulAdd(folded[term % 2], weight, terms[term]);
    }
  }
  // The polynomials are made for each source frame and then picked, since there are fewer terms than taps.
  HWY_UNROLL(16)
  for (Floats& term : terms) term = hn::TableLookupLanes(term, picks);
  // Even and odd powers apart, which halves the chain of operations that wait on each other.
  const Floats squared = hn::Mul(u, u);
  HWY_UNROLL(16)
  for (int term = Taps::terms - 3; term >= 0; --term) terms[term] = hn::MulAdd(terms[term + 2], squared, terms[term]);
  return hn::MulAdd(terms[1], u, terms[0]);
}

/// out[i] is `source` at `position + i * step`, both in 32.32 fixed point, for a step of up to 4. It reads
/// `Taps::pairs` frames to either side, and both reads and writes overrun by up to a vector.
template <class Taps>
HWY_INLINE void interpolate(const float* HWY_RESTRICT source, uint64_t position, uint64_t step, float* HWY_RESTRICT out,
                            size_t frames) {
  const IntTag ints;
  // Only outputs whose sources fit in one vector are good; the next store overwrites the rest.
  constexpr uint64_t one = uint64_t{1} << 32U;
  const size_t good = step <= one ? lanes : static_cast<size_t>((lanes - 1) * one / step) + 1;
  // Lanes count in 9.23 fixed point, so that the fraction's bits are those of a float between 1 and 2.
  const Ints offsets = hn::Mul(lane_numbers(), hn::Set(ints, static_cast<int32_t>(step >> 9U)));
  const size_t ahead = static_cast<size_t>((frames * step) >> 32U) + 2 * lanes;
  for (size_t i = 0; i < frames; i += good, position += good * step) {
    const Ints at = hn::Add(offsets, hn::Set(ints, static_cast<int32_t>(static_cast<uint32_t>(position) >> 9U)));
    const Ints picks = hn::And(hn::ShiftRight<23>(at), hn::Set(ints, static_cast<int32_t>(lanes - 1)));
    const Ints fraction = hn::Or(hn::And(at, hn::Set(ints, 0x7fffff)), hn::Set(ints, 0x3f800000));
    const Floats u = hn::Sub(hn::BitCast(FloatTag{}, fraction), splat(1.5F));
    hwy::Prefetch(source + (position >> 32U) + ahead);  // The next quantum's, a little at a time.
    store(interpolate_lanes<Taps>(source + (position >> 32U), hn::IndicesFromVec(FloatTag{}, picks), u), out + i);
  }
}

}  // namespace knell::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
