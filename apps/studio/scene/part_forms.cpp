#include "scene/part_forms.hpp"

#include <QCheckBox>

#include "files/dialogs.hpp"
#include "knell/scene.hpp"
#include "scene/scene_parts.hpp"
#include "sound/slot_row.hpp"
#include "sound/sound_forms.hpp"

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
  form.heading("Acoustics");
  const Place switches = scene["acoustics"];
  form.flag(switches["occlusion"], "Walls muffle", "A sound behind a wall is quieter and duller.", true);
  form.flag(switches["paths"], "Ways through doors", "A hidden sound comes round through openings.", true);
  form.flag(switches["reverb"], "Reverb", "Rooms ring, as measured from the geometry.", true);
  form.flag(switches["echoes"], "Echoes", "Near walls answer.", true);
  form.flag(switches["air"], "Air", "Distance dulls a sound.", true);
  form.flag(switches["doppler"], "Doppler", "Motion shifts pitch.", true);
}

void add_position_switch(Form& form, const Place& emitter) {
  auto* spatial = new QCheckBox{"Has a position"};
  spatial->setToolTip("Without one it is not panned or muffled, like music.");
  spatial->setChecked(bool{emitter["position"]});
  QObject::connect(spatial, &QCheckBox::clicked, spatial, [emitter](bool on) {
    emitter["position"].set_unless(on ? Json{emitter.root()["listener"]["position"].point() + Vec3{0, 0, -2}} : Json{},
                                   {});
    // A scene's reader refuses these where they have no meaning.
    for (const char* key : {"velocity", "orbit", "cone", "ride_with_listener", "pan"}) emitter[key].erase();
    emitter.document().commit("Has a position");
  });
  form.wide_row(spatial);
}

void add_emitter_rows(Form& form, const Place& emitter) {
  const SoundSettings own = SoundPlace{emitter["sound"]}.resolved().recipe().make().settings();
  form.text(emitter["name"], "Name");
  form.heading("Sound");
  form.wide_row(new SlotRow{form, emitter["sound"], "sound"});
  add_setting_rows(form, emitter, own, {SettingGroup::level});
  form.number(emitter["start"], {"Start", "s", "When it begins to play.", 0, max_scene_seconds}, "0");
  form.flag(emitter["loop"], "Loop", "It plays until it is stopped.", own.loop);
  add_position_switch(form, emitter);
  if (emitter["position"]) {
    form.point(emitter["position"], "Position");
    form.point(emitter["velocity"], "Velocity");
    add_setting_rows(form, emitter, own, {SettingGroup::space});
  }
  add_setting_rows(form, emitter, own, {SettingGroup::mix});
}

void add_mesh_material_rows(Form& form, const Place& materials) {
  form.heading("By the file's own material names");
  for (const Place& mapped : materials.children()) form.material(mapped, to_qt(mapped.key()), "by its name");
  form.button(Glyph::material, "Add a name…", "Choose a material for the faces that have this name",
              [&form, materials] {
                const Place mapped = materials[ask_for_name(&form, "A material's name in the file", {}).toStdString()];
                if (mapped.key().empty() || mapped) return;
                mapped.set("stone");
                mapped.document().commit("Add a material name");
              });
}

void add_piece_rows(Form& form, const Place& piece, PartKind kind) {
  form.text(piece["name"], "Name");
  form.material(piece["material"], "Material", "default");
  if (kind == PartKind::box) {
    form.point(piece["box"]["min"], "From");
    form.point(piece["box"]["max"], "To");
  } else if (kind == PartKind::body) {
    form.point(piece["position"], "Position");
    form.point(piece["velocity"], "Velocity");
  } else {
    form.text(piece["mesh"], "File");
    form.number(piece["scale"], {"Scale", "", "Metres to one of the file's units.", 1e-4, 1e4}, "1");
    form.choice(piece["up"], "Up axis", {{"Y", {}}, {"Z", "z"}});
    add_mesh_material_rows(form, piece["materials"]);
  }
}

void add_material_rows(Form& form, const Place& material) {
  const MaterialTable table = materials_of(material.document());
  const MaterialTable built_in;
  const std::optional<Material> named = table.find(material["base"].text().toStdString());
  const MaterialDesc& base =
      named ? table[*named] : built_in[built_in.find(material.key()).value_or(Material::standard)];
  const auto slider = [&](const char* key, NumberSpec spec, float standard) {
    spec.standard = as_written(standard);
    form.slider(material[key], spec);
  };
  using enum SliderScale;
  form.material(material["base"], "Based on", "not set");
  form.text(material["caption"], "Caption", to_qt(base.caption));
  form.heading("As a wall");
  form.number(material["absorption"], {"Absorption", "", "The share of energy lost in a bounce."}, "as its base");
  form.number(material["transmission"], {"Transmission", "", "The amplitude that passes through 0.3 m."},
              "as its base");
  slider("scattering", {"Scattering", "", "The share of a bounce that leaves in a random direction."}, base.scattering);
  form.heading("When struck");
  slider("base_hz", {"Pitch", "Hz", "The lowest mode of an object half a metre across.", 20, 8000, 0, octaves},
         base.timbre.base_hz);
  slider("ring", {"Ring", "s", "How long that mode takes to fall 60 dB.", 0.005, 10, 0, squared}, base.timbre.ring);
  slider("damping", {"Damping", "", "How much sooner the higher modes die.", 0, 2}, base.timbre.damping);
  slider("noise", {"Noise", "", "The noise's share of the energy."}, base.timbre.noise);
  slider("noise_hz", {"Noise colour", "Hz", "The noise is low-passed here.", 50, 16000, 0, octaves},
         base.timbre.noise_hz);
  slider("hardness", {"Hardness", "", "A soft material dulls whatever it meets."}, base.timbre.hardness);
  form.button(Glyph::play, "Strike it", "Hear this material", [&form, material] {
    const SoundRecipe struck{SoundDesc{ImpactSource{material.key()}},
                             std::make_shared<MaterialTable>(materials_of(material.document()))};
    form.workspace().preview().play(SoundPlace{material}.id(), struck.make());
  });
  for (const char* key : {"impact", "footstep"}) {
    form.heading(QString{"Recorded %1"}.arg(key));
    form.wide_row(new SlotRow{form, material[key], key});
  }
}

}  // namespace

QWidget* part_form(Workspace& workspace, const Place& part) {
  auto* form = new Form{workspace, part.document()};
  form->setContentsMargins(0, 4, 6, 4);
  switch (const PartKind kind = part_kind(part)) {
    case PartKind::scene:
      add_scene_rows(*form, part);
      break;
    case PartKind::listener:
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
      add_material_rows(*form, part);
      break;
    default:
      add_piece_rows(*form, part, kind);
  }
  return form;
}

QString part_form_shape(const Place& part) {
  QStringList shape{to_qt(part.name()), QString::number(static_cast<int>(part_kind(part))), part["base"].text()};
  for (const Place& holder : {part.root(), part}) {
    for (const Place& material : holder["materials"].children()) shape << to_qt(material.key());
  }
  if (part_kind(part) == PartKind::emitter) {
    const Json* sound = SoundPlace{part["sound"]}.resolved().place().get();
    shape << (sound ? to_qt(write_json(*sound)) : "") << (part["position"] ? "spatial" : "");
  }
  return shape.join('\n');
}

}  // namespace knell::studio
