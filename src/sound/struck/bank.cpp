#include "sound/struck/bank.hpp"

#include <algorithm>
#include <cmath>

#include "sound/struck/blow.hpp"

namespace knell::struck {
namespace {

/// Samples depend only on the material, so every engine and every run has the same ones.
std::uint64_t bank_seed(Material material, std::size_t index) {
  return static_cast<std::uint64_t>(material) * 64 + index;
}

template <class Grid, class Levels, class Make>
void fill_grid(Grid& grid, const Levels& strengths, const MaterialDesc& desc, Material material, Make make) {
  for (std::size_t level = 0; level < strengths.size(); ++level) {
    for (std::size_t variant = 0; variant < Bank::variants; ++variant) {
      const std::uint64_t seed = bank_seed(material, level * Bank::variants + variant);
      grid.sounds[level][variant] = Sound::generated(
          [timbre = desc.timbre, strength = strengths[level], seed, make] { return make(timbre, strength, seed); },
          {.name = desc.name});
    }
  }
}

Samples cached_impact(const Timbre& timbre, float strength, std::uint64_t seed) {
  return impact_at_rate(timbre, {.strength = strength, .seed = seed}, rate_needed(timbre, strength));
}

Samples cached_footstep(const Timbre& timbre, float strength, std::uint64_t seed) {
  return footstep_at_rate(timbre, {.strength = strength, .seed = seed}, rate_needed(timbre, 1));
}

}  // namespace

Bank::Shelf& Bank::shelf(const MaterialTable& table, Material material) {
  if (!table.contains(material)) material = Material::standard;
  if (shelves_.size() < table.size()) shelves_.resize(table.size());
  std::unique_ptr<Shelf>& shelf = shelves_[static_cast<std::size_t>(material)];
  if (shelf) return *shelf;

  shelf = std::make_unique<Shelf>();
  const MaterialDesc& desc = table[material];
  if (!desc.impact) fill_grid(shelf->impacts, impact_strengths, desc, material, cached_impact);
  if (!desc.footstep) fill_grid(shelf->footsteps, footstep_strengths, desc, material, cached_footstep);
  for (const Rubbing how : {Rubbing::roll, Rubbing::slide}) {
    const auto index = static_cast<std::size_t>(how);
    shelf->textures[index] =
        Sound::generated([timbre = desc.timbre, how,
                          seed = bank_seed(material, index)] { return synthesize_rubbing(timbre, how, seed); },
                         {.name = desc.name, .loop = true});
  }
  return *shelf;
}

template <std::size_t strengths>
Take Bank::pick(Grid<strengths>& grid, const std::array<float, strengths>& levels, float strength, float gain) {
  const auto nearest = std::ranges::min_element(levels, {}, [&](float level) { return std::abs(level - strength); });
  grid.last_variant = (grid.last_variant + 1 + random_.below(variants - 1)) % variants;
  return {grid.sounds[static_cast<std::size_t>(nearest - levels.begin())][grid.last_variant],
          gain / gain_of_strength(*nearest)};
}

Take Bank::impact(const MaterialTable& table, Material material, float gain, float brightness) {
  if (const Sound& recording = table[material].impact) return {recording, gain};
  const float strength = std::cbrt(gain * gain);
  return pick(shelf(table, material).impacts, impact_strengths, strength * brightness, gain);
}

Take Bank::footstep(const MaterialTable& table, Material material, float strength) {
  if (const Sound& recording = table[material].footstep) return {recording, gain_of_strength(strength)};
  return pick(shelf(table, material).footsteps, footstep_strengths, strength, gain_of_strength(strength));
}

const Sound& Bank::texture(const MaterialTable& table, Material material, Rubbing how) {
  return shelf(table, material).textures[static_cast<std::size_t>(how)];
}

std::vector<Sound> Bank::sounds(const MaterialTable& table, Material material) {
  const Shelf& own = shelf(table, material);
  std::vector<Sound> all{table[material].impact, table[material].footstep, own.textures[0], own.textures[1]};
  for (const auto& level : own.impacts.sounds) all.insert(all.end(), level.begin(), level.end());
  for (const auto& level : own.footsteps.sounds) all.insert(all.end(), level.begin(), level.end());
  std::erase(all, Sound{});
  return all;
}

void Bank::forget(Material material) {
  if (static_cast<std::size_t>(material) < shelves_.size()) shelves_[static_cast<std::size_t>(material)].reset();
}

}  // namespace knell::struck
