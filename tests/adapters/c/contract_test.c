/* What every call promises: sizes, refusals, messages and lifetimes. */
#include "harness.h"

void test_an_older_descriptor_gets_defaults_for_the_rest(void) {
  knell_play_options options;
  memset(&options, 0x7f, sizeof options);
  const size_t older = offsetof(knell_play_options, pitch);
  OK(knell_play_options_init(&options, older));
  CHECK(options.struct_size == older && ((unsigned char*)&options)[older] == 0x7f);
  options.volume = 0.5F;
  play_once(tone(1000), &options);
  NEAR(settled(left, 1000), 0.125, 1e-4);
}

void test_an_older_result_is_not_overrun(void) {
  knell_status status;
  status.clock = 77;
  OK(knell_get_status(engine, &status, offsetof(knell_status, clock)));
  CHECK(status.rate == RATE && status.clock == 77);
}

void test_sizes_that_no_version_had_are_refused(void) {
  knell_listener listener = {0};
  REFUSED(knell_set_listener(engine, &listener), "_init");
  listener.struct_size = sizeof listener + 8;
  REFUSED(knell_set_listener(engine, &listener), "knell_set_listener: the size of listener");
  REFUSED(knell_listener_init(&listener, 7), "size");
}

void test_nulls_are_refused_by_name(void) {
  knell_sound* sound = (knell_sound*)engine;
  REFUSED(knell_sound_from_zzfx(NULL, NULL, &sound), "line is null");
  CHECK(sound == NULL);
  knell_voice voice = {1, 1};
  REFUSED(knell_play(engine, NULL, NULL, &voice), "knell_play: sound is null");
  CHECK(voice.generation == 0);
  REFUSED(knell_update(NULL, 0.01), "engine is null");
  REFUSED(knell_render(engine, NULL, 16, 2), "interleaved is null");
  OK(knell_render(engine, NULL, 0, 2));
  REFUSED(knell_category_stop(engine, NULL, 0), "category is null");
  REFUSED(knell_report_contact(engine, NULL), "contact is null");
}

void test_numbers_out_of_range_are_refused(void) {
  REFUSED(knell_set_mode(engine, 8), "mode is 8, not from 0 to 7");
  REFUSED(knell_set_mode(engine, 256), "mode");
  REFUSED(knell_render(engine, mix, 16, 0), "channels");
  REFUSED(knell_render(engine, mix, SIZE_MAX / 2 + 2, 2), "that long");
  REFUSED(knell_category_pause(engine, ""), "name");
  REFUSED(knell_category_pause(engine, "a name of more than sixty-three bytes, which is the most that one has"),
          "name");
  REFUSED(knell_preload_material(engine, KNELL_MATERIAL_LEAVES + 1), "material");
  knell_sound* sound;
  REFUSED(knell_sound_from_samples(mix, 16, 1, 0, NULL, &sound), "rate");
  REFUSED(knell_sound_from_samples(mix, ((size_t)1 << 28) + 1, 1, RATE, NULL, &sound), "samples");

  DESCRIBE(knell_engine_settings, settings);
  settings.voices = -1;
  knell_engine* other;
  REFUSED(knell_engine_create(&settings, &other), "voices");
  knell_room room;
  OK(knell_room_init(&room, sizeof room, KNELL_ROOM_HALL));
  room.echo_count = KNELL_MAX_ECHOES + 1;
  REFUSED(knell_set_room(engine, &room), "count");
}

void test_a_number_that_is_not_finite_is_logged_and_ignored(void) {
  const knell_voice voice = play_once(tone(1000), NULL);
  OK(knell_voice_set_volume(engine, voice, NAN, 0));
  NEAR(settled(left, 1000), 0.25, 1e-4);
  CHECK(logged[0] == '0' + KNELL_LOG_WARNING && strstr(logged, "finite") != NULL);
}

void test_handles_outlive_their_engine(void) {
  knell_engine* other;
  knell_access* access;
  knell_device* device;
  DESCRIBE(knell_device_settings, settings);
  settings.silent = 1;
  OK(knell_engine_create(NULL, &other));
  OK(knell_access_create(other, &access));
  OK(knell_device_create(other, &settings, &device));
  knell_engine_destroy(other);

  const char* text;
  OK(knell_access_describe(access, &text));
  CHECK(strlen(text) > 0);
  knell_access_destroy(access);
  knell_device_destroy(device);
}

void test_only_one_thing_renders_an_engine(void) {
  DESCRIBE(knell_device_settings, settings);
  settings.silent = 1;
  knell_device *device, *second;
  OK(knell_device_create(engine, &settings, &device));
  knell_device_status status;
  OK(knell_device_finish_recording(device));
  OK(knell_device_get_status(device, &status, sizeof status));
  CHECK(!status.audible && status.channels == 2 && status.name[0] == 0);
  REFUSED(knell_device_create(engine, &settings, &second), "already");
  REFUSED(knell_render(engine, mix, 16, 2), "a device");
  knell_device_destroy(device);
  OK(knell_render(engine, mix, 16, 2));
}
