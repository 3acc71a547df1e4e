#include <QPainter>
#include <QPalette>
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include "knell/qt_plan.hpp"

namespace knell::qt {

QColor colour_of(Material material) {
  // In the order of the built-in materials.
  constexpr auto colours =
      std::to_array<QRgb>({0xb9b6b0, 0xb3aa9b, 0xb07c48, 0x8d9cad, 0x9fd8e6, 0x45434b, 0x82613f, 0xe0b63c, 0x9c4048,
                           0x6f9155, 0x938f88, 0xeef3f8, 0x3f86bd, 0x8a7fa8, 0x3f6f3c, 0xd9c48f, 0x5a4632, 0xa9702e});
  static_assert(colours.size() == MaterialTable::built_in_count);
  const auto id = static_cast<std::size_t>(material);
  return id < colours.size() ? QColor(colours[id])
                             : QColor::fromHsv(static_cast<int>((40 + (id - colours.size()) * 137) % 360), 40, 215);
}

QColor colour_of(DebugLine::Kind kind) {
  constexpr std::array<QRgb, 5> colours{0xf0e442, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x2fd0a0};
  return {colours[static_cast<std::size_t>(kind)]};
}

QPointF PlanTransform::to_screen(Vec3 point) const {
  return area.center() + QPointF(point.x - centre.x, point.z - centre.z) * pixels_per_metre;
}

Vec3 PlanTransform::to_world(QPointF point) const {
  const QPointF offset = (point - area.center()) / pixels_per_metre;
  return centre + Vec3{static_cast<float>(offset.x()), 0, static_cast<float>(offset.y())};
}

PlanPainter::PlanPainter(QPainter& painter, const PlanTransform& transform, const QPalette& palette)
    : painter_(painter), transform_(transform), ink_(palette.color(QPalette::Text)) {
  painter_.setRenderHint(QPainter::Antialiasing);
}

QColor PlanPainter::legible(const QColor& colour) const {
  const bool on_dark = ink_.lightness() > 127;
  const int lightness = on_dark ? std::max(colour.lightness(), 140) : std::min(colour.lightness(), 105);
  return QColor::fromHsl(colour.hslHue(), colour.hslSaturation(), lightness, colour.alpha());
}

void PlanPainter::grid() {
  constexpr double closest_pixels = 14;
  const double scale = transform_.pixels_per_metre;
  const double spacing = scale * std::pow(5, std::max(0.0, std::ceil(std::log(closest_pixels / scale) / std::log(5))));
  QColor faint = ink_;
  faint.setAlpha(22);
  painter_.setPen(QPen(faint, 1));
  const QRectF& area = transform_.area;
  const QPointF origin = transform_.to_screen({}) - area.topLeft();
  for (int i = 0; (i - 1) * spacing < std::max(area.width(), area.height()); ++i) {
    const QPointF at(std::fmod(origin.x(), spacing) + i * spacing, std::fmod(origin.y(), spacing) + i * spacing);
    painter_.drawLine(QLineF(at.x(), 0, at.x(), area.height()).translated(area.topLeft()));
    painter_.drawLine(QLineF(0, at.y(), area.width(), at.y()).translated(area.topLeft()));
  }
}

void PlanPainter::walls(std::span<const PlanLine> walls) {
  std::map<Material, QList<QLineF>> in_view;
  for (const PlanLine& wall : walls) {
    const QLineF line(transform_.to_screen(wall.from), transform_.to_screen(wall.to));
    const QRectF bounds = QRectF(line.p1(), line.p2()).normalized().adjusted(-1, -1, 1, 1);
    if (bounds.intersects(transform_.area)) in_view[wall.material] << line;
  }
  for (const auto& [material, lines] : in_view) {
    painter_.setPen(QPen(legible(colour_of(material)), 2));
    painter_.drawLines(lines);
  }
}

void PlanPainter::lines(std::span<const DebugLine> lines) {
  for (const DebugLine& line : lines) {
    using enum DebugLine::Kind;
    const Qt::PenStyle style = line.kind == muffled ? Qt::DashLine : line.kind == echo ? Qt::DotLine : Qt::SolidLine;
    painter_.setPen(QPen(legible(colour_of(line.kind)), line.kind == way || line.kind == opening ? 2.5 : 1.2, style));
    painter_.drawLine(transform_.to_screen(line.from), transform_.to_screen(line.to));
  }
}

void PlanPainter::source(Vec3 position, const QColor& colour, const QString& name) {
  const QPointF at = transform_.to_screen(position);
  painter_.setPen(QPen(ink_, 1));
  painter_.setBrush(colour);
  painter_.drawEllipse(at, 4.5, 4.5);
  painter_.drawText(at + QPointF(8, 4), name);
}

void PlanPainter::listener(Vec3 position, Vec3 forward) {
  painter_.save();
  painter_.translate(transform_.to_screen(position));
  painter_.rotate(std::atan2(forward.x, -forward.z) * 180 / std::numbers::pi);
  painter_.setPen(Qt::NoPen);
  QColor sight = ink_;
  sight.setAlpha(36);
  painter_.setBrush(sight);
  painter_.drawPie(QRectF(-40, -40, 80, 80), 50 * 16, 80 * 16);
  painter_.setBrush(ink_);
  painter_.drawPolygon(QPolygonF({{0, -9}, {6.5, 7}, {0, 3.5}, {-6.5, 7}}));
  painter_.restore();
}

}  // namespace knell::qt
