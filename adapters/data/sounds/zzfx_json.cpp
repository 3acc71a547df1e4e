#include "zzfx_json.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "knell/internal/json.hpp"
#include "knell/internal/text.hpp"

namespace knell {
namespace {

constexpr int newest_mres_format = 2;

/// How JavaScript and C# save a number that JSON cannot hold.
bool is_non_finite_mark(const JsonValue& value) {
  std::string word;
  if (!value.is_text() || !value.read(word)) return value.is_null();
  constexpr std::array<std::string_view, 4> marks{"NaN", "Infinity", "+Infinity", "-Infinity"};
  return std::ranges::any_of(marks, [&](std::string_view mark) { return equal_ignoring_case(word, mark); });
}

void read_parameter(const JsonValue& value, const ZzfxParameter& parameter, ZzfxParams& params) {
  double& target = params.*parameter.member;
  if (is_non_finite_mark(value)) {
    target = std::numeric_limits<double>::quiet_NaN();
  } else if (parameter.scale == SliderScale::choice && value.is_text()) {
    value.read_word(target, zzfx_shape_names);
  } else {
    value.read(target);
  }
}

void repair_with_warning(ZzfxParams& params, const JsonValue& place) {
  if (const std::optional<std::string> warning = repair_zzfx(params)) place.warn(*warning);
}

std::string mres_prop_name(const ZzfxParameter& parameter) {
  return parameter.member == &ZzfxParams::randomness ? "PitchRandomness" : pascal_case(parameter.name);
}

void read_mres_props(JsonObject& props, ZzfxParams& params, SoundSettings& settings) {
  props["ResourceName"].read(settings.name);
  for (const ZzfxParameter& parameter : zzfx_parameters())
    read_parameter(props[mres_prop_name(parameter)], parameter, params);
  // Every stream resource has these two, and for one that is synthesised they mean nothing.
  static_cast<void>(props["LoadMode"]);
  static_cast<void>(props["File"]);
  props["Loop"].read(settings.loop);
  props["LoopStart"].read(settings.loop_start, 0);
  props["LoopEnd"].read(settings.loop_end);
  if (settings.loop_end && *settings.loop_end <= settings.loop_start.value_or(0))
    settings.loop_end.reset();  // To the end.
}

}  // namespace

ZzfxLine read_zzfx_json(const JsonValue& value) {
  ZzfxLine line;
  if (std::string text; value.is_text() && value.read(text)) {
    const Result<ZzfxLine> read = read_zzfx_line(text);
    if (read) return *read;
    value.fail(read.error().message);
  } else if (value.is_array()) {
    const std::vector<JsonValue> slots = value.items(zzfx_parameter_count);
    for (std::size_t index = 0; index < slots.size(); ++index)
      if (!slots[index].is_null()) read_parameter(slots[index], zzfx_parameters()[index], line.params);
  } else {
    value.read_object([&](JsonObject& keys) {
      for (const ZzfxParameter& parameter : zzfx_parameters())
        read_parameter(keys[parameter.name], parameter, line.params);
    });
  }
  repair_with_warning(line.params, value);
  return line;
}

Json zzfx_json(const ZzfxParams& params) {
  Json json = Json::Object{};
  for (const ZzfxParameter& parameter : zzfx_parameters()) {
    const double value = params.*parameter.member;
    if (value == parameter.default_value()) continue;
    const auto shape = static_cast<std::size_t>(zzfx_shape(value));
    const bool has_name = parameter.scale == SliderScale::choice && value == static_cast<double>(shape);
    json.add(parameter.name, has_name ? Json(zzfx_shape_names[shape]) : Json(value));
  }
  return json;
}

SoundDesc read_mres(JsonObject& keys) {
  keys.read_format(newest_mres_format);
  std::string uid, type;
  keys["uid"].read(uid);
  if (const JsonValue value = keys.require("type"); value.read(type) && !equal_ignoring_case(type, "ZzfxStream"))
    value.fail("only a \"ZzfxStream\" is a sound that knell can open, and this is a " + in_quotes(type));
  ZzfxParams params;
  SoundSettings settings;
  const JsonValue props = keys["props"];
  props.read_object([&](JsonObject& prop_keys) { read_mres_props(prop_keys, params, settings); });
  repair_with_warning(params, props);
  return {.source = params, .settings = settings};
}

}  // namespace knell
