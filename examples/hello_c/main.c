/* A coin rings from left to right, for two seconds. */
#ifdef _WIN32
#include <windows.h>
static void wait_a_frame(void) { Sleep(1000 / 60); }
#else
#define _POSIX_C_SOURCE 200809L
#include <time.h>
static void wait_a_frame(void) { nanosleep(&(struct timespec){.tv_nsec = 1000000000 / 60}, NULL); }
#endif

#include <knell/knell.h>
#include <stdio.h>

int main(void) {
  knell_engine* engine;
  knell_device* speakers;
  knell_sound* coin;
  if (knell_engine_create(NULL, &engine) != KNELL_OK || knell_device_create(engine, NULL, &speakers) != KNELL_OK ||
      knell_sound_from_zzfx("zzfx(...[,,925,.04,.3,.6,1,.3,,6.27,-184,.09,.17])", NULL, &coin) != KNELL_OK) {
    fprintf(stderr, "%s\n", knell_last_error());
    return 1;
  }

  knell_play_options options;
  knell_play_options_init(&options, sizeof options);
  for (int frame = 0; frame < 120; ++frame) {
    options.position = (knell_vec3){(float)(frame - 30) / 10, 0, -1};
    if (frame <= 60 && frame % 30 == 0) knell_play(engine, coin, &options, NULL);
    knell_update(engine, 1.0 / 60);
    wait_a_frame();
  }

  knell_sound_destroy(coin);
  knell_device_destroy(speakers);
  knell_engine_destroy(engine);
  return 0;
}
