#include "harness.h"

static knell_access* show_an_alarm_on_the_right(void) {
  knell_access* access;
  OK(knell_access_create(engine, &access));
  DESCRIBE(knell_play_options, options);
  options.position = (knell_vec3){2, 0, 0};
  options.caption = "Sir\xc3\xa8ne";
  play_once(tone(1000), &options);
  for (int frame = 0; frame < 10; ++frame) {
    run(1.0 / 60);
    OK(knell_access_update(access, 1.0 / 60));
  }
  return access;
}

void test_a_sound_has_a_cue_and_a_caption(void) {
  knell_access* const access = show_an_alarm_on_the_right();
  const knell_cue* const* cues;
  size_t count;
  OK(knell_list_cues(engine, &cues, &count));
  CHECK(count == 1 && cues[0]->spatial && strcmp(cues[0]->category, "effects") == 0);
  NEAR(cues[0]->direction.x, 1, 1e-3);
  NEAR(cues[0]->loudness, 0.25 / sqrt(2) / 2, 0.01);

  const char* const* lines;
  OK(knell_access_list_captions(access, &lines, &count));
  CHECK(count == 1 && strstr(lines[0], "Sir\xc3\xa8ne") != NULL);
  const char* text;
  OK(knell_access_describe(access, &text));
  CHECK(strstr(text, "right") != NULL);
  OK(knell_access_set_wording(access, "place.outdoors", "Dehors"));
  OK(knell_access_describe(access, &text));
  CHECK(strstr(text, "Dehors") != NULL);
  knell_access_destroy(access);
}

void test_a_mark_is_drawn_on_its_side_in_the_players_colour(void) {
  knell_access* const access = show_an_alarm_on_the_right();
  knell_category_settings effects;
  OK(knell_access_get_category(access, "effects", &effects, sizeof effects));
  effects.colour = (knell_colour){1, 2, 3, 255};
  OK(knell_access_set_category(access, "effects", &effects));

  const knell_draw_list* list;
  OK(knell_access_draw(access, 800, 600, &list));
  CHECK(list->text_count == 1 && list->texts[0]->centre.y > 300);
  int points = 0;
  for (size_t i = 0; i < list->shape_count; ++i) {
    const knell_shape* const shape = list->shapes[i];
    if (shape->colour.red != 1 || shape->colour.blue != 3) continue;
    for (size_t point = 0; point < shape->point_count; ++point, ++points) CHECK(shape->points[point].x > 500);
  }
  CHECK(points >= 3);
  knell_access_destroy(access);
}

void test_the_players_settings_survive_a_file(void) {
  knell_access* access;
  OK(knell_access_create(engine, &access));
  OK(knell_access_set_category(access, "music", &(knell_category_settings){16, 1, {9, 9, 9, 255}, 0.5F}));
  knell_access_settings settings;
  OK(knell_access_get_settings(access, &settings, sizeof settings));
  CHECK(settings.mode == KNELL_UNSET);
  settings.caption_size = 60;
  OK(knell_access_set_settings(access, &settings));
  remove("accessibility.json");
  OK(knell_access_save(access, "accessibility.json"));
  knell_access_destroy(access);

  OK(knell_access_create(engine, &access));
  OK(knell_access_load(access, "accessibility.json"));
  knell_category_settings music;
  OK(knell_access_get_settings(access, &settings, sizeof settings));
  OK(knell_access_get_category(access, "music", &music, sizeof music));
  CHECK(settings.caption_size == 60 && music.volume == 0.5F);
  knell_access_destroy(access);
}

void test_earcons_and_pings_sound(void) {
  knell_access* access;
  OK(knell_access_create(engine, &access));
  OK(knell_access_play_earcon(access, KNELL_EARCON_PRESS, 0));
  knell_access_destroy(access);
  run(1);
  CHECK(rms(0, 0.05) > 0.005 && rms(0.9, 1) == 0);
  OK(knell_ping(engine));
  run(2);
  CHECK(rms(1.3, 1.6) > 1e-4);
}
