#include "document/sound_place.hpp"

#include <QDir>
#include <cmath>

#include "audio/project_mix.hpp"
#include "knell/internal/text.hpp"
#include "knell/scene.hpp"

namespace knell::studio {
namespace {

Result<SoundDesc> read_inline_sound(const Json& json, const QString& file) {
  JsonReader reader{json, name_of_file(file).toStdString()};
  SoundDesc desc = read_sound_desc(reader.root(), to_path(folder_of(file)));
  if (!reader.status()) return reader.status().error();
  return desc;
}

}  // namespace

QString SoundPlace::id() const {
  return place_.is_root() ? place_.document().path() : place_.document().path() + '#' + to_qt(place_.name());
}

QString SoundPlace::name() const {
  if (QString own = setting("name").text(); !own.isEmpty()) return own;
  if (place_.parent() == place_.root()["sounds"]) return to_qt(place_.key());
  const QString holder = place_.is_root() ? QString{} : place_.parent()["name"].text();
  return holder.isEmpty() ? stem_of(place_.document().path()) : holder;
}

bool SoundPlace::is_mres() const { return place_.is_root() && (place_["props"] || place_["uid"]); }

bool SoundPlace::is_inline() const {
  return place_.as<Json::Object>() || looks_like_zzfx_line(place_.text().toStdString());
}

QString SoundPlace::file() const {
  if (is_inline() || place_.text().isEmpty()) return {};
  return QDir::cleanPath(QDir{folder_of(place_.document().path())}.filePath(place_.text().replace('\\', '/')));
}

SoundPlace SoundPlace::resolved() const {
  const Place sounds = place_.root()["sounds"];
  const Place named = sounds[place_.text().toStdString()];
  return place_.as<std::string>() && place_.parent() != sounds && named ? SoundPlace{named} : *this;
}

Result<SoundDesc> SoundPlace::read() const {
  Document& document = place_.document();
  if (!document.syntax()) return document.syntax().error();
  if (is_empty()) return Error{"There is no sound here"};
  if (!place_.is_root()) return read_inline_sound(*place_.get(), document.path());
  return parse_sound_desc(document.current_text(), name_of_file(document.path()).toStdString(),
                          to_path(folder_of(document.path())));
}

SoundRecipe SoundPlace::recipe() const {
  Result<SoundDesc> desc = read();
  if (desc && desc->settings.name.empty()) desc->settings.name = name().toStdString();
  return {std::move(desc), std::make_shared<MaterialTable>(materials_of(place_.document()))};
}

SoundKind SoundPlace::kind() const {
  const auto key = std::ranges::find_if(sound_kind_keys, [this](std::string_view name) { return bool{place_[name]}; });
  return key == sound_kind_keys.end() ? SoundKind::zzfx : static_cast<SoundKind>(key - sound_kind_keys.begin());
}

void SoundPlace::set_kind(SoundKind kind) const {
  const auto has_parts = [](SoundKind each) { return each == SoundKind::variations || each == SoundKind::layers; };
  const SoundKind old = this->kind();
  Json first;
  if (const Place held = place_[sound_kind_keys[static_cast<std::size_t>(old)]];
      has_parts(old) ? !held.children().empty() : held && !same_json(*held.get(), "")) {
    first.add(held.key(), *held.get());
    // These make sense only for the samples that they were set for.
    for (const char* key : {"stream", "trim", "loop_start", "loop_end", "loop_crossfade", "ambix"}) {
      if (!has_parts(kind) || !place_[key]) continue;
      first.add(key, *place_[key].get());
      place_[key].erase();
    }
  }
  for (const std::string_view key : sound_kind_keys) place_[key].erase();
  place_["stream"].erase();
  const Place source = place_[sound_kind_keys[static_cast<std::size_t>(kind)]];
  if (kind == SoundKind::file) {
    source.set("");
  } else if (has_parts(kind)) {
    source.set(same_json(first, {}) ? Json::Array{} : Json::Array(1, first));
  } else {
    source.set(Json::Object{});
  }
}

void SoundPlace::spell_out() const {
  if (!file().isEmpty()) {
    place_.set(Json{}.add("file", place_.text().toStdString()));
    place_.document().accept_respelling();
  }
  const std::string_view key = sound_kind_keys[static_cast<std::size_t>(kind())];
  const Place source = place_.as<std::string>() ? place_ : place_[key];
  if (!source || source.as<Json::Object>() || kind() == SoundKind::file || source.as<Json::Array>()) return;
  const Result<SoundDesc> alone = read_inline_sound(Json{}.add(key, *source.get()), place_.document().path());
  if (!alone) return;
  const Json spelled = sound_json(*alone);
  for (const JsonMember& member : std::get<Json::Object>(spelled.value)) {
    if (member.key == key || !place_[member.key]) place_[member.key].set(member.value);
  }
  place_.document().accept_respelling();
}

void SoundPlace::arrange() const {
  if (const Result<SoundDesc> desc = read(); desc && !is_mres()) place_.arrange_like(sound_json(*desc));
}

Place SoundPlace::setting(std::string_view key) const {
  return is_mres() ? place_["props"][pascal_case(key == "name" ? "resource_name" : key)] : place_[key];
}

Place SoundPlace::parameter(const ZzfxParameter& parameter) const {
  if (!is_mres()) return place_["zzfx"][parameter.name];
  return setting(parameter.member == &ZzfxParams::randomness ? "pitch_randomness" : parameter.name);
}

double SoundPlace::value_of(const ZzfxParameter& which) const {
  const Place held = parameter(which);
  for (std::size_t index = 0; which.scale == SliderScale::choice && index < zzfx_shape_names.size(); ++index) {
    if (equal_ignoring_case(held.text().toStdString(), zzfx_shape_names[index])) return static_cast<double>(index);
  }
  return held.number(which.default_value());
}

ZzfxParams SoundPlace::params() const {
  ZzfxParams params;
  for (const ZzfxParameter& each : zzfx_parameters()) params.*each.member = value_of(each);
  return params;
}

void SoundPlace::set_parameter(const ZzfxParameter& which, double value) const {
  const bool named = which.scale == SliderScale::choice && value == std::floor(value) && value > 0 &&
                     value < static_cast<double>(zzfx_shape_names.size());
  if (!named) {
    parameter(which).set_unless(value, which.default_value());
    return;
  }
  const std::string_view shape = zzfx_shape_names[static_cast<std::size_t>(value)];
  parameter(which).set(is_mres() ? pascal_case(shape) : std::string{shape});
}

void SoundPlace::set_params(const ZzfxParams& wanted) const {
  for (const ZzfxParameter& each : zzfx_parameters()) {
    if (wanted.*each.member != value_of(each)) set_parameter(each, wanted.*each.member);
  }
}

MaterialTable materials_of(Document& document) {
  if (!document.is_scene()) return project_mix(folder_of(document.path()))->materials;
  if (!Place{document}["materials"] && !Place{document}["mix"]) return {};
  // Read alone, they cost no mesh and survive a fault elsewhere in the scene.
  Json alone;
  alone.add("format", scene_file_format);
  for (const char* key : {"mix", "materials", "sounds"}) {
    if (const Json* part = Place{document}[key].get()) alone.add(key, *part);
  }
  Result<Scene> scene = parse_scene(write_json(alone), to_path(document.path()));
  return scene ? std::move(scene->materials) : MaterialTable{};
}

}  // namespace knell::studio
