#include "harness.h"

void test_a_voice_follows_its_volume_pitch_and_pan(void) {
  const knell_voice voice = play_once(tone(1000), NULL);
  OK(knell_voice_set_volume(engine, voice, 0.4F, 0.1F));
  OK(knell_voice_set_pitch(engine, voice, 1.5F, 0));
  NEAR(settled(left, 1500), 0.1, 1e-3);
  OK(knell_voice_set_pan(engine, voice, 1, 0));
  NEAR(settled(left, 1500), 0, 1e-5);
  CHECK(amplitude(right, 1500) > 0.09);
}

void test_a_voice_pauses_seeks_and_ends(void) {
  const knell_voice voice = play_once(tone(1000), NULL);
  OK(knell_voice_pause(engine, voice));
  OK(knell_voice_seek(engine, voice, 0.25));
  NEAR(settled(left, 1000), 0, 0);
  knell_bool paused;
  double seconds;
  OK(knell_voice_is_paused(engine, voice, &paused));
  OK(knell_voice_get_playback_position(engine, voice, &seconds));
  CHECK(paused);
  NEAR(seconds, 0.25, 1e-3);
  OK(knell_voice_resume(engine, voice));
  NEAR(settled(left, 1000), 0.25, 1e-4);

  OK(knell_voice_stop(engine, voice, 0));
  OK(knell_set_mix_in_update(engine, 1));
  const knell_voice* ended = NULL;
  size_t count = 0;
  for (int frame = 0; frame < 10 && count == 0; ++frame) {
    OK(knell_update(engine, 1.0 / 60));
    OK(knell_list_ended(engine, &ended, &count));
  }
  CHECK(count == 1 && ended[0].index == voice.index && ended[0].generation == voice.generation);
  OK(knell_voice_set_volume(engine, voice, 1, 0));
}

void test_level_falls_with_distance_and_outside_a_cone(void) {
  OK(knell_set_doppler(engine, 0));
  const knell_voice voice = play_tone_at(1000, (knell_vec3){0, 0, -2});
  const double near = settled(left, 1000);
  OK(knell_voice_set_position(engine, voice, (knell_vec3){0, 0, -8}));
  NEAR(settled(left, 1000) / near, 0.25, 0.005);
  DESCRIBE(knell_cone, cone);
  cone.outer_gain = 0.5F;
  OK(knell_voice_set_cone(engine, voice, &cone));
  NEAR(settled(left, 1000) / near, 0.125, 0.005);
}

void test_an_approaching_sound_is_higher(void) {
  const knell_voice voice = play_tone_at(900, (knell_vec3){0, 0, -1});
  OK(knell_voice_set_velocity(engine, voice, (knell_vec3){0, 0, 34.3F}));
  CHECK(settled(left, 1000) > 0.1);
  OK(knell_voice_set_velocity(engine, voice, (knell_vec3){KNELL_UNSET, 0, 0}));
  CHECK(settled(left, 900) > 0.1);
}

void test_the_listener_and_the_view_place_a_sound(void) {
  play_tone_at(1000, (knell_vec3){3, 0, 0});
  CHECK(settled(right, 1000) > 2 * amplitude(left, 1000) + 0.01);
  DESCRIBE(knell_listener, listener);
  listener.forward = (knell_vec3){0, 0, 1};
  OK(knell_set_listener(engine, &listener));
  run(1);
  CHECK(amplitude(left, 1000) > 2 * amplitude(right, 1000) + 0.01);
  OK(knell_set_view(engine, -790, -300, 800, 600));
  run(1);
  CHECK(amplitude(right, 1000) > 1.5 * amplitude(left, 1000) + 0.01);
}

void test_mono_is_the_same_in_both_ears(void) {
  OK(knell_set_mode(engine, KNELL_MODE_MONO));
  play_tone_at(1000, (knell_vec3){1, 0, 0});
  run(1);
  CHECK(amplitude(left, 1000) > 0.1);
  NEAR(amplitude(left, 1000), amplitude(right, 1000), 1e-6);
  OK(knell_set_mode(engine, KNELL_MODE_5_1));
  knell_status status;
  OK(knell_get_status(engine, &status, sizeof status));
  CHECK(status.mode == KNELL_MODE_5_1 && status.channels == 6 && status.playing == 1 && status.clock == RATE);
}

static void play_tone_in(double hz, const char* category) {
  DESCRIBE(knell_play_options, options);
  options.category = category;
  play_once(tone(hz), &options);
}

