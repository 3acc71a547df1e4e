// Starting a voice: a sound's settings, the play's options and the random draws become its state.

#include <algorithm>

#include "engine/engine_parts.hpp"
#include "knell/setting_table.hpp"
#include "voices/arranger.hpp"

namespace knell {
namespace {

int usual_priority(Category category) {
  return category.is_within(Category::music) || category.is_within(Category::voice) || category.is_within(Category::ui)
             ? 1
             : 0;
}

}  // namespace

float Engine::Parts::usable(float value, float lowest, float highest, float otherwise) {
  return accept("play()", value) ? std::clamp(value, lowest, highest) : otherwise;
}

VoiceState* Engine::Parts::add_voice(const Sound& sound, std::string_view caption) {
  if (voices.is_full()) {
    ++refused;
    last_refusal = Ending::no_emitter;
    if (logger.first_time(Logger::Once::no_emitter))
      logger.log(LogLevel::warning, "every emitter is taken, so a sound was dropped; raise EngineSettings::emitters");
    return nullptr;
  }
  VoiceState& voice = voices.add(caption);
  voice.sound = SoundAccess::definition(sound);
  voice.played_as = sound;
  if (names.is_on()) names.define_parameters_of(*voice.sound);
  if (waiting_since.load(std::memory_order_relaxed) == VoiceState::never)
    waiting_since.store(mixer.rendered(), std::memory_order_relaxed);
  warn_if_never_updated();
  return &voice;
}

Emitter Engine::Parts::emitter_of(const SoundSettings& own, const PlayOptions& options) {
  const Space space = space_of(options.ride_with_listener);
  const float nearest = usable(options.min_distance.value_or(own.min_distance), 1e-3F, 1e9F, 1);
  const float farthest =
      usable(options.max_distance.value_or(own.max_distance), nearest, 1e12F, std::max(nearest, 100.0F));
  Emitter emitter{.position = point_in_engine(space, options.position.value_or(Vec3{})),
                  .curve = {nearest, farthest, options.falloff.value_or(own.falloff)},
                  .rides = options.ride_with_listener,
                  .doppler = options.doppler.value_or(own.doppler),
                  .radius = usable(options.radius.value_or(own.radius), 0, 1e9F, 0),
                  .reverb_send = usable(options.reverb_send.value_or(own.reverb_send), 0, max_reverb_send, 1),
                  .body = options.body};
  emitter.extent = extent_of(options);
  if (emitter.rides && options.listener < max_listeners)
    emitter.listener = emitter.next_listener = static_cast<std::uint8_t>(options.listener);
  emitter.travels = options.travels.value_or(own.travels);
  emitter.occlusion = usable(options.occlusion.value_or(own.occlusion), 0, 1, 1);
  if (options.velocity && accept("play()", options.velocity))
    emitter.velocity = point_in_engine(space, *options.velocity);
  if (options.cone && accept("play()", options.cone)) emitter.cone = shape_of(*options.cone, space);
  return emitter;
}

Voice Engine::play(const Sound& sound, const PlayOptions& options) {
  Parts& parts = *parts_;
  const auto refuse = [&](Ending why) {
    parts.last_refusal = why;
    return Voice{};
  };
  if (!sound) return refuse(Ending::no_sound);
  // A sound from nowhere cannot be placed, and anywhere else it could be a blast.
  if (!parts.accept("play()", options.position)) return refuse(Ending::no_place);
  const auto& definition = SoundAccess::definition(sound);
  const SoundSettings& own = definition->settings;
  const Category category = options.category.value_or(own.category);
  const std::uint8_t bus = parts.bus_of(category);
  const bool spatial = options.position || options.ride_with_listener || !options.along.empty() || options.within;
  const Emitter emitter = parts.emitter_of(own, options);
  const std::uint64_t start = std::min(std::max(options.start_frame, options.when.frame), BusClock::never);
  const float volume = parts.usable(options.volume, 0, highest_gain, 1);

  // The limits have their say on any other play once it starts in earshot.
  const bool can_be_judged = (own.min_gap > 0 || own.max_copies > 0) && start <= clock() && !options.when.at_next &&
                             !options.paused && !parts.categories.influence(bus).paused && !own.repeats() &&
                             !options.repeat && own.scatter == 0 && !own.on_release && !parts.voices.is_full();
  const float reach = can_be_judged && spatial ? std::ranges::max(parts.listeners.levels_by_distance(emitter)) : 1;
  const bool is_judged_now = can_be_judged && reach > 0;
  if (is_judged_now && !parts.manager.admit(definition, clock(), parts.time(), nullptr,
                                            volume * reach * parts.categories.gain(bus, clock())))
    return refuse(Ending::too_soon);

  VoiceState* added = parts.add_voice(sound, options.caption);
  if (added == nullptr) return {};
  VoiceState& voice = *added;
  voice.admitted = voice.in_earshot = is_judged_now;
  voice.material = options.material;
  voice.bus = bus;
  voice.priority = options.priority.value_or(own.priority.value_or(usual_priority(category)));
  voice.spatial = spatial;
  voice.emitter = emitter;
  voice.loop = options.loop;
  voice.paused = options.paused;
  voice.start_frame = start;
  voice.volume = Fade::steady(volume);
  voice.pitch = Fade::steady(parts.usable(options.pitch, 0, highest_pitch_factor, 1));
  voice.pan = Fade::steady(parts.usable(options.pan, -1, 1, 0));
  voice.fade_in = parts.usable(options.fade_in, 0, 1e9F, 0);
  voice.kind = options.kind;
  if (options.repeat && parts.accept("play()", options.repeat->from, options.repeat->to)) {
    const double least = std::clamp(options.repeat->from, shortest_repeat, 1e9);
    voice.repeat = {least, std::clamp(options.repeat->to, least, 1e9)};
  }
  Arranger{voice, parts.history, parts.random, rate()}.arrange();

  if (options.offset != 0) seek(voice.handle, options.offset);
  if (voice.repeat) voice.repeat_offset = std::exchange(voice.seek_to, std::nullopt).value_or(0);
  for (const auto& [parameter, value] : options.parameters) set_parameter(voice.handle, parameter, value);
  if (options.when.at_next)
    parts.manager.change(
        {Change::Kind::start, voice.handle, {options.when.at_next, options.when.of, start}, voice.fade_in},
        parts.time());
  return voice.handle;
}

Status Engine::preload(const Sound& sound) {
  if (!sound) return sound.preload();
  parts_->names.define_parameters_of(*SoundAccess::definition(sound));
  return load_and_report(*SoundAccess::definition(sound), parts_->logger);
}

}  // namespace knell
