#pragma once

#include <functional>
#include <string>
#include <vector>

#include "knell/internal/json.hpp"
#include "knell/mix.hpp"

/// Mixes and materials inside a JSON document, as mix files and scenes share them. Errors go to the document's reader,
/// and a target is left alone if there is nothing to read. Part of knell::data.
namespace knell {

/// Makes the sound that a value gives. `place` names it in errors.
using SoundReader = std::function<Sound(const JsonValue& value, const std::string& place)>;

/// A category's name that is a key, or is otherwise known. `place` takes the error.
bool read_category_name(const JsonValue& place, std::string_view name, Category& category);
/// One number for every band, or seven.
bool read_bands(const JsonValue& value, Bands& bands, float low, float high);
/// A material's name or number.
bool read_material(const JsonValue& value, const MaterialTable& table, Material& material);
/// Adds materials to the table or changes them there, and returns them.
std::vector<MaterialDesc> read_materials(const JsonValue& value, MaterialTable& table, const SoundReader& read_sound);

/// Its materials also go into the table. Only a whole file needs its `format`.
Mix read_mix(const JsonValue& value, MaterialTable& table, const SoundReader& read_sound, bool is_whole_file);

}  // namespace knell
