#include "widgets/fields.hpp"

#include <QApplication>
#include <QKeyEvent>
#include <QLocale>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "document/paths.hpp"
#include "widgets/controls.hpp"

namespace knell::studio {
namespace {

/// The table's sliders and Studio's own share one mapping.
ZzfxParameter slider_mapping(const NumberSpec& spec) {
  ZzfxParameter mapping{};
  mapping.slider_min = spec.low;
  mapping.slider_max = spec.high;
  mapping.scale = spec.scale;
  return mapping;
}

}  // namespace

TextField::TextField(const QString& name, std::function<void(const QString&)> entered) {
  setAccessibleName(name);
  connect(this, &QLineEdit::editingFinished, this, [this, entered = std::move(entered)] {
    if (!isModified()) return;
    const QString typed = text();
    drop_typing();  // The old text stays if the entry is refused.
    entered(typed);
  });
}

void TextField::show_text(const QString& text) {
  shown_ = text;
  if (isModified() || text == this->text()) return;
  setText(text);
  setCursorPosition(0);
}

TextField* TextField::being_typed_in() {
  auto* field = dynamic_cast<TextField*>(QApplication::focusWidget());
  return field && field->isModified() ? field : nullptr;
}

bool TextField::event(QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride) {
    const auto* key = static_cast<QKeyEvent*>(event);
    if (key->keyCombination() == (Qt::CTRL | Qt::Key_E)) return false;  // It exports, where X11 has it for End.
    // With no typing to take back, these belong to the window.
    if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo) || key->key() == Qt::Key_Escape) {
      event->setAccepted(isModified());
      return isModified();
    }
  }
  return QLineEdit::event(event);
}

void TextField::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape && isModified()) {
    drop_typing();
  } else {
    QLineEdit::keyPressEvent(event);
  }
}

QFont small_font(QFont font) {
  font.setPointSizeF(font.pointSizeF() * 0.85);
  return font;
}

NumberSpec NumberSpec::of(const Setting& setting, double standard) {
  const Setting::Slider& own = setting.slider;
  const Setting::Slider range = own.low < own.high ? own : Setting::Slider{setting.low, setting.high};
  return {to_qt(setting.label),
          to_qt(setting.unit),
          to_qt(setting.help),
          range.low,
          range.high,
          standard,
          range.scale,
          {},
          Interval{setting.low, setting.high}};
}

NumberSpec NumberSpec::of(const ZzfxParameter& parameter) {
  NumberSpec spec{to_qt(parameter.label), to_qt(parameter.unit),     to_qt(parameter.help), parameter.slider_min,
                  parameter.slider_max,   parameter.default_value(), parameter.scale};
  if (parameter.scale == SliderScale::choice) {
    for (const std::string_view name : zzfx_shape_names) spec.names << to_qt(name);
  } else {
    spec.valid = {-Setting::unlimited, Setting::unlimited};
  }
  return spec;
}

double NumberSpec::position_of(double value) const { return slider_mapping(*this).slider_position(value); }
double NumberSpec::value_at(double position) const { return slider_mapping(*this).slider_value(position); }

QString NumberSpec::text_of(double value) const {
  const bool named = value == std::floor(value) && value >= 0 && value < static_cast<double>(names.size());
  return named ? names[qRound(value)] : QString::number(value, 'g', 15);
}

NumberField::NumberField(const NumberSpec& spec, const std::function<void(std::optional<double>)>& entered)
    : TextField(spec.label,
                [this, entered](const QString& typed) {
                  const std::optional<double> value = parse(typed.trimmed());
                  if (value || typed.trimmed().isEmpty()) entered(value);
                }),
      spec_(spec) {
  setAlignment(Qt::AlignRight);
  describe();
}

std::optional<double> NumberField::parse(QString typed) const {
  if (const qsizetype index = spec_.names.indexOf(typed.toLower()); index >= 0) return static_cast<double>(index);
  if (typed.endsWith(spec_.unit, Qt::CaseInsensitive)) typed.chop(spec_.unit.size());
  typed.replace(u'−', '-');
  bool is_number = false;
  double value = typed.toDouble(&is_number);
  if (!is_number) value = locale().toDouble(typed, &is_number);
  if (!is_number || std::isnan(value)) return {};
  const Interval valid = spec_.valid.value_or(Interval{spec_.low, spec_.high});
  return std::clamp(spec_.scale == SliderScale::choice ? std::round(value) : value, valid.from, valid.to);
}

void NumberField::show_number(std::optional<double> value) {
  show_text(value ? spec_.text_of(*value) : QString{});
  const bool outside = value && *value != spec_.standard && (*value < spec_.low || *value > spec_.high);
  if (outside != std::exchange(outside_, outside)) describe();
}

void NumberField::describe() {
  const QString high = spec_.high < Setting::unlimited ? spec_.text_of(spec_.high) : tr("any");
  const QString range = tr("%1 to %2 %3").arg(spec_.text_of(spec_.low), high, spec_.unit).trimmed();
  const QString help = spec_.help + '\n' + (outside_ ? tr("Outside the usual %1, and kept.").arg(range) : range);
  setToolTip(plain_tip(help));
  setAccessibleDescription(help);
  update();
}

bool NumberField::event(QEvent* event) {
  // No number has a space in it, so the space bar can play.
  if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Space) return false;
  return TextField::event(event);
}

void NumberField::paintEvent(QPaintEvent* event) {
  TextField::paintEvent(event);
  if (outside_) QPainter{this}.fillRect(2, height() - 4, width() - 4, 2, palette().color(warning_role));
}

QSize NumberField::sizeHint() const {
  return {fontMetrics().horizontalAdvance("triangle") + 14, TextField::sizeHint().height()};
}

}  // namespace knell::studio
