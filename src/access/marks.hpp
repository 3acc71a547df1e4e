#pragma once

#include <span>
#include <string>
#include <vector>

#include "access/head.hpp"
#include "access/recent_sounds.hpp"
#include "knell/access_settings.hpp"
#include "knell/draw_list.hpp"
#include "knell/mark.hpp"
#include "knell/wording.hpp"

namespace knell::access {

/// The marks for these sounds as the head is turned now, most important first.
std::vector<Mark> marks_of(std::span<const RecentSound> sounds, const Head& head, const AccessSettings& settings);

/// Adds the ring and its marks. No mark's shape or label covers another's.
void draw_marks(DrawList& list, std::span<const Mark> marks, ScreenPoint screen, const AccessSettings& settings,
                const Wording& wording);

/// Adds the lines at the foot of the screen.
void draw_captions(DrawList& list, std::span<const std::string> lines, ScreenPoint screen,
                   const AccessSettings& settings);

}  // namespace knell::access
