#include "sounds.hpp"

#include "convert.hpp"
#include "host_data.hpp"
#include "knell/files.hpp"
#include "knell/sound_file.hpp"
#include "knell/zzfx.hpp"

namespace knell::c_api {

void pair_fields(knell_sound_settings& c, SoundSettings& own, const auto& both) {
  both(c.loop, own.loop);
  both(c.loop_start, own.loop_start);
  both(c.loop_end, own.loop_end);
  both(c.name, own.name);
  both(c.caption, own.caption);
  both(c.category, own.category);
  both(c.volume_db, own.volume_db);
  both(c.pitch, own.pitch);
  both(c.pitch_randomness, own.pitch_randomness);
  both(c.volume_randomness, own.volume_randomness);
  both(c.min_distance, own.min_distance);
  both(c.max_distance, own.max_distance);
  both(c.falloff, own.falloff);
  both(c.radius, own.radius);
  both(c.doppler, own.doppler);
  both(c.reverb_send, own.reverb_send);
  both(c.priority, own.priority);
  both(c.material, own.material);
  both(c.max_copies, own.max_copies);
  both(c.min_gap, own.min_gap);
}

void pair_fields(knell_format& c, AudioFormat& own, const auto& both) {
  both(c.channels, own.channels);
  both(c.rate, own.rate);
  both(c.frames, own.frames);
}

SoundSettings read_settings(const knell_sound_settings* settings) {
  return read_or_default<SoundSettings>(settings, "settings");
}

std::vector<Sound> read_sounds(knell_sound* const* sounds, std::size_t count, const char* name) {
  std::vector<Sound> own;
  for (const knell_sound* sound : items(sounds, count, name)) own.push_back(use(sound));
  return own;
}

void hand_over(const Sound& sound, knell_sound** out) {
  given(out, "out");
  check(sound.preload());
  *out = new knell_sound{sound};
}

}  // namespace knell::c_api

knell_result knell_sound_settings_init(knell_sound_settings* settings, size_t size) {
  return api::init<knell::SoundSettings>(__func__, settings, size);
}

knell_result knell_sound_from_samples(const float* interleaved, size_t frames, int32_t channels, int32_t rate,
                                      const knell_sound_settings* settings, knell_sound** out) {
  api::clear(out);
  return api::guard(__func__, [&] {
    const auto samples = api::frames(interleaved, frames, channels);
    api::within(std::ssize(samples), 0, knell::max_samples_in_memory, "the number of samples");
    api::within(rate, knell::min_sound_rate, knell::max_sound_rate, "rate");
    api::hand_over(
        knell::Sound::from_samples({channels, rate, {samples.begin(), samples.end()}}, api::read_settings(settings)),
        out);
  });
}

knell_result knell_sound_from_zzfx(const char* line, const knell_sound_settings* settings, knell_sound** out) {
  api::clear(out);
  return api::guard(__func__, [&] {
    const knell::ZzfxLine read = api::check(knell::read_zzfx_line(api::given(line, "line")));
    knell::SoundSettings own = api::read_settings(settings);
    if (own.name.empty()) own.name = read.name;
    api::hand_over(knell::zzfx_sound(read.params, std::move(own)), out);
  });
}

knell_result knell_sound_from_file(const char* path, knell_storage storage, const knell_sound_settings* settings,
                                   knell_sound** out) {
  api::clear(out);
  return api::data.guard(__func__, [&](auto...) {
    const auto file = knell::path_from_utf8(api::given(path, "path"));
    const knell::Sound audio = api::load_audio_file(file, api::from_c<knell::Storage>(storage));
    knell::SoundSettings own = api::read_settings(settings);
    if (own.name.empty()) own.name = path;
    api::hand_over(audio.with(std::move(own)), out);
  });
}

knell_result knell_sound_from_bytes(const void* bytes, size_t count, knell_storage storage,
                                    const knell_sound_settings* settings, knell_sound** out) {
  api::clear(out);
  return api::files.guard(__func__, [&](auto...) {
    const auto file = api::items(static_cast<const std::byte*>(bytes), count, "bytes");
    std::vector<std::byte> copy(file.begin(), file.end());
    api::hand_over(
        knell::load_audio(std::move(copy), api::from_c<knell::Storage>(storage), api::read_settings(settings)), out);
  });
}

