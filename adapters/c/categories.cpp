#include "convert.hpp"

namespace knell::c_api {

void pair_fields(knell_ducking& c, Ducking& own, const auto& both) {
  both(c.depth_db, own.depth_db);
  both(c.by, own.by);
  both(c.attack, own.attack);
  both(c.release, own.release);
}

namespace {

class CallbackEffect final : public Effect {
 public:
  CallbackEffect(knell_effect_fn callback, knell_release_fn release, void* user)
      : callback_(callback), user_(release, user) {}

  void process(std::span<float* const> channels, std::size_t frames) override {
    callback_(user_.get(), channels.data(), channels.size(), frames);
  }

 private:
  knell_effect_fn callback_;
  UserData user_;
};

}  // namespace
}  // namespace knell::c_api

knell_result knell_category_set_volume(knell_engine* engine, const char* category, float gain, float fade) {
  return api::guard(__func__, [&] { api::use(engine).set_volume(api::category(category), gain, fade); });
}

knell_result knell_category_get_volume(knell_engine* engine, const char* category, float* gain) {
  return api::guard(__func__, [&] { *api::given(gain, "gain") = api::use(engine).volume(api::category(category)); });
}

knell_result knell_category_set_player_volume(knell_engine* engine, const char* category, float gain) {
  return api::guard(__func__, [&] { api::use(engine).set_player_volume(api::category(category), gain); });
}

knell_result knell_category_set_muted(knell_engine* engine, const char* category, knell_bool muted) {
  return api::guard(__func__, [&] { api::use(engine).set_muted(api::category(category), muted != 0); });
}

knell_result knell_category_stop(knell_engine* engine, const char* category, float fade) {
  return api::guard(__func__, [&] { api::use(engine).stop(api::category(category), fade); });
}

knell_result knell_category_pause(knell_engine* engine, const char* category) {
  return api::guard(__func__, [&] { api::use(engine).pause(api::category(category)); });
}

knell_result knell_category_resume(knell_engine* engine, const char* category) {
  return api::guard(__func__, [&] { api::use(engine).resume(api::category(category)); });
}

knell_result knell_category_set_pitch(knell_engine* engine, const char* category, float pitch, float fade) {
  return api::guard(__func__, [&] { api::use(engine).set_pitch(api::category(category), pitch, fade); });
}

knell_result knell_category_set_low_pass(knell_engine* engine, const char* category, float cutoff_hz, float fade) {
  return api::guard(__func__, [&] {
    api::use(engine).set_low_pass(api::category(category), api::from_c<std::optional<float>>(cutoff_hz), fade);
  });
}

knell_result knell_ducking_init(knell_ducking* ducking, size_t size) {
  return api::init<knell::Ducking>(__func__, ducking, size);
}

knell_result knell_category_set_ducking(knell_engine* engine, const char* category, const knell_ducking* ducking) {
  return api::guard(__func__, [&] {
    api::use(engine).set_ducking(api::category(category), api::read<knell::Ducking>(ducking, "ducking"));
  });
}

knell_result knell_category_set_effect(knell_engine* engine, const char* category, knell_effect_fn process,
                                       knell_release_fn release, void* user) {
  return api::guard(__func__, [&] {
    knell::Engine& own = api::use(engine);
    const knell::Category bus = api::category(category);
    own.set_effect(bus, process != nullptr ? std::make_shared<api::CallbackEffect>(process, release, user) : nullptr);
  });
}

knell_result knell_category_add_effect(knell_engine* engine, const char* category, knell_effect_fn process,
                                       knell_release_fn release, void* user) {
  return api::guard(__func__, [&] {
    knell::Bus bus = api::use(engine).bus(api::category(category));
    api::check(bus.add_effect(std::make_shared<api::CallbackEffect>(api::given(process, "process"), release, user)));
  });
}

knell_result knell_category_get_time(knell_engine* engine, const char* category, double* seconds) {
  return api::guard(__func__,
                    [&] { *api::given(seconds, "seconds") = api::use(engine).bus(api::category(category)).time(); });
}

knell_result knell_category_get_ducked_db(knell_engine* engine, const char* category, float* db) {
  return api::guard(__func__,
                    [&] { *api::given(db, "db") = api::use(engine).bus(api::category(category)).ducked_db(); });
}

knell_result knell_category_get_level(knell_engine* engine, const char* category, float* peak, float* rms) {
  return api::guard(__func__, [&] {
    const knell::Level level = api::use(engine).level(api::category(category));
    *api::given(peak, "peak") = level.peak;
    *api::given(rms, "rms") = level.rms;
  });
}
