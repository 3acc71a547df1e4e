#include "document/recovery.hpp"

#include <QCryptographicHash>
#include <QDataStream>
#include <QDir>
#include <QStandardPaths>
#include <QUuid>

#include "knell/files.hpp"

namespace knell::studio {
namespace {

QString digest_of(const QString& path) {
  return QString::fromLatin1(QCryptographicHash::hash(path.toUtf8(), QCryptographicHash::Sha1).toHex());
}

QByteArray pack_work(const Document& document) {
  QByteArray bytes;
  QDataStream stream{&bytes, QIODevice::WriteOnly};
  stream << document.path() << document.saved_text() << document.text();
  return bytes;
}

std::optional<UnsavedWork> unpack_work(const QString& copy) {
  QFile file{copy};
  if (!file.open(QIODevice::ReadOnly)) return {};
  QDataStream stream{&file};
  UnsavedWork work;
  stream >> work.path >> work.saved >> work.text;
  return stream.status() == QDataStream::Ok ? std::optional{work} : std::nullopt;
}

}  // namespace

Recovery::Recovery(const QString& project_folder)
    : project_(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery/" +
               digest_of(project_folder)),
      own_(project_ + '/' + QUuid::createUuid().toString(QUuid::Id128)),
      lock_(own_ + ".lock") {
  QDir{}.mkpath(project_);
  lock_.tryLock();
}

Recovery::~Recovery() { QDir{own_}.removeRecursively(); }

QString Recovery::copy_path(const QString& document_path) const { return own_ + '/' + digest_of(document_path); }

Status Recovery::keep(std::span<Document* const> documents) {
  std::map<QString, QByteArray> wanted;
  for (const Document* document : documents) {
    if (document->is_modified()) wanted[document->path()] = pack_work(*document);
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
  for (const QFileInfo& other : QDir{project_}.entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Time)) {
    QLockFile owner{other.filePath() + ".lock"};
    owner.setStaleLockTime(0);  // Only its process's death frees a lock, never its age.
    if (!owner.tryLock()) continue;
    for (const QFileInfo& copy : QDir{other.filePath()}.entryInfoList(QDir::Files)) {
      const std::optional<UnsavedWork> work = unpack_work(copy.filePath());
      if (work && take(*work)) QFile::remove(copy.filePath());
    }
    QDir{}.rmdir(other.filePath());
  }
}

}  // namespace knell::studio
