#include "audio/preview.hpp"

#include "document/paths.hpp"

namespace knell::studio {
namespace {

constexpr int playing_update_ms = 16, idle_update_ms = 250;

}  // namespace

Preview::Preview()
    : engine_({.voices = 8,
               .emitters = 64,
               .log =
                   [this](LogLevel level, std::string_view message) {
                     // The device's threads log too.
                     QMetaObject::invokeMethod(
                         this, [this, level, text = to_qt(message)] { emit logged(level, text); },
                         Qt::QueuedConnection);
                   }}),
      device_(engine_) {
  connect(&timer_, &QTimer::timeout, this, &Preview::update);
  since_update_.start();
  timer_.start(idle_update_ms);
}

void Preview::play(const QString& id, const Sound& sound) {
  if (const Status loaded = sound.preload(); !loaded) {
    stop();
    emit logged(LogLevel::error, to_qt(loaded.error().message));
    return;
  }
  engine_.stop(voice_);
  update_engine();  // The time since the last update must not count against the new voice.
  voice_ = engine_.play(sound, {.category = Category::master});
  id_ = voice_ ? id : QString{};
  engine_.update(0);
  timer_.start(playing_update_ms);
  emit started();
  emit changed();
}

void Preview::toggle(const QString& id, const SoundRecipe& recipe) {
  if (is_playing(id)) {
    stop();
  } else {
    play(id, recipe.make());
  }
}

void Preview::stop() {
  if (!voice_) return;
  engine_.stop(std::exchange(voice_, {}));
  update_engine();
  id_.clear();
  timer_.start(idle_update_ms);
  emit changed();
}

std::optional<double> Preview::position(const QString& id) const {
  return is_playing(id) ? std::optional{engine_.playback_position(voice_)} : std::nullopt;
}

void Preview::set_volume(float gain) {
  engine_.set_player_volume(Category::master, gain);
  update_engine();
}

void Preview::update_engine() { engine_.update(static_cast<double>(since_update_.restart()) / 1000); }

void Preview::update() {
  update_engine();
  if (!engine_.is_playing(voice_)) stop();
  if (voice_) emit advanced();
}

}  // namespace knell::studio
