#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "acoustics/vectors.hpp"
#include "knell/material.hpp"

namespace knell::acoustics {

/// Of energy, by ISO 9613-1 at 20 °C and 50 % humidity.
constexpr float air_nepers_per_metre(std::size_t band) {
  constexpr Bands db_per_km{0.44F, 1.31F, 2.73F, 4.66F, 9.89F, 29.7F, 105};
  return db_per_km[band] / 1000 * nepers_per_db;
}

/// The part of a material that rays need.
struct Surface {
  Bands reflection{};  ///< The share of energy kept in a bounce.
  float scattering = 0;
  float transmission = 0;
  std::optional<Bands> transmission_bands{};
  float sheet_thickness = 0;
  float real_density = 0;  ///< kg/m³ of a built-in material, whose `transmission` is lenient; otherwise 0.
  bool is_porous = false;  ///< It passes nearly everything, as leaves do, so rays go through it.
};

/// A copy of the material table, which a job can read while the game edits the table itself.
class Surfaces {
 public:
  explicit Surfaces(const MaterialTable& materials) {
    for (const MaterialDesc& material : materials.all()) {
      Surface row{.scattering = material.scattering,
                  .transmission = material.transmission,
                  .transmission_bands = material.transmission_bands,
                  .sheet_thickness = material.sheet_thickness,
                  .real_density = rows_.size() < MaterialTable::built_in_count ? material.density : 0};
      for (std::size_t band = 0; band < band_count; ++band) row.reflection[band] = 1 - material.absorption[band];
      row.is_porous = material.transmission_bands.value_or(all_bands(material.transmission))[band_1khz] >= 0.95F;
      rows_.push_back(row);
    }
  }

  const Surface& operator[](Material id) const {
    const auto row = static_cast<std::size_t>(id);
    return rows_[row < rows_.size() ? row : 0];
  }

 private:
  std::vector<Surface> rows_;
};

}  // namespace knell::acoustics
