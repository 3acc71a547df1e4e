#pragma once

#include <QCache>
#include <QSet>
#include <QStringList>
#include <QTimer>
#include <functional>
#include <optional>

#include "audio/analysis.hpp"
#include "audio/worker.hpp"
#include "document/paths.hpp"

namespace knell::studio {

struct Thumbnail {
  std::optional<Analysis> analysis;  ///< None if the sound cannot load.
  Sources sources;
};

/// Small waveforms, made in the background for the files that are on the screen, and again when those change.
class Thumbnails {
 public:
  /// `repaint` must ask again for whatever is on the screen.
  explicit Thumbnails(std::function<void()> repaint);
  /// Null until it is made.
  const Thumbnail* find(const QString& file);

 private:
  void want(const QString& file);
  void make_next();
  void check_sources();

  std::function<void()> repaint_;
  QCache<QString, Thumbnail> made_{4000};
  QStringList wanted_;  ///< The latest last.
  QString making_;
  QSet<QString> shown_;  ///< Asked for since the sources were last checked.
  QTimer check_, repaint_soon_;
  Worker worker_;
};

}  // namespace knell::studio
