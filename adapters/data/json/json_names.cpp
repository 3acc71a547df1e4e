// The engine's categories, materials and output modes, as files spell them.

#include <string>
#include <vector>

#include "json_text.hpp"
#include "knell/internal/json.hpp"
#include "knell/internal/mix_json.hpp"
#include "knell/internal/text.hpp"
#include "knell/material.hpp"

namespace knell {

Category category_named(std::string_view name) {
  const std::string_view top = name.substr(0, name.find('/')), rest = name.substr(top.size());
  if (equal_ignoring_case(top, Category::master.name()))
    return rest.empty() ? Category::master : category_named(rest.substr(1));
  for (const Category& known : built_in_categories)
    if (equal_ignoring_case(top, known.name())) return Category{std::string{known.name()}.append(rest)};
  return Category{name};
}

std::string unknown_material_text(std::string_view name, const MaterialTable& table) {
  std::vector<std::string_view> known;
  known.reserve(table.size());
  for (const MaterialDesc& material : table.all()) known.emplace_back(material.name);
  return "unknown material " + in_quotes(name) + suggestion(name, known);
}

bool read_category_name(const JsonValue& place, std::string_view name, Category& category) {
  if (name.empty() || name.size() > Category::longest_name) {
    place.fail("a category's name takes 1 to " + std::to_string(Category::longest_name) + " bytes");
    return false;
  }
  category = category_named(name);
  return true;
}

bool read_category(const JsonValue& value, Category& category) {
  std::string name;
  return value.read(name) && read_category_name(value, name, category);
}

bool read_output_mode(const JsonValue& value, OutputMode& mode) {
  std::string name;
  if (double number = 0; value.is_number() && value.read(number)) {
    name = json_number(number);
  } else if (!value.read(name)) {
    return false;
  }
  const Result<OutputMode> parsed = parse_output_mode(name);
  if (!parsed) {
    value.fail(parsed.error().message);
    return false;
  }
  mode = *parsed;
  return true;
}

}  // namespace knell
