#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "knell/sound.hpp"
#include "sound/frame_ring.hpp"

namespace knell {

/// Makes one channel of a sound while it plays.
class Generator {
 public:
  virtual ~Generator() = default;

  /// Audio thread. Fills `out` with finite samples: 128 frames, or what is left of the sound. Each call follows on from
  /// the last, except that a new play starts afresh, and that a voice that was virtual or sought jumps forward.
  virtual void render(std::int64_t first_frame, std::span<float> out) = 0;

  // The game thread, while the audio thread may be rendering.

  /// Asked at each play. May be `endless`.
  virtual std::int64_t frames() const = 0;
  /// RMS amplitude around a frame, and the highest from a frame on. They rank its voice.
  virtual float level_at(std::int64_t frame) const = 0;
  virtual float level_from(std::int64_t frame) const = 0;
};

/// A sound that one voice plays at a time. Playing it allocates nothing.
Sound generator_sound(std::shared_ptr<Generator> generator, int rate, SoundSettings settings = {});
/// Game thread. True if no voice or track uses such a sound, so that its generator can be set up for another play.
bool is_idle(const Sound& generated);

/// The highest step at which a generator's ring holds all that one quantum reads.
inline constexpr double highest_generated_step = 32;
/// Audio thread. Has the generator fill its ring up to the frame `until`, or to the sound's `end`.
void generate(Generator& generator, FrameRing& ring, std::int64_t until, std::int64_t end);

}  // namespace knell
