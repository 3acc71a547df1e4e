#pragma once

#include <QString>

class QLabel;
class QScrollArea;
class QWidget;

/// What knell's own two windows share. Link `knell::qt`.
namespace knell::qt {

/// Without one, making a `QApplication` aborts the program.
bool has_display();

/// It never takes users' words for markup.
QLabel* plain_label(const QString& text = {});
/// A plain label in bold.
QLabel* heading_label(const QString& text = {});
/// Takes over `content`, and scrolls when the window is too small for it. Tab passes it by.
QScrollArea* scrolling(QWidget* content);

}  // namespace knell::qt