knell_result knell_sound_load(const char* path, knell_sound** out) {
  api::clear(out);
  return api::data.guard(__func__, [&](auto...) {
    api::hand_over(knell::load_sound_file(knell::path_from_utf8(api::given(path, "path")), api::sound_context()), out);
  });
}

knell_result knell_sound_from_variations(knell_sound* const* choices, size_t count,
                                         const knell_sound_settings* settings, knell_sound** out) {
  api::clear(out);
  return api::guard(__func__, [&] {
    api::hand_over(knell::Sound::variations(api::read_sounds(choices, count, "choices"), api::read_settings(settings)),
                   out);
  });
}

knell_result knell_sound_from_layers(knell_sound* const* layers, size_t count, const knell_sound_settings* settings,
                                     knell_sound** out) {
  api::clear(out);
  return api::guard(__func__, [&] {
    api::hand_over(knell::Sound::layers(api::read_sounds(layers, count, "layers"), api::read_settings(settings)), out);
  });
}

namespace {

knell_result sound_from_json(const char* function, knell_engine* engine, const char* text, const char* folder,
                             knell_sound** out) {
  api::clear(out);
  return api::data.guard(function, [&](auto...) {
    const auto from = knell::path_from_utf8(folder != nullptr ? folder : "");
    knell::SoundContext context = api::sound_context();
    if (engine != nullptr) context.materials = &api::use(engine).materials();
    api::hand_over(
        knell::make_sound(api::check(knell::parse_sound_desc(api::given(text, "text"), "text", from)), context), out);
  });
}

}  // namespace

knell_result knell_sound_from_json(const char* text, const char* folder, knell_sound** out) {
  return sound_from_json(__func__, nullptr, text, folder, out);
}

knell_result knell_sound_from_json_for(knell_engine* engine, const char* text, const char* folder, knell_sound** out) {
  return sound_from_json(__func__, engine, text, folder, out);
}

knell_result knell_sound_with(const knell_sound* sound, const knell_sound_settings* settings, knell_sound** out) {
  api::clear(out);
  return api::guard(__func__, [&] {
    // Settings that the descriptor has no field for are kept.
    const auto& standard = api::defaults<knell_sound_settings, knell::SoundSettings>();
    const auto whole = settings != nullptr ? api::complete(settings, standard, "settings") : standard;
    knell::SoundSettings own = api::use(sound).settings();
    own.category = {};
    api::hand_over(api::use(sound).with(api::from_c(whole, std::move(own))), out);
  });
}

void knell_sound_destroy(knell_sound* sound) { delete sound; }

knell_result knell_sound_get_settings(knell_sound* sound, knell_sound_settings* out, size_t size) {
  return api::guard(__func__, [&] {
    const knell::SoundSettings& own = api::use(sound).settings();
    sound->settings = std::make_unique<api::Loan>();
    api::fill(out, size, api::to_c<knell_sound_settings>(own, *sound->settings));
  });
}

knell_result knell_sound_get_format(const knell_sound* sound, knell_format* out, size_t size) {
  return api::guard(__func__,
                    [&] { api::fill(out, size, api::to_c<knell_format>(api::check(api::use(sound).format()))); });
}

knell_result knell_sound_goes_on(const knell_sound* sound, knell_bool* out) {
  api::clear(out);
  return api::guard(__func__, [&] { *api::given(out, "out") = api::use(sound).goes_on(); });
}

knell_result knell_sound_read(const knell_sound* sound, int64_t first_frame, float* interleaved, size_t frames) {
  return api::guard(__func__, [&] {
    const auto decoder = api::check(api::use(sound).open());
    const auto samples = api::frames(interleaved, frames, decoder->format().channels);
    api::check(decoder->seek(first_frame));
    std::ranges::fill(samples.subspan(api::check(decoder->read(samples)) * decoder->format().channels), 0.0F);
  });
}
