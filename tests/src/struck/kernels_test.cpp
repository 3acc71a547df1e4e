#include <gtest/gtest.h>

#include <complex>

#include "sound/struck/noise.hpp"
#include "sound/struck/struck_kernels.hpp"
#include "struck_measures.hpp"
#include "support/instruction_sets.hpp"

namespace knell::test {
namespace {

class StruckKernels : public OnEachInstructionSet {};
INSTANTIATE_TEST_SUITE_P(, StruckKernels, instruction_sets(), name_of_set);

TEST_P(StruckKernels, APhasorAndAResonatorMatchPlainRecursions) {
  const Signal drive = struck::grainy_noise(4096, 0, 1, 48000, 1);
  for (const double radians : {0.007, 0.39, 2.8}) {
    const std::complex<double> turn = std::polar(0.999, radians);
    Signal struck(drive.size()), driven(drive.size());
    struck_kernels::add_phasor({0.6, 0.8}, turn, struck);
    struck_kernels::Resonator resonator{0.03F, turn};
    struck_kernels::add_resonance(resonator, std::span(drive).first(1024), driven);
    struck_kernels::add_resonance(resonator, std::span(drive).subspan(1024), std::span(driven).subspan(1024));

    std::complex<double> phasor{0.6, 0.8}, state;
    for (std::size_t frame = 0; frame < drive.size(); ++frame, phasor *= turn) {
      state = state * turn + double{drive[frame]};
      ASSERT_NEAR(struck[frame], phasor.imag(), 1e-4) << radians;
      ASSERT_NEAR(driven[frame], 0.03 * state.imag(), 1e-4) << radians;
    }
  }
}

TEST_P(StruckKernels, NoiseIsWhiteAndEven) {
  const Signal noise = struck::grainy_noise(48000, 0, 1, 48000, 7);
  EXPECT_NEAR(rms_db(noise), db(1 / std::sqrt(3.0)), 0.1);
  const double lowest = band_energy_db(noise, 0, 2000);
  for (const double from : {2000, 6000, 12000, 21000})
    EXPECT_NEAR(band_energy_db(noise, from, from + 2000), lowest, 0.5);
}

}  // namespace
}  // namespace knell::test
