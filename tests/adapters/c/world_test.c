/* Geometry, materials, rooms and physics. */
#include <stdlib.h>

#include "harness.h"

static const knell_vec3 behind_the_wall = {0, 0, -4};

static void hear_walls_alone(void) {
  knell_acoustic_settings settings;
  OK(knell_get_acoustic_settings(engine, &settings, sizeof settings));
  settings.paths = settings.reverb = settings.echoes = 0;
  OK(knell_set_acoustic_settings(engine, &settings));
}

/** Passes half the amplitude at every frequency through 0.3 m, which is also what a sheet counts as. */
static knell_material add_felt(void) {
  knell_material_desc desc;
  OK(knell_get_material(engine, KNELL_MATERIAL_WOOD, &desc, sizeof desc));
  CHECK(strcmp(desc.name, "wood") == 0 && desc.like == KNELL_MATERIAL_WOOD && desc.impact == NULL);
  desc.name = "felt";
  desc.sheet_thickness = 0.3F;
  for (int band = 0; band < KNELL_BANDS; ++band) desc.transmission_bands[band] = 0.5F;
  knell_material felt, found;
  OK(knell_set_material(engine, &desc, &felt));
  OK(knell_find_material(engine, "M_Felt_02", &found));
  CHECK(felt == KNELL_MATERIAL_LEAVES + 1 && found == felt);
  return felt;
}

static knell_material sheet_material;

/** An endless sheet at z = -2. */
static void cast_at_sheet(void* user, const knell_ray* rays, knell_ray_hit* hits, size_t count) {
  CHECK(*(int*)user == 0);
  for (size_t i = 0; i < count; ++i) {
    const float distance = (-2 - rays[i].origin.z) / rays[i].direction.z;
    if (distance > 0 && distance <= rays[i].length) hits[i] = (knell_ray_hit){distance, {0, 0, 1}, sheet_material, 7};
  }
}

void test_a_wall_from_the_ray_callback_muffles(void) {
  static int releases;
  hear_walls_alone();
  play_tone_at(200, behind_the_wall);
  const double open = settled(left, 200);
  sheet_material = add_felt();
  OK(knell_set_geometry_callback(engine, cast_at_sheet, count_release, &releases));
  NEAR(settled(left, 200) / open, 0.5, 0.02);
  knell_hearing hearing;
  OK(knell_hear(engine, behind_the_wall, 0, &hearing, sizeof hearing));
  CHECK(hearing.muffled);
  NEAR(hearing.gain, 0.5 / 4, 0.01);

  sheet_material = -5;
  CHECK(settled(left, 200) / open < 0.45);
  OK(knell_set_geometry_callback(engine, NULL, NULL, NULL));
  NEAR(settled(left, 200) / open, 1, 0.01);
  CHECK(releases == 1);
}

void test_mesh_pieces_muffle_until_moved_or_removed(void) {
  hear_walls_alone();
  const knell_material felt = add_felt();
  play_tone_at(200, behind_the_wall);
  const double open = settled(left, 200);
  knell_mesh* mesh;
  knell_piece piece;
  OK(knell_mesh_create(&mesh));
  OK(knell_set_geometry_mesh(engine, mesh));

  OK(knell_mesh_add_box(mesh, (knell_vec3){-9, -9, -2.6F}, (knell_vec3){9, 9, -2}, felt, 0, &piece));
  NEAR(settled(left, 200) / open, 0.25, 0.02);
  DESCRIBE(knell_placement, aside);
  aside.position.x = 30;
  OK(knell_mesh_move(mesh, piece, &aside));
  NEAR(settled(left, 200) / open, 1, 0.01);

  const knell_vec3 vertices[] = {{-9, -9, -2}, {9, -9, -2}, {0, 9, -2}};
  REFUSED(knell_mesh_add_triangles(mesh, vertices, 3, (uint32_t[]){0, 1, 3}, 1, &felt, 1, 0, NULL), "triangle 0");
  OK(knell_mesh_add_triangles(mesh, vertices, 3, (uint32_t[]){0, 1, 2}, 1, &felt, 1, 0, &piece));
  NEAR(settled(left, 200) / open, 0.5, 0.02);
  OK(knell_mesh_remove(mesh, piece));

  write_text("wall.obj",
             "v -900 -900 -200\nv 900 -900 -200\nv 0 900 -200\nusemtl GreyFelt\nf 1 2 3\n"
             "v -900 -900 -100\nv 900 -900 -100\nv 0 900 -100\nusemtl Decal\nf 4 5 6\n");
  DESCRIBE(knell_mesh_options, centimetres);
  centimetres.scale = 0.01F;
  centimetres.left_out = "Banner\nDecal";
  OK(knell_mesh_add_file(mesh, "wall.obj", &centimetres, engine, 0, &piece));
  size_t count;
  OK(knell_mesh_export_piece(mesh, piece, NULL, 0, &count));
  void* bytes = malloc(count);
  OK(knell_mesh_export_piece(mesh, piece, bytes, count, &count));
  OK(knell_mesh_remove(mesh, piece));
  OK(knell_mesh_import_piece(mesh, bytes, count, free, 0, NULL));
  knell_mesh_destroy(mesh);
  NEAR(settled(left, 200) / open, 0.5, 0.02);
}

