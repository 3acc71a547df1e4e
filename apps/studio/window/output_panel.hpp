#pragma once

#include <QPlainTextEdit>

#include "knell/log.hpp"

namespace knell::studio {

/// What Studio, the engine and the player have had to say.
class OutputPanel : public QPlainTextEdit {
 public:
  OutputPanel();
  void add(LogLevel level, const QString& message);

 private:
  QString last_warning_;
};

}  // namespace knell::studio
