#pragma once

#include <span>

#include "access/head.hpp"
#include "access/recent_sounds.hpp"
#include "knell/captions.hpp"
#include "knell/description.hpp"
#include "knell/room.hpp"

namespace knell::access {

/// The facts of a room, without its sounds.
Surroundings surroundings_of(const Room& room, const Head& head, const Space& space, const MaterialTable& materials);

/// The main sounds of the last few seconds, most important first.
std::vector<DescribedSound> main_sounds(std::span<const RecentSound> sounds, const Head& head,
                                        const MaterialTable& materials, const Wording& wording);

}  // namespace knell::access
