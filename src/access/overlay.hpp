#pragma once

#include <span>
#include <string>

#include "knell/access_settings.hpp"
#include "knell/draw_list.hpp"
#include "knell/mark.hpp"
#include "knell/wording.hpp"

/// Marks and captions as shapes and text on a screen.
namespace knell::access {

/// Adds the ring and its marks. No mark's shape or label covers another's.
void draw_marks(DrawList& list, std::span<const Mark> marks, ScreenPoint screen, const AccessSettings& settings,
                const Wording& wording);

/// Adds the lines at the foot of the screen.
void draw_captions(DrawList& list, std::span<const std::string> lines, ScreenPoint screen,
                   const AccessSettings& settings);

}  // namespace knell::access
