#pragma once

namespace knell::bench {

/// Renders this many hours offline, and reports memory, the clock and a loop's drift. False if any is wrong.
bool run_offline(int hours);

/// Plays a busy level on the sound card, and reports how uneven `update()` and the audio thread are.
bool run_live(int seconds);

}  // namespace knell::bench
