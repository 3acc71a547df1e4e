#include "mixer/track_reader.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <array>

namespace knell {
namespace {

double as_double(dsp::Step step) { return static_cast<double>(static_cast<std::int64_t>(step)) * 0x1p-32; }

constexpr std::uint64_t key_spreader = 0x9e3779b97f4a7c15U;

}  // namespace

void TrackReader::begin(const TrackStart& start) {
  *this = {};
  start_ = &start;
  key_ = start.timeline.hash(start.supply.clip_serial);
}

std::uint64_t TrackReader::step_in(int level) const {
  return static_cast<std::int64_t>(static_cast<double>(static_cast<std::int64_t>(step_)) *
                                   dsp::Oversampler::density(level));
}

void TrackReader::aim(dsp::Cursor cursor, dsp::Step step, std::uint32_t lead_in) {
  cursor_ = cursor;
  step_ = step;
  lead_in_ = lead_in;
  // Mostly it goes on in the same page.
  if (is_paged_ && step != dsp::unit_step) {
    place_.at += place_.step * dsp::quantum;
    place_.step = step_in(method_);
    if (dsp::Oversampler::suits(method_, place_.step)) {
      if (place_.at >> 32U > PageCache::page_samples) place_ = place_in(method_);
      return;
    }
  }
  choose_method();
}

HWY_NOINLINE void TrackReader::choose_method() {
  const Method last = method_;
  const bool is_clip = start_->supply.clip != nullptr;
  if (!is_clip)
    method_ = dsp::Resampler::method_for(cursor_, step_);
  else if (step_ == dsp::unit_step && cursor_.fraction == 0)
    method_ = copy;
  else if (last < 0 || !dsp::Oversampler::suits(last, step_in(last)))
    method_ = dsp::Oversampler::level_for(as_double(step_));

  // Methods differ near the top of the band, so a change is crossfaded wherever the last can follow the new step.
  faded_from_ = method_;
  if (last != method_ && last != none_yet) {
    if (!is_clip)
      faded_from_ = dsp::Resampler::nearest_job(job(), last).method;
    else if (last != copy && as_double(step_in(last)) <= dsp::OversampledJob::highest_step)
      faded_from_ = last;
  }
  is_paged_ = is_clip && method_ != copy && faded_from_ == method_ && lead_in_ == 0;
  if (is_paged_) place_ = place_in(method_);
}

const float* TrackReader::read(int channel, Quantum& quantum) const {
  float* out = quantum.batch.block();
  if (!is_paged_) return read_unpaged(channel, quantum, out);
  quantum.batch.interpolate(from_pages(channel, method_, place_, quantum, out));
  return out;
}

HWY_NOINLINE const float* TrackReader::read_unpaged(int channel, Quantum& quantum, float* out) const {
  const bool plain = method_ == copy || (method_ == dsp::Resampler::unfiltered && !start_->oversamples_ring);
  const float* in_place =
      plain && faded_from_ == method_ && lead_in_ == 0 ? find(channel, dsp::Resampler::span_of(job())) : nullptr;
  if (in_place == nullptr)
    read_at_once(channel, quantum, out);
  else if (method_ == copy)
    return in_place;
  else
    quantum.batch.interpolate(dsp::Resampler::interpolation_of(job(), in_place, out));
  return out;
}

HWY_NOINLINE void TrackReader::read_at_once(int channel, Quantum& quantum, float* out) const {
  run(channel, method_, quantum, out);
  if (faded_from_ != method_) {
    run(channel, faded_from_, quantum, quantum.faded_out.data());
    dsp::scale(out, {0, 1}, out);
    dsp::mix(quantum.faded_out.data(), {out, {1, 0}});
  }
  std::fill_n(out, lead_in_, 0.0F);
}

void TrackReader::run(int channel, Method method, Quantum& quantum, float* out) const {
  const auto source = [&](dsp::Resampler::Span span) { return gather(channel, span, quantum); };
  const bool doubles = method == dsp::Resampler::unfiltered && start_->oversamples_ring &&
                       2 * as_double(step_) <= dsp::OversampledJob::highest_step;
  if (start_->supply.clip != nullptr && method != copy) {
    dsp::interpolate_oversampled(std::array{from_pages(channel, method, place_in(method), quantum, out)});
  } else if (doubles) {
    // As a page would be, but only this quantum's part, since a ring's later frames may not have come yet.
    std::array<std::int16_t, dsp::OversampledJob::most_read + 32> samples{};
    const std::size_t count = dsp::next_multiple((2 * step_ * dsp::quantum >> 32U) + 8, 32);
    const float scale =
        quantum.oversampler.make(0, 2 * cursor_.frame - 2, source, quantum.resampler, std::span{samples}.first(count));
    dsp::interpolate_oversampled(std::array{dsp::OversampledJob{&samples[2 + (cursor_.fraction >> 31U)], out, 2 * step_,
                                                                cursor_.fraction << 1U, scale, samples.data()}});
  } else {
    quantum.resampler.run({cursor_, step_, method, start_->long_taps}, source, out);
  }
}

HWY_NOINLINE TrackReader::PagePlace TrackReader::place_in(int level) const {
  // The first page starts this early, so that it also serves a start in the middle of a quantum.
  constexpr std::int64_t early = 384, span = PageCache::page_samples;
  const double density = dsp::Oversampler::density(level);
  const std::int64_t frame = start_->timeline.earliest_alike(cursor_.frame, dsp::Oversampler::reach_of(level));
  // Counted from a page before the first, so that it is never negative.
  const double at = dsp::Cursor{frame, cursor_.fraction}.frames() * density + (span + early);
  const std::int64_t number = (static_cast<std::int64_t>(at) - 1) / span;
  return {key_ + static_cast<std::uint64_t>(number << 8 | level << 3) * key_spreader, (number - 1) * span - early,
          static_cast<std::uint64_t>(static_cast<std::int64_t>((at - static_cast<double>(number * span)) * 0x1p32)),
          step_in(level)};
}

dsp::OversampledJob TrackReader::from_pages(int channel, int level, const PagePlace& place, Quantum& quantum,
                                            float* out) const {
  const PageCache::Page page = quantum.pages.find(
      place.key + channel * key_spreader, page_hints_[channel],
      [&](std::span<std::int16_t> samples) { return make_page(channel, level, place.first, quantum, samples); });
  const std::uint64_t next = (place.at + place.step * dsp::quantum) >> 32U;
  const std::int16_t* next_samples = page.samples + next;
  if (next > PageCache::page_samples) {
    next_samples = page.successor + (next - PageCache::page_samples);
    quantum.pages.prefetch_successor(page_hints_[channel]);
    hwy::Prefetch(&start_->timeline);
  }
  return {page.samples + (place.at >> 32U),     out,        place.step,
          static_cast<std::uint32_t>(place.at), page.scale, next_samples};
}

HWY_NOINLINE float TrackReader::make_page(int channel, int level, std::int64_t first, Quantum& quantum,
                                          std::span<std::int16_t> out) const {
  const auto source = [&](dsp::Resampler::Span span) { return gather(channel, span, quantum); };
  quantum.batch.read_pages();  // `out` may be one of them.
  return quantum.oversampler.make(level, first, source, quantum.resampler, out);
}

const float* TrackReader::find(int channel, dsp::Resampler::Span span) const {
  const Supply& supply = start_->supply;
  if (supply.ring != nullptr) return supply.ring->find(channel, span.first, span.count + dsp::overrun);
  const Timeline::Run run = start_->timeline.run_at(span.first);
  const auto count = static_cast<std::int64_t>(span.count);
  const bool whole = run.kind == Timeline::Run::Kind::forward && count <= run.count &&
                     run.at + count + std::int64_t{dsp::overrun} <= supply.clip->frames();
  return whole ? supply.clip->plane(channel) + run.at : nullptr;
}

const float* TrackReader::gather(int channel, dsp::Resampler::Span span, Quantum& quantum) const {
  if (const float* in_place = find(channel, span)) return in_place;
  const std::span out{quantum.gathered.data(), span.count};
  if (start_->supply.ring != nullptr)
    start_->supply.ring->read(channel, span.first, out);
  else
    start_->supply.clip->unroll(channel, start_->timeline, span.first, out);
  return out.data();
}

}  // namespace knell
