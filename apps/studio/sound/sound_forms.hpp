#pragma once

#include "document/sound_place.hpp"
#include "widgets/form.hpp"

/// The rows for every kind of sound but ZzFX, and for the settings that all kinds share.
namespace knell::studio {

QWidget* source_form(Workspace& workspace, const SoundPlace& sound);
QWidget* playback_form(Workspace& workspace, const SoundPlace& sound);
/// The selected layer's rows. `added` is told the index of a layer that its buttons add.
QWidget* layer_form(Workspace& workspace, const Place& layer, const std::function<void(std::size_t)>& added);
QWidget* marker_form(Workspace& workspace, const SoundPlace& sound);

/// A body's shape, size, mass and whether it is solid, as an impact or a break holds them.
void add_shape_rows(Form& form, const Place& body);

/// The last two of those rows, which a scene's body has too.
void add_mass_rows(Form& form, const Place& body, double least_kg);

/// Rows from the table of settings, for a sound or an emitter. A key is left out where it equals `standard`'s.
void add_setting_rows(Form& form, const Place& holder, const SoundSettings& standard,
                      std::initializer_list<SettingGroup> groups);

}  // namespace knell::studio
