#pragma once

#include <QElapsedTimer>
#include <QMap>
#include <QObject>
#include <QTimer>
#include <optional>

#include "audio/recipe.hpp"
#include "knell/device.hpp"
#include "knell/engine.hpp"
#include "knell/mix.hpp"

namespace knell::studio {

/// What Studio plays: one sound at a time, and those that are pinned. An `id` names a sound, so that its button and
/// its file can show that it is playing.
class Preview : public QObject {
  Q_OBJECT

 public:
  struct Pin {
    Sound sound;
    Voice voice;
  };

  Preview();

  /// Stops whatever was playing. A sound that cannot load is logged, and gives no voice.
  Voice play(const QString& id, const Sound& sound, const PlayOptions& options = {}) {
    return start(id, sound, options, nullptr);
  }
  /// Plays the `output` of another engine, which must last until this sound is stopped or replaced. The open mix acts
  /// there in place of its `own`, and not here, so the pinned sounds move there too.
  void play_guest(const QString& id, const Sound& output, Engine& guest, Mix own);
  void toggle(const QString& id, const SoundRecipe& recipe);
  void stop();
  bool is_playing(const QString& id) const { return voice_ && id == id_; }
  /// Empty when nothing is.
  const QString& playing() const { return id_; }
  /// Seconds into the sound, if `id` is playing.
  std::optional<double> position(const QString& id) const;
  void set_volume(float gain);
  float volume() const { return volume_; }

  /// Keeps it playing, over and over, in place of any that was pinned as `id`.
  void pin(const QString& id, const Sound& sound);
  void unpin(const QString& id);
  const QMap<QString, Pin>& pins() const { return pins_; }
  /// Of the engine that they play in.
  bool is_pinned(Voice voice) const;

  /// It acts on what is playing too. With none, every bus leaves its sounds as they are.
  void set_mix(std::optional<Mix> mix);
  bool has_mix() const { return mix_.has_value(); }
  /// A solo silences every sound that is in no soloed bus. Muting buses would not do: a soloed bus's
  /// parents must stay open, and they have sounds of their own.
  void set_switches(std::vector<Category> muted, std::vector<Category> soloed);
  /// For its meter: in the engine that is being heard.
  Bus bus(const Category& name) { return (name == Category::master ? engine_ : mixing()).bus(name); }
  /// On top of the level that the playing sound began with.
  void set_gain(float gain);
  /// For every sound and bus.
  void set_parameter(const Parameter& parameter, float value);
  const std::vector<ParameterValue>& parameters() const { return parameters_; }

  Engine& engine() { return engine_; }
  Device& device() { return device_; }

 signals:
  /// The mixer has the sound.
  void started();
  /// Something began or ended.
  void changed();
  /// About once a display frame while a sound plays.
  void advanced();
  void parameter_changed();
  void logged(knell::LogLevel level, const QString& message);

 private:
  bool loads(const Sound& sound);
  Voice start(const QString& id, const Sound& sound, PlayOptions options, Engine* guest);
  void start_pin(Pin& pin, double offset);
  /// The engine that the mix acts in.
  Engine& mixing() { return guest_ ? *guest_ : engine_; }
  void set_guest(Engine* guest);
  void apply_mix();
  void apply_switches();
  float solo_gain(const Category& category) const;
  void announce();
  void update();
  void update_engine();

  Engine engine_;
  Device device_;
  Voice voice_;
  QString id_;
  QMap<QString, Pin> pins_;
  std::optional<Mix> mix_;
  std::vector<ParameterValue> parameters_;
  std::vector<Category> muted_, soloed_;
  Category category_;  ///< Of `voice_`.
  float volume_ = 1, gain_ = 1;
  Engine* guest_ = nullptr;
  Mix guest_mix_;
  QTimer timer_;
  QElapsedTimer since_update_;
};

/// True if it or a part repeats or (with `loops`) loops.
bool sustains(const Sound& sound, bool loops = true);
/// How often to play a sound that does not go on by itself, so as to hear it again and again.
std::optional<Interval> repeat_for(const Sound& sound, double gap, double longest);

}  // namespace knell::studio
