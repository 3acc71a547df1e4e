#pragma once

#include <QWidget>
#include <memory>

#include "document/place.hpp"
#include "window/workspace.hpp"

class QLabel;
class QStackedWidget;

namespace knell::studio {

class MixEditor;
class SceneEditor;
class SoundEditor;

/// One open file: its editor, the inline sounds opened from that, and a notice when the file on disk differs.
class DocumentTab : public QWidget {
 public:
  DocumentTab(Workspace& workspace, std::unique_ptr<Document> document);
  ~DocumentTab() override;

  Document& document() const { return *document_; }
  /// Whichever is showing; the others are null.
  SoundEditor* sound_editor() const;
  SceneEditor* scene_editor() const;
  MixEditor* mix_editor() const;
  void open_inline(const Place& place);
  /// Leaves an inline sound.
  void go_back();
  void focus_editor();

 private:
  QWidget* notice_bar();
  QWidget* editor() const;
  void push(QWidget* editor);
  QWidget* pop();
  void show_state();

  Workspace& workspace_;
  std::unique_ptr<Document> document_;
  QStackedWidget* pages_;
  QLabel* notice_;
  QLabel* trail_;
  QWidget* answers_ = nullptr;
};

}  // namespace knell::studio
