#include "document/document.hpp"

#include <QDir>
#include <QFileInfo>
#include <QScopedValueRollback>
#include <span>
#include <utility>

#include "knell/files.hpp"

namespace knell::studio {

class Document::Entry : public QUndoCommand {
 public:
  Entry(Document& document, QByteArray after, const QString& label)
      : QUndoCommand(label),
        document_(document),
        before_(document.text_),
        after_(std::move(after)),
        rewrites_(document.rewrites_.size()) {}
  void undo() override { restore(before_); }
  void redo() override { restore(after_); }

 private:
  /// Rewrites are not undone here, so an old text follows those that came after it.
  void restore(QByteArray text) const {
    for (const Rewrite& change : std::span{document_.rewrites_}.subspan(rewrites_)) text = change(text);
    document_.text_ = std::move(text);
  }

  Document& document_;
  QByteArray before_, after_;
  std::size_t rewrites_;
};

Document::Document(QString path, QByteArray saved) : path_(std::move(path)), text_(saved), saved_(std::move(saved)) {
  parse();
  connect(&history_, &QUndoStack::indexChanged, this, &Document::follow_history);
}

// A stack announces a change as it dies, when the other members are gone.
Document::~Document() { history_.disconnect(this); }

Result<QByteArray> Document::read(const QString& path) {
  const Result<std::string> text = read_file(to_path(path), max_json_bytes);
  if (!text) return text.error();
  return QByteArray::fromStdString(*text);
}

void Document::follow(const Renaming& renaming) {
  const QString before = std::exchange(path_, renaming.applied_to(path_));
  rewrite([before, renaming](const QByteArray& text) { return mend_references(text, before, renaming); });
}

void Document::rewrite(const Rewrite& change) {
  rewrites_.push_back(change);
  text_ = change(text_);
  // If the file itself could not be changed, this is unsaved work.
  const QByteArray mended = change(saved_);
  if (const Result<QByteArray> now = read(path_); now && *now == mended) saved_ = mended;
  revert();
  emit state_changed();
}

std::string Document::current_text() const {
  std::string now = write_json(root_, comments_);
  return now == written_ ? text_.toStdString() : std::move(now);  // Errors should give the file's own line numbers.
}

void Document::parse() {
  const std::string name = name_of_file(path_).toStdString();
  comments_.clear();
  Result<Json> parsed = parse_json(view_of(text_), name, &comments_);
  if (parsed && !std::holds_alternative<Json::Object>(parsed->value)) parsed = Error{name + ": must be a JSON object"};
  syntax_ = parsed ? Status{} : parsed.error();
  root_ = parsed ? *std::move(parsed) : Json{Json::Object{}};
  written_ = write_json(root_, comments_);
  dragging_ = false;
}

void Document::follow_history() {
  revert();
  if (!from_outside_) emit committed();
  emit state_changed();
}

void Document::drag(const QString& label, bool finished) {
  if (finished) {
    commit(label);
    return;
  }
  dragging_ = true;
  emit changed();
}

void Document::commit(const QString& label) {
  if (!syntax_ || write_json(root_, comments_) == written_) {
    revert();
    return;
  }
  emit committing();
  history_.push(new Entry{*this, spelled_like(write_json(root_, comments_), text_), label});
}

void Document::revert() {
  parse();
  emit changed();
}

void Document::replace_text(QByteArray text, const QString& label) {
  if (text == text_) return;
  const QScopedValueRollback outside{from_outside_, true};
  history_.push(new Entry{*this, std::move(text), label});
}

void Document::check_disk() {
  const FileStamp stamp = FileStamp::of(to_path(path_));
  if (stamp == stamp_ && !stamp.is_recent()) return;
  const Result<QByteArray> now = read(path_);
  if (!now && QFileInfo::exists(path_)) return;  // Perhaps locked by whatever is writing it: look again later.
  if (std::exchange(stamp_, stamp) == stamp && now && *now == (disk_ == DiskState::changed ? outside_ : saved_)) return;
  if (!now) {
    disk_ = DiskState::missing;
  } else if (*now == saved_) {
    disk_ = DiskState::same;
  } else {
    outside_ = *now;
    disk_ = DiskState::changed;
    if ((text_ == saved_ && !dragging_) || text_ == outside_) reload();
  }
  emit state_changed();
}

void Document::reload() {
  if (disk_ != DiskState::changed) return;
  keep_edits();
  replace_text(saved_, tr("Reload from disk"));
  history_.setClean();
}

void Document::keep_edits() {
  if (disk_ != DiskState::changed) return;
  saved_ = std::exchange(outside_, {});
  history_.resetClean();
  disk_ = DiskState::same;
  emit state_changed();
}

Status Document::save() {
  QDir{}.mkpath(folder_of(path_));  // It may have gone with the file. A failure shows in the writing.
  if (Status written = write_file(to_path(path_), view_of(text_)); !written) return written;
  saved_ = text_;
  disk_ = DiskState::same;
  history_.setClean();
  emit state_changed();
  return {};
}

QByteArray spelled_like(const std::string& text, const QByteArray& model) {
  const QByteArray byte_order_mark = "\xEF\xBB\xBF";
  QByteArray bytes = QByteArray::fromStdString(text);
  if (model.contains("\r\n")) bytes.replace("\r\n", "\n").replace("\n", "\r\n");
  return model.startsWith(byte_order_mark) ? bytes.prepend(byte_order_mark) : bytes;
}

}  // namespace knell::studio
