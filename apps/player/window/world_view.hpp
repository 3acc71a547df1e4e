#pragma once

#include <QOpenGLWidget>
#include <memory>

namespace knell::player {

class LevelRenderer;
class Session;

/// The scene in first person, with its sources, the ways that their sound takes, and the visualizer.
class WorldView : public QOpenGLWidget {
 public:
  explicit WorldView(Session& session);
  ~WorldView() override;

  int frames_drawn() const { return frames_drawn_; }

 private:
  void initializeGL() override;
  void paintGL() override;

  Session& session_;
  std::unique_ptr<LevelRenderer> renderer_;
  int frames_drawn_ = 0;
};

}  // namespace knell::player
