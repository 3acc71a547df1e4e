#include "widgets/slider_row.hpp"

#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QPainter>
#include <QSlider>
#include <QToolButton>

#include "widgets/controls.hpp"

namespace knell::studio {
namespace {

/// Is "down" for the whole of a drag or of a held key, and fills its track from zero.
class GestureSlider : public QSlider {
 public:
  GestureSlider(int steps, int zero) : QSlider(Qt::Horizontal), zero_(zero) {
    setRange(0, steps);
    setSingleStep(std::max(steps / 200, 1));
    setPageStep(std::max(steps / 10, 1));
    setMinimumSize(56, 20);
  }

 protected:
  void mousePressEvent(QMouseEvent* event) override {
    if (event->button() != Qt::LeftButton) return;
    const double from_handle = event->position().x() - x_of(value());
    grip_ = std::abs(from_handle) <= radius ? from_handle : 0;
    setSliderDown(true);
    if (std::abs(from_handle) > radius) mouseMoveEvent(event);
  }
  void mouseMoveEvent(QMouseEvent* event) override {
    if (!isSliderDown() || !(event->buttons() & Qt::LeftButton)) return;
    setValue(qRound((event->position().x() - grip_ - margin) / (width() - 2 * margin) * maximum()));
  }
  void mouseReleaseEvent(QMouseEvent* event) override {
    if (event->button() == Qt::LeftButton) setSliderDown(false);
  }
  void keyPressEvent(QKeyEvent* event) override {
    if (moves(*event)) setSliderDown(true);
    QSlider::keyPressEvent(event);
  }
  void keyReleaseEvent(QKeyEvent* event) override {
    if (moves(*event) && !event->isAutoRepeat()) setSliderDown(false);
  }
  void focusOutEvent(QFocusEvent* event) override {
    setSliderDown(false);
    QSlider::focusOutEvent(event);
  }
  /// The wheel scrolls the panel, and never changes a sound by accident.
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }

  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter{this};
    painter.setRenderHint(QPainter::Antialiasing);
    const QColor ground = palette().color(QPalette::Window), ink = palette().color(QPalette::WindowText);
    const QColor accent = isEnabled() ? accent_colour(palette()) : ink;
    const double y = height() / 2.0;
    const QPointF handle{x_of(value()), y};
    painter.setPen(QPen{blend(ground, ink, 0.2F), 4, Qt::SolidLine, Qt::RoundCap});
    painter.drawLine(QPointF{x_of(0), y}, QPointF{x_of(maximum()), y});
    painter.setPen(QPen{accent, 4, Qt::SolidLine, Qt::RoundCap});
    painter.drawLine(QPointF{x_of(zero_), y}, handle);
    painter.setPen(Qt::NoPen);
    if (hasFocus()) {
      painter.setBrush(blend(ground, accent, 0.7F));
      painter.drawEllipse(handle, margin, margin);
    }
    painter.setPen(blend(ground, ink, 0.55F));
    painter.setBrush(QColor{0xF4F5F7});
    painter.drawEllipse(handle, radius, radius);
  }

 private:
  static constexpr double radius = 5.5, margin = 9;
  /// Home, End, the arrows and the page keys.
  static bool moves(const QKeyEvent& event) { return event.key() >= Qt::Key_Home && event.key() <= Qt::Key_PageDown; }
  double x_of(int step) const { return margin + (width() - 2 * margin) * step / maximum(); }

  int zero_;
  double grip_ = 0;
};

int slider_steps(const NumberSpec& spec) {
  return spec.scale == SliderScale::choice ? qRound(spec.high - spec.low) : 1000;
}

}  // namespace

SliderRow::SliderRow(const NumberSpec& spec, const Edited& edited)
    : spec_(spec),
      slider_(new GestureSlider{slider_steps(spec), step_of(0)}),
      field_(new NumberField{spec, [edited, spec](auto value) { edited(value.value_or(spec.standard), true); }}),
      reset_(icon_button(Glyph::reset, tr("Reset %1").arg(spec.label),
                         tr("Reset to %1").arg(spec.text_of(spec.standard)),
                         [edited, spec] { edited(spec.standard, true); })) {
  slider_->setAccessibleName(spec.label);
  slider_->setAccessibleDescription(spec.help);
  setToolTip(plain_tip(spec.help));
  connect(slider_, &QSlider::valueChanged, this, [this, edited] { edited(slider_value(), !slider_->isSliderDown()); });
  connect(slider_, &QSlider::sliderReleased, this, [this, edited] { edited(value_, true); });
  reset_->setFocusPolicy(Qt::NoFocus);  // From the keyboard, emptying the field resets.
  field_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);

  QLabel* unit = qt::plain_label(spec.unit);
  unit->setIndent(3);
  unit->setFixedWidth(std::max(fontMetrics().horizontalAdvance("Hz"), fontMetrics().horizontalAdvance(spec.unit)) + 6);
  unit->setForegroundRole(QPalette::PlaceholderText);
  setLayout(row_of({slider_, field_, unit, reset_}, 0));
}

int SliderRow::step_of(double value) const { return qRound(spec_.position_of(value) * slider_steps(spec_)); }

double SliderRow::slider_value() const {
  return spec_.value_at(static_cast<double>(slider_->value()) / slider_->maximum());
}

void SliderRow::show_value(double value) {
  // Several steps can round to one value; going back to the first of them would hold a key press in place.
  if (slider_value() != value) {
    const QSignalBlocker blocker{slider_};
    slider_->setValue(step_of(value));
  }
  value_ = value;
  field_->show_number(value);
  reset_->setEnabled(value != spec_.standard);
}

void SliderRow::add_button(QWidget* button) { layout()->addWidget(button); }

}  // namespace knell::studio
