#include "sound/layer_lanes.hpp"

#include <QBoxLayout>
#include <QMouseEvent>
#include <QPainter>
#include <QToolButton>

#include "widgets/containers.hpp"
#include "widgets/controls.hpp"
#include "widgets/waveform.hpp"

namespace knell::studio {
namespace {

constexpr int least_lane_height = 30;

QString layer_title(const SoundPlace& layer) {
  if (QString own = layer.setting("name").text(); !own.isEmpty()) return own;
  const QString file = layer.is_inline() ? layer.place()["file"].text() : layer.place().text();
  return file.isEmpty() ? to_qt(sound_kind_keys[static_cast<std::size_t>(layer.kind())]) : stem_of(file);
}

}  // namespace

/// `delay` is on the ruler. The rest are in the layer's own seconds, which pass `pitch` times as fast.
struct LaneView::Clip {
  double delay, from, to, whole, fade_in, fade_out, pitch;

  double end() const { return delay + (to - from) / pitch; }
};

LaneView::LaneView(const SoundPlace& sound) : TimeView(sound), headers_(new Rebuilt) {
  setAccessibleName(tr("Layers"));
  setAccessibleDescription(tr("Up and Down select a layer. ") + accessibleDescription());
  headers_->setFixedWidth(170);
}

LaneView::Clip LaneView::clip(std::size_t index) const {
  const Place own = layer(index);
  static const Lane unknown;
  const auto& [analysis, base] = index < lanes_.size() ? lanes_[index] : unknown;
  const double whole = analysis.format.seconds();
  const Interval trim = base.trim.value_or(Interval{0, whole});
  const double from = std::min(own["trim"].item(0).number(trim.from), whole);
  return {own["delay"].number(base.delay),
          from,
          std::max(std::min(own["trim"].item(1).number(trim.to), whole), from),
          whole,
          own["fade_in"].number(base.fade_in),
          own["fade_out"].number(base.fade_out),
          std::max(own["pitch"].number(base.pitch) * sound().setting("pitch").number(1), 0.01)};
}

QRectF LaneView::clip_area(std::size_t index) const {
  const Clip own = clip(index);
  const double height = content().height() / static_cast<double>(count_);
  const double top = content().top() + height * static_cast<double>(index);
  return {QPointF{x_of(own.delay), top + 2}, QPointF{x_of(own.end()), top + height - 2}};
}

void LaneView::show_lanes(std::vector<Lane> lanes) {
  lanes_ = std::move(lanes);
  follow_document();
}

void LaneView::follow_document() {
  const std::size_t count = sound().place()["layers"].children().size();
  if (count < std::exchange(count_, count)) muted_ = soloed_ = {};  // Their numbers now mean other layers.
  selected_ = std::min(selected_, std::max<std::size_t>(count, 1) - 1);
  if (count > 0 && !SoundPlace{layer(selected_)}.is_empty()) SoundPlace{layer(selected_)}.spell_out();
  setMinimumHeight(std::max(110, ruler_height + least_lane_height * static_cast<int>(count)));
  headers_->show_shape(QString::number(count), [this] {
    show_headers_.clear();
    auto* all = new QWidget;
    auto* column = new QVBoxLayout{all};
    column->setContentsMargins(0, ruler_height, 0, 0);
    column->setSpacing(0);
    for (std::size_t index = 0; index < count_; ++index) column->addWidget(header(index), 1);
    return all;
  });
  for (const auto& show : show_headers_) show();
  double end = 0;
  for (std::size_t index = 0; index < count; ++index) end = std::max(end, clip(index).end());
  // The ruler changes only when it must, so that a small edit does not move every lane.
  if (!is_dragging() && (end > length() || end < length() * 0.6)) set_length(end * 1.15);
  update();
}

QWidget* LaneView::header(std::size_t index) {
  const QString name = tr("layer %1").arg(index + 1);
  QToolButton* title = select_button(name, [this, index] { select(index); });
  const auto flip = [this, index](std::set<std::size_t>& set) {
    if (set.erase(index) == 0) set.insert(index);
    select(selected_);
  };
  QToolButton* mute = mute_button(name, [this, flip] { flip(muted_); });
  QToolButton* solo = solo_button(name, [this, flip] { flip(soloed_); });
  show_headers_.emplace_back([=, this] {
    const QString words = QString::number(index + 1) + "  " + layer_title(SoundPlace{layer(index)});
    title->setText(words);
    title->setToolTip(plain_tip(words));
    title->setChecked(index == selected_);
    mute->setChecked(muted_.contains(index));
    solo->setChecked(soloed_.contains(index));
  });
  QHBoxLayout* row = row_of({title, mute, solo}, 2);
  row->setStretch(0, 1);
  return widget_of(row);
}

void LaneView::select(std::size_t index) {
  selected_ = index;
  follow_document();
  switched();
}

bool LaneView::is_heard(std::size_t index) const {
  return !muted_.contains(index) && (soloed_.empty() || soloed_.contains(index));
}

std::vector<TimeView::Grip> LaneView::grips() const {
  std::vector<Grip> all;
  for (std::size_t index = 0; index < std::min(count_, lanes_.size()); ++index) {
    const Clip was = clip(index);
    const Place own = layer(index);
    const QRectF area = clip_area(index);
    const SoundSettings& base = lanes_[index].inherited;
    const auto set = [own](const char* key, double seconds, double most, double standard) {
      own[key].set_unless(tidy(std::max(std::min(seconds, most), 0.0)), standard);
    };
    const auto set_trim = [own, whole = was.whole, is_inherited = base.trim.has_value()](double from, double to) {
      own["trim"].set_unless(Json::Array{tidy(from), tidy(to)}, is_inherited ? Json{} : Json::Array{0, tidy(whole)});
    };
    const auto add = [&](const QString& name, double time, double height, std::function<void(double)> move) {
      all.push_back({name, {x_of(time) - 6, area.top(), 12, height}, time, std::move(move)});
    };
    const double kept = was.to - was.from;
    add(tr("Fade in"), was.delay + was.fade_in / was.pitch, 10,
        [=, standard = base.fade_in](double to) { set("fade_in", (to - was.delay) * was.pitch, kept, standard); });
    add(tr("Fade out"), was.end() - was.fade_out / was.pitch, 10,
        [=, standard = base.fade_out](double to) { set("fade_out", (was.end() - to) * was.pitch, kept, standard); });
    add(tr("Trim start"), was.delay, area.height(), [=, standard = base.delay](double to) {
      // What is left stays where it was.
      const double cut = std::max(std::min((std::max(to, 0.0) - was.delay) * was.pitch, kept - 0.001), -was.from);
      set_trim(was.from + cut, was.to);
      set("delay", was.delay + cut / was.pitch, 86400, standard);
    });
    add(tr("Trim end"), was.end(), area.height(), [=](double to) {
      set_trim(was.from, std::max(std::min(was.from + (to - was.delay) * was.pitch, was.whole), was.from + 0.001));
    });
    all.push_back({tr("Start delay"), area, was.delay,
                   [=, standard = base.delay](double to) { set("delay", to, 86400, standard); }, Qt::OpenHandCursor});
  }
  return all;
}

void LaneView::mousePressEvent(QMouseEvent* event) {
  const double down = (event->position().y() - content().top()) / content().height();
  if (down >= 0 && count_ > 0) select(static_cast<std::size_t>(down * static_cast<double>(count_)));
  TimeView::mousePressEvent(event);
}

void LaneView::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Down) return select(selected_ + 1);
  if (event->key() == Qt::Key_Up) return select(std::max<std::size_t>(selected_, 1) - 1);
  TimeView::keyPressEvent(event);
}

