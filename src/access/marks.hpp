#pragma once

#include <span>
#include <vector>

#include "access/head.hpp"
#include "access/recent_sounds.hpp"
#include "knell/access_settings.hpp"
#include "knell/mark.hpp"

namespace knell::access {

/// The marks for these sounds as the head is turned now, most important first.
std::vector<Mark> marks_of(std::span<const RecentSound> sounds, const Head& head, const AccessSettings& settings);

}  // namespace knell::access
