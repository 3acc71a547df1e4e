#pragma once

#include "sound_card.hpp"

namespace knell {

/// An output on PulseAudio, opened without SDL. SDL has the server queue only one buffer, so that a thread 5 ms late is
/// a dropout, and before 3.2.28 it says that 7.1's side speakers are in front. Null in a build without libpulse's
/// headers, or on a system without the library.
std::unique_ptr<SoundCard> make_pulse_card(const CardRequest& request);

}  // namespace knell
