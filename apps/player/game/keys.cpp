#include "game/keys.hpp"

#include <QDir>
#include <QFile>
#include <QMetaEnum>
#include <QRegularExpression>
#include <QTextStream>
#include <algorithm>
#include <iostream>
#include <utility>

#include "knell/files.hpp"

namespace knell::player {
namespace {

// Qt's own names serve for the modifiers too, which QKeySequence cannot spell. A letter that has none is itself.
QString key_name(int key) {
  const char* name = QMetaEnum::fromType<Qt::Key>().valueToKey(key);
  const auto letter = static_cast<char32_t>(key);
  return name ? QString(name).mid(4) : QString::fromUcs4(&letter, 1);
}

// To a player, the two Enter keys are one.
int same_key(int key) { return key == Qt::Key_Enter ? Qt::Key_Return : key; }

constexpr QLatin1String button_suffix{"_button"};

std::optional<int> key_named(const QString& typed) {
  const QString name = typed.simplified().remove(' ').remove('"').normalized(QString::NormalizationForm_KC);
  if (name.compare("Ctrl", Qt::CaseInsensitive) == 0) return Qt::Key_Control;
  const QMetaEnum all = QMetaEnum::fromType<Qt::Key>();
  for (int i = 0; i < all.keyCount(); ++i) {
    if (name.compare(QLatin1String(all.key(i) + 4), Qt::CaseInsensitive) == 0) return all.value(i);
  }
  return name.size() == 1 ? std::optional<int>(name[0].toUpper().unicode()) : std::nullopt;
}

}  // namespace

// Not QSettings, which drops comments and takes a byte-order mark for damage.
Keys::Keys(QString file) : file_(std::move(file)) {
  set_standard();
  QFile saved(file_);
  if (!saved.open(QFile::ReadOnly)) return;
  QSet<int> taken;
  int number = 0;
  for (const QString& line : QTextStream(&saved).readAll().split(QRegularExpression("\\R"))) {
    ++number;
    if (line.trimmed().isEmpty()) continue;
    if (const char* fault = read_line(line.trimmed(), taken)) {
      std::cerr << qPrintable(file_) << ':' << number << ": " << qPrintable(line) << ": " << fault << "; ignored\n";
    }
  }
}

const char* Keys::read_line(const QString& line, QSet<int>& taken) {
  QString name = line.section('=', 0, 0).trimmed();
  const bool is_for_buttons = name.endsWith(button_suffix, Qt::CaseInsensitive);
  if (is_for_buttons) name.chop(button_suffix.size());
  const auto action = std::ranges::find_if(
      all_actions, [&](const ActionInfo& info) { return name.compare(info.name, Qt::CaseInsensitive) == 0; });
  if (action == all_actions.end()) {
    other_lines_ += line + "\n";
    if (QString("#;[").contains(line[0])) return nullptr;
    return line.contains('=') ? "there is no such action" : "it is not ACTION=KEY";
  }
  const QString value = line.section('=', 1).trimmed().section(QRegularExpression("\\s[#;]"), 0, 0);
  if (is_for_buttons) return read_buttons(static_cast<Action>(action - all_actions.begin()), value);
  const std::optional<int> key = key_named(value);
  if (!key) return "there is no such key (names are like W, Space, Comma and F1)";
  if (taken.contains(same_key(*key))) return "another action has that key";
  taken << same_key(*key);
  assign(static_cast<std::size_t>(action - all_actions.begin()), *key);
  return nullptr;
}

const char* Keys::read_buttons(Action action, const QString& names) {
  auto buttons = buttons_;
  std::ranges::replace(buttons, action, std::nullopt);
  for (const QString& name : names.split(QRegularExpression("[\\s,\"]"), Qt::SkipEmptyParts)) {
    const SDL_GameControllerButton button = SDL_GameControllerGetButtonFromString(qPrintable(name));
    if (button == SDL_CONTROLLER_BUTTON_INVALID) return "there is no such button (names are like a, start and dpup)";
    buttons[static_cast<std::size_t>(button)] = action;
  }
  buttons_ = buttons;
  return nullptr;
}

void Keys::set_standard() {
  std::ranges::transform(all_actions, keys_.begin(), &ActionInfo::standard);
  for (std::size_t i = 0; i < all_actions.size(); ++i) read_buttons(static_cast<Action>(i), all_actions[i].buttons);
}

QString Keys::buttons_of(Action action) const {
  QStringList names;
  for (std::size_t i = 0; i < buttons_.size(); ++i) {
    if (buttons_[i] == action) names << SDL_GameControllerGetStringForButton(static_cast<SDL_GameControllerButton>(i));
  }
  return names.join(' ');
}

Status Keys::bind(Action action, SDL_GameControllerButton button) {
  std::optional<Action>& wanted = buttons_.at(static_cast<std::size_t>(button));
  if (const auto old = std::ranges::find(buttons_, action); old != buttons_.end()) *old = wanted;
  std::ranges::replace(buttons_, action, std::nullopt);
  wanted = action;
  return save();
}

std::optional<Action> Keys::action_of(int key) const {
  const auto bound = std::ranges::find(keys_, same_key(key));
  if (bound != keys_.end()) return static_cast<Action>(bound - keys_.begin());
  if (key == Qt::Key_Up) return Action::forward;
  if (key == Qt::Key_Down) return Action::back;
  return {};
}

QString Keys::name_of(Action action) const { return key_name(keys_[static_cast<std::size_t>(action)]); }

void Keys::assign(std::size_t action, int key) {
  const int old = keys_[action];
  std::ranges::replace(keys_, same_key(key), old);
  keys_[action] = same_key(key);
}

Status Keys::bind(Action action, int key) {
  assign(static_cast<std::size_t>(action), key);
  return save();
}

Status Keys::reset() {
  set_standard();
  return save();
}

Status Keys::save() const {
  QString text = other_lines_;
  for (std::size_t i = 0; i < keys_.size(); ++i) text += QString(all_actions[i].name) + "=" + key_name(keys_[i]) + "\n";
  for (std::size_t i = 0; i < keys_.size(); ++i)
    text += QString(all_actions[i].name) + button_suffix + "=" + buttons_of(static_cast<Action>(i)) + "\n";
  QDir().mkpath(QFileInfo(file_).path());
  return write_file(file_.toStdU16String(), text.toStdString());
}

}  // namespace knell::player
