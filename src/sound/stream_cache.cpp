#include "sound/stream_cache.hpp"

#include <algorithm>
#include <span>

#include "dsp/mix.hpp"

namespace knell {

void StreamCache::add_voice() {
  // More than a ring holds, so that a voice that pauses finds its place still decoded.
  const std::int64_t per_voice = 2 * format_.rate / page_frames + 8;
  const std::int64_t most = std::min(format_.frames / page_frames + 1, std::int64_t{8192} / format_.channels);
  const std::scoped_lock lock{listing_};
  const std::int64_t wanted = std::min(static_cast<std::int64_t>(++voices_) * per_voice, most);
  while (std::ssize(pages_) < wanted) pages_.emplace_back().planes.reserve(page_frames * format_.channels);
}

void StreamCache::remove_voice() {
  const std::scoped_lock lock{listing_};
  if (--voices_ > 0) return;
  // Decoding takes a lease, so nothing is using the readers.
  pages_.clear();
  readers_.clear();
  interleaved_ = {};
}

std::optional<StreamCache::View> StreamCache::find(std::int64_t frame) {
  if (frame < head_.frames())
    return View{head_.plane(0) + frame, head_.plane(1) - head_.plane(0), frame, head_.frames() - frame};
  const auto page = std::ranges::find(pages_, page_start(frame), &Page::first);
  if (page == pages_.end() || frame >= page->first + page->frames) return std::nullopt;
  page->used = ++uses_;
  const std::int64_t within = frame - page->first;
  return View{page->planes.data() + within, page_frames, within, page->frames - within};
}

std::optional<std::int64_t> StreamCache::copy_run(const Timeline& timeline, FrameRing& ring) {
  using Kind = Timeline::Run::Kind;
  const Timeline::Run run = timeline.run_at(ring.written());
  const std::scoped_lock lock{listing_};
  const std::optional<View> own = find(run.at);
  if (!own) return run.at;
  const std::optional<View> fading_in = run.kind == Kind::seam ? find(timeline.fading_in(run)) : own;
  if (!fading_in) return timeline.fading_in(run);

  const std::int64_t decoded = run.kind == Kind::backward ? own->before + 1 : std::min(own->onward, fading_in->onward);
  const auto frames = static_cast<std::size_t>(std::min({run.count, decoded, page_frames}));
  ring.write(frames, [&](std::size_t done, std::size_t count, float* planes, std::size_t stride) {
    const std::int64_t moved = static_cast<std::int64_t>(done) * (run.kind == Kind::backward ? -1 : 1);
    for (int channel = 0; channel < format_.channels; ++channel)
      timeline.copy({run.kind, run.at + moved}, own->samples + channel * own->stride + moved,
                    fading_in->samples + channel * fading_in->stride + moved, {planes + channel * stride, count});
  });
  return std::nullopt;
}

Status StreamCache::choose_reader(std::int64_t frame) {
  auto reader = std::ranges::find(readers_, frame, &Reader::at);
  const auto voices = [this] {
    const std::scoped_lock lock{listing_};
    return voices_;
  };
  if (reader == readers_.end() && readers_.size() < voices()) {
    auto opened = open_();
    if (opened && ((*opened)->format().channels != format_.channels || (*opened)->format().rate != format_.rate))
      opened = Error{"it has changed since it was loaded"};
    // If the file has been replaced, the voices take turns with what is open.
    if (opened)
      readers_.insert(readers_.begin(), {*std::move(opened)});
    else if (readers_.empty())
      return opened.error();
    reader = readers_.begin();
  }
  if (reader == readers_.end()) reader = readers_.begin();
  std::rotate(reader, reader + 1, readers_.end());
  return readers_.back().at == frame ? Status{} : readers_.back().decoder->seek(frame);
}

Status StreamCache::decode_page(std::int64_t frame) {
  const std::int64_t first = page_start(frame), wanted = std::min(page_frames, format_.frames - first);
  if (Status chosen = choose_reader(first); !chosen) return chosen;
  Reader& reader = readers_.back();
  reader.at = -1;
  interleaved_.resize(page_frames * format_.channels);
  const auto count =
      reader.decoder->read(std::span{interleaved_}.first(static_cast<std::size_t>(wanted * format_.channels)));
  if (!count) return count.error();
  const std::int64_t frames = std::min(static_cast<std::int64_t>(*count), wanted);
  if (frame >= first + frames) return Error{"it ends sooner than when it was loaded"};
  reader.at = first + frames;
  const auto samples = std::span{interleaved_}.first(static_cast<std::size_t>(frames * format_.channels));
  dsp::sanitize(samples);

  const std::scoped_lock lock{listing_};
  auto page = std::ranges::find(pages_, first, &Page::first);
  if (page == pages_.end()) page = std::ranges::min_element(pages_, {}, &Page::used);
  page->planes.resize(page_frames * format_.channels);
  deinterleave(samples, format_.channels, page->planes.data(), page_frames);
  page->first = first;
  page->frames = frames;
  page->used = ++uses_;
  return {};
}

}  // namespace knell
