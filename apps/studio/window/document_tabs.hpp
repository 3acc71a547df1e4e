#pragma once

#include <QTabWidget>
#include <QTimer>
#include <QUndoGroup>
#include <vector>

#include "document/recovery.hpp"
#include "window/document_tab.hpp"

namespace knell::studio {

/// The open files, and all that keeps their edits from being lost.
class DocumentTabs : public QTabWidget {
 public:
  explicit DocumentTabs(Workspace& workspace);
  ~DocumentTabs() override;

  /// Null if it cannot be read, which is reported.
  DocumentTab* open(const QString& path);
  DocumentTab* current() const { return static_cast<DocumentTab*>(currentWidget()); }
  std::vector<Document*> documents() const;
  QUndoGroup& histories() { return histories_; }
  /// Opens what a crash left unsaved, and the files that were open the last time.
  void restore();

  // Each returns false if it failed or the user cancelled.

  bool save(Document& document);
  bool save_all();
  /// Asks about the unsaved work in and under `path`; with no path, about all of it.
  bool settle(const QString& path = {});
  /// Settles, then closes the tabs of the files in and under `path`.
  bool close_within(const QString& path);

 private:
  DocumentTab* tab(int index) const { return static_cast<DocumentTab*>(widget(index)); }
  DocumentTab* find(const QString& path) const;
  DocumentTab* add(const QString& path, const QByteArray& saved);
  void show_states();
  void keep_copies();

  Workspace& workspace_;
  QUndoGroup histories_;
  Recovery recovery_;
  QTimer look_at_disk_, keep_copies_;
};

/// Has a field that is being typed in enter its text.
void finish_typing();

}  // namespace knell::studio
