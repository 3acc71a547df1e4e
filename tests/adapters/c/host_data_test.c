#include "harness.h"

static int cursors_open, loads_of_synthesis;

static void* open_cursor(void* user) {
  ++cursors_open;
  return user;
}

static void close_cursor(void* cursor) {
  (void)cursor;
  --cursors_open;
}

/** 500 Hz for its first minute, and 1 kHz after. */
static knell_bool decode_tone(void* cursor, int64_t first_frame, float* interleaved, size_t frames) {
  (void)cursor;
  for (size_t i = 0; i < frames; ++i) {
    const double seconds = (double)(first_frame + (int64_t)i) / RATE;
    interleaved[i] = (float)(0.25 * sin(2 * acos(-1) * (seconds < 60 ? 500 : 1000) * seconds));
  }
  return 1;
}

void test_a_games_decoder_is_streamed_and_released(void) {
  int releases = 0;
  DESCRIBE(knell_decoder, decoder);
  decoder.frames = (int64_t)RATE * 3600;
  decoder.read = decode_tone;
  decoder.open = open_cursor;
  decoder.close = close_cursor;
  decoder.release = count_release;
  decoder.user = &releases;
  knell_sound* music;
  OK(knell_sound_from_decoder(&decoder, NULL, &music));
  float samples[2];
  OK(knell_sound_read(music, 24, samples, 2));
  NEAR(samples[0], 0.25, 1e-6);

  const knell_voice voice = play_once(music, NULL);
  NEAR(settled(left, 500), 0.25, 0.001);
  OK(knell_voice_seek(engine, voice, 1800));
  NEAR(settled(left, 1000), 0.25, 0.001);
  OK(knell_voice_stop(engine, voice, 0));
  run(1);
  CHECK(releases == 1 && cursors_open == 0);

  decoder.read = NULL;
  FAILS(knell_sound_from_decoder(&decoder, NULL, &music), KNELL_FAILED, "no read function");
}

static const char packed[] = "{\"format\": 1, \"layers\": [{\"file\": \"../a.own\"}, {\"zzfx\": \"zzfx(0,0,440)\"}]}";

static knell_bool pak_info(void* user, const char* path, knell_file_info* out) {
  (void)user;
  out->size = sizeof packed - 1;
  return strcmp(path, "pak/sfx/both.sound.json") == 0;
}

static void* pak_open(void* user, const char* path) {
  (void)path;
  return user;
}

static knell_bool pak_read(void* file, int64_t offset, void* bytes, size_t count) {
  (void)file;
  memcpy(bytes, packed + offset, count);
  return 1;
}

static knell_sound* load_own_format(void* user, const char* name, knell_bool is_synthesised, knell_storage storage) {
  (void)user;
  (void)storage;
  loads_of_synthesis += is_synthesised && strstr(name, "440") != NULL;
  return strstr(name, "a.own") != NULL ? tone(500) : NULL;
}

void test_a_sound_file_loads_through_the_games_reader_and_loader(void) {
  int releases = 0;
  DESCRIBE(knell_file_reader, reader);
  REFUSED(knell_set_file_reader(&reader), "info, open and read");
  reader.info = pak_info;
  reader.open = pak_open;
  reader.read = pak_read;
  reader.release = count_release;
  reader.user = &releases;
  OK(knell_set_file_reader(&reader));
  OK(knell_set_audio_loader(load_own_format, count_release, &releases));

  knell_sound* both;
  OK(knell_sound_load("pak/sfx/both.sound.json", &both));
  CHECK(loads_of_synthesis == 1);
  knell_sound_destroy(both);
  OK(knell_sound_from_json("{\"format\": 1, \"file\": \"a.own\"}", "pak", &both));
  play_once(both, NULL);
  NEAR(settled(left, 500), 0.25, 0.001);

  OK(knell_set_file_reader(NULL));
  OK(knell_set_audio_loader(NULL, NULL, NULL));
  CHECK(releases == 2);
  FAILS(knell_sound_load("pak/sfx/both.sound.json", &both), KNELL_FAILED, "both.sound.json");
}
