#include "knell/access_settings.hpp"

#include <algorithm>
#include <cmath>

#include "base/limited.hpp"

namespace knell {
namespace {

struct CategoryLook {
  Category category;
  MarkShape shape;
  Colour colour;
};

// The colours, but for white, are those of Okabe and Ito's "Color Universal Design".
constexpr std::array category_looks{CategoryLook{Category::music, MarkShape::hexagon, {0xcc, 0x79, 0xa7}},
                                    CategoryLook{Category::ambience, MarkShape::bar, {0x00, 0x9e, 0x73}},
                                    CategoryLook{Category::effects, MarkShape::diamond, {0xf0, 0xe4, 0x42}},
                                    CategoryLook{Category::impacts, MarkShape::triangle, {0xd5, 0x5e, 0x00}},
                                    CategoryLook{Category::footsteps, MarkShape::square, {0x56, 0xb4, 0xe9}},
                                    CategoryLook{Category::voice, MarkShape::circle, {0xff, 0xff, 0xff}},
                                    CategoryLook{Category::ui, MarkShape::cross, {0x00, 0x72, 0xb2}}};

CategoryLook look_of(Category category) {
  const auto look =
      std::ranges::find_if(category_looks, [&](const auto& each) { return category.is_within(each.category); });
  return look != category_looks.end() ? *look : CategoryLook{category, MarkShape::star, {0xe6, 0x9f, 0x00}};
}

}  // namespace

MarkShape shape_of(Category category) { return look_of(category).shape; }

CategorySettings CategorySettings::defaults(Category category) {
  return {.category = category, .colour = look_of(category).colour};
}

CategorySettings AccessSettings::of(Category category) const {
  const auto listed = std::ranges::find(categories, category, &CategorySettings::category);
  if (listed != categories.end()) return *listed;
  if (category.parent() == Category::master) return CategorySettings::defaults(category);
  // A child looks like its parent, whose volume already holds for it.
  CategorySettings inherited = of(category.parent());
  inherited.category = category;
  inherited.volume = 1;
  return inherited;
}

CategorySettings& AccessSettings::edit(Category category) {
  const auto listed = std::ranges::find(categories, category, &CategorySettings::category);
  return listed != categories.end() ? *listed : categories.emplace_back(of(category));
}

AccessSettings within_limits(AccessSettings settings) {
  const AccessSettings defaults;
  for (const AccessNumber& number : access_numbers) {
    float& value = settings.*number.value;
    value = limited_or(value, number.low, number.high, defaults.*number.value);
  }
  for (CategorySettings& category : settings.categories) {
    category.volume = limited_or(category.volume, 0, 1, 1);
  }
  return settings;
}

}  // namespace knell
