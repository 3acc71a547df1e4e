#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "acoustics/arrival.hpp"
#include "dsp/reverb_tuning.hpp"
#include "mixer/room_mixer.hpp"
#include "voices/category_table.hpp"
#include "voices/listeners.hpp"
#include "voices/voice_panner.hpp"
#include "voices/voice_ranker.hpp"

namespace knell {

/// Gives each send that a bus feeds a return in the mixer, sets it from the measured rooms, and takes it back once it
/// has died away.
class RoomPlanner {
 public:
  /// What one update knows.
  struct Update {
    const RoomMix& mix;
    std::span<const Heard> heard;
    const Listeners& listeners;
    const CategoryTable& categories;
    const VoicePanner& panner;
    std::uint64_t now;  ///< On the engine's clock.
    float seconds;
  };

  /// The returns are the spatializers' sources from `first_source` on.
  RoomPlanner(int rate, std::uint32_t first_source);

  void write(const Update& update, RoomsPlan& plan);
  /// Drops what the returns of paused buses hold, where `stopped(bus)`.
  template <class Stopped>
  void drop_paused(Stopped stopped) {
    for (auto& reverb : reverbs_) reverb.life *= reverb.plan.paused && stopped(reverb.plan.bus) ? 0.0F : 1.0F;
    for (auto& echo : echoes_) echo.life *= echo.plan.paused && stopped(echo.plan.bus) ? 0.0F : 1.0F;
  }

 private:
  struct Tail {
    Bands rt60{};    // On its way to the room's.
    Bands tuned{};   // What `plan` was last tuned for.
    Bands levels{};  // Of that tuning.
    ReverbPlan plan{};
    bool in_use = false;
  };
  template <class State>
  struct Return {
    std::unique_ptr<State> state;
    ReturnPlan plan{};
    float life = 0;  // From 1 while it is fed to 0, when it is free.
  };
  struct Echoes : Return<EchoReturn> {
    Voice voice{};  // Null for a room's.
    std::uint8_t listener = 0;
    EarlyReflections taps{};
  };

  void add_reverb();
  void feed_reverb(std::uint8_t bus, std::size_t send);
  void feed_echoes(std::uint8_t bus, std::size_t send, Voice voice, std::uint8_t listener,
                   const EarlyReflections& taps);
  void feed(const Update& update);
  void follow(Tail& tail, const RoomReverb& room, const Update& update) const;
  void write_reverbs(const Update& update, float elapsed, RoomsPlan& plan);
  void write_echoes(const Update& update, float elapsed, RoomsPlan& plan);

  int rate_;
  std::uint32_t first_source_;
  std::uint64_t last_update_ = 0;
  dsp::ReverbTuner tuner_;
  std::array<Tail, max_reverbs> tails_{};
  std::vector<Return<ReverbReturn>> reverbs_;
  std::vector<Echoes> echoes_;
};

}  // namespace knell
