#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "knell/sound.hpp"
#include "sound/clip.hpp"
#include "sound/frame_ring.hpp"
#include "sound/timeline.hpp"

namespace knell {

class Generator;
class StreamPump;
struct SoundDefinition;

/// Where the audio thread finds a track's frames: anywhere in a clip, or in order from a ring.
struct Supply {
  const Clip* clip = nullptr;
  std::uint64_t clip_serial = 0;  ///< Unlike its address, no other clip ever has this.
  FrameRing* ring = nullptr;
  Generator* generator = nullptr;  ///< Set if the audio thread fills the ring itself.
  float latency = 0;               ///< Frames to gather before playing from a ring that another thread fills.
  bool has_gaps = false;           ///< What is written after the ring ran dry need not join on.
  bool follows_drift = false;      ///< The writer has a clock of its own.
};

/// A loaded sound's audio, with its own channel count. All but `format()` and `open()` is for the game thread.
class Source : public std::enable_shared_from_this<Source> {
 public:
  enum class Kind : std::uint8_t { clip, stream, live, generated };

  /// Where a track is to start, and how fast it will read.
  struct Request {
    const Timeline& timeline;
    std::int64_t frame;
    double per_update;  ///< Frames.
    bool may_be_late;   ///< It will skip what it is late by, so it can wait its turn for the disk.
    StreamPump& pump;
  };
  /// A supply, and what must outlive the track besides the source.
  struct Reading {
    Supply supply;
    std::shared_ptr<void> owner{};
    std::int64_t earliest = 0;  ///< What is made as it plays cannot go back before this frame.
  };

  virtual ~Source() = default;

  Kind kind() const { return kind_; }
  const AudioFormat& format() const { return format_; }
  /// Its length as it stands now, or `endless`.
  virtual std::int64_t frames() const { return format_.frames; }
  /// RMS amplitude around a frame, and the highest from a frame on.
  virtual float level_at(std::int64_t /*frame*/) const { return unknown_level; }
  virtual float level_from(std::int64_t /*frame*/) const { return unknown_level; }
  /// Whether it may hold an offset from zero.
  virtual bool has_dc() const { return false; }
  /// Reads back its samples.
  virtual Result<std::unique_ptr<Decoder>> open() const {
    return Error{"a sound that is made as it plays has no samples of its own"};
  }

  /// What one voice of `sound` holds and reads for as long as it lives.
  virtual std::shared_ptr<Source> for_voice(const std::shared_ptr<const SoundDefinition>& /*sound*/) {
    return shared_from_this();
  }
  /// A voice with no track has come to `frame`. Returns the frame that it is to go on from.
  virtual std::int64_t skip_to(std::int64_t frame) { return frame; }
  /// Readies the track that a paused voice will ask for.
  virtual void cue(const Request& /*request*/) {}
  /// Nothing if it takes one track at a time, and has one.
  virtual std::optional<Reading> begin_track(const Request& request) = 0;
  /// The mixer has finished with the track.
  virtual void end_track() {}

 protected:
  /// Assumed for samples that are yet to be decoded or pushed.
  static constexpr float unknown_level = 0.15F;

  Source(Kind kind, const AudioFormat& format) : kind_(kind), format_(format) {}

 private:
  Kind kind_;
  AudioFormat format_;
};

using MadeSource = Result<std::shared_ptr<Source>>;

MadeSource source_from_samples(Result<Samples> samples);
MadeSource source_from_decoder(DecoderFactory open, Storage storage);

/// Up to `frames` from where the decoder stands, within the limit on memory.
Result<Samples> read_samples(Decoder& decoder, std::int64_t frames);

/// Refuses a rate or channel count outside the limits.
Status check_sound_format(int rate, int channels);

}  // namespace knell
