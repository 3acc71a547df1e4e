#pragma once

#include <QWidget>
#include <functional>
#include <vector>

#include "document/place.hpp"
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

  void heading(const QString& text);
  void row(const QString& label, QWidget* control);
  /// Across both columns.
  void wide_row(QWidget* control);
  /// Runs `show` now, and whenever the document changes.
  void follow(std::function<void()> show);

  SliderRow* slider(const NumberSpec& spec, const std::function<double()>& get, const std::function<void(double)>& set);
  void slider(const Place& place, const NumberSpec& spec);
  /// An empty field leaves the key out, and shows `when_empty`.
  void number(const Place& place, const NumberSpec& spec, const QString& when_empty);
  /// A start and an end. Emptying the end leaves the key out.
  void interval(const Place& place, const NumberSpec& spec, const QString& when_empty);
  void flag(const Place& place, const QString& label, const QString& help, bool standard = false);
  void choice(const Place& place, const QString& label, const std::vector<Choice>& choices);
  /// The document's materials, after `first`, which leaves the key out.
  void material(const Place& place, const QString& label, const QString& first);
  void text(const Place& place, const QString& label, const QString& when_empty = {});
  void point(const Place& place, const QString& label, Vec3 standard = {});
  void button(Glyph glyph, const QString& text, const QString& tip, std::function<void()> clicked);

 private:
  Workspace& workspace_;
  Document& document_;
  QGridLayout* grid_;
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

/// The wheel scrolls the panel, and never changes its value by accident.
QComboBox* steady_combo_box(const QString& name);

}  // namespace knell::studio
