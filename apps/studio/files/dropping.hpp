#pragma once

#include <QPointF>
#include <QStringList>
#include <functional>

#include "window/workspace.hpp"

class QWidget;

/// Files that are dragged from the file panel or from the desktop.
namespace knell::studio {

using Dropped = std::function<void(const QStringList& paths, QPointF at)>;

/// `dropped` gets clean and absolute paths, once the drag is over.
void accept_files(QWidget& widget, Dropped dropped);
/// The sound and audio files among `paths`, as `document` would write them. Those from outside the project are imported
/// beside it first. It leaves out the document itself.
QStringList sounds_for(Workspace& workspace, const Document& document, const QStringList& paths);

}  // namespace knell::studio
