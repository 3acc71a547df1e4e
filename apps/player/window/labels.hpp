#pragma once

#include <QAccessible>
#include <QLabel>

#include "knell/internal/qt_widgets.hpp"

namespace knell::player {

inline QLabel* wrapping_label(const QString& object_name, const QString& text = {}) {
  QLabel* label = qt::plain_label(text);
  label->setObjectName(object_name);
  label->setWordWrap(true);
  return label;
}

/// A heading that is small, grey and in capitals.
inline QLabel* section_label(const QString& text) {
  QLabel* label = qt::heading_label(text);
  QFont font = label->font();
  font.setCapitalization(QFont::AllUppercase);
  font.setPointSizeF(font.pointSizeF() * 0.85);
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

}  // namespace knell::player
