#pragma once

#include "support/rig.hpp"

namespace knell::test {

/// What one click at `place` sounds like, with no air to dull it.
inline Take click_in(Rig& rig, Vec3 ears, Vec3 place, double seconds) {
  rig.engine.set_air(false);
  rig.engine.set_listener({.position = ears});
  Signal click(64);
  click[0] = 0.5F;
  rig.engine.play(mono_sound(click), {.position = place});
  return rig.run(seconds);
}

}  // namespace knell::test
