#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "knell/contact.hpp"
#include "knell/internal/json.hpp"
#include "knell/setting_table.hpp"

/// A setting of any type as JSON: read, written, and described for a schema. Part of knell::data.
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

// Schemas

/// An object of one key.
Json schema_of(std::string_view key, Json value);
/// An object that has no keys but these.
Json schema_object(Json properties);
Json schema_words(std::span<const std::string_view> words);
Json number_schema(const Setting& setting, bool whole = false);
Json curves_schema(const Setting& setting);
Json markers_schema();

template <class T>
Json type_schema(const Setting& setting, const T&) {
  if constexpr (std::is_same_v<T, bool>) return schema_of("type", "boolean");
  if constexpr (std::is_same_v<T, Falloff>) return schema_words(falloff_names);
  if constexpr (std::is_same_v<T, Shoe>) return schema_words(shoe_names);
  if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, Category>) return schema_of("type", "string");
  if constexpr (std::is_same_v<T, std::vector<Marker>>) return markers_schema();
  Json number = number_schema(setting, std::is_integral_v<T>);
  if constexpr (std::is_same_v<T, Vec3>)
    return schema_of("type", "array").add("items", number).add("minItems", 3).add("maxItems", 3);
  if constexpr (!std::is_same_v<T, Interval>) return number;
  const Json pair = schema_of("type", "array").add("items", number).add("minItems", 2).add("maxItems", 2);
  return schema_of("anyOf", Json::Array{number, pair});
}

template <class T>
Json type_schema(const Setting& setting, const std::optional<T>&) {
  return type_schema(setting, T{});
}

/// With its help, its unit and its default, which is `standard`.
template <class T>
Json setting_schema(const Setting& setting, const T& standard, bool takes_curves) {
  Json schema = type_schema(setting, standard);
  if (takes_curves) schema = schema_of("anyOf", Json::Array{schema, curves_schema(setting)});
  if (!setting.unit.empty()) schema.add("title", std::string{setting.label} + " (" + std::string{setting.unit} + ")");
  schema.add("description", setting.help);
  const Json value = setting_json(standard);
  return std::holds_alternative<std::monostate>(value.value) ? schema : schema.add("default", value);
}

}  // namespace knell
