/* Mixes a ZzFX tone on the right through the DLL, and fails unless it has its pitch and its side. */
#include <knell/knell.h>
#include <stdio.h>

enum { frames = 48000 };
static float mix[2 * frames];

int main(void) {
  knell_engine* engine;
  knell_sound* tone;
  if (knell_engine_create(NULL, &engine) != KNELL_OK ||
      knell_sound_from_zzfx("zzfx(...[1,0,600,0,2])", NULL, &tone) != KNELL_OK) {
    fprintf(stderr, "%s\n", knell_last_error());
    return 1;
  }
  knell_play_options options;
  knell_play_options_init(&options, sizeof options);
  options.position = (knell_vec3){2, 0, -1};
  knell_play(engine, tone, &options, NULL);
  knell_render_offline(engine, mix, frames, 2);

  int cycles = 0;
  double left = 0, right = 0;
  for (int i = frames; i < 2 * frames; i += 2) { /* The second half. */
    cycles += mix[i - 1] < 0 && mix[i + 1] >= 0;
    left += mix[i] * mix[i];
    right += mix[i + 1] * mix[i + 1];
  }
  knell_sound_destroy(tone);
  knell_engine_destroy(engine);
  printf("%d Hz, with %.0f %% on the right\n", 2 * cycles, 100 * right / (left + right));
  return cycles >= 299 && cycles <= 301 && right > 4 * left ? 0 : 1;
}
