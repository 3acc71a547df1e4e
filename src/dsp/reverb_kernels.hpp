#pragma once

#include <array>
#include <cstddef>

#include "dsp/mix.hpp"
#include "dsp/reverb_tuning.hpp"

// The vector loops behind Reverb, each over one quantum.

namespace knell::dsp {

/// A Schroeder all-pass. It reads a quantum at `history` and writes one `delay` later, which is at least a vector.
/// `in` may be `out`.
void diffuse(const float* in, float amount, float* history, std::size_t delay, float* out);

using ShelfStates = std::array<ReverbTuning::PerLine, reverb_shelves>;

/// Each line's loss, from `lines` into `rows`: its gain, which sets out from `gain_before`, and its shelves. The rows
/// are left at the level that `scatter()` needs.
void absorb(const float* const* lines, const ReverbTuning::PerLine& gain_before, const ReverbTuning& tuning,
            ShelfStates& states, Block* rows);

/// The rows that are heard: one for each speaker of 7.1, then one for the part that has a direction.
inline constexpr std::array<std::size_t, 9> reverb_outputs{4, 13, 1, 11, 14, 3, 6, 2, 8};

/// Mixes the sixteen `rows` in place, and writes each with the input added to its line's `next`.
void scatter(Block* rows, const float* input, float* const* next);

}  // namespace knell::dsp
