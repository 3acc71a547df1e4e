#include "harness.h"

void test_samples_are_copied_exactly_from_their_start_frame(void) {
  DESCRIBE(knell_play_options, options);
  options.start_frame = 1001;
  play_once(tone(1000), &options);
  OK(knell_update(engine, 0));
  OK(knell_render(engine, mix, 4000, 2));
  const float* const samples = sine(1000, 4000);
  for (size_t i = 0; i < 4000; ++i) NEAR(mix[2 * i + right], i < 1001 ? 0 : samples[i - 1001], 0);
}

void test_a_zzfx_line_has_its_pitch_and_level(void) {
  knell_sound* sound;
  OK(knell_sound_from_zzfx("zzfx(...[,0,440,,2]) // Beep", NULL, &sound));
  knell_sound_settings settings;
  OK(knell_sound_get_settings(sound, &settings, sizeof settings));
  CHECK(strcmp(settings.name, "Beep") == 0 && strcmp(settings.category, "effects") == 0);
  CHECK(settings.priority == KNELL_UNSET);

  settings.volume_db = -20;
  knell_sound* quiet;
  OK(knell_sound_with(sound, &settings, &quiet));
  knell_sound_destroy(sound);
  play_once(quiet, NULL);
  NEAR(settled(left, 440), 0.03, 3e-4);
  FAILS(knell_sound_from_zzfx("zzfx(1, oops)", NULL, &sound), KNELL_FAILED, "oops");
}

void test_variations_take_turns(void) {
  knell_sound *choices[2] = {tone(500), tone(700)}, *either;
  OK(knell_sound_from_variations(choices, 2, NULL, &either));
  knell_sound_destroy(choices[0]);
  knell_sound_destroy(choices[1]);
  OK(knell_play(engine, either, NULL, NULL));
  play_once(either, NULL);
  run(0.3);
  NEAR(amplitude(left, 500), 0.25, 1e-3);
  NEAR(amplitude(left, 700), 0.25, 1e-3);
}

void test_live_audio_plays_and_ends_when_destroyed(void) {
  DESCRIBE(knell_live_settings, settings);
  settings.follow_drift = 0;
  settings.capacity = 0.5F;
  knell_live* live;
  knell_sound* sound;
  OK(knell_live_create(&settings, NULL, &live, &sound));
  size_t taken;
  double buffered;
  OK(knell_live_push(live, sine(600, RATE), RATE, &taken));
  OK(knell_live_get_buffered(live, &buffered));
  CHECK(taken == RATE / 2);
  NEAR(buffered, 0.5, 1e-3);

  const knell_voice voice = play_once(sound, NULL);
  knell_live_destroy(live);
  run(0.3);
  NEAR(amplitude(left, 600), 0.25, 1e-3);
  run(0.5);
  knell_bool playing;
  OK(knell_voice_is_playing(engine, voice, &playing));
  CHECK(!playing);
}

static void record_tone(const char* path) {
  DESCRIBE(knell_recorder_settings, settings);
  settings.float_samples = 1;
  knell_recorder* recorder;
  OK(knell_recorder_create(engine, path, &settings, &recorder));
  const knell_voice voice = play_once(tone(800), NULL);
  run(2);
  OK(knell_recorder_finish(recorder));
  knell_recorder_destroy(recorder);
  OK(knell_voice_stop(engine, voice, 0));
}

void test_a_recording_plays_back_from_its_file_and_its_bytes(void) {
  static char bytes[1 << 20];
  record_tone("recording.wav");
  FILE* const file = fopen("recording.wav", "rb");
  const size_t count = fread(bytes, 1, sizeof bytes, file);
  fclose(file);

  knell_sound *streamed, *from_bytes;
  OK(knell_sound_from_file("recording.wav", KNELL_STORAGE_STREAM, NULL, &streamed));
  OK(knell_sound_from_bytes(bytes, count, KNELL_STORAGE_MEMORY, NULL, &from_bytes));
  knell_format format;
  OK(knell_sound_get_format(streamed, &format, sizeof format));
  CHECK(format.channels == 2 && format.rate == RATE && format.frames == 2 * RATE);
  play_once(streamed, NULL);
  play_once(from_bytes, NULL);
  NEAR(settled(left, 800), 0.5, 1e-3);
}

void test_a_sound_goes_on_if_a_layer_loops(void) {
  const char* const texts[] = {"{\"format\": 1, \"zzfx\": \"zzfx(1)\", \"loop\": false}",
                               "{\"format\": 1, \"layers\": [{\"zzfx\": \"zzfx(1)\", \"loop\": true}]}"};
  for (int loops = 0; loops < 2; ++loops) {
    knell_sound* sound;
    knell_bool goes_on;
    OK(knell_sound_from_json(texts[loops], NULL, &sound));
    OK(knell_sound_goes_on(sound, &goes_on));
    CHECK(goes_on == loops);
    knell_sound_destroy(sound);
  }
}

void test_a_file_that_fails_is_named(void) {
  knell_sound* sound;
  knell_recorder* recorder;
  knell_library* library;
  FAILS(knell_sound_from_file("missing.ogg", KNELL_STORAGE_AUTOMATIC, NULL, &sound), KNELL_FAILED, "missing.ogg");
  FAILS(knell_recorder_create(engine, "missing/a.wav", NULL, &recorder), KNELL_FAILED, "a.wav");
  FAILS(knell_library_create(engine, "missing", &library), KNELL_FAILED, "missing");
  CHECK(sound == NULL && recorder == NULL && library == NULL);
}

void test_a_sound_file_brings_its_settings(void) {
  write_text("hum.sound.json",
             "{\"format\": 1, \"zzfx\": {\"frequency\": 300, \"randomness\": 0, \"sustain\": 2}, \"pitch\": 2}");
  knell_sound* sound;
  OK(knell_sound_load("hum.sound.json", &sound));
  play_once(sound, NULL);
  NEAR(settled(left, 600), 0.3, 3e-3);
}
