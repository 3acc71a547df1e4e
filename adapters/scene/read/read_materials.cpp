#include <algorithm>

#include "reading.hpp"

namespace knell::scene_file {
namespace {

/// "roof_tile" gives "Roof tile".
std::string caption_from_name(std::string name) {
  std::ranges::replace(name, '_', ' ');
  if (name[0] >= 'a' && name[0] <= 'z') name[0] = static_cast<char>(name[0] - 'a' + 'A');
  return name;
}

void read_timbre(JsonObject& keys, Timbre& timbre) {
  if (const JsonValue modes = keys["mode_ratios"]) {
    timbre.mode_ratios.clear();
    for (const JsonValue& ratio : modes.items(Timbre::max_modes))
      ratio.read(timbre.mode_ratios.emplace_back(), 0.1F, 1000);
    if (timbre.mode_ratios.empty()) modes.fail("needs at least one ratio");
  }
  keys["base_hz"].read(timbre.base_hz, 20, 20000);
  keys["ring"].read(timbre.ring, 0.002F, 10);
  keys["damping"].read(timbre.damping, 0, 2);
  keys["tilt"].read(timbre.tilt, -2, 4);
  keys["beat_hz"].read(timbre.beat_hz, 0, 100);
  keys["noise"].read(timbre.noise, 0, 1);
  keys["noise_hz"].read(timbre.noise_hz, 20, 20000);
  keys["noise_ring"].read(timbre.noise_ring, 0.002F, 10);
  keys["grains"].read(timbre.grains, 0, 10000);
  keys["bubbles"].read(timbre.bubbles, 0, 1);
  keys["hardness"].read(timbre.hardness, 0, 1);
  keys["level"].read(timbre.level, 0, 1);
}

void read_transmission(const JsonValue& value, MaterialDesc& material) {
  Bands bands{};
  if (!read_bands(value, bands, 0, 1)) return;
  if (value.is_array()) {
    material.transmission_bands = bands;
  } else {
    material.transmission = bands[0];
    material.transmission_bands.reset();
  }
}

MaterialDesc read_material_keys(JsonObject& keys, const std::string& name, Reading& reading) {
  const MaterialTable& table = reading.scene.materials;
  const std::optional<Material> replaced = table.find(name);
  Material base = replaced.value_or(Material::standard);
  read_material(keys["base"], table, base);
  MaterialDesc material = table[base];
  material.name = replaced ? table[*replaced].name : name;
  material.caption = replaced ? table[*replaced].caption : caption_from_name(name);
  keys["caption"].read(material.caption);

  read_bands(keys["absorption"], material.absorption, 0, 1);
  keys["scattering"].read(material.scattering, 0, 1);
  read_transmission(keys["transmission"], material);
  keys["sheet_thickness"].read(material.sheet_thickness, 0.001F, 10);
  keys["density"].read(material.density, 1, 30000);
  keys["restitution"].read(material.restitution, 0, 1);
  keys["friction"].read(material.friction, 0, 10);
  read_timbre(keys, material.timbre);
  if (const JsonValue sound = keys["impact"])
    material.impact = read_sound(sound, reading, "materials." + name + ".impact");
  if (const JsonValue sound = keys["footstep"])
    material.footstep = read_sound(sound, reading, "materials." + name + ".footstep");
  return material;
}

}  // namespace

void read_materials(const JsonValue& value, Reading& reading) {
  MaterialTable& table = reading.scene.materials;
  for (const auto& entry : value.entries()) {
    const std::string name{entry.first};
    if (name.empty()) return entry.second.fail("a material needs a name");
    if (table.size() == MaterialTable::capacity && !table.find(name))
      return value.fail("a scene holds at most " + std::to_string(MaterialTable::capacity) + " materials");
    entry.second.read_object([&](JsonObject& keys) { table.set(read_material_keys(keys, name, reading)); });
  }
}

}  // namespace knell::scene_file
