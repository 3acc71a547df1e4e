// A bus's handle, and a whole mix.

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "engine/engine_parts.hpp"
#include "knell/mix.hpp"
#include "knell/mix_table.hpp"

namespace knell {
namespace {

std::string quoted_name(Category category) { return '"' + std::string{category.name()} + '"'; }

Status check_number(const MixNumber& number) {
  if (!std::isfinite(number.value)) return Error{"is not finite"};
  for (const Curve& curve : number.curves)
    if (const Status checked = curve.check(); !checked)
      return Error{std::string{curve.parameter.name()} + ": " + checked.error().message};
  return {};
}

/// Fails if the table has no room for these buses, or for the duckings between them.
Status check_room(CategoryTable table, std::span<const Mix::Entry> entries) {
  const auto too_many = [](std::size_t most, const char* what) {
    return Error{"an engine takes at most " + std::to_string(most) + what};
  };
  for (const auto& [category, settings] : entries) {
    const auto bus = table.find_or_add(category);
    if (!bus) return too_many(max_categories, " categories");
    for (const BusDucking& ducking : settings.duck) {
      const auto by = table.find_or_add(ducking.by);
      if (!by) return too_many(max_categories, " categories");
      if (!table.set_ducking({*bus, *by})) return too_many(max_duckings, " duckings");
    }
  }
  return {};
}

/// A depth-first search from the last bus of `path`, through the buses that duck it. True, with the circle at the end
/// of `path`, if it comes back to one that it has passed.
bool finds_circle(std::span<const Mix::Entry> entries, std::vector<const Mix::Entry*>& path,
                  std::vector<bool>& searched) {
  const Mix::Entry& last = *path.back();
  if (std::ranges::count(path, &last) > 1) return true;
  const auto index = static_cast<std::size_t>(&last - entries.data());
  if (searched[index]) return false;
  searched[index] = true;
  for (const BusDucking& ducking : last.settings.duck) {
    // A bus's level falls with that of any above or under it.
    for (const Mix::Entry& entry : entries) {
      if (!entry.category.is_within(ducking.by) && !ducking.by.is_within(entry.category)) continue;
      path.push_back(&entry);
      if (finds_circle(entries, path, searched)) return true;
      path.pop_back();
    }
  }
  return false;
}

}  // namespace

Status check_ducking(std::span<const Mix::Entry> categories) {
  std::vector<bool> searched(categories.size());
  for (const Mix::Entry& first : categories) {
    std::vector path{&first};
    if (!finds_circle(categories, path, searched)) continue;
    path.erase(path.begin(), std::ranges::find(path, path.back()));
    std::string message = "duck: a cycle: " + quoted_name(path[0]->category);
    for (std::size_t i = 1; i < path.size(); ++i)
      message.append(i == 1 ? " is ducked by " : ", which is ducked by ").append(quoted_name(path[i]->category));
    return Error{message};
  }
  return {};
}

Status check(Category category, const BusSettings& settings) {
  if (settings.eq.size() > max_eq_bands) return Error{"eq: has more than " + std::to_string(max_eq_bands) + " bands"};
  if (settings.duck.size() > max_bus_duckings)
    return Error{"duck: has more than " + std::to_string(max_bus_duckings) + " entries"};
  for (const BusDucking& ducking : settings.duck) {
    if (category.is_within(ducking.by) || ducking.by.is_within(category))
      return Error{"duck: a cycle: " + quoted_name(ducking.by) + " carries the same sound as " + quoted_name(category)};
    if (std::ranges::count(settings.duck, ducking.by, &BusDucking::by) > 1)
      return Error{"duck: names " + quoted_name(ducking.by) + " twice"};
  }
  Status status;
  for_each_number(settings, [&](const Setting& setting, const MixNumber& number) {
    if (const Status checked = check_number(number); status && !checked)
      status = Error{std::string{setting.name} + ": " + checked.error().message};
  });
  return status;
}

Status Engine::Parts::set_buses(std::span<const Mix::Entry> entries) {
  for (const auto& [category, given] : entries)
    if (const Status checked = check(category, given); !checked)
      return Error{std::string{category.name()} + ": " + checked.error().message};
  if (Status fits = check_room(categories, entries); !fits) return fits;
  std::vector<Mix::Entry> all{entries.begin(), entries.end()};
  for (const CategoryState& other : categories.all())
    if (other.settings && std::ranges::count(entries, other.name, &Mix::Entry::category) == 0)
      all.push_back({other.name, *other.settings});
  if (Status checked = check_ducking(all); !checked) return checked;

  for (const auto& [category, given] : entries) {
    names.define(category);
    for_each_number(given, [&](const Setting& /*setting*/, const MixNumber& number) {
      for (const Curve& curve : number.curves) names.define(curve.parameter);
    });
    const std::uint8_t bus = *categories.find_or_add(category);
    for (const BusDucking& ducking : given.duck) categories.find_or_add(ducking.by);
    categories.set_settings(bus, given);
  }
  return {};
}

Status Engine::set_mix(const Mix& mix) {
  Parts& parts = *parts_;
  if (mix.ceiling_db && !std::isfinite(*mix.ceiling_db)) return Error{"ceiling_db: is not finite"};
  // What the last mix set and this one leaves out goes back to its defaults.
  std::vector<Mix::Entry> entries;
  for (const Category category : parts.mixed_categories)
    if (std::ranges::count(mix.categories, category, &Mix::Entry::category) == 0) entries.push_back({category});
  entries.insert(entries.end(), mix.categories.begin(), mix.categories.end());
  if (Status set = parts.set_buses(entries); !set) return set;

  parts.mixed_categories.clear();
  for (const Mix::Entry& entry : mix.categories) parts.mixed_categories.push_back(entry.category);
  set_ceiling(mix.ceiling_db);
  for (const MaterialDesc& material : mix.materials) {
    const std::optional<Material> present = materials().find(material.name);
    if (!present || materials()[*present] != material) set_material(material);
  }

  parts.names.set_on(mix.reports_names);
  for (const Parameter& parameter : mix.parameters) parts.names.define(parameter);
  for (const VoiceState* voice : parts.voices.all())
    if (voice->sound) parts.names.define_parameters_of(*voice->sound);
  for (const Mix::Entry& entry : mix.categories)
    for (const BusDucking& ducking : entry.settings.duck) parts.names.check(ducking.by, parts.logger);
  return {};
}

void Engine::set_ceiling(std::optional<float> true_peak_db) {
  if (!parts_->accept("set_ceiling()", true_peak_db)) return;
  const auto db =
      static_cast<float>(std::clamp<double>(true_peak_db.value_or(0), ceiling_setting.low, ceiling_setting.high));
  parts_->categories.set_ceiling(true_peak_db ? std::optional{gain_from_db(db)} : std::nullopt);
}

Category Bus::name() const { return engine_->parts_->categories[index_].name; }

const BusSettings& Bus::settings() const {
  static const BusSettings defaults;
  const std::optional<BusSettings>& given = engine_->parts_->categories[index_].settings;
  return given ? *given : defaults;
}

Status Bus::set(BusSettings settings) {
  const Mix::Entry entry{name(), std::move(settings)};
  return engine_->parts_->set_buses({&entry, 1});
}

Status Bus::add_effect(std::shared_ptr<Effect> effect) {
  CategoryState& state = engine_->parts_->categories[index_];
  if (!effect) return {};
  if (state.effects.size() == max_bus_effects)
    return Error{quoted_name(name()) + " takes at most " + std::to_string(max_bus_effects) + " effects"};
  state.effects.push_back(std::move(effect));
  state.has_chain = true;
  return {};
}

void Bus::remove_effect(const Effect* effect) {
  Engine::Parts& parts = *engine_->parts_;
  std::erase_if(parts.categories[index_].effects, [&](const std::shared_ptr<Effect>& each) {
    if (each.get() == effect) parts.retired.keep(each);
    return each.get() == effect;
  });
}

double Bus::time() const { return engine_->parts_->categories.clock(index_).now() / engine_->rate(); }

Level Bus::level() const { return engine_->level(name()); }

float Bus::ducked_db() const {
  const std::span duckings = engine_->parts_->categories.duckings();
  float sum = 0;
  for (std::size_t i = 0; i < duckings.size(); ++i)
    if (duckings[i].bus == index_) sum += engine_->parts_->mixer.ducker().depth_db(i);
  return sum;
}

}  // namespace knell
