// The engine's life: making it, and each frame's update.

#include "knell/engine.hpp"

#include <algorithm>
#include <string>

#include "engine/engine_parts.hpp"

namespace knell {
namespace {

EngineSettings within_limits(EngineSettings settings, Logger& logger) {
  const auto hold = [&](const char* name, int& value, int lowest, int highest) {
    const int held = std::clamp(value, lowest, highest);
    if (held != value)
      logger.log(LogLevel::warning, std::string{name} + " of " + std::to_string(value) + " is outside " +
                                        std::to_string(lowest) + " to " + std::to_string(highest) + "; using " +
                                        std::to_string(held));
    value = held;
  };
  hold("a rate", settings.rate, min_output_rate, max_output_rate);
  hold("a voice budget", settings.voices, 1, max_voices);
  hold("an emitter count", settings.emitters, 1, max_emitters);
  if (!(settings.space.metres_per_unit >= 1e-6F && settings.space.metres_per_unit <= 1e6F)) {
    logger.log(LogLevel::warning, "metres_per_unit must be from 1e-6 to 1e6; using 1");
    settings.space.metres_per_unit = 1;
  }
  return settings;
}

/// Every voice can be fading out while a whole budget of layers starts.
std::size_t track_slots_for(int voices) { return layer_budget(voices) + static_cast<std::size_t>(voices) + 16; }

}  // namespace

Engine::Parts::Parts(EngineSettings given)
    : logger(std::move(given.log)),
      settings(within_limits(std::move(given), logger)),
      random(settings.seed),
      mixer(settings.rate, track_slots_for(settings.voices)),
      tracks(mixer, streams, settings.rate),
      voices(settings.emitters),
      listeners(settings.space),
      acoustics(settings.emitters, settings.seed, settings.space, materials),
      manager(settings.emitters, settings.voices, {voices, categories, tracks, parameters, history, random, logger}),
      rooms(settings.rate, static_cast<std::uint32_t>(mixer.strip_slots())),
      output(settings.mode, {settings.rate, dsp::quantum, mixer.strip_slots() + room_sources, max_categories}, retired,
             logger),
      host_channels(channels_of(settings.mode)) {
  parameters.reserve(max_parameters);
  cues[0].cues.reserve(settings.emitters);
  began[0].cues.reserve(settings.emitters);
}

UpdateTime Engine::Parts::time(float seconds) const {
  UpdateTime time{.now = mixer.mixed(), .rendered = mixer.rendered(), .seconds = seconds, .rate = settings.rate};
  time.next = time.now + std::max<std::uint64_t>(time.frames(seconds), 1);
  time.soon = time.next + std::max(time.next - time.now, time.frames(0.03));
  return time;
}

void Engine::Parts::commit(Engine& engine, double seconds, bool may_wait) {
  voices.recycle();
  tracks.collect();
  retired.collect(mixer.adopted());
  follow_origin(static_cast<float>(seconds));
  physics->update(seconds);
  const bool has_nothing = voices.playing() == 0 && tracks.is_empty();
  if (idle.load(std::memory_order_relaxed) != has_nothing) {
    idle = has_nothing;
    if (const auto call = wake.load(); call != nullptr && !has_nothing) call(engine);
  }
  waiting_since.store(VoiceState::never, std::memory_order_relaxed);
  for (std::size_t i = 0; i < max_listeners; ++i) cues[i].is_current = began[i].is_current = false;

  const std::uint64_t then = last_update.now;
  last_update = time(static_cast<float>(seconds));
  last_update.may_wait = may_wait;
  const UpdateTime& now = last_update;
  listeners.advance(now.seconds);
  // A glide that lasts until the next update joins the positions with no steps between.
  const int glide_quanta = quanta_in(std::clamp(now.seconds, shortest_glide, 0.05F), settings.rate);
  // The engine's ramps wait with the master, but for those that come with the pause, such as a menu's.
  if (categories.influence(0).paused)
    parameters.fall_behind(static_cast<double>(now.now - then), then, now.now);
  else
    parameters.exempt_from(now.now - std::min(now.now, now.frames(0.05)));
  categories.evaluate(now, glide_quanta, {length(listeners[0].motion().velocity()), acoustics.indoors(0)});
  manager.prepare(then, now);
  names.check_noticed(logger);
  manager.listen(now, listeners, acoustics);
  const VoicePanner panner{output.update(now.now, host_channels.load(std::memory_order_relaxed)), settings.rate,
                           settings.air};
  manager.assign(now, listeners, panner, settings.doppler);
  manager.time_tones(now);
  pump_unless_serviced();

  MixPlan& plan = mixer.draft();
  plan.serial = retired.next_serial();
  plan.glide_quanta = glide_quanta;
  plan.narrow_range = narrow_range;
  plan.taps = {};
  std::ranges::transform(taps, plan.taps.begin(), [](const auto& tap) { return tap.get(); });
  tracks.write(plan);
  categories.write(plan);
  rooms.write({acoustics.room_mix(), manager.heard(), listeners, categories, panner, now.now, now.seconds}, plan.rooms);
  output.write(plan);
  mixer.publish();
}

void Engine::Parts::pump_unless_serviced() {
  if (!serviced.load(std::memory_order_relaxed)) streams.top_up(logger);
}

void Engine::Parts::warn_if_never_updated() {
  const std::uint64_t since = waiting_since.load(std::memory_order_relaxed);
  const bool waited = since != VoiceState::never && mixer.rendered() >= since + settings.rate;
  if (waited && logger.first_time(Logger::Once::no_update))
    logger.log(LogLevel::warning, "sounds have waited a second to start; call update() every frame");
}

void Engine::Parts::warn_not_finite(const char* call) {
  if (logger.first_time(Logger::Once::not_finite))
    logger.log(LogLevel::warning,
               std::string{call} + " was given a number that is not finite; such numbers are ignored");
}

Engine::Engine(EngineSettings settings) : parts_(std::make_unique<Parts>(std::move(settings))) {
  parts_->physics.emplace(*this, parts_->settings.seed);
}

Engine::~Engine() { parts_->warn_if_never_updated(); }

void Engine::update(double seconds) {
  Parts& parts = *parts_;
  seconds = parts.accept("update()", seconds) ? std::clamp(seconds, 0.0, longest_update) : 0;
  const int count = parts.mix_in_update ? parts.take_host_channels(channels()) : 0;
  parts.acoustics.set_unhurried(false);
  parts.commit(*this, seconds, false);
  if (count == 0) return;

  parts.frames_owed += seconds * rate();
  while (parts.frames_owed >= 1 - 1e-6) {
    const auto frames = std::min(static_cast<std::size_t>(parts.frames_owed + 1e-6), parts.unheard_mix.size() / count);
    parts.streams.fill(parts.logger);
    parts.mixer.render(std::span{parts.unheard_mix}.first(frames * count), count, true);
    parts.frames_owed -= static_cast<double>(frames);
  }
}

void Engine::set_mix_in_update(bool on) {
  parts_->mix_in_update = on;
  if (on) parts_->unheard_mix.resize(4 * dsp::quantum * outlet::speakers);
}

void Engine::service() {
  parts_->streams.service(parts_->logger);
  parts_->warn_if_never_updated();
}

void Engine::set_serviced(bool serviced, void (*wake)(Engine&)) {
  parts_->serviced.store(serviced, std::memory_order_relaxed);
  parts_->wake = wake;
}

bool Engine::is_idle() const { return parts_->idle; }

int Engine::rate() const { return parts_->settings.rate; }
const Space& Engine::space() const { return parts_->settings.space; }
std::uint64_t Engine::clock() const { return parts_->mixer.rendered(); }
void Engine::log(LogLevel level, std::string_view message) { parts_->logger.log(level, message); }

}  // namespace knell
