#pragma once

#include <QColor>
#include <QString>
#include <vector>

#include "knell/acoustics.hpp"

namespace knell::player {

class Session;

/// Something in the scene that makes sound, where it really is.
struct Source {
  Vec3 position{};
  QString name{};
  QColor colour{};
  bool sounding = false;
};

/// The nearest few, nearest first, so that a crowd does not bury the picture.
std::vector<Source> nearby_sources(Session& session, std::size_t player = 0);
/// The strongest few of the engine's lines.
std::vector<DebugLine> main_lines(Session& session);

}  // namespace knell::player
