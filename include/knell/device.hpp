#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "knell/engine.hpp"
#include "knell/result.hpp"

/// The sound card, through cubeb, and recording. Link `knell::device`.
namespace knell {

struct DeviceSettings {
  /// A name from `output_devices()`. Empty follows the system's default, which also stands in while this is missing.
  std::string name{};
  float buffer = 0.01F;  ///< Seconds, 0.001 to 0.1. Less is heard sooner; more survives a busy machine.
  bool silent = false;   ///< Keeps time without opening a sound card.
  /// Obeys KNELL_AUDIO, KNELL_RECORD, KNELL_MODE, KNELL_HRTF and KNELL_SIMD.
  bool obey_environment = true;
};

/// Plays an engine, and decodes its streams, for as long as it lives. It never fails: with no sound card it keeps time
/// silently, and takes the card up when there is one. Make and destroy it on the game's thread. The engine must
/// outlive it. Of several devices on one engine, only the newest plays.
class Device {
 public:
  explicit Device(Engine& engine, DeviceSettings settings = {});
  /// Lets the sound card play what is already mixed, and finishes KNELL_RECORD's file.
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  /// Moves to another output, as `DeviceSettings::name` does. Sounds play on.
  void select(std::string name);
  /// Closes KNELL_RECORD's file now, and says whether all of it was written. A failure has been logged too.
  Status finish_recording();

  /// Any thread. False while it only keeps time.
  bool is_audible() const;
  /// Any thread. What is playing now: an output's name, "default", or empty when it is not audible.
  std::string name() const;
  /// Any thread. The channels that are heard: the mode's, or fewer if the card has fewer.
  int channels() const;
  /// Any thread. Seconds from the mix to the speaker, as the system reports it; 0 when it is not audible.
  double latency() const;
  /// Any thread. The share of the last half second or so that went on mixing. Near 1, the sound breaks up.
  float load() const;

 private:
  class Driver;
  std::unique_ptr<Driver> driver_;
};

/// The outputs' names, each different. The error says why the system has no sound at all.
Result<std::vector<std::string>> output_devices();

/// Caps the instruction set at KNELL_SIMD, if that is set. A `Device` does this itself.
Status obey_simd_variable();

struct RecorderSettings {
  bool float_samples = false;  ///< Exact, in place of 16-bit.
  int channels = 0;            ///< Default: those of the engine's mode when recording starts.
};

/// Records an engine's mix to a WAV file, with or without a sound card. The file is brought up to date fifty times a
/// second, so it plays even if the game crashes. Use it on the game's thread; the engine must outlive it.
class Recorder {
 public:
  Recorder(Engine& engine, const std::filesystem::path& path, RecorderSettings settings = {});
  ~Recorder();
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// The first failure so far, which is also logged.
  Status status() const;
  /// Writes all that has been rendered, and closes the file.
  Status finish();

 private:
  class Tape;
  Engine& engine_;
  std::shared_ptr<Tape> tape_;
};

}  // namespace knell
