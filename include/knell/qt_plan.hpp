#pragma once

#include <QColor>
#include <QPointF>
#include <QRectF>
#include <QString>
#include <span>

#include "knell/acoustics.hpp"
#include "knell/scene_runner.hpp"

class QPainter;
class QPalette;

/// A level seen from above, with -Z at the top. Link `knell::qt`.
namespace knell::qt {

/// The colour in which knell's programs show a material.
QColor colour_of(Material material);
QColor colour_of(DebugLine::Kind kind);

struct PlanTransform {
  QRectF area;    ///< On the screen.
  Vec3 centre{};  ///< The point in the middle of the area.
  double pixels_per_metre = 10;

  QPointF to_screen(Vec3 point) const;
  /// At the height of `centre`.
  Vec3 to_world(QPointF point) const;
};

/// Draws in the palette's colours, so that it suits a light theme or a dark one. The caller clips.
class PlanPainter {
 public:
  PlanPainter(QPainter& painter, const PlanTransform& transform, const QPalette& palette);

  /// Lines a metre apart, or 5, 25 and so on where those would crowd.
  void grid();
  void walls(std::span<const PlanLine> walls);
  /// Ways round and clear lines are solid, muffled ones dashed, and echoes dotted.
  void lines(std::span<const DebugLine> lines);
  void source(Vec3 position, const QColor& colour, const QString& name = {});
  void listener(Vec3 position, Vec3 forward);

 private:
  QColor legible(const QColor& colour) const;

  QPainter& painter_;
  PlanTransform transform_;
  QColor ink_;
};

}  // namespace knell::qt
