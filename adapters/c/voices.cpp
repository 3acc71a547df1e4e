#include "convert.hpp"

namespace knell::c_api {

void pair_fields(knell_cone& c, Cone& own, const auto& both) {
  both(c.direction, own.direction);
  both(c.inner_degrees, own.inner_degrees);
  both(c.outer_degrees, own.outer_degrees);
  both(c.outer_gain, own.outer_gain);
}

void pair_fields(knell_play_options& c, PlayOptions& own, const auto& both) {
  both(c.position, own.position);
  both(c.velocity, own.velocity);
  both(c.volume, own.volume);
  both(c.pitch, own.pitch);
  both(c.pan, own.pan);
  both(c.fade_in, own.fade_in);
  both(c.paused, own.paused);
  both(c.ride_with_listener, own.ride_with_listener);
  both(c.kind, own.kind);
  both(c.offset, own.offset);
  both(c.start_frame, own.start_frame);
  both(c.body, own.body);
  both(c.category, own.category);
  both(c.caption, own.caption);
  both(c.loop, own.loop);
  both(c.min_distance, own.min_distance);
  both(c.max_distance, own.max_distance);
  both(c.falloff, own.falloff);
  both(c.radius, own.radius);
  both(c.doppler, own.doppler);
  both(c.reverb_send, own.reverb_send);
  both(c.priority, own.priority);
  both(c.material, own.material);
  both(c.travels, own.travels);
  both(c.occlusion, own.occlusion);
  both(c.listener, own.listener);
  std::optional<Vec3> low, high;
  both(c.within_min, low);
  both(c.within_max, high);
  if (low && high) own.within = {*low, *high};
}

void pair_fields(knell_marker& c, MarkerEvent& own, const auto& both) {
  both(c.voice, own.voice);
  both(c.kind, own.kind);
  both(c.beat, own.beat);
  both(c.bar, own.bar);
  both(c.name, own.name);
  both(c.caption, own.caption);
  both(c.frame, own.frame);
  both(c.seconds, own.seconds);
}

void pair_fields(knell_gain_stage& c, VoiceInfo::Stage& own, const auto& both) {
  both(c.name, own.name);
  both(c.gain_db, own.gain_db);
}

void pair_fields(knell_parameter& c, ParameterValue& own, const auto& both) {
  both(c.name, own.parameter);
  both(c.value, own.value);
}

void pair_fields(knell_voice_info& c, VoiceInfo& own, const auto& both) {
  both(c.playing, own.playing);
  both(c.mixed, own.mixed);
  both(c.position, own.position);
  both(c.name, own.name);
  both(c.category, own.category);
  both(c.why, own.why);
  both(c.time, own.time);
  both(c.gain_db, own.gain_db);
}

namespace {

Voice voice(knell_voice c) { return from_c<Voice>(c); }

Parameter parameter(const char* name) {
  const std::string_view text = given(name, "name");
  within(std::ssize(text), 1, Parameter::longest_name, "the length of a parameter's name");
  return Parameter{text};
}

When when(const knell_when* c) {
  if (c == nullptr) return {};
  const int at = within(c->at, KNELL_AT_FRAME, KNELL_NEXT_END, "at");
  return {at == KNELL_AT_FRAME ? std::nullopt : std::optional{static_cast<Boundary>(at - 1)}, voice(c->of), c->frame};
}

PlayOptions read_play_options(const knell_play_options* options, std::vector<ParameterValue>& parameters,
                              std::vector<Vec3>& line) {
  if (options == nullptr) return {};
  const auto c = complete(options, defaults<knell_play_options, PlayOptions>(), "options");
  auto own = from_c<PlayOptions>(c);
  own.cone = read_optional<Cone>(c.cone, "cone");
  own.when = when(c.when);
  parameters.clear();
  for (const knell_parameter& first : items(c.parameters, c.parameter_count, "parameters"))
    parameters.push_back({parameter(first.name), first.value});
  own.parameters = parameters;
  const int points = within(static_cast<std::int64_t>(c.along_count), 0, max_line_points, "along_count");
  for (const knell_vec3 point : items(c.along, points, "along")) line.push_back(from_c<Vec3>(point));
  own.along = line;
  own.listener = listener_index(c.listener);
  return own;
}

}  // namespace
}  // namespace knell::c_api

