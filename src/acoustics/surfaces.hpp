#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "knell/material.hpp"

namespace knell::acoustics {

/// The part of a material that rays need.
struct Surface {
  Bands reflection{};  ///< The share of energy kept in a bounce.
  float scattering = 0;
  float transmission = 0;
  std::optional<Bands> transmission_bands{};
  float sheet_thickness = 0;
};

/// A copy of the material table, which a job can read while the game edits the table itself.
class Surfaces {
 public:
  explicit Surfaces(const MaterialTable& materials) {
    for (const MaterialDesc& material : materials.all()) {
      Bands reflection{};
      std::ranges::transform(material.absorption, reflection.begin(), [](float lost) { return 1 - lost; });
      rows_.push_back({reflection, material.scattering, material.transmission, material.transmission_bands,
                       material.sheet_thickness});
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
