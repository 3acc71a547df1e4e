#include <gtest/gtest.h>
#include <mysofa.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <memory>
#include <valarray>

#include "knell/sofa.hpp"
#include "support/ears.hpp"
#include "support/files.hpp"

namespace knell {
namespace {

struct EarErrors {
  double decibels = 0, microseconds = 0;
};

double percentile_95(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() * 95 / 100];
}

std::valarray<double> levels_of(test::SignalView response, int rate) {
  const std::vector levels = test::third_octaves_db(response, rate);
  return {levels.data(), levels.size()};
}

/// Clicks from every measured direction against the file's own numbers, up to one equaliser for both ears.
EarErrors errors_against(Engine& engine, const std::filesystem::path& path) {
  int status = 0;
  const std::unique_ptr<MYSOFA_HRTF, decltype(&mysofa_free)> file{mysofa_load(path.string().c_str(), &status),
                                                                  mysofa_free};
  mysofa_tospherical(file.get());
  const auto rate = static_cast<int>(file->DataSamplingRate.values[0]);
  std::vector<std::valarray<double>> differences;
  std::vector<double> level_errors, delay_errors;
  for (std::size_t i = 0; i < file->M; ++i) {
    const float *angles = file->SourcePosition.values + 3 * i, *taps = file->DataIR.values + 2 * i * file->N;
    const float* delays = file->DataDelay.values + (file->DataDelay.elements > 2 ? 2 * i : 0);
    const test::EarSignals measured{{taps, taps + file->N}, {taps + file->N, taps + 2 * file->N}};
    const test::EarSignals heard = test::click_from(engine, test::direction_at(-angles[0], angles[1]));
    differences.emplace_back(levels_of(heard.left, engine.rate()) - levels_of(measured.left, rate));
    differences.emplace_back(levels_of(heard.right, engine.rate()) - levels_of(measured.right, rate));
    const double delay = test::interaural_delay(measured, rate) + double{delays[0] - delays[1]} / rate;
    delay_errors.push_back(1e6 * std::abs(test::interaural_delay(heard, engine.rate()) - delay));
  }
  std::valarray<double> equaliser(differences[0].size());
  for (const auto& each : differences) equaliser += each / static_cast<double>(differences.size());
  level_errors.reserve(differences.size());
  for (const auto& each : differences) {
    level_errors.push_back(std::sqrt(std::pow(each - equaliser, 2.0).sum() / static_cast<double>(each.size())));
  }
  const EarErrors errors{percentile_95(level_errors), percentile_95(delay_errors)};
  std::cout << path.filename().string() << " at " << engine.rate() << " Hz, 95th percentile: " << errors.decibels
            << " dB, " << errors.microseconds << " us\n";
  return errors;
}

TEST(EarAccuracy, BuiltInEarsMatchTheKemarMeasurements) {
  for (const int rate : {44100, 48000, 96000}) {
    Engine engine{{.rate = rate, .mode = OutputMode::hrtf, .air = false}};
    const EarErrors errors = errors_against(engine, KNELL_KEMAR_FILE);
    EXPECT_LT(errors.decibels, 0.65) << rate;
    EXPECT_LT(errors.microseconds, 2) << rate;
  }
}

class CorpusEars : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Sofa, CorpusEars,
                         testing::Values("CIPIC_subject_003_hrir_final_itdInDelayField", "FHK_HRIR_L2354",
                                         "LISTEN_1002_IRC_1002_C_HRIR"));

TEST_P(CorpusEars, MatchTheirFileAtTheSameLoudness) {
  KNELL_SKIP_WITHOUT_CORPUS();
  const auto path = test::corpus_path("corpus/sofa") / (std::string{GetParam()} + ".sofa");
  Engine engine{{.mode = OutputMode::hrtf, .air = false}};
  const double built_in_db = test::loudness_db(engine);
  ASSERT_TRUE(use_sofa(engine, path));
  test::render_ears(engine, 0.2);
  EXPECT_NEAR(test::loudness_db(engine), built_in_db, 0.5);
  const EarErrors errors = errors_against(engine, path);
  EXPECT_LT(errors.decibels, 0.9);
  EXPECT_LT(errors.microseconds, 2);
}

}  // namespace
}  // namespace knell
