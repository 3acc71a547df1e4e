#pragma once

#include <QWidget>
#include <optional>
#include <vector>

#include "knell/scene_runner.hpp"

namespace knell::player {

class Session;

/// The level from above, round the player. The wheel zooms it.
class PlanView : public QWidget {
 public:
  explicit PlanView(Session& session);

 private:
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

  Session& session_;
  std::vector<MeshTriangle> triangles_;
  std::vector<PlanLine> walls_;
  std::optional<float> cut_height_;
  int reloads_ = -1;
  double metres_across_ = 22;
};

}  // namespace knell::player
