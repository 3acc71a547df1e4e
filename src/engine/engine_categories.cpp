// Controlling a category's bus.

#include <algorithm>
#include <string>
#include <utility>

#include "engine/engine_parts.hpp"

namespace knell {

std::uint8_t Engine::Parts::bus_of(Category category) {
  if (const auto bus = categories.find_or_add(category)) return *bus;
  if (logger.first_time(Logger::Once::no_category))
    logger.log(LogLevel::warning, "there are too many categories, so \"" + std::string{category.name()} +
                                      "\" and any further ones stand for \"effects\"");
  return *categories.find(Category::effects);
}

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
  const auto bus = parts_->categories.find(category);
  for (const VoiceState* voice : parts_->voices.all())
    if (bus == 0 || bus == voice->bus) stop(voice->handle, fade);
  parts_->rooms.drop_paused([&](std::uint8_t other) { return bus == 0 || bus == other; });
}

void Engine::pause(Category category) { parts_->state_of(category).paused = true; }
void Engine::resume(Category category) { parts_->state_of(category).paused = false; }

void Engine::set_pitch(Category category, float pitch, float fade) {
  parts_->fade_to("set_pitch()", parts_->state_of(category).pitch, pitch, {min_pitch, max_pitch}, fade,
                  parts_->time().now);
}

void Engine::set_low_pass(Category category, std::optional<float> cutoff_hz, float fade) {
  constexpr float lowest_hz = 10;
  if (!parts_->accept("set_low_pass()", cutoff_hz)) return;
  const float open = open_cutoff(rate());
  const float octaves = std::log2(open / std::clamp(cutoff_hz.value_or(open), lowest_hz, open));
  parts_->fade_to("set_low_pass()", parts_->state_of(category).dullness, octaves, {0, 16}, fade, parts_->time().now);
}

void Engine::set_ducking(Category category, const Ducking& ducking) {
  if (!parts_->accept("set_ducking()", ducking.depth_db, ducking.attack, ducking.release)) return;
  // People write a depth with either sign, and mean down.
  const DuckingPlan plan{parts_->bus_of(category), parts_->bus_of(ducking.by),
                         std::min(std::abs(ducking.depth_db), 120.0F), ducking.attack, ducking.release};
  if (!parts_->categories.set_ducking(plan)) log(LogLevel::error, "an engine takes at most 64 duckings");
}

void Engine::set_effect(Category category, std::shared_ptr<Effect> effect) {
  parts_->retired.keep(std::exchange(parts_->state_of(category).effect, std::move(effect)));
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
