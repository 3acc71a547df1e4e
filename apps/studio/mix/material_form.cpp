#include "mix/material_form.hpp"

#include <QHBoxLayout>
#include <QToolButton>

#include "knell/impact.hpp"
#include "knell/internal/material_numbers.hpp"
#include "knell/physics.hpp"
#include "sound/slot_row.hpp"
#include "sound/sound_forms.hpp"
#include "widgets/controls.hpp"

namespace knell::studio {
namespace {

/// A body that rolls to rest on stone, as the engine's physics would play it.
Sound rolling(const MaterialDesc& material, const ImpactSource& body) {
  constexpr int steps = 150;
  constexpr std::size_t frames = 800;
  Engine engine{{.mode = OutputMode::mono, .voices = 16, .emitters = 64}};
  const Shape shape = body.sphere ? Shape::sphere(*body.sphere * body.size, body.solid)
                      : body.box  ? Shape::box(*body.box * body.size, body.solid)
                                  : Shape::sphere(body.size / 4, body.solid);
  const ContactBody roller{.id = 1,
                           .material = engine.set_material(material),
                           .mass = body.mass.value_or(usual_mass(material, shape)),
                           .shape = shape};
  Samples heard{1, engine.rate(), std::vector<float>((steps + 20) * frames)};
  for (int step = 0; step < steps + 20; ++step) {
    const float speed = (1 + 4 * body.strength) * static_cast<float>(steps - step) / steps;
    if (speed > 0) {
      engine.physics().report(Contact{.a = roller,
                                      .b = {.id = 2, .material = Material::stone},
                                      .point = {0, 0, -1},
                                      .normal = {0, 1, 0},
                                      .travel = Vec3{speed, 0, 0}});
    }
    engine.update(static_cast<double>(frames) / heard.rate);
    engine.render(std::span{heard.interleaved}.subspan(static_cast<std::size_t>(step) * frames, frames), 1);
  }
  return Sound::from_samples(std::move(heard), {.category = Category::impacts});
}

Sound walking(const std::string& ground, std::uint32_t seed, const MaterialTable& table) {
  LayersSource walk;
  for (std::uint32_t step = 0; step < 4; ++step) {
    walk.layers.push_back({FootstepSource{.material = ground, .seed = seed + step}});
    walk.layers.back().settings.delay = 0.52 * step;
  }
  return make_sound({walk}, {.materials = &table});
}

enum class Use : std::uint8_t { hit, walk, roll, breakage };

Sound sound_of(Use use, const ImpactSource& body, const MaterialTable& table) {
  if (use == Use::walk) return walking(body.material, body.seed, table);
  if (use == Use::roll) return rolling(table[*table.find(body.material)], body);
  const BreakSource broken{body.material, body.strength, body.size, body.seed,
                           body.box,      body.sphere,   body.mass, body.solid};
  return make_sound(use == Use::hit ? SoundDesc{body} : SoundDesc{broken}, {.materials = &table});
}

}  // namespace

QWidget* material_audition(Workspace& workspace, Document& document, const std::function<std::string()>& name) {
  // The shape belongs to no file, so its rows edit a document of their own.
  auto* trial = new Document{"trial.sound.json", R"({"format": 1, "impact": {}})"};
  auto* form = new Form{workspace, *trial};
  struct Take {
    Use use = Use::hit;
    std::uint32_t seed = 0;
  };
  const auto last = std::make_shared<Take>();
  const auto play = [&workspace, &document, trial, name, last](Use use) {
    last->use = use;
    const Result<SoundDesc> desc = SoundPlace{Place{*trial}}.read();
    const MaterialTable table = materials_of(document);
    if (!workspace.check(desc) || !table.find(name())) return;
    ImpactSource body = std::get<ImpactSource>(desc->source);
    body.material = name();
    body.seed = ++last->seed;
    workspace.preview().play(document.path() + "#material", sound_of(use, body, table));
  };
  for (Document* edited : {&document, trial}) {
    if (edited->is_scene()) continue;  // Editing a scene is silent, and must not end Listen.
    QObject::connect(edited, &Document::committed, form, [&workspace, form, play, last] {
      if (form->isVisible() && workspace.auto_play()) play(last->use);
    });
  }
  QHBoxLayout* buttons = row_of({}, 3);
  for (const auto& [use, verb] :
       {std::pair{Use::hit, "Hit"}, {Use::walk, "Walk"}, {Use::roll, "Roll"}, {Use::breakage, "Break"}})
    buttons->addWidget(text_button(icon(Glyph::play), verb, "Hear this material", [play, own = use] { play(own); }));
  buttons->addStretch();
  form->heading("Hear it");
  form->wide_row(widget_of(buttons));
  const Place body = Place{*trial}["impact"];
  form->slider(body["strength"],
               {"Strength", "", "Harder is louder and brighter.", 0, 1, as_written(ImpactSource{}.strength)});
  add_shape_rows(*form, body);
  trial->setParent(form);  // Last, so that it outlives the rows.
  return form;
}

void add_material_rows(Form& form, const Place& material) {
  const MaterialTable table = materials_of(material.document());
  const MaterialTable built_in;
  const std::optional<Material> named = table.find(material["base"].text().toStdString());
  const MaterialDesc& base =
      named ? table[*named] : built_in[built_in.find(material.key()).value_or(Material::standard)];
  const auto slider = [&](std::string_view key, NumberSpec spec) {
    const auto look_in = [&](const auto& numbers, const auto& part) {
      for (const auto& number : numbers) {
        if (number.name != key) continue;
        spec.low = as_written(number.low);
        spec.high = as_written(number.high);
        spec.standard = as_written(part.*number.field);
      }
    };
    look_in(material_numbers, base);
    look_in(timbre_numbers, base.timbre);
    form.slider(material[key], spec);
  };
  // A base must come first in the file.
  std::vector<Choice> bases{{"not set", {}}};
  for (const MaterialDesc& each : built_in.all()) bases.push_back({to_qt(each.name), each.name});
  for (const Place& earlier : material.parent().children()) {
    if (earlier == material) break;
    if (!built_in.find(earlier.key())) bases.push_back({to_qt(earlier.key()), earlier.key()});
  }
  using enum SliderScale;
  form.heading(to_qt(material.key()));
  form.choice(material["base"], "Based on", bases);
  form.text(material["caption"], "Caption",
            to_qt(table[table.find(material.key()).value_or(Material::standard)].caption));
  form.heading("When struck");
  slider(
      "base_hz",
      {.label = "Pitch", .unit = "Hz", .help = "The lowest mode of an object half a metre across.", .scale = octaves});
  slider("ring", {.label = "Ring", .unit = "s", .help = "How long that mode takes to fall 60 dB.", .scale = squared});
  slider("damping", {"Damping", "", "How much sooner the higher modes die."});
  slider("noise", {"Noise", "", "The noise's share of the energy."});
  slider("noise_hz",
         {.label = "Noise colour", .unit = "Hz", .help = "The noise is low-passed here.", .scale = octaves});
  slider("hardness", {"Hardness", "", "A soft material dulls whatever it meets."});
  slider("level", {"Peak", "", "Of the hardest hit."});
  slider("density", {.label = "Density", .help = "In kg/m³. Heavier rings lower.", .scale = squared});
  form.heading("As a wall");
  form.number(material["absorption"], {"Absorption", "", "The share of energy lost in a bounce."}, "as its base");
  form.number(material["transmission"], {"Transmission", "", "The amplitude that passes through 0.3 m."},
              "as its base");
  slider("scattering", {"Scattering", "", "The share of a bounce that leaves in a random direction."});
  for (const char* key : {"impact", "footstep"}) {
    form.heading(QString{"Recorded %1"}.arg(key));
    form.wide_row(new SlotRow{form, material[key], key});
  }
}

}  // namespace knell::studio
