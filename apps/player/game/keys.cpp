#include "game/keys.hpp"

#include <QMetaEnum>
#include <QSettings>
#include <algorithm>
#include <iostream>
#include <utility>

namespace knell::player {
namespace {

// Qt's own names serve for the modifiers too, which QKeySequence cannot spell. A letter that has none is itself.
QString key_name(int key) {
  const char* name = QMetaEnum::fromType<Qt::Key>().valueToKey(key);
  const auto letter = static_cast<char32_t>(key);
  return name ? QString(name).mid(4) : QString::fromUcs4(&letter, 1);
}

std::optional<int> key_named(const QString& name) {
  const QMetaEnum all = QMetaEnum::fromType<Qt::Key>();
  for (int i = 0; i < all.keyCount(); ++i) {
    if (name.compare(QLatin1String(all.key(i) + 4), Qt::CaseInsensitive) == 0) return all.value(i);
  }
  return name.size() == 1 ? std::optional<int>(name[0].toUpper().unicode()) : std::nullopt;
}

}  // namespace

Keys::Keys(QString file) : file_(std::move(file)) {
  std::ranges::transform(all_actions, keys_.begin(), &ActionInfo::standard);
  const QSettings saved(file_, QSettings::IniFormat);
  for (const QString& name : saved.allKeys()) {
    const auto action = std::ranges::find_if(
        all_actions, [&](const ActionInfo& info) { return name.compare(info.name, Qt::CaseInsensitive) == 0; });
    const std::optional<int> key = key_named(saved.value(name).toString());
    if (key && action != all_actions.end()) {
      assign(static_cast<std::size_t>(action - all_actions.begin()), *key);
    } else {
      std::cerr << qPrintable(file_ + ": " + name + ": no such action or key, so it is ignored") << '\n';
    }
  }
}

std::optional<Action> Keys::action_of(int key) const {
  const auto bound = std::ranges::find(keys_, key);
  if (bound != keys_.end()) return static_cast<Action>(bound - keys_.begin());
  if (key == Qt::Key_Up) return Action::forward;
  if (key == Qt::Key_Down) return Action::back;
  return {};
}

QString Keys::name_of(Action action) const { return key_name(keys_[static_cast<std::size_t>(action)]); }

void Keys::assign(std::size_t action, int key) {
  const int old = keys_[action];
  std::ranges::replace(keys_, key, old);
  keys_[action] = key;
}

Status Keys::bind(Action action, int key) {
  assign(static_cast<std::size_t>(action), key);
  return save();
}

Status Keys::reset() {
  std::ranges::transform(all_actions, keys_.begin(), &ActionInfo::standard);
  return save();
}

Status Keys::save() const {
  QSettings saved(file_, QSettings::IniFormat);
  for (std::size_t i = 0; i < all_actions.size(); ++i) saved.setValue(all_actions[i].name, key_name(keys_[i]));
  saved.sync();
  if (saved.status() != QSettings::NoError) return Error{file_.toStdString() + ": the keys could not be saved"};
  return {};
}

}  // namespace knell::player
