#include <cstddef>

#include "convert.hpp"
#include "knell/physics.hpp"

namespace knell::c_api {

void pair_fields(knell_material_desc& c, MaterialDesc& own, const auto& both) {
  both(c.name, own.name);
  both(c.caption, own.caption);
  both(c.impact, own.impact);
  both(c.footstep, own.footstep);
  both(c.absorption, own.absorption);
  both(c.scattering, own.scattering);
  both(c.transmission, own.transmission);
  both(c.transmission_bands, own.transmission_bands);
  both(c.sheet_thickness, own.sheet_thickness);
  both(c.density, own.density);
  both(c.restitution, own.restitution);
  both(c.friction, own.friction);
  both(c.mode_ratios, c.mode_count, own.timbre.mode_ratios);
  both(c.base_hz, own.timbre.base_hz);
  both(c.ring, own.timbre.ring);
  both(c.damping, own.timbre.damping);
  both(c.tilt, own.timbre.tilt);
  both(c.beat_hz, own.timbre.beat_hz);
  both(c.noise, own.timbre.noise);
  both(c.noise_hz, own.timbre.noise_hz);
  both(c.noise_ring, own.timbre.noise_ring);
  both(c.grains, own.timbre.grains);
  both(c.bubbles, own.timbre.bubbles);
  both(c.hardness, own.timbre.hardness);
  both(c.level, own.timbre.level);
  both(c.like, own.timbre.like);
  both(c.stiffness, own.stiffness);
}

namespace {

Material known_material(const Engine& engine, knell_material material) {
  return static_cast<Material>(within(material, 0, static_cast<int>(engine.materials().size()) - 1, "material"));
}

}  // namespace
}  // namespace knell::c_api

knell_result knell_get_material(knell_engine* engine, knell_material material, knell_material_desc* out, size_t size) {
  return api::guard(__func__, [&] {
    const knell::Engine& own = api::use(engine);
    const knell::MaterialDesc& desc = own.materials()[api::known_material(own, material)];
    engine->material = {};
    api::fill(out, size, api::to_c<knell_material_desc>(desc, engine->material));
  });
}

knell_result knell_set_material(knell_engine* engine, const knell_material_desc* desc, knell_material* out) {
  api::clear(out);
  return api::guard(__func__, [&] {
    auto own = api::read<knell::MaterialDesc>(desc, "desc");
    if (own.name.empty()) api::refuse("the material has no name");
    if (desc->struct_size <= offsetof(knell_material_desc, stiffness))
      own.stiffness = api::use(engine).materials()[own.timbre.like].stiffness;
    api::offer(out, api::to_c<knell_material>(api::use(engine).set_material(std::move(own))));
  });
}

knell_result knell_find_material(knell_engine* engine, const char* name, knell_material* out) {
  api::clear(out);
  return api::guard(__func__, [&] {
    api::given(out, "out");
    const std::optional<knell::Material> found = api::use(engine).materials().guess(api::given(name, "name"));
    if (!found) api::fail("no material is called \"" + std::string{name} + '"');
    *out = api::to_c<knell_material>(*found);
  });
}

knell_result knell_guess_material(float density, float stiffness, float metallic, float roughness,
                                  knell_material* out) {
  return api::guard(__func__, [&] {
    *api::given(out, "out") =
        api::to_c<knell_material>(knell::guess_material({density, stiffness, metallic, roughness}));
  });
}

knell_result knell_preload_material(knell_engine* engine, knell_material material) {
  return api::guard(__func__, [&] {
    knell::Engine& own = api::use(engine);
    own.physics().preload(api::known_material(own, material));
  });
}
