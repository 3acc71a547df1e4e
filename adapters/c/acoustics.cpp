#include "convert.hpp"

namespace knell::c_api {

void pair_fields(knell_acoustic_settings& c, AcousticSettings& own, const auto& both) {
  both(c.occlusion, own.occlusion);
  both(c.paths, own.paths);
  both(c.reverb, own.reverb);
  both(c.echoes, own.echoes);
  both(c.ray_budget, own.ray_budget);
  both(c.reverb_scale, own.reverb_scale);
  both(c.settle_at_once, own.settle_at_once);
  both(c.physical, own.physical);
}

void pair_fields(knell_echo& c, Echo& own, const auto& both) {
  both(c.delay, own.delay);
  both(c.gain, own.gain);
  both(c.direction, own.direction);
}

void pair_fields(knell_room& c, Room& own, const auto& both) {
  both(c.rt60, own.rt60);
  both(c.wet, own.wet);
  both(c.pre_delay, own.pre_delay);
  both(c.enclosure, own.enclosure);
  both(c.size, own.size);
  both(c.ceiling, own.ceiling);
  both(c.material, own.material);
  both(c.echoes, c.echo_count, own.echoes);
}

void pair_fields(knell_hearing& c, Hearing& own, const auto& both) {
  both(c.gain, own.gain);
  both(c.cutoff_hz, own.cutoff_hz);
  both(c.position, own.position);
  both(c.direction, own.direction);
  both(c.distance, own.distance);
  both(c.muffled, own.muffled);
  both(c.round_corner, own.round_corner);
}

void pair_fields(knell_hearer& c, Hearer& own, const auto& both) {
  both(c.position, own.position);
  both(c.body, own.body);
}

void pair_fields(knell_noise_heard& c, NoiseHeard& own, const auto& both) {
  both(c.gain_db, own.gain_db);
  both(c.direction, own.direction);
  both(c.distance, own.distance);
  both(c.muffled, own.muffled);
}

}  // namespace knell::c_api

knell_result knell_get_acoustic_settings(knell_engine* engine, knell_acoustic_settings* out, size_t size) {
  return api::guard(__func__, [&] {
    api::fill(out, size, api::to_c<knell_acoustic_settings>(api::use(engine).acoustics().settings()));
  });
}

knell_result knell_set_acoustic_settings(knell_engine* engine, const knell_acoustic_settings* settings) {
  return api::guard(__func__, [&] {
    api::use(engine).acoustics().set_settings(api::read<knell::AcousticSettings>(settings, "settings"));
  });
}

knell_result knell_room_init(knell_room* room, size_t size, knell_room_preset preset) {
  return api::guard(__func__, [&] {
    api::fill(room, size, api::to_c<knell_room>(knell::preset_room(api::from_c<knell::RoomPreset>(preset))));
  });
}

knell_result knell_set_room(knell_engine* engine, const knell_room* room) {
  return api::guard(__func__,
                    [&] { api::use(engine).acoustics().set_room(api::read_optional<knell::Room>(room, "room")); });
}

knell_result knell_get_room(knell_engine* engine, knell_room* out, size_t size) {
  return api::guard(__func__,
                    [&] { api::fill(out, size, api::to_c<knell_room>(api::use(engine).acoustics().room())); });
}

knell_result knell_get_room_at(knell_engine* engine, uint32_t listener, knell_room* out, size_t size) {
  return api::guard(__func__, [&] {
    api::fill(out, size, api::to_c<knell_room>(api::use(engine).listener_at(api::listener_index(listener)).room()));
  });
}

knell_result knell_hear(knell_engine* engine, knell_vec3 position, knell_body body, knell_hearing* out, size_t size) {
  return api::guard(__func__, [&] {
    const knell::Hearing hearing = api::use(engine).acoustics().hear(api::from_c<knell::Vec3>(position), {}, body);
    api::fill(out, size, api::to_c<knell_hearing>(hearing));
  });
}

knell_result knell_heard_by(knell_engine* engine, knell_vec3 noise, knell_body body, const knell_hearer* hearers,
                            size_t count, knell_noise_heard* answers) {
  return api::guard(__func__, [&] {
    const auto out = api::items(answers, count, "answers");
    std::vector<knell::Hearer> asked;
    for (const knell_hearer& hearer : api::items(hearers, count, "hearers"))
      asked.push_back(api::from_c<knell::Hearer>(hearer));
    std::vector<knell::NoiseHeard> heard(count);
    api::use(engine).acoustics().heard_by({api::from_c<knell::Vec3>(noise), body}, asked, heard);
    for (std::size_t i = 0; i < count; ++i) out[i] = api::to_c<knell_noise_heard>(heard[i]);
  });
}