void test_a_room_set_by_hand_decays_as_told(void) {
  knell_room room;
  OK(knell_room_init(&room, sizeof room, KNELL_ROOM_HALL));
  for (int band = 0; band < KNELL_BANDS; ++band) room.rt60[band] = 2;
  OK(knell_set_room(engine, &room));
  run(2);
  knell_sound* click;
  OK(knell_sound_from_samples((float[]){0, 0.9F, 0}, 3, 1, RATE, NULL, &click));
  DESCRIBE(knell_play_options, options);
  options.position = (knell_vec3){0, 0, -1};
  play_once(click, &options);
  run(2);
  NEAR(20 * log10(rms(0.4, 0.7) / rms(1.4, 1.7)), 30, 3);
  OK(knell_get_room(engine, &room, sizeof room));
  NEAR(room.rt60[3], 2, 0.01);
}

/** Updates once, and says whether such a cue began. */
static int begins(knell_cue_kind kind, knell_material material) {
  OK(knell_update(engine, 1.0 / 60));
  const knell_cue* const* cues;
  size_t count;
  OK(knell_list_cues(engine, &cues, &count));
  for (size_t i = 0; i < count; ++i)
    if (cues[i]->began && cues[i]->kind == kind && cues[i]->material == material) return 1;
  return 0;
}

static double impact_level(float speed) {
  DESCRIBE(knell_impact, impact);
  impact.position.z = -1;
  impact.a = KNELL_MATERIAL_WOOD;
  impact.speed = speed;
  impact.shape = (knell_body_shape){KNELL_FORM_BOX, {0.5F, 0.2F, 0.02F}, 1};
  OK(knell_report_impact(engine, &impact));
  run(2);
  return rms(0, 0.2);
}

void test_a_faster_impact_is_louder(void) {
  const double soft = impact_level(1);
  CHECK(soft > 1e-4 && impact_level(6) > 2 * soft);
}

void test_contacts_breaks_and_footsteps_sound_their_materials(void) {
  DESCRIBE(knell_contact, contact);
  contact.a = (knell_contact_body){1, KNELL_MATERIAL_METAL, 5, 0.3F};
  contact.b.material = KNELL_MATERIAL_STONE;
  contact.point.z = -2;
  contact.normal.y = 1;
  OK(knell_report_contact(engine, &contact));
  CHECK(!begins(KNELL_CUE_IMPACT, KNELL_MATERIAL_METAL));
  contact.a.id = 2;
  contact.velocity.y = -4;
  OK(knell_report_contact(engine, &contact));
  CHECK(begins(KNELL_CUE_IMPACT, KNELL_MATERIAL_METAL));

  DESCRIBE(knell_break, broken);
  broken.body = (knell_contact_body){3, KNELL_MATERIAL_GLASS, 1, 0.3F};
  OK(knell_report_break(engine, &broken));
  CHECK(begins(KNELL_CUE_BREAK, KNELL_MATERIAL_GLASS));

  DESCRIBE(knell_footstep, step);
  step.ground = KNELL_MATERIAL_GRAVEL;
  OK(knell_play_footstep(engine, &step, NULL));
  CHECK(begins(KNELL_CUE_FOOTSTEP, KNELL_MATERIAL_GRAVEL));
  run(0.2);
  CHECK(rms(0, 0.2) > 0.01);
}

