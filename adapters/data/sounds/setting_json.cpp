#include "knell/internal/setting_json.hpp"

namespace knell {
namespace {

constexpr std::size_t max_markers = 100000, max_curves = 16;

}  // namespace

bool read_parameter_name(const JsonValue& place, std::string_view name, Parameter& parameter) {
  if (name.empty() || name.size() > Parameter::longest_name) {
    place.fail("a parameter's name takes 1 to " + std::to_string(Parameter::longest_name) + " bytes");
    return false;
  }
  parameter = Parameter{name};
  return true;
}

bool read_curves(const JsonValue& value, const Setting& setting, Curves& curves) {
  if (!value.is_object()) return false;
  curves.clear();
  for (const auto& [name, points] : value.entries()) {
    Curve& curve = curves.emplace_back();
    read_parameter_name(points, name, curve.parameter);
    for (const JsonValue& item : points.items(max_curve_points)) {
      const std::vector<JsonValue> pair = item.is_array() ? item.items() : std::vector<JsonValue>{};
      if (pair.size() != 2) {
        item.fail("a curve's point is two numbers: the parameter's value, then the setting's");
        break;
      }
      Curve::Point& point = curve.points.emplace_back();
      pair[0].read(point.at);
      read_setting(pair[1], setting, point.value);
    }
    if (const Status good = curve.check(); !good) points.fail(good.error().message);
  }
  if (curves.empty() || curves.size() > max_curves)
    value.fail("expected a number, or 1 to " + std::to_string(max_curves) + " parameters with their points");
  return true;
}

bool read_setting(const JsonValue& value, const Setting&, Falloff& target) {
  return value.read_word(target, falloff_names);
}

bool read_setting(const JsonValue& value, const Setting&, Shoe& target) { return value.read_word(target, shoe_names); }

bool read_setting(const JsonValue& value, const Setting& setting, Vec3& target) {
  if (!value.read(target)) return false;
  for (const JsonValue& item : value.items(3)) {
    float unused = 0;
    if (!read_setting(item, setting, unused)) return false;
  }
  return true;
}

bool read_setting(const JsonValue& value, const Setting&, Category& target) { return read_category(value, target); }

bool read_setting(const JsonValue& value, const Setting& setting, Interval& target) {
  const std::vector<JsonValue> ends = value.is_array() ? value.items() : std::vector{value, value};
  if (ends.size() != 2) {
    value.fail("expected two numbers, not " + std::to_string(ends.size()));
    return false;
  }
  const bool found = read_setting(ends[0], setting, target.from) && read_setting(ends[1], setting, target.to);
  if (found && target.to < target.from) value.fail("the second number must not be less than the first");
  return found;
}

bool read_setting(const JsonValue& value, const Setting& setting, std::vector<Marker>& target) {
  if (!value) return false;
  target.clear();
  for (const JsonValue& item : value.items(max_markers)) {
    item.read_object([&](JsonObject& keys) {
      Marker& marker = target.emplace_back();
      read_setting(keys.require("time"), setting, marker.time);
      const bool named = keys["name"].read(marker.name), captioned = keys["caption"].read(marker.caption);
      if (!named && !captioned) keys.fail(R"(a marker needs a "name" or a "caption")");
    });
  }
  return true;
}

Json setting_json(Falloff falloff) { return falloff_names.at(static_cast<std::size_t>(falloff)); }
Json setting_json(Shoe shoe) { return shoe_names.at(static_cast<std::size_t>(shoe)); }
Json setting_json(const Category& category) { return category.name(); }

Json setting_json(const Interval& interval) {
  return interval.from == interval.to ? Json(interval.from) : Json(Json::Array{interval.from, interval.to});
}

Json setting_json(const std::vector<Marker>& markers) {
  Json::Array list;
  for (const Marker& marker : markers) {
    Json& json = list.emplace_back().add("time", marker.time).add_changed("name", marker.name, "");
    if (marker.name.empty() || !marker.caption.empty()) json.add("caption", marker.caption);
  }
  return list;
}

Json setting_json(const Curves& curves) {
  Json json;
  for (const Curve& curve : curves) {
    Json::Array points;
    for (const Curve::Point& point : curve.points) points.emplace_back(Json::Array{point.at, point.value});
    json.add(curve.parameter.name(), std::move(points));
  }
  return json;
}

}  // namespace knell
