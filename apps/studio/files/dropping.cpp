#include "files/dropping.hpp"

#include <QDir>
#include <QDropEvent>
#include <QMimeData>
#include <QTimer>
#include <QWidget>

#include "files/file_operations.hpp"

namespace knell::studio {
namespace {

class DropFilter : public QObject {
 public:
  DropFilter(QWidget& widget, Dropped dropped) : QObject(&widget), dropped_(std::move(dropped)) {}

 private:
  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    const QEvent::Type type = event->type();
    if (type != QEvent::DragEnter && type != QEvent::DragMove && type != QEvent::Drop) return false;
    auto* drop = static_cast<QDropEvent*>(event);
    const QList<QUrl> urls = drop->mimeData()->urls();
    drop->setDropAction(Qt::CopyAction);  // After a move, a file manager would delete the originals.
    drop->setAccepted(!urls.empty() && std::ranges::all_of(urls, &QUrl::isLocalFile));
    if (type != QEvent::Drop || !drop->isAccepted()) return true;
    QStringList paths;
    for (const QUrl& url : urls) {
      const QFileInfo file{QDir::cleanPath(url.toLocalFile())};
      paths << QDir{file.dir().canonicalPath()}.filePath(file.fileName());
    }
    QTimer::singleShot(0, this, [dropped = dropped_, paths, at = drop->position()] { dropped(paths, at); });
    return true;
  }

  Dropped dropped_;
};

}  // namespace

void accept_files(QWidget& widget, Dropped dropped) {
  widget.setAcceptDrops(true);
  widget.installEventFilter(new DropFilter{widget, std::move(dropped)});
}

QStringList sounds_for(Workspace& workspace, const Document& document, const QStringList& paths) {
  const QDir folder{folder_of(document.path())};
  QStringList sounds;
  for (const QString& path : import_files(workspace, paths, folder.path())) {
    if (is_playable(kind_of(path)) && path != document.path()) sounds << folder.relativeFilePath(path);
  }
  if (sounds.empty()) workspace.complain(QObject::tr("Only other sounds and audio files can go there"));
  return sounds;
}

}  // namespace knell::studio
