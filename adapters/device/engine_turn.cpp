#include "engine_turn.hpp"

#include <mutex>
#include <utility>
#include <vector>

namespace knell {
namespace {

struct EngineTurns {
  std::mutex mutex;
  std::vector<EngineTurn*> oldest_first;
};

/// Never destroyed, since a device may be in a global that outlives it.
EngineTurns& engine_turns() {
  static auto* const turns = new EngineTurns;
  return *turns;
}

}  // namespace

EngineTurn::EngineTurn(Engine& engine, Playout& playout, std::function<void()> on_wake)
    : engine_(engine), playout_(playout), on_wake_(std::move(on_wake)) {
  const std::scoped_lock lock{engine_turns().mutex};
  if (EngineTurn* const other = newest()) {
    other->playout_.stand_by(true);
    took_over_ = true;
  }
  engine_turns().oldest_first.push_back(this);
  engine_.set_serviced(true, wake_all);
}

EngineTurn::~EngineTurn() {
  const std::scoped_lock lock{engine_turns().mutex};
  std::erase(engine_turns().oldest_first, this);
  if (EngineTurn* const other = newest())
    other->playout_.stand_by(false);
  else
    engine_.set_serviced(false);
}

void EngineTurn::wake_all(Engine& engine) {
  const std::scoped_lock lock{engine_turns().mutex};
  for (const EngineTurn* const turn : engine_turns().oldest_first)
    if (&turn->engine_ == &engine) turn->on_wake_();
}

EngineTurn* EngineTurn::newest() const {
  EngineTurn* found = nullptr;
  for (EngineTurn* const turn : engine_turns().oldest_first)
    if (&turn->engine_ == &engine_) found = turn;
  return found;
}

}  // namespace knell
