#include <QLabel>
#include <QScrollArea>

#include "knell/internal/qt_widgets.hpp"

namespace knell::qt {

bool has_display() {
#if defined(Q_OS_UNIX) && !defined(Q_OS_DARWIN)
  return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
         !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
  return true;
#endif
}

QLabel* plain_label(const QString& text) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  return label;
}

QLabel* heading_label(const QString& text) {
  QLabel* label = plain_label(text);
  QFont font = label->font();
  font.setBold(true);
  label->setFont(font);
  return label;
}

QScrollArea* scrolling(QWidget* content) {
  auto* area = new QScrollArea;
  area->setFrameShape(QFrame::NoFrame);
  area->setWidgetResizable(true);
  area->setFocusPolicy(Qt::ClickFocus);
  area->setWidget(content);
  return area;
}

}  // namespace knell::qt
