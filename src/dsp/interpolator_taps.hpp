#pragma once

#include <cstdint>

// Farrow interpolators: each tap is a polynomial in u, the distance from midway between two source frames. Mirrored
// taps share weights: weights[term][pair] multiplies u^term times the pair's sum (even terms) or difference (odd).
// tests/dsp/interpolator_fit_test.cpp fits the first two, and prints new tables when these differ.

namespace knell::dsp {

/// Clean up to 13 kHz in a 44.1 kHz source.
struct EightTaps {
  static constexpr int terms = 5, pairs = 4;
  static constexpr double band_edge = 0.3;  ///< A share of the source's rate.
  static constexpr float weights[terms][pairs] = {
      {0.610791472F, -0.143673523F, 0.0385170433F, -0.00563422404F},
      {1.1320327F, -0.0294700447F, -0.0176233073F, 0.00661520932F},
      {-0.480520071F, 0.648012813F, -0.206930795F, 0.0400096218F},
      {-0.850349871F, 0.359604978F, -0.0526801796F, 0.00496109496F},
      {0.115406037F, -0.205354037F, 0.114998325F, -0.0254981144F},
  };
};

/// For low-rate sources, whose sound fills more of their band.
struct SixteenTaps {
  static constexpr int terms = 6, pairs = 8;
  static constexpr double band_edge = 0.39;
  static constexpr float weights[terms][pairs] = {
      {0.628832126F, -0.189770766F, 0.0926933956F, -0.0476499412F, 0.0229536537F, -0.00909684743F, 0.00184631555F,
       0.000215094738F},
      {1.16868991F, -0.0441795107F, -0.0331653817F, 0.0410747684F, -0.0333810513F, 0.0221747453F, -0.0110867039F,
       0.00292485467F},
      {-0.559644938F, 0.850698904F, -0.450362442F, 0.244037121F, -0.125585958F, 0.056867493F, -0.0201902391F,
       0.00427563394F},
      {-1.04111186F, 0.495013418F, -0.118939858F, 0.0222662635F, 0.00521485252F, -0.00965645785F, 0.00635950289F,
       -0.00201613453F},
      {0.167380463F, -0.338965166F, 0.277447378F, -0.165393823F, 0.0896170584F, -0.0428768379F, 0.0168412399F,
       -0.00418332393F},
      {0.310277536F, -0.20389088F, 0.0928180524F, -0.03357048F, 0.0105911467F, -0.00227786081F, -3.23269374e-05F,
       0.000184308513F},
  };
};

/// For `Oversampler`'s copies, in Q15, with u from -1 to 1. These are fitted for images alone, at -58 dB up to a
/// quarter of the rate, where they also take 4 dB.
struct FourTaps {
  static constexpr std::int16_t weights[4][2] = {{14932, 1456}, {7722, 2902}, {-1997, 1986}, {-1602, 510}};
};

}  // namespace knell::dsp
