#pragma once

#include <atomic>

#include "sound/generator.hpp"
#include "sound/struck/band_noise.hpp"

namespace knell::struck {

/// How a surface's roughness drives a rubbed score.
struct Rub {
  Pulse pulse{};
  float bumps_per_second = 0;
  float hiss = 0;  ///< The share of the force's power that is steady, not bumps.
};

/// Plays a score, by modal synthesis: a force drives a bank of resonators, and bands of noise and short grains stand
/// for what has too many parts to follow.
class Synth final : public Generator {
 public:
  /// Only while nothing plays it.
  void set_score(const Score& score);
  /// Game thread, at any time. Whatever the rub, the level stays the score's.
  void rub(const Rub& rub);

  void render(std::int64_t first_frame, std::span<float> out) override;
  std::int64_t frames() const override { return frames_; }
  float level_at(std::int64_t frame) const override;
  float level_from(std::int64_t frame) const override { return level_at(frame); }

 private:
  using Resonators = struck_kernels::Resonators;
  using HopSamples = std::array<float, struck_kernels::hop>;
  static constexpr std::size_t mode_group = 16;

  void start_at(std::int64_t hop);
  void tune_modes(float damping);
  void render_hop();
  bool strike(float time, HopSamples& force);
  void roughen(HopSamples& force);
  void add_grains();
  void add_debris(float time);
  void add_grain(const Mode& grain, float rise, bool is_click);
  void age_grains();

  // Set on the game thread before a play
  Score score_;
  const NoiseSource* source_ = &NoiseSource::shared();
  std::int64_t frames_ = 0;
  /// The time at which each group of modes, and all after it, are too quiet to hear.
  std::array<float, Score::most_modes / mode_group> group_ends_{};
  std::atomic<float> corner_hz_{0}, edge_hz_{0}, noise_hz_{0}, bumps_per_second_{0}, hiss_{0}, force_power_{0};

  // The audio thread's
  std::int64_t next_hop_ = -1;
  HopSamples samples_{};  ///< Of the hop before `next_hop_`.
  Random random_;
  Resonators modes_, grains_;
  std::array<std::int64_t, Resonators::capacity> grain_ends_{};  ///< Hops.
  Resonators::Values grain_glides_{};                            ///< What a hop adds to each `feedback1`.
  BandNoise noise_;
  struck_kernels::BandStates band_states_;
  int quiet_hops_ = 0;  ///< Since the noise was last fed.
  Pulse pulse_{};
  std::array<float, 2> pulse_poles_{}, pulse_states_{};
  std::size_t next_blow_ = 0;
  bool is_damped_ = false;
};

/// The highest amplitude that a score's modes and noise are likely to reach after a blow of 1.
float likely_peak(const Score& score);

}  // namespace knell::struck
