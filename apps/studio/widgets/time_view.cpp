#include "widgets/time_view.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "widgets/controls.hpp"
#include "widgets/fields.hpp"

namespace knell::studio {

TimeView::TimeView(SoundPlace sound) : sound_(std::move(sound)) {
  setAccessibleDescription(
      tr("Left and Right move the cursor, Enter plays from it, M adds a marker, + and - zoom, and 0 shows it all."));
  setFocusPolicy(Qt::StrongFocus);
  setMinimumHeight(110);
  setMouseTracking(true);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setFont(small_font(font()));
  connect(&sound_.place().document(), &Document::changed, this, qOverload<>(&QWidget::update));
}

double TimeView::tidy(double seconds) { return std::round(seconds * 1e6) / 1e6; }
double TimeView::x_of(double seconds) const { return (seconds - span_.from) / (span_.to - span_.from) * (width() - 1); }
double TimeView::time_at(double x) const { return std::lerp(span_.from, span_.to, x / (width() - 1)); }

void TimeView::set_length(double seconds) {
  const bool fits = span_.to - span_.from >= length_;
  length_ = std::max(seconds, 1e-3);
  cursor_ = std::min(cursor_, length_);
  show_span(span_.from, fits ? length_ : span_.to - span_.from);
}

void TimeView::show_span(double from, double seconds) {
  seconds = std::clamp(seconds, 1e-3, length_);
  from = std::clamp(from, 0.0, length_ - seconds);
  span_ = {from, from + seconds};
  span_changed();
  update();
}

void TimeView::zoom(double factor, std::optional<double> about) {
  const double seconds = std::max((span_.to - span_.from) / factor, 1e-3);
  const double share = about ? x_of(*about) / (width() - 1) : 0.5;
  show_span(about.value_or(cursor_) - share * seconds, seconds);
}

void TimeView::show_playhead(std::optional<double> seconds) {
  for (const std::optional<double>& time : {std::exchange(playhead_, seconds), seconds}) {
    if (time >= span_.from && time <= span_.to) update(qRound(x_of(*time)) - 2, 0, 5, height());
  }
}

double TimeView::grid_step(bool bars) const {
  const double bpm = sound_.setting("bpm").number();
  return bpm < 1 ? 0 : 60 / bpm * (bars ? std::max(sound_.setting("beats_per_bar").number(4), 1.0) : 1);
}

double TimeView::snapped(double seconds, bool finished) const {
  const double step = snap_ == Snap::beats || snap_ == Snap::bars ? grid_step(snap_ == Snap::bars) : 0;
  // The engine's grid starts where the sound does.
  const double origin = sound_.kind() == SoundKind::layers ? 0 : sound_.setting("trim").item(0).number();
  if (step > 0) return tidy(origin + std::round((seconds - origin) / step) * step);
  const double pixel = std::pow(10, std::floor(std::log10((span_.to - span_.from) / width())));
  seconds = std::round(seconds / pixel) * pixel;
  return tidy(snap_ == Snap::zero_crossings && finished ? zero_crossing_near(seconds) : seconds);
}

void TimeView::add_marker() {
  if (sound_.is_mres() || !sound_.place().document().syntax()) return;
  const Place markers = sound_.setting("markers");
  const std::string name = "marker" + std::to_string(markers.children().size() + 1);
  markers.append(Json{}.add("time", std::max(snapped(playhead_.value_or(cursor_)), 0.0)).add("name", name));
  markers.document().commit(tr("Add a marker"));
}

std::optional<TimeView::Grip> TimeView::grip_at(QPointF point) const {
  if (!sound_.place().document().syntax()) return {};
  for (const Place& marker : sound_.setting("markers").children()) {
    const double time = marker["time"].number();
    Grip grip{tr("Move a marker"), {x_of(time) - 5, 0, 16, ruler_height}, time, [this, marker](double to) {
                marker["time"].set(std::clamp(to, 0.0, tidy(length_)));
              }};
    if (grip.area.contains(point)) return grip;
  }
  for (const Grip& grip : grips()) {
    if (grip.area.contains(point)) return grip;
  }
  return {};
}

void TimeView::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  pressed_x_ = event->position().x();
  moved_ = false;
  held_ = grip_at(event->position());
  if (held_) return;
  move_cursor(time_at(pressed_x_));
  sought(cursor_);
}

void TimeView::drag_to(const QMouseEvent& event, bool finished) {
  const double time = held_->time + time_at(event.position().x()) - time_at(pressed_x_);
  const Grip grip = finished ? *std::exchange(held_, {}) : *held_;
  grip.move(event.modifiers() & Qt::AltModifier ? tidy(time) : snapped(time, finished));
  sound_.place().document().drag(grip.name, finished);
}

void TimeView::mouseMoveEvent(QMouseEvent* event) {
  if (!held_) {
    const std::optional<Grip> grip = grip_at(event->position());
    setCursor(grip ? grip->cursor : Qt::ArrowCursor);
    setToolTip(grip ? grip->name : QString{});
    return;
  }
  moved_ = moved_ || std::abs(event->position().x() - pressed_x_) > 2;
  if (moved_) drag_to(*event, false);
}

void TimeView::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  if (held_ && moved_) drag_to(*event, true);
  held_.reset();
}