void test_a_category_has_its_own_volume_and_filter(void) {
  play_tone_in(4000, "weapons");
  play_tone_in(300, "music");
  OK(knell_category_set_volume(engine, "weapons", 0.5F, 0));
  OK(knell_category_set_player_volume(engine, "weapons", 0.5F));
  NEAR(settled(left, 4000), 0.0625, 1e-4);
  NEAR(amplitude(left, 300), 0.25, 1e-4);
  float gain, peak, level;
  OK(knell_category_get_volume(engine, "weapons", &gain));
  OK(knell_category_get_level(engine, "music", &peak, &level));
  NEAR(gain, 0.5, 0);
  NEAR(peak, 0.25, 0.01);

  OK(knell_category_set_low_pass(engine, "weapons", 400, 0));
  NEAR(settled(left, 4000) / 0.0625, 0.01, 0.002);
  OK(knell_category_set_low_pass(engine, "weapons", KNELL_UNSET, 0));
  OK(knell_category_set_muted(engine, "music", 1));
  NEAR(settled(left, 4000), 0.0625, 1e-3);
  NEAR(amplitude(left, 300), 0, 1e-5);
}

void test_music_ducks_by_its_depth_and_comes_back(void) {
  DESCRIBE(knell_ducking, ducking);
  ducking.depth_db = 20;
  OK(knell_category_set_ducking(engine, "music", &ducking));
  play_tone_in(300, "music");
  play_tone_in(2000, "voice");
  NEAR(settled(left, 300), 0.025, 1e-3);
  OK(knell_category_stop(engine, "voice", 0));
  run(3);
  NEAR(amplitude(left, 300), 0.25, 3e-3);
}

static void silence_left(void* user, float* const* channels, size_t channel_count, size_t frames) {
  CHECK(*(int*)user == 0 && channel_count >= 2);
  memset(channels[left], 0, frames * sizeof(float));
}

void test_an_effect_runs_until_it_is_released(void) {
  static int releases;
  OK(knell_category_set_effect(engine, "effects", silence_left, count_release, &releases));
  play_once(tone(1000), NULL);
  NEAR(settled(left, 1000), 0, 0);
  NEAR(amplitude(right, 1000), 0.25, 1e-4);
  OK(knell_category_set_effect(engine, "effects", NULL, NULL, NULL));
  NEAR(settled(left, 1000), 0.25, 1e-4);
  CHECK(releases == 1);
}

void test_a_category_pauses_and_changes_pitch(void) {
  play_once(tone(1000), NULL);
  OK(knell_category_pause(engine, "master"));
  NEAR(settled(left, 1000), 0, 0);
  OK(knell_category_resume(engine, "master"));
  OK(knell_category_set_pitch(engine, "effects", 0.5F, 0));
  NEAR(settled(left, 500), 0.25, 1e-3);
}

void test_air_and_muffling_can_be_set(void) {
  const knell_voice voice = play_tone_at(200, (knell_vec3){0, 0, -60});
  play_tone_at(12000, (knell_vec3){0, 0, -60});
  const double low = settled(left, 200);
  NEAR(amplitude(left, 12000) / low, 1, 0.05);
  OK(knell_set_air(engine, 1));
  OK(knell_voice_set_muffling(engine, voice, 0.5F));
  CHECK(settled(left, 12000) / low < 0.7);
  NEAR(amplitude(left, 200) / low, 0.5, 0.03);
}

void test_a_narrow_range_raises_a_quiet_sound(void) {
  OK(knell_voice_set_volume(engine, play_once(tone(1000), NULL), 0.04F, 0));
  OK(knell_set_narrow_range(engine, 1));
  CHECK(settled(left, 1000) > 0.014);
}

static void halve_samples(void* user, float* const* channels, size_t channel_count, size_t frames) {
  (void)user;
  for (size_t channel = 0; channel < channel_count; ++channel)
    for (size_t i = 0; i < frames; ++i) channels[channel][i] /= 2;
}

void test_a_mix_filters_ducks_limits_and_is_measured(void) {
  knell_loudness loudness;
  REFUSED(knell_get_loudness(engine, &loudness, sizeof loudness), "knell_measure_loudness");
  write_text("ducking.json", "{\"format\": 1, \"categories\": {\"music\": {\"duck\": {\"by\": \"effects\"}}}}");
  OK(knell_load_mix(engine, "ducking.json"));
  FAILS(knell_set_mix(engine, "{\"format\": 1, \"celing_db\": 0}", NULL), KNELL_FAILED, "ceiling_db");
  OK(knell_category_set_mix(engine, "effects", "{\"high_pass\": 1000}"));
  play_once(tone(1000), NULL);
  NEAR(settled(left, 1000), 0.25 / sqrt(2), 1e-4);
  float ducked;
  OK(knell_category_get_ducked_db(engine, "music", &ducked));
  NEAR(ducked, 12, 0);

  for (int i = 0; i < 2; ++i) OK(knell_category_add_effect(engine, "effects", halve_samples, NULL, NULL));
  NEAR(settled(left, 1000), 0.0625 / sqrt(2), 1e-4);
  OK(knell_set_ceiling(engine, -30));
  run(0.2);
  OK(knell_measure_loudness(engine, 1));
  double before, after;
  OK(knell_category_get_time(engine, "effects", &before));
  run(1);
  OK(knell_category_get_time(engine, "effects", &after));
  NEAR(after - before, 1, 0.02);
  OK(knell_get_loudness(engine, &loudness, sizeof loudness));
  NEAR(loudness.lufs, -30.2, 0.1);
}
