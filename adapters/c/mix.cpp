#include "convert.hpp"
#include "host_data.hpp"
#include "knell/mix_file.hpp"

namespace knell::c_api {

void pair_fields(knell_loudness& c, Loudness& own, const auto& both) {
  both(c.lufs, own.lufs);
  both(c.momentary_lufs, own.momentary_lufs);
  both(c.short_term_lufs, own.short_term_lufs);
  both(c.true_peak_db, own.true_peak_db);
}

}  // namespace knell::c_api

knell_result knell_load_mix(knell_engine* engine, const char* path) {
  return api::data.guard(__func__, [&](auto...) {
    knell::SoundContext context = api::sound_context();
    context.materials = &api::use(engine).materials();
    const auto file = knell::path_from_utf8(api::given(path, "path"));
    api::check(api::use(engine).set_mix(api::check(knell::load_mix(file, context))));
  });
}

knell_result knell_set_mix(knell_engine* engine, const char* text, const char* folder) {
  return api::data.guard(__func__, [&](auto...) {
    knell::SoundContext context = api::sound_context();
    context.materials = &api::use(engine).materials();
    context.folder = knell::path_from_utf8(folder != nullptr ? folder : "");
    api::check(api::use(engine).set_mix(api::check(knell::parse_mix(api::given(text, "text"), "text", context))));
  });
}

knell_result knell_category_set_mix(knell_engine* engine, const char* category, const char* text) {
  return api::data.guard(__func__, [&](auto...) {
    const knell::Category name = api::category(category);
    api::check(
        api::use(engine).bus(name).set(api::check(knell::parse_bus_settings(api::given(text, "text"), "text", name))));
  });
}

knell_result knell_set_ceiling(knell_engine* engine, float true_peak_db) {
  return api::guard(__func__, [&] { api::use(engine).set_ceiling(api::from_c<std::optional<float>>(true_peak_db)); });
}

knell_result knell_measure_loudness(knell_engine* engine, knell_bool on) {
  return api::guard(__func__, [&] {
    api::SharedEngine& shared = *api::share(engine);
    shared.engine.remove_tap(shared.meter.get());
    shared.meter = on != 0 ? std::make_shared<knell::LoudnessMeter>(shared.engine.rate()) : nullptr;
    if (shared.meter) shared.engine.add_tap(shared.meter);
  });
}

knell_result knell_get_loudness(knell_engine* engine, knell_loudness* out, size_t size) {
  return api::guard(__func__, [&] {
    const auto& meter = api::share(engine)->meter;
    if (!meter) api::refuse("call knell_measure_loudness() first");
    api::fill(out, size, api::to_c<knell_loudness>(meter->read()));
  });
}
