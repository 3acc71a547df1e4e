#include <algorithm>
#include <cmath>
#include <numbers>

#include "knell/ears.hpp"
#include "spatial/ear_mixer.hpp"

namespace knell {
namespace spatial {
namespace {

constexpr float head_radius = 0.0875F;  // Metres.
constexpr float right_angle = std::numbers::pi_v<float> / 2;

/// Brown and Duda (1998) shadow each ear with (αs + β) / (s + β). That is α + (1 - α) · β / (s + β), so all directions
/// share one low-pass.
class SphericalHead final : public EarModel {
 public:
  Result<std::vector<std::vector<float>>> filters(int rate) const override {
    // The bilinear transform, cut where the tail is 85 dB down.
    const double beta = 2.0 * speed_of_sound / head_radius / rate;
    const double gain = beta / (2 + beta), pole = (2 - beta) / (2 + beta);
    std::vector<float> plain(static_cast<std::size_t>(10 / beta) + 2), low_pass(plain.size());
    plain[0] = 1;
    low_pass[0] = static_cast<float>(gain);
    for (std::size_t i = 1; i < low_pass.size(); ++i) {
      low_pass[i] = static_cast<float>(gain * (1 + pole) * std::pow(pole, i - 1));
    }
    return std::vector{plain, low_pass};
  }

  float longest_delay() const override { return woodworth_delay(right_angle, 1); }

  EarResponse response(Vec3 direction, std::uint32_t& /*hint*/) const override {
    const float sine = std::clamp(direction.x, -1.0F, 1.0F), lateral = std::asin(sine);
    EarResponse response{.delay = woodworth_delay(lateral, sine)};
    shadow(right_angle + lateral, response.weights.data());
    shadow(right_angle - lateral, &response.weights[EarTable::filter_count]);
    return response;
  }

 private:
  static float woodworth_delay(float lateral, float sine) { return head_radius / speed_of_sound * (lateral + sine); }

  /// α is 2 where the ear faces the sound and 0.1 at 150° from it. It rises a little beyond, as waves meet again.
  static void shadow(float from_ear, float* weights) {
    const float alpha = 1.05F + 0.95F * std::cos(from_ear * 180 / 150);
    weights[0] = half_power_gain * alpha;
    weights[1] = half_power_gain * (1 - alpha);
  }
};

}  // namespace
}  // namespace spatial

std::shared_ptr<Spatializer> make_head_model() {
  return std::make_shared<spatial::EarMixer>(std::make_unique<spatial::SphericalHead>());
}

}  // namespace knell