void TimeView::wheelEvent(QWheelEvent* event) {
  const QPoint turn = event->angleDelta();
  const double seconds = span_.to - span_.from;
  if (held_) return;
  if (turn.x() != 0 || (event->modifiers() & Qt::ShiftModifier)) {
    show_span(span_.from - (turn.x() + turn.y()) * seconds / 1200, seconds);
  } else {
    zoom(std::pow(1.4, turn.y() / 120.0), time_at(event->position().x()));
  }
}

void TimeView::move_cursor(double seconds) {
  cursor_ = std::clamp(seconds, 0.0, length_);
  if (cursor_ < span_.from || cursor_ > span_.to) zoom(1);
  update();
}

void TimeView::keyPressEvent(QKeyEvent* event) {
  const double grid = snap_ == Snap::beats || snap_ == Snap::bars ? grid_step(snap_ == Snap::bars) : 0;
  const double step = grid > 0 ? grid : (span_.to - span_.from) / (event->modifiers() & Qt::ShiftModifier ? 10 : 100);
  // clang-format off
  switch (event->key()) {
    case Qt::Key_Left: return move_cursor(snapped(cursor_ - step, false));
    case Qt::Key_Right: return move_cursor(snapped(cursor_ + step, false));
    case Qt::Key_Home: return move_cursor(0);
    case Qt::Key_End: return move_cursor(length_);
    case Qt::Key_Plus: case Qt::Key_Equal: return zoom(2);
    case Qt::Key_Minus: return zoom(0.5);
    case Qt::Key_0: return fit();
    case Qt::Key_M: return add_marker();
    case Qt::Key_Return: case Qt::Key_Enter: return sought(cursor_);
    default: event->ignore();
  }
  // clang-format on
}

void TimeView::paintEvent(QPaintEvent* event) {
  QPainter painter{this};
  painter.setClipRect(event->rect());  // A moving playhead then costs only the few bars beside it.
  painter.fillRect(rect(), palette().base());
  painter.save();
  paint_content(painter);
  painter.restore();
  paint_ruler(painter);
  if (cursor_ > 0) painter.fillRect(QRectF{x_of(cursor_), 0, 1, height() + 0.0}, palette().placeholderText());
  if (playhead_) {
    painter.fillRect(QRectF{x_of(*playhead_) - 1.5, 0, 3, height() + 0.0}, QColor{0, 0, 0, 150});
    painter.fillRect(QRectF{x_of(*playhead_) - 0.5, 0, 1, height() + 0.0}, Qt::white);
  }
  if (!hasFocus() || !window()->testAttribute(Qt::WA_KeyboardFocusChange)) return;
  painter.setPen(accent_colour(palette()));
  painter.drawRect(rect().adjusted(0, 0, -1, -1));
}

void TimeView::paint_ruler(QPainter& painter) const {
  const QColor faint = palette().color(QPalette::PlaceholderText), flag = palette().color(warning_role);
  const QColor strip = blend(palette().color(QPalette::Base), palette().color(QPalette::Text), 0.1F);
  const double seconds = span_.to - span_.from, pixel = seconds / width(), beat = grid_step(false);
  painter.fillRect(0, 0, width(), ruler_height, strip);
  if (span_.to - span_.from < length_) {
    painter.fillRect(QRectF{span_.from / length_ * width(), 0, std::max(seconds / length_ * width(), 4.0), 2},
                     accent_colour(palette()));
  }
  painter.setPen(faint);
  const double step = round_step(pixel * 90);
  for (auto tick = static_cast<int>(span_.from / step); tick * step <= span_.to; ++tick) {
    painter.fillRect(QRectF{x_of(tick * step), 8, 1, ruler_height - 8}, faint);
    const QString time = QString::number(tick * step, 'g', 8) + " s";
    if (const double x = x_of(tick * step) + 4; x + fontMetrics().horizontalAdvance(time) <= width())
      painter.drawText(QPointF{x, ruler_height - 5}, time);
  }
  const double origin = sound_.kind() == SoundKind::layers ? 0 : sound_.setting("trim").item(0).number();
  const int per_bar = beat > 0 ? qRound(grid_step(true) / beat) : 1, stride = beat > 6 * pixel ? 1 : per_bar;
  if (beat * stride > 6 * pixel) {
    const int first = static_cast<int>(std::max(span_.from - origin, 0.0) / beat) / stride * stride;
    for (int count = first; origin + count * beat <= span_.to; count += stride) {
      painter.fillRect(QRectF{x_of(origin + count * beat), ruler_height, 1, content().height()},
                       QColor{128, 128, 128, count % per_bar == 0 ? 150 : 45});
    }
  }
  for (const Place& marker : sound_.setting("markers").children()) {
    const double x = x_of(marker["time"].number());
    if (x < -200 || x > width()) continue;
    const QString words = marker["name"].text().isEmpty() ? marker["caption"].text() : marker["name"].text();
    const QString text = fontMetrics().elidedText(words, Qt::ElideRight, 140);
    const QRectF label{x, 3, fontMetrics().horizontalAdvance(text) + 10.0, ruler_height - 4};
    painter.fillRect(QRectF{x, 3, 1, height() + 0.0}, flag);
    painter.fillRect(label, flag);
    painter.setPen(palette().color(QPalette::Base));
    painter.drawText(label, Qt::AlignCenter, text);
  }
}

}  // namespace knell::studio
