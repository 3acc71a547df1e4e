#include "emitters.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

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
  }
}

Emitters::~Emitters() {
  for (const Started& started : by_voice_index_) engine_.stop(started.voice);
}

void Emitters::add(const TimedAction& timed, std::uint64_t frame) {
  const std::size_t emitter = timed.action.target.index;
  if (timed.action.verb == SceneAction::Verb::play) {
    play(emitter, timed.start, frame);
  } else if (timed.action.verb == SceneAction::Verb::stop) {
    for (Started& started : own_[emitter].voices) stop(started, timed.start, static_cast<float>(timed.action.seconds));
  } else {
    own_[emitter].motion.add(timed);
  }
  if (moves(emitter)) moving_.insert(emitter);
}

void Emitters::play(std::size_t emitter, double time, std::uint64_t frame) {
  const SceneEmitter& given = scene_.emitters[emitter];
  forget_ended(emitter);
  for (Started& earlier : own_[emitter].voices)
    if (given.loops() && !earlier.stopping) stop(earlier, time, 0);

  PlayOptions options = given.options;
  options.start_frame = frame;
  options.caption = given.caption;
  if (options.position) {
    const Movement now = movement(emitter, time);
    options.position = now.position;
    options.velocity = now.velocity;
  }
  if (options.cone) options.cone->direction = own_[emitter].motion.forward(time);
  const Started started{engine_.play(given.sound, options), time};
  if (!started.voice) return;
  own_[emitter].voices.push_back(started);
  own_[emitter].latest = started.voice;
  if (started.voice.index >= by_voice_index_.size()) by_voice_index_.resize(started.voice.index + std::size_t{1});
  by_voice_index_[started.voice.index] = started;
}

void Emitters::stop(Started& started, double time, float fade) {
  started.stopping = true;
  stops_.push_back({started.voice, time, fade});
}

void Emitters::update(double time) {
  for (const std::size_t emitter : moving_) follow(emitter, time);
  std::erase_if(moving_, [&](std::size_t emitter) { return !moves(emitter) || own_[emitter].voices.empty(); });
  for (const Stop& stop : stops_)
    if (stop.time <= time) engine_.stop(stop.voice, stop.fade);
  std::erase_if(stops_, [&](const Stop& stop) { return stop.time <= time; });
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