knell_result knell_cone_init(knell_cone* cone, size_t size) { return api::init<knell::Cone>(__func__, cone, size); }

knell_result knell_play_options_init(knell_play_options* options, size_t size) {
  return api::init<knell::PlayOptions>(__func__, options, size);
}

knell_result knell_play(knell_engine* engine, const knell_sound* sound, const knell_play_options* options,
                        knell_voice* out) {
  api::clear(out);
  return api::guard(__func__, [&] {
    std::vector<knell::Vec3> line;
    const auto own = api::read_play_options(options, api::given(engine, "engine")->first_parameters, line);
    api::offer(out, api::to_c<knell_voice>(api::use(engine).play(api::use(sound), own)));
  });
}

knell_result knell_voice_stop(knell_engine* engine, knell_voice voice, float fade) {
  return api::guard(__func__, [&] { api::use(engine).stop(api::voice(voice), fade); });
}

knell_result knell_voice_stop_at(knell_engine* engine, knell_voice voice, float fade, const knell_when* when) {
  return api::guard(__func__, [&] { api::use(engine).stop(api::voice(voice), fade, api::when(when)); });
}

knell_result knell_voice_release(knell_engine* engine, knell_voice voice, const knell_when* when) {
  return api::guard(__func__, [&] { api::use(engine).release(api::voice(voice), api::when(when)); });
}

knell_result knell_voice_pause(knell_engine* engine, knell_voice voice) {
  return api::guard(__func__, [&] { api::use(engine).pause(api::voice(voice)); });
}

knell_result knell_voice_resume(knell_engine* engine, knell_voice voice) {
  return api::guard(__func__, [&] { api::use(engine).resume(api::voice(voice)); });
}

knell_result knell_voice_seek(knell_engine* engine, knell_voice voice, double seconds) {
  return api::guard(__func__, [&] { api::use(engine).seek(api::voice(voice), seconds); });
}

knell_result knell_voice_set_volume(knell_engine* engine, knell_voice voice, float gain, float fade) {
  return api::guard(__func__, [&] { api::use(engine).set_volume(api::voice(voice), gain, fade); });
}

knell_result knell_voice_set_pitch(knell_engine* engine, knell_voice voice, float pitch, float fade) {
  return api::guard(__func__, [&] { api::use(engine).set_pitch(api::voice(voice), pitch, fade); });
}

knell_result knell_voice_set_pan(knell_engine* engine, knell_voice voice, float pan, float fade) {
  return api::guard(__func__, [&] { api::use(engine).set_pan(api::voice(voice), pan, fade); });
}

knell_result knell_voice_set_position(knell_engine* engine, knell_voice voice, knell_vec3 position) {
  return api::guard(__func__,
                    [&] { api::use(engine).set_position(api::voice(voice), api::from_c<knell::Vec3>(position)); });
}

knell_result knell_voice_set_velocity(knell_engine* engine, knell_voice voice, knell_vec3 velocity) {
  return api::guard(__func__, [&] {
    api::use(engine).set_velocity(api::voice(voice), api::from_c<std::optional<knell::Vec3>>(velocity));
  });
}

knell_result knell_voice_set_cone(knell_engine* engine, knell_voice voice, const knell_cone* cone) {
  return api::guard(
      __func__, [&] { api::use(engine).set_cone(api::voice(voice), api::read_optional<knell::Cone>(cone, "cone")); });
}

knell_result knell_voice_set_muffling(knell_engine* engine, knell_voice voice, float transmission) {
  return api::guard(__func__, [&] {
    api::use(engine).set_muffling(api::voice(voice), api::from_c<std::optional<float>>(transmission));
  });
}

knell_result knell_voice_is_playing(knell_engine* engine, knell_voice voice, knell_bool* out) {
  api::clear(out);
  return api::guard(__func__, [&] { *api::given(out, "out") = api::use(engine).is_playing(api::voice(voice)); });
}

