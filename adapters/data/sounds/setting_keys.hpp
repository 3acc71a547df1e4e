#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "knell/impact.hpp"
#include "knell/internal/json.hpp"
#include "knell/sound_file.hpp"

/// The keys of a sound file, listed once for its reader, its writer and its schema.
namespace knell {

struct SoundKey {
  static constexpr double unlimited = 1e38;

  std::string_view name;
  std::string_view help;
  double low = 0, high = unlimited;  ///< For a number.
};

/// Calls `visit(key, member)` for each key of the first argument's type, in the order that they are written.
template <class Visit>
void for_each_key(const SoundSettings&, Visit visit) {
  using S = SoundSettings;
  visit(SoundKey{"loop", "Whether it loops."}, &S::loop);
  visit(SoundKey{"loop_start", "Seconds. Default: the file's own loop point, or the start."}, &S::loop_start);
  visit(SoundKey{"loop_end", "Seconds. Default: the file's own loop point, or the end."}, &S::loop_end);
  visit(SoundKey{"volume_db", "Decibels.", -200, 60}, &S::volume_db);
  visit(SoundKey{"pitch", "2 is an octave up, and twice as fast.", 0.01, 16}, &S::pitch);
  visit(SoundKey{"pitch_randomness", "Each play moves the pitch by up to this share.", 0, 1}, &S::pitch_randomness);
  visit(SoundKey{"volume_randomness", "Each play moves the gain by up to this share.", 0, 1}, &S::volume_randomness);
  visit(SoundKey{"min_distance", "Metres within which it is at full level.", 0.001}, &S::min_distance);
  visit(SoundKey{"max_distance", "Metres beyond which it is silent.", 0.001}, &S::max_distance);
  visit(SoundKey{"falloff", "How the level falls with distance."}, &S::falloff);
  visit(SoundKey{"radius", "Metres. It widens to both ears as the listener nears this."}, &S::radius);
  visit(SoundKey{"doppler", "Whether motion shifts its pitch."}, &S::doppler);
  visit(SoundKey{"reverb_send", "How much of it reaches the room's reverb.", 0, 16}, &S::reverb_send);
  visit(SoundKey{"category", "Its bus: music, ambience, effects, impacts, footsteps, voice, ui, or the game's own."},
        &S::category);
  visit(SoundKey{"priority", "Higher wins a voice. Default: 1 for music, voice and ui, otherwise 0.", -1e6, 1e6},
        &S::priority);
  visit(SoundKey{"caption", "What captions say when it plays."}, &S::caption);
  visit(SoundKey{"max_copies", "One more than this at once stops the oldest. 0 is no limit.", 0, 1e6}, &S::max_copies);
  visit(SoundKey{"min_gap", "Seconds. A play sooner than this after the last is ignored."}, &S::min_gap);
}

/// True if each play takes this setting from the variation that it picks. The others are one for the whole set.
inline bool is_per_variation(const SoundKey& key) {
  return key.name.starts_with("loop") || key.name.starts_with("volume") || key.name.starts_with("pitch") ||
         key.name == "caption";
}

inline bool is_among(const SoundKey& key, std::span<const std::string> names) {
  return std::ranges::find(names, key.name) != names.end();
}

inline constexpr SoundKey strike_strength_key{"strength", "Harder is louder and brighter.", 0, 1};
inline constexpr SoundKey strike_seed_key{"seed", "The same seed gives the same sound.", 0,
                                          std::numeric_limits<std::uint32_t>::max()};

template <class Visit>
void for_each_key(const ImpactSource&, Visit visit) {
  visit(SoundKey{"material", "What is struck."}, &ImpactSource::material);
  visit(strike_strength_key, &ImpactSource::strength);
  visit(SoundKey{"size", "Twice the size rings an octave lower.", min_object_size, max_object_size},
        &ImpactSource::size);
  visit(strike_seed_key, &ImpactSource::seed);
}

template <class Visit>
void for_each_key(const FootstepSource&, Visit visit) {
  visit(SoundKey{"material", "The ground."}, &FootstepSource::material);
  visit(strike_strength_key, &FootstepSource::strength);
  visit(strike_seed_key, &FootstepSource::seed);
}

template <class T>
Json setting_json(const T& value) {
  return value;
}
inline Json setting_json(Falloff falloff) { return falloff_names.at(static_cast<std::size_t>(falloff)); }
inline Json setting_json(const Category& category) { return category.name(); }
template <class T>
Json setting_json(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace knell
