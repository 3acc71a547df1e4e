#pragma once

#include <array>
#include <memory>

#include "knell/engine.hpp"
#include "knell/loudness.hpp"
#include "support/house.hpp"

namespace knell::bench {

/// Ten seconds of a game, over and over: layered sounds and music that follow parameters, a mix, a pause, a saved
/// voice, a split screen, rain and a river, guards who listen, a floating origin, and things that are struck and
/// broken.
class BusyGame {
 public:
  BusyGame(Engine& engine, const test::House& house);

  /// Before each update, sixty times a second.
  void frame();
  /// Stops its sounds, until its next ten seconds.
  void rest();

 private:
  void begin();
  void make_noise();

  Engine& engine_;
  const test::House& house_;
  Random random_{2};
  Sound gun_, car_, music_, noise_;
  Voice burst_, driven_, playing_, rain_, river_;
  std::array<Hearer, 50> guards_{};
  std::shared_ptr<LoudnessMeter> meter_;
  int frame_ = 0;
};

}  // namespace knell::bench
