#include "performance.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "ears.hpp"

namespace knell::scene_run {
namespace {

std::optional<std::size_t> nearest_station(const Scene& scene, Vec3 listener) {
  std::optional<std::size_t> nearest;
  float least = std::numeric_limits<float>::infinity();
  for (std::size_t index = 0; index < scene.stations.size(); ++index) {
    const float away = distance(listener, scene.stations[index].position);
    if (away > scene.stations[index].radius || away >= least) continue;
    least = away;
    nearest = index;
  }
  return nearest;
}

}  // namespace

Performance::Performance(Engine& given_engine, Scene given_scene, RunOptions options)
    : engine(given_engine),
      scene(std::move(given_scene)),
      stage(engine, scene),
      emitters(engine, scene),
      walkers(engine, scene),
      first_frame(engine.clock()),
      options_(std::move(options)),
      director_(scene, !options_.free_listener) {
  listeners_.emplace_back(scene.listener.position, scene.listener.velocity, scene.listener.forward);
  for (const SceneListener& other : scene.other_listeners)
    listeners_.emplace_back(other.position, other.velocity, other.forward);
}

Performance::~Performance() {
  if (meter_) engine.remove_tap(meter_.get());
}

Status Performance::prepare() {
  for (std::size_t id = 0; id < scene.materials.size(); ++id) {
    const MaterialDesc& material = scene.materials.all()[id];
    const bool is_there = id < engine.materials().size() && engine.materials().all()[id] == material;
    if (!is_there && engine.set_material(material) != static_cast<Material>(id))
      return Error{"the engine already has added materials that are not the scene's"};
  }
  if (Status mixed = engine.set_mix(scene.mix.value_or(Mix{.reports_names = false})); !mixed) return mixed;
  engine.acoustics().set_settings(scene.acoustics);
  engine.acoustics().set_room(scene.room);
  if (Status built = stage.build(); !built) return built;
  for (const std::string& warning : scene.warnings) engine.log(LogLevel::warning, warning);
  if (!options_.silent) {
    give_ears(engine, scene);
    // The engine logs a sound that fails, and plays it as silence.
    for (const SceneSound& each : scene.sounds) static_cast<void>(engine.preload(each.sound));
  }
  update_listeners();
  if (options_.free_listener) return {};
  engine.set_listener_count(listeners_.size());
  if (const std::optional<double> seconds = scene_length(scene)) {
    end_frame_ = frame_at(*seconds);
  } else {
    meter_ = std::make_shared<QuietMeter>();
    engine.add_tap(meter_);
  }
  return {};
}

void Performance::update(std::int64_t frame, std::int64_t horizon) {
  const double seconds = seconds_at(frame) - time_;
  time_ = seconds_at(frame);
  if (options_.free_listener) follow_listener_to_station();
  scheduled_until_ = std::max(scheduled_until_, seconds_at(horizon));
  while (const std::optional<SceneAction> action = director_.next(scheduled_until_)) perform(*action);
  jump_ahead_of_starts();
  if (const auto now = director_.station_at(time_); std::exchange(station_, now) != now) station_log_ = {};

  if (!options_.free_listener) update_listeners();
  stage.update(time_, seconds);
  emitters.update(time_, first_frame + static_cast<std::uint64_t>(frame));
  walkers.update(time_);
  play_pings();
  engine.update(seconds);
  raise_alarms();
  if (station_) log_materials();
  if (meter_ && !end_frame_) watch_for_silence(frame);
  if (options_.after_update) options_.after_update(seconds);
}

void Performance::perform(const SceneAction& action) {
  const std::int64_t frame = frame_at(action.time);
  const bool sounds = action.verb == SceneAction::Verb::play || action.verb == SceneAction::Verb::ping;
  if (sounds && (options_.silent || (keeps_to_end && end_frame_ && frame >= *end_frame_))) return;
  const TimedAction timed{action, seconds_at(frame), seconds_at(frame_at(action.time + action.seconds))};
  switch (action.target.kind) {
    case SceneTarget::Kind::listener:
      return action.verb == SceneAction::Verb::ping ? pings_.push_back(timed)
                                                    : listeners_[action.target.index].add(timed);
    case SceneTarget::Kind::engine:
    case SceneTarget::Kind::emitter:
      if (sounds && scene.emitters[action.target.index].options.position)
        starts_.insert(std::ranges::upper_bound(starts_, timed.start), timed.start);
      emitters.add(timed, first_frame + static_cast<std::uint64_t>(frame));
      if (action.verb != SceneAction::Verb::pause) return;
      // The engine gets them before the pause, so that they keep their moments of the time that it stops.
      for (const SceneAction& play :
           director_.take_plays_in(action, [&](std::size_t emitter) { return emitters.holds(action, emitter); }))
        perform(play);
      return;
    case SceneTarget::Kind::piece:
    case SceneTarget::Kind::body:
      return stage.add(timed);
    case SceneTarget::Kind::walker:
      return walkers.add(timed);
  }
}

/// The engine places a sound, and mixes its first samples, an update or two before its start. So a jump of the listener
/// or a wall that comes no later than that start must be made by then.
void Performance::jump_ahead_of_starts() {
  constexpr double placed_ahead = 0.05;  // Seconds: an update and the mixer's lead, at the lowest rate.
  const auto later = std::ranges::upper_bound(starts_, time_ + placed_ahead);
  if (later == starts_.begin()) return;
  const double last_start = *std::prev(later);
  for (Motion& listener : listeners_) listener.jump_early(time_, last_start);
  stage.jump_early(time_, last_start);
  starts_.erase(starts_.begin(), later);
}

void Performance::update_listeners() {
  // A free listener's owner decides how many there are.
  for (std::size_t i = 0; i < (options_.free_listener ? 1 : listeners_.size()); ++i) {
    Motion& motion = listeners_[i];
    engine.listener_at(i).set({.position = motion.position(time_),
                               .forward = motion.forward(time_),
                               .up = (i == 0 ? scene.listener : scene.other_listeners[i - 1]).up,
                               .velocity = motion.velocity(time_)});
    motion.forget_before(time_);
  }
}

void Performance::play_pings() {
  for (std::size_t i = 0; i < listeners_.size(); ++i) {
    const auto is_due = [&](const TimedAction& timed) {
      return timed.action.target.index == i && timed.start <= time_;
    };
    if (std::erase_if(pings_, is_due) > 0) station_log_.pings = ping(engine, {.listener = i});
  }
}

void Performance::follow_listener_to_station() {
  for (Motion& listener : listeners_) listener.forget_before(time_);
  const std::optional<std::size_t> nearest = nearest_station(scene, engine.listener().position);
  if (nearest != director_.latest_station()) director_.go_to(nearest, scheduled_until_);
}

void Performance::raise_alarms() {
  const auto voice_of = [&](const SceneHearer& hearer) { return emitters.state(hearer.alarm->emitter, time_).voice; };
  if (std::ranges::none_of(scene.hearers, [](const SceneHearer& hearer) { return hearer.alarm.has_value(); })) return;
  std::vector<Vec3> noises;
  for (const Cue& cue : engine.began()) {
    const auto made_it = [&](const SceneHearer& hearer) { return hearer.alarm && voice_of(hearer) == cue.played_as; };
    if (cue.category == Category::ui || std::ranges::any_of(scene.hearers, made_it)) continue;
    if (const std::optional<Vec3> position = engine.inspect(cue.voice).position) noises.push_back(*position);
  }
  for (std::size_t index = 0; index < scene.hearers.size(); ++index) {
    const SceneHearer& hearer = scene.hearers[index];
    for (const Vec3 noise : noises) {
      if (!hearer.alarm || distance(noise, hearer.position) > hearer.alarm->range ||
          engine.is_playing(voice_of(hearer)))
        continue;
      const Hearer ears{hearer.position};
      NoiseHeard heard;
      engine.acoustics().heard_by({noise}, {&ears, 1}, {&heard, 1});
      if (heard.gain_db <= hearer.alarm->above_db) continue;
      station_log_.alarms.try_emplace(index, heard.gain_db);
      perform({scheduled_until_, SceneAction::Verb::play, {SceneTarget::Kind::emitter, hearer.alarm->emitter}});
    }
  }
}

void Performance::log_materials() {
  for (const Cue& cue : engine.began()) {
    if (!cue.material) continue;
    std::vector<Material>& heard = station_log_.materials[cue.kind];
    if (std::ranges::find(heard, *cue.material) == heard.end()) heard.push_back(*cue.material);
  }
}

void Performance::watch_for_silence(std::int64_t frame) {
  constexpr double quiet_seconds = 0.1, longest_tumble = 300;
  const bool has_more = director_.has_more_to_play() || !pings_.empty() || walkers.any_walking();
  if (has_more) last_action_ = time_;
  const bool is_busy = has_more || engine.stats().playing > 0 || !stage.at_rest();
  if (is_busy) last_busy_ = time_;
  // A ball with no friction never stops.
  if (time_ > last_action_ + longest_tumble && !stage.at_rest()) {
    last_action_ = time_;
    engine.log(
        LogLevel::warning,
        scene.source + R"(: bodies still move after five minutes, and are removed; give the scene a "duration")");
    for (std::size_t body = 0; body < scene.bodies.size(); ++body)
      perform({time_, SceneAction::Verb::stop, {SceneTarget::Kind::body, body}});
  }
  if (time_ >= max_scene_seconds) end_frame_ = frame;
  if (is_busy || meter_->quiet_frames() < frame_at(quiet_seconds)) return;
  // A far wall's echo can still be on its way after the silence.
  const std::vector<Echo> echoes = engine.acoustics().room().echoes;
  if (echoes.empty() || time_ > last_busy_ + echoes.back().delay + quiet_seconds) end_frame_ = frame;
}

void Performance::go_to_station(std::size_t station) {
  if (station >= scene.stations.size()) return;
  director_.go_to(station, scheduled_until_);
  if (end_frame_) end_frame_ = frame_at(scheduled_until_ + *scene_length(scene) - scene.stations[station].start);
}

void Performance::set_open(std::size_t piece, bool open) {
  if (piece >= scene.geometry.size() || !scene.geometry[piece].door) return;
  perform(
      {scheduled_until_, open ? SceneAction::Verb::open : SceneAction::Verb::close, {SceneTarget::Kind::piece, piece}});
}

}  // namespace knell::scene_run
