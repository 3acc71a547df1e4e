#include <algorithm>
#include <cmath>

#include "acoustics/decay_meter.hpp"

namespace knell::acoustics {
namespace {

constexpr float longest_decay = 60;  // Seconds.

/// The logarithm of Schroeder's backward integral, as a function of marks.
class BackwardIntegral {
 public:
  BackwardIntegral(const DecayCurve& curve, std::size_t band, float air_loss_per_mark) {
    std::array<float, decay_marks + 1> level{};
    for (std::size_t mark = 0; mark <= decay_marks; ++mark) {
      level[mark] = std::log(std::max(curve[mark][band], 1e-12F)) - air_loss_per_mark * static_cast<float>(mark);
    }
    constexpr std::size_t late = decay_marks * 3 / 8;
    late_slope_ = std::max((level[late] - level[decay_marks]) / (decay_marks - late), air_loss_per_mark);
    double sum = std::exp(double{level[decay_marks]}) / late_slope_;
    logs_[decay_marks] = level[decay_marks] - std::log(late_slope_);
    for (std::size_t mark = decay_marks; mark-- > 0;) {
      const double fall = std::max(level[mark] - level[mark + 1], 1e-4F);
      sum += std::exp(double{level[mark]}) * -std::expm1(-fall) / fall;
      logs_[mark] = static_cast<float>(std::log(sum));
    }
  }

  /// The mark, with its fraction, at which it has fallen by so many decibels.
  float mark_at(float db) const {
    const float target = logs_[0] - db * nepers_per_db;
    for (std::size_t mark = 1; mark <= decay_marks; ++mark) {
      if (logs_[mark] > target) continue;
      return static_cast<float>(mark) - (target - logs_[mark]) / (logs_[mark - 1] - logs_[mark]);
    }
    return decay_marks + (logs_[decay_marks] - target) / late_slope_;
  }

  float at(float mark) const {
    if (mark >= decay_marks) return logs_[decay_marks] - (mark - decay_marks) * late_slope_;
    const auto whole = static_cast<std::size_t>(mark);
    return std::lerp(logs_[whole], logs_[whole + 1], mark - static_cast<float>(whole));
  }

 private:
  std::array<float, decay_marks + 1> logs_{};
  float late_slope_ = 0;
};

/// The least-squares fall a mark between -5 and -35 dB.
float fitted_fall(const BackwardIntegral& integral) {
  constexpr int samples = 12;
  const float first = integral.mark_at(5), last = integral.mark_at(35);
  float moment = 0, spread = 0;
  for (int i = 0; i < samples; ++i) {
    const float offset = ((static_cast<float>(i) + 0.5F) / samples - 0.5F) * (last - first);
    moment -= offset * integral.at((first + last) / 2 + offset);
    spread += offset * offset;
  }
  return moment / spread;
}

/// One room's late decay is at most a few times as long as its early one. A far longer one belongs to a livelier place
/// that some rays have strayed into, by an opening that is not known as a door.
float without_other_rooms(float marks, float energy_at_fourth_mark) {
  const float early = 4 * 60 * nepers_per_db / -std::log(std::clamp(energy_at_fourth_mark, 1e-4F, 0.999F));
  return std::lerp(marks, 1.3F * early, smoothstep((marks / early - 6) / 5));
}

}  // namespace

Bands decay_times(const DecayCurve& curve, float metres_per_mark) {
  Bands times{};
  for (std::size_t band = 0; band < band_count; ++band) {
    const float air_loss = air_nepers_per_metre(band) * metres_per_mark;
    const float marks = 60 * nepers_per_db / fitted_fall(BackwardIntegral{curve, band, air_loss});
    times[band] =
        std::min(without_other_rooms(marks, curve[4][band]) * metres_per_mark / speed_of_sound, longest_decay);
  }
  return times;
}

}  // namespace knell::acoustics
