#pragma once

#include <algorithm>
#include <limits>
#include <span>
#include <string>
#include <string_view>

#include "knell/impact.hpp"
#include "knell/internal/setting_json.hpp"
#include "knell/sound_file.hpp"

/// The keys of a sound file's parts, listed once for its reader, its writer and its schema.
namespace knell {

/// Calls `visit(key, member)` for each key of the first argument's type, in the order that they are written.
template <class Visit>
void for_each_key(const SoundSettings&, Visit visit) {
  for_each_setting([&](const Setting& setting, auto member, auto...) { visit(setting, member); });
}

/// The curves that may stand in for a key's number, or null.
template <class Target>
auto* curves_of(Target& target, const Setting& key) {
  if constexpr (std::is_same_v<std::remove_const_t<Target>, SoundSettings>) {
    return key.curves ? &(target.curves.*key.curves) : nullptr;
  } else {
    return static_cast<Curves*>(nullptr);
  }
}

/// True if a sound of parts that does not give this setting takes it from them.
inline bool comes_from_parts(const Setting& key, const SoundSource& source) {
  if (std::holds_alternative<LayersSource>(source)) return key.scope == SettingScope::voice;
  return std::holds_alternative<VariationsSource>(source) && key.scope != SettingScope::part;
}

inline bool is_among(const Setting& key, std::span<const std::string> names) {
  return std::ranges::find(names, key.name) != names.end();
}

inline constexpr Setting strike_strength_key{"strength", "Harder is louder and brighter.", 0, 1};
inline constexpr Setting strike_seed_key{"seed", "The same seed gives the same sound.", 0,
                                         std::numeric_limits<std::uint32_t>::max()};

template <class Source, class Visit>
void for_each_body_key(Visit visit) {
  visit(Setting{"material", "What it is made of."}, &Source::material);
  visit(strike_strength_key, &Source::strength);
  visit(Setting{"size", "Twice the size rings an octave lower.", min_object_size, max_object_size}, &Source::size);
  visit(strike_seed_key, &Source::seed);
  visit(Setting{"box", "Its full size in metres: a bar, a plate, a block or a crate.", 0.0001, 1000}, &Source::box);
  visit(Setting{"sphere", "Its radius in metres.", 0.0001, 1000}, &Source::sphere);
  visit(Setting{"mass", "Kilograms. Too little for a solid makes it hollow.", 0.000001, 1e7}, &Source::mass);
  visit(Setting{"solid", "Default: by its mass, or as such things usually are."}, &Source::solid);
}

template <class Visit>
void for_each_key(const ImpactSource&, Visit visit) {
  for_each_body_key<ImpactSource>(visit);
  visit(Setting{"spot", "Where it is struck, along each of its axes. Default: off centre.", -1, 1},
        &ImpactSource::spot);
}

template <class Visit>
void for_each_key(const BreakSource&, Visit visit) {
  for_each_body_key<BreakSource>(visit);
  visit(Setting{"pieces", "The large ones. Each brings a shower of small ones.", 1, 64}, &BreakSource::pieces);
}

template <class Visit>
void for_each_key(const FootstepSource&, Visit visit) {
  visit(Setting{"material", "The ground."}, &FootstepSource::material);
  visit(strike_strength_key, &FootstepSource::strength);
  visit(strike_seed_key, &FootstepSource::seed);
  visit(Setting{"shoe", "What the walker wears."}, &FootstepSource::shoe);
  visit(Setting{"weight", "The walker's, in kilograms.", 1, 1000}, &FootstepSource::weight);
  visit(Setting{"gait", "Each number is a different way of treading.", 0, strike_seed_key.high}, &FootstepSource::gait);
}

}  // namespace knell
