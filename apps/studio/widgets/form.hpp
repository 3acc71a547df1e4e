#pragma once

#include <QWidget>
#include <functional>
#include <vector>

#include "document/place.hpp"
#include "widgets/icons.hpp"
#include "widgets/slider_row.hpp"
#include "window/workspace.hpp"

class QBoxLayout;
class QComboBox;
class QGridLayout;
class QScrollArea;
class QToolButton;

namespace knell::studio {

struct Choice {
  QString label;
  Json value;  ///< Null leaves the key out.
};

/// Labelled rows that show places in a document, and make each edit one undo entry.
class Form : public QWidget {
 public:
  Form(Workspace& workspace, Document& document);
  Workspace& workspace() const { return workspace_; }

  /// Starts the accessible names and undo entries of the rows that follow, such as "Band 2" for a "Gain".
  void set_prefix(const QString& prefix) { prefix_ = prefix; }

  void heading(const QString& text);
  /// With a button that calls `remove` and commits.
  void heading(const QString& text, const std::function<void()>& remove);
  void row(const QString& label, QWidget* control);
  /// Across all columns.
  void wide_row(QWidget* control);
  /// The last row is there only while this holds.
  void show_row_if(const std::function<bool()>& condition);
  /// Runs `show` now, and whenever the document changes.
  void follow(std::function<void()> show);

  SliderRow* slider(const NumberSpec& spec, const std::function<double()>& get, const std::function<void(double)>& set);
  void slider(const Place& place, const NumberSpec& spec);
  /// An empty field leaves the key out, and shows `when_empty`.
  void number(const Place& place, const NumberSpec& spec, const QString& when_empty);
  /// Lets a curve stand for the last row's number. `spec` gives its plot's range.
  void curved(const Place& place, const NumberSpec& spec, CurveKind kind);
  /// A start and an end, either of which may be empty; or, with `end_is_optional`, a number and perhaps a higher one.
  void interval(const Place& place, const NumberSpec& spec, const QString& when_empty, bool end_is_optional = false);
  void flag(const Place& place, const QString& label, const QString& help, bool standard = false);
  void choice(const Place& place, const QString& label, const std::vector<Choice>& choices);
  /// Asks for the choices again whenever it is shown, or the document is edited.
  void changing_choice(const Place& place, const QString& label, const std::function<std::vector<Choice>()>& choices);
  /// The buses of the project's mix.
  void category(const Place& place, const QString& label, const Category& standard);
  /// The document's materials, after `first`, which leaves the key out.
  void material(const Place& place, const QString& label, const QString& first);
  void text(const Place& place, const QString& label, const QString& when_empty = {});
  void point(const Place& place, const QString& label, Vec3 standard = {});
  void button(Glyph glyph, const QString& text, const QString& tip, std::function<void()> clicked);

 private:
  QString named(const QString& label) const { return prefix_.isEmpty() ? label : prefix_ + ' ' + label; }
  NumberSpec named(NumberSpec spec) const;
  /// Commits, unless a range at or beside `place` now runs backward, which no reader would take.
  void commit_in_order(const Place& place, const QString& label);

  Workspace& workspace_;
  Document& document_;
  QGridLayout* grid_;
  QString prefix_;
  int rows_ = 0;
};

/// Holds a part of a panel that is built anew when what it shows takes another shape.
class Rebuilt : public QWidget {
 public:
  Rebuilt();
  /// Builds it if `shape` differs from the last. The old part may still be in one of its own handlers.
  void show_shape(const QString& shape, const std::function<QWidget*()>& build);

 private:
  QString shape_;
  QWidget* content_ = nullptr;
};

/// Parts side by side, or one above another where they do not fit.
class Columns : public QWidget {
 public:
  Columns();
  void add(QWidget* part, int stretch);
  /// It scrolls by itself while it has a column of its own, and else with the page.
  void add_scrolling(QWidget* part, int stretch, QSize least);
  QSize minimumSizeHint() const override;

 protected:
  bool event(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  QBoxLayout* box_;
  std::vector<std::pair<QScrollArea*, int>> scrolling_;  ///< Each with its least height.
};

/// Switches that light up. `of` ends their names: "Mute layer 2".
QToolButton* select_button(const QString& of, std::function<void()> clicked);
QToolButton* mute_button(const QString& of, std::function<void()> clicked);
QToolButton* solo_button(const QString& of, std::function<void()> clicked);

/// The wheel scrolls the panel, and never changes its value by accident.
QComboBox* steady_combo_box(const QString& name);

}  // namespace knell::studio
