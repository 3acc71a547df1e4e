#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

#include "knell/device.hpp"
#include "knell/files.hpp"
#include "repeater.hpp"

namespace knell {

/// A ring of frames from the audio thread to the file.
class Recorder::Tape final : public OutputTap {
 public:
  Tape(Engine& engine, const std::filesystem::path& path, const WavFormat& format)
      : engine_(engine), name_(to_utf8(path)), channels_(format.channels) {
    auto writer = WavWriter::create(path, format, Replace::at_once);
    if (!check(writer ? writer->flush() : writer.error())) return;
    writer_.emplace(std::move(*writer));
    constexpr std::size_t ring_seconds = 4;
    ring_frames_ = ring_seconds * format.rate;
    ring_.resize(ring_frames_ * channels_);
    saver_.emplace(Repeater::Pause{20}, [this](Repeater::Pause same) {
      save();
      return same;
    });
  }

  void write(std::span<const float> interleaved, int channels, bool may_wait) override {
    while (!interleaved.empty() && !closed_) {
      const std::uint64_t head = head_;
      if (head - tail_ == ring_frames_) {
        if (!may_wait) break;
        save();
        continue;
      }
      const std::size_t at = head % ring_frames_;
      const std::size_t room = ring_frames_ - std::max(at, static_cast<std::size_t>(head - tail_));
      const std::size_t frames = std::min(interleaved.size() / channels, room);
      convert_channels(interleaved.first(frames * channels), channels, slots(at, frames), channels_);
      interleaved = interleaved.subspan(frames * channels);
      head_ = head + frames;
    }
    if (!interleaved.empty() && !closed_) overflowed_ = true;
  }

  Status status() {
    const std::scoped_lock lock{mutex_};
    return status_;
  }

  Status finish() {
    saver_.reset();
    save();
    const std::scoped_lock lock{mutex_};
    closed_ = true;
    if (writer_) check(writer_->finish());
    writer_.reset();
    return status_;
  }

 private:
  std::span<float> slots(std::size_t at, std::size_t frames) {
    return std::span{ring_}.subspan(at * channels_, frames * channels_);
  }

  void save() {
    const std::scoped_lock lock{mutex_};
    const std::uint64_t head = head_;
    if (tail_ == head) return;
    while (tail_ < head) {
      const std::size_t at = tail_ % ring_frames_;
      const std::size_t frames = std::min(static_cast<std::size_t>(head - tail_), ring_frames_ - at);
      if (writer_) check(writer_->write(slots(at, frames)));
      tail_ += frames;
    }
    if (writer_) check(writer_->flush());
    if (overflowed_) check(Error{name_ + ": the disk fell behind, so the recording has a gap"});
  }

  bool check(const Status& outcome) {
    if (status_ && !outcome) {
      status_ = outcome;
      engine_.log(LogLevel::error, outcome.error().message);
    }
    return static_cast<bool>(outcome);
  }

  Engine& engine_;
  std::string name_;
  int channels_;
  std::vector<float> ring_;
  std::size_t ring_frames_ = 0;
  std::atomic<std::uint64_t> head_ = 0, tail_ = 0;  ///< Frames put in, and frames taken out.
  std::atomic<bool> overflowed_ = false, closed_ = false;

  std::mutex mutex_;  ///< Guards what follows, and taking from the ring.
  std::optional<WavWriter> writer_;
  Status status_;
  std::optional<Repeater> saver_;
};

Recorder::Recorder(Engine& engine, const std::filesystem::path& path, RecorderSettings settings)
    : engine_(engine),
      tape_(std::make_shared<Tape>(
          engine, path,
          WavFormat{.channels = settings.channels != 0 ? settings.channels : engine.channels(),
                    .rate = engine.rate(),
                    .encoding = settings.float_samples ? WavEncoding::float32 : WavEncoding::pcm16})) {
  if (tape_->status()) engine.add_tap(tape_);
}

Recorder::~Recorder() { static_cast<void>(finish()); }

Status Recorder::status() const { return tape_->status(); }

Status Recorder::finish() {
  engine_.remove_tap(tape_.get());
  return tape_->finish();
}

}  // namespace knell
