#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "voices/update_time.hpp"
#include "voices/voice_state.hpp"

// Beats, markers and ends: where they lie in a voice, and when they will be heard.

namespace knell {

/// Measures one score or layer against the engine's clock, if nothing changes. A place is a count of frames from its
/// first, with loops unrolled.
class Ruler {
 public:
  Ruler(const Layer& layer, bool is_paused);
  Ruler(const Score& score, const VoiceState& voice, const BusClock& clock, float bus_pitch, bool is_paused,
        const UpdateTime& time);

  /// Where it is at a frame of the engine's. While it is paused, where it stands.
  double place_at(std::uint64_t frame) const;
  /// `BusClock::never` while it is paused.
  std::uint64_t frame_at(double place) const;

  /// The first beat or bar from a place on.
  double next_on_grid(Boundary boundary, double place) const;
  /// The end of the loop's pass that holds a place.
  double end_of_pass(double place) const;
  /// Adds the beats and markers from the place `from` until before `to`.
  void list_events(double from, double to, Voice voice, std::vector<MarkerEvent>& events) const;

  struct Subtitle {
    std::string_view text;
    double played, remaining;  ///< Seconds.
  };
  /// That of the last marker before a frame of the engine's, if there has been one.
  std::optional<Subtitle> subtitle_at(std::uint64_t frame, int output_rate) const;

 private:
  struct Grid {
    double origin, beat;
  };
  Grid grid() const;
  /// The frame of its timeline's sound.
  std::int64_t frame_of(const Marker& marker) const;

  const Score* score_ = nullptr;
  Timeline timeline_{0, endless};
  double place_ = 0, step_ = 1, rate_ = 1;
  std::uint64_t at_ = 0;  // The engine's frame for `place_`.
};

/// Gives each of a voice's scores its lead, once the layers have loaded: the longest that starts with it, at its pitch.
void choose_leads(VoiceState& voice);

}  // namespace knell
