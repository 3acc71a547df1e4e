#include "sound/slot_row.hpp"

#include <QHBoxLayout>
#include <QLineEdit>
#include <QToolButton>

#include "files/dialogs.hpp"
#include "files/dropping.hpp"
#include "widgets/controls.hpp"

namespace knell::studio {

SlotRow::SlotRow(Form& form, const Place& place, const QString& label)
    : workspace_(form.workspace()), sound_(place), label_(label) {
  auto* shown = new QLineEdit;
  shown->setReadOnly(true);
  shown->setFocusPolicy(Qt::NoFocus);
  shown->setAccessibleName(label);
  shown->setPlaceholderText(tr("None: drop a file here"));
  const auto button = [&label](Glyph glyph, const QString& verb, const QString& tip, std::function<void()> clicked) {
    return icon_button(glyph, verb + ' ' + label, verb + ": " + tip, std::move(clicked));
  };
  QToolButton* play = button(Glyph::play, tr("Play"), tr("hear this sound alone, or stop it"),
                             [this] { workspace_.preview().toggle(sound_.id(), sound_.resolved().recipe()); });
  show_play_state(*play, workspace_.preview(), [this] { return sound_.id(); });
  QToolButton* open = button(Glyph::edit, tr("Edit"), tr("open it in the designer"), [this] { edit(); });
  QToolButton* browse = button(Glyph::folder, tr("Load"), tr("choose a sound or audio file"), [this] { load(); });
  QToolButton* fresh = button(Glyph::add, tr("New inline"), tr("design a sound that is kept inline"), [this] {
    put(fresh_sound(workspace_), tr("New"));
    edit();
  });
  QToolButton* clear = button(Glyph::clear, tr("Clear"), tr("take the sound out"), [this] { put({}, tr("Clear")); });
  setLayout(row_of({shown, play, open, browse, fresh, clear}, 1));
  shown->setAcceptDrops(false);
  accept_files(*this, [this](const QStringList& paths, QPointF /*at*/) {
    Json::Array sounds;
    for (const QString& each : sounds_for(workspace_, sound_.place().document(), paths))
      sounds.emplace_back(each.toStdString());
    if (!sounds.empty()) put(sounds.size() == 1 ? sounds[0] : Json{}.add("variations", sounds), tr("Load"));
  });
  form.follow([=, this] {
    shown->setText(summary());
    shown->setCursorPosition(0);
    shown->setToolTip(plain_tip(shown->text()));
    for (QToolButton* each : {play, open, clear}) each->setEnabled(!sound_.is_empty());
  });
}

QString SlotRow::summary() const {
  if (!sound_.is_inline()) return sound_.place().text();
  if (sound_.kind() == SoundKind::file) return sound_.place()["file"].text();
  const QString name = sound_.setting("name").text();
  const QString kind = to_qt(sound_kind_keys[static_cast<std::size_t>(sound_.kind())]);
  return name.isEmpty() ? tr("Inline %1").arg(kind) : tr("%1 (inline %2)").arg(name, kind);
}

void SlotRow::edit() {
  const SoundPlace named{sound_.place()["file"]},
      target = named.is_sound_file() && sound_.place().parent().key() == "layers" ? named : sound_.resolved();
  if (target.is_sound_file()) {
    emit workspace_.open_requested(target.file());
  } else {
    emit workspace_.inline_sound_requested(target.place());
  }
}

void SlotRow::load() {
  const QString path = choose_sound_for(sound_.place().document(), this);
  if (!path.isEmpty()) put(path.toStdString(), tr("Load"));
}

void SlotRow::put(Json sound, const QString& verb) {
  if (workspace_.preview().is_playing(sound_.id())) workspace_.preview().stop();
  if (sound_.place().key() == "sound") {
    sound_.place().set(std::move(sound));  // An emitter keeps the key, with null for none.
  } else {
    sound_.place().set_unless(std::move(sound), {});
  }
  sound_.place().document().commit(verb + ' ' + label_);
}

QString choose_sound_for(const Document& document, QWidget* parent) {
  return ask_for_file(parent, QObject::tr("Load a sound"), folder_of(document.path()),
                      QObject::tr("Sounds (*.sound.json *.mres *.wav *.flac *.ogg *.opus *.mp3);;All files (*)"));
}

Json fresh_sound(Workspace& workspace) {
  return sound_json({.source = zzfx_preset(ZzfxPreset::blip, workspace.next_seed())});
}

}  // namespace knell::studio
