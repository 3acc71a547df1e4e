/* Checks, and an engine to measure. A failed check ends the program. */
#ifndef KNELL_TESTS_C_HARNESS_H
#define KNELL_TESTS_C_HARNESS_H

#include <knell/knell.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define TEST(name) void test_##name(void);
#include "all_tests.inc"
#undef TEST

#define CHECK(condition) check_near(!!(condition), 1, 0, #condition, __FILE__, __LINE__)
#define NEAR(value, expected, margin) check_near(value, expected, margin, #value, __FILE__, __LINE__)
#define OK(call) FAILS(call, KNELL_OK, "")
#define REFUSED(call, cause) FAILS(call, KNELL_BAD_ARGUMENT, cause)
#define FAILS(call, result, cause) check_result(call, result, cause, #call, __FILE__, __LINE__)
/** Declares a descriptor and gives it its defaults. */
#define DESCRIBE(type, name) \
  type name;                 \
  OK(type##_init(&(name), sizeof(name)))

void check_near(double value, double expected, double margin, const char* what, const char* file, int line);
void check_result(knell_result result, knell_result expected, const char* cause, const char* what, const char* file,
                  int line);

#define RATE 48000
enum { left = 0, right = 1 };

/** Each test has a fresh engine, whose log gathers in `logged`. */
extern knell_engine* engine;
extern char logged[4096];
/** Stereo: what the last `run()` rendered. */
extern float mix[2 * 4 * RATE];

/** A mono sine of amplitude 0.25. */
const float* sine(double hz, size_t frames);
/** A second of that, looping. */
knell_sound* tone(double hz);
/** `options` may be NULL. The sound is destroyed at once. */
knell_voice play_once(knell_sound* sound, const knell_play_options* options);
knell_voice play_tone_at(double hz, knell_vec3 position);

void run(double seconds);
/** Of one frequency in one channel, over the last tenth of a second that was rendered. */
double amplitude(int channel, double hz);
/** Of both channels, between two times in the last run. */
double rms(double from, double to);
/** Runs for long enough that any glide is over, and gives `amplitude()`. */
double settled(int channel, double hz);

/** A `knell_release_fn` that adds one to an int. */
void count_release(void* user);
void write_text(const char* path, const char* text);

#endif
