#include "knell/internal/json.hpp"
#include "knell/sound_file.hpp"
#include "setting_keys.hpp"

namespace knell {
namespace {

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

}  // namespace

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

}  // namespace knell
