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

/// `count` is a whole number of cache lines.
HWY_INLINE void copy_vectors(const float* from, size_t count, float* to) {
  constexpr size_t line = dsp::floats_per_cache_line;
  HWY_UNROLL(8)
  for (size_t i = 0; i < count; i += line) {
    HWY_UNROLL(16)
    for (size_t k = 0; k < line; k += lanes) store(load(from + i + k), to + i + k);
  }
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

HWY_INLINE void delay_held(const float* HWY_RESTRICT rows, const float* HWY_RESTRICT in, unsigned delay,
                           float* HWY_RESTRICT out) {
  constexpr size_t vectors = EarFeed::held_frames / lanes;
  const float* taps = rows + delay % DelayTaps::steps_per_sample * DelayTaps::row + 1;
  in -= delay / DelayTaps::steps_per_sample;
  Floats sum[vectors];
  HWY_UNROLL(16)
  for (int tap = 0; tap < DelayTaps::row - 1; ++tap) {
    HWY_UNROLL(16)
    for (size_t i = 0; i < vectors; ++i) {
      const Floats sample = load(in + i * lanes - tap);
      sum[i] = tap == 0 ? hn::Mul(sample, splat(taps[0])) : hn::MulAdd(sample, splat(taps[tap]), sum[i]);
    }
  }
  HWY_UNROLL(16)
  for (size_t i = 0; i < vectors; ++i) store(sum[i], out + i * lanes);
}

HWY_INLINE void delay_ear(const float* rows, const float* in, int from, int to, float* out) {
  if (from == 0 && to == 0) {
    copy_vectors(in - DelayTaps::latency, quantum, out);
    return;
  }
  // Steps of a 128th of a sample differ from a true glide by -50 dB at a fifth of the rate.
  constexpr int pieces_held = quantum / EarFeed::held_frames;
  if (std::abs(to - from) <= pieces_held * DelayTaps::steps_per_sample / 128) {
    for (int piece = 0; piece < pieces_held; ++piece) {
      const int delay = from + (to - from) * (2 * piece + 1) / (2 * pieces_held);
      const size_t at = piece * EarFeed::held_frames;
      delay_held(rows, in + at, static_cast<unsigned>(delay), out + at);
    }
    return;
  }
  // A fade across an eighth of a sample does no worse.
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
  HWY_UNROLL(4)
  for (size_t i = 0; i < 2 * EarTable::filter_count; i += lanes) {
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

/// Two filters and four vectors at a time, so that each load of a sample or a weight serves several sums.
template <bool Held>
HWY_INLINE void weigh_ear(std::span<const EarFeed* const> feeds, size_t ear, size_t filters,
                          const EarWeights (*held)[quantum / EarFeed::held_frames], float* lines) {
  constexpr size_t vectors = 4;
  for (size_t start = 0; start < quantum; start += vectors * lanes) {
    const Floats frames = hn::Add(load(counting_floats), splat(static_cast<float>(start)));
    for (size_t filter = ear * EarTable::filter_count; filter < ear * EarTable::filter_count + filters; filter += 2) {
      float* line = lines + filter * quantum + start;
      Floats sum[2][vectors];
      HWY_UNROLL(16)
      for (size_t i = 0; i < 2 * vectors; ++i)
        sum[i / vectors][i % vectors] = load(line + i / vectors * quantum + i % vectors * lanes);
      for (size_t f = 0; f < feeds.size(); ++f) {
        Floats in[vectors];
        HWY_UNROLL(16)
        for (size_t i = 0; i < vectors; ++i) in[i] = load(feeds[f]->ears[ear].data() + start + i * lanes);
        HWY_FENCE;  // Or g++ loads them twice.
        HWY_UNROLL(16)
        for (size_t k = 0; k < 2; ++k) {
          if constexpr (Held) {
            const EarWeights* steps = &held[f][start / EarFeed::held_frames];
            HWY_UNROLL(16)
            for (size_t i = 0; i < vectors; ++i)
              sum[k][i] = hn::MulAdd(in[i], splat(steps[i * lanes / EarFeed::held_frames][filter + k]), sum[k][i]);
          } else {
            const Floats slope = splat(feeds[f]->slope[filter + k]), step = hn::Mul(slope, splat(lanes));
            Floats weight = hn::MulAdd(frames, slope, splat(feeds[f]->from[filter + k]));
            HWY_UNROLL(16)
            for (size_t i = 0; i < vectors; ++i, weight = hn::Add(weight, step))
              sum[k][i] = hn::MulAdd(in[i], weight, sum[k][i]);
          }
        }
      }
      HWY_UNROLL(16)
      for (size_t i = 0; i < 2 * vectors; ++i)
        store(sum[i / vectors][i % vectors], line + i / vectors * quantum + i % vectors * lanes);
    }
  }
}

void weigh_feeds(std::span<const EarFeed> feeds, size_t filters, float* lines) {
  constexpr size_t steps = quantum / EarFeed::held_frames;
  const EarFeed *slow[most_feeds], *quick[most_feeds];
  alignas(64) EarWeights held[most_feeds][steps];
  size_t slow_count = 0, quick_count = 0;
  for (const EarFeed& feed : feeds) {
    if (!feed.is_slow) {
      quick[quick_count++] = &feed;
      continue;
    }
    HWY_UNROLL(16)
    for (size_t step = 0; step < steps; ++step) {
      const Floats middle = splat((static_cast<float>(step) + 0.5F) * EarFeed::held_frames);
      HWY_UNROLL(16)
      for (size_t i = 0; i < feed.from.size(); i += lanes)
        store(hn::MulAdd(load(&feed.slope[i]), middle, load(&feed.from[i])), &held[slow_count][step][i]);
    }
    slow[slow_count++] = &feed;
  }
  for (size_t ear = 0; ear < 2; ++ear) {
    if (slow_count > 0) weigh_ear<true>({slow, slow_count}, ear, filters, held, lines);
    if (quick_count > 0) weigh_ear<false>({quick, quick_count}, ear, filters, held, lines);
  }
}

}  // namespace knell::spatial::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knell::spatial {

HWY_EXPORT(load_feed);
HWY_EXPORT(glide_weights);
HWY_EXPORT(delay_ears);
HWY_EXPORT(weigh_feeds);

void load_feed(const float* in, std::span<float> history, EarFeed& feed) {
  HWY_DYNAMIC_DISPATCH(load_feed)(in, history.data(), history.size(), feed.samples);
}

void glide_weights(EarWeights& weights, const EarWeights& wanted, float share, EarFeed& feed) {
  HWY_DYNAMIC_DISPATCH(glide_weights)(weights, wanted, share, feed);
}

void delay_ears(const DelayTaps& taps, std::span<EarFeed> feeds) {
  HWY_DYNAMIC_DISPATCH(delay_ears)(taps.rows.data(), feeds.data(), feeds.size());
}

void weigh_feeds(std::span<const EarFeed> feeds, std::size_t filters, float* lines) {
  HWY_DYNAMIC_DISPATCH(weigh_feeds)(feeds, filters, lines);
}

}  // namespace knell::spatial
#endif
