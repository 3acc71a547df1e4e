#pragma once

#include <string>

#include "godot_api.hpp"
#include "knell/live_sound.hpp"
#include "knell/sound.hpp"
#include "knell/sound_file.hpp"

namespace knell::godot {

/// A `Sound` for GDScript to hold.
struct SoundData {
  static constexpr const char* class_name = "KnellSoundData";
  static void register_class();

  /// A WAV, Ogg or MP3 stream, as `KnellLoader` describes it.
  void load_stream(const Variant& stream, const Variant& format);
  std::string category() const { return std::string{sound.settings().category.name()}; }
  /// True if it sets a range or a falloff.
  bool has_range() const;

  Sound sound{};
};

/// While it lasts, knell reads files and loads audio through a `KnellLoader`.
class ProjectFiles {
 public:
  ProjectFiles(const Variant& loader, const MaterialTable& materials);
  ~ProjectFiles();
  ProjectFiles(const ProjectFiles&) = delete;
  ProjectFiles& operator=(const ProjectFiles&) = delete;

  SoundContext context;
};

/// Plays an AudioStreamPlayback that has been started, for a stream that decides what comes next as it goes.
class LivePlayback {
 public:
  LivePlayback(const Variant& playback, int rate);

  const Sound& sound() const { return live_.sound(); }
  /// One thread at a time. Mixes what has been played since the last call.
  void top_up();

 private:
  Variant playback_;
  LiveSound live_;
  bool has_ended_ = false;
};

}  // namespace knell::godot
