#pragma once

#include <QObject>
#include <QSettings>
#include <QString>
#include <functional>
#include <vector>

#include "audio/field_words.hpp"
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
  /// The key of a setting that each project has its own of.
  QString own_key(const QString& name) const;
  /// For presets and mutations.
  std::uint64_t next_seed() { return seeds_.next(); }
  void set_seed(std::uint64_t seed) { seeds_ = Random{seed}; }

  /// The open files.
  std::function<std::vector<Document*>()> documents;
  /// Null if that file is not open.
  Document* document(const QString& path) const;
  /// Closes those in and under a path. False if the user keeps one open.
  std::function<bool(const QString&)> close_within;
  /// Of what is done to files as wholes, and to many at once.
  QUndoStack& file_history() { return file_history_; }

  bool auto_play() const;
  void set_auto_play(bool on);

  void inform(const QString& message) { emit logged(LogLevel::info, message); }
  void complain(const QString& message) { emit logged(LogLevel::error, message); }
  /// Shows a failure in the output panel. Returns whether there was none.
  template <class Outcome>
  bool check(const Outcome& outcome) {
    if (!outcome) complain(in_field_words(outcome.error()));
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
  void renamed(const knell::studio::Renaming& renaming);
  void selection_requested(const QStringList& paths);

 private:
  QString folder_;
  QSettings settings_{QSettings::IniFormat, QSettings::UserScope, "knell", "studio"};
  Preview preview_;
  Random seeds_;
  QUndoStack file_history_;
};

}  // namespace knell::studio
