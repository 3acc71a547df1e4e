#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "sound/frame_ring.hpp"
#include "sound/source.hpp"
#include "sound/stream_cache.hpp"

namespace knell {

/// A source that is decoded as it plays, apart from its `head`.
std::shared_ptr<Source> streamed_source(const AudioFormat& format, Clip head, DecoderFactory open);

/// Fills a ring ahead of one track of a streamed sound, unrolling its loop.
class FileStream {
 public:
  enum class Effort : std::uint8_t {
    all,          ///< Until the ring is full.
    unless_busy,  ///< The same, unless another thread is decoding this file.
    a_little,     ///< Until it holds a page more than after the last update.
  };

  /// Starts with whatever is already decoded.
  FileStream(std::shared_ptr<StreamCache::Lease> lease, std::shared_ptr<const SoundDefinition> sound,
             const Source::Request& request);

  FrameRing& ring() { return ring_; }
  bool starts_as(const Source::Request& request) const {
    return request.frame == first_ && request.timeline == timeline_;
  }

  /// Adds at most a page, so that many streams can take turns. False if there is nothing to do for now. With
  /// `a_little`, one that may be late starts only if it can take one of `seeks_left`. After an error, which names the
  /// sound, the ring is abandoned.
  Result<bool> pump(Effort effort, int& seeks_left);
  /// Game thread, once in each update that pumps `a_little`.
  void want_more() { wanted_ += StreamCache::page_frames; }

 private:
  StreamCache& cache() const { return lease_->cache(); }
  bool has_room() const;
  /// Returns the frame of the sound that has to be decoded first, if any.
  std::optional<std::int64_t> copy_run();

  std::shared_ptr<StreamCache::Lease> lease_;
  std::shared_ptr<const SoundDefinition> sound_;
  Timeline timeline_;
  std::int64_t first_;
  bool may_be_late_;
  FrameRing ring_;
  std::int64_t wanted_ = 0;  // Frames in hand.
};

}  // namespace knell
