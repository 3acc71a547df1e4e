#include "spatial/ear_kernels.hpp"

#include <algorithm>
#include <cstdlib>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "spatial/ear_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dsp/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace knell::spatial::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using dsp::quantum;
using dsp::HWY_NAMESPACE::counting_floats;
using dsp::HWY_NAMESPACE::Floats;
using dsp::HWY_NAMESPACE::lanes;
using dsp::HWY_NAMESPACE::load;
using dsp::HWY_NAMESPACE::Ramp;
using dsp::HWY_NAMESPACE::splat;
using dsp::HWY_NAMESPACE::store;

/// Sums kept in registers at a time: enough to hide the latency of a multiply-add.
constexpr size_t sums = 8;

/// The two may overlap if `to` comes first.
HWY_INLINE void copy_vectors(const float* from, size_t count, float* to) {
  for (size_t i = 0; i < count; i += lanes) store(load(from + i), to + i);
}

/// Fades between two delays that are at most a sample apart.
HWY_INLINE void delay_piece(const float* HWY_RESTRICT rows, const float* HWY_RESTRICT in, unsigned from, unsigned to,
                            size_t frames, float* HWY_RESTRICT out) {
  constexpr unsigned steps = DelayTaps::steps_per_sample;
  const unsigned whole = std::min(from, to) / steps;
  const auto taps_of = [&](unsigned delay) {
    return rows + delay % steps * DelayTaps::row + 1 + whole - delay / steps;
  };
  Floats taps[DelayTaps::row], changes[DelayTaps::row];
  HWY_UNROLL(16)
  for (int tap = 0; tap < DelayTaps::row; ++tap) {
    taps[tap] = splat(taps_of(from)[tap]);
    changes[tap] = hn::Sub(splat(taps_of(to)[tap]), taps[tap]);
  }
  Ramp shares{0, 1, frames};
  for (size_t i = 0; i < frames; i += lanes) {
    const Floats share = shares.next();
    Floats halves[2] = {splat(0), splat(0)};
    HWY_UNROLL(16)
    for (int tap = 0; tap < DelayTaps::row; ++tap) {
      Floats& sum = halves[tap % 2];
      sum = hn::MulAdd(load(in + i - whole - tap), hn::MulAdd(changes[tap], share, taps[tap]), sum);
    }
    store(hn::Add(halves[0], halves[1]), out + i);
  }
}

HWY_INLINE void delay_ear(const float* rows, const float* in, int from, int to, float* out) {
  if (from == 0 && to == 0) {
    copy_vectors(in - DelayTaps::latency, quantum, out);
    return;
  }
  // A fade across an eighth of a sample differs from a true glide by -50 dB at a fifth of the rate.
  int pieces = 1;
  size_t frames = quantum;
  while (pieces < DelayTaps::most_pieces && std::abs(to - from) > pieces * DelayTaps::steps_per_sample / 8) {
    pieces *= 2;
    frames /= 2;
  }
  const auto delay_at = [&](size_t frame) { return (from * (quantum - frame) + to * frame) / quantum; };
  for (size_t i = 0; i < quantum; i += frames) {
    delay_piece(rows, in + i, static_cast<unsigned>(delay_at(i)), static_cast<unsigned>(delay_at(i + frames)), frames,
                out + i);
  }
}

void load_feed(const float* in, float* history, size_t kept, float* samples) {
  copy_vectors(history, kept, samples - kept);
  copy_vectors(in, quantum, samples);
  copy_vectors(samples + quantum - kept, kept, history);
}

void glide_weights(EarWeights& weights, const EarWeights& wanted, float share, EarFeed& feed) {
  for (size_t i = 0; i < weights.size(); i += lanes) {
    const Floats now = load(&weights[i]), change = hn::Mul(hn::Sub(load(&wanted[i]), now), splat(share));
    store(now, &feed.from[i]);
    store(hn::Mul(change, splat(1.0F / quantum)), &feed.slope[i]);
    store(hn::Add(now, change), &weights[i]);
  }
}

void delay_ears(const float* rows, EarFeed* feeds, size_t count) {
  for (EarFeed* feed = feeds; feed != feeds + count; ++feed) {
    // Taking the nearer ear first keeps the branches predictable.
    const size_t nearer = feed->delay_to[0] > 0 ? 1 : 0;
    for (const size_t ear : {nearer, 1 - nearer}) {
      delay_ear(rows, feed->samples, feed->delay_from[ear], feed->delay_to[ear], feed->ears[ear].data());
    }
  }
}

