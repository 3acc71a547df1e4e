#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "knell/category.hpp"
#include "knell/draw_list.hpp"
#include "knell/output.hpp"

namespace knell {

/// Tells categories apart without colour.
enum class MarkShape : std::uint8_t { circle, triangle, square, diamond, hexagon, cross, bar, star };

/// Each built-in category has a shape of its own, and a game's categories share the star.
MarkShape shape_of(Category category);

struct CategorySettings {
  Category category{};
  bool visible = true;  ///< In marks and captions.
  Colour colour{};
  float volume = 1;  ///< A gain from 0 to 1, on top of the game's own.

  /// Colours are Okabe and Ito's, which stay apart for colour-blind players.
  static CategorySettings defaults(Category category);
  friend bool operator==(const CategorySettings&, const CategorySettings&) = default;
};

/// What the player chooses. `access_numbers` gives the ranges.
struct AccessSettings {
  bool visualizer = true;
  float ring_size = 0.5F;  ///< The ring's diameter, as a share of the screen's shorter side.
  float mark_size = 1;
  float opacity = 0.9F;
  float quietest_db = -60;  ///< A sound below this level at the listener gets no mark or caption.
  float linger = 0.8F;      ///< Seconds that a mark outlasts its sound.
  bool captions = true;
  float caption_size = 36;                     ///< Pixels on a screen 1080 high.
  std::vector<CategorySettings> categories{};  ///< One that is not listed has its defaults.
  std::optional<OutputMode> mode{};            ///< None: as the game has it.
  std::string sofa{};                          ///< The UTF-8 path of measured ears. Empty: the built-in ones.
  bool narrow_range = false;

  CategorySettings of(Category category) const;
  /// Lists the category if need be. The reference lasts until the next call.
  CategorySettings& edit(Category category);
  friend bool operator==(const AccessSettings&, const AccessSettings&) = default;
};

/// The settings with each number in its range; one that is not finite becomes its default.
AccessSettings within_limits(AccessSettings settings);

/// The modes that a panel offers.
inline constexpr std::array player_modes{OutputMode::stereo, OutputMode::mono,         OutputMode::binaural,
                                         OutputMode::hrtf,   OutputMode::surround_5_1, OutputMode::surround_7_1};

/// A setting's key serves in the file and, after "setting.", in `Wording`.
struct AccessSwitch {
  std::string_view key;
  bool AccessSettings::* value;
};

struct AccessNumber {
  std::string_view key;
  float AccessSettings::* value;
  float low, high, step;
};

inline constexpr std::array access_switches{AccessSwitch{"visualizer", &AccessSettings::visualizer},
                                            AccessSwitch{"captions", &AccessSettings::captions},
                                            AccessSwitch{"narrow_range", &AccessSettings::narrow_range}};

inline constexpr std::array access_numbers{AccessNumber{"ring_size", &AccessSettings::ring_size, 0.2F, 0.9F, 0.05F},
                                           AccessNumber{"mark_size", &AccessSettings::mark_size, 0.5F, 3, 0.1F},
                                           AccessNumber{"opacity", &AccessSettings::opacity, 0.1F, 1, 0.05F},
                                           AccessNumber{"quietest_db", &AccessSettings::quietest_db, -90, -10, 2},
                                           AccessNumber{"linger", &AccessSettings::linger, 0.1F, 5, 0.1F},
                                           AccessNumber{"caption_size", &AccessSettings::caption_size, 16, 96, 2}};

}  // namespace knell
