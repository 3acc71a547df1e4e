#pragma once

namespace knell {

/// cubeb's name for the sound server that is running, or "alsa" if none is. Null on systems that have only one.
///
/// Left to itself, cubeb tries them all in turn. libjack then opens a database that a user's programs share, and if one
/// is killed meanwhile, all hang there until the next boot. sndio would seize the first card whatever ALSA's default
/// is.
const char* running_backend();

}  // namespace knell
