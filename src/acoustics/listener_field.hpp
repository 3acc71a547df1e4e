#pragma once

#include <array>
#include <cstdint>

#include "acoustics/decay_meter.hpp"
#include "acoustics/level.hpp"
#include "acoustics/surroundings.hpp"
#include "acoustics/view.hpp"

namespace knell::acoustics {

/// All that follows the first 10 ms, from a sound in some cell to a listener.
struct Reverberation {
  Bands energy{};  ///< Where 1 is the sound itself at 1 m.
  Bands rt60{};
  float onset = 0;   ///< Seconds after the first arrival at which a plain decay would have to begin, to be as clear.
  Vec3 direction{};  ///< The mean, which is shorter the more it comes from all round.
  float early = 0;   ///< The energy at 1 kHz that was left out, for being within those 10 ms.
};

/// A level as one listener hears it: the routes to everywhere, the reverberation from everywhere, and the room round
/// them. Points are in the level's frame.
class ListenerField {
 public:
  explicit ListenerField(Level& level) : level_(&level) {}

  Level& level() const { return *level_; }
  /// Forgets all that went with the old level or place.
  void restart(Level& level);
  void move_to(Vec3 position, BodyId body, double now);
  /// Makes the level's rays skip this listener's body.
  RayCaster& rays() const;

  /// Casts the view and the rays to the nodes, as far as is due and while more than `rays_to_leave` are left.
  void look(float seconds, bool in_haste, int rays_to_leave);
  void look_at_once();
  /// Only the rays to the nodes, for when the graph has grown.
  void relink() { link_to_graph(true); }
  /// Likewise for the room's decay and openings.
  void probe_room(float seconds, int rays_to_leave);
  /// Without pause: a sketch, or all that it takes.
  void measure_room(bool thoroughly);
  /// Takes up to so many sweeps towards the reverberation from every cell.
  void solve(int sweeps, bool physical);
  const Reverberation& reverberation(NodeId cell);
  /// Its energy from a point that is not a cell's centre, at 1 kHz and at 8 kHz.
  float energy_from(const Placing& placing, const Outlook& outlook) { return energy_from(placing, outlook, middle_); }
  float treble_from(const Placing& placing, const Outlook& outlook) { return energy_from(placing, outlook, treble_); }
  /// Such an energy at 1 kHz, for a sound whose way goes through a portal.
  float steadied(float energy, const Portal& portal, Vec3 source, NodeId cell) const;

  bool is_view_the_same_from(Vec3 offset) const { return view_.is_the_same_from(offset, rays()); }

  Vec3 position() const { return position_; }
  Router& router() { return router_; }
  const Router& router() const { return router_; }
  Carrier& carrier() { return carrier_; }
  const View::Summary& view() const { return view_.summary(); }
  /// Changes whenever a sound's first arrival may have, though nothing has moved.
  std::uint32_t revision() const {
    return level_->graph.revision() + level_->edges.revision() + router_.searches() + views_;
  }
  const Placing& placing() const { return placing_; }
  /// Of a sound beside the listener.
  const Reverberation& own_reverberation() const { return own_; }
  const RoomFigures& room() const { return meter_.figures(); }
  /// Openings in sight that the level ring of rays does not meet, such as hatches and high windows.
  const Doorways& hatches() const { return hatches_; }
  const Layout& layout() const { return surroundings_.layout(); }

 private:
  /// Spreads a probe over the quarter second that it is meant to take.
  struct Pace {
    float age = 0;
    bool is_finished = false;
    int owed = 0;  ///< Probes, after which it rests.

    template <class Step, class MayGoOn>
    void run(float seconds, float steps_a_second, Step step, MayGoOn may_go_on);
  };
  struct Cached {
    std::uint32_t solution = 0;
    Reverberation value{};
    Bands arriving{};  ///< Its energy before any is left out or held down.
  };
  /// One band of the part of `field_` that is reverberation.
  struct Octave {
    std::size_t band = 0;
    Exchange::Energies cells{};
    Crossings::Beyond beyond{};
  };

  void link_to_graph(bool afresh);
  void list_hatches();
  void fill_octaves();
  float energy_from(const Placing& placing, const Outlook& outlook, const Octave& octave);
  Reverberation reverberation_of(const Flux& flux, float first_arrival, const Liveness& there,
                                 float in_same_room) const;

  Level* level_;
  Vec3 position_{}, viewed_from_{}, probed_from_{};
  BodyId body_ = 0;
  double now_ = 0, restarted_at_ = 0, linked_at_ = 0, listed_at_ = 0;
  float views_owed_ = 0;
  std::uint32_t roster_ = 0, linked_revision_ = 0, digested_ = 0, views_ = 0, solution_ = 1;
  bool is_linked_ = false, must_link_ = false, is_solved_ = false, physical_ = false, is_walking_ = false;

  Carrier carrier_;
  View view_;
  Router router_;
  Placing placing_;
  DecayMeter meter_;
  Surroundings surroundings_;
  Doorways hatches_;
  Pace room_pace_, surroundings_pace_;

  Exchange::Field lit_{}, field_{};
  Octave middle_{band_1khz}, treble_{band_8khz};
  Reverberation own_;
  Liveness liveness_;
  float held_down_ = 1;
  std::array<Cached, max_cells> reverberations_{};
};

}  // namespace knell::acoustics
