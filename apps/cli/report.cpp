#include "report.hpp"

#include <algorithm>
#include <array>

#include "knell/captions.hpp"
#include "knell/internal/json.hpp"

namespace knell::cli {

void Report::measure(Engine& engine) {
  meter_ = std::make_shared<LoudnessMeter>(engine.rate());
  engine.add_tap(meter_);
}

void Report::observe(Engine& engine, const SceneRunner& runner) {
  for (const Cue& cue : engine.began())
    events_.push_back(
        {runner.start_time(cue), cue.kind, cue.material, caption_of(cue, engine.materials()), cue.muffled});
  for (const MarkerEvent& event : engine.markers()) {
    if (event.kind == MarkerEvent::Kind::marker)
      events_.push_back({.time = runner.time_at(event.frame),
                         .caption = std::string{event.caption},
                         .marker = std::string{event.name}});
  }
}

std::string Report::json(Engine& engine, std::int64_t frames) {
  constexpr std::array kind_names{"sound", "impact", "break", "roll", "slide", "footstep", "earcon", "ping"};
  std::ranges::stable_sort(events_, {}, &Event::time);
  Json::Array events;
  for (const Event& event : events_) {
    if (event.time >= static_cast<double>(frames) / engine.rate()) break;
    Json& json = events.emplace_back().add("time", event.time);
    json.add("kind", event.marker ? "marker" : kind_names.at(static_cast<std::size_t>(event.kind)));
    if (event.marker) json.add("name", *event.marker);
    json.add("material", event.material ? engine.materials()[*event.material].name : Json{})
        .add("caption", event.caption)
        .add("muffled", event.muffled);
  }
  const VoiceStats voices = engine.stats();
  const RayStats rays = engine.acoustics().rays();
  Json report = Json::Object{{"simd", instruction_set()},
                             {"frames", frames},
                             {"voices", Json::Object{{"started", voices.started},
                                                     {"peak_mixed", voices.peak_mixed},
                                                     {"stolen", voices.stolen},
                                                     {"dropped", voices.dropped}}},
                             {"rays", Json::Object{{"total", rays.total}, {"peak_per_update", rays.peak_per_update}}}};
  const Loudness loudness = meter_->read();
  report.add("loudness", Json::Object{{"lufs", loudness.lufs}, {"true_peak_db", loudness.true_peak_db}});
  return write_json(report.add("events", std::move(events)));
}

}  // namespace knell::cli
