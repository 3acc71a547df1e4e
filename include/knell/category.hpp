#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace knell {

/// The name of a bus. A game adds a category by using a new name: `Category{"weapons"}`.
class Category {
 public:
  static constexpr std::size_t longest_name = 31;  ///< Bytes. The rest of a longer name is ignored.
  static const Category master, music, ambience, effects, impacts, footsteps, voice, ui;

  constexpr Category() : Category("effects") {}
  explicit constexpr Category(std::string_view name)
      : size_(static_cast<char>(std::min<std::size_t>(name.size(), longest_name))) {
    std::copy_n(name.begin(), size_, letters_.begin());
  }

  constexpr std::string_view name() const { return {letters_.data(), static_cast<std::size_t>(size_)}; }
  friend constexpr bool operator==(const Category& a, const Category& b) { return a.name() == b.name(); }

 private:
  std::array<char, longest_name> letters_{};
  char size_;
};

inline constexpr Category Category::master{"master"}, Category::music{"music"}, Category::ambience{"ambience"},
    Category::effects{"effects"}, Category::impacts{"impacts"}, Category::footsteps{"footsteps"},
    Category::voice{"voice"}, Category::ui{"ui"};

/// The categories that every engine has under its master.
inline constexpr std::array built_in_categories{Category::music,   Category::ambience,  Category::effects,
                                                Category::impacts, Category::footsteps, Category::voice,
                                                Category::ui};

/// The most categories in one engine, the master included. Sounds of any further one play as effects.
inline constexpr std::size_t max_categories = 32;

}  // namespace knell
