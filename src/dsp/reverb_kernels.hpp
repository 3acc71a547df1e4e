#pragma once

#include <span>

#include "dsp/mix.hpp"
#include "dsp/reverb_tuning.hpp"

// The vector loops behind Reverb, each over one quantum.

namespace knell::dsp {

/// A Schroeder all-pass whose delay is a quantum shorter than `history`, and at least a vector. `in` may be `out`.
void diffuse(const float* in, float amount, std::span<float> history, float* out);

/// One line's loss: its gain, then its shelves.
void absorb(const float* in, Slope gain, const ReverbTuning::Shelf* shelves, float* states, float* out);

/// Mixes the sixteen `rows` in place, and writes each with the input added to its line's `next`.
void scatter(Block* rows, const float* input, float* const* next);

}  // namespace knell::dsp
