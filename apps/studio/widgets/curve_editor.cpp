#include "widgets/curve_editor.hpp"

#include <QBoxLayout>
#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QPainter>
#include <QToolButton>
#include <algorithm>
#include <cmath>

#include "knell/internal/text.hpp"
#include "widgets/controls.hpp"

namespace knell::studio {
namespace {

Curve curve_at(const Place& points) {
  Curve curve{Parameter{points.key()}};
  for (const Place& point : points.children())
    curve.points.push_back({static_cast<float>(point.item(0).number()), static_cast<float>(point.item(1).number())});
  return curve;
}

/// Adds the parameters of all the curves under `place`, but for those at `except`.
void find_parameters(const Place& place, const Place& except, ParameterBar::Ranges& ranges) {
  if (place == except) return;
  if (!place.key().empty() && place.item(0).item(1).as<double>() && !place.item(0).item(2))
    ranges.add(Curves{curve_at(place)});
  for (const Place& child : place.children()) find_parameters(child, except, ranges);
}

/// How far a new curve at `place` should reach: as the file's other curves do, or as that parameter usually does.
Interval starting_range(const Place& place, const QString& name) {
  ParameterBar::Ranges known;
  find_parameters(place.root(), place, known);
  const double usual = QMap<QString, double>{{"distance", 100}, {"speed", 30}, {"rpm", 6000}}.value(name.toLower(), 1);
  const Interval range = known.value(name);
  return range.to > range.from ? range : Interval{0, usual};
}

Json level_curve(Interval range, double value) {
  return Json::Array{Json::Array{range.from, value}, Json::Array{range.to, value}};
}

/// One parameter's points, to drag or to step through with the keys.
class CurvePlot : public QWidget {
 public:
  CurvePlot(Preview& preview, Place curves, std::size_t index, const NumberSpec& spec, CurveKind kind)
      : preview_(preview), curves_(std::move(curves)), index_(index), spec_(spec), kind_(kind) {
    const QString help = tr(
        "Drag a point. A double click or Insert adds one, and Delete removes it. Left and Right select; Up, Down and "
        "Shift+Left or Right move.");
    setAccessibleName(tr("%1 plot").arg(spec.label));
    setAccessibleDescription(help);
    setToolTip(plain_tip(help));
    setFocusPolicy(Qt::StrongFocus);
    setFixedHeight(104);
    connect(&preview, &Preview::parameter_changed, this, qOverload<>(&QWidget::update));
  }

  std::function<void(const Curve&, Curve::Point selected)> shown;

  void follow_document() {
    const Curves all = curves_at(curves_);
    curve_ = index_ < all.size() ? all[index_] : Curve{};
    update();
    if (curve_.points.empty()) return;
    select(selected_);
    if (is_held_) return;  // The axis must not move under the pointer.
    const auto [least, most] = std::ranges::minmax(curve_.points, {}, &Curve::Point::at);
    const double margin = most.at > least.at ? (most.at - least.at) * 0.08 : 1;
    span_ = {least.at - margin, most.at + margin};
  }

  /// Puts the selected point there. It stays selected if it passes another.
  void move_point(std::optional<double> at, std::optional<double> value, bool finished = true) {
    if (curve_.points.empty()) return;
    const Curve::Point old = curve_.points[selected_];
    curve_.points[selected_] = {static_cast<float>(at.value_or(old.at)), static_cast<float>(value.value_or(old.value))};
    for (auto& all = curve_.points; selected_ > 0 && all[selected_].at < all[selected_ - 1].at; --selected_)
      std::swap(all[selected_], all[selected_ - 1]);
    for (auto& all = curve_.points; selected_ + 1 < all.size() && all[selected_].at > all[selected_ + 1].at;
         ++selected_)
      std::swap(all[selected_], all[selected_ + 1]);
    write(finished);
  }

  /// Halfway to the next point, or beyond the last.
  void add_point() {
    if (curve_.points.empty()) return;
    const bool is_last = selected_ + 1 == curve_.points.size();
    const float own = curve_.points[selected_].at;
    add_point_at(is_last ? own + (span_.to - span_.from) / 4 : (own + curve_.points[selected_ + 1].at) / 2, {});
  }

  void remove_point() {
    if (curve_.points.size() < 2) return;
    curve_.points.erase(curve_.points.begin() + static_cast<std::ptrdiff_t>(selected_));
    write(true);
  }