void LaneView::paint_content(QPainter& painter) {
  const QColor ground = palette().color(QPalette::Base), ink = palette().color(QPalette::Text);
  for (std::size_t index = 0; index < std::min(count_, lanes_.size()); ++index) {
    const Clip own = clip(index);
    const QRectF area = clip_area(index), shown = area & content().adjusted(-9, 0, 9, 0);
    const QColor accent = accent_colour(palette());
    const QColor colour = is_heard(index) ? QColor::fromHsv((accent.hue() + 310 * static_cast<int>(index)) % 360,
                                                            accent.saturation() * 4 / 5, accent.value() * 19 / 20)
                                          : blend(ground, ink, 0.35F);
    painter.fillRect(QRectF{0, area.bottom() + 1.5, width() + 0.0, 1}, blend(ground, ink, 0.12F));
    const double left = x_of(own.delay - own.from / own.pitch);
    const QRectF whole{left, area.top(), x_of(own.delay + (own.whole - own.from) / own.pitch) - left, area.height()};
    const double level = layer(index)["volume_db"].number(lanes_[index].inherited.volume_db);
    const float gain = gain_from_db(static_cast<float>(level));
    paint_channels(painter, whole, lanes_[index].analysis, blend(ground, ink, 0.13F), gain);
    painter.save();
    painter.setClipRect(shown, Qt::IntersectClip);
    painter.fillRect(shown, blend(ground, colour, index == selected_ ? 0.24F : 0.13F));
    paint_channels(painter, whole, lanes_[index].analysis, colour, gain);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& [edge, inner] : {std::pair{area.left(), x_of(own.delay + own.fade_in / own.pitch)},
                                      {area.right(), x_of(own.end() - own.fade_out / own.pitch)}}) {
      painter.setPen(blend(ground, ink, 0.7F));
      painter.setBrush(QColor{ground.red(), ground.green(), ground.blue(), 160});
      painter.drawPolygon(QPolygonF{} << QPointF{edge, area.bottom()} << QPointF{edge, area.top()}
                                      << QPointF{inner, area.top()});
      painter.fillRect(QRectF{inner - 5, area.top(), 10, 7}, blend(ground, ink, 0.85F));
    }
    painter.setPen(QPen{colour, index == selected_ ? 3.0 : 1.0});
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(shown);
    painter.restore();
    QStringList notes;
    if (layer(index)["on_release"].flag()) notes << tr("on release");
    if (layer(index)["loop"].flag()) notes << tr("loops");
    if (layer(index)["repeat"]) notes << tr("repeats");
    painter.setPen(ink);
    painter.drawText(QPointF{std::max(area.left(), 0.0) + 8, area.bottom() - 4}, notes.join(", "));
  }
}

}  // namespace knell::studio
