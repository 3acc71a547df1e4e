#include "dsp/two_pole.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "knell/math.hpp"

namespace knell::dsp {
namespace {

constexpr float butterworth_damping = std::numbers::sqrt2_v<float>;

float warp(float frequency) { return std::tan(std::numbers::pi_v<float> * frequency); }

}  // namespace

TwoPoleShape TwoPoleShape::low_pass(float cutoff, float wet) {
  return {warp(cutoff), butterworth_damping, 1 - wet, 0, wet};
}

TwoPoleShape TwoPoleShape::high_pass(float cutoff, float wet) {
  return {warp(cutoff), butterworth_damping, 1, -butterworth_damping * wet, -wet};
}

TwoPoleShape TwoPoleShape::bell(float centre, float gain_db, float q) {
  const float root = gain_from_db(gain_db / 2), damping = 1 / (q * root);
  return {warp(centre), damping, 1, damping * (root * root - 1), 0};
}

TwoPoleShape TwoPoleShape::low_shelf(float middle, float gain_db, float q) {
  const float root = gain_from_db(gain_db / 2);
  return {warp(middle) / std::sqrt(root), 1 / q, 1, (root - 1) / q, root * root - 1};
}

TwoPoleShape TwoPoleShape::high_shelf(float middle, float gain_db, float q) {
  const float root = gain_from_db(gain_db / 2);
  return {warp(middle) * std::sqrt(root), 1 / q, root * root, (1 - root) * root / q, 1 - root * root};
}

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the loop fills them all.
TwoPoleSweep::TwoPoleSweep(const TwoPoleShape& from, const TwoPoleShape& to, std::size_t hold) {
  // The copies tell the compiler that nothing overlaps, so that it makes vector code.
  const TwoPoleShape first = from, last = to;
  const float per_frame = 1 / static_cast<float>(quantum - hold);
  for (int i = 0; i < static_cast<int>(quantum); ++i) {
    const float share = static_cast<float>(std::max(0, i - static_cast<int>(hold))) * per_frame;
    const auto at = [&](float TwoPoleShape::* part) { return first.*part + (last.*part - first.*part) * share; };
    const float warped = at(&TwoPoleShape::warped);
    warped_[i] = warped;
    norm_[i] = 1 / (1 + warped * (warped + at(&TwoPoleShape::damping)));
    input_[i] = at(&TwoPoleShape::input);
    band_[i] = at(&TwoPoleShape::band);
    low_[i] = at(&TwoPoleShape::low);
  }
}

template <std::size_t Count>
void TwoPoleSweep::run(float* const* channels, State* states) const {
  std::array<State, Count> now;
  std::copy_n(states, Count, now.begin());
  for (std::size_t i = 0; i < quantum; ++i) {
    const float warped = warped_[i], norm = norm_[i];
    const auto step = [&](float& sample, State& state) {
      const float band = norm * state.band + norm * warped * (sample - state.low);
      const float rise = warped * band, low = state.low + rise;
      state = {band + band - state.band, low + rise};
      sample = input_[i] * sample + band_[i] * band + low_[i] * low;
    };
    step(channels[0][i], now[0]);
    if constexpr (Count == 2) step(channels[1][i], now[1]);
  }
  std::ranges::copy(now, states);
}

void TwoPoleSweep::process(std::span<float* const> channels, std::span<State> states) const {
  for (std::size_t i = 0; i + 1 < channels.size(); i += 2) run<2>(&channels[i], &states[i]);
  if (channels.size() % 2 != 0) run<1>(&channels.back(), &states[channels.size() - 1]);
}

}  // namespace knell::dsp
