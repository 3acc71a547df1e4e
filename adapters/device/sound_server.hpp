#pragma once

namespace knell {

/// On Linux, cubeb's name for the sound server that is running, or "alsa" if none is. Elsewhere, null.
///
/// Unless one that works is named, cubeb tries them all. libjack then opens a database that a user's programs share,
/// and if one is killed meanwhile, all hang there until the next boot. sndio would seize the first card.
const char* running_backend();

}  // namespace knell
