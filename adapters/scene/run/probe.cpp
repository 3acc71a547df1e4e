#include "probe.hpp"

#include "knell/internal/nearest_point.hpp"

namespace knell::scene_run {
namespace {

/// For a line or a volume that is at `position`, its nearest point to `from`.
Vec3 point_of(const SceneEmitter& emitter, Vec3 position, Vec3 from) {
  return position + nearest_point(emitter.along, emitter.options.within.value_or(Volume{}), from - position);
}

std::vector<NoiseHeard> ask_hearers(Performance& performance, std::size_t index, Vec3 position) {
  std::vector<NoiseHeard> answers;
  for (const SceneHearer& asked : performance.scene.hearers) {
    const Hearer hearer{asked.position};
    performance.engine.acoustics().heard_by({point_of(performance.scene.emitters[index], position, hearer.position)},
                                            {&hearer, 1}, {&answers.emplace_back(), 1});
  }
  return answers;
}

}  // namespace

SceneProbe::Emitter probe_emitter(Performance& performance, std::size_t index) {
  Engine& engine = performance.engine;
  const SceneEmitter& given = performance.scene.emitters[index];
  const EmitterState state = performance.emitters.state(index, performance.time());
  SceneProbe::Emitter found{given.name, state.position};
  found.why = performance.emitters.why(index);
  found.voice = engine.inspect(state.voice);
  if (!state.position) return found;
  // The engine measures only the sounds that have begun and are in earshot.
  const bool is_measured = engine.is_playing(state.voice) && !given.options.ride_with_listener &&
                           *performance.emitters.start_time(state.voice) <= performance.time() &&
                           given.range().gain(distance(*state.position, engine.listener().position)) > 0;
  found.propagation = is_measured
                          ? engine.propagation(state.voice)
                          : engine.acoustics().propagation(point_of(performance.scene.emitters[index], *state.position,
                                                                    performance.engine.listener().position));
  return found;
}

SceneProbe probe(Performance& performance) {
  const Listener listener = performance.engine.listener();
  SceneProbe found{performance.time(), listener.position, *listener.forward, performance.engine.acoustics().room()};
  for (std::size_t index = 0; index < performance.scene.listed_emitters; ++index) {
    SceneProbe::Emitter& emitter = found.emitters.emplace_back(probe_emitter(performance, index));
    if (emitter.position) emitter.heard_by = ask_hearers(performance, index, *emitter.position);
  }
  return found;
}

}  // namespace knell::scene_run
