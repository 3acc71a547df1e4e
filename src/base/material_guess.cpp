#include <algorithm>
#include <array>
#include <string>

#include "base/name_words.hpp"
#include "knell/material.hpp"

namespace knell {
namespace {

struct MaterialSynonyms {
  Material material;
  std::string_view words;  ///< With a space on both sides of each.
};

constexpr std::array<MaterialSynonyms, 16> material_synonyms{{
    {Material::stone,
     " rock concrete cement brick marble granite slate tile ceramic asphalt plaster stucco masonry cobble cobblestone "
     "limestone sandstone pavement "},
    {Material::wood, " wooden oak pine birch walnut plank timber plywood hardwood parquet bark bamboo "},
    {Material::metal, " steel iron aluminium aluminum copper brass bronze chrome tin gold silver rust "},
    {Material::glass, " window mirror crystal ice "},
    {Material::rubber, " tyre tire linoleum "},
    {Material::dirt, " soil earth clay "},
    {Material::plastic, " vinyl pvc acrylic nylon "},
    {Material::carpet, " rug fabric cloth curtain felt "},
    {Material::grass, " lawn turf moss "},
    {Material::gravel, " pebble rubble shingle "},
    {Material::snow, " snowy "},
    {Material::water, " river lake ocean sea pond puddle "},
    {Material::padding, " padded foam cushion pillow mattress plush sofa upholstery acoustic "},
    {Material::foliage, " hedge bush bushes shrub fern ivy canopy "},
    {Material::sand, " sandy beach dune "},
    {Material::mud, " muddy swamp bog "},
}};

std::optional<Material> material_by_synonym(const std::string& word) {
  const std::string spaced = ' ' + word + ' ';
  for (const auto& [material, words] : material_synonyms) {
    if (words.find(spaced) != std::string_view::npos) return material;
  }
  return std::nullopt;
}

/// Leaves outrank the tree that they are of: "Oak_Leaves" is foliage. Those on the ground are not, nor is "gold_leaf".
std::optional<Material> material_of_leaves(std::span<const std::string> words) {
  const auto has = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::find_first_of(words, endings, [](auto& word, auto end) { return word.ends_with(end); }) !=
           words.end();
  };
  if (!has({"leaf", "leaves", "foliage", "frond", "needles"}) || has({"door", "gold", "silver"})) return std::nullopt;
  return has({"ground", "floor", "terrain", "litter", "fallen", "dirt", "mud"}) ? Material::leaves : Material::foliage;
}

/// Finds "wood" in "darkwood" and "woodfloor", which have no break between their words.
std::optional<Material> material_in_compound(std::span<const MaterialDesc> rows, const std::string& word) {
  for (std::size_t id = 1; id < MaterialTable::built_in_count; ++id) {
    if (word.starts_with(rows[id].name) || word.ends_with(rows[id].name)) return static_cast<Material>(id);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Material> MaterialTable::guess(std::string_view name) const {
  if (const auto exact = find(name)) return exact;
  std::vector<std::string> words = name_words(name);
  std::erase(words, "default");  // "DefaultMaterial" says nothing, and "default_wood" is wood.
  for (std::size_t at = 0, count = words.size(); at < count; ++at) {
    if (words[at].size() > 3 && words[at].ends_with('s')) words.push_back(words[at].substr(0, words[at].size() - 1));
  }
  if (const auto leaves = material_of_leaves(words)) return leaves;
  // A material's own name outranks a synonym: "WindowFrameWood" is wood.
  for (const std::string& word : words) {
    if (const auto found = find(word)) return found;
  }
  for (const std::string& word : words) {
    if (const auto found = material_by_synonym(word)) return found;
  }
  for (const std::string& word : words) {
    if (const auto found = material_in_compound(rows_, word)) return found;
  }
  return std::nullopt;
}

Material guess_material(const PhysicalTraits& traits) {
  constexpr float softest_solid_pa = 1e8F;  // Rubbers end here; plastics begin at ten times this.
  if (traits.metallic >= 0.5F || traits.density >= 5000) return Material::metal;
  if (traits.stiffness > 0 && traits.stiffness < softest_solid_pa) return Material::rubber;
  if (traits.roughness < 0.15F) return Material::glass;
  if (traits.density >= 1500) return Material::stone;
  return traits.density > 0 ? Material::wood : Material::standard;
}

}  // namespace knell
