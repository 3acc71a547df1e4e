#include "knell/material.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/built_in_materials.hpp"
#include "base/limited.hpp"
#include "knell/internal/material_numbers.hpp"
#include "knell/internal/text.hpp"

namespace knell {
namespace {

/// Brings the fields of one struct into range; one that is not finite gets its default.
template <class Part>
void limit_numbers(Part& part, const auto& numbers) {
  const Part defaults;
  for (const auto& [name, field, low, high] : numbers)
    part.*field = limited_or(part.*field, low, high, defaults.*field);
}

void limit_to_shares(Bands& bands, float fallback) {
  for (float& share : bands) share = limited_or(share, 0, 1, fallback);
}

}  // namespace

Timbre within_limits(Timbre timbre) {
  std::erase_if(timbre.mode_ratios, [](float ratio) { return !(ratio >= 0.1F && ratio <= 1000); });
  if (timbre.mode_ratios.size() > Timbre::max_modes) timbre.mode_ratios.resize(Timbre::max_modes);
  limit_numbers(timbre, timbre_numbers);
  if (static_cast<std::size_t>(timbre.like) >= MaterialTable::built_in_count) timbre.like = Material::standard;
  return timbre;
}

MaterialDesc within_limits(MaterialDesc material) {
  limit_numbers(material, material_numbers);
  material.transmission = limited_or(material.transmission, 0, 1, MaterialDesc{}.transmission);
  limit_to_shares(material.absorption, MaterialDesc{}.absorption[0]);
  if (material.transmission_bands) limit_to_shares(*material.transmission_bands, material.transmission);
  material.timbre = within_limits(std::move(material.timbre));
  return material;
}

MaterialTable::MaterialTable() : rows_(built_in_materials()) {}

std::optional<Material> MaterialTable::find(std::string_view name) const {
  const auto row = std::ranges::find_if(rows_, [&](const auto& each) { return equal_ignoring_case(each.name, name); });
  if (row == rows_.end()) return std::nullopt;
  return static_cast<Material>(row - rows_.begin());
}

Material MaterialTable::set(MaterialDesc material) {
  material = within_limits(std::move(material));
  if (const auto id = find(material.name)) {
    rows_[static_cast<std::size_t>(*id)] = std::move(material);
    return *id;
  }
  if (rows_.size() == capacity) return Material::standard;
  rows_.push_back(std::move(material));
  return static_cast<Material>(rows_.size() - 1);
}

}  // namespace knell
