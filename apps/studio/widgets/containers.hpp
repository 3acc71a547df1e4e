#pragma once

#include <QWidget>
#include <functional>
#include <utility>
#include <vector>

class QBoxLayout;
class QScrollArea;

/// Widgets that hold the parts of a panel.
namespace knell::studio {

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
  std::vector<int> stretches_;
  std::vector<std::pair<QScrollArea*, int>> scrolling_;  ///< Each with its least height.
};

}  // namespace knell::studio