knell_result knell_voice_is_paused(knell_engine* engine, knell_voice voice, knell_bool* out) {
  api::clear(out);
  return api::guard(__func__, [&] { *api::given(out, "out") = api::use(engine).is_paused(api::voice(voice)); });
}

knell_result knell_voice_get_playback_position(knell_engine* engine, knell_voice voice, double* seconds) {
  return api::guard(__func__,
                    [&] { *api::given(seconds, "seconds") = api::use(engine).playback_position(api::voice(voice)); });
}

knell_result knell_list_ended(knell_engine* engine, const knell_voice** voices, size_t* count) {
  api::clear(count);
  return api::guard(__func__, [&] {
    const auto ended = api::use(engine).ended();
    api::relist(engine->ended, ended);
    api::lend(engine->ended.items, voices, count);
  });
}

knell_result knell_set_parameter(knell_engine* engine, const char* name, float value, float seconds,
                                 const knell_when* when) {
  return api::guard(__func__,
                    [&] { api::use(engine).set_parameter(api::parameter(name), value, seconds, api::when(when)); });
}

knell_result knell_get_parameter(knell_engine* engine, const char* name, float* value) {
  return api::guard(__func__, [&] { *api::given(value, "value") = api::use(engine).parameter(api::parameter(name)); });
}

knell_result knell_voice_set_parameter(knell_engine* engine, knell_voice voice, const char* name, float value,
                                       float seconds, const knell_when* when) {
  return api::guard(__func__, [&] {
    api::use(engine).set_parameter(api::voice(voice), api::parameter(name), value, seconds, api::when(when));
  });
}

knell_result knell_voice_get_parameter(knell_engine* engine, knell_voice voice, const char* name, float* value) {
  return api::guard(__func__, [&] {
    *api::given(value, "value") = api::use(engine).parameter(api::voice(voice), api::parameter(name));
  });
}

knell_result knell_list_markers(knell_engine* engine, const knell_marker* const** markers, size_t* count) {
  api::clear(count);
  return api::guard(__func__, [&] {
    const auto events = api::use(engine).markers();
    api::relist(engine->markers, events);
    api::lend(engine->markers.pointers, markers, count);
  });
}

knell_result knell_list_voices(knell_engine* engine, const knell_voice** voices, size_t* count) {
  api::clear(count);
  return api::guard(__func__, [&] {
    const auto playing = api::use(engine).voices();
    api::relist(engine->voices, playing);
    api::lend(engine->voices.items, voices, count);
  });
}

knell_result knell_voice_get_info(knell_engine* engine, knell_voice voice, knell_voice_info* out, size_t size) {
  return api::guard(__func__, [&] {
    const knell::VoiceInfo own = api::use(engine).inspect(api::voice(voice));
    api::relist(engine->stages, own.stages);
    api::relist(engine->parameters, own.parameters);
    auto info = api::to_c<knell_voice_info>(own, engine->stages.loan);
    api::lend(engine->stages.items, &info.stages, &info.stage_count);
    api::lend(engine->parameters.items, &info.parameters, &info.parameter_count);
    api::fill(out, size, info);
  });
}

knell_result knell_voice_save(knell_engine* engine, knell_voice voice, const void** bytes, size_t* count) {
  api::clear(count);
  return api::guard(__func__, [&] {
    auto state = api::use(engine).save(api::voice(voice));
    engine->saved = std::move(state);
    *api::given(bytes, "bytes") = engine->saved.data();
    *api::given(count, "count") = engine->saved.size();
  });
}

knell_result knell_voice_restore(knell_engine* engine, const knell_sound* sound, const void* bytes, size_t count,
                                 knell_voice* out) {
  api::clear(out);
  return api::guard(__func__, [&] {
    const auto state = api::items(static_cast<const std::byte*>(bytes), count, "bytes");
    api::offer(out, api::to_c<knell_voice>(api::check(api::use(engine).restore(api::use(sound), state))));
  });
}
