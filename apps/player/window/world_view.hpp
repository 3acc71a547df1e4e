#pragma once

#include <QOpenGLWidget>
#include <cstddef>
#include <memory>

namespace knell::player {

class LevelRenderer;
class Session;

/// The scene in first person, with its sources, the ways that their sound takes, and the visualizer.
class WorldView : public QOpenGLWidget {
 public:
  WorldView(Session& session, std::size_t player);
  ~WorldView() override;

  int frames_drawn() const { return frames_drawn_; }

 private:
  void initializeGL() override;
  void paintGL() override;

  Session& session_;
  std::size_t player_;
  std::unique_ptr<LevelRenderer> renderer_;
  int frames_drawn_ = 0, reloads_ = 0;
};

}  // namespace knell::player
