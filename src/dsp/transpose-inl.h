// Included once for each instruction set, hence a toggling guard.
#if defined(KNELL_DSP_TRANSPOSE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KNELL_DSP_TRANSPOSE_INL_H_
#undef KNELL_DSP_TRANSPOSE_INL_H_
#else
#define KNELL_DSP_TRANSPOSE_INL_H_
#endif

#include "dsp/lanes-inl.h"

// Turns separate signals into vectors with one signal in each lane, and back, four frames at a time. Loads and stores
// move whole groups of four, so that every shuffle stays within 128 bits.

HWY_BEFORE_NAMESPACE();
namespace knell::dsp::HWY_NAMESPACE {

using FourFrames = Floats[4];

#if HWY_TARGET == HWY_SCALAR

/// `signal(lane)` points at the first of that lane's four frames.
template <class Signal>
HWY_INLINE void load_across(Signal signal, FourFrames& frames) {
  for (size_t i = 0; i < 4; ++i) frames[i] = load(signal(0) + i);
}

template <class Signal>
HWY_INLINE void store_across(FourFrames& frames, Signal signal) {
  for (size_t i = 0; i < 4; ++i) store(frames[i], signal(0) + i);
}

/// Adds the sum of each vector's lanes to one of four samples. The vectors are `stride` floats apart.
HWY_INLINE void add_lanes(const float* vectors, size_t stride, float* out) {
  for (size_t i = 0; i < 4; ++i) out[i] += vectors[i * stride];
}

#else

/// Four frames of every fourth signal from `first` on.
template <class Tag, class Signal>
HWY_INLINE hn::Vec<Tag> load_fours(Tag tag, Signal signal, size_t first) {
  if constexpr (hn::MaxLanes(Tag{}) == 4) {
    return hn::LoadU(tag, signal(first));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_fours(half, signal, first + hn::MaxLanes(half)), load_fours(half, signal, first));
  }
}

template <class Tag, class Signal>
HWY_INLINE void store_fours(Tag tag, hn::Vec<Tag> values, Signal signal, size_t first) {
  if constexpr (hn::MaxLanes(Tag{}) == 4) {
    hn::StoreU(values, tag, signal(first));
  } else {
    const hn::Half<Tag> half;
    store_fours(half, hn::LowerHalf(half, values), signal, first);
    store_fours(half, hn::UpperHalf(half, values), signal, first + hn::MaxLanes(half));
  }
}

/// Each square of four vectors by four lanes.
HWY_INLINE void transpose_fours(FourFrames& rows) {
  const FloatTag tag;
  const Floats even_early = hn::InterleaveLower(tag, rows[0], rows[2]),
               even_late = hn::InterleaveUpper(tag, rows[0], rows[2]);
  const Floats odd_early = hn::InterleaveLower(tag, rows[1], rows[3]),
               odd_late = hn::InterleaveUpper(tag, rows[1], rows[3]);
  rows[0] = hn::InterleaveLower(tag, even_early, odd_early);
  rows[1] = hn::InterleaveUpper(tag, even_early, odd_early);
  rows[2] = hn::InterleaveLower(tag, even_late, odd_late);
  rows[3] = hn::InterleaveUpper(tag, even_late, odd_late);
}

template <class Signal>
HWY_INLINE void load_across(Signal signal, FourFrames& frames) {
  HWY_UNROLL(4)
  for (size_t i = 0; i < 4; ++i) frames[i] = load_fours(FloatTag{}, signal, i);
  transpose_fours(frames);
}

template <class Signal>
HWY_INLINE void store_across(FourFrames& frames, Signal signal) {
  transpose_fours(frames);
  HWY_UNROLL(4)
  for (size_t i = 0; i < 4; ++i) store_fours(FloatTag{}, frames[i], signal, i);
}

template <class Tag>
HWY_INLINE void add_fours(Tag tag, hn::Vec<Tag> values, float* out) {
  if constexpr (hn::MaxLanes(Tag{}) == 4) {
    hn::StoreU(hn::Add(hn::LoadU(tag, out), values), tag, out);
  } else {
    const hn::Half<Tag> half;
    add_fours(half, hn::Add(hn::LowerHalf(half, values), hn::UpperHalf(half, values)), out);
  }
}

HWY_INLINE Floats add_neighbours(Floats a, Floats b) {
  return hn::Add(hn::InterleaveLower(FloatTag{}, a, b), hn::InterleaveUpper(FloatTag{}, a, b));
}

HWY_INLINE void add_lanes(const float* vectors, size_t stride, float* out) {
  const Floats even = add_neighbours(load(vectors), load(vectors + 2 * stride));
  const Floats odd = add_neighbours(load(vectors + stride), load(vectors + 3 * stride));
  add_fours(FloatTag{}, add_neighbours(even, odd), out);
}

#endif

}  // namespace knell::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
