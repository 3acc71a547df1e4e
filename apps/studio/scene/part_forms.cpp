#include "scene/part_forms.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QDir>
#include <QtMath>

#include "knell/mix_file.hpp"
#include "knell/scene.hpp"
#include "mix/material_form.hpp"
#include "scene/scene_parts.hpp"
#include "sound/slot_row.hpp"
#include "sound/sound_forms.hpp"
#include "widgets/controls.hpp"
#include "widgets/curve_editor.hpp"

namespace knell::studio {
namespace {

void add_scene_rows(Form& form, const Place& scene) {
  form.number(scene["duration"], {"Duration", "s", "How long it plays.", 0.01, max_scene_seconds},
              "until it is silent");
  form.number(scene["seed"], {"Seed", "", "The same seed plays the same.", 0, 1e9, 1, SliderScale::choice}, "1");
  std::vector<Choice> modes{{"stereo", {}}};
  for (const OutputMode mode :
       {OutputMode::mono, OutputMode::binaural, OutputMode::hrtf, OutputMode::surround_5_1, OutputMode::surround_7_1}) {
    modes.push_back({to_qt(name_of(mode)), name_of(mode)});
  }
  form.choice(scene["output"]["mode"], "Output", modes);
  form.changing_choice(scene["mix"], "Mix", [scene] {
    const QDir folder{folder_of(scene.document().path())};
    std::vector<Choice> mixes{{"none", {}}};
    if (const auto mix = nearest_mix_file(to_path(folder.path())); mix && !mix->empty())
      mixes.push_back({path_to_qt(mix->filename()), folder.relativeFilePath(path_to_qt(*mix)).toStdString()});
    return mixes;
  });
  form.heading("Acoustics");
  const Place switches = scene["acoustics"];
  form.flag(switches["occlusion"], "Walls muffle", "A sound behind a wall is quieter and duller.", true);
  form.flag(switches["paths"], "Ways through doors", "A hidden sound comes round through openings.", true);
  form.flag(switches["reverb"], "Reverb", "Rooms ring, as measured from the geometry.", true);
  form.flag(switches["echoes"], "Echoes", "Near walls answer.", true);
  form.flag(switches["air"], "Air", "Distance dulls a sound.", true);
  form.flag(switches["doppler"], "Doppler", "Motion shifts pitch.", true);
}

void add_name_row(Form& form, const Place& part) {
  auto* field = new TextField{"Name", [named = part, &form](const QString& typed) mutable {
                                if (!typed.trimmed().isEmpty())
                                  form.workspace().check(rename_part(named, typed.trimmed()));
                                named.document().commit("Name");
                              }};
  field->setPlaceholderText(part_title(part));
  form.row("Name", field);
  form.follow([field, part] { field->show_text(part["name"].text()); });
}

void add_corner_rows(Form& form, const Place& part) {
  form.point(corners_place(part)["min"], "From");
  form.point(corners_place(part)["max"], "To");
}

void add_line_rows(Form& form, const Place& line) {
  const std::vector<Place> points = line.children();
  for (const Place& point : points) form.point(point, QString{"Point %1"}.arg(*point.index() + 1));
  if (points.size() < 2) return;
  form.button(Glyph::add, "Add a point", "Carry the line on from its end", [line, last = points.size() - 1] {
    line.append(rounded(lerp(line.item(last - 1).point(), line.item(last).point(), 1.5F)));
    line.document().commit("Add a point");
  });
  if (points.size() == 2) return;
  form.button(Glyph::clear, "Remove the last point", {}, [last = points.back()] {
    last.erase();
    last.document().commit("Remove a point");
  });
}

void add_position_switch(Form& form, const Place& emitter) {
  auto* spatial = new QCheckBox{"Has a position"};
  spatial->setToolTip("Without one it is not panned or muffled, like music.");
  spatial->setChecked(bool{emitter["position"]});
  QObject::connect(spatial, &QCheckBox::clicked, spatial, [emitter](bool on) {
    emitter["position"].set_unless(
        on ? Json{first_listener(emitter.document())["position"].point() + Vec3{0, 0, -2}} : Json{}, {});
    // A scene's reader refuses these where they have no meaning.
    for (const char* key : {"velocity", "orbit", "cone", "ride_with_listener", "pan"}) emitter[key].erase();
    emitter.document().commit("Has a position");
  });
  form.wide_row(spatial);
}

void add_emitter_rows(Form& form, const Place& emitter) {
  const Sound sound = SoundPlace{emitter["sound"]}.resolved().recipe().make();
  const SoundSettings& own = sound.settings();
  add_name_row(form, emitter);
  form.heading("Sound");
  form.wide_row(new SlotRow{form, emitter["sound"], "sound"});
  add_setting_rows(form, emitter, own, {SettingGroup::level});
  ParameterBar::Ranges parameters;
  parameters.add(sound);
  for (const char* measured : {"distance", "speed", "indoors"}) parameters.remove(measured);
  for (const QString& name : parameters.keys())
    form.number(emitter["parameters"][name.toStdString()], {name, "", "This parameter's first value.", -1e9, 1e9}, "0");
  form.number(emitter["start"], {"Start", "s", "When it begins to play.", 0, max_scene_seconds}, "0");
  form.number(emitter["every"], {"Every", "s", "It plays again this often.", shortest_repeat, max_scene_seconds},
              "once");
  form.flag(emitter["loop"], "Loop", "It plays until it is stopped.", own.loop);
  if (emitter["along"]) {
    add_line_rows(form, emitter["along"]);
  } else if (emitter["within"]) {
    add_corner_rows(form, emitter);
  } else {
    add_position_switch(form, emitter);
  }
  if (emitter["position"]) {
    form.point(emitter["position"], "Position");
    form.point(emitter["velocity"], "Velocity");
  }
  if (position_of(emitter)) add_setting_rows(form, emitter, own, {SettingGroup::space});
  add_setting_rows(form, emitter, own, {SettingGroup::mix});
}

void add_mesh_rows(Form& form, const Place& mesh) {
  form.text(mesh["mesh"], "File");
  form.choice(mesh["up"], "Up axis", {{"Y is up", {}}, {"Z is up", "z"}});
  form.number(mesh["scale"], {"Scale", "", "Metres to one of the file's units.", 1e-4, 1e4}, "1");
  form.point(mesh["position"], "Position");
  form.number(mesh["turn"], {"Turn", "°", "Anticlockwise from above, about its origin.", -360, 360}, "0");
  form.button(Glyph::listener, "Stand the listener in it", "On a floor with room around", [&form, mesh] {
    const Space::Up up = mesh["up"].text().toLower() == u"z" ? Space::Up::z : Space::Up::y;
    const Result<Scene> level = load_level(to_path(SoundPlace{mesh["mesh"]}.file()), up);
    if (!form.workspace().check(level)) return;
    const Vec3 ears{0, 1.7F, 0}, feet = (level->listener.position - ears) * static_cast<float>(mesh["scale"].number(1));
    const auto turn = static_cast<float>(qDegreesToRadians(mesh["turn"].number()));
    first_listener(mesh.document())["position"].set(
        rounded(Placement::turned({0, 1, 0}, turn, *position_of(mesh)).apply(feet) + ears));
    mesh.document().commit("Move the listener");
  });
}

void add_box_rows(Form& form, const Place& box) {
  if (const QString name = part_title(box); name.contains(group_mark)) {
    const QString group = name.section(group_mark, 0, 0);
    form.button(Glyph::material, "Use for all of " + group, "Give its other pieces this material", [box, group] {
      for (const Place& piece : box.parent().children()) {
        if (part_title(piece).startsWith(group + group_mark))
          piece["material"].set_unless(box["material"].text().toStdString(), "");
      }
      box.document().commit("Material of " + group);
    });
    form.button(Glyph::trash, "Remove all of " + group, "With any wall of its own that another room shares",
                [box, group] {
                  for (std::size_t index = box.parent().children().size(); index-- > 0;) {
                    if (const Place piece = box.parent().item(index); part_title(piece).startsWith(group + group_mark))
                      remove_part(piece);
                  }
                  box.document().commit("Remove " + group);
                });
  }
  add_corner_rows(form, box);
}

void add_body_rows(Form& form, const Place& body) {
  form.point(body["position"], "Position");
  form.point(body["velocity"], "Velocity");
  form.number(body["start"], {"Start", "s", "When it is let go.", 0, max_scene_seconds}, "0");
  form.number(body["breaks"], {"Breaks above", "m/s", "It shatters in a faster hit.", 0, 1000}, "never");
  if (body["box"]) {
    form.point(body["box"], "Size");
  } else {
    form.number(body["sphere"], {"Radius", "m", "Across the outside.", 0.001, 1000}, {});
  }
  form.button(Glyph::dice, body["box"] ? "Make it a ball" : "Make it a box", {}, [body] {
    const bool was_box = bool{body["box"]};
    body[was_box ? "box" : "sphere"].erase();
    body[was_box ? "sphere" : "box"].set(was_box ? Json{0.25} : Json{Vec3{0.5F, 0.5F, 0.5F}});
    body.document().commit("Shape");
  });
  add_mass_rows(form, body, 0.001);
}

void add_piece_rows(Form& form, const Place& piece) {
  const PartKind kind = part_kind(piece);
  add_name_row(form, piece);
  form.material(piece["material"], "Material", "default");
  if (const Place door = piece["door"]) {
    form.flag(door["open"], "Open", "As it stands at the start, and in Listen.");
    form.point(door["by"], "Slides by");
    form.number(door["over"], {"Takes", "s", "To open or shut.", 0, 60}, "0.5");
  }
  if (kind == PartKind::box) add_box_rows(form, piece);
  if (kind == PartKind::body) add_body_rows(form, piece);
  if (kind == PartKind::mesh) add_mesh_rows(form, piece);
}

}  // namespace

QWidget* part_form(Workspace& workspace, const Place& part) {
  auto* form = new Form{workspace, part.document()};
  form->setContentsMargins(0, 4, 6, 4);
  switch (part_kind(part)) {
    case PartKind::scene:
      add_scene_rows(*form, part);
      break;
    case PartKind::listener:
      if (part.index()) add_name_row(*form, part);
      form->point(part["position"], "Position");
      form->point(part["forward"], "Facing", {0, 0, -1});
      break;
    case PartKind::emitter:
      add_emitter_rows(*form, part);
      break;
    case PartKind::sound:
      form->wide_row(new SlotRow{*form, part, "sound"});
      break;
    case PartKind::material:
      form->wide_row(material_audition(workspace, part.document(), [part] { return part.key(); }));
      add_material_rows(*form, part);
      break;
    default:
      add_piece_rows(*form, part);
  }
  return form;
}

QWidget* mesh_names_form(Workspace& workspace, const Place& mesh, const MeshNames& names) {
  auto* form = new Form{workspace, mesh.document()};
  form->setContentsMargins(0, 4, 6, 4);
  if (!names.guesses.empty()) form->heading("The file's own materials");
  const MaterialTable table = materials_of(mesh.document());
  for (const auto& [name, guess] : names.guesses.asKeyValueRange()) {
    // Not a `choice()`, since null is one of the answers.
    QComboBox* box = steady_combo_box(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setToolTip(plain_tip(name));
    box->addItems({guess, "left out"});
    for (const MaterialDesc& each : table.all()) box->addItem(to_qt(each.name));
    const Place mapped = mesh["materials"][name.toStdString()];
    QObject::connect(box, &QComboBox::activated, box, [mapped, box](int index) {
      index == 0 ? mapped.erase() : mapped.set(index == 1 ? Json{} : box->currentText().toStdString());
      mapped.document().commit(box->accessibleName());
    });
    form->row(form->fontMetrics().elidedText(name, Qt::ElideLeft, 120), box);
    form->follow([mapped, box] {
      box->setCurrentIndex(!mapped ? 0 : std::max(box->findText(mapped.text(), Qt::MatchFixedString), 1));
    });
  }
  return form;
}

QString part_form_shape(const Place& part) {
  QStringList shape{to_qt(part.name()), QString::number(static_cast<int>(part_kind(part))), part["base"].text()};
  for (const Place& material : part.root()["materials"].children()) shape << to_qt(material.key());
  for (const char* key : {"door", "within", "box"}) shape << (part[key] ? key : "");
  shape << QString::number(part["along"].children().size()) << part_title(part).section(group_mark, -2, -2);
  if (part_kind(part) == PartKind::emitter) {
    const Json* sound = SoundPlace{part["sound"]}.resolved().place().get();
    shape << (sound ? to_qt(write_json(*sound)) : "") << (part["position"] ? "spatial" : "");
  }
  return shape.join('\n');
}

}  // namespace knell::studio
