#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "knell/category.hpp"
#include "knell/output.hpp"
#include "knell/parameter.hpp"
#include "knell/result.hpp"

/// What a category's bus does to its sounds, their reverb, and the buses under it. knell/mix_table.hpp has each
/// number's meaning and range.
namespace knell {

class Engine;

/// A number of the mix, or curves over the engine's parameters that stand for it.
struct MixNumber {
  MixNumber(float number = 0) : value(number) {}
  MixNumber(Curve curve) : curves{std::move(curve)} {}

  float value = 0;  ///< It counts only if there are no curves.
  Curves curves{};

  friend bool operator==(const MixNumber&, const MixNumber&) = default;
};

enum class EqShape : std::uint8_t { bell, low_shelf, high_shelf };

struct EqBand {
  EqShape shape = EqShape::bell;
  MixNumber hz = 1000, gain_db = 0, q = 0.7071F;

  friend bool operator==(const EqBand&, const EqBand&) = default;
};

struct BusCompressor {
  MixNumber threshold_db = -24, ratio = 4, attack = 0.005F, release = 0.1F, makeup_db = 0;

  friend bool operator==(const BusCompressor&, const BusCompressor&) = default;
};

struct BusDelay {
  MixNumber time = 0.25F, feedback = 0.3F, wet = 0.5F;

  friend bool operator==(const BusDelay&, const BusDelay&) = default;
};

/// Turns a bus down as another gets louder.
struct BusDucking {
  static constexpr float usual_threshold_db = -45;

  Category by = Category::voice;
  MixNumber depth_db = 12, attack = 0.05F, release = 0.5F, threshold_db = usual_threshold_db;

  friend bool operator==(const BusDucking&, const BusDucking&) = default;
};

inline constexpr std::size_t max_eq_bands = 6, max_bus_effects = 8, max_bus_duckings = 8;
inline constexpr float open_low_pass_hz = 20000;  ///< From here up, a bus's low-pass is off.
inline constexpr float longest_bus_delay = 2;     ///< Seconds.

/// A sound passes the high-pass, EQ, drive, low-pass, compressor, delay, the game's effects, and then the volume.
struct BusSettings {
  MixNumber volume_db = 0, pitch = 1, high_pass = 0, low_pass = open_low_pass_hz, drive = 0;
  std::vector<EqBand> eq{};
  std::optional<BusCompressor> compressor{};
  std::optional<BusDelay> delay{};
  std::vector<BusDucking> duck{};
  /// The pause and pitch of the buses above spare it. Default: true for `ui` only.
  std::optional<bool> own_time{};

  friend bool operator==(const BusSettings&, const BusSettings&) = default;
};

/// A bus's recent output as amplitudes, after its volume. Both fall back over about 0.3 s.
struct Level {
  float peak = 0, rms = 0;
};

/// A category's bus, from `Engine::bus()`. It is cheap to copy, and good for as long as its engine. The engine's own
/// `set_volume()`, `set_pitch()` and `set_low_pass()` act on top of its settings.
class Bus {
 public:
  Category name() const;
  const BusSettings& settings() const;
  /// Glides to them. Numbers are held within their ranges. On an error, such as a curve out of order, nothing changes.
  Status set(BusSettings settings);

  /// After those that it has. Fails if it has `max_bus_effects`.
  Status add_effect(std::shared_ptr<Effect> effect);
  /// The engine lets go of it in a later update, once the audio thread has.
  void remove_effect(const Effect* effect);

  /// Seconds of its own time, which pauses and stretches with it, as of the last update.
  double time() const;
  Level level() const;
  /// How far other buses have turned it down just now.
  float ducked_db() const;

 private:
  friend class Engine;
  Bus(Engine& engine, std::uint8_t index) : engine_(&engine), index_(index) {}

  Engine* engine_;
  std::uint8_t index_;
};

}  // namespace knell
