#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "acoustics/arrival.hpp"
#include "voices/emitter.hpp"
#include "voices/viewpoint.hpp"

namespace knell {

/// All who listen to the one mix. Each sound is mixed for one of them, `Emitter::listener`.
class Listeners {
 public:
  explicit Listeners(const Space& space) : viewpoints_(max_acoustic_listeners, Viewpoint{space}) {}

  std::size_t size() const { return count_; }
  Viewpoint& operator[](std::size_t index) { return viewpoints_[index]; }
  const Viewpoint& operator[](std::size_t index) const { return viewpoints_[index]; }
  const Viewpoint& of(const Emitter& emitter) const { return viewpoints_[emitter.listener]; }

  /// As of the last `advance()`.
  std::span<const AcousticListener> ears() const { return std::span{ears_}.first(count_); }

  void advance(float seconds) {
    for (Viewpoint& viewpoint : std::span{viewpoints_}.first(count_)) viewpoint.advance(seconds);
    for (std::size_t i = 0; i < count_; ++i) ears_[i] = viewpoints_[i].ears();
    seconds_ = seconds;
    ++update_;
  }

  Bearing bearing(const Emitter& emitter, const Arrival& arrival) const {
    return of(emitter).bearing(emitter, arrival);
  }

  /// The factor on its pitch. Once an update, since it also follows the emitter's motion.
  float doppler(Emitter& emitter) const {
    const Viewpoint& viewpoint = of(emitter);
    if (!emitter.doppler || !viewpoint.is_in_level(emitter)) return 1;
    if (emitter.moved_in_update + 1 != update_) emitter.motion.reset();
    emitter.moved_in_update = update_;
    return viewpoint.doppler(emitter, seconds_);
  }

 private:
  std::vector<Viewpoint> viewpoints_;
  std::array<AcousticListener, max_acoustic_listeners> ears_{};
  std::size_t count_ = 1;
  float seconds_ = 0;
  std::uint64_t update_ = 1;
};

}  // namespace knell
