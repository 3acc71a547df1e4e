#include <QPainter>
#include <algorithm>

#include "scene/plan_view.hpp"
#include "scene/scene_parts.hpp"
#include "widgets/controls.hpp"

namespace knell::studio {

void PlanView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter{this};
  painter.fillRect(rect(), palette().base());
  qt::PlanPainter plan{painter, transform(), palette()};
  plan.grid();
  const std::vector<Place> parts = parts_of(document_);
  for (const Place& part : parts) {
    if (part_kind(part) == PartKind::box || part_kind(part) == PartKind::body) paint_solid(painter, part);
  }
  if (survey_) {
    plan.walls(survey_->walls);
    plan.lines(survey_->ways());
  }
  const QColor accent = accent_colour(palette());
  for (const Place& part : parts) {
    const std::optional<Vec3> position = position_of(part);
    painter.setPen(QPen{accent, part["along"] ? 2.5 : 1, part["along"] ? Qt::SolidLine : Qt::DashLine});
    painter.setBrush(QColor{accent.red(), accent.green(), accent.blue(), 24});
    if (part["along"]) painter.drawPolyline(line_of(part));
    if (part["within"]) painter.drawRect(outline_of(part).intersected(rect().adjusted(-2, -2, 2, 2)));
    if (part_kind(part) == PartKind::listener) plan.listener(*position, *facing_of(part));
    if (part_kind(part) == PartKind::mesh)
      paint_glyph(painter, Glyph::mesh, {transform().to_screen(*position) - QPointF{7, 7}, QSizeF{14, 14}},
                  palette().color(QPalette::Text));
  }
  paint_emitters(plan, parts);
  tool_ ? paint_drawing(painter) : paint_selection(painter);
  paint_scale(painter);
  painter.setPen(accent);
  painter.setBrush(Qt::NoBrush);
  if (hasFocus()) painter.drawRect(QRectF{rect()}.adjusted(0.5, 0.5, -0.5, -0.5));
}

void PlanView::paint_emitters(qt::PlanPainter& plan, const std::vector<Place>& parts) const {
  constexpr std::size_t most_names = 60;
  std::vector<QRectF> names;
  const auto paint = [&](const Place& part) {
    const std::optional<Vec3> position = part_kind(part) == PartKind::emitter ? position_of(part) : std::nullopt;
    if (!position || !QRectF{rect()}.adjusted(-100, -10, 10, 10).contains(transform().to_screen(*position))) return;
    // A name that would run into another is left off until the user zooms in.
    const QString name = names.size() < most_names ? ' ' + part_title(part) : QString{};
    const QRectF area{transform().to_screen(*position), fontMetrics().size(0, name) + QSize{12, 0}};
    const bool has_room =
        !name.isEmpty() && std::ranges::none_of(names, [&area](const QRectF& other) { return other.intersects(area); });
    if (has_room) names.push_back(area);
    plan.source(*position, accent_colour(palette()), has_room ? name : QString{});
  };
  paint(selected_);
  for (const Place& part : parts) {
    if (part != selected_) paint(part);
  }
}

void PlanView::paint_solid(QPainter& painter, const Place& part) const {
  const QRectF outline = outline_of(part);
  if (!outline.adjusted(-1, -1, 1, 1).intersects(rect())) return;
  const std::optional<Material> material =
      survey_ ? survey_->scene->materials.find(part["material"].text().toStdString()) : std::nullopt;
  QColor colour = qt::colour_of(material.value_or(Material::standard));
  const QColor edge = blend(colour, palette().color(QPalette::Text), 0.3F);
  const bool solid = stands_in_the_way(part) && !part["door"]["open"].flag();
  colour.setAlpha(solid ? 220 : 14);
  painter.setPen(QPen{edge, solid ? 1 : 0.5, solid ? Qt::SolidLine : Qt::DotLine});
  painter.setBrush(colour);
  if (part["sphere"]) {
    painter.drawEllipse(outline);
  } else {
    painter.drawRect(outline.intersected(rect().adjusted(-2, -2, 2, 2)));
  }
}

void PlanView::paint_selection(QPainter& painter) const {
  const std::optional<Vec3> position = position_of(selected_);
  if (!position) return;
  const QColor accent = accent_colour(palette());
  const QPointF at = transform().to_screen(*position);
  const PartKind kind = part_kind(selected_);
  painter.setBrush(Qt::NoBrush);
  painter.setPen(QPen{accent, 2});
  if (corners_place(selected_) || kind == PartKind::body) {
    painter.drawRect(outline_of(selected_));
  } else {
    painter.drawEllipse(at, 9.0, 9.0);
  }
  if (facing_of(selected_)) painter.drawLine(at + (handles().back().at - at) * 0.22, handles().back().at);
  if (kind == PartKind::emitter && selected_["position"]) {
    const DistanceCurve range = range_of(selected_);
    painter.setPen(QPen{accent, 1});
    for (const double metres : {range.min_distance, range.max_distance}) {
      const double radius = metres * pixels_per_metre_;
      if (radius < 10 * (width() + height())) painter.drawEllipse(at, radius, radius);
    }
    const QPointF far_handle = handles().back().at;
    painter.drawText(QRectF{far_handle + QPointF{-116, 6}, QSizeF{120, 20}}, Qt::AlignRight,
                     tr("far %1 m").arg(range.max_distance));
  }
  painter.setPen(QPen{accent, 1.5});
  painter.setBrush(palette().base());
  for (const Handle& handle : handles()) painter.drawRect(QRectF{handle.at - QPointF{3.5, 3.5}, QSizeF{7, 7}});
}

void PlanView::paint_drawing(QPainter& painter) const {
  const Vec3 first = first_corner_.value_or(aim_);
  const QPointF from = transform().to_screen(first), to = transform().to_screen(aim_);
  painter.setPen(QPen{accent_colour(palette()), 2});
  painter.setBrush(Qt::NoBrush);
  const bool is_line = tool_ == Tool::door || tool_ == Tool::line;
  is_line ? painter.drawLine(from, to) : painter.drawRect(QRectF{from, to});
  paint_glyph(painter, Glyph::add, {to - QPointF{12, 12}, QSizeF{24, 24}}, palette().color(QPalette::Text));
  const auto metres = [](float length) { return QString::number(std::abs(length), 'f', 1); };
  const QString size =
      is_line ? metres(distance(first, aim_)) : metres(aim_.x - first.x) + " × " + metres(aim_.z - first.z);
  painter.setPen(palette().color(QPalette::Text));
  if (first_corner_) painter.drawText(to + QPointF{12, -8}, size + " m");
  painter.drawText(rect().adjusted(10, 8, -10, 0), Qt::TextWordWrap,
                   (tool_ == Tool::door ? tr("Drag along a wall") : tr("Drag")) +
                       tr(", or use the arrow keys and Enter. Esc cancels."));
}

void PlanView::paint_scale(QPainter& painter) const {
  const double metres = round_step(50 / pixels_per_metre_);
  const QPointF from{12, height() - 12.0}, to = from + QPointF{metres * pixels_per_metre_, 0};
  painter.setPen(palette().color(QPalette::PlaceholderText));
  painter.drawPolyline(QPolygonF{} << from - QPointF{0, 4} << from << to << to - QPointF{0, 4});
  painter.drawText(to + QPointF{6, 1}, QString::number(metres) + " m");
}

}  // namespace knell::studio
