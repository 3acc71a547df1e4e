#include <algorithm>

#include "knell/internal/material_numbers.hpp"
#include "knell/internal/mix_json.hpp"
#include "knell/internal/text.hpp"

namespace knell {
namespace {

void read_timbre(JsonObject& keys, Timbre& timbre) {
  if (const JsonValue modes = keys["mode_ratios"]) {
    timbre.mode_ratios.clear();
    for (const JsonValue& ratio : modes.items(Timbre::max_modes))
      ratio.read(timbre.mode_ratios.emplace_back(), 0.1F, 1000);
    if (timbre.mode_ratios.empty()) modes.fail("needs at least one ratio");
  }
  for (const auto& [key, field, low, high] : timbre_numbers) keys[key].read(timbre.*field, low, high);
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

MaterialDesc read_material_keys(JsonObject& keys, const std::string& name, const MaterialTable& table,
                                const SoundReader& read_sound) {
  const std::optional<Material> replaced = table.find(name);
  Material base = replaced.value_or(Material::standard);
  read_material(keys["base"], table, base);
  MaterialDesc material = table[base];
  material.name = replaced ? table[*replaced].name : name;
  material.caption = replaced ? table[*replaced].caption : name_as_words(name);
  keys["caption"].read(material.caption);

  read_bands(keys["absorption"], material.absorption, 0, 1);
  read_transmission(keys["transmission"], material);
  for (const auto& [key, field, low, high] : material_numbers) keys[key].read(material.*field, low, high);
  read_timbre(keys, material.timbre);
  if (const JsonValue sound = keys["impact"]) material.impact = read_sound(sound, "materials." + name + ".impact");
  if (const JsonValue sound = keys["footstep"])
    material.footstep = read_sound(sound, "materials." + name + ".footstep");
  return material;
}

}  // namespace

bool read_bands(const JsonValue& value, Bands& bands, float low, float high) {
  if (!value.is_array()) {
    float number = 0;
    const bool found = value.read(number, low, high);
    if (found) bands = all_bands(number);
    return found;
  }
  const std::vector<JsonValue> items = value.items();
  if (items.size() != band_count) {
    value.fail("expected one number, or seven for the octaves from 125 Hz to 8 kHz, not " +
               std::to_string(items.size()));
    return false;
  }
  for (std::size_t band = 0; band < band_count; ++band) items[band].read(bands[band], low, high);
  return true;
}

bool read_material(const JsonValue& value, const MaterialTable& table, Material& material) {
  if (value.is_number()) {
    std::uint16_t id = 0;
    const bool found = value.read(id, 0, static_cast<std::uint16_t>(table.size() - 1));
    if (found) material = static_cast<Material>(id);
    return found;
  }
  std::string name;
  if (!value.read(name)) return false;
  if (const std::optional<Material> found = table.find(name)) {
    material = *found;
    return true;
  }
  value.fail(unknown_material_text(name, table));
  return false;
}

std::vector<MaterialDesc> read_materials(const JsonValue& value, MaterialTable& table, const SoundReader& read_sound) {
  std::vector<MaterialDesc> materials;
  for (const auto& entry : value.entries()) {
    const std::string name{entry.first};
    if (name.empty()) {
      entry.second.fail("a material needs a name");
    } else if (table.size() == MaterialTable::capacity && !table.find(name)) {
      value.fail("there can be at most " + std::to_string(MaterialTable::capacity) + " materials");
      break;
    } else {
      entry.second.read_object([&](JsonObject& keys) {
        materials.push_back(table[table.set(read_material_keys(keys, name, table, read_sound))]);
      });
    }
  }
  return materials;
}

}  // namespace knell
