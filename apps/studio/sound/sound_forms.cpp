#include "sound/sound_forms.hpp"

#include "knell/impact.hpp"
#include "knell/internal/setting_json.hpp"
#include "sound/slot_row.hpp"

namespace knell::studio {
namespace {

void add_struck_rows(Form& form, const Place& source, SoundKind kind) {
  const bool is_impact = kind != SoundKind::footstep;
  const ImpactSource standard;
  form.heading(kind == SoundKind::breakage ? "Break" : is_impact ? "Impact" : "Footstep");
  form.material(source["material"], is_impact ? "Material" : "Ground", to_qt(standard.material));
  form.slider(source["strength"],
              {"Strength", "", "Harder is louder and brighter.", 0, 1, as_written(standard.strength)});
  if (is_impact) {
    form.slider(source["size"], {"Size", "×", "Twice the size rings an octave lower. 1 is about half a metre across.",
                                 as_written(min_object_size), max_object_size, standard.size, SliderScale::squared});
  } else {
    form.choice(source["shoe"], "Shoe", {{"Boot", {}}, {"Bare", "bare"}, {"Soft", "soft"}, {"Hard", "hard"}});
    form.slider(source["weight"], {"Weight", "kg", "Heavier is louder, lower and slower.", 1, 1000, Walker{}.weight,
                                   SliderScale::squared});
  }
  form.slider(source["seed"], {"Seed", "", "Each seed is a different take.", 0, 199, static_cast<double>(standard.seed),
                               SliderScale::choice});
}

void add_part_rows(Form& form, const Place& list, bool layered) {
  form.heading(layered ? "Layers: all play together, as one voice"
                       : "Variations: each play picks one, never the same twice running");
  const QString part = layered ? "layer" : "variation";
  int number = 0;
  for (const Place& choice : list.children()) {
    const QString label = QString::number(++number);
    form.row(label, new SlotRow{form, choice, part + ' ' + label});
  }
  const auto add = [list, part](Json sound) {
    list.append(std::move(sound));
    list.document().commit("Add a " + part);
  };
  form.button(Glyph::folder, "Add a file…", "Add a sound or audio file", [&form, list, add] {
    if (const QString path = choose_sound_for(list.document(), &form); !path.isEmpty()) add(path.toStdString());
  });
  form.button(Glyph::add, "Add a ZzFX sound", "Add an inline sound",
              [&form, add] { add(fresh_sound(form.workspace())); });
}

/// `place` holds the setting, and leaves it out where it equals `standard`.
template <class T>
void add_setting_row(Form& form, const Place& place, const Setting& setting, const T& standard) {
  const QString label = to_qt(setting.label), help = to_qt(setting.help);
  const Json usual = setting_json(standard);
  if constexpr (std::is_same_v<T, bool>) {
    form.flag(place, label, help, standard);
  } else if constexpr (std::is_same_v<T, Falloff>) {
    std::vector<Choice> choices;
    choices.reserve(falloff_names.size());
    for (const std::string_view name : falloff_names) choices.push_back({to_qt(name), name});
    choices[static_cast<std::size_t>(standard)].value = {};
    form.choice(place, label, choices);
  } else if (const auto* text = std::get_if<std::string>(&usual.value)) {
    form.text(place, label, to_qt(*text));
  } else if constexpr (!std::is_same_v<T, std::vector<Marker>>) {
    const double* number = std::get_if<double>(&usual.value);
    const bool whole = std::is_integral_v<T> || std::is_same_v<T, std::optional<int>>;
    const Setting::Slider& slider = setting.slider;
    NumberSpec spec{label,
                    to_qt(setting.unit),
                    help,
                    setting.low,
                    setting.high,
                    number ? *number : 0,
                    whole ? SliderScale::choice : slider.scale};
    if (slider.low < slider.high) {
      spec.low = slider.low;
      spec.high = slider.high;
      form.slider(place, spec);
    } else if (setting.name == "trim") {
      form.interval(place, spec, to_qt(setting.when_unset));
    } else {
      const bool is_unset = !setting.when_unset.empty() && spec.standard == 0;
      form.number(place, spec, is_unset ? to_qt(setting.when_unset) : QString::number(spec.standard));
    }
  }
}

void add_file_rows(Form& form, const SoundPlace& sound) {
  const Place file = sound.place()["file"];
  form.heading("Audio file");
  form.text(file, "File");
  form.button(Glyph::folder, "Choose a file…", "Choose the recording", [&form, file] {
    const QString path = choose_sound_for(file.document(), &form);
    if (path.isEmpty()) return;
    file.set(path.toStdString());
    file.document().commit("File");
  });
  const QString automatic = QString{"Automatic: streamed above %1 s"}.arg(stream_above_seconds);
  form.choice(sound.place()["stream"], "Storage", {{automatic, {}}, {"In memory", false}, {"Streamed", true}});
  add_setting_rows(form, sound.place(), {}, {SettingGroup::loop});
}

}  // namespace

QWidget* source_form(Workspace& workspace, const SoundPlace& sound) {
  auto* form = new Form{workspace, sound.place().document()};
  form->setMaximumWidth(620);
  form->setContentsMargins(0, 6, 0, 0);
  const SoundKind kind = sound.kind();
  const Place source = sound.place()[sound_kind_keys[static_cast<std::size_t>(kind)]];
  if (kind == SoundKind::file) {
    add_file_rows(*form, sound);
  } else if (kind == SoundKind::variations || kind == SoundKind::layers) {
    add_part_rows(*form, source, kind == SoundKind::layers);
  } else {
    add_struck_rows(*form, source, kind);
  }
  return form;
}

QWidget* playback_form(Workspace& workspace, const SoundPlace& sound) {
  auto* form = new Form{workspace, sound.place().document()};
  form->setContentsMargins(2, 6, 6, 4);
  if (sound.is_mres()) {
    for_each_setting([&](const Setting& setting, auto member, auto...) {
      if (setting.group == SettingGroup::loop && setting.name != "loop_crossfade")
        add_setting_row(*form, sound.setting(setting.name), setting, SoundSettings{}.*member);
    });
    return form;
  }
  const SoundKind kind = sound.kind();
  SoundSettings standard;
  if (kind == SoundKind::impact || kind == SoundKind::breakage) standard = default_settings(ImpactSource{});
  if (kind == SoundKind::footstep) standard = default_settings(FootstepSource{});
  using enum SettingGroup;
  add_setting_rows(*form, sound.place(), standard, {level});
  if (kind != SoundKind::file) add_setting_rows(*form, sound.place(), standard, {loop});
  add_setting_rows(*form, sound.place(), standard, {variety, space, mix, shape, time});
  return form;
}

void add_setting_rows(Form& form, const Place& holder, const SoundSettings& standard,
                      std::initializer_list<SettingGroup> groups) {
  for (const SettingGroup group : groups) {
    if (group != SettingGroup::level) form.heading(to_qt(setting_group_names[static_cast<std::size_t>(group)]));
    for_each_setting([&](const Setting& setting, auto member, auto...) {
      if (setting.group == group) add_setting_row(form, holder[setting.name], setting, standard.*member);
    });
    if (group == SettingGroup::mix) form.material(holder["material"], "Made of", "not set");
  }
}

}  // namespace knell::studio
