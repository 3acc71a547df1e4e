#include "window/document_tab.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QScrollArea>
#include <QStackedWidget>
#include <QToolButton>

#include "mix/mix_editor.hpp"
#include "scene/scene_editor.hpp"
#include "sound/sound_editor.hpp"
#include "widgets/controls.hpp"
#include "widgets/fields.hpp"

namespace knell::studio {

DocumentTab::DocumentTab(Workspace& workspace, std::unique_ptr<Document> document)
    : workspace_(workspace),
      document_(std::move(document)),
      pages_(new QStackedWidget),
      notice_(qt::plain_label()),
      trail_(qt::heading_label({})) {
  QWidget* trail_bar = widget_of(row_of(
      {text_button(icon(Glyph::back), tr("Back"), tr("Back (Alt+Left)"), [this] { go_back(); }), trail_, nullptr}, 10));
  trail_bar->setContentsMargins(10, 6, 10, 0);
  auto* column = new QVBoxLayout{this};
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(notice_bar());
  column->addWidget(trail_bar);
  column->addWidget(pages_, 1);
  connect(document_.get(), &Document::state_changed, this, &DocumentTab::show_state);
  connect(document_.get(), &Document::changed, this, [this] {
    // After an undo its row may be gone, or stand for something else.
    if (TextField* field = TextField::being_typed_in(); isAncestorOf(field)) field->drop_typing();
    // An undo, or saving it as a file, has taken the inline sound away.
    while (pages_->count() > 1 && !sound_editor()->sound().is_editable()) pop()->deleteLater();
  });
  if (document_->is_scene()) {
    push(new SceneEditor{workspace, *document_});
  } else if (document_->is_mix()) {
    push(new MixEditor{workspace, *document_});
  } else {
    push(new SoundEditor{workspace, Place{*document_}});
  }
}

// The editors go before the document that they show.
DocumentTab::~DocumentTab() {
  document_->disconnect();
  delete pages_;
}

QWidget* DocumentTab::notice_bar() {
  notice_->setObjectName("notice");
  notice_->setForegroundRole(warning_role);
  answers_ = widget_of(row_of({
      text_button({}, tr("Reload"), tr("Take the file on disk. Undo brings your edits back."),
                  [this] { document_->reload(); }),
      text_button({}, tr("Keep my edits"), tr("The next save replaces the file on disk."),
                  [this] { document_->keep_edits(); }),
  }));
  QWidget* bar = widget_of(row_of({notice_, answers_, nullptr}, 12));
  bar->setContentsMargins(10, 5, 10, 5);
  bar->setAutoFillBackground(true);
  bar->setBackgroundRole(QPalette::Base);
  return bar;
}

QWidget* DocumentTab::editor() const { return static_cast<QScrollArea*>(pages_->currentWidget())->widget(); }
SoundEditor* DocumentTab::sound_editor() const { return dynamic_cast<SoundEditor*>(editor()); }
SceneEditor* DocumentTab::scene_editor() const { return dynamic_cast<SceneEditor*>(editor()); }
MixEditor* DocumentTab::mix_editor() const { return dynamic_cast<MixEditor*>(editor()); }
void DocumentTab::focus_editor() { editor()->setFocus(); }

void DocumentTab::open_inline(const Place& place) {
  push(new SoundEditor{workspace_, place});
  focus_editor();
}

void DocumentTab::go_back() {
  if (pages_->count() == 1) return;
  focus_editor();  // Enters whatever is being typed.
  delete pop();
  document_->revert();  // A line that was only looked at stays a line.
}

void DocumentTab::push(QWidget* editor) {
  pages_->setCurrentIndex(pages_->addWidget(qt::scrolling(editor)));
  show_state();
}

QWidget* DocumentTab::pop() {
  if (workspace_.preview().is_playing(sound_editor()->sound().id())) workspace_.preview().stop();
  QWidget* page = pages_->currentWidget();
  pages_->removeWidget(page);
  pages_->setCurrentIndex(pages_->count() - 1);
  focus_editor();
  show_state();
  return page;
}

void DocumentTab::show_state() {
  const DiskState disk = document_->disk_state();
  notice_->parentWidget()->setVisible(disk != DiskState::same);
  answers_->setVisible(disk == DiskState::changed);
  notice_->setText(disk == DiskState::missing ? tr("This file is no longer on disk. Saving puts it back.")
                                              : tr("This file has changed on disk, and you have edited it here too."));
  trail_->parentWidget()->setVisible(pages_->count() > 1);
  if (pages_->count() == 1) return;
  const SoundPlace& sound = sound_editor()->sound();
  trail_->setText(tr("%1, inline at %2").arg(sound.name(), to_qt(sound.place().name())));
}

}  // namespace knell::studio
