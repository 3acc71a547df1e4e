#pragma once

#include <QByteArray>
#include <QObject>
#include <QUndoStack>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "document/paths.hpp"
#include "document/references.hpp"
#include "knell/internal/json.hpp"

namespace knell::studio {

enum class DiskState : std::uint8_t { same, changed, missing };

/// An open sound or scene file. It is edited as a JSON tree, so keys that Studio knows nothing of stay as they are, and
/// its history holds whole texts, so undo is exact.
class Document : public QObject {
  Q_OBJECT

 public:
  /// `saved` is what the file holds.
  Document(QString path, QByteArray saved);
  ~Document() override;
  static Result<QByteArray> read(const QString& path);

  const QString& path() const { return path_; }
  using Rewrite = std::function<QByteArray(const QByteArray&)>;
  /// Follows a change that has been made to its file on disk. Its whole history follows, and gains no entry.
  void rewrite(const Rewrite& change);
  /// The same for a renaming of itself or of a file that it refers to.
  void follow(const Renaming& renaming);
  bool is_scene() const { return kind_of(path_) == FileKind::scene; }
  bool is_mix() const { return kind_of(path_) == FileKind::mix; }

  /// Why the text is not a JSON object. Such a document has an empty tree.
  const Status& syntax() const { return syntax_; }
  /// As of the last commit.
  const QByteArray& text() const { return text_; }
  /// With the changes of a drag, too.
  std::string current_text() const;
  const QByteArray& saved_text() const { return saved_; }

  // Change the tree, then call `commit()` or `drag()`.

  Json& root() { return root_; }
  std::vector<JsonComment>& comments() { return comments_; }
  /// Makes all changes since the last commit one undo entry, or none if they came to nothing.
  void commit(const QString& label);
  /// Shows one step of a drag, and commits the whole of it at the last.
  void drag(const QString& label, bool finished);
  /// Declares the changes so far to be another spelling of the same thing, and no reason for an undo entry.
  void accept_respelling() { written_ = write_json(root_, comments_); }
  /// Drops changes that were not committed.
  void revert();
  /// One undo entry, for a change that came from outside the editor.
  void replace_text(QByteArray text, const QString& label);
  QUndoStack& history() { return history_; }

  bool is_modified() const { return text_ != saved_ || disk_ != DiskState::same; }
  DiskState disk_state() const { return disk_; }
  /// Takes up a change on disk, unless there are edits here too: then the state becomes `changed`.
  void check_disk();
  /// The two answers to `DiskState::changed`. Reloading can be undone.
  void reload();
  void keep_edits();
  Status save();

 signals:
  /// The tree is different, perhaps in the middle of a drag.
  void changed();
  /// The last chance to change the tree within an undo entry.
  void committing();
  /// After an edit, an undo or a redo.
  void committed();
  /// The text, the path or the file on disk is different.
  void state_changed();

 private:
  class Entry;
  void parse();
  void follow_history();

  QString path_;
  QByteArray text_, saved_;
  QByteArray outside_;  ///< The file's text while the state is `changed`.
  std::vector<Rewrite> rewrites_;
  Json root_;
  std::vector<JsonComment> comments_;
  std::string written_;  ///< The committed tree as Studio writes it, which the text may lay out differently.
  Status syntax_;
  DiskState disk_ = DiskState::same;
  FileStamp stamp_;
  bool dragging_ = false, from_outside_ = false;
  QUndoStack history_;
};

/// `text` with the line ends and byte-order mark of `model`.
QByteArray spelled_like(const std::string& text, const QByteArray& model);
inline std::string_view view_of(const QByteArray& bytes) {
  return {bytes.constData(), static_cast<std::size_t>(bytes.size())};
}

}  // namespace knell::studio