 protected:
  void mousePressEvent(QMouseEvent* event) override {
    for (std::size_t index = 0; index < curve_.points.size(); ++index) {
      if (QLineF{spot_of(curve_.points[index]), event->position()}.length() > 9) continue;
      select(index);
      is_held_ = event->button() == Qt::LeftButton;
    }
  }
  void mouseMoveEvent(QMouseEvent* event) override {
    if (is_held_) move_point(at_of(event->position().x()), value_of(event->position().y()), false);
  }
  void mouseReleaseEvent(QMouseEvent* /*event*/) override {
    if (std::exchange(is_held_, false)) curves_.document().commit(tr("%1 curve").arg(spec_.label));
  }
  void mouseDoubleClickEvent(QMouseEvent* event) override {
    mousePressEvent(event);
    if (std::exchange(is_held_, false)) return remove_point();
    add_point_at(at_of(event->position().x()), value_of(event->position().y()));
  }

  void keyPressEvent(QKeyEvent* event) override {
    if (curve_.points.empty()) return event->ignore();
    const int key = event->key(), across = (key == Qt::Key_Right) - (key == Qt::Key_Left);
    const int up = (key == Qt::Key_Up) - (key == Qt::Key_Down);
    const QPointF spot = spot_of(curve_.points[selected_]);
    if (across != 0 && !(event->modifiers() & Qt::ShiftModifier)) {
      select(across < 0 && selected_ == 0 ? 0 : selected_ + across);
    } else if (across != 0) {
      move_point(at_of(spot.x() + across * area().width() / 50), {}, false);
    } else if (up != 0) {
      move_point({}, value_of(spot.y() - up * area().height() / 50), false);
    } else if (key == Qt::Key_Insert) {
      add_point();
    } else if (key == Qt::Key_Delete) {
      remove_point();
    } else {
      event->ignore();
    }
  }
  void keyReleaseEvent(QKeyEvent* event) override {
    if (event->key() >= Qt::Key_Left && event->key() <= Qt::Key_Down && !event->isAutoRepeat())
      curves_.document().commit(tr("%1 curve").arg(spec_.label));
  }

  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter{this};
    const QColor ground = palette().color(QPalette::Base), accent = accent_colour(palette());
    const QColor faint = palette().color(QPalette::PlaceholderText);
    painter.fillRect(rect(), ground);
    painter.setPen(hasFocus() ? accent : ground);
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
    if (!curve_.check()) return;
    painter.setFont(small_font(font()));
    const QRectF plot = area();
    for (const double share : {0.0, 0.5, 1.0}) {
      const double y = plot.bottom() - share * plot.height();
      painter.fillRect(QRectF{plot.left(), y, plot.width(), 1}, blend(ground, faint, 0.25F));
      painter.setPen(faint);
      painter.drawText(QRectF{0, y - 8, plot.left() - 4, 16}, Qt::AlignRight | Qt::AlignVCenter,
                       QString::number(QString::number(spec_.value_at(share), 'g', 2).toDouble()));
    }
    const double step = round_step((span_.to - span_.from) * 50 / plot.width());
    for (int tick = 0; tick < 40; ++tick) {
      const double at = (std::ceil(span_.from / step) + tick) * step + 0.0;
      if (at > span_.to) break;
      painter.fillRect(QRectF{x_of(at), plot.top(), 1, plot.height()}, blend(ground, faint, 0.25F));
      painter.drawText(QRectF{x_of(at) - 30, plot.bottom() + 3, 60, 14}, Qt::AlignCenter, QString::number(at));
    }
    const double now = std::clamp<double>(preview_.engine().parameter(curve_.parameter), span_.from, span_.to);
    painter.fillRect(QRectF{x_of(now), plot.top(), 1.5, plot.height()}, palette().color(warning_role));
    QPolygonF line;
    for (int x = 0; x <= plot.width(); ++x) {
      const auto at = static_cast<float>(std::lerp(span_.from, span_.to, x / plot.width()));
      line << spot_of({at, curve_.at(at, kind_)});
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen{accent, 2});
    painter.drawPolyline(line);
    for (std::size_t index = 0; index < curve_.points.size(); ++index) {
      painter.setBrush(index == selected_ ? palette().color(QPalette::Text) : ground);
      painter.drawEllipse(spot_of(curve_.points[index]), 4, 4);
    }
  }

 private:
  QRectF area() const { return QRectF{rect()}.adjusted(38, 9, -8, -19); }
  double x_of(double at) const { return area().left() + (at - span_.from) / (span_.to - span_.from) * area().width(); }
  QPointF spot_of(Curve::Point point) const {
    return {x_of(point.at), area().bottom() - spec_.position_of(point.value) * area().height()};
  }
  double value_of(double y) const { return spec_.value_at((area().bottom() - y) / area().height()); }
  double at_of(double x) const {
    const double step = round_step((span_.to - span_.from) / 300);
    return std::round(std::lerp(span_.from, span_.to, (x - area().left()) / area().width()) / step) * step;
  }

  void select(std::size_t index) {
    selected_ = std::min(index, curve_.points.size() - 1);
    shown(curve_, curve_.points[selected_]);
    update();
  }

