#pragma once

namespace knell::player {

/// The whole of `knell-player`. Returns 0 when done, 1 for bad input and 2 for wrong usage.
int run(int argc, char** argv);

}  // namespace knell::player
