#pragma once

#include <string>
#include <string_view>

#include "knell/category.hpp"
#include "knell/json.hpp"
#include "knell/output.hpp"

/// The engine's names as sound, scene and settings files spell them. Part of knell::files.
namespace knell {

class MaterialTable;

/// A built-in category in any letter case, or a game's own.
Category category_named(std::string_view name);
/// What to say of a name that the table lacks.
std::string unknown_material_text(std::string_view name, const MaterialTable& table);

// Like `JsonValue::read`, each leaves its target alone if there is nothing to read.

bool read_category(const JsonValue& value, Category& category);
/// 5.1 and 7.1 need no quotes.
bool read_output_mode(const JsonValue& value, OutputMode& mode);

}  // namespace knell
