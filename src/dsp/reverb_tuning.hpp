#pragma once

#include <array>
#include <cstddef>

#include "knell/math.hpp"

namespace knell::dsp {

inline constexpr std::size_t reverb_lines = 16;
inline constexpr std::size_t reverb_shelves = 5;
inline constexpr std::size_t reverb_diffusers = 4;
inline constexpr float shortest_rt60 = 0.04F, longest_rt60 = 60;  ///< Seconds.
inline constexpr float longest_pre_delay = 0.25F;                 ///< Seconds.

/// In frames, shortest first. They stay the same in every room, so that a tail can glide from one to the next.
std::array<std::size_t, reverb_lines> reverb_line_lengths(int rate);
std::array<std::size_t, reverb_diffusers> reverb_diffuser_lengths(int rate);

/// All that the reverb needs to sound like one room.
struct ReverbTuning {
  using PerLine = std::array<float, reverb_lines>;
  /// 1 + feed · z⁻¹ / (1 - pole · z⁻¹)
  struct Shelf {
    PerLine feed{}, pole{};
  };

  PerLine gain{};
  std::array<Shelf, reverb_shelves> shelves{};
  float diffusion = 0;
};

/// Fits the loss in each delay line to a decay time for each band.
class ReverbTuner {
 public:
  explicit ReverbTuner(int rate);

  ReverbTuning tune(const Bands& rt60) const;
  /// The square root of the energy that each output then has in each band, for a unit impulse.
  Bands levels(const Bands& rt60) const;

 private:
  static constexpr std::size_t points = band_count + 2;  // The bands, with one below and one above.
  /// Decibels a second: what is lost everywhere, then what each shelf adds below its corner.
  using Losses = std::array<float, reverb_shelves + 1>;

  Losses fit(const Bands& rt60) const;
  void tune_line(std::size_t line, const Losses& losses, float least_loss, ReverbTuning& tuning) const;
  float seconds_of(std::size_t line) const { return static_cast<float>(lengths_[line]) / static_cast<float>(rate_); }

  int rate_;
  std::array<std::size_t, reverb_lines> lengths_;
  // Frequencies as the bilinear transform warps them: tan(π · f / rate).
  std::array<float, reverb_shelves> corners_{};
  std::array<float, points> points_{};
};

}  // namespace knell::dsp
