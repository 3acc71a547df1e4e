#include "dsp/shelf.hpp"

#include <gtest/gtest.h>

#include <complex>
#include <numbers>

#include "knell/random.hpp"

namespace knell::dsp {
namespace {

float response_db(const ShelfFitter::Fit& fit, float hz, int rate) {
  const auto delay = std::polar(1.0F, -2 * std::numbers::pi_v<float> * hz / static_cast<float>(rate));
  const auto low_passed = (1 - fit.shelf.pole) / (1.0F - fit.shelf.pole * delay);
  return db_from_gain(fit.gain * std::abs(fit.shelf.low * low_passed + fit.shelf.high * (1.0F - low_passed)));
}

TEST(Shelf, FollowsCornersWallsAndSlits) {
  for (const int rate : {44100, 48000, 96000}) {
    for (const float knee : {30.0F, 200.0F, 1000.0F, 5000.0F}) {
      for (const float db_per_octave : {-6.0F, -3.0F, 3.0F}) {
        Bands bands{};
        for (std::size_t band = 0; band < band_count; ++band) {
          const float ratio = db_per_octave < 0 ? band_centres_hz[band] / knee : knee / band_centres_hz[band];
          bands[band] = 1 / std::sqrt(1 + std::pow(ratio, std::abs(db_per_octave) / 3));
        }
        const ShelfFitter::Fit fit = ShelfFitter{rate}.fit(bands, 0);
        for (std::size_t band = 0; band < 6; ++band)
          EXPECT_NEAR(response_db(fit, band_centres_hz[band], rate), db_from_gain(bands[band]), 1.3)
              << db_per_octave << " dB from " << knee << " Hz, band " << band;
      }
    }
  }
}

TEST(Shelf, DullsTrebleThatFallsAwayWhateverTheBassDoes) {
  for (const float bass_db : {-0.5F, -0.1F, 0.0F, 0.05F, 0.3F}) {
    Bands bands{bass_db, bass_db, 0, 0, -0.7F, -2, -5};
    for (float& band : bands) band = gain_from_db(band);
    EXPECT_NEAR(response_db(ShelfFitter{48000}.fit(bands, 0), 8000, 48000), -5, 1.5) << bass_db;
  }
}

TEST(Shelf, IsNeverMuchLouderThanAnySpectrumThatItIsGiven) {
  Random random{2};
  for (int trial = 0; trial < 3000; ++trial) {
    Bands bands{};
    for (float& band : bands) band = random.chance(0.1F) ? 0 : gain_from_db(random.uniform(-80, 0));
    const int rate = std::array{8000, 48000, 192000}[trial % 3];
    const ShelfFitter::Fit fit = ShelfFitter{rate}.fit(bands, random.chance(0.5F) ? 0 : 1e-7F);
    ASSERT_TRUE(fit.shelf.pole >= 0 && fit.shelf.pole < 1);
    for (const float hz : {177.0F, 1000.0F, static_cast<float>(rate) / 2})
      ASSERT_LT(response_db(fit, hz, rate), db_from_gain(std::ranges::max(bands)) + 3.5) << trial;
  }
}

}  // namespace
}  // namespace knell::dsp
