#include "dsp/gaussian_filter.hpp"

#include <cmath>
#include <complex>

#include "dsp/block.hpp"

namespace knell::dsp {

void GaussianFilter::process(const float* in, float variance, float* out) {
  if (variance_ == 0) outputs_.fill(in[0]);
  Feedback now = feedback_, step{};
  if (std::abs(variance - variance_) > 1e-3F * variance) {
    // One of each pair of roots of a quartic that was fitted to exp(x), where x = variance · (2 - z - 1 / z).
    constexpr std::array<std::complex<float>, 2> roots{{{1.57283F, 1.69267F}, {-0.326489F, 0.600243F}}};
    for (std::size_t pair = 0; pair < roots.size(); ++pair) {
      const std::complex<float> w = variance / roots[pair];
      const std::complex<float> pole = 2.0F * w / (2.0F * w - 1.0F - std::sqrt(1.0F - 4.0F * w));
      feedback_[2 * pair] = 2 * pole.real();
      feedback_[2 * pair + 1] = -std::norm(pole);
    }
    for (std::size_t i = 0; i < step.size(); ++i) step[i] = (feedback_[i] - now[i]) / quantum;
    variance_ = variance;
  }
  auto [a1, a2, b1, b2] = now;
  auto [y1, y2, z1, z2] = outputs_;
  for (std::size_t i = 0; i < quantum; ++i) {
    a1 += step[0];
    a2 += step[1];
    b1 += step[2];
    b2 += step[3];
    const float y = (1 - a1 - a2) * in[i] + a2 * y2 + a1 * y1;
    const float z = (1 - b1 - b2) * y + b2 * z2 + b1 * z1;
    y2 = y1;
    y1 = y;
    z2 = z1;
    out[i] = z1 = z;
  }
  outputs_ = {y1, y2, z1, z2};
}

}  // namespace knell::dsp
