#pragma once

#include <QString>

class QLabel;
class QScrollArea;
class QWidget;

/// Small widgets that knell's own programs share. Link `knell::qt`.
namespace knell::qt {

/// It never takes users' words for markup.
QLabel* plain_label(const QString& text = {});
/// A plain label in bold.
QLabel* heading_label(const QString& text = {});
/// Takes over `content`, and scrolls when the window is too small for it. Tab passes it by.
QScrollArea* scrolling(QWidget* content);

}  // namespace knell::qt
