#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "knell/contact.hpp"
#include "knell/internal/json.hpp"
#include "knell/setting_table.hpp"

/// A setting of any type as JSON: read and written. Part of knell::data.
namespace knell {

// Reading. Each leaves its target alone if there is nothing to read, and returns whether it stored a value.

bool read_parameter_name(const JsonValue& place, std::string_view name, Parameter& parameter);
/// Such as `{"rpm": [[1500, 0.5], [6000, 2]]}`, with values in the setting's range. False for all but an object.
bool read_curves(const JsonValue& value, const Setting& setting, Curves& curves);
bool read_setting(const JsonValue& value, const Setting& setting, Falloff& target);
bool read_setting(const JsonValue& value, const Setting& setting, Shoe& target);
bool read_setting(const JsonValue& value, const Setting& setting, Vec3& target);
bool read_setting(const JsonValue& value, const Setting& setting, Category& target);
bool read_setting(const JsonValue& value, const Setting& setting, Interval& target);
bool read_setting(const JsonValue& value, const Setting& setting, std::vector<Marker>& target);

template <class T>
bool read_setting(const JsonValue& value, const Setting& setting, T& target) {
  if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, std::string>) {
    return value.read(target);
  } else {
    return value.read(target, static_cast<T>(setting.low), static_cast<T>(setting.high));
  }
}

template <class T>
bool read_setting(const JsonValue& value, const Setting& setting, std::optional<T>& target) {
  return value && !value.is_null() && read_setting(value, setting, target.emplace());
}

// Writing

Json setting_json(Falloff falloff);
Json setting_json(Shoe shoe);
Json setting_json(const Category& category);
Json setting_json(const Interval& interval);
Json setting_json(const std::vector<Marker>& markers);
Json setting_json(const Curves& curves);

template <class T>
Json setting_json(const T& value) {
  return value;
}

template <class T>
Json setting_json(const std::optional<T>& value) {
  return value ? setting_json(*value) : Json();
}

}  // namespace knell
