#pragma once

#include <QProcess>
#include <QTemporaryDir>
#include <functional>
#include <memory>
#include <string>

#include "knell/engine.hpp"

namespace knell::player {

/// Speaks through espeak-ng, into the engine's mix, and turns everything else down meanwhile.
class Speech {
 public:
  static constexpr Category category{"speech"};

  /// `report` gets the reason whenever it cannot speak.
  Speech(Engine& engine, std::function<void(const std::string&)> report);
  ~Speech();
  Speech(const Speech&) = delete;
  Speech& operator=(const Speech&) = delete;

  /// Returns at once, and cuts off whatever was being said. It needs Qt's event loop.
  void say(const std::string& text);

 private:
  void abandon();
  void play(const QString& file);

  Engine& engine_;
  std::function<void(const std::string&)> report_;
  QTemporaryDir folder_;
  std::unique_ptr<QProcess> process_;
  Voice voice_{};
};

}  // namespace knell::player
