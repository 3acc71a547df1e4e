#pragma once

#include <memory>
#include <span>

#include "knell/result.hpp"
#include "mixer/workload.hpp"

namespace knell::bench {

enum class PeerCase {
  pan,        ///< Distance and panning.
  full,       ///< A low-pass and air loss on each voice too, and one reverb.
  hrtf,       ///< Full, with measured ears for each voice.
  ambisonic,  ///< Full, with measured ears through third-order Ambisonics.
};

/// OpenAL Soft on a loopback device. It reads its configuration once, so a process can make only one.
Result<std::unique_ptr<Contender>> make_openal_peer(PeerCase which, std::span<const Mover> movers);

}  // namespace knell::bench
