#include "mix/bus_tree.hpp"

#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QToolButton>

#include "knell/mix_table.hpp"
#include "widgets/controls.hpp"

namespace knell::studio {

/// RMS as a bar and the peak as a line, from -60 dB to full scale. Ducking grows from the right, on the same scale.
class BusMeter : public QWidget {
 public:
  BusMeter(Preview& preview, const Category& bus) : preview_(preview), bus_(bus) {
    setAccessibleName(tr("%1 meter").arg(to_qt(bus.name())));
    setToolTip(tr("RMS and peak, from -60 dB to full scale. Ducking shows from the right."));
    setMinimumSize(110, 20);
    setFont(small_font(font()));
  }

  void measure() {
    const Bus bus = preview_.bus(bus_);
    // Studio's own volume is no part of the mix.
    const float own = bus_ == Category::master ? std::max(preview_.volume(), 1e-6F) : 1;
    const auto decibels = [own](float gain) { return std::max(db_from_gain(gain / own + 1e-9F), floor_db); };
    const std::array now{decibels(bus.level().rms), decibels(bus.level().peak), std::abs(bus.ducked_db())};
    if (now == std::exchange(shown_, now)) return;
    setAccessibleDescription(now[1] > floor_db ? QString::number(now[1], 'f', 1) : QString{});
    update();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    const auto [rms, peak, ducked] = shown_;
    QPainter painter{this};
    const QRectF bar{0, height() / 2.0 - 5, width() - 36.0, 10};
    const auto x_of = [&bar](float db) { return std::min(1 - db / floor_db, 1.0F) * bar.width(); };
    QLinearGradient colours{bar.topLeft(), bar.topRight()};
    colours.setStops({{0.7, QColor{0x3FB873}}, {0.85, QColor{0xE2C23F}}, {0.97, QColor{0xE5533F}}});
    painter.fillRect(bar, palette().base());
    painter.fillRect(QRectF{0, bar.top(), x_of(rms), bar.height()}, colours);
    if (peak > floor_db) painter.fillRect(QRectF{x_of(peak) - 2, bar.top(), 2, bar.height()}, colours);
    for (int db = -48; db < 0; db += 12)
      painter.fillRect(QRectF{x_of(static_cast<float>(db)), bar.top(), 1, bar.height()}, palette().window());
    painter.fillRect(QRectF{QPointF{x_of(-ducked), bar.bottom() + 1}, bar.bottomRight() + QPointF{0, 4}},
                     palette().color(warning_role));
    painter.setPen(palette().color(peak > -0.5F ? warning_role : QPalette::PlaceholderText));
    painter.drawText(rect().adjusted(0, 0, -3, 0), Qt::AlignRight | Qt::AlignVCenter, accessibleDescription());
  }

 private:
  static constexpr float floor_db = -60;

  Preview& preview_;
  Category bus_;
  std::array<float, 3> shown_{floor_db, floor_db, 0};
};

BusTree::BusTree(Workspace& workspace, Document& document, std::function<void()> selection_changed)
    : workspace_(workspace), document_(document), selection_changed_(std::move(selection_changed)) {
  startTimer(40);
}

BusTree::~BusTree() { workspace_.preview().set_switches({}, {}); }

void BusTree::timerEvent(QTimerEvent* /*event*/) {
  if (isVisible()) std::ranges::for_each(meters_, &BusMeter::measure);
}

void BusTree::show_buses(const std::vector<Category>& tree) {
  QString shape;
  for (const Category& bus : tree) shape += to_qt(bus.name()) + '\n';
  show_shape(shape, [&] {
    muted_ = soloed_ = {};
    if (std::ranges::count(tree, selected_) == 0) selected_ = Category::master;
    show_switches_.clear();
    meters_.clear();
    auto* form = new Form{workspace_, document_};
    form->setContentsMargins(0, 4, 6, 4);
    for (const Category& bus : tree) form->wide_row(bus_row(*form, bus));
    apply_switches();
    return form;
  });
}

QWidget* BusTree::bus_row(Form& form, const Category& bus) {
  const QString name = to_qt(bus.name());
  const Place place = Place{document_}["categories"][bus.name()], level = place["volume_db"];
  const int indent = bus == Category::master ? 0 : 12 * static_cast<int>(std::min<qsizetype>(name.count('/') + 1, 4));
  QToolButton* title = select_button(name, [this, bus] { select(bus); });
  title->setText(name.section('/', -1));
  title->setToolTip(plain_tip(name));
  QWidget* label = widget_of(row_of({title}, 0));
  label->setContentsMargins(indent, 0, 0, 0);
  label->setFixedWidth(124);

  NumberSpec spec = NumberSpec::of(mix_settings<BusSettings>[0].setting, 0);
  spec.label = tr("%1 level").arg(name);
  auto* fader = new SliderRow{spec, [level, label = spec.label](double value, bool finished) {
                                if (value != level.number()) level.set_unless(value, 0);
                                level.document().drag(label, finished);
                              }};
  QLabel* effects = qt::plain_label();
  effects->setFont(small_font(font()));
  effects->setForegroundRole(QPalette::PlaceholderText);
  effects->setFixedWidth(20);
  form.follow([=] {
    fader->show_value(level.number());
    fader->setEnabled(!level.as<Json::Object>());  // Its curve is in the bus's form.
    effects->setText(place.children().size() > (level && fader->isEnabled() ? 1U : 0U) ? tr("fx") : QString{});
  });

  const auto flip = [this, bus](std::vector<Category>& buses) {
    if (std::erase(buses, bus) == 0) buses.push_back(bus);
    apply_switches();
  };
  QToolButton* mute = mute_button(name, [this, flip] { flip(muted_); });
  QToolButton* solo = solo_button(name, [this, flip] { flip(soloed_); });
  show_switches_.emplace_back([=, this] {
    title->setChecked(bus == selected_);
    mute->setChecked(std::ranges::count(muted_, bus) > 0);
    solo->setChecked(std::ranges::count(soloed_, bus) > 0);
  });
  meters_.push_back(new BusMeter{workspace_.preview(), bus});
  QHBoxLayout* row = row_of({label, mute, solo, fader, meters_.back(), effects}, 3);
  row->setStretch(3, 5);
  row->setStretch(4, 3);
  return widget_of(row);
}

void BusTree::select(const Category& bus) {
  selected_ = bus;
  apply_switches();
  selection_changed_();
}

void BusTree::apply_switches() {
  workspace_.preview().set_switches(muted_, soloed_);
  for (const auto& show : show_switches_) show();
}

}  // namespace knell::studio
