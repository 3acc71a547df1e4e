#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAbstractSlider>
#include <QApplication>
#include <QComboBox>
#include <QFocusEvent>
#include <QLineEdit>
#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>
#include <QPointer>
#include <QScrollBar>
#include <QSet>
#include <QSpinBox>
#include <QTabBar>
#include <utility>

#include "knell/qt.hpp"

namespace knell::qt {
namespace {

bool is_player_input(QEvent::Type type) {
  return type == QEvent::KeyPress || type == QEvent::KeyRelease || type == QEvent::MouseButtonPress ||
         type == QEvent::MouseButtonRelease || type == QEvent::MouseMove || type == QEvent::Wheel;
}

// Watches the whole application's events, and wires each widget under its root when it first meets it.
class WidgetEarcons : public QObject {
 public:
  WidgetEarcons(QObject& root, Engine& engine) : QObject(&root), earcons_(engine) {
    QCoreApplication::instance()->installEventFilter(this);
    for (QWidget* widget : QApplication::allWidgets()) {
      if (is_under_root(*widget)) wire(*widget);
    }
  }

  bool eventFilter(QObject* target, QEvent* event) override {
    const QEvent::Type type = event->type();
    const bool matters = type == QEvent::Show || type == QEvent::FocusIn || is_player_input(type);
    if (!matters || !target->isWidgetType() || !is_under_root(*target)) return false;
    auto& widget = static_cast<QWidget&>(*target);
    if (type == QEvent::Show) {
      wire(widget);
      const auto* box = qobject_cast<QMessageBox*>(target);
      if (box && (box->icon() == QMessageBox::Warning || box->icon() == QMessageBox::Critical)) play(Earcon::error);
    } else if (type == QEvent::FocusIn) {
      on_focus(static_cast<QFocusEvent&>(*event).reason());
    } else {
      on_input(widget, *event);
    }
    return false;
  }

 private:
  bool is_under_root(const QObject& object) const {
    const QObject* ancestor = &object;
    while (ancestor && ancestor != parent()) ancestor = ancestor->parent();
    return ancestor || parent() == QCoreApplication::instance();
  }

  void play(Earcon earcon, double value = 0.5) { earcons_.play(earcon, static_cast<float>(value)); }

  // A click has the sound of what it does, and a window that comes to the front has none.
  void on_focus(Qt::FocusReason reason) {
    const bool is_moved =
        reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason || reason == Qt::OtherFocusReason;
    if ((is_moved && in_hand_) || reason == Qt::ShortcutFocusReason) play(Earcon::focus);
  }

  void on_input(QWidget& widget, QEvent& event) {
    // An event that nobody takes goes on to each parent in turn.
    if (in_hand_ && widget.isAncestorOf(in_hand_) && event.type() == input_type_ && &widget != in_hand_) return;
    if (!in_hand_) QMetaObject::invokeMethod(this, [this] { in_hand_.clear(); }, Qt::QueuedConnection);
    in_hand_ = &widget;
    input_type_ = event.type();
    if (event.type() == QEvent::MouseButtonPress && !widget.isEnabled()) play(Earcon::error);
    if (event.type() == QEvent::KeyPress && static_cast<QKeyEvent&>(event).key() == Qt::Key_Escape) play(Earcon::back);
  }

  // For signals that do not tell the player's doing from the program's.
  void play_if_in_hand(const QWidget& widget, Earcon earcon, double value = 0.5) {
    if (in_hand_ && widget.isAncestorOf(in_hand_)) play(earcon, value);
  }

  template <class Box>
  void wire_spin_box(Box& box) {
    connect(&box, &Box::valueChanged, this, [this, &box](double value) {
      const double low = box.minimum();
      play_if_in_hand(box, Earcon::slider, (value - low) / (box.maximum() - low));
    });
  }

  void wire_values(QWidget& widget) {
    if (auto* slider = qobject_cast<QAbstractSlider*>(&widget); slider && !qobject_cast<QScrollBar*>(slider)) {
      connect(slider, &QAbstractSlider::actionTriggered, this, [this, slider] {
        const double low = slider->minimum();
        play(Earcon::slider, (slider->sliderPosition() - low) / (slider->maximum() - low));
      });
    } else if (auto* whole = qobject_cast<QSpinBox*>(&widget)) {
      wire_spin_box(*whole);
    } else if (auto* real = qobject_cast<QDoubleSpinBox*>(&widget)) {
      wire_spin_box(*real);
    } else if (auto* edit = qobject_cast<QLineEdit*>(&widget)) {
      connect(edit, &QLineEdit::returnPressed, this, [this] { play(Earcon::press); });
      connect(edit, &QLineEdit::inputRejected, this, [this] { play(Earcon::error); });
    }
  }

  void play_press(bool checkable, bool checked) {
    play(!checkable ? Earcon::press : checked ? Earcon::toggle_on : Earcon::toggle_off);
  }

  void wire_choices(QWidget& widget) {
    if (auto* button = qobject_cast<QAbstractButton*>(&widget)) {
      connect(button, &QAbstractButton::clicked, this,
              [this, button](bool on) { play_press(button->isCheckable(), on); });
    } else if (auto* combo = qobject_cast<QComboBox*>(&widget)) {
      connect(combo, &QComboBox::activated, this, [this] { play(Earcon::press); });
    } else if (auto* tabs = qobject_cast<QTabBar*>(&widget)) {
      connect(tabs, &QTabBar::currentChanged, this, [this, tabs] { play_if_in_hand(*tabs, Earcon::press); });
    } else if (auto* menu = qobject_cast<QMenu*>(&widget)) {
      connect(menu, &QMenu::hovered, this, [this](QAction* action) { on_hover(action); });
      connect(menu, &QMenu::triggered, this,
              [this](QAction* action) { play_press(action->isCheckable(), action->isChecked()); });
    } else if (auto* bar = qobject_cast<QMenuBar*>(&widget)) {
      connect(bar, &QMenuBar::hovered, this, [this](QAction* action) { on_hover(action); });
    } else if (auto* view = qobject_cast<QAbstractItemView*>(&widget); view && view->selectionModel()) {
      connect(view, &QAbstractItemView::activated, this, [this] { play(Earcon::press); });
      connect(view->selectionModel(), &QItemSelectionModel::currentChanged, this, [this, shown = QPointer(view)] {
        if (shown) play_if_in_hand(*shown, Earcon::focus);
      });
    }
  }

  void on_hover(QAction* action) {
    if (std::exchange(hovered_, action) != action) play(Earcon::focus);
  }

  void wire(QWidget& widget) {
    if (wired_.contains(&widget)) return;
    wired_.insert(&widget);
    connect(&widget, &QObject::destroyed, this, [this](QObject* gone) { wired_.remove(gone); });
    wire_values(widget);
    wire_choices(widget);
  }

  Earcons earcons_;
  QSet<QObject*> wired_;
  QPointer<QWidget> in_hand_;  // What the player's input is going to, until the event loop next turns.
  QEvent::Type input_type_ = QEvent::None;
  const QAction* hovered_ = nullptr;
};

}  // namespace

QObject* attach_earcons(QObject& root, Engine& engine) { return new WidgetEarcons(root, engine); }

}  // namespace knell::qt
