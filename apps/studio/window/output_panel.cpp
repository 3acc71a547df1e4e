#include "window/output_panel.hpp"

#include <QTime>
#include <utility>

namespace knell::studio {

OutputPanel::OutputPanel() {
  setAccessibleName(tr("Output"));
  setPlaceholderText(tr("Saves, exports and errors are listed here."));
  setFrameShape(QFrame::NoFrame);
  setReadOnly(true);
  setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  setTabChangesFocus(true);
  setMaximumBlockCount(2000);
}

void OutputPanel::add(LogLevel level, const QString& message) {
  // Auto-play makes the sound anew each time, and the engine repeats its warnings.
  if (level == LogLevel::warning && message == std::exchange(last_warning_, message)) return;
  QTextCharFormat format;
  format.setFontWeight(level == LogLevel::error ? QFont::Bold : QFont::Normal);
  QTextCursor end{document()};
  end.movePosition(QTextCursor::End);
  if (!document()->isEmpty()) end.insertBlock();
  end.insertText(QTime::currentTime().toString("HH:mm  ") + message, format);
  setTextCursor(end);
}

}  // namespace knell::studio
