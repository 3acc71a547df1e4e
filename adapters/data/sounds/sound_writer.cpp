#include "knell/data.hpp"
#include "knell/internal/json.hpp"
#include "knell/sound_file.hpp"
#include "setting_keys.hpp"
#include "zzfx_json.hpp"

namespace knell {
namespace {

/// A file has a number or curves where code may have both, so the first curve takes the number in.
Curves with_number(Curves curves, const Setting& key, const Json& number) {
  if (const double* value = std::get_if<double>(&number.value)) {
    for (Curve::Point& point : curves.front().points)
      point.value = combine(key.curve_kind, point.value, static_cast<float>(*value));
  }
  return curves;
}

template <class Target>
Json& add_changed_keys(Json& json, const Target& target, const Target& standard,
                       std::span<const std::string> kept = {}) {
  for_each_key(target, [&](const Setting& key, auto member) {
    if (const Curves* curves = curves_of(target, key); curves != nullptr && !curves->empty())
      json.add(key.name, setting_json(with_number(*curves, key, setting_json(target.*member))));
    else if (target.*member != standard.*member || is_among(key, kept))
      json.add(key.name, setting_json(target.*member));
  });
  return json;
}

std::string path_seen_from(const std::filesystem::path& folder, const FileSource& file) {
  std::filesystem::path path = file.path;
  if (path.is_relative() && file.folder != folder) {
    std::error_code fault;
    const auto whole = [&](const std::filesystem::path& each) { return std::filesystem::absolute(each / ".", fault); };
    const std::filesystem::path way = std::filesystem::proximate(whole(file.folder), whole(folder), fault);
    if (way != ".") path = (way / path).lexically_normal();
  }
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

struct SourceWriter {
  const std::filesystem::path& folder;

  Json operator()(const ZzfxParams& params) const { return zzfx_json(params); }
  Json operator()(const FileSource& file) const { return path_seen_from(folder, file); }

  template <class Strike>
  Json operator()(const Strike& strike) const {
    Json json = Json::Object{};
    return add_changed_keys(json, strike, Strike{});
  }

  Json operator()(const VariationsSource& variations) const { return list_of(variations.choices); }
  Json operator()(const LayersSource& layered) const { return list_of(layered.layers); }

  Json list_of(std::span<const SoundDesc> parts) const {
    Json::Array list;
    for (const SoundDesc& part : parts) {
      Json json = sound_json(part, folder);
      // A file with no settings is written as just its name.
      const Json::Object& keys = std::get<Json::Object>(json.value);
      const bool is_name = keys.size() == 1 && keys[0].key == "file" &&
                           !looks_like_zzfx_line(std::get<std::string>(keys[0].value.value));
      list.push_back(is_name ? keys[0].value : json);
    }
    return list;
  }
};

void add_sound_keys(Json& json, const SoundDesc& desc, const std::filesystem::path& folder) {
  json.add_changed("name", desc.settings.name, "");
  json.add(sound_source_keys[desc.source.index()], std::visit(SourceWriter{folder}, desc.source));
  if (const auto* file = std::get_if<FileSource>(&desc.source); file && file->storage != Storage::automatic)
    json.add("stream", file->storage == Storage::stream);
  add_changed_keys(json, desc.settings, default_settings(desc.source), desc.kept_defaults)
      .add_changed("material", desc.material, "");
}

}  // namespace

Json sound_json(const SoundDesc& desc, const std::filesystem::path& folder) {
  Json json;
  add_sound_keys(json, desc, folder);
  return json;
}

std::string write_sound_desc(const SoundDesc& desc, const std::filesystem::path& folder) {
  Json json;
  add_sound_keys(json.add_changed("$schema", desc.schema, "").add("format", sound_file_format), desc, folder);
  return write_json(json, desc.comments);
}

Status save_sound_desc(const SoundDesc& desc, const std::filesystem::path& file) {
  const std::string text = write_sound_desc(desc, file.parent_path());
  if (const Result<SoundDesc> check = parse_sound_desc(text, to_utf8(file)); !check)
    return Error{check.error().message + "; nothing was saved"};
  return write_file(file, text);
}

}  // namespace knell
