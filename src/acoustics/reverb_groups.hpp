#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "acoustics/arrival.hpp"
#include "acoustics/listener_field.hpp"

namespace knell::acoustics {

/// The share of a room's ring that reaches a listener so many metres from a sound in it, through walls that pass this
/// share of the sound's own energy. The wall is only a part of the room's surface.
constexpr float ring_through(float walls, float metres) { return 0.15F * walls / (1 + squared(metres / 8)); }

/// Shares one listener's few reverbs out among the cells that have sounds. Cells that are heard alike (as long, as late
/// and from the same side) share one. A reverb's output gain follows what the listener hears of all that is ringing in
/// it, so a hall rings on from its door when they have left.
class ReverbGroups {
 public:
  struct Group {
    Reverberation heard{};  ///< Its `energy` is relative to 1 kHz.
    float energy_gain = 0;  ///< On the reverb's output.
    float loudness = 0;
    float sent = 0, content = 0;  ///< The power that is being sent to it, and that still rings in it, before that gain.
    double rings_until = -1;
    std::uint32_t serial = 0;  ///< Changes when it starts afresh from silence.
  };
  static constexpr std::int8_t no_group = -1;

  void set_count(std::size_t count);
  /// For when cells' numbers have lost their meaning. What is ringing dies away as it is.
  void forget_cells();

  /// A sound of this power at 1 m plays in the cell. Its ring also comes through walls that pass `through_walls` of it,
  /// from `towards`.
  void feed(NodeId cell, float power, const Bands& through_walls, Vec3 towards, double now);
  /// A sound is being sent to that reverb with this power.
  void note_send(std::size_t group, float power) { groups_[group].sent += std::min(power, 1e20F); }
  /// After every sound has been fed.
  void update(float seconds, double now, ListenerField& field, bool physical);

  std::int8_t group_of(NodeId cell) const { return rings_[cell].group; }
  std::span<const Group> groups() const { return std::span{groups_}.first(count_); }

 private:
  struct Ring {
    float fed = 0, power = 0;  ///< What plays there now, and what is still ringing.
    float loudest = 0;         ///< Of those that play, which sets the next two.
    Bands through_walls{};
    Vec3 towards{};
    Reverberation heard{};
    double silent_at = 0;
    std::int8_t group = no_group;
    bool is_listed = false;

    float loudness() const { return power * heard.energy[band_1khz]; }
  };

  void follow_levels(float seconds, double now, ListenerField& field, bool physical);
  void regroup(Ring& ring, double now);
  void describe_groups(double now);

  std::array<Ring, max_cells> rings_{};
  FixedList<NodeId, max_cells> ringing_;
  std::array<Group, max_reverbs_alone> groups_{};
  std::size_t count_ = max_reverbs_alone;
};

/// The share of energy that a cell's liveness keeps.
inline float kept_of(const Liveness& liveness, bool physical) { return physical ? 1 : liveness.held_down; }

}  // namespace knell::acoustics
