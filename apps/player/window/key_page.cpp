#include "window/key_page.hpp"

#include <QFormLayout>
#include <QPushButton>
#include <utility>

#include "window/labels.hpp"

namespace knell::player {

KeyPage::KeyPage(Keys& keys) : keys_(keys), problem_(wrapping_label("key problem")) {
  auto* form = new QFormLayout(this);
  for (const ActionInfo& info : all_actions) {
    const auto action = static_cast<Action>(buttons_.size());
    QPushButton* button = buttons_.emplace_back(new QPushButton);
    button->setObjectName(QString("key ") + info.name);
    form->addRow(info.label, button);
    connect(button, &QPushButton::clicked, this, [this, action] {
      waiting_ = action;
      show_keys();
    });
  }
  auto* reset = new QPushButton("Restore the standard keys");
  connect(reset, &QPushButton::clicked, this, [this] { show_keys(keys_.reset()); });
  form->addRow(reset);
  form->addRow(problem_);
  show_keys();
}

bool KeyPage::take_key(int key) {
  const bool usable = key != Qt::Key_Escape && key != Qt::Key_Tab && key != Qt::Key_unknown && key != 0;
  return take([&](Action action) { return usable ? keys_.bind(action, key) : Status{}; });
}

bool KeyPage::take_button(SDL_GameControllerButton button) {
  return take([&](Action action) { return keys_.bind(action, button); });
}

bool KeyPage::take(const std::function<Status(Action)>& bind) {
  const std::optional<Action> action = std::exchange(waiting_, std::nullopt);
  if (!action) return false;
  const bool taken = buttons_[static_cast<std::size_t>(*action)]->hasFocus();
  show_keys(taken ? bind(*action) : Status{});
  return taken;
}

void KeyPage::show_keys(const Status& saved) {
  for (std::size_t i = 0; i < buttons_.size(); ++i) {
    const auto action = static_cast<Action>(i);
    QString text = keys_.name_of(action);
    if (const QString pad = keys_.buttons_of(action); !pad.isEmpty()) text += "  ·  pad " + pad.section(' ', 0, 0);
    if (action == waiting_) text = "Press a key or a button";
    buttons_[i]->setText(text);
    buttons_[i]->setAccessibleName(QString(all_actions[i].label) + ": " + text);
  }
  problem_->setText(QString::fromStdString(saved.error().message));
}

}  // namespace knell::player
