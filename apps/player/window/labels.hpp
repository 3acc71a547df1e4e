#pragma once

#include <QAccessible>
#include <QLabel>
#include <QScrollArea>

namespace knell::player {

/// It wraps, and never takes a scene's words for markup.
inline QLabel* plain_label(const QString& object_name, const QString& text = {}) {
  auto* label = new QLabel;
  label->setObjectName(object_name);
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  label->setText(text);
  return label;
}

/// Small, grey and in capitals.
inline QLabel* heading_label(const QString& text) {
  QLabel* label = plain_label({}, text);
  QFont font = label->font();
  font.setCapitalization(QFont::AllUppercase);
  font.setPointSizeF(font.pointSizeF() * 0.85);
  font.setBold(true);
  label->setFont(font);
  label->setForegroundRole(QPalette::PlaceholderText);
  label->setContentsMargins(0, 6, 0, 0);
  return label;
}

/// Asks a screen reader to say it now.
inline void announce(QLabel& label) {
  QAccessibleEvent alert(&label, QAccessible::Alert);
  QAccessible::updateAccessibility(&alert);
}

/// Scrolls up and down when the window is too short for it.
inline QScrollArea* scrolling(QWidget* content) {
  auto* area = new QScrollArea;
  area->setWidget(content);
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  area->setFocusPolicy(Qt::NoFocus);
  return area;
}

}  // namespace knell::player
