#pragma once

#include <functional>

#include "knell/engine.hpp"
#include "playout.hpp"

namespace knell {

/// Lets only the newest device on an engine play it, since two would each take half of its samples. A game that
/// assigns a new device over its old one has both for a moment.
class EngineTurn {
 public:
  /// `on_wake` runs in the update that ends the engine's idleness.
  EngineTurn(Engine& engine, Playout& playout, std::function<void()> on_wake);
  ~EngineTurn();
  EngineTurn(const EngineTurn&) = delete;
  EngineTurn& operator=(const EngineTurn&) = delete;

  /// Whether another device was playing the engine.
  bool took_over() const { return took_over_; }

 private:
  static void wake_all(Engine& engine);
  /// The newest turn on the same engine, or null.
  EngineTurn* newest() const;

  Engine& engine_;
  Playout& playout_;
  std::function<void()> on_wake_;
  bool took_over_ = false;
};

}  // namespace knell
