#include "sound/sound_forms.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QToolButton>

#include "knell/impact.hpp"
#include "knell/internal/setting_json.hpp"
#include "sound/slot_row.hpp"
#include "widgets/controls.hpp"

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
    add_shape_rows(form, source);
    if (kind == SoundKind::breakage) {
      form.slider(source["pieces"], {"Pieces", "", "The large ones. Each brings a shower of small ones.", 1, 64,
                                     static_cast<double>(BreakSource{}.pieces), SliderScale::choice});
    }
  } else {
    form.choice(source["shoe"], "Shoe", {{"Boot", {}}, {"Bare", "bare"}, {"Soft", "soft"}, {"Hard", "hard"}});
    form.slider(source["weight"], {"Weight", "kg", "Heavier is louder, lower and slower.", 1, 1000, Walker{}.weight,
                                   SliderScale::squared});
  }
  form.slider(source["seed"], {"Seed",
                               "",
                               "Each seed is a different take.",
                               0,
                               199,
                               static_cast<double>(standard.seed),
                               SliderScale::choice,
                               {},
                               Interval{0, UINT32_MAX}});
}

/// `part` is "layer" or "variation".
QWidget* adding_buttons(Form& form, const Place& list, const QString& part,
                        const std::function<void(std::size_t)>& added) {
  const auto add = [list, part, added](Json sound) {
    const std::size_t index = *list.append(std::move(sound)).index();
    list.document().commit("Add a " + part);
    if (added) added(index);
  };
  return widget_of(row_of({
      text_button(icon(Glyph::folder), "Add a file…", "Add a sound or audio file as a " + part,
                  [&form, list, add] {
                    const QString path = choose_sound_for(list.document(), &form);
                    if (!path.isEmpty()) add(path.toStdString());
                  }),
      text_button(icon(Glyph::add), "Add a ZzFX sound", "Add an inline sound as a " + part,
                  [&form, add] { add(fresh_sound(form.workspace())); }),
      nullptr,
  }));
}

void add_variation_rows(Form& form, const Place& list) {
  form.heading("Variations: each play picks one, never the same twice running");
  form.wide_row(adding_buttons(form, list, "variation", {}));
  int number = 0;
  for (const Place& choice : list.children()) {
    const QString label = QString::number(++number);
    form.row(label, new SlotRow{form, choice, "variation " + label});
  }
}

void add_number_row(Form& form, const Place& place, const Setting& setting, const Json& usual, bool whole) {
  const double* number = std::get_if<double>(&usual.value);
  NumberSpec spec = NumberSpec::of(setting, number ? *number : 0);
  if (whole) spec.scale = SliderScale::choice;
  const bool is_unset = !setting.when_unset.empty() && spec.standard == 0;
  const QString when_empty = is_unset ? to_qt(setting.when_unset) : QString::number(spec.standard);
  if (setting.slider.low < setting.slider.high) {
    form.slider(place, spec);
  } else if (setting.name == "trim" || setting.name == "repeat") {
    form.interval(place, spec, setting.name == "trim" ? "its start" : when_empty, setting.name == "repeat");
  } else {
    form.number(place, spec, when_empty);
  }
  if (!setting.curves) return;
  if (setting.unit == "Hz") std::tie(spec.low, spec.high, spec.scale) = std::tuple{20, 20000, SliderScale::octaves};
  if (setting.unit == "s") std::tie(spec.high, spec.scale) = std::tuple{4, SliderScale::squared};
  form.curved(place, spec, setting.curve_kind);
}

