#include "sound/file_stream.hpp"

#include <algorithm>

namespace knell {
namespace {

// Decoded before the first frame wanted, so that the resampler's filters start on real samples.
constexpr std::int64_t stream_lead_in = 64;

}  // namespace

FileStream::FileStream(std::shared_ptr<const SoundDefinition> sound, Timeline timeline, std::int64_t first,
                       double ring_seconds)
    : sound_(std::move(sound)),
      content_(*sound_->content->get()),
      timeline_(timeline),
      ring_(content_.format, std::max(static_cast<std::size_t>(ring_seconds * content_.format.rate), 2 * piece_frames),
            std::max<std::int64_t>(0, first - stream_lead_in)) {
  while (copy_from_head()) {
  }
}

std::size_t FileStream::next_run() const {
  const std::int64_t before_stop = timeline_.stop() - timeline_.in_sound(ring_.written());
  const std::size_t run = std::min(piece_frames, static_cast<std::size_t>(std::max<std::int64_t>(before_stop, 0)));
  return run <= ring_.space() ? run : 0;
}

void FileStream::finish_if_whole() {
  if (ring_.written() >= timeline_.end()) ring_.finish();
}

bool FileStream::copy_from_head() {
  const std::int64_t at = timeline_.in_sound(ring_.written());
  if (at >= content_.clip.frames() || next_run() == 0) return false;
  const std::size_t frames = std::min(next_run(), static_cast<std::size_t>(content_.clip.frames() - at));
  ring_.write(content_.clip, at, frames);
  finish_if_whole();
  return true;
}

Status FileStream::decode(std::vector<float>& piece) {
  if (!decoder_) {
    auto opened = content_.stream();
    if (!opened) return opened.error();
    const AudioFormat format = (*opened)->format();
    if (format.channels != content_.format.channels || format.rate != content_.format.rate)
      return Error{"it has changed since it was loaded"};
    decoder_ = *std::move(opened);
  }
  const std::int64_t at = timeline_.in_sound(ring_.written());
  if (at != decoder_at_)
    if (Status sought = decoder_->seek(at); !sought) return sought;
  piece.resize(std::max(piece.size(), piece_frames * content_.format.channels));
  const auto frames = decoder_->read(std::span{piece}.first(next_run() * content_.format.channels));
  if (!frames) return frames.error();
  if (*frames == 0) return Error{"it ends sooner than when it was loaded"};
  decoder_at_ = at + static_cast<std::int64_t>(*frames);
  ring_.write(std::span{piece}.first(*frames * content_.format.channels));
  finish_if_whole();
  return {};
}

Result<bool> FileStream::pump(std::vector<float>& piece) {
  if (ring_.abandoned() || next_run() == 0) return false;
  if (copy_from_head()) return true;
  const Status decoded = decode(piece);
  if (decoded) return true;
  ring_.abandon();
  if (!sound_->content->claim_error_report()) return false;
  return sound_->named(Error{"the stream stopped: " + decoded.error().message});
}

}  // namespace knell
