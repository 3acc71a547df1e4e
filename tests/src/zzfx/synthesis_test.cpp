#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <limits>
#include <sstream>

#include "knell/random.hpp"
#include "knell/zzfx.hpp"
#include "plain_model.hpp"
#include "support/files.hpp"
#include "support/instruction_sets.hpp"
#include "support/measure.hpp"

namespace knell::test {
namespace {

constexpr double zzfx_tolerance = 1e-5, chromium_tolerance = 5e-7;

/// The rows of a table whose second column is a list of parameters.
std::vector<std::vector<std::string>> parameter_rows(const std::filesystem::path& file) {
  std::vector<std::vector<std::string>> rows;
  std::ifstream text{file};
  for (std::string line; std::getline(text, line);) {
    std::vector<std::string> cells;
    std::istringstream parts{line};
    for (std::string cell; std::getline(parts, cell, '\t');) cells.push_back(cell);
    if (cells.at(1).starts_with('[')) rows.push_back(cells);
  }
  return rows;
}

Signal synthesized(const ZzfxParams& params) {
  Result<Samples> samples = synthesize_zzfx(params);
  EXPECT_TRUE(samples) << write_zzfx_line(params) << ": " << samples.error().message;
  return samples ? std::move(samples->interleaved) : Signal{};
}

std::string synthesis_error(const ZzfxParams& params) {
  const Result<Samples> samples = synthesize_zzfx(params);
  return samples ? "" : samples.error().message;
}

void expect_like_plain_model(const ZzfxParams& params) {
  const Signal plain = plain_zzfx(params);
  if (peak(plain) > 30 * std::abs(params.volume) && synthesis_error(params).starts_with("the filter overflows")) return;
  const Signal made = synthesized(params);
  ASSERT_EQ(made.size(), plain.size()) << write_zzfx_line(params);
  // Far above full scale, a float's own steps are wider than the tolerance.
  EXPECT_LE(largest_difference(made, plain), zzfx_tolerance * std::max(1.0, peak(plain) / 10))
      << write_zzfx_line(params);
}

/// Round numbers, which land on the waves' edges, and odd signs, far more often than real lines have them.
ZzfxParams awkward_params(Random& random) {
  ZzfxParams params;
  const auto maybe = [&](double& target, std::initializer_list<double> values) {
    if (random.chance(0.5F)) target = values.begin()[random.below(static_cast<std::uint32_t>(values.size()))];
  };
  maybe(params.volume, {0, 0.2, 3, -1});
  maybe(params.frequency, {0, 1, 441, 1575, 11025, 19000, -300, 733.7});
  maybe(params.attack, {1e-6, 0.01, 0.033, -0.01});
  maybe(params.decay, {0.001, 0.02, -0.005});
  maybe(params.sustain, {0.01, 0.07, -0.01});
  maybe(params.release, {0, 0.0001, 0.05});
  maybe(params.sustain_volume, {0, 0.3, 2, -0.5});
  params.shape = random.below(6);
  maybe(params.shape_curve, {0, 0.05, 0.3, 0.6, 2, 14});
  maybe(params.slide, {-200, -3, 0.5, 90});
  maybe(params.delta_slide, {-400, 7});
  maybe(params.pitch_jump, {-441, 100, 882});
  maybe(params.pitch_jump_time, {-1, 0.00003, 0.01, 0.05});
  maybe(params.repeat_time, {0.00003, 0.001, 0.01, -0.03});
  maybe(params.noise, {0.1, -2, 300});
  maybe(params.modulation, {10, 100, 441, -63, 17.3, 20000});
  maybe(params.bit_crush, {0.01, 0.02, 0.29, -0.1, 7, 300});
  maybe(params.delay, {0.00001, 0.0005, 0.01, 0.07, -0.01, -0.07});
  maybe(params.tremolo, {0.5, 1});
  maybe(params.filter, {-9000, -300, 20, 2000});
  return params;
}

class ZzfxOnEachInstructionSet : public OnEachInstructionSet {};
INSTANTIATE_TEST_SUITE_P(, ZzfxOnEachInstructionSet, instruction_sets(), name_of_set);

// To make the figures again: node tools/zzfx/peer.js figures tests/src/zzfx/reference.tsv
TEST_P(ZzfxOnEachInstructionSet, MatchesTheReferenceFigures) {
  const auto rows = parameter_rows(KNELL_SOURCE_DIR "/tests/src/zzfx/reference.tsv");
  ASSERT_GE(rows.size(), 40U);
  for (const auto& row : rows) {
    const Signal made = synthesized(read_zzfx_line(row[1])->params);
    ASSERT_EQ(made.size(), std::stoul(row.at(2))) << row[0];
    std::istringstream figures{row.at(3)};
    for (std::size_t at = 0; at < made.size(); at += 64) {
      double figure = 0;
      ASSERT_TRUE(figures >> figure);
      ASSERT_NEAR(made[at], figure * 1e-7, zzfx_tolerance) << row[0] << ", sample " << at;
    }
  }
}

TEST_P(ZzfxOnEachInstructionSet, MatchesChromiumOnEveryPublicLine) {
  KNELL_SKIP_WITHOUT_CORPUS();
  const auto rows = parameter_rows(corpus_path("zzfx/lines.tsv"));
  ASSERT_GT(rows.size(), 1000U);
  double worst = 0;
  for (const auto& row : rows) {
    const Signal made = synthesized(read_zzfx_line(row[1])->params);
    ASSERT_EQ(made.size(), std::stoul(row[2])) << row[1];
    EXPECT_NEAR(rms(made), std::stod(row[3]), chromium_tolerance) << row[1];
    std::istringstream figures{row[4]};
    for (std::size_t k = 0; k < 16; ++k) {
      double figure = 0;
      ASSERT_TRUE(figures >> figure);
      worst = std::max(worst, std::abs(made[(2 * k + 1) * made.size() / 32] - figure));
    }
    ASSERT_LE(worst, chromium_tolerance) << row[1];
  }
  RecordProperty("worst_error_in_billionths", static_cast<int>(worst * 1e9));
}

TEST_P(ZzfxOnEachInstructionSet, MatchesThePlainModelOnAwkwardParameters) {
  Random random{7};
  for (int round = 0; round < 800 && !HasFailure(); ++round) expect_like_plain_model(awkward_params(random));
}

TEST(ZzfxSynthesis, EverySampleOfThePublicLinesMatchesThePlainModel) {
  KNELL_SKIP_WITHOUT_CORPUS();
  for (const auto& row : parameter_rows(corpus_path("zzfx/lines.tsv")))
    expect_like_plain_model(read_zzfx_line(row[1])->params);
}

TEST(ZzfxSynthesis, StaysExactWhenThePhaseGrowsHuge) {
  for (const double shape : {0, 3, 4})
    for (const double frequency : {1e7, 1e10, 1e15, 1e33})
      expect_like_plain_model({.frequency = frequency, .shape = shape});
  expect_like_plain_model({.sustain = 9, .shape = 4, .delta_slide = 400});
}

TEST(ZzfxSynthesis, RefusesMoreThanTenSeconds) {
  EXPECT_EQ(synthesized({.attack = 1, .sustain = 8, .release = 1}).size(), 441000U);
  EXPECT_EQ(synthesis_error({.attack = 1, .sustain = 9, .release = 0.5}),
            "too long: it would last 10.5 s, and the limit is 10 s");
  for (const double seconds : {97392.0, 1e9, 1e308})  // The first wraps to a short length in 32 bits.
    EXPECT_TRUE(synthesis_error({.sustain = seconds}).starts_with("too long")) << seconds;
}

TEST(ZzfxSynthesis, RefusesAFilterThatOverflowsEvenBeforeInfinity) {
  for (const double filter : {12000, -15000, 20000, 35000})
    for (const double release : {0.004, 1.0})
      EXPECT_TRUE(synthesis_error({.release = release, .filter = filter}).starts_with("the filter overflows"))
          << filter;
  EXPECT_TRUE(synthesis_error({.sustain = 1, .shape = 2, .delay = 0.0005, .filter = 2000})
                  .starts_with("the filter overflows by feeding"));
  expect_like_plain_model({.filter = -11025});
  expect_like_plain_model({.filter = 23000});
}

TEST(ZzfxSynthesis, VolumeZeroWithADelayIsSilence) {
  const Signal made = synthesized({.volume = 0, .delay = 0.05});
  EXPECT_EQ(made, Signal(9 + 4410 + 2205));
}

TEST(ZzfxSynthesis, ANegativeLengthIsEmpty) { EXPECT_TRUE(synthesized({.release = -0.2}).empty()); }

TEST(ZzfxSynthesis, ExtremeValuesGiveFiniteSamplesOrAnError) {
  for (const ZzfxParameter& parameter : zzfx_parameters()) {
    for (const double value : {1e308, -1e308, 5e-324, -1.0, 3e9, -21474836.48}) {
      ZzfxParams params{.release = 0.02, .repeat_time = 0.01, .delay = 0.005, .tremolo = 0.3};
      params.*parameter.member = value;
      const Result<Samples> made = synthesize_zzfx(params);
      EXPECT_TRUE(made ? all_finite(made->interleaved) : !made.error().message.empty()) << parameter.name << value;
    }
  }
}

TEST(ZzfxSound, RandomnessIsPerPlayAndNotInTheSamples) {
  const Sound usual = Sound::zzfx("[,,500]"), wild = Sound::zzfx("[,.8,500] // Wild");
  EXPECT_FLOAT_EQ(usual.settings().pitch_randomness, 0.05F);
  EXPECT_FLOAT_EQ(wild.settings().pitch_randomness, 0.8F);
  EXPECT_EQ(wild.settings().name, "Wild");
  EXPECT_EQ(usual.samples()->interleaved, wild.samples()->interleaved);
  EXPECT_EQ(usual.format()->rate, 44100);
}

TEST(ZzfxSound, NonFiniteParametersBecomeDefaultsWithOneWarning) {
  const Sound sound = Sound::zzfx({.frequency = std::nan(""), .release = std::numeric_limits<double>::infinity()});
  ASSERT_EQ(sound.warnings().size(), 1U);
  EXPECT_TRUE(sound.warnings()[0].ends_with("frequency, release"));
  EXPECT_EQ(sound.samples()->interleaved, synthesized({}));
}

TEST(ZzfxSound, AFaultyOneKeepsAnErrorWithItsName) {
  EXPECT_TRUE(Sound::zzfx("[,,,,60] // Drone").preload().error().message.starts_with("Drone: too long"));
  EXPECT_TRUE(Sound::zzfx("[,,x]").preload().error().message.starts_with("ZzFX line: slot 3"));
}

}  // namespace
}  // namespace knell::test
