#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace knell {

/// The name of a bus. A game adds a category by using a new name: `Category{"weapons"}`. A slash makes a child:
/// `Category{"voice/radio"}` is mixed into `voice`.
class Category {
 public:
  static constexpr std::size_t longest_name = 63;  ///< Bytes. The rest of a longer name is ignored.
  static const Category master, music, ambience, effects, impacts, footsteps, voice, ui;

  constexpr Category() : Category("effects") {}
  explicit constexpr Category(std::string_view name)
      : size_(static_cast<char>(std::min<std::size_t>(name.size(), longest_name))) {
    std::copy_n(name.begin(), size_, letters_.begin());
  }

  constexpr std::string_view name() const { return {letters_.data(), static_cast<std::size_t>(size_)}; }
  /// The master, for a name with no slash.
  constexpr Category parent() const {
    const std::size_t slash = name().rfind('/');
    return Category{slash == std::string_view::npos || slash == 0 ? "master" : name().substr(0, slash)};
  }
  /// True if it is `other`, or is anywhere under it.
  constexpr bool is_within(const Category& other) const {
    const std::size_t length = other.name().size();
    return other.name() == "master" ||
           (name().starts_with(other.name()) && (size_ == other.size_ || letters_[length] == '/'));
  }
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

/// The most categories in one engine, the master included. Sounds of any further one play in its nearest parent,
/// or as effects.
inline constexpr std::size_t max_categories = 64;

}  // namespace knell