/// `place` holds the setting, and leaves it out where it equals `standard`.
template <class T>
void add_setting_row(Form& form, const Place& place, const Setting& setting, const T& standard) {
  const QString label = to_qt(setting.label);
  if constexpr (std::is_same_v<T, bool>) {
    form.flag(place, label, to_qt(setting.help), standard);
  } else if constexpr (std::is_same_v<T, Falloff>) {
    std::vector<Choice> choices;
    choices.reserve(falloff_names.size());
    for (const std::string_view name : falloff_names) choices.push_back({to_qt(name), name});
    choices[static_cast<std::size_t>(standard)].value = {};
    form.choice(place, label, choices);
  } else if constexpr (std::is_same_v<T, Category>) {
    form.category(place, label, standard);
  } else if constexpr (std::is_same_v<T, std::string>) {
    form.text(place, label, to_qt(standard));
  } else if constexpr (!std::is_same_v<T, std::vector<Marker>>) {
    add_number_row(form, place, setting, setting_json(standard),
                   std::is_integral_v<T> || std::is_same_v<T, std::optional<int>>);
  }
}

void add_rows_where(Form& form, const std::function<std::optional<Place>(const Setting&)>& place_of,
                    const SoundSettings& standard) {
  for_each_setting([&](const Setting& setting, auto member, auto...) {
    if (const std::optional<Place> place = place_of(setting)) add_setting_row(form, *place, setting, standard.*member);
  });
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
  add_setting_rows(form, sound.place(), {}, {SettingGroup::loop, SettingGroup::time});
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
  } else if (kind == SoundKind::variations) {
    add_variation_rows(*form, source);
  } else {
    add_struck_rows(*form, source, kind);
  }
  return form;
}

QWidget* playback_form(Workspace& workspace, const SoundPlace& sound) {
  auto* form = new Form{workspace, sound.place().document()};
  form->setContentsMargins(2, 6, 6, 4);
  if (sound.is_mres()) {
    add_rows_where(*form,
                   [&sound](const Setting& setting) {
                     const bool is_held = setting.group == SettingGroup::loop && setting.name != "loop_crossfade";
                     return is_held ? std::optional{sound.setting(setting.name)} : std::nullopt;
                   },
                   {});
    return form;
  }
  const SoundKind kind = sound.kind();
  SoundSettings standard;
  if (kind == SoundKind::impact || kind == SoundKind::breakage) standard = default_settings(ImpactSource{});
  if (kind == SoundKind::footstep) standard = default_settings(FootstepSource{});
  using enum SettingGroup;
  add_setting_rows(*form, sound.place(), standard, {level});
  add_setting_rows(*form, sound.place(), standard, {mix, variety});
  if (kind != SoundKind::file) add_setting_rows(*form, sound.place(), standard, {time, loop});
  add_setting_rows(*form, sound.place(), standard, {shape, space});
  return form;
}

QWidget* layer_form(Workspace& workspace, const Place& layer, const std::function<void(std::size_t)>& added) {
  auto* form = new Form{workspace, layer.document()};
  form->setContentsMargins(0, 6, 6, 0);
  form->wide_row(adding_buttons(*form, layer.parent(), "layer", added));
  if (!layer) return form;
  const QString name = QString{"ayer %1"}.arg(*layer.index() + 1);
  form->row('L' + name, new SlotRow{*form, layer, 'l' + name});
  SoundSettings inherited;
  if (const SoundPlace file{layer["file"]}; file.is_sound_file()) {
    if (const Result<SoundDesc> desc = SoundRecipe::of_file(file.file()).desc) inherited = desc->settings;
  }
  using Keys = std::vector<std::string_view>;
  auto* columns = new Columns;
  for (const Keys& keys :
       {Keys{"volume_db", "pitch", "blend", "reverb_send", "low_pass", "high_pass", "pitch_randomness",
             "volume_randomness"},
        Keys{"delay", "trim", "fade_in", "fade_out", "repeat", "on_release", "loop", "loop_crossfade"}}) {
    auto* column = new Form{workspace, layer.document()};
    column->set_prefix("Layer");
    for (const std::string_view key : keys) {
      add_rows_where(
          *column,
          [&](const Setting& setting) { return setting.name == key ? std::optional{layer[key]} : std::nullopt; },
          inherited);
    }
    columns->add(column, 1);
  }
  columns->setContentsMargins(0, 6, 0, 0);
  form->wide_row(columns);
  return form;
}

