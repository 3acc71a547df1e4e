#pragma once

#include <optional>
#include <span>
#include <vector>

#include "knell/bus.hpp"
#include "knell/material.hpp"

namespace knell {

/// All that a `*.mix.json` holds, for `Engine::set_mix()`.
struct Mix {
  struct Entry {
    Category category{};
    BusSettings settings{};

    friend bool operator==(const Entry&, const Entry&) = default;
  };

  std::optional<float> ceiling_db{};  ///< The output's highest true peak.
  std::vector<Entry> categories{};
  std::vector<Parameter> parameters{};  ///< Names that the game may set before any curve that uses them is loaded.
  std::vector<MaterialDesc> materials{};
  bool reports_names = true;  ///< Of categories and parameters that nothing defines.

  friend bool operator==(const Mix&, const Mix&) = default;
};

/// Fails, naming the buses, if some duck each other in a circle.
Status check_ducking(std::span<const Mix::Entry> categories);

}  // namespace knell
