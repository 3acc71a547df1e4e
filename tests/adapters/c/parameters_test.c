#include "harness.h"

void test_hosts_list_the_settings_and_set_them_by_name(void) {
  knell_sound* sound = tone(500);
  int with_curves = 0;
  for (size_t i = 0; i < knell_setting_count(); ++i) {
    knell_setting setting;
    double numbers[2];
    size_t count;
    OK(knell_setting_get(i, &setting, sizeof setting));
    OK(knell_sound_get_numbers(sound, setting.name, numbers, &count));
    with_curves += setting.takes_curves;
    if (strcmp(setting.name, "pitch") == 0)
      CHECK(count == 1 && numbers[0] == setting.default_number && setting.high == 16);
  }
  CHECK(with_curves == 7);

  const double quieter = -20;
  OK(knell_sound_set_numbers(sound, "volume_db", &quieter, 1));
  OK(knell_sound_set_text(sound, "category", "music"));
  REFUSED(knell_sound_set_numbers(sound, "volume", &quieter, 1), "no setting");
  REFUSED(knell_sound_set_text(sound, "pitch", "high"), "not text");
  play_once(sound, NULL);
  NEAR(settled(left, 500), 0.025, 1e-4);
}

void test_layers_follow_parameters_and_say_why_they_are_quiet(void) {
  knell_sound *layers[2] = {tone(500), tone(700)}, *both;
  const float rising[] = {0, 0, 1, 1}, falling[] = {0, 1, 1, 0}, muddled[] = {1, 0, 0, 1};
  REFUSED(knell_sound_set_curve(layers[0], "blend", "x", muddled, 2), "out of order");
  OK(knell_sound_set_curve(layers[0], "blend", "x", falling, 2));
  OK(knell_sound_set_curve(layers[1], "blend", "x", rising, 2));
  OK(knell_sound_from_layers(layers, 2, NULL, &both));
  knell_sound_destroy(layers[0]);
  knell_sound_destroy(layers[1]);

  DESCRIBE(knell_play_options, options);
  const knell_parameter first = {"x", 1};
  options.parameters = &first;
  options.parameter_count = 1;
  const knell_voice voice = play_once(both, &options);
  OK(knell_set_parameter(engine, "x", 0, 0, NULL));
  NEAR(settled(left, 700), 0.25, 1e-3);
  OK(knell_voice_set_parameter(engine, voice, "x", 0.5F, 0, NULL));
  NEAR(settled(left, 500), 0.25 * sqrt(0.5), 1e-3);

  knell_voice_info info;
  OK(knell_voice_get_info(engine, voice, &info, sizeof info));
  CHECK(strcmp(info.why, "down 3 dB by its blend curve, with the parameter x at 0.5") == 0);
  CHECK(info.parameter_count == 1 && strcmp(info.parameters[0].name, "x") == 0);
  CHECK(strcmp(info.stages[2].name, "curves") == 0);
  NEAR(info.stages[2].gain_db, -3.01, 0.01);
}

void test_a_stop_waits_for_its_frame(void) {
  const knell_when later = {KNELL_AT_FRAME, {0, 0}, RATE / 2};
  OK(knell_voice_stop_at(engine, play_once(tone(500), NULL), 0, &later));
  run(1);
  NEAR(rms(0.49, 0.5), 0.25 * sqrt(0.5), 1e-4);
  NEAR(rms(0.51, 1), 0, 0);
}

void test_a_polled_library_brings_an_edited_curve_to_a_playing_voice(void) {
#define HUM "{\"format\": 1, \"zzfx\": \"[,0,100,,2]\", \"pitch\": {\"x\": [[0, "
  knell_library* library;
  knell_sound* sound;
  write_text("polled/hum.sound.json", HUM "3]]}}");
  OK(knell_library_create(engine, "polled", &library));
  OK(knell_library_get(library, "hum", &sound));
  DESCRIBE(knell_play_options, options);
  options.loop = 1;
  play_once(sound, &options);
  NEAR(settled(left, 300), 0.3, 3e-3);
  write_text("polled/hum.sound.json", HUM "2]]}}");
  OK(knell_library_poll(library));
  NEAR(settled(left, 200), 0.3, 3e-3);
  knell_library_destroy(library);
}

void test_a_release_waits_for_the_bar_and_a_voice_is_restored(void) {
  knell_sound* music;
  OK(knell_sound_from_json("{\"format\": 1, \"bpm\": 480, \"repeat\": 0.125, \"zzfx\": {\"randomness\": 0}}", NULL,
                           &music));
  knell_when bar = {KNELL_NEXT_BAR, {0, 0}, 1};
  OK(knell_play(engine, music, NULL, &bar.of));
  OK(knell_update(engine, 0));
  const knell_marker* const* markers;
  size_t count;
  OK(knell_list_markers(engine, &markers, &count));
  CHECK(count == 1 && markers[0]->kind == KNELL_MARKER_BAR && markers[0]->frame == 0);

  const void* state;
  OK(knell_voice_save(engine, bar.of, &state, &count));
  OK(knell_voice_release(engine, bar.of, &bar));
  run(1);
  CHECK(rms(0.375, 0.5) > 0.01);
  NEAR(rms(0.5, 1), 0, 0);

  FAILS(knell_voice_restore(engine, music, state, count - 1, NULL), KNELL_FAILED, "damaged");
  OK(knell_voice_restore(engine, music, state, count, NULL));
  knell_sound_destroy(music);
  run(1);
  CHECK(rms(0.5, 1) > 0.01);
  const knell_voice* voices;
  OK(knell_list_voices(engine, &voices, &count));
  CHECK(count == 1);
}
