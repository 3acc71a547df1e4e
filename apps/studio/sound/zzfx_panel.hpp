#pragma once

#include <QWidget>
#include <functional>

#include "document/sound_place.hpp"
#include "widgets/form.hpp"

namespace knell::studio {

/// The presets, and a row for each parameter of a ZzFX sound.
class ZzfxPanel : public QWidget {
 public:
  ZzfxPanel(Workspace& workspace, SoundPlace sound, ZzfxLocks& locks, std::function<void()> locks_changed);

  void apply_preset(ZzfxPreset preset);
  void randomize();
  void mutate();
  void copy_line();
  void paste_line();

 private:
  QLayout* preset_row();
  void add_group(Form& form, ZzfxGroup group);
  void add_parameter(Form& form, std::size_t index);
  void apply(const ZzfxParams& params, const QString& label);

  Workspace& workspace_;
  SoundPlace sound_;
  ZzfxLocks& locks_;
  std::function<void()> locks_changed_;
};

QString preset_title(std::size_t index);

}  // namespace knell::studio
