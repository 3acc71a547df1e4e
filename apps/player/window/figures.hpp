#pragma once

#include <QString>

namespace knell::player {

class Session;

/// What the engine has measured at this station, or else of the room.
QString station_figures(Session& session);
/// Voices, rays, load and the room.
QString live_figures(Session& session);

}  // namespace knell::player
