#pragma once

#include <QWidget>

#include "document/sound_place.hpp"
#include "widgets/form.hpp"

namespace knell::studio {

/// A place that holds a sound, with Play / Stop, Edit, Load, New and Clear.
class SlotRow : public QWidget {
 public:
  /// `label` ends each button's name: "Edit sound".
  SlotRow(Form& form, const Place& place, const QString& label);

 private:
  void edit();
  void load();
  void put(Json sound, const QString& verb);
  QString summary() const;

  Workspace& workspace_;
  SoundPlace sound_;
  QString label_;
};

/// Asks for a sound or audio file, and gives its path as `document` would write it. Empty if none was chosen.
QString choose_sound_for(const Document& document, QWidget* parent);
/// A ZzFX sound to start from, as it stands inline.
Json fresh_sound(Workspace& workspace);

}  // namespace knell::studio
