#include "sound/sound_forms.hpp"

#include "knell/impact.hpp"
#include "knell/scene.hpp"
#include "sound/slot_row.hpp"

namespace knell::studio {
namespace {

void add_struck_rows(Form& form, const Place& source, bool is_impact) {
  const ImpactSource standard;
  form.heading(is_impact ? "Impact" : "Footstep");
  form.material(source["material"], is_impact ? "Material" : "Ground", to_qt(standard.material));
  form.slider(source["strength"],
              {"Strength", "", "Harder is louder and brighter.", 0, 1, as_written(standard.strength)});
  if (is_impact) {
    form.slider(source["size"], {"Size", "×", "Twice the size rings an octave lower. 1 is about half a metre across.",
                                 as_written(min_object_size), max_object_size, standard.size, SliderScale::squared});
  }
  form.slider(source["seed"], {"Seed", "", "Each seed is a slightly different object.", 0, 199,
                               static_cast<double>(standard.seed), SliderScale::choice});
}

void add_variation_rows(Form& form, const Place& list) {
  form.heading("Variations: each play picks one, never the same twice running");
  int number = 0;
  for (const Place& choice : list.children()) {
    const QString label = QString::number(++number);
    form.row(label, new SlotRow{form, choice, "variation " + label});
  }
  const auto add = [list](Json sound) {
    list.append(std::move(sound));
    list.document().commit("Add a variation");
  };
  form.button(Glyph::folder, "Add a file…", "Add a sound or audio file", [&form, list, add] {
    if (const QString path = choose_sound_for(list.document(), &form); !path.isEmpty()) add(path.toStdString());
  });
  form.button(Glyph::add, "Add a ZzFX sound", "Add an inline sound",
              [&form, add] { add(fresh_sound(form.workspace())); });
}

void add_loop_rows(Form& form, const SoundPlace& sound) {
  form.flag(sound.setting("loop"), "Loop", "Play round and round between the loop points.");
  const QString help = "Drag it on the waveform, too. Empty for the sound's own.";
  form.number(sound.setting("loop_start"), {"Loop start", "s", help, 0, max_scene_seconds}, "its own");
  form.number(sound.setting("loop_end"), {"Loop end", "s", help, 0, max_scene_seconds}, "its own");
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
  form.heading("Looping");
  add_loop_rows(form, sound);
}

void add_variety_rows(Form& form, const Place& sound) {
  using enum SliderScale;
  form.heading("From play to play");
  form.slider(sound["pitch_randomness"],
              {"Pitch ±", "", "Each play moves the pitch by up to this share.", 0, 1, 0, squared});
  form.slider(sound["volume_randomness"],
              {"Level ±", "", "Each play moves the gain by up to this share.", 0, 1, 0, squared});
  form.number(sound["max_copies"], {"Most at once", "", "One more stops the oldest.", 0, 4096, 0, choice}, "no limit");
  form.number(sound["min_gap"], {"Least gap", "s", "A play sooner than this after the last is ignored.", 0, 3600},
              "none");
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
    add_struck_rows(*form, source, kind == SoundKind::impact);
  }
  return form;
}

QWidget* playback_form(Workspace& workspace, const SoundPlace& sound) {
  auto* form = new Form{workspace, sound.place().document()};
  form->setContentsMargins(2, 6, 6, 4);
  if (sound.is_mres()) {
    add_loop_rows(*form, sound);
    return form;
  }
  const SoundKind kind = sound.kind();
  SoundSettings standard;
  if (kind == SoundKind::impact) standard = default_settings(ImpactSource{});
  if (kind == SoundKind::footstep) standard = default_settings(FootstepSource{});
  add_level_rows(*form, sound.place(), standard);
  if (kind != SoundKind::file) add_loop_rows(*form, sound);
  add_variety_rows(*form, sound.place());
  add_range_rows(*form, sound.place(), standard);
  form->flag(sound.place()["doppler"], "Doppler", "Motion shifts its pitch.", standard.doppler);
  add_mix_rows(*form, sound.place(), standard);
  return form;
}

void add_level_rows(Form& form, const Place& holder, const SoundSettings& standard) {
  form.slider(holder["volume_db"], {"Level", "dB", "How loud it plays.", -60, 12, as_written(standard.volume_db)});
  form.slider(holder["pitch"], {"Pitch", "×", "2 plays an octave higher, in half the time.", 0.1, 4,
                                as_written(standard.pitch), SliderScale::squared});
}

void add_range_rows(Form& form, const Place& holder, const SoundSettings& standard) {
  form.heading("In space");
  const auto metres = [&](std::string_view key, const char* label, const char* help, double low, float usual) {
    form.number(holder[key], {label, "m", help, low, max_scene_distance}, QString::number(usual));
  };
  metres("min_distance", "Near range", "It is at full level within this.", 0.01, standard.min_distance);
  metres("max_distance", "Far range", "It is silent beyond this.", 0.01, standard.max_distance);
  std::vector<Choice> falloffs;
  falloffs.reserve(falloff_names.size());
  for (const std::string_view name : falloff_names) falloffs.push_back({to_qt(name), name});
  falloffs[static_cast<std::size_t>(standard.falloff)].value = {};
  form.choice(holder["falloff"], "Falloff", falloffs);
  metres("radius", "Radius", "It widens to both ears as the listener nears this.", 0, standard.radius);
  form.slider(holder["reverb_send"],
              {"Reverb", "", "How much of it reaches the room.", 0, 2, as_written(standard.reverb_send)});
}

void add_mix_rows(Form& form, const Place& holder, const SoundSettings& standard) {
  form.heading("Mix and captions");
  form.text(holder["category"], "Category", to_qt(standard.category.name()));
  form.number(holder["priority"], {"Priority", "", "Higher wins a voice.", -1000, 1000, 0, SliderScale::choice},
              "by category");
  form.material(holder["material"], "Made of", "not set");
  form.text(holder["caption"], "Caption", to_qt(standard.caption));
}

}  // namespace knell::studio
