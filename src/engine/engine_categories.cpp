// Controlling a category's bus.

#include <algorithm>
#include <string>
#include <utility>

#include "engine/engine_parts.hpp"

namespace knell {

std::uint8_t Engine::Parts::find_or_add_bus(Category category) {
  if (const auto bus = categories.find_or_add(category)) return *bus;
  if (logger.first_time(Logger::Once::no_category))
    logger.log(LogLevel::warning, "there are too many categories, so \"" + std::string{category.name()} +
                                      "\" and any further ones stand for their parents, or for \"effects\"");
  while (!categories.find(category)) category = category.parent();
  return *categories.find(category == Category::master ? Category::effects : category);
}

Bus Engine::bus(Category category) { return {*this, parts_->find_or_add_bus(category)}; }

void Engine::set_volume(Category category, float gain, float fade) {
  parts_->fade_to("set_volume()", parts_->state_of(category).volume, gain, {0, highest_gain}, fade, parts_->time().now);
}

float Engine::volume(Category category) const {
  const auto bus = parts_->categories.find(category);
  return bus ? parts_->categories[*bus].volume.to : 1;
}

void Engine::set_player_volume(Category category, float gain) {
  if (parts_->accept("set_player_volume()", gain))
    parts_->state_of(category).player_volume = std::clamp(gain, 0.0F, 16.0F);
}

void Engine::set_muted(Category category, bool muted) { parts_->state_of(category).muted = muted; }

void Engine::stop(Category category, float fade) {
  CategoryTable& categories = parts_->categories;
  for (const VoiceState* voice : parts_->voices.all())
    if (categories[voice->bus].name.is_within(category)) stop(voice->handle, fade);
  // Tails and echoes that wait in a paused bus would come back with the next level.
  parts_->rooms.drop_paused([&](std::uint8_t bus) { return categories[bus].name.is_within(category); });
  for (std::size_t bus = 0; bus < categories.all().size(); ++bus) {
    CategoryState& state = categories[bus];
    if (state.delay && state.name.is_within(category) && categories.influence(bus).paused)
      parts_->retired.keep(std::exchange(state.delay, std::make_shared<DelayEffect>(rate())));
  }
}

void Engine::pause(Category category) { parts_->state_of(category).paused = true; }
void Engine::resume(Category category) { parts_->state_of(category).paused = false; }

void Engine::set_pitch(Category category, float pitch, float fade) {
  parts_->fade_to("set_pitch()", parts_->state_of(category).pitch, pitch, {min_pitch, max_pitch}, fade,
                  parts_->time().now);
}

void Engine::set_low_pass(Category category, std::optional<float> cutoff_hz, float fade) {
  if (!parts_->accept("set_low_pass()", cutoff_hz)) return;
  CategoryState& state = parts_->state_of(category);
  state.has_chain = true;
  const float octaves = parts_->categories.low_pass_octaves(cutoff_hz.value_or(open_low_pass_hz));
  parts_->fade_to("set_low_pass()", state.low_pass_octaves, octaves, {0, 16}, fade, parts_->time().now);
}

void Engine::set_ducking(Category category, const Ducking& ducking) {
  if (!parts_->accept("set_ducking()", ducking.depth_db, ducking.attack, ducking.release)) return;
  // People write a depth with either sign, and mean down.
  const DuckingPlan plan{parts_->bus_of(category), parts_->bus_of(ducking.by),
                         std::min(std::abs(ducking.depth_db), 120.0F), ducking.attack, ducking.release};
  if (!parts_->categories.set_ducking(plan))
    log(LogLevel::error, "an engine takes at most " + std::to_string(max_duckings) + " duckings");
}

void Engine::set_effect(Category category, std::shared_ptr<Effect> effect) {
  for (auto& old : std::exchange(parts_->state_of(category).effects, {})) parts_->retired.keep(std::move(old));
  static_cast<void>(bus(category).add_effect(std::move(effect)));
}

Level Engine::level(Category category) const {
  const auto bus = parts_->categories.find(category);
  return bus ? Level{parts_->mixer.bus(*bus).peak(), std::sqrt(parts_->mixer.bus(*bus).power())} : Level{};
}

std::vector<Category> Engine::categories() const {
  std::vector<Category> names;
  for (const CategoryState& category : parts_->categories.all().subspan(1)) names.push_back(category.name);
  return names;
}

}  // namespace knell
