#include "harness.h"

#include <stdlib.h>

knell_engine* engine;
char logged[4096];
float mix[2 * 4 * RATE];

static const double full_turn = 6.283185307179586;
static size_t mix_frames;

void check_near(double value, double expected, double margin, const char* what, const char* file, int line) {
  if (fabs(value - expected) <= margin) return;
  fprintf(stderr, "%s:%d: %s is %g, not %g\n", file, line, what, value, expected);
  exit(1);
}

void check_result(knell_result result, knell_result expected, const char* cause, const char* what, const char* file,
                  int line) {
  if (result == expected && strstr(knell_last_error(), cause) != NULL) return;
  fprintf(stderr, "%s:%d: %s gave %d, not %d (%s)\n", file, line, what, result, expected, knell_last_error());
  exit(1);
}

const float* sine(double hz, size_t frames) {
  static float samples[RATE];
  for (size_t i = 0; i < frames; ++i) samples[i] = (float)(0.25 * sin(full_turn * hz * (double)i / RATE));
  return samples;
}

knell_sound* tone(double hz) {
  DESCRIBE(knell_sound_settings, settings);
  settings.loop = 1;
  knell_sound* sound;
  OK(knell_sound_from_samples(sine(hz, RATE), RATE, 1, RATE, &settings, &sound));
  return sound;
}

knell_voice play_once(knell_sound* sound, const knell_play_options* options) {
  knell_voice voice;
  OK(knell_play(engine, sound, options, &voice));
  CHECK(voice.generation != 0);
  knell_sound_destroy(sound);
  return voice;
}

knell_voice play_tone_at(double hz, knell_vec3 position) {
  DESCRIBE(knell_play_options, options);
  options.position = position;
  return play_once(tone(hz), &options);
}

void run(double seconds) {
  mix_frames = (size_t)lround(seconds * RATE);
  OK(knell_render_offline(engine, mix, mix_frames, 2));
}

double amplitude(int channel, double hz) {
  const size_t window = RATE / 10;
  double real = 0, imaginary = 0;
  for (size_t i = mix_frames - window; i < mix_frames; ++i) {
    real += mix[2 * i + channel] * cos(full_turn * hz * (double)i / RATE);
    imaginary += mix[2 * i + channel] * sin(full_turn * hz * (double)i / RATE);
  }
  return 2 * hypot(real, imaginary) / (double)window;
}

double rms(double from, double to) {
  const size_t first = 2 * (size_t)(from * RATE), end = 2 * (size_t)(to * RATE);
  double sum = 0;
  for (size_t i = first; i < end; ++i) sum += mix[i] * mix[i];
  return sqrt(sum / (double)(end - first));
}

double settled(int channel, double hz) {
  run(1);
  return amplitude(channel, hz);
}

void count_release(void* user) { ++*(int*)user; }

void write_text(const char* path, const char* text) {
  FILE* const file = fopen(path, "wb");
  CHECK(file != NULL && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void gather_log(void* user, knell_log_level level, const char* message) {
  char* const text = user;
  const size_t used = strlen(text);
  snprintf(text + used, sizeof logged - used, "%d %s\n", level, message);
}

static int run_test(void (*test)(void)) {
  DESCRIBE(knell_engine_settings, settings);
  settings.air = 0;
  settings.log = gather_log;
  settings.log_user = logged;
  OK(knell_engine_create(&settings, &engine));
  test();
  knell_engine_destroy(engine);
  return 0;
}

int main(int count, char** arguments) {
#define TEST(name) \
  if (count == 2 && strcmp(arguments[1], #name) == 0) return run_test(test_##name);
#include "all_tests.inc"
  fputs("usage: test_c TEST\n", stderr);
  return 2;
}
