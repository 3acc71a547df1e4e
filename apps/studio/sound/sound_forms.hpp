#pragma once

#include "document/sound_place.hpp"
#include "widgets/form.hpp"

/// The rows for every kind of sound but ZzFX, and for the settings that all kinds share.
namespace knell::studio {

QWidget* source_form(Workspace& workspace, const SoundPlace& sound);
QWidget* playback_form(Workspace& workspace, const SoundPlace& sound);

/// Rows from the table of settings, for a sound or an emitter. A key is left out where it equals `standard`'s.
void add_setting_rows(Form& form, const Place& holder, const SoundSettings& standard,
                      std::initializer_list<SettingGroup> groups);

}  // namespace knell::studio
