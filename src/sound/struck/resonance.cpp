#include "sound/struck/resonance.hpp"

#include "base/built_in_materials.hpp"
#include "base/limited.hpp"

namespace knell::struck {
namespace {

constexpr float smallest_metres = 1e-4F, largest_metres = 1e3F;
constexpr float lowest_mode_hz = 20;

/// Of a hollow body with that mass; 0 if the mass is about that of a solid.
float wall_for(const Solid& solid, float mass, float density) {
  const float share = mass / (density * volume_of(solid));
  const float surface_per_volume = 2 / solid.size[0] + 2 / solid.size[1] + 2 / solid.size[2];
  return share < 0.34F ? 3 * (1 - std::cbrt(1 - share)) / surface_per_volume : 0;
}

float loss_at(const Timbre& timbre, float hz) {
  return nepers_in_60_db / timbre.ring * std::max(std::pow(hz / timbre.base_hz, timbre.damping), 0.7F);
}

void add_partial(const Resonance::Partial& partial, Resonance& resonance) {
  if (partial.mode.hz >= lowest_mode_hz && partial.mode.hz <= highest_mode_hz) resonance.partials.add(partial);
}

Resonance listed_resonance(const Timbre& timbre, const Resonator& resonator) {
  const float size = resonator.is_floor ? 1.2F : std::clamp(resonator.size(), 0.05F, 20.0F);
  Resonance resonance;
  for (const float ratio : timbre.mode_ratios) {
    const float ring = std::min(timbre.ring * std::sqrt(size) / std::pow(ratio, timbre.damping), 10.0F);
    const float hz = std::max(timbre.base_hz * ratio / size, lowest_mode_hz);
    add_partial({{hz, std::min(nepers_in_60_db / ring, 3 * hz), std::pow(ratio, -timbre.tilt)}}, resonance);
  }
  return resonance;
}

/// Above the modes that the shape gives, they are as dense as the last of those. Some are picked at random, and each
/// stands for its neighbours: as a tone while they are far apart, and as noise where they overlap.
Resonance shape_resonance(const MaterialDesc& material, const Resonator& resonator) {
  const Timbre &timbre = material.timbre, &built_in = built_in_material(timbre.like).timbre;
  const float wave_speed = std::sqrt(material.stiffness / material.density) * timbre.base_hz / built_in.base_hz;
  const float mounting = resonator.is_floor ? construction_of(timbre).floor_loss * built_in.ring / timbre.ring : 0;
  // A surface radiates weakly while its waves are slower than sound, and a body while it is smaller than their length.
  const float coincidence_hz = square(speed_of_sound) / (1.8F * wave_speed * resonator.solid.thickness());
  const float compact_hz = 50 / resonator.solid.longest();
  const auto radiation = [&](float hz) {
    const float efficiency =
        std::sqrt(std::sqrt(std::sqrt(hz / (hz + coincidence_hz)))) / std::sqrt(1 + square(compact_hz / hz));
    return timbre.tilt == built_in.tilt ? efficiency
                                        : efficiency * std::pow(hz / timbre.base_hz, built_in.tilt - timbre.tilt);
  };
  Resonance resonance;
  Random random(1);  // The same for every body, so that one of twice the size is exactly an octave lower.
  float sign = 1, last_hz = 0;
  const auto add = [&](float hz, float gain, std::array<std::uint8_t, 3> waves) {
    // The more intricate a mode, the more chance decides how it is held and where it radiates.
    const float chance = std::min(static_cast<float>(resonance.partials.size()) / 6, 1.0F);
    const float loss = (loss_at(timbre, hz) + mounting) * std::exp(0.45F * chance * bell_curve(random));
    // Two modes of one frequency go the same way, or they would cancel.
    if (random.chance(0.5F) && hz > 1.005F * last_hz) sign = -sign;
    last_hz = hz;
    const float direction = sign * (0.9F + chance * random.uniform(-0.5F, 0.5F));
    gain /= 1 + square(square(square(hz / 13000)));  // A mode that few can hear must not set the level.
    add_partial({{hz, std::min(loss, 3 * hz), gain * direction * radiation(hz)}, waves}, resonance);
  };
  const ShapeModes modes = modes_of(resonator.solid, wave_speed);
  for (const ShapeMode& mode : modes) add(mode.hz, mode.gain, mode.waves);
  if (modes.size() < most_shape_modes / 2) return resonance;

  const float top = modes.end()[-1].hz;
  const float density = static_cast<float>(modes.size()) / 2 / std::max(top - modes[modes.size() / 2].hz, 0.25F * top);
  const float thinning =
      std::max(0.045F, std::log(highest_mode_hz / std::max(top, lowest_mode_hz)) / (most_shape_modes - 2));
  for (float hz = std::max(top, lowest_mode_hz); hz < highest_mode_hz;) {
    const float span = std::max(1 / density, thinning * hz), count = span * density;
    const float overlap = density * (loss_at(timbre, hz) + mounting) / pi;
    const float noise = (count - 1) * overlap / (overlap + 2);
    const auto waves = [&] { return static_cast<std::uint8_t>(1 + random.below(40)); };
    add(hz + span * random.uniform(), std::sqrt(count - noise), {waves(), waves(), 0});
    resonance.rest.power[band_of(hz)] += noise * square(radiation(hz)) / 8;  // A sine's mean square, at a random spot.
    hz += span;
  }
  for (std::size_t band = 0; band < noise_bands; ++band)
    resonance.rest.loss[band] = loss_at(timbre, band_hz[band]) + mounting;
  return resonance;
}

/// Gives the lowest modes a twin each. Unequal twins beat without ever cancelling.
Resonance with_twins(const Resonance& single, float beat_hz) {
  Resonance twinned{.rest = single.rest};
  for (Resonance::Partial partial : single.partials) {
    twinned.partials.add(partial);
    if (twinned.partials.size() > 2 * Timbre::max_modes) continue;
    partial.mode.hz += beat_hz * std::sqrt(partial.mode.hz / single.partials[0].mode.hz);
    partial.mode.gain *= 0.6F;
    add_partial(partial, twinned);
  }
  return twinned;
}

}  // namespace

float volume_of(const Solid& solid) {
  const float filled = solid.form == Form::sphere ? pi / 6 : solid.form == Form::cylinder ? pi / 4 : 1;
  const auto within = [&](float inset) {
    return (solid.size[0] - inset) * (solid.size[1] - inset) * (solid.size[2] - inset);
  };
  return filled * (within(0) - (solid.wall > 0 ? within(2 * solid.wall) : 0));
}

const Construction& construction_of(const Timbre& timbre) {
  static constexpr auto table = [] {
    std::array<Construction, MaterialTable::built_in_count> all{};
    const auto of = [&](Material material) -> Construction& { return all[static_cast<std::size_t>(material)]; };
    of(Material::stone) = {.usual = {.size = {0.5F, 0.33F, 0.14F}},
                           .floor = {.size = {0.6F, 0.45F, 0.08F}},
                           .floor_loss = 200,
                           .floor_gain = 0.4F,
                           .grit = 1,
                           .breaking = &textures::crumbling};
    of(Material::wood) = {.usual = {.size = {0.5F, 0.41F, 0.33F}, .wall = 0.005F},
                          .wall = 0.016F,
                          .floor = {.size = {1.7F, 1.1F, 0.022F}},
                          .floor_loss = 50,
                          .grit = 0.3F};
    of(Material::metal) = {.usual = {.size = {0.5F, 0.37F, 0.28F}, .wall = 0.004F},
                           .wall = 0.006F,
                           .floor = {.size = {1.1F, 0.75F, 0.002F}},
                           .floor_loss = 18,
                           .grit = 0.9F};
    of(Material::glass) = {.usual = {.size = {0.5F, 0.34F, 0.008F}},
                           .wall = 0.015F,
                           .floor = {.size = {1.1F, 0.75F, 0.01F}},
                           .floor_loss = 20,
                           .breaking = &textures::shattering};
    of(Material::rubber) = {.usual = {.form = Form::sphere, .size = {0.5F, 0.5F, 0.5F}},
                            .floor = {.size = {0.5F, 0.4F, 0.3F}},
                            .floor_gain = 0.6F};
    of(Material::plastic) = {.usual = {.size = {0.5F, 0.34F, 0.22F}, .wall = 0.016F},
                             .wall = 0.012F,
                             .floor = {.size = {0.6F, 0.45F, 0.012F}}};
    using namespace textures;
    for (const auto& [material, texture] : {std::pair{Material::dirt, &dirt},
                                            {Material::carpet, &carpet},
                                            {Material::grass, &grass},
                                            {Material::gravel, &gravel},
                                            {Material::snow, &snow},
                                            {Material::water, &water},
                                            {Material::padding, &carpet},
                                            {Material::foliage, &leaves},
                                            {Material::sand, &sand},
                                            {Material::mud, &mud},
                                            {Material::leaves, &leaves}}) {
      of(material) = {.loose = texture, .breaking = texture};
    }
    return all;
  }();
  return table[static_cast<std::size_t>(timbre.like)];
}

Resonator resonator_of(const MaterialDesc& material, const Shape& shape, float metres, std::optional<float> mass) {
  const Construction& construction = construction_of(material.timbre);
  const bool has_shape =
      shape.form >= Form::box && shape.form <= Form::cylinder && shape.size.x + shape.size.y + shape.size.z > 0;
  if (!has_shape) {
    if (!(metres > 0)) return {construction.floor, true};
    const float scale = std::clamp(metres, smallest_metres, largest_metres) / usual_metres;
    Solid solid = construction.usual;
    for (float& side : solid.size) side *= scale;
    solid.wall *= shape.solid.value_or(false) ? 0 : scale;
    return {solid};
  }
  const auto side = [](float given) { return limited_or(given, smallest_metres, largest_metres, usual_metres); };
  Solid solid{shape.form, {side(shape.size.x), side(shape.size.y), side(shape.size.z)}};
  if (shape.solid.value_or(false)) return {.solid = solid, .is_given = true};
  const float longest = solid.longest(), least = solid.thickness();
  const bool has_mass = mass.value_or(0) > 0;
  float wall = has_mass ? wall_for(solid, *mass, material.density) : 0;
  const bool is_bulky = least >= 0.05F && least >= longest / 8;
  if (wall == 0 && shape.solid) wall = (construction.wall > 0 ? construction.wall : 0.04F) * longest;
  if (!shape.solid && !has_mass && is_bulky) wall = construction.wall * longest;
  // Games often give everything a mass of 1, which is no reason for a wall of foil.
  if (wall > 0) solid.wall = std::min(std::max(wall, longest / 1000), least / 4);
  return {.solid = solid, .is_given = true};
}

Resonance resonance_of(const MaterialDesc& material, const Resonator& resonator) {
  const Timbre& timbre = material.timbre;
  const Resonance single =
      timbre.mode_ratios.empty() ? shape_resonance(material, resonator) : listed_resonance(timbre, resonator);
  return timbre.beat_hz > 0 ? with_twins(single, timbre.beat_hz / (resonator.is_floor ? 1 : resonator.size())) : single;
}

}  // namespace knell::struck
