#pragma once

#include <QWidget>
#include <functional>
#include <vector>

#include "widgets/form.hpp"

namespace knell::studio {

class BusMeter;

/// A row for each bus of a mix, under its parent: fader, meter, mute and solo.
class BusTree : public Rebuilt {
 public:
  BusTree(Workspace& workspace, Document& document, std::function<void()> selection_changed);
  ~BusTree() override;

  void show_buses(const std::vector<Category>& tree);
  const Category& selected() const { return selected_; }
  void select(const Category& bus);

 protected:
  void timerEvent(QTimerEvent* event) override;

 private:
  QWidget* bus_row(Form& form, const Category& bus);
  /// Sets the engine's mutes, and the buttons.
  void apply_switches();

  Workspace& workspace_;
  Document& document_;
  std::function<void()> selection_changed_;
  Category selected_ = Category::master;
  std::vector<Category> muted_, soloed_;
  std::vector<BusMeter*> meters_;
  std::vector<std::function<void()>> show_switches_;
};

}  // namespace knell::studio
