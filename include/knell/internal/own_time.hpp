#pragma once

#include "knell/bus.hpp"

namespace knell {

/// Whether the pause and pitch of the buses above spare this one. Null settings are the defaults.
inline bool has_own_time(Category bus, const BusSettings* settings) {
  return settings != nullptr && settings->own_time ? *settings->own_time : bus == Category::ui;
}

}  // namespace knell
