#include "knell/internal/setting_json.hpp"
#include "knell/mix_file.hpp"
#include "knell/mix_table.hpp"

namespace knell {
namespace {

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

}  // namespace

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

}  // namespace knell
