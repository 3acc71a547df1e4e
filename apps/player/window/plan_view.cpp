#include "window/plan_view.hpp"

#include <QPainter>
#include <QWheelEvent>
#include <algorithm>
#include <cmath>
#include <utility>

#include "game/session.hpp"
#include "knell/qt_plan.hpp"
#include "window/sources.hpp"

namespace knell::player {

PlanView::PlanView(Session& session) : session_(session) {
  setAccessibleName("Plan view");
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMinimumHeight(120);
}

void PlanView::paintEvent(QPaintEvent* /*event*/) {
  const Listener listener = session_.engine().listener();
  if (std::exchange(reloads_, session_.reloads()) != session_.reloads()) {
    triangles_ = session_.runner().fixed_triangles();
    cut_height_.reset();
  }
  // The cut is at the chest, and stays put through a jump.
  const float chest = listener.position.y - 0.4F;
  if (!cut_height_ || std::abs(chest - *cut_height_) > 1) {
    cut_height_ = chest;
    walls_ = plan_lines(triangles_, chest);
  }
  QPainter painter(this);
  painter.fillRect(rect(), palette().base());
  qt::PlanPainter plan(painter, {rect(), listener.position, std::min(width(), height()) / metres_across_}, palette());
  plan.grid();
  plan.walls(walls_);
  plan.walls(plan_lines(session_.runner().moving_triangles(), *cut_height_));
  plan.lines(main_lines(session_));
  for (std::size_t i = 0; i < session_.runner().scene().bodies.size(); ++i) {
    const std::optional<BodyPose> pose = session_.runner().body(i);
    if (pose) plan.source(pose->position, qt::colour_of(session_.runner().scene().bodies[i].desc.material));
  }
  for (const Source& source : nearby_sources(session_)) plan.source(source.position, source.colour);
  plan.listener(listener.position, *listener.forward);
}

void PlanView::wheelEvent(QWheelEvent* event) {
  metres_across_ = std::clamp(metres_across_ * std::exp2(-event->angleDelta().y() / 360.0), 4.0, 500.0);
}

}  // namespace knell::player
