// The schemas of sound and mix files, made from the tables that their readers use. To rewrite those in schemas/, run
// this with KNELL_UPDATE_SCHEMAS=1.

#include <gtest/gtest.h>

#include <cstdlib>

#include "knell/data.hpp"
#include "knell/internal/setting_json.hpp"
#include "knell/mix_file.hpp"
#include "knell/mix_table.hpp"
#include "knell/zzfx.hpp"
#include "sounds/setting_keys.hpp"

namespace knell::test {
namespace {

// Settings

/// An object of one key.
Json schema_of(std::string_view key, Json value) { return Json().add(key, std::move(value)); }

/// An object that has no keys but these.
Json schema_object(Json properties) {
  return schema_of("type", "object").add("properties", std::move(properties)).add("additionalProperties", false);
}

Json schema_words(std::span<const std::string_view> words) {
  return schema_of("enum", Json::Array(words.begin(), words.end()));
}

Json number_schema(const Setting& setting, bool whole = false) {
  // Through a float, so that a float's limit is written as it was typed.
  const auto limit = [&](double value) { return whole ? Json(value) : Json(static_cast<float>(value)); };
  Json number = schema_of("type", whole ? "integer" : "number").add("minimum", limit(setting.low));
  return setting.high < Setting::unlimited ? number.add("maximum", limit(setting.high)) : number;
}

Json pair_schema(Json first, Json second) {
  return schema_of("type", "array")
      .add("prefixItems", Json::Array{std::move(first), std::move(second)})
      .add("minItems", 2)
      .add("maxItems", 2);
}

Json curves_schema(const Setting& setting) {
  const Json points = schema_of("type", "array")
                          .add("items", pair_schema(schema_of("type", "number"), number_schema(setting)))
                          .add("minItems", 1)
                          .add("maxItems", max_curve_points);
  return schema_of("type", "object").add("additionalProperties", points).add("minProperties", 1);
}

Json markers_schema() {
  const Json text = schema_of("type", "string");
  const Json keys =
      schema_of("time", schema_of("type", "number").add("minimum", 0)).add("name", text).add("caption", text);
  return schema_of("type", "array").add("items", schema_object(keys).add("required", Json::Array(1, "time")));
}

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

// Sound files

Json schema_text(std::string_view help) { return schema_of("type", "string").add("description", help); }

template <class Target>
Json key_schemas(const Target& standard) {
  Json properties;
  for_each_key(standard, [&](const Setting& key, auto member) {
    properties.add(key.name, setting_schema(key, standard.*member, key.curves != nullptr));
  });
  return properties;
}

Json parts_schema(std::string_view help, std::size_t most) {
  return schema_of("type", "array")
      .add("description", help)
      .add("items", schema_of("$ref", "#/$defs/sound"))
      .add("minItems", 1)
      .add("maxItems", most);
}

template <class Strike>
Json strike_schema() {
  return schema_of("anyOf", Json::Array{schema_object(key_schemas(Strike{})), schema_text("A material.")});
}

Json zzfx_schema() {
  Json properties;
  for (const ZzfxParameter& parameter : zzfx_parameters()) {
    const bool is_shape = parameter.scale == SliderScale::choice;
    Json schema = schema_of("type", "number");
    if (is_shape) schema = schema_of("anyOf", Json::Array{schema_words(zzfx_shape_names), schema});
    std::string title{parameter.label};
    if (!parameter.unit.empty()) title.append(" (").append(parameter.unit).append(")");
    schema.add("title", title).add("description", parameter.help);
    properties.add(parameter.name,
                   schema.add("default", is_shape ? Json(zzfx_shape_names[0]) : Json(parameter.default_value())));
  }
  const Json list = schema_of("type", "array")
                        .add("items", schema_of("type", Json::Array{"number", "null"}))
                        .add("maxItems", zzfx_parameter_count);
  return schema_of("anyOf", Json::Array{schema_object(properties), schema_text("A ZzFX line."), list});
}

Json sound_object_schema() {
  Json properties = schema_of("$schema", schema_of("type", "string"));
  properties.add("format", schema_of("const", sound_file_format))
      .add("name", schema_text("Names the sound in errors and in Studio."))
      .add("zzfx", zzfx_schema())
      .add("file", schema_text("An audio file or another sound file, relative to this one."))
      .add("stream", schema_of("type", "boolean").add("description", "Default: a long file streams."))
      .add("impact", strike_schema<ImpactSource>())
      .add("break", strike_schema<BreakSource>())
      .add("footstep", strike_schema<FootstepSource>())
      .add("variations", parts_schema("Each play picks one, never the same twice running.", max_sound_parts))
      .add("layers", parts_schema("All play together, as one voice.", max_sound_layers))
      .add("material", schema_text("What it sounds made of, for captions."));
  Json::Array sources;
  for (const std::string_view key : sound_source_keys) sources.push_back(schema_of("required", Json::Array(1, key)));
  return schema_of("$ref", "#/$defs/settings")
      .add("properties", properties)
      .add("unevaluatedProperties", false)
      .add("oneOf", sources);
}

Json sound_schema() {
  const Json object = schema_of("$ref", "#/$defs/object");
  const Json sound = schema_of("anyOf", Json::Array{schema_text("A file or a ZzFX line."), object});
  // A scene's emitters take these too.
  const Json settings = schema_of("type", "object").add("properties", key_schemas(SoundSettings{}));
  return schema_of("$schema", "https://json-schema.org/draft/2020-12/schema")
      .add("title", "A knell sound")
      .add("$ref", "#/$defs/object")
      .add("required", Json::Array(1, "format"))
      .add("$defs", schema_of("sound", sound).add("object", sound_object_schema()).add("settings", settings));
}

// Mix files

template <class Part>
Json mix_number_schemas() {
  const Part standard;
  Json properties;
  for (const MixSetting<Part>& row : mix_settings<Part>)
    properties.add(row.setting.name, setting_schema(row.setting, (standard.*row.number).value, true));
  return properties;
}

Json one_or_more_schema(std::string_view definition, std::size_t most) {
  const Json one = schema_of("$ref", "#/$defs/" + std::string{definition});
  return schema_of("anyOf", Json::Array{one, schema_of("type", "array").add("items", one).add("maxItems", most)});
}

Json category_schema() {
  const Json own_time = schema_of("type", "boolean")
                            .add("description", "The pause and pitch of the buses above spare it. Default: only ui.");
  return schema_object(mix_number_schemas<BusSettings>()
                           .add("eq", one_or_more_schema("band", max_eq_bands))
                           .add("compressor", schema_object(mix_number_schemas<BusCompressor>()))
                           .add("delay", schema_object(mix_number_schemas<BusDelay>()))
                           .add("duck", one_or_more_schema("ducking", max_bus_duckings))
                           .add("own_time", own_time));
}

Json mix_object_schema() {
  const auto named = [](std::string_view each, std::string_view help) {
    return schema_of("type", "object").add("additionalProperties", schema_of("$ref", each)).add("description", help);
  };
  const Json parameters =
      schema_of("type", "array")
          .add("items", schema_of("type", "string"))
          .add("description", "Names that the game sets before any curve that uses them is loaded.");
  return schema_object(
      schema_of("$schema", schema_of("type", "string"))
          .add("format", schema_of("const", mix_file_format))
          .add(ceiling_setting.name, setting_schema(ceiling_setting, std::optional<float>{}, false))
          .add("categories", named("#/$defs/category", "A slash in a name makes a child, as in voice/radio."))
          .add("parameters", parameters)
          .add("materials", named("scene.schema.json#/$defs/material", "Adds materials, or changes built-in ones.")));
}

Json mix_schema() {
  const Json by = schema_of("type", "string").add("description", "The category whose loudness turns this one down.");
  const Json ducking =
      schema_object(mix_number_schemas<BusDucking>().add("by", by)).add("required", Json::Array(1, "by"));
  return schema_of("$schema", "https://json-schema.org/draft/2020-12/schema")
      .add("title", "A knell mix")
      .add("$ref", "#/$defs/mix")
      .add("required", Json::Array(1, "format"))
      .add("$defs",
           schema_of("mix", mix_object_schema())
               .add("category", category_schema())
               .add("band", schema_object(mix_number_schemas<EqBand>().add("shape", schema_words(eq_shape_names))))
               .add("ducking", ducking));
}

TEST(Schemas, TheShippedFilesAreCurrent) {
  for (const auto& [name, schema] :
       {std::pair{"sound.schema.json", sound_schema()}, std::pair{"mix.schema.json", mix_schema()}}) {
    const auto file = std::filesystem::path{KNELL_SOURCE_DIR} / "schemas" / name;
    if (std::getenv("KNELL_UPDATE_SCHEMAS") != nullptr) {
      ASSERT_TRUE(write_file(file, write_json(schema)));
    }
    const Result<Json> shipped = load_json(file);
    ASSERT_TRUE(shipped);
    EXPECT_TRUE(write_json(*shipped) == write_json(schema)) << name << ": run this test with KNELL_UPDATE_SCHEMAS=1";
  }
}

}  // namespace
}  // namespace knell::test
