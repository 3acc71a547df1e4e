#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "acoustics/crossings.hpp"

namespace knell::acoustics {

/// What leaves a square metre of a cell, or arrives at a point, of the sound from one place.
struct Flux {
  /// After the seven bands' energies, these are at 1 kHz: the energy times the mean of L, L²/2 and L³/6, where L is the
  /// length of the path, and times the mean direction in which it left that place.
  static constexpr std::size_t first_moment = 7, second_moment = 8, third_moment = 9, heading = 10;
  using Lanes = std::array<float, 16>;

  alignas(16) Lanes lanes{};

  float energy() const { return lanes[band_1khz]; }
  Vec3 direction() const { return {lanes[heading], lanes[heading + 1], lanes[heading + 2]}; }
  void add(const Flux& other, float weight) {
    for (std::size_t i = 0; i < lanes.size(); ++i) lanes[i] += other.lanes[i] * weight;
  }
  /// Adds a ray that has gone so far, at 1 kHz alone.
  void add_ray(Vec3 towards, float metres, float weight);
  /// After the last ray: fills in the other bands, and takes off air loss.
  void finish_rays();
};

/// How a cell's surroundings hold sound, whoever listens.
struct Liveness {
  Bands rt60{};
  Bands energy{};  ///< Of a sound's reflections close by it, where 1 is the sound itself at 1 m.
  float enclosure = 0, indoors = 0;
  float held_down = 1;  ///< `share_kept_for_play()` of these.
};

/// Of a plain decay's energy.
inline float share_after_50_ms(float rt60) { return rt60 > 0.01F ? std::exp(-nepers_in_60_db * 0.05F / rt60) : 0; }

/// A real stone cell's reverberation is some 14 dB above a sound at 1 m, which would drown speech and steps. This is
/// the share of its energy that keeps what comes after 50 ms under half of that sound's. Ordinary rooms keep nearly
/// all.
float share_kept_for_play(const Bands& energy, const Bands& rt60);

/// Acoustic radiosity: the share of each cell's sound that lands on each other, and the sweeps that solve for what
/// every cell gives off. By reciprocity, one solution for a listener answers for every sound.
class Exchange {
 public:
  using Field = std::array<Flux, max_cells>;
  /// At 1 kHz alone.
  using Energies = std::array<float, max_cells>;

  struct Weight {
    NodeId cell = 0;
    float value = 0;
  };

  Exchange();

  /// Takes in the cells' samples.
  void count(Cells& cells, const AirGraph& graph, const Openings& openings, const Surfaces& surfaces);
  const Crossings& crossings() const { return crossings_; }
  /// How many weights a sweep goes through.
  std::size_t size() const { return weights_.size(); }
  std::size_t cell_count() const { return rows_.size(); }

  /// One over-relaxed Gauss-Seidel sweep. `lit` is each cell's share of the rays from the place. Returns the largest
  /// relative change.
  float sweep(const Field& lit, Field& field) const;
  float sweep(const Energies& lit, Energies& field) const;
  /// All the reflected sound at a cell's centre, where 1 is the sound itself at 1 m.
  float reflected_at(NodeId cell, const Energies& field) const;
  /// What a cell gives off, less the lone bounce off open ground, which is no reverberation.
  Flux reverberation_of(NodeId cell, const Field& lit, const Field& field) const;
  /// What arrives of that at a cell's centre.
  Flux reverberation_at(NodeId cell, const Field& lit, const Field& field) const;
  /// The same at the place itself.
  Flux reverberation_at_origin(const Field& lit, const Field& field) const;

  /// Takes up to so many sweeps towards `liveness()`. False if that was steady already.
  bool settle_liveness(int sweeps);
  const Liveness& liveness(NodeId cell) const {
    static constexpr Liveness unknown{};
    return cell < rows_.size() ? rows_[cell].liveness : unknown;
  }

 private:
  struct Tally {
    NodeId cell = 0;
    std::uint16_t spokes = 0, bounces = 0;
    bool is_in_room = false;  ///< It is seen other than through an opening.
  };
  /// The mean of L, L²/2 and L³/6 over some flights.
  using Flight = std::array<float, 3>;
  struct Row {
    FixedList<Tally, 128> tallies{};
    float density = 0, escaping_area = 0, least_area = 1;
    float spoke_share = 0, enclosure = 0, indoors = 0, volume = 1;
    Flight bounce{}, spoke{};
    Bands reflection{};

    std::size_t begin = 0, end = 0;  ///< In `weights_`.
    Liveness liveness{};
    float linked_area = 0, closure = 0, relaxation = 1;
    float life_elsewhere = 0;           ///< Its exchange areas through openings, times `lives_` at their far ends.
    Flux::Lanes kept{}, through_air{};  ///< Reflection over area, and what the air leaves of a flight.
  };

  static void tally(Row& row, NodeId id, const Cells::Cell& cell, Vec3 centre, const Openings& openings,
                    const Surfaces& surfaces);
  void gather_weights();
  /// What lands on a cell, of what all give off.
  Flux gather(const Row& row, const Flux* field) const;
  float sweep_lives();
  void find_lives_elsewhere();
  Liveness liveness_of(const Row& row) const;

  std::vector<Row> rows_;
  Crossings crossings_;
  std::vector<Weight> weights_;
  std::vector<Flux> lives_;  ///< The metres that sound landing on a cell has yet to go.
  bool is_liveness_steady_ = true;
};

}  // namespace knell::acoustics
