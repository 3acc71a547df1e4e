#include "emitters.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "knell/internal/own_time.hpp"

namespace knell::scene_run {
namespace {

Vec3 from_listener_frame(const Listener& listener, Vec3 local) {
  const Vec3 ahead = normalized(*listener.forward), right = normalized(cross(ahead, *listener.up), {1, 0, 0});
  return listener.position + right * local.x + cross(right, ahead) * local.y - ahead * local.z;
}

}  // namespace

Emitters::Emitters(Engine& engine, const Scene& scene) : engine_(engine), scene_(scene) {
  own_.reserve(scene.emitters.size());
  for (const SceneEmitter& emitter : scene.emitters) {
    const PlayOptions& options = emitter.options;
    own_.push_back({Motion{options.position.value_or(Vec3{}), options.velocity.value_or(Vec3{}),
                           options.cone.value_or(Cone{}).direction}});
    for (const auto& [parameter, value] : emitter.parameters) own_.back().ramps.push_back({parameter, value, value});
  }
}

Emitters::~Emitters() {
  for (const Started& started : by_voice_index_) engine_.stop(started.voice);
  for (const SceneAction& pause : pauses_) engine_.resume(pause.category);
}

void Emitters::add(const TimedAction& timed, std::uint64_t frame) {
  using enum SceneAction::Verb;
  const SceneAction& action = timed.action;
  const std::size_t emitter = action.target.index;
  if (action.verb == move_to || action.verb == move_by || action.verb == turn) {
    own_[emitter].motion.add(timed);
    if (moves(emitter)) moving_.insert(emitter);
  } else if (action.verb == pause || action.verb == resume ||
             (action.target.kind == SceneTarget::Kind::emitter && is_paused(emitter))) {
    pending_.push_back({timed, frame});
  } else {
    perform(timed, frame);
  }
}

void Emitters::perform(const TimedAction& timed, std::uint64_t frame) {
  const SceneAction& action = timed.action;
  const When when{action.at_next, action.at_next ? own_[action.of].latest : Voice{}, frame};
  if (action.verb == SceneAction::Verb::play) return play(action.target.index, timed.start, when);
  if (action.verb == SceneAction::Verb::set) return set(timed, when);
  for (const Started& started : own_[action.target.index].voices) {
    if (started.time > timed.start) continue;
    if (action.verb == SceneAction::Verb::stop)
      engine_.stop(started.voice, static_cast<float>(action.seconds), when);
    else
      engine_.release(started.voice, when);
  }
}

void Emitters::set(const TimedAction& timed, const When& when) {
  const auto& [parameter, value] = timed.action.parameter;
  const auto seconds = static_cast<float>(timed.action.seconds);
  if (timed.action.target.kind == SceneTarget::Kind::engine)
    return engine_.set_parameter(parameter, value, seconds, when);
  Own& own = own_[timed.action.target.index];
  for (const Started& started : own.voices) engine_.set_parameter(started.voice, parameter, value, seconds, when);
  const auto old = std::ranges::find(own.ramps, parameter, &Ramp::parameter);
  const bool is_new = old == own.ramps.end();
  const Ramp ramp{
      parameter, is_new ? engine_.parameter(parameter) : old->at(timed.start), value, timed.start, timed.end, when};
  if (when.at_next)
    waiting_ramps_.push_back({timed.action.target.index, static_cast<std::size_t>(old - own.ramps.begin())});
  (is_new ? own.ramps.emplace_back() : *old) = ramp;
}

void Emitters::start_ramps(double time, std::uint64_t frame) {
  std::erase_if(waiting_ramps_, [&](WaitingRamp& waiting) {
    Ramp& ramp = own_[waiting.emitter].ramps[waiting.ramp];
    const When& when = ramp.when;
    if (!when.at_next) return true;
    const auto events = engine_.markers();
    const auto beat = std::ranges::find_if(events, [&](const MarkerEvent& event) {
      const bool fits = event.kind == MarkerEvent::Kind::bar
                            ? when.at_next != Boundary::end
                            : event.kind == MarkerEvent::Kind::beat && when.at_next == Boundary::beat;
      return fits && event.voice == when.of && event.frame >= when.frame;
    });
    const double before = std::exchange(waiting.position, engine_.playback_position(when.of));
    const bool has_ended = !engine_.is_playing(when.of) || (when.at_next == Boundary::end && waiting.position < before);
    if (beat == events.end() && !(has_ended && frame >= when.frame)) return false;
    const std::uint64_t first = beat != events.end() ? beat->frame : frame;
    const double start = time + (static_cast<double>(first) - static_cast<double>(frame)) / engine_.rate();
    ramp = {ramp.parameter, ramp.from, ramp.to, start, start + ramp.end - ramp.start, {.frame = first}};
    return true;
  });
}

void Emitters::pause_or_resume(const TimedAction& timed) {
  const SceneAction& action = timed.action;
  const bool pauses = action.verb == SceneAction::Verb::pause;
  if (action.target.kind == SceneTarget::Kind::emitter) {
    own_[action.target.index].paused = pauses;
    for (const Started& started : own_[action.target.index].voices)
      pauses ? engine_.pause(started.voice) : engine_.resume(started.voice);
  } else if (pauses) {
    engine_.pause(action.category);
    pauses_.push_back(action);
  } else {
    engine_.resume(action.category);
    std::erase_if(pauses_, [&](const SceneAction& pause) { return pause.category == action.category; });
  }
}

bool Emitters::holds(const SceneAction& pause, std::size_t emitter) const {
  if (pause.target.kind == SceneTarget::Kind::emitter) return pause.target.index == emitter;
  const SceneEmitter& given = scene_.emitters[emitter];
  Category category = given.options.category.value_or(given.sound.settings().category);
  for (; category != pause.category && category != Category::master; category = category.parent())
    if (has_own_time(category, &engine_.bus(category).settings())) return false;
  return category == pause.category;
}

bool Emitters::is_paused(std::size_t emitter) const {
  return own_[emitter].paused ||
         std::ranges::any_of(pauses_, [&](const SceneAction& pause) { return holds(pause, emitter); });
}

void Emitters::play(std::size_t emitter, double time, const When& when) {
  const SceneEmitter& given = scene_.emitters[emitter];
  Own& own = own_[emitter];
  forget_ended(emitter);
  // Playing again restarts a loop, and ends earlier repeats.
  if (given.loops())
    engine_.stop(own.latest, 0, when);
  else if (given.goes_on())
    engine_.release(own.latest, when);

  std::vector<ParameterValue> parameters;
  parameters.reserve(own.ramps.size());
  for (const Ramp& ramp : own.ramps) parameters.push_back({ramp.parameter, ramp.at(time)});
  PlayOptions options = given.options;
  options.when = when;
  options.paused = own.paused;
  options.caption = given.caption;
  options.parameters = parameters;
  if (given.every) options.repeat = Interval{*given.every};
  options.along = given.along;
  if (options.position) {
    const Movement now = movement(emitter, time);
    options.position = now.position;
    options.velocity = now.velocity;
  }
  if (options.cone) options.cone->direction = own_[emitter].motion.forward(time);
  const Started started{engine_.play(given.sound, options), time};
  own.refusal = started.voice ? "" : engine_.inspect({}).why;
  if (!started.voice) return;
  for (const Ramp& ramp : own.ramps) {
    const bool is_to_come = ramp.when.at_next || ramp.start > time;
    if (is_to_come || ramp.end > time)
      engine_.set_parameter(started.voice, ramp.parameter, ramp.to,
                            static_cast<float>(ramp.end - (is_to_come ? ramp.start : time)),
                            is_to_come ? ramp.when : when);
  }
  own.voices.push_back(started);
  own.latest = started.voice;
  if (moves(emitter)) moving_.insert(emitter);
  if (started.voice.index >= by_voice_index_.size()) by_voice_index_.resize(started.voice.index + std::size_t{1});
  by_voice_index_[started.voice.index] = started;
}

void Emitters::update(double time, std::uint64_t frame) {
  start_ramps(time, frame);
  for (const Pending& pending : std::exchange(pending_, {})) {
    const SceneAction::Verb verb = pending.timed.action.verb;
    if (pending.timed.start > time)
      add(pending.timed, pending.frame);
    else if (verb == SceneAction::Verb::pause || verb == SceneAction::Verb::resume)
      pause_or_resume(pending.timed);
    else
      perform(pending.timed, pending.frame);
  }
  for (const std::size_t emitter : moving_) follow(emitter, time);
  std::erase_if(moving_, [&](std::size_t emitter) { return !moves(emitter) || own_[emitter].voices.empty(); });
}

void Emitters::follow(std::size_t emitter, double time) {
  forget_ended(emitter);
  Motion& motion = own_[emitter].motion;
  for (const Started& started : own_[emitter].voices) {
    const double when = std::max(time, started.time);
    const Movement now = movement(emitter, when);
    engine_.set_position(started.voice, now.position);
    engine_.set_velocity(started.voice, now.velocity);
    if (std::optional<Cone> cone = scene_.emitters[emitter].options.cone) {
      cone->direction = motion.forward(when);
      engine_.set_cone(started.voice, cone);
    }
  }
  motion.forget_before(time);
}

void Emitters::forget_ended(std::size_t emitter) {
  std::erase_if(own_[emitter].voices, [&](const Started& started) { return !engine_.is_playing(started.voice); });
}

bool Emitters::moves(std::size_t emitter) const {
  return !own_[emitter].motion.is_still() || scene_.emitters[emitter].orbit;
}

Emitters::Movement Emitters::movement(std::size_t emitter, double time) const {
  const Motion& motion = own_[emitter].motion;
  const Movement straight{motion.position(time), motion.velocity(time)};
  const std::optional<SceneOrbit>& orbit = scene_.emitters[emitter].orbit;
  if (!orbit) return straight;
  constexpr float clockwise_turn = -2 * std::numbers::pi_v<float>;
  const auto turns = static_cast<float>(std::fmod(time / orbit->period, 1.0));
  const Vec3 first_arm = *scene_.emitters[emitter].options.position - orbit->centre;
  const Vec3 arm = Placement::turned(orbit->axis, clockwise_turn * turns).apply(first_arm);
  return {straight.position - first_arm + arm,
          straight.velocity + cross(orbit->axis, arm) * (clockwise_turn / orbit->period)};
}

std::string Emitters::why(std::size_t emitter) const {
  const Own& own = own_[emitter];
  if (!own.refusal.empty() && !engine_.is_playing(own.latest)) return own.refusal;
  if (own.latest) return engine_.inspect(own.latest).why;
  return scene_.emitters[emitter].start ? "not started yet: its start is later"
                                        : "not started: nothing has played it yet";
}

EmitterState Emitters::state(std::size_t emitter, double time) const {
  const PlayOptions& options = scene_.emitters[emitter].options;
  if (!options.position) return {std::nullopt, own_[emitter].latest};
  const Vec3 position = movement(emitter, time).position;
  return {options.ride_with_listener ? from_listener_frame(engine_.listener(), position) : position,
          own_[emitter].latest};
}

std::optional<double> Emitters::start_time(Voice voice) const {
  if (voice.index >= by_voice_index_.size() || by_voice_index_[voice.index].voice != voice) return std::nullopt;
  return by_voice_index_[voice.index].time;
}

}  // namespace knell::scene_run
