#pragma once

#include <QLineEdit>
#include <QStringList>
#include <functional>
#include <optional>

#include "knell/zzfx.hpp"

namespace knell::studio {

/// A line of text that reports once, on Enter or on losing the keyboard, and only if it was typed in.
class TextField : public QLineEdit {
 public:
  TextField(const QString& name, std::function<void(const QString&)> entered);
  void show_text(const QString& text);
  /// The field whose typing is not entered yet, if any.
  static TextField* being_typed_in();
  void drop_typing() { setText(shown_); }

 protected:
  bool event(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QString shown_;
};

/// For the figures on a scale.
QFont small_font(QFont font);

struct NumberSpec {
  QString label{};
  QString unit{};
  QString help{};
  double low = 0, high = 1;  ///< Of a slider.
  double standard = 0;
  SliderScale scale = SliderScale::linear;  ///< `choice` takes whole numbers.
  QStringList names{};                      ///< For 0, 1, 2 and so on.
  std::optional<Interval> valid{};          ///< What may be typed, if that is more than the slider reaches.

  static NumberSpec of(const Setting& setting, double standard);
  static NumberSpec of(const ZzfxParameter& parameter);
  /// A slider's travel runs from 0 to 1.
  double position_of(double value) const;
  double value_at(double position) const;
  QString text_of(double value) const;
};

/// Typing clamps to what is valid, and may end in the unit. A value beyond the slider's range is marked.
class NumberField : public TextField {
 public:
  /// An emptied field enters none.
  NumberField(const NumberSpec& spec, const std::function<void(std::optional<double>)>& entered);
  void show_number(std::optional<double> value);
  QSize sizeHint() const override;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  std::optional<double> parse(QString typed) const;
  void describe();

  NumberSpec spec_;
  bool outside_ = false;
};

}  // namespace knell::studio