  void add_point_at(double at, std::optional<double> value) {
    if (!curve_.check() || curve_.points.size() == max_curve_points) return;
    const float on_curve = curve_.at(static_cast<float>(at), kind_);
    selected_ = curve_.points.size();
    curve_.points.emplace_back();
    move_point(at, value.value_or(on_curve));
  }

  void write(bool finished) {
    Json::Array points;
    points.reserve(curve_.points.size());
    for (const Curve::Point& point : curve_.points) points.emplace_back(Json::Array{point.at, point.value});
    curves_.children()[index_].set(std::move(points));
    curves_.document().drag(tr("%1 curve").arg(spec_.label), finished);
  }

  Preview& preview_;
  Place curves_;
  std::size_t index_, selected_ = 0;
  NumberSpec spec_;
  CurveKind kind_;
  Curve curve_;
  Interval span_{0, 1};
  bool is_held_ = false;
};

}  // namespace

Curves curves_at(const Place& place) {
  Curves curves;
  if (place.as<Json::Object>()) std::ranges::transform(place.children(), std::back_inserter(curves), curve_at);
  return curves;
}

CurveEditor::CurveEditor(Workspace& workspace, Place place, NumberSpec spec, CurveKind kind)
    : workspace_(workspace), place_(std::move(place)), spec_(std::move(spec)), kind_(kind) {}

void CurveEditor::follow_document() {
  const std::size_t count = curves_at(place_).size();
  setVisible(count > 0);
  show_shape(QString::number(count), [this, count] {
    auto* all = new QWidget;
    auto* column = new QVBoxLayout{all};
    column->setContentsMargins(0, 0, 0, 6);
    for (std::size_t index = 0; index < count; ++index) column->addWidget(curve_panel(index));
    return all;
  });
}

QWidget* CurveEditor::curve_panel(std::size_t index) {
  NumberSpec spec = spec_;
  if (index > 0) spec.label += ' ' + QString::number(index + 1);
  const QString label = spec.label;
  auto* plot = new CurvePlot{workspace_.preview(), place_, index, spec, kind_};
  auto* name = new TextField{tr("%1 parameter").arg(label),
                             [this, index](const QString& typed) { rename(index, typed.trimmed()); }};
  name->setToolTip(tr("A name that the game sets. The engine itself sets distance, speed and indoors."));
  auto* at =
      new NumberField{{tr("%1 point at").arg(label), {}, tr("The parameter's value at the selected point."), -1e9, 1e9},
                      [plot](std::optional<double> typed) { plot->move_point(typed, {}); }};
  spec.label = tr("%1 point value").arg(label);
  auto* value = new NumberField{spec, [plot](std::optional<double> typed) { plot->move_point({}, typed); }};
  plot->shown = [name, at, value](const Curve& curve, Curve::Point point) {
    name->show_text(to_qt(curve.parameter.name()));
    at->show_number(as_written(point.at));
    value->show_number(as_written(point.value));
  };
  plot->follow_document();
  connect(&place_.document(), &Document::changed, plot, [plot] { plot->follow_document(); });

  // A further curve starts where it changes nothing.
  const double neutral = std::array{1.0, 0.0, spec_.high, spec_.low}[static_cast<std::size_t>(kind_)];
  QToolButton* more =
      icon_button(Glyph::add, tr("Add a parameter to %1").arg(label), tr("Follow another parameter too"),
                  [this, neutral] { add_curve(std::clamp(neutral, spec_.low, spec_.high)); });
  QToolButton* fewer = icon_button(Glyph::clear, tr("Remove the parameter of %1").arg(label),
                                   tr("Stop following this parameter"), [this, index] { remove(index); });
  auto* panel = new QWidget;
  auto* column = new QVBoxLayout{panel};
  column->setContentsMargins({});
  column->setSpacing(3);
  column->addLayout(row_of({qt::plain_label(tr("follows")), name, more, fewer}));
  column->addWidget(plot);
  column->addLayout(
      row_of({qt::plain_label(tr("at")), at, qt::plain_label(tr("it is")), value, qt::plain_label(spec.unit),
              icon_button(Glyph::add, tr("Add a point to %1").arg(label), tr("Add a point (Insert)"),
                          [plot] { plot->add_point(); }),
              icon_button(Glyph::trash, tr("Remove the point of %1").arg(label), tr("Remove the point (Delete)"),
                          [plot] { plot->remove_point(); })}));
  return panel;
}

