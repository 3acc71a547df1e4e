#include "convert.hpp"

namespace knell::c_api {

void pair_fields(knell_engine_settings& c, EngineSettings& own, const auto& both) {
  both(c.rate, own.rate);
  both(c.mode, own.mode);
  both(c.voices, own.voices);
  both(c.emitters, own.emitters);
  both(c.up, own.space.up);
  both(c.left_handed, own.space.left_handed);
  both(c.metres_per_unit, own.space.metres_per_unit);
  both(c.air, own.air);
  both(c.doppler, own.doppler);
  both(c.seed, own.seed);
}

void pair_fields(knell_listener& c, Listener& own, const auto& both) {
  both(c.position, own.position);
  both(c.forward, own.forward);
  both(c.up, own.up);
  both(c.velocity, own.velocity);
  both(c.distance_from, own.distance_from);
  both(c.body, own.body);
}

void pair_fields(knell_status& c, VoiceStats& own, const auto& both) {
  both(c.playing, own.playing);
  both(c.mixed, own.mixed);
  both(c.peak_mixed, own.peak_mixed);
  both(c.started, own.started);
  both(c.stolen, own.stolen);
  both(c.dropped, own.dropped);
}

namespace {

EngineSettings read_engine_settings(const knell_engine_settings* settings) {
  if (settings == nullptr) return {};
  const auto c = complete(settings, defaults<knell_engine_settings, EngineSettings>(), "settings");
  within(c.rate, min_output_rate, max_output_rate, "rate");
  within(c.voices, 1, max_voices, "voices");
  within(c.emitters, 1, max_emitters, "emitters");
  auto own = from_c<EngineSettings>(c);
  if (c.log != nullptr) {
    own.log = [log = c.log, user = c.log_user](LogLevel level, std::string_view message) {
      log(user, static_cast<knell_log_level>(level), std::string{message}.c_str());
    };
  }
  return own;
}

knell_status status_of(const Engine& engine) {
  auto status = to_c<knell_status>(engine.stats());
  status.rate = engine.rate();
  status.mode = to_c<knell_mode>(engine.mode());
  status.channels = engine.channels();
  status.clock = engine.clock();
  return status;
}

}  // namespace
}  // namespace knell::c_api

const char* knell_version() { return KNELL_VERSION; }

knell_result knell_engine_settings_init(knell_engine_settings* settings, size_t size) {
  return api::init<knell::EngineSettings>(__func__, settings, size);
}

knell_result knell_engine_create(const knell_engine_settings* settings, knell_engine** out) {
  api::clear(out);
  return api::guard(__func__, [&] {
    api::given(out, "out");
    *out = new knell_engine{std::make_shared<api::SharedEngine>(api::read_engine_settings(settings))};
  });
}

void knell_engine_destroy(knell_engine* engine) { delete engine; }

knell_result knell_get_status(knell_engine* engine, knell_status* out, size_t size) {
  return api::guard(__func__, [&] { api::fill(out, size, api::status_of(api::use(engine))); });
}

knell_result knell_listener_init(knell_listener* listener, size_t size) {
  return api::init<knell::Listener>(__func__, listener, size);
}

knell_result knell_set_listener(knell_engine* engine, const knell_listener* listener) {
  return api::guard(__func__, [&] { api::use(engine).set_listener(api::read<knell::Listener>(listener, "listener")); });
}

knell_result knell_set_view(knell_engine* engine, float x, float y, float width, float height) {
  return api::guard(__func__, [&] { api::use(engine).set_view({x, y, width, height}); });
}

knell_result knell_set_listener_at(knell_engine* engine, uint32_t index, const knell_listener* listener) {
  return api::guard(__func__, [&] {
    api::use(engine).listener_at(api::listener_index(index)).set(api::read<knell::Listener>(listener, "listener"));
  });
}

knell_result knell_set_view_at(knell_engine* engine, uint32_t index, float x, float y, float width, float height) {
  return api::guard(__func__,
                    [&] { api::use(engine).listener_at(api::listener_index(index)).set_view({x, y, width, height}); });
}

knell_result knell_set_listener_count(knell_engine* engine, uint32_t count) {
  return api::guard(__func__,
                    [&] { api::use(engine).set_listener_count(api::within(count, 1, knell::max_listeners, "count")); });
}

knell_result knell_shift_origin(knell_engine* engine, knell_vec3 offset) {
  return api::guard(__func__, [&] { api::use(engine).shift_origin(api::from_c<knell::Vec3>(offset)); });
}

knell_result knell_update(knell_engine* engine, double seconds) {
  return api::guard(__func__, [&] { api::use(engine).update(seconds); });
}
