#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "acoustics/arrival.hpp"
#include "voices/emitter.hpp"
#include "voices/viewpoint.hpp"

namespace knell {

/// All who listen to the one mix. Each sound is mixed for whoever hears it best, `Emitter::listener`.
class Listeners {
 public:
  /// A sound's amplitude at each.
  using Levels = std::array<float, max_acoustic_listeners>;

  explicit Listeners(const Space& space);

  std::size_t size() const { return count_; }
  /// New ones start as the first is.
  void resize(std::size_t count);
  Viewpoint& operator[](std::size_t index) { return viewpoints_[index]; }
  const Viewpoint& operator[](std::size_t index) const { return viewpoints_[index]; }
  const Viewpoint& of(const Emitter& emitter) const { return viewpoints_[emitter.listener]; }
  /// As of the last `advance()`.
  std::span<const AcousticListener> ears() const { return std::span{ears_}.first(advanced_count_); }

  void advance(float seconds);

  /// Gives the emitter its listener for this update: the one that it was passed to, if that is still in range.
  void assign(Emitter& emitter) const {
    if (count_ > 1 || emitter.next_listener != 0 || emitter.passing > 0) assign_among_several(emitter);
  }
  /// With nothing in the way.
  Levels levels_by_distance(const Emitter& emitter) const;
  /// For a sound that has not been heard yet: gives it at once to whoever hears it best.
  void give(Emitter& emitter, const Levels& levels) const;
  /// Passes it on, from the next update, if another hears it clearly better. `arrival` is how it is heard now.
  void pass_on(Emitter& emitter, const Arrival& arrival, const Levels& levels) const;

  Bearing bearing(const Emitter& emitter, const Arrival& arrival) const {
    Bearing bearing = of(emitter).bearing(emitter, arrival);
    if (emitter.passing > 0) blend_with_passed(emitter, bearing);
    return bearing;
  }

  /// Follows its motion. Once an update, before `doppler()`.
  void follow(Emitter& emitter) const {
    if (!shifts(emitter)) return;
    if (emitter.moved_in_update + 1 != update_) emitter.motion.reset();
    emitter.moved_in_update = update_;
    of(emitter).follow(emitter, seconds_);
  }
  /// The factor on its pitch.
  float doppler(const Emitter& emitter) const {
    if (!shifts(emitter)) return 1;
    const float factor = of(emitter).doppler(emitter);
    return emitter.passing > 0 ? factor + (emitter.passed.doppler - factor) * emitter.passing : factor;
  }

 private:
  bool shifts(const Emitter& emitter) const { return emitter.doppler && of(emitter).is_in_level(emitter); }
  void assign_among_several(Emitter& emitter) const;
  std::uint8_t best_of(const Emitter& emitter, const Levels& levels) const;
  static void blend_with_passed(const Emitter& emitter, Bearing& bearing);

  std::vector<Viewpoint> viewpoints_;
  std::array<AcousticListener, max_acoustic_listeners> ears_{};
  std::size_t count_ = 1, advanced_count_ = 0;
  float seconds_ = 0;
  std::uint64_t update_ = 1;
};

}  // namespace knell
