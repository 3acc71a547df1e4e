#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "knell/samples.hpp"
#include "sound/clip.hpp"
#include "sound/frame_ring.hpp"
#include "sound/timeline.hpp"

namespace knell {

/// What all voices of one streamed sound share: its open decoders, and the pages that were used last. Each voice adds
/// room for two seconds, so a crowd of them decodes the file once. With no voice it holds only the sound's head.
class StreamCache {
 public:
  static constexpr std::int64_t page_frames = 4096;

  /// One voice's share.
  class Lease {
   public:
    explicit Lease(std::shared_ptr<StreamCache> cache) : cache_(std::move(cache)) { cache_->add_voice(); }
    ~Lease() { cache_->remove_voice(); }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    StreamCache& cache() const { return *cache_; }

   private:
    std::shared_ptr<StreamCache> cache_;
  };

  StreamCache(const AudioFormat& format, Clip head, DecoderFactory open)
      : format_(format), head_(std::move(head)), open_(std::move(open)) {}

  const AudioFormat& format() const { return format_; }
  const Clip& head() const { return head_; }
  Result<std::unique_ptr<Decoder>> open_decoder() const { return open_(); }

  // These need a lease.

  /// Adds the timeline's next frames, at most a page, to a ring. If they are not decoded, it returns the frame of the
  /// sound that is missing. It never waits for the disk.
  std::optional<std::int64_t> copy_run(const Timeline& timeline, FrameRing& ring);
  /// Held through `decode_page()`. So a slow file holds up one thread, however many voices it has.
  std::mutex& decoding() { return decoding_; }
  /// Decodes the page that holds a frame.
  Status decode_page(std::int64_t frame);

 private:
  struct Page {
    std::int64_t first = -1, frames = 0;
    std::uint64_t used = 0;
    std::vector<float> planes;  // Reserved at once, and touched only when it is first filled.
  };
  struct Reader {
    std::unique_ptr<Decoder> decoder;
    std::int64_t at = 0;
  };
  /// Decoded frames about one frame of the sound.
  struct View {
    const float* samples = nullptr;  // That frame's, in the first channel.
    std::ptrdiff_t stride = 0;
    std::int64_t before = 0, onward = 0;
  };

  void add_voice();
  void remove_voice();
  std::int64_t page_start(std::int64_t frame) const { return frame - (frame - head_.frames()) % page_frames; }
  std::optional<View> find(std::int64_t frame);
  /// Makes the last of `readers_` stand at a frame.
  Status choose_reader(std::int64_t frame);

  const AudioFormat format_;
  const Clip head_;
  const DecoderFactory open_;

  std::mutex listing_;  // For the next three, and never held for long.
  std::size_t voices_ = 0;
  std::vector<Page> pages_;
  std::uint64_t uses_ = 0;

  std::mutex decoding_;          // For the next two.
  std::vector<Reader> readers_;  // The least recently used first.
  std::vector<float> interleaved_;
};

}  // namespace knell
