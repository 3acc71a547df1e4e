#pragma once

#include <QWidget>
#include <functional>
#include <optional>
#include <vector>

#include "document/place.hpp"
#include "knell/qt_plan.hpp"
#include "scene/building.hpp"
#include "scene/survey.hpp"

namespace knell::studio {

/// A scene from above. Parts are drawn straight from the document, so they keep up with the pointer; meshes and ways
/// come from the last survey.
class PlanView : public QWidget {
 public:
  struct Events {
    std::function<void(const Place&)> picked;
    std::function<void(Vec3)> double_clicked;  ///< On empty ground.
    std::function<void(Tool, Vec3, Vec3)> drawn;
    std::function<void()> tool_changed;
  };
  /// Something of the selected part that can be dragged.
  struct Handle {
    QString label;
    QPointF at;
    std::function<void(Vec3)> move;
  };

  PlanView(Document& document, Events events);

  void show_selected(const Place& part);
  void show_survey(Survey survey);
  /// The next drag draws with it, as do the arrow keys and Enter.
  void set_tool(std::optional<Tool> tool);
  std::optional<Tool> tool() const { return tool_; }
  /// Brings the whole scene into view.
  void fit();
  qt::PlanTransform transform() const { return {rect(), centre_, pixels_per_metre_}; }
  std::vector<Handle> handles() const;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void keyReleaseEvent(QKeyEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;

 private:
  DistanceCurve range_of(const Place& emitter) const;
  QRectF outline_of(const Place& part) const;
  bool stands_in_the_way(const Place& part) const;
  std::optional<Place> part_at(QPointF point) const;
  void add_range_handles(std::vector<Handle>& handles) const;
  void add_corner_handles(std::vector<Handle>& handles) const;
  void paint_emitters(qt::PlanPainter& plan, const std::vector<Place>& parts) const;
  void paint_solid(QPainter& painter, const Place& part) const;
  void paint_selection(QPainter& painter) const;
  void paint_drawing(QPainter& painter) const;
  void paint_scale(QPainter& painter) const;
  QPolygonF line_of(const Place& part) const;
  void keep_fitted();
  void aim(Vec3 point);
  void mark_corner();
  void zoom(double factor, QPointF fixed);
  void finish_edit();

  Document& document_;
  Events events_;
  Place selected_;
  std::optional<Survey> survey_;
  Vec3 centre_;
  double pixels_per_metre_ = 30;
  bool fitting_ = true;  ///< Until the user pans, zooms or drags.
  std::optional<Handle> held_;
  std::optional<Vec3> panned_from_;
  std::optional<Tool> tool_;
  std::optional<Vec3> first_corner_;
  Vec3 aim_;  ///< Where the tool is.
  QPointF pressed_at_;
  QString editing_;  ///< The undo entry that a drag or a held key is making.
};

}  // namespace knell::studio
