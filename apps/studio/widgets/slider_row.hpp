#pragma once

#include <QWidget>
#include <functional>

#include "widgets/fields.hpp"

class QSlider;
class QToolButton;

namespace knell::studio {

/// A slider, its number field, its unit and a reset button.
class SliderRow : public QWidget {
 public:
  /// `finished` is false for each step of a drag or of a held key, and true once at its end.
  using Edited = std::function<void(double value, bool finished)>;

  SliderRow(const NumberSpec& spec, const Edited& edited);
  void show_value(double value);
  void add_button(QWidget* button);

 private:
  int step_of(double value) const;
  double slider_value() const;

  NumberSpec spec_;
  double value_ = 0;
  QSlider* slider_;
  NumberField* field_;
  QToolButton* reset_;
};

}  // namespace knell::studio
