#pragma once

#include "document/sound_place.hpp"
#include "widgets/form.hpp"

/// The rows for every kind of sound but ZzFX, and for the settings that all kinds share.
namespace knell::studio {

QWidget* source_form(Workspace& workspace, const SoundPlace& sound);
QWidget* playback_form(Workspace& workspace, const SoundPlace& sound);

// Keys that an emitter has too. A key is left out where it equals `standard`'s.

void add_level_rows(Form& form, const Place& holder, const SoundSettings& standard);
void add_range_rows(Form& form, const Place& holder, const SoundSettings& standard);
void add_mix_rows(Form& form, const Place& holder, const SoundSettings& standard);

}  // namespace knell::studio
