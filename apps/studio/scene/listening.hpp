#pragma once

#include <QTimer>
#include <QTreeWidget>
#include <functional>
#include <memory>

#include "scene/survey.hpp"
#include "window/workspace.hpp"

namespace knell::studio {

/// Plays a scene in an engine of its own, through the preview, and lists each voice with why it is no louder.
/// Listeners, emitters and doors follow the document as they move; any other change starts the scene afresh.
class Listening : public QTreeWidget {
 public:
  Listening(Workspace& workspace, Document& document);
  ~Listening() override;

  /// Starts, unless it is playing that scene already.
  void play(const Survey& survey);
  void stop();
  /// The next `play()` starts afresh.
  void outdate() { structure_.clear(); }

  /// Told when something else has stopped it.
  std::function<void()> stopped;

 private:
  struct Run;
  void start();
  void step();
  void show_voices();

  Workspace& workspace_;
  Document& document_;
  QString id_;  ///< What the preview calls it, whatever becomes of the name of its file.
  std::shared_ptr<const Scene> scene_;
  std::string structure_;
  std::unique_ptr<Run> run_;
  QTimer steps_, refreshes_;
};

}  // namespace knell::studio
