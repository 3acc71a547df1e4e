#include "document/recovery.hpp"

#include <QCryptographicHash>
#include <QDataStream>
#include <QDir>
#include <QStandardPaths>
#include <QUuid>

#include "knell/files.hpp"

namespace knell::studio {
namespace {

QString recovery_folder() {
  return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery";
}

QByteArray pack_work(const QString& project, const Document& document) {
  QByteArray bytes;
  QDataStream stream{&bytes, QIODevice::WriteOnly};
  stream << project << document.path() << document.saved_text() << document.text();
  return bytes;
}

std::optional<UnsavedWork> unpack_work(const QString& copy) {
  QFile file{copy};
  if (!file.open(QIODevice::ReadOnly)) return {};
  QDataStream stream{&file};
  UnsavedWork work;
  stream >> work.project >> work.path >> work.saved >> work.text;
  return stream.status() == QDataStream::Ok ? std::optional{work} : std::nullopt;
}

}  // namespace

Recovery::Recovery(QString project_folder)
    : project_(std::move(project_folder)),
      own_(recovery_folder() + '/' + QUuid::createUuid().toString(QUuid::Id128)),
      lock_(own_ + ".lock") {
  QDir{}.mkpath(recovery_folder());
  lock_.tryLock();
  QDir{}.mkpath(own_);  // By this, the next Studio finds a lock to clear away.
}

Recovery::~Recovery() { QDir{own_}.removeRecursively(); }

QString Recovery::copy_path(const QString& document_path) const {
  return own_ + '/' + QCryptographicHash::hash(document_path.toUtf8(), QCryptographicHash::Sha1).toHex();
}

Status Recovery::keep(std::span<Document* const> documents) {
  std::map<QString, QByteArray> wanted;
  for (const Document* document : documents) {
    if (document->is_modified()) wanted[document->path()] = pack_work(project_, *document);
  }
  for (const auto& [path, bytes] : wanted) {
    if (kept_[path] == bytes) continue;
    QDir{}.mkpath(own_);
    if (Status written = write_file(to_path(copy_path(path)), view_of(bytes)); !written) return written;
  }
  for (const auto& entry : kept_) {
    if (!wanted.contains(entry.first)) QFile::remove(copy_path(entry.first));
  }
  kept_ = std::move(wanted);
  return {};
}

void Recovery::recover(const std::function<bool(const UnsavedWork&)>& take) {
  for (const QFileInfo& other : QDir{recovery_folder()}.entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Time)) {
    QLockFile owner{other.filePath() + ".lock"};
    owner.setStaleLockTime(0);  // Only its process's death frees a lock, never its age.
    if (!owner.tryLock()) continue;
    for (const QFileInfo& copy : QDir{other.filePath()}.entryInfoList(QDir::Files)) {
      const std::optional<UnsavedWork> work = unpack_work(copy.filePath());
      const bool is_ours = work && (work->project == project_ || is_within(work->path, project_));
      if (is_ours && take(*work)) QFile::remove(copy.filePath());
    }
    QDir{}.rmdir(other.filePath());
  }
}

}  // namespace knell::studio