void test_a_walking_character_steps_twice_a_stride(void) {
  const knell_bone skeleton[] = {
      {"Hips", -1, {0, 1, 0}}, {"LeftFoot", 0, {-0.1F, 0.1F, 0}}, {"RightFoot", 0, {0.1F, 0.1F, 0}}};
  knell_character* character;
  OK(knell_character_create(engine, skeleton, 3, 0, &character));
  knell_vec3 bones[3] = {skeleton[0].position, skeleton[1].position, skeleton[2].position};
  REFUSED(knell_character_update(character, bones, 2, 0.01), "count");
  for (int frame = 0; frame < 5 * 60; ++frame) {
    const float phase = (float)frame / 60 * 6.2831853F;
    bones[1] = (knell_vec3){-0.1F, 0.1F + 0.15F * fmaxf(0, sinf(phase)), 0.3F * cosf(phase)};
    bones[2] = (knell_vec3){0.1F, 0.1F + 0.15F * fmaxf(0, -sinf(phase)), -0.3F * cosf(phase)};
    OK(knell_character_update(character, bones, 3, 1.0 / 60));
    run(1.0 / 60);
  }
  knell_character_destroy(character);
  knell_status status;
  OK(knell_get_status(engine, &status, sizeof status));
  NEAR((double)status.started, 10, 1);
}

void test_physics_settings_limit_impacts(void) {
  knell_physics_settings settings;
  OK(knell_get_physics_settings(engine, &settings, sizeof settings));
  CHECK(settings.impacts_per_update > 0);
  settings.impacts_per_update = 0;
  OK(knell_set_physics_settings(engine, &settings));
  NEAR(impact_level(6), 0, 0);
}

void test_a_metallic_body_is_guessed_to_be_metal(void) {
  knell_material material;
  OK(knell_guess_material(7800, 0, 1, 0.3F, &material));
  CHECK(material == KNELL_MATERIAL_METAL);
}

void test_a_second_listener_hears_a_river_through_a_shift_of_the_origin(void) {
  DESCRIBE(knell_listener, second);
  second.position = (knell_vec3){900, 0, 0};
  OK(knell_set_listener_at(engine, 1, &second));
  REFUSED(knell_set_listener_at(engine, 4, &second), "index");
  const knell_vec3 river[] = {{904, 0, -500}, {904, 0, 500}};
  DESCRIBE(knell_play_options, options);
  options.along = river;
  options.along_count = 2;
  play_once(tone(200), &options);
  run(0.1);
  OK(knell_shift_origin(engine, (knell_vec3){-900, 0, 0}));
  run(0.2);
  NEAR(hypot(amplitude(left, 200), amplitude(right, 200)), 0.25 / 4, 1e-3);
  const knell_cue* const* cues;
  size_t count;
  OK(knell_list_cues_at(engine, 1, &cues, &count));
  CHECK(count == 1);
  NEAR(cues[0]->position.x, 4, 1e-3);
  OK(knell_list_cues(engine, &cues, &count));
  CHECK(count == 0);
}

void test_guards_hear_a_noise_with_no_update(void) {
  const knell_hearer guards[] = {{{10, 0, 0}, 0}, {{0, 0, 2}, 0}};
  knell_noise_heard heard[2];
  OK(knell_heard_by(engine, (knell_vec3){0, 0, 0}, 0, guards, 2, heard));
  NEAR(heard[0].gain_db, -20, 0.1);
  NEAR(heard[0].direction.x, -1, 1e-3);
  NEAR(heard[1].distance, 2, 1e-3);
  REFUSED(knell_heard_by(engine, (knell_vec3){0, 0, 0}, 0, guards, 2, NULL), "answers");
}
