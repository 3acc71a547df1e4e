#include "convert.hpp"
#include "knell/data.hpp"
#include "knell/sofa.hpp"

namespace knell::c_api {

namespace {

Engine& without_device(const knell_engine* engine) {
  if (share(engine)->has_device) refuse("a device is rendering this engine");
  return use(engine);
}

}  // namespace
}  // namespace knell::c_api

knell_result knell_render(knell_engine* engine, float* interleaved, size_t frames, int32_t channels) {
  return api::guard(__func__,
                    [&] { api::without_device(engine).render(api::frames(interleaved, frames, channels), channels); });
}

knell_result knell_render_offline(knell_engine* engine, float* interleaved, size_t frames, int32_t channels) {
  return api::guard(__func__, [&] {
    api::without_device(engine).render_offline(api::frames(interleaved, frames, channels), channels);
  });
}

knell_result knell_set_mix_in_update(knell_engine* engine, knell_bool on) {
  return api::guard(__func__,
                    [&] { (on != 0 ? api::without_device(engine) : api::use(engine)).set_mix_in_update(on != 0); });
}

knell_result knell_set_mode(knell_engine* engine, knell_mode mode) {
  return api::guard(__func__, [&] { api::use(engine).set_mode(api::from_c<knell::OutputMode>(mode)); });
}

knell_result knell_use_sofa(knell_engine* engine, const char* path) {
  return api::sofa.guard(__func__, [&](auto...) {
    api::check(knell::use_sofa(api::use(engine), knell::path_from_utf8(api::given(path, "path"))));
  });
}

knell_result knell_use_ears(knell_engine* engine, const void* bytes, size_t count) {
  return api::guard(__func__, [&] {
    knell::Engine& own = api::use(engine);
    const std::span file = api::items(static_cast<const char*>(api::given(bytes, "bytes")), count, "bytes");
    auto ears = knell::make_measured_ears(api::check(knell::ears_from_bytes({file.data(), file.size()})));
    own.set_spatializer(knell::OutputMode::hrtf, std::move(ears));
  });
}

knell_result knell_set_air(knell_engine* engine, knell_bool on) {
  return api::guard(__func__, [&] { api::use(engine).set_air(on != 0); });
}

knell_result knell_set_doppler(knell_engine* engine, knell_bool on) {
  return api::guard(__func__, [&] { api::use(engine).set_doppler(on != 0); });
}

knell_result knell_set_narrow_range(knell_engine* engine, knell_bool on) {
  return api::guard(__func__, [&] { api::use(engine).set_narrow_range(on != 0); });
}
