#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <string>
#include <vector>

#include "knell/engine.hpp"
#include "knell/physics.hpp"
#include "support/measure.hpp"

namespace knell::test {

struct HeardEvent {
  double time = 0;
  CueKind kind = CueKind::sound;
  Material material = Material::standard;
  Vec3 position{};
  bool muffled = false;
};

/// A mono engine that is updated 60 times a second, with all that it played.
struct Listening {
  static constexpr double frame_seconds = 1.0 / 60;

  explicit Listening(Space space = {})
      : engine({.mode = OutputMode::mono, .space = space, .log = [this](LogLevel, std::string_view line) {
                  log.emplace_back(line);
                }}) {}

  double now() const { return static_cast<double>(samples.size()) / 48000; }

  /// `step` moves the world on to the time of the update that follows it.
  void run(double seconds, const std::function<void()>& step = {}) {
    for (long frame = 0; frame < std::lround(seconds * 60); ++frame) {
      samples.resize(samples.size() + 800);
      engine.render(std::span(samples).last(800));
      if (step) step();
      engine.update(frame_seconds);
      for (const Cue& cue : engine.began())
        events.push_back({now(), cue.kind, *cue.material, cue.position, cue.muffled});
    }
  }

  std::vector<HeardEvent> of(CueKind kind) const {
    std::vector<HeardEvent> found;
    std::ranges::copy_if(events, std::back_inserter(found),
                         [&](const HeardEvent& event) { return event.kind == kind; });
    return found;
  }
  bool has(CueKind kind, Material material) const {
    return std::ranges::any_of(of(kind), [&](const HeardEvent& event) { return event.material == material; });
  }
  double level_db(double from, double to) const { return rms_db(between(samples, from, to)); }

  std::vector<std::string> log;
  Engine engine;
  Signal samples;
  std::vector<HeardEvent> events;
};

}  // namespace knell::test
