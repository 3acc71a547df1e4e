#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>
#include <optional>

#include "audio/recipe.hpp"
#include "knell/device.hpp"
#include "knell/engine.hpp"

namespace knell::studio {

/// The one voice that Studio plays. An `id` names what is playing, so that its button and its file can show it.
class Preview : public QObject {
  Q_OBJECT

 public:
  Preview();

  /// Stops whatever was playing. A sound that cannot load is logged.
  void play(const QString& id, const Sound& sound);
  void toggle(const QString& id, const SoundRecipe& recipe);
  void stop();
  bool is_playing(const QString& id) const { return voice_ && id == id_; }
  /// Empty when nothing is.
  const QString& playing() const { return id_; }
  /// Seconds into the sound, if `id` is playing.
  std::optional<double> position(const QString& id) const;
  void set_volume(float gain);

  Engine& engine() { return engine_; }
  Device& device() { return device_; }

 signals:
  /// The mixer has the sound.
  void started();
  /// Something began or ended.
  void changed();
  /// About once a display frame while a sound plays.
  void advanced();
  void logged(knell::LogLevel level, const QString& message);

 private:
  void update();
  void update_engine();

  Engine engine_;
  Device device_;
  Voice voice_;
  QString id_;
  QTimer timer_;
  QElapsedTimer since_update_;
};

}  // namespace knell::studio
