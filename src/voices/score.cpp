#include "voices/score.hpp"

#include <algorithm>
#include <cmath>

namespace knell {

Ruler::Ruler(const Layer& layer, bool is_paused)
    : timeline_(layer.playhead.timeline),
      place_(layer.playhead.position - static_cast<double>(timeline_.first())),
      step_(layer.playhead.step),
      rate_(layer.playhead.source->format().rate),
      at_(is_paused ? BusClock::never : layer.playhead.position_at) {}

Ruler::Ruler(const Score& score, const VoiceState& voice, const BusClock& clock, float bus_pitch, bool is_paused,
             const UpdateTime& time) {
  if (score.lead != nullptr) {
    *this = Ruler{*score.lead, is_paused};
  } else {
    place_ = voice.sound_time(clock) - score.delay * time.rate;
    step_ = bus_pitch;
    rate_ = time.rate;
    at_ = is_paused || voice.start_frame >= BusClock::never ? BusClock::never : time.now;
    if (at_ == BusClock::never) place_ = std::max(place_, 0.0);
  }
  score_ = &score;
}

double Ruler::place_at(std::uint64_t frame) const {
  return at_ >= BusClock::never ? place_ : place_ + (static_cast<double>(frame) - static_cast<double>(at_)) * step_;
}

std::uint64_t Ruler::frame_at(double place) const {
  return at_ >= BusClock::never ? at_
                                : BusClock::whole(std::max(0.0, static_cast<double>(at_) + (place - place_) / step_));
}

double Ruler::end_of_pass(double place) const {
  std::int64_t frame = timeline_.first() + static_cast<std::int64_t>(std::max(place, 0.0));
  for (Timeline::Run run = timeline_.run_at(frame); frame < timeline_.end();) {
    frame += run.count;
    const Timeline::Run next = timeline_.run_at(frame);
    if (next.kind != Timeline::Run::Kind::backward && next.at <= run.at) break;
    run = next;
  }
  return static_cast<double>(frame - timeline_.first());
}

Ruler::Grid Ruler::grid() const {
  const SoundSettings& settings = *score_->settings;
  Grid grid{((settings.trim ? settings.trim->from : 0) - score_->from) * rate_, 60 / *settings.bpm * rate_};
  if (!timeline_.loops()) return grid;
  // A loop of whole beats was cut to whole frames, or to a codec's, and the grid must not drift from it.
  const double first_end = end_of_pass(0), period = end_of_pass(first_end) - first_end;
  const double beats = std::round(period / grid.beat);
  if (beats > 0 && std::abs(period - beats * grid.beat) < std::min(0.005 * rate_, 0.002 * period))
    grid.beat = period / beats;
  return grid;
}

double Ruler::next_on_grid(Boundary boundary, double place) const {
  const auto [origin, beat] = grid();
  const double period = boundary == Boundary::bar ? beat * score_->settings->beats_per_bar : beat;
  return origin + std::ceil((std::max(place, 0.0) - step_ / 2 - origin) / period) * period;
}

std::int64_t Ruler::frame_of(const Marker& marker) const {
  return timeline_.first() + std::llround(std::min(marker.time - score_->from, 1e9) * rate_);
}

void Ruler::list_events(double from, double to, Voice voice, std::vector<MarkerEvent>& events) const {
  constexpr std::size_t most_at_once = 4096;  // Reached only by a stall of many seconds.
  const std::size_t most = events.size() + most_at_once;
  const auto length = static_cast<double>(timeline_.end() - timeline_.first());
  if (score_->has_grid) {
    const auto [origin, beat] = grid();
    const int per_bar = score_->settings->beats_per_bar;
    for (auto count = static_cast<std::int64_t>(std::ceil((from - origin) / beat)); events.size() < most; ++count) {
      const double place = origin + static_cast<double>(count) * beat;
      if (place >= std::min(to, length - 1)) break;
      const auto in_bar = static_cast<int>(count % per_bar);
      events.push_back({.voice = voice,
                        .kind = in_bar == 0 ? MarkerEvent::Kind::bar : MarkerEvent::Kind::beat,
                        .bar = count / per_bar,
                        .beat = in_bar,
                        .frame = frame_at(place)});
    }
  }
  if (!score_->has_markers) return;
  const std::vector<Marker>& markers = score_->settings->markers;
  const std::int64_t end = timeline_.first() + static_cast<std::int64_t>(std::ceil(std::min(to, length)));
  for (auto frame = timeline_.first() + static_cast<std::int64_t>(std::ceil(from));
       frame < end && events.size() < most;) {
    const Timeline::Run run = timeline_.run_at(frame);
    const std::int64_t count = std::min(run.count, end - frame);
    // One at the very end of the sound counts too.
    const std::int64_t reach = run.at + count + (frame + count == timeline_.end() ? 1 : 0);
    auto marker = std::ranges::lower_bound(markers, run.at, {}, [&](const Marker& each) { return frame_of(each); });
    for (; run.kind != Timeline::Run::Kind::backward && marker != markers.end() && frame_of(*marker) < reach;
         ++marker) {
      const auto place = static_cast<double>(frame - timeline_.first() + frame_of(*marker) - run.at);
      events.push_back({.voice = voice, .name = marker->name, .caption = marker->caption, .frame = frame_at(place)});
    }
    frame += count;
  }
}

std::optional<Ruler::Subtitle> Ruler::subtitle_at(std::uint64_t frame, int output_rate) const {
  const std::vector<Marker>& markers = score_->settings->markers;
  const auto is_subtitle = [](const Marker& marker) { return !marker.caption.empty() || marker.name.empty(); };
  const std::int64_t at = timeline_.in_sound(timeline_.first() + static_cast<std::int64_t>(place_at(frame)));
  const auto after = std::ranges::upper_bound(markers, at, {}, [&](const Marker& each) { return frame_of(each); });
  const auto line = std::find_if(std::make_reverse_iterator(after), markers.rend(), is_subtitle);
  if (line == markers.rend()) return std::nullopt;
  const auto next = std::find_if(after, markers.end(), is_subtitle);
  double left = next != markers.end() ? static_cast<double>(frame_of(*next) - at) : 0;
  if (next == markers.end() && score_->lead != nullptr)
    left = std::max(0.0, end_of_pass(place_at(frame)) - place_at(frame));
  const double frames_a_second = step_ * output_rate;
  return Subtitle{line->caption, static_cast<double>(at - frame_of(*line)) / frames_a_second, left / frames_a_second};
}

void choose_leads(VoiceState& voice) {
  const auto seconds = [](const Layer* layer) {
    const Playhead& playhead = layer->playhead;
    const std::int64_t last = playhead.timeline.loops() ? playhead.source->frames() : playhead.timeline.end();
    return std::pair{playhead.timeline.loops(),
                     static_cast<double>(last - playhead.timeline.first()) / playhead.source->format().rate};
  };
  for (Score& score : voice.scores) {
    const auto own = voice.layers.subspan(score.first_layer, score.end_layer - score.first_layer);
    for (const Layer& layer : own) {
      const bool keeps_its_time =
          layer.shaping.delay == score.delay && (own.size() == 1 || layer.shaping.tone.pitch == score.pitch);
      if (keeps_its_time && (score.lead == nullptr || seconds(&layer) > seconds(score.lead))) score.lead = &layer;
    }
    // A lead that ends would take the score with it, while later layers or repeats play on.
    const auto outlasts = [&](const Layer& layer) {
      return layer.playhead.timeline.loops() ||
             layer.shaping.delay + seconds(&layer).second > score.delay + seconds(score.lead).second;
    };
    if (score.lead != nullptr && !score.lead->playhead.timeline.loops() &&
        (score.has_repeats || std::ranges::any_of(own, outlasts)))
      score.lead = nullptr;
  }
}

}  // namespace knell