void CurveEditor::toggle() {
  const Curves curves = curves_at(place_);
  if (curves.empty()) {
    const double start = kind_ == CurveKind::low_pass && spec_.standard == 0 ? spec_.high : spec_.standard;
    return add_curve(place_.number(place_.item(0).number(std::clamp(start, spec_.low, spec_.high))));
  }
  std::optional<float> now;
  for (const Curve& curve : curves) {
    if (!curve.check()) continue;
    const float own = curve.at(workspace_.preview().engine().parameter(curve.parameter), kind_);
    now = now ? combine(kind_, *now, own) : own;
  }
  const Interval valid = spec_.valid.value_or(Interval{spec_.low, spec_.high});
  place_.set_unless(std::clamp(now ? as_written(*now) : spec_.standard, valid.from, valid.to), spec_.standard);
  place_.document().commit(tr("%1 as a number").arg(spec_.label));
}

void CurveEditor::add_curve(double value) {
  constexpr std::size_t most_curves = 16;
  if (curves_at(place_).size() >= most_curves) return;
  ParameterBar::Ranges known;
  find_parameters(place_.root(), place_, known);
  QStringList names = known.keys() << "amount";
  for (std::size_t number = 2; number <= most_curves; ++number) names << "amount" + QString::number(number);
  const QString name =
      *std::ranges::find_if(names, [this](const QString& each) { return !place_[each.toStdString()]; });
  place_[name.toStdString()].set(level_curve(starting_range(place_, name), value));
  place_.document().commit(tr("%1 curve").arg(spec_.label));
}

void CurveEditor::rename(std::size_t index, const QString& name) {
  const std::string key = name.toStdString();
  Json::Object members = *place_.as<Json::Object>();
  const QString old_name = to_qt(std::exchange(members[index].key, key));
  const auto is_named = [&key](const JsonMember& member) { return equal_ignoring_case(member.key, key); };
  if (key.empty() || key.size() > Parameter::longest_name || std::ranges::count_if(members, is_named) > 1) {
    return workspace_.complain(tr("%1: each parameter needs a name of its own, of up to %2 bytes")
                                   .arg(spec_.label)
                                   .arg(Parameter::longest_name));
  }
  place_.set(std::move(members));
  // An untouched curve takes the range of its new parameter.
  const double value = place_[key].item(0).item(1).number();
  if (same_json(*place_[key].get(), level_curve(starting_range(place_, old_name), value)))
    place_[key].set(level_curve(starting_range(place_, name), value));
  place_.document().commit(tr("%1 parameter").arg(spec_.label));
}

void CurveEditor::remove(std::size_t index) {
  if (place_.children().size() == 1) return toggle();
  place_.children()[index].erase();
  place_.document().commit(tr("%1 curve").arg(spec_.label));
}

void ParameterBar::Ranges::add(const Curves& curves) {
  for (const Curve& curve : curves) {
    const QString name = to_qt(curve.parameter.name());
    for (const Curve::Point& point : curve.points) {
      const double at = as_written(point.at);
      const Interval known = value(name, Interval{at});
      insert(name, {std::min(known.from, at), std::max(known.to, at)});
    }
  }
}

void ParameterBar::Ranges::add(const Sound& sound) {
  for_each_setting([&](const Setting& setting, auto...) {
    if (setting.curves) add(sound.settings().curves.*setting.curves);
  });
  for (const Sound& part : sound.parts()) add(part);
}

void ParameterBar::show_ranges(const Ranges& ranges) {
  QString shape;
  for (const QString& name : ranges.keys())
    shape += name + QString{" %1 %2\n"}.arg(ranges[name].from).arg(ranges[name].to);
  setVisible(!ranges.empty());
  show_shape(shape, [&] {
    auto* all = new QWidget;
    auto* grid = new QGridLayout{all};
    grid->setContentsMargins({});
    grid->setVerticalSpacing(2);
    int count = 0;
    for (const QString& name : ranges.keys()) {
      const Parameter parameter{name.toStdString()};
      const Interval range = ranges[name];
      NumberSpec spec{tr("Parameter %1").arg(name),
                      {},
                      tr("Try it as the game would set it. This is not saved."),
                      range.from,
                      range.to > range.from ? range.to : range.from + std::max(1.0, std::abs(range.from))};
      spec.valid = {-1e9, 1e9};
      auto* slider = new SliderRow{spec, [this, parameter](double value, bool /*finished*/) {
                                     preview_.set_parameter(parameter, static_cast<float>(value));
                                   }};
      const auto show = [this, slider, parameter] {
        slider->show_value(as_written(preview_.engine().parameter(parameter)));
      };
      show();
      connect(&preview_, &Preview::parameter_changed, slider, show);
      const int column = count % columns_ * 2, row = count++ / columns_;
      grid->addWidget(qt::heading_label(name), row, column);
      grid->addWidget(slider, row, column + 1);
      grid->setColumnStretch(column + 1, 1);
    }
    return all;
  });
}

}  // namespace knell::studio