void weigh_ear(const EarFeed* feeds, size_t count, size_t ear, const FilterLines& lines) {
  for (size_t start = 0; start < quantum; start += sums * lanes) {
    const Floats frames = hn::Add(load(counting_floats), splat(static_cast<float>(start)));
    for (size_t filter = 0; filter < lines.count; ++filter) {
      float* line = lines.first + filter * lines.stride() + lines.taps + start;
      const size_t index = ear * EarTable::filter_count + filter;
      Floats sum[sums];
      HWY_UNROLL(16)
      for (size_t i = 0; i < sums; ++i) sum[i] = load(line + i * lanes);
      for (const EarFeed* feed = feeds; feed != feeds + count; ++feed) {
        const float* in = feed->ears[ear].data() + start;
        const Floats slope = splat(feed->slope[index]), step = hn::Mul(slope, splat(lanes));
        Floats weight = hn::MulAdd(frames, slope, splat(feed->from[index]));
        HWY_UNROLL(16)
        for (size_t i = 0; i < sums; ++i) {
          sum[i] = hn::MulAdd(load(in + i * lanes), weight, sum[i]);
          weight = hn::Add(weight, step);
        }
      }
      HWY_UNROLL(16)
      for (size_t i = 0; i < sums; ++i) store(sum[i], line + i * lanes);
    }
  }
}

/// Taps that are one vector apart read the same inputs, so taking them in pairs halves the unaligned loads.
HWY_INLINE void convolve_line(const float* in, const float* filter, size_t taps, Floats (&sum)[sums]) {
  for (size_t group = 0; group < taps; group += 2 * lanes) {
    for (size_t tap = group; tap < group + lanes; ++tap) {
      const Floats early = splat(filter[tap]), late = splat(filter[tap + lanes]);
      Floats older = load(in - tap - lanes);
      HWY_UNROLL(16)
      for (size_t i = 0; i < sums; ++i) {
        // Adding zero keeps g++ from loading it again for its second use.
        const Floats newer = hn::Add(load(in - tap + i * lanes), splat(0));
        sum[i] = hn::MulAdd(newer, early, hn::MulAdd(older, late, sum[i]));
        older = newer;
      }
    }
  }
}

void convolve_ear(const FilterLines& lines, const float* filters, float* out) {
  for (size_t start = 0; start < quantum; start += sums * lanes) {
    Floats sum[sums];
    HWY_UNROLL(16)
    for (Floats& part : sum) part = splat(0);
    for (size_t filter = 0; filter < lines.count; ++filter) {
      const float* in = lines.first + filter * lines.stride() + lines.taps + start;
      convolve_line(in, filters + filter * lines.taps, lines.taps, sum);
    }
    HWY_UNROLL(16)
    for (size_t i = 0; i < sums; ++i) store(hn::Add(sum[i], load(out + start + i * lanes)), out + start + i * lanes);
  }
  for (size_t filter = 0; filter < lines.count; ++filter) {
    float* line = lines.first + filter * lines.stride();
    copy_vectors(line + quantum, lines.taps, line);
    for (size_t i = 0; i < quantum; i += lanes) store(splat(0), line + lines.taps + i);
  }
}

}  // namespace knell::spatial::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell::spatial {

HWY_EXPORT(load_feed);
HWY_EXPORT(glide_weights);
HWY_EXPORT(delay_ears);
HWY_EXPORT(weigh_ear);
HWY_EXPORT(convolve_ear);

void load_feed(const float* in, std::span<float> history, EarFeed& feed) {
  HWY_DYNAMIC_DISPATCH(load_feed)(in, history.data(), history.size(), feed.samples);
}

void glide_weights(EarWeights& weights, const EarWeights& wanted, float share, EarFeed& feed) {
  HWY_DYNAMIC_DISPATCH(glide_weights)(weights, wanted, share, feed);
}

void delay_ears(const DelayTaps& taps, std::span<EarFeed> feeds) {
  HWY_DYNAMIC_DISPATCH(delay_ears)(taps.rows.data(), feeds.data(), feeds.size());
}

void weigh_ear(std::span<const EarFeed> feeds, std::size_t ear, const FilterLines& lines) {
  HWY_DYNAMIC_DISPATCH(weigh_ear)(feeds.data(), feeds.size(), ear, lines);
}

void convolve_ear(const FilterLines& lines, const float* filters, float* out) {
  HWY_DYNAMIC_DISPATCH(convolve_ear)(lines, filters, out);
}

}  // namespace knell::spatial
#endif
