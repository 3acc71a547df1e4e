#pragma once

#include "sound/struck/score.hpp"
#include "sound/struck/struck_kernels.hpp"

namespace knell::struck {

inline constexpr float hop_seconds = static_cast<float>(struck_kernels::hop) / synth_rate;

/// The filters and the white noise that all synths share.
struct NoiseSource {
  static constexpr std::size_t offsets = 4096;

  /// The first call makes it, so that must not be on the audio thread.
  static const NoiseSource& shared();
  NoiseSource();

  struck_kernels::BandFilters filters;
  Spectrum delays{};  ///< Seconds by which each band's filter is quicker than the lowest's.
  std::array<float, offsets + struck_kernels::hop * noise_bands> white{};
};

/// One speed of a roughness: jumps of exponential height that come at random and die away. What it is at a time does
/// not depend on the steps by which it got there.
class RoughWalk {
 public:
  RoughWalk() = default;
  RoughWalk(const Score& score, std::size_t speed);

  bool is_still() const { return depths_.front() + depths_.back() == 0; }
  /// Moves on, and adds the log of a gain on each band's power, whose mean is about 1.
  void advance(float seconds, Spectrum& logs);

 private:
  struct Strand {
    Random random{};
    float value = 0, next_jump = 0;  ///< Seconds from now.
  };

  /// One for each band and for its two outer neighbours, and last the one that all have in common.
  std::array<Strand, noise_bands + 3> strands_{};
  Spectrum depths_{};
  float seconds_ = 1, common_ = 0, own_ = 0;
};

/// Gives each band of a score's envelope the energy that it would have had with no slow roughness, since a few large
/// jumps would make one footstep far louder than the next.
void even_out_roughness(Score& score);

/// Works out, hop by hop, the power of a score's noise in each band.
class BandNoise {
 public:
  void start(const Score& score, const NoiseSource& source);
  void set_pulse(const Score& score, const Pulse& pulse);
  /// A blow's square, or the sum of the squares of a force's samples.
  void excite(float energy);
  void damp(const Score& score);
  /// Moves on by a hop, to `time`. False if all is silent.
  bool advance(const Score& score, float time);
  /// Lets what is excited die away for so long.
  void wait(float seconds);

  const Spectrum& power() const { return power_; }
  /// Of the envelope and the burst alone, against which grains stand out.
  const Spectrum& rough_power() const { return rough_; }

 private:
  struct Decay {
    Spectrum per_blow{}, kept{}, power{};
  };

  const NoiseSource* source_ = nullptr;
  float silent_power_ = 0;
  Decay rest_, burst_;
  std::array<std::size_t, noise_bands> knots_{};
  std::array<RoughWalk, Roughness::speeds> walks_{};
  Spectrum rough_{}, power_{};
  bool is_silent_ = false;
};

}  // namespace knell::struck
