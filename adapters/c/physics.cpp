#include "knell/physics.hpp"

#include "convert.hpp"
#include "knell/footsteps.hpp"

namespace knell::c_api {

void pair_fields(knell_body_shape& c, Shape& own, const auto& both) {
  both(c.form, own.form);
  both(c.size, own.size);
  both(c.solid, own.solid);
}

void pair_fields(knell_contact_body& c, ContactBody& own, const auto& both) {
  both(c.id, own.id);
  both(c.material, own.material);
  both(c.mass, own.mass);
  both(c.size, own.size);
}

void pair_fields(knell_contact& c, Contact& own, const auto& both) {
  both(c.load, own.load);
  both(c.a, own.a);
  both(c.b, own.b);
  both(c.point, own.point);
  both(c.normal, own.normal);
  both(c.velocity, own.velocity);
  both(c.travel, own.travel);
  both(c.carried, own.carried);
  both(c.a_shape, own.a.shape);
  both(c.b_shape, own.b.shape);
  both(c.a_spot, own.a.spot);
  both(c.b_spot, own.b.spot);
  both(c.a_is_resting, own.a.is_resting);
  both(c.b_is_resting, own.b.is_resting);
}

void pair_fields(knell_impact& c, Impact& own, const auto& both) {
  both(c.position, own.position);
  both(c.a, own.a);
  both(c.b, own.b);
  both(c.speed, own.speed);
  both(c.mass, own.mass);
  both(c.size, own.size);
  both(c.body, own.body);
  both(c.shape, own.shape);
  both(c.spot, own.spot);
}

void pair_fields(knell_break& c, Break& own, const auto& both) {
  both(c.pieces, own.pieces);
  both(c.shape, own.body.shape);
  both(c.body, own.body);
  both(c.position, own.position);
  both(c.speed, own.speed);
}

void pair_fields(knell_footstep& c, Footstep& own, const auto& both) {
  both(c.position, own.position);
  both(c.strength, own.strength);
  both(c.ground, own.ground);
  both(c.shoe, own.walker.shoe);
  both(c.weight, own.walker.weight);
  both(c.gait, own.walker.gait);
  both(c.body, own.body);
}

void pair_fields(knell_physics_settings& c, PhysicsSettings& own, const auto& both) {
  both(c.impacts_per_update, own.impacts_per_update);
  both(c.pair_gap, own.pair_gap);
  both(c.rubbing_contacts, own.rubbing_contacts);
  both(c.min_distance, own.min_distance);
  both(c.max_distance, own.max_distance);
  both(c.cache_megabytes, own.cache_megabytes);
}

void pair_fields(knell_bone& c, Bone& own, const auto& both) {
  both(c.name, own.name);
  both(c.parent, own.parent);
  both(c.position, own.position);
}

}  // namespace knell::c_api

struct knell_character {
  std::shared_ptr<api::SharedEngine> shared;
  knell::Character character;
  std::vector<knell::Vec3> bones;
};

knell_result knell_contact_init(knell_contact* contact, size_t size) {
  return api::init<knell::Contact>(__func__, contact, size);
}

knell_result knell_impact_init(knell_impact* impact, size_t size) {
  return api::init<knell::Impact>(__func__, impact, size);
}

knell_result knell_break_init(knell_break* broken, size_t size) {
  return api::init<knell::Break>(__func__, broken, size);
}

knell_result knell_footstep_init(knell_footstep* step, size_t size) {
  return api::init<knell::Footstep>(__func__, step, size);
}

knell_result knell_report_contact(knell_engine* engine, const knell_contact* contact) {
  return api::guard(__func__,
                    [&] { api::use(engine).physics().report(api::read<knell::Contact>(contact, "contact")); });
}

knell_result knell_report_impact(knell_engine* engine, const knell_impact* impact) {
  return api::guard(__func__, [&] { api::use(engine).impact(api::read<knell::Impact>(impact, "impact")); });
}

knell_result knell_report_break(knell_engine* engine, const knell_break* broken) {
  return api::guard(__func__, [&] { api::use(engine).physics().report(api::read<knell::Break>(broken, "broken")); });
}

knell_result knell_play_footstep(knell_engine* engine, const knell_footstep* step, knell_voice* out) {
  api::clear(out);
  return api::guard(__func__, [&] {
    api::offer(out,
               api::to_c<knell_voice>(api::use(engine).physics().footstep(api::read<knell::Footstep>(step, "step"))));
  });
}

knell_result knell_get_physics_settings(knell_engine* engine, knell_physics_settings* out, size_t size) {
  return api::guard(__func__, [&] {
    api::fill(out, size, api::to_c<knell_physics_settings>(api::use(engine).physics().settings()));
  });
}

knell_result knell_set_physics_settings(knell_engine* engine, const knell_physics_settings* settings) {
  return api::guard(__func__, [&] {
    api::use(engine).physics().set_settings(api::read<knell::PhysicsSettings>(settings, "settings"));
  });
}

knell_result knell_character_create(knell_engine* engine, const knell_bone* skeleton, size_t count, knell_body body,
                                    knell_character** out) {
  api::clear(out);
  return api::guard(__func__, [&] {
    api::given(out, "out");
    knell::Engine& own = api::use(engine);
    std::vector<knell::Bone> bones;
    for (const knell_bone& bone : api::items(skeleton, count, "skeleton"))
      bones.push_back(api::from_c<knell::Bone>(bone));
    const knell::Legs legs = api::check(knell::find_legs(bones, own.space().direction_to_game({0, 1, 0})));
    *out = new knell_character{engine->shared, knell::Character{own, legs, body}, std::vector<knell::Vec3>(count)};
  });
}

knell_result knell_character_set_walker(knell_character* character, knell_shoe shoe, float weight, uint64_t gait) {
  return api::guard(__func__, [&] {
    api::given(character, "character")->character.set_walker({api::from_c<knell::Shoe>(shoe), weight, gait});
  });
}

void knell_character_destroy(knell_character* character) { delete character; }

knell_result knell_character_update(knell_character* character, const knell_vec3* bones, size_t count, double seconds) {
  return api::guard(__func__, [&] {
    std::vector<knell::Vec3>& own = api::given(character, "character")->bones;
    if (count != own.size()) api::refuse("count is not the skeleton's");
    std::ranges::transform(api::items(bones, count, "bones"), own.begin(),
                           [](knell_vec3 bone) { return api::from_c<knell::Vec3>(bone); });
    character->character.update(own, seconds);
  });
}
