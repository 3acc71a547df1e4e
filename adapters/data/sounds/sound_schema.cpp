#include "knell/internal/json.hpp"
#include "knell/sound_file.hpp"
#include "setting_keys.hpp"

namespace knell {
namespace {

Json schema_of(std::string_view key, Json value) { return Json().add(key, std::move(value)); }
Json schema_words(std::span<const std::string_view> words) {
  return schema_of("enum", Json::Array(words.begin(), words.end()));
}
Json schema_text(std::string_view help) { return schema_of("type", "string").add("description", help); }

Json schema_object(Json properties) {
  return schema_of("type", "object").add("properties", std::move(properties)).add("additionalProperties", false);
}

template <class T>
Json schema_type(const SoundKey& key, const T&) {
  if constexpr (std::is_same_v<T, bool>) return schema_of("type", "boolean");
  if constexpr (std::is_same_v<T, Falloff>) return schema_words(falloff_names);
  if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, Category>) return schema_of("type", "string");
  // Through the member's own type, so that a float's limit is written as it was typed.
  const auto limit = [](double value) {
    return std::is_same_v<T, float> ? Json(static_cast<float>(value)) : Json(value);
  };
  Json number = schema_of("type", std::is_integral_v<T> ? "integer" : "number").add("minimum", limit(key.low));
  return key.high < SoundKey::unlimited ? number.add("maximum", limit(key.high)) : number;
}

template <class T>
Json schema_type(const SoundKey& key, const std::optional<T>&) {
  return schema_type(key, T{});
}

template <class Target>
Json& add_key_schemas(Json& properties, const Target& standard) {
  for_each_key(standard, [&](const SoundKey& key, auto member) {
    Json schema = schema_type(key, standard.*member).add("description", key.help);
    const Json value = setting_json(standard.*member);
    properties.add(key.name,
                   std::holds_alternative<std::monostate>(value.value) ? schema : schema.add("default", value));
  });
  return properties;
}

template <class Strike>
Json strike_schema() {
  Json properties;
  return schema_of("anyOf",
                   Json::Array{schema_object(add_key_schemas(properties, Strike{})), schema_text("A material.")});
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
      .add("footstep", strike_schema<FootstepSource>())
      .add("variations", schema_of("type", "array")
                             .add("description", "Each play picks one, never the same twice running.")
                             .add("items", schema_of("$ref", "#/$defs/sound"))
                             .add("minItems", 1)
                             .add("maxItems", max_sound_parts));
  add_key_schemas(properties, SoundSettings{}).add("material", schema_text("What it sounds made of, for captions."));
  Json::Array sources;
  for (const std::string_view key : sound_source_keys) sources.push_back(schema_of("required", Json::Array(1, key)));
  return schema_object(properties).add("oneOf", sources);
}

}  // namespace

Json sound_schema() {
  const Json object = schema_of("$ref", "#/$defs/object");
  const Json sound = schema_of("anyOf", Json::Array{schema_text("A file or a ZzFX line."), object});
  return schema_of("$schema", "https://json-schema.org/draft/2020-12/schema")
      .add("title", "A knell sound")
      .add("$ref", "#/$defs/object")
      .add("required", Json::Array(1, "format"))
      .add("$defs", schema_of("sound", sound).add("object", sound_object_schema()));
}

}  // namespace knell
