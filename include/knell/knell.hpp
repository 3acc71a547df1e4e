#pragma once

// The core, which is all that knell::core needs. Each adapter has a header of its own, such as knell/device.hpp.

#include "knell/access.hpp"
#include "knell/engine.hpp"
#include "knell/impact.hpp"
#include "knell/live_sound.hpp"
#include "knell/loudness.hpp"
#include "knell/material.hpp"
#include "knell/mix.hpp"
#include "knell/physics.hpp"
#include "knell/random.hpp"
#include "knell/zzfx.hpp"
