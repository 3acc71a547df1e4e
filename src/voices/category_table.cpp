#include "voices/category_table.hpp"

#include <algorithm>

#include "knell/voice.hpp"

namespace knell {

CategoryTable::CategoryTable() {
  categories_.reserve(max_categories);
  categories_.push_back({Category::master});
  for (const Category name : built_in_categories) categories_.push_back({name});
}

std::optional<std::uint8_t> CategoryTable::find(Category name) const {
  const auto found = std::ranges::find(categories_, name, &CategoryState::name);
  if (found == categories_.end()) return std::nullopt;
  return static_cast<std::uint8_t>(found - categories_.begin());
}

std::optional<std::uint8_t> CategoryTable::find_or_add(Category name) {
  if (const auto bus = find(name); bus || categories_.size() == max_categories) return bus;
  categories_.push_back({name});
  return static_cast<std::uint8_t>(categories_.size() - 1);
}

bool CategoryTable::set_ducking(const DuckingPlan& ducking) {
  const auto same = std::ranges::find_if(
      duckings_, [&](const DuckingPlan& other) { return other.bus == ducking.bus && other.by == ducking.by; });
  if (same != duckings_.end())
    *same = ducking;
  else if (duckings_.size() < max_duckings)
    duckings_.push_back(ducking);
  else
    return false;
  return true;
}

void CategoryTable::evaluate(std::uint64_t now, std::uint64_t next, int glide_quanta) {
  for (std::size_t bus = 0; bus < categories_.size(); ++bus) {
    const CategoryState& category = categories_[bus];
    CategoryInfluence own{category.volume.highest_from(now) * category.trim(), category.pitch.at(next),
                          category.paused};
    if (bus != 0) {
      const CategoryInfluence& master = influences_[0];
      own.gain *= master.gain;
      if (category.name != Category::ui) own = {own.gain, own.pitch * master.pitch, own.paused || master.paused};
    }
    influences_[bus] = own;
    clocks_[bus].update(now, next, std::clamp(own.pitch, min_pitch, max_pitch), own.paused, glide_quanta);
  }
}

void CategoryTable::write(MixPlan& plan) const {
  plan.buses.clear();
  for (const CategoryState& category : categories_)
    plan.buses.push_back({category.volume, Fade::steady(category.trim()), category.dullness, category.effect.get()});
  plan.duckings.assign(duckings_.begin(), duckings_.end());
}

}  // namespace knell
