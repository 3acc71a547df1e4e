#include "dsp/mix.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "knell/random.hpp"
#include "support/instruction_sets.hpp"

namespace knell::dsp {
namespace {

using MixStrips = test::OnEachInstructionSet;
INSTANTIATE_TEST_SUITE_P(Sets, MixStrips, test::instruction_sets(), test::name_of_set);

double value_at(Slope slope, std::size_t frame) {
  return std::lerp(double{slope.from}, double{slope.to}, static_cast<double>(frame) / quantum);
}

// Panned strips are filtered side by side if there are enough of them, and all others one at a time.
TEST_P(MixStrips, AnyNumberGivesWhatTheFiltersEquationDoes) {
  Random random{3};
  PannedMix panned_mix{};
  const auto any_slope = [&] { return Slope{random.uniform(), random.uniform()}; };
  for (std::size_t trial = 0; trial < 4 * std::size_t{40}; ++trial) {
    const std::size_t count = 1 + trial / 4;
    const bool shelved = trial % 2 == 1, glides = trial % 4 >= 2;
    std::array<Block, 3> planes;
    std::array<std::array<double, quantum>, 3> expected{};
    std::vector<Block> inputs(count);
    std::vector<std::array<Route, 3>> routes(count);
    std::vector<float> states(count);
    std::vector<double> last_outputs(count);
    std::vector<Strip> strips(count);
    std::vector<PannedStrip> panned;

    for (std::size_t i = 0; i < count; ++i) {
      // A send before the filter, then two speakers.
      constexpr std::array<std::size_t, 3> outlets{2, 0, 1};
      for (std::size_t k = 0; k < 3; ++k) routes[i][k] = {planes[outlets[k]].data(), any_slope()};
      const float pole = random.uniform(0.05F, 0.9F);
      ShelfSlope shelf{.pole = {pole, glides ? pole + 0.05F : pole}};
      if (shelved) shelf = {shelf.pole, any_slope(), any_slope()};
      double low = states[i] = random.uniform(-1, 1);
      for (std::size_t frame = 0; frame < quantum; ++frame) {
        const double in = inputs[i].samples[frame] = random.uniform(-1, 1);
        low = std::lerp(in, low, value_at(shelf.pole, frame));
        const double out = value_at(shelf.low, frame) * low + value_at(shelf.high, frame) * (in - low);
        for (std::size_t k = 0; k < 3; ++k)
          expected[outlets[k]][frame] += (k == 0 ? in : out) * value_at(routes[i][k].gain, frame);
      }
      last_outputs[i] = low;
      strips[i] = {inputs[i].data(), nullptr, &states[i], shelf, routes[i], 1};
      if (i % 10 == 3) continue;
      panned.push_back({inputs[i].data(), &states[i], routes[i][1].gain, routes[i][2].gain, shelf});
      strips[i] = {inputs[i].data(), nullptr, &states[i], {}, std::span{routes[i]}.first(1)};
    }
    mix_strips(strips);
    const std::size_t first_batch = std::min<std::size_t>(panned.size(), 17);
    panned_mix.add(std::span{panned}.first(first_batch), planes[0].data(), planes[1].data());
    panned_mix.add(std::span{panned}.subspan(first_batch), planes[0].data(), planes[1].data());
    panned_mix.finish(planes[0].data(), planes[1].data());

    // Side by side, a pole moves at every second frame.
    const double bound = glides ? 2e-3 : 2e-5;
    for (std::size_t i = 0; i < count; ++i) ASSERT_NEAR(states[i], last_outputs[i], bound) << trial;
    for (std::size_t plane = 0; plane < 3; ++plane)
      for (std::size_t frame = 0; frame < quantum; ++frame)
        ASSERT_NEAR(planes[plane].samples[frame], expected[plane][frame], bound * std::sqrt(static_cast<double>(count)))
            << trial;
  }
}

}  // namespace
}  // namespace knell::dsp
