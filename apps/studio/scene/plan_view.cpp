// The plan's geometry and input. Its drawing is in plan_painting.cpp.
#include "scene/plan_view.hpp"

#include <QApplication>
#include <QLineF>
#include <QMouseEvent>
#include <QPainterPath>
#include <QPen>
#include <QtMath>
#include <algorithm>
#include <cmath>

#include "scene/scene_parts.hpp"

namespace knell::studio {
namespace {

constexpr double pick_pixels = 9, least_pixels_per_metre = 0.05, most_pixels_per_metre = 600;

/// To 5 cm, or to the millimetre while Alt is held.
float snapped(float metres) {
  const float step = QApplication::keyboardModifiers() & Qt::AltModifier ? 0.001F : 0.05F;
  return std::round(metres / step) * step;
}
Vec3 snapped(Vec3 point) { return {snapped(point.x), 0, snapped(point.z)}; }

bool is_near(QPointF a, QPointF b) { return QLineF{a, b}.length() < pick_pixels; }

bool is_near(const QPolygonF& line, QPointF point) {
  QPainterPath path;
  path.addPolygon(line);
  return QPainterPathStroker{QPen{Qt::black, pick_pixels}}.createStroke(path).contains(point);
}

std::optional<Vec3> arrow_direction(int key) {
  if (key == Qt::Key_Left || key == Qt::Key_Right) return Vec3{key == Qt::Key_Left ? -1.0F : 1.0F, 0, 0};
  if (key == Qt::Key_Up || key == Qt::Key_Down) return Vec3{0, 0, key == Qt::Key_Up ? -1.0F : 1.0F};
  return {};
}

}  // namespace

PlanView::PlanView(Document& document, Events events)
    : document_(document), events_(std::move(events)), selected_(document) {
  setAccessibleName(tr("Plan"));
  setAccessibleDescription(
      tr("The arrow keys move the selected part by 10 cm, or 1 m with Shift. Square brackets turn it, and plus and "
         "minus zoom. "
         "With a tool, they move its point, and Enter sets each corner."));
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(240, 140);
  setMouseTracking(true);
  connect(&document, &Document::changed, this, qOverload<>(&QWidget::update));
}

void PlanView::show_selected(const Place& part) {
  selected_ = part;
  update();
}

void PlanView::show_survey(Survey survey) {
  const bool new_walls = !survey_ || survey_->walls.size() != survey.walls.size();
  survey_ = std::move(survey);
  if (new_walls) keep_fitted();
  update();
}

void PlanView::fit() {
  QPolygonF points;
  const auto include = [&points](const MeshBox& box) {
    points << QPointF{box.min.x, box.min.z} << QPointF{box.max.x, box.max.z};
  };
  for (const Place& part : parts_of(document_)) {
    if (const std::optional<Vec3> at = position_of(part))
      include(corners_place(part) ? bounds_of(part) : MeshBox{*at, *at});
    for (const Place& point : part["along"].children()) include({point.point(), point.point()});
  }
  if (survey_) std::ranges::for_each(survey_->scene->geometry, include, &ScenePiece::bounds);
  const QRectF bounds = points.boundingRect();
  centre_ = {static_cast<float>(bounds.center().x()), 0, static_cast<float>(bounds.center().y())};
  const double scale =
      0.88 * std::min(width() / std::max(bounds.width(), 8.0), height() / std::max(bounds.height(), 8.0));
  pixels_per_metre_ = std::clamp(scale, least_pixels_per_metre, most_pixels_per_metre);
  fitting_ = true;
  update();
}

void PlanView::set_tool(std::optional<Tool> tool) {
  tool_ = tool;
  first_corner_.reset();
  if (tool) {
    aim({std::round(centre_.x), 0, std::round(centre_.z)});
    setFocus();
  }
  setCursor(tool ? Qt::CrossCursor : Qt::ArrowCursor);
  update();
  events_.tool_changed();
}

void PlanView::aim(Vec3 point) {
  const bool is_free = tool_ != Tool::room || QApplication::keyboardModifiers() & Qt::AltModifier;
  aim_ = is_free ? snapped(point) : snapped_corner(document_, point);
  update();
}

void PlanView::mark_corner() {
  if (!first_corner_) {
    first_corner_ = aim_;
    update();
    return;
  }
  const Tool tool = *tool_;
  const Vec3 from = *first_corner_;
  set_tool({});
  events_.drawn(tool, from, aim_);
}

bool PlanView::event(QEvent* event) {
  // Escape puts a tool down before it stops the sound.
  if (event->type() != QEvent::ShortcutOverride || !tool_ || static_cast<QKeyEvent*>(event)->key() != Qt::Key_Escape)
    return QWidget::event(event);
  event->accept();
  return true;
}

void PlanView::resizeEvent(QResizeEvent* /*event*/) { keep_fitted(); }

void PlanView::keep_fitted() {
  if (fitting_ && !held_ && !panned_from_ && !first_corner_) fit();  // The ground must not move under a drag.
}

void PlanView::zoom(double factor, QPointF fixed) {
  const Vec3 before = transform().to_world(fixed);
  pixels_per_metre_ = std::clamp(pixels_per_metre_ * factor, least_pixels_per_metre, most_pixels_per_metre);
  centre_ += before - transform().to_world(fixed);
  fitting_ = false;
  update();
}

DistanceCurve PlanView::range_of(const Place& emitter) const {
  DistanceCurve range;
  if (survey_ && *emitter.index() < survey_->scene->listed_emitters)
    range = survey_->scene->emitters[*emitter.index()].range();
  range.min_distance = static_cast<float>(emitter["min_distance"].number(range.min_distance));
  range.max_distance = static_cast<float>(emitter["max_distance"].number(range.max_distance));
  return range;
}

QRectF PlanView::outline_of(const Place& part) const {
  const MeshBox box = bounds_of(part);
  return QRectF{transform().to_screen(box.min), transform().to_screen(box.max)}.normalized();
}

QPolygonF PlanView::line_of(const Place& part) const {
  QPolygonF line;
  for (const Place& point : part["along"].children()) line << transform().to_screen(point.point());
  return line;
}

bool PlanView::stands_in_the_way(const Place& part) const {
  const float ears = first_listener(document_)["position"].point().y;
  const MeshBox box = bounds_of(part);
  return part_kind(part) == PartKind::body || (!part["within"] && box.min.y <= ears && box.max.y > ears);
}

std::optional<Place> PlanView::part_at(QPointF point) const {
  std::optional<Place> best;
  double best_size = 0;  // The smallest wins, and a point is smaller than any box.
  for (const Place& part : parts_of(document_)) {
    const std::optional<Vec3> position = position_of(part);
    if (!position) continue;
    double size = 0;
    const bool is_on_point = part_kind(part) != PartKind::box && is_near(transform().to_screen(*position), point);
    if (!is_on_point && (corners_place(part) || part_kind(part) == PartKind::body)) {
      // A floor or a ceiling is picked by its edge, so that the ground within stays free for panning.
      const QRectF outline = outline_of(part);
      const QMarginsF margin{4, 4, 4, 4};
      const bool is_held_within =
          stands_in_the_way(part) || (part == selected_ && part_title(part).endsWith(group_mark + QString{"floor"}));
      if (!(outline + margin).contains(point) || (!is_held_within && (outline - margin).contains(point))) continue;
      size = 1 + outline.width() * outline.height();
    } else if (!is_on_point && !(part["along"] && is_near(line_of(part), point))) {
      continue;
    }
    if (best && (size > best_size || (size == best_size && best == selected_))) continue;
    best = part;
    best_size = size;
  }
  return best;
}

std::vector<PlanView::Handle> PlanView::handles() const {
  std::vector<Handle> found;
  const std::optional<Vec3> position = position_of(selected_);
  if (!position) return found;
  if (part_kind(selected_) == PartKind::emitter && selected_["position"]) add_range_handles(found);
  if (corners_place(selected_)) add_corner_handles(found);
  for (const Place& point : selected_["along"].children()) {
    found.push_back({tr("Shape %1").arg(part_title(selected_)), transform().to_screen(point.point()),
                     [point](Vec3 to) { set_ground_point(point, snapped(to)); }});
  }
  if (const std::optional<Vec3> ahead = facing_of(selected_)) {
    found.push_back({tr("Turn %1").arg(part_title(selected_)),
                     transform().to_screen(*position) + QPointF{ahead->x, ahead->z} * 42,
                     [part = selected_, from = *position](Vec3 to) { face(part, to - from); }});
  }
  return found;
}

void PlanView::add_range_handles(std::vector<Handle>& handles) const {
  const Vec3 position = *position_of(selected_);
  const DistanceCurve range = range_of(selected_);
  const QPointF at = transform().to_screen(position);
  const auto add = [&](const QString& label, const char* key, QPointF where, float low, float high) {
    handles.push_back({label, where, [place = selected_[key], position, low, high](Vec3 to) {
                         const float metres = snapped(std::hypot(to.x - position.x, to.z - position.z));
                         place.set(std::round(std::max(std::min(metres, high), low) * 1e3) / 1e3);
                       }});
  };
  const double inner = std::max(range.min_distance * pixels_per_metre_, 2 * pick_pixels);
  const double outer = std::max(range.max_distance * pixels_per_metre_, 2 * pick_pixels);
  // A ring that is out of view keeps its handle at the edge.
  add(tr("Near range"), "min_distance", {std::max(at.x() - inner, pick_pixels), at.y()}, 0.05F, range.max_distance);
  add(tr("Far range"), "max_distance", {std::min(at.x() + outer, width() - pick_pixels), at.y()}, range.min_distance,
      max_scene_distance);
}

void PlanView::add_corner_handles(std::vector<Handle>& handles) const {
  const MeshBox box = bounds_of(selected_);
  for (const auto& [x, fixed_x] : {std::pair{box.min.x, box.max.x}, {box.max.x, box.min.x}}) {
    for (const auto& [z, fixed_z] : {std::pair{box.min.z, box.max.z}, {box.max.z, box.min.z}}) {
      const Vec3 fixed{fixed_x, 0, fixed_z};
      handles.push_back({tr("Resize %1").arg(part_title(selected_)), transform().to_screen({x, 0, z}),
                         [place = corners_place(selected_), fixed](Vec3 pointer) {
                           const Vec3 to = snapped(pointer), low{std::min(to.x, fixed.x), 0, std::min(to.z, fixed.z)};
                           set_ground_point(place["min"], low);
                           set_ground_point(place["max"], {std::max({to.x, fixed.x, low.x + 0.05F}), 0,
                                                           std::max({to.z, fixed.z, low.z + 0.05F})});
                         }});
    }
  }
}

void PlanView::mousePressEvent(QMouseEvent* event) {
  pressed_at_ = event->position();
  const Vec3 pressed = transform().to_world(pressed_at_);
  if (event->button() == Qt::LeftButton && tool_) {
    aim(pressed);
    if (!first_corner_) mark_corner();
    return;
  }
  if (event->button() == Qt::LeftButton) {
    const std::vector<Handle> all = handles();
    const auto nearest = std::ranges::min_element(
        all, {}, [this](const Handle& handle) { return QLineF{handle.at, pressed_at_}.length(); });
    if (nearest != all.end() && is_near(nearest->at, pressed_at_)) {
      held_ = *nearest;
    } else if (const std::optional<Place> part = part_at(pressed_at_)) {
      events_.picked(*part);
      held_ = {tr("Move %1").arg(part_title(*part)), pressed_at_,
               [part, pressed, start = *position_of(*part)](Vec3 to) {
                 if (const std::optional<Vec3> now = position_of(*part))
                   shift_part(*part, start + snapped(to - pressed) - *now);
               }};
    }
  }
  if (!held_) panned_from_ = pressed;
}

void PlanView::mouseMoveEvent(QMouseEvent* event) {
  const Vec3 pointer = transform().to_world(event->position());
  if (panned_from_) {
    centre_ += *panned_from_ - pointer;
    fitting_ = false;
    update();
  } else if (tool_) {
    aim(pointer);
  } else if (held_) {
    if (editing_.isEmpty() && (event->position() - pressed_at_).manhattanLength() < 3) return;  // Only a click, so far.
    editing_ = held_->label;
    fitting_ = false;
    held_->move(pointer);
    document_.drag(editing_, false);
  } else {
    const bool on_handle =
        std::ranges::any_of(handles(), [event](const Handle& handle) { return is_near(handle.at, event->position()); });
    setCursor(on_handle ? Qt::CrossCursor : part_at(event->position()) ? Qt::SizeAllCursor : Qt::ArrowCursor);
  }
}

void PlanView::mouseReleaseEvent(QMouseEvent* event) {
  // After a mere click, the next one gives the other corner. A door needs only the one.
  if (first_corner_ && event->button() == Qt::LeftButton && (tool_ == Tool::door || first_corner_ != aim_))
    mark_corner();
  finish_edit();
}

void PlanView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (tool_ || part_at(event->position())) {
    mousePressEvent(event);
  } else if (event->button() == Qt::LeftButton) {
    events_.double_clicked(snapped(transform().to_world(event->position())));
  }
}

