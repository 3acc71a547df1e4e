#pragma once

#include <QMap>

#include "widgets/form.hpp"

namespace knell::studio {

/// The curves that stand for one number: a plot for each parameter, with fields for its selected point. It is hidden
/// while the place holds a plain number.
class CurveEditor : public Rebuilt {
 public:
  CurveEditor(Workspace& workspace, Place place, NumberSpec spec, CurveKind kind);

  /// Turns the number into a level curve, or the curves into the number that they now give.
  void toggle();
  void follow_document();

 private:
  QWidget* curve_panel(std::size_t index);
  void add_curve(double value);
  void rename(std::size_t index, const QString& name);
  void remove(std::size_t index);

  Workspace& workspace_;
  Place place_;
  NumberSpec spec_;
  CurveKind kind_;
};

/// A slider for each parameter that some curves follow, which acts on whatever is playing.
class ParameterBar : public Rebuilt {
 public:
  /// Each parameter's name, and how far its curves reach.
  struct Ranges : QMap<QString, Interval> {
    void add(const Curves& curves);
    /// Those of its parts too.
    void add(const Sound& sound);
  };

  ParameterBar(Preview& preview, int columns) : preview_(preview), columns_(columns) {}
  void show_ranges(const Ranges& ranges);

 private:
  Preview& preview_;
  int columns_;
};

/// What a place holds; none if that is not curves.
Curves curves_at(const Place& place);

}  // namespace knell::studio
