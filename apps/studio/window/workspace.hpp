#pragma once

#include <QObject>
#include <QSettings>
#include <QString>
#include <functional>
#include <vector>

#include "audio/preview.hpp"
#include "document/place.hpp"
#include "knell/random.hpp"

namespace knell::studio {

/// What every panel shares, and the requests that panels make of the window.
class Workspace : public QObject {
  Q_OBJECT

 public:
  explicit Workspace(QString folder);

  /// Clean and absolute.
  const QString& folder() const { return folder_; }
  /// A path as the user knows it: from the project's folder.
  QString shown_path(const QString& path) const;
  Preview& preview() { return preview_; }
  QSettings& settings() { return settings_; }
  std::uint64_t next_seed() { return seeds_.next(); }

  /// The open files.
  std::function<std::vector<Document*>()> documents;

  bool auto_play() const;
  void set_auto_play(bool on);

  void inform(const QString& message) { emit logged(LogLevel::info, message); }
  void complain(const QString& message) { emit logged(LogLevel::error, message); }
  /// Shows a failure in the output panel. Returns whether there was none.
  template <class Outcome>
  bool check(const Outcome& outcome) {
    if (!outcome) complain(to_qt(outcome.error().message));
    return bool{outcome};
  }

 signals:
  void logged(knell::LogLevel level, const QString& message);
  void auto_play_changed(bool on);
  void open_requested(const QString& path);
  void inline_sound_requested(const knell::studio::Place& place);
  void run_requested();
  /// A sound, scene or mix has been written.
  void saved(const QString& path);
  /// Studio has made, renamed or removed a file.
  void files_changed();

 private:
  QString folder_;
  QSettings settings_{QSettings::IniFormat, QSettings::UserScope, "knell", "studio"};
  Preview preview_;
  Random seeds_;
};

}  // namespace knell::studio