void PlanView::wheelEvent(QWheelEvent* event) { zoom(std::pow(1.0015, event->angleDelta().y()), event->position()); }

void PlanView::keyPressEvent(QKeyEvent* event) {
  const std::optional<Vec3> direction = arrow_direction(event->key());
  const bool is_far = event->modifiers() & Qt::ShiftModifier;
  const int key = event->key();
  if (tool_ && direction) {
    aim_ += *direction * (is_far ? 2 : 0.5F);
    update();
  } else if (tool_ && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
    mark_corner();
  } else if (tool_ && key == Qt::Key_Escape) {
    set_tool({});
  } else if (facing_of(selected_) && (key == Qt::Key_BracketLeft || key == Qt::Key_BracketRight)) {
    editing_ = tr("Turn %1").arg(part_title(selected_));
    face(selected_, Placement::turned({0, 1, 0}, qDegreesToRadians(key == Qt::Key_BracketLeft ? 15.0F : -15.0F))
                        .apply(*facing_of(selected_)));
    document_.drag(editing_, false);
  } else if (direction && position_of(selected_)) {
    editing_ = tr("Move %1").arg(part_title(selected_));
    shift_part(selected_, *direction * (is_far ? 1 : 0.1F));
    document_.drag(editing_, false);
  } else if (direction) {
    centre_ += *direction * static_cast<float>(40 / pixels_per_metre_);
    zoom(1, {});
  } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
    zoom(key == Qt::Key_Minus ? 0.8 : 1.25, QRectF{rect()}.center());
  } else {
    QWidget::keyPressEvent(event);
  }
}

void PlanView::keyReleaseEvent(QKeyEvent* event) {
  if (!event->isAutoRepeat() && !held_ && !panned_from_) finish_edit();
}

void PlanView::focusOutEvent(QFocusEvent* event) {
  finish_edit();
  QWidget::focusOutEvent(event);
}

void PlanView::finish_edit() {
  held_.reset();
  panned_from_.reset();
  if (!editing_.isEmpty()) document_.commit(std::exchange(editing_, {}));
}

}  // namespace knell::studio
