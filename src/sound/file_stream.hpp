#pragma once

#include <memory>
#include <vector>

#include "sound/frame_ring.hpp"
#include "sound/sound_data.hpp"
#include "sound/timeline.hpp"

namespace knell {

/// Decodes a streamed sound into a ring ahead of one voice, unrolling its loop.
class FileStream {
 public:
  /// Starts at the voice's frame `first`, with whatever the sound's decoded head can give at once.
  FileStream(std::shared_ptr<const SoundDefinition> sound, Timeline timeline, std::int64_t first, double ring_seconds);

  FrameRing& ring() { return ring_; }

  /// Decodes one piece, so that many streams can take turns. False if there is nothing to do for now.
  /// After an error, which names the sound, the ring is abandoned. `piece` is working space, which streams share
  /// so that it stays in the cache.
  Result<bool> pump(std::vector<float>& piece);

 private:
  static constexpr std::size_t piece_frames = 4096;

  /// The frames that the ring could take next in one run, without crossing the loop's end.
  std::size_t next_run() const;
  void finish_if_whole();
  bool copy_from_head();
  Status decode(std::vector<float>& piece);

  std::shared_ptr<const SoundDefinition> sound_;
  const SoundContent& content_;
  Timeline timeline_;
  FrameRing ring_;
  std::unique_ptr<Decoder> decoder_;
  std::int64_t decoder_at_ = 0;
};

}  // namespace knell
