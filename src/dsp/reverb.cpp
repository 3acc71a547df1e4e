#include "dsp/reverb.hpp"

#include <algorithm>

#include "dsp/mix.hpp"
#include "dsp/reverb_kernels.hpp"

namespace knell::dsp {

Reverb::Reverb(int rate)
    : lengths_(reverb_line_lengths(rate)),
      pre_delay_(static_cast<std::size_t>(longest_pre_delay * static_cast<float>(rate))),
      quanta_to_sleep_(static_cast<int>((pre_delay_.longest_delay() + 2 * lengths_.back()) / quantum)) {
  for (std::size_t i = 0; i < reverb_lines; ++i) lines_[i] = DelayLine{lengths_[i]};
  const auto diffuser_lengths = reverb_diffuser_lengths(rate);
  for (std::size_t i = 0; i < reverb_diffusers; ++i) diffusers_[i].resize(diffuser_lengths[i] + quantum);
}

void Reverb::glide(const ReverbTuning& target, float share) {
  for (std::size_t line = 0; line < reverb_lines; ++line) {
    for (std::size_t i = 0; i < reverb_shelves; ++i) {
      ReverbTuning::Shelf& shelf = tuning_.lines[line].shelves[i];
      const ReverbTuning::Shelf& wanted = target.lines[line].shelves[i];
      approach(shelf.direct, wanted.direct, share);
      approach(shelf.recursive, wanted.recursive, share);
      approach(shelf.pole, wanted.pole, share);
    }
  }
  approach(tuning_.diffusion, target.diffusion, share);
}

void Reverb::prepare_input(const float* input, const Settings& target, float share) {
  // The level is set on the way in, so that a tail already ringing does not swell when the room changes.
  const Slope gain = approach(input_gain_, target.wet * target.tuning.input_gain, share);
  float* newest = pre_delay_.advance();
  if (input != nullptr)
    scale(input, gain, newest);
  else
    std::fill_n(newest, quantum, 0.0F);
  pre_delay_.written();
  // The shortest line is already that much of a pre-delay.
  const std::size_t delay =
      std::min(target.pre_delay - std::min(target.pre_delay, lengths_[0]), pre_delay_.longest_delay());
  if (awake_for_ == 0) pre_delay_tap_.jump_to(delay);
  const float* delayed = pre_delay_tap_.read(pre_delay_, delay, input_);
  for (std::vector<float>& history : diffusers_) {
    diffuse(delayed, tuning_.diffusion, history, input_.data());
    delayed = input_.data();
  }
}

bool Reverb::process(const float* input, const Settings& target, float share) {
  const bool fed = input != nullptr && target.wet > 0;
  if (awake_for_ == 0) {
    if (!fed) return false;
    tuning_ = target.tuning;
    input_gain_ = target.wet * target.tuning.input_gain;
  }
  glide(target.tuning, share);
  prepare_input(input, target, share);

  std::array<float*, reverb_lines> next{};
  for (std::size_t i = 0; i < reverb_lines; ++i) {
    next[i] = lines_[i].advance();
    const Slope gain = approach(tuning_.lines[i].gain, target.tuning.lines[i].gain, share);
    absorb(lines_[i].read(lengths_[i]), gain, tuning_.lines[i].shelves.data(), shelf_states_[i].data(),
           rows_[i].data());
  }
  scatter(rows_.data(), input_.data(), next.data());
  for (DelayLine& line : lines_) line.written();

  constexpr float inaudible = 1e-7F;
  awake_for_ = fed || measure({output(0), quantum}).peak > inaudible ? quanta_to_sleep_ : awake_for_ - 1;
  return true;
}

}  // namespace knell::dsp
