#pragma once

#include <QWidget>
#include <functional>
#include <vector>

#include "document/place.hpp"
#include "widgets/containers.hpp"
#include "widgets/icons.hpp"
#include "widgets/slider_row.hpp"
#include "window/workspace.hpp"

class QComboBox;
class QGridLayout;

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

/// The wheel scrolls the panel, and never changes its value by accident.
QComboBox* steady_combo_box(const QString& name);

}  // namespace knell::studio
