#pragma once

#include <QProcess>

#include "window/workspace.hpp"

namespace knell::studio {

/// Runs one `knell-player` at a time, and passes its errors to the output panel.
class PlayerLauncher {
 public:
  explicit PlayerLauncher(Workspace& workspace);
  ~PlayerLauncher() { close(); }

  void run(const QString& scene_file);

 private:
  void close();

  Workspace& workspace_;
  QProcess process_;
};

}  // namespace knell::studio