QWidget* marker_form(Workspace& workspace, const SoundPlace& sound) {
  auto* holder = new Rebuilt;
  const Place list = sound.setting("markers");
  const auto build = [&workspace, list] {
    constexpr std::size_t most_rows = 200;
    auto* form = new Form{workspace, list.document()};
    form->setContentsMargins(2, 6, 6, 4);
    if (list.children().empty()) form->wide_row(qt::plain_label("None yet. The flag button, or M, adds one."));
    for (const Place& marker : list.children()) {
      if (marker.index() == most_rows) break;
      const QString name = QString{"Marker %1"}.arg(*marker.index() + 1);
      form->set_prefix(name);
      form->heading(name, [list, marker] {
        marker.erase();
        if (list.children().empty()) list.erase();
      });
      form->number(marker["time"], {"Time", "s", "In the recording, whatever its trim.", 0, Setting::unlimited}, "0");
      form->text(marker["name"], "Name", "for the game's code");
      form->text(marker["caption"], "Caption", "a subtitle, until the next");
    }
    return form;
  };
  const auto follow = [holder, list, build] { holder->show_shape(QString::number(list.children().size()), build); };
  follow();
  QObject::connect(&list.document(), &Document::changed, holder, follow);
  QObject::connect(&list.document(), &Document::committing, holder, [list] {
    // A marker must have a time, and words even if they are empty.
    for (const Place& marker : list.children()) {
      if (!marker["time"]) marker["time"].set(0);
      if (!marker["name"] && !marker["caption"]) marker["caption"].set("");
    }
  });
  return holder;
}

void add_shape_rows(Form& form, const Place& body) {
  const Place box = body["box"], sphere = body["sphere"];
  QComboBox* shape = steady_combo_box("Shape");
  shape->addItems({"As usual for its material", "Box, bar or plate", "Sphere"});
  QObject::connect(shape, &QComboBox::activated, shape, [box, sphere](int index) {
    if ((index == 1) != bool{box}) box.set_unless(index == 1 ? Json{Vec3{0.5F, 0.3F, 0.2F}} : Json{}, {});
    if ((index == 2) != bool{sphere}) sphere.set_unless(index == 2 ? Json{0.15} : Json{}, {});
    box.document().commit("Shape");
  });
  form.row("Shape", shape);
  form.follow([shape, box, sphere] { shape->setCurrentIndex(box ? 1 : sphere ? 2 : 0); });
  NumberSpec side{
      "Radius", "m", "Across the outside.", 0.001, 4, 0.15, SliderScale::squared, {}, Interval{0.0001, 1000}};
  for (const auto& [label, length] :
       {std::pair{"Radius", sphere}, {"Length", box.item(0)}, {"Height", box.item(1)}, {"Depth", box.item(2)}}) {
    const Place held = length;
    side.label = label;
    form.slider(side, [held] { return held.number(); }, [held](double metres) { held.set(metres); });
    form.show_row_if([held] { return bool{held}; });
  }
  form.slider(body["size"],
              {"Size", "×", "Twice the size rings an octave lower. 1 is the shape as given, or about half a metre.",
               as_written(min_object_size), max_object_size, 1, SliderScale::squared});
  add_mass_rows(form, body, 1e-6);
}

void add_mass_rows(Form& form, const Place& body, double least_kg) {
  form.choice(body["solid"], "Inside", {{"By its mass, or as usual", {}}, {"Solid", true}, {"Hollow", false}});
  form.number(body["mass"], {"Mass", "kg", "Too little for a solid makes it hollow.", least_kg, 1e7}, "by its shape");
}

void add_setting_rows(Form& form, const Place& holder, const SoundSettings& standard,
                      std::initializer_list<SettingGroup> groups) {
  for (const SettingGroup group : groups) {
    if (group != SettingGroup::level) form.heading(to_qt(setting_group_names[static_cast<std::size_t>(group)]));
    add_rows_where(
        form,
        [&](const Setting& setting) {
          return setting.group == group ? std::optional{holder[setting.name]} : std::nullopt;
        },
        standard);
    if (group == SettingGroup::mix) form.material(holder["material"], "Made of", "not set");
  }
}

}  // namespace knell::studio
