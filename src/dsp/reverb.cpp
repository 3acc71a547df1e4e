#include "dsp/reverb.hpp"

#include <algorithm>
#include <utility>

#include "dsp/mix.hpp"

namespace knell::dsp {
namespace {

// How far a diffuser slides along its memory before what it holds is moved back to the start.
constexpr std::size_t diffuser_slide = 8 * quantum;

}  // namespace

Reverb::Reverb(int rate)
    : rate_(rate),
      lengths_(reverb_line_lengths(rate)),
      pre_delay_(static_cast<std::size_t>(longest_pre_delay * static_cast<float>(rate))),
      quanta_to_sleep_(static_cast<int>((pre_delay_.longest_delay() + 2 * lengths_.back()) / quantum)) {
  for (std::size_t i = 0; i < reverb_lines; ++i) lines_[i] = DelayLine{lengths_[i]};
  const auto diffuser_lengths = reverb_diffuser_lengths(rate);
  for (std::size_t i = 0; i < reverb_diffusers; ++i) diffusers_[i].resize(diffuser_lengths[i] + diffuser_slide);
}

void Reverb::clear() {
  for (DelayLine& line : lines_) line.clear();
  for (std::vector<float>& history : diffusers_) std::ranges::fill(history, 0.0F);
  pre_delay_.clear();
  shelf_states_ = {};
  input_state_ = 0;
  dc_blocker_ = {};
  awake_for_ = 0;
}

void Reverb::glide(const ReverbTuning& target, float share) {
  // The copy tells the compiler that the two cannot overlap, so that it makes vector code.
  const auto glide_each = [share](ReverbTuning::PerLine& values, const ReverbTuning::PerLine wanted) {
    for (std::size_t line = 0; line < reverb_lines; ++line) approach(values[line], wanted[line], share);
  };
  glide_each(tuning_.gain, target.gain);
  for (std::size_t i = 0; i < reverb_shelves; ++i) {
    glide_each(tuning_.shelves[i].feed, target.shelves[i].feed);
    glide_each(tuning_.shelves[i].pole, target.shelves[i].pole);
  }
  approach(tuning_.diffusion, target.diffusion, share);
}

void Reverb::prepare_input(const float* input, const Settings& target, float share) {
  // The colour is set on the way in, so that a tail already ringing does not swell when the decay times change.
  const Route route{pre_delay_.advance(), approach(input_filter_.gain, target.input.gain, share)};
  std::fill_n(route.out, quantum, 0.0F);
  Strip strip{input != nullptr ? input : silence.data(), nullptr, &input_state_, {}, {&route, 1}};
  strip.shelf.follow(input_filter_.shelf, target.input.shelf, share);
  mix_strips({&strip, 1});
  dc_blocker_.process(route.out, rate_, route.out);
  pre_delay_.written();
  // The shortest line is already that much of a pre-delay.
  const std::size_t delay =
      std::min(target.pre_delay - std::min(target.pre_delay, lengths_[0]), pre_delay_.longest_delay());
  if (awake_for_ == 0) pre_delay_tap_.jump_to(delay);
  diffuse_input(pre_delay_tap_.read(pre_delay_, delay, input_.data()));
}

void Reverb::diffuse_input(const float* delayed) {
  const std::size_t at = std::exchange(diffusers_at_, (diffusers_at_ + quantum) % diffuser_slide);
  for (std::vector<float>& history : diffusers_) {
    diffuse(delayed, tuning_.diffusion, &history[at], history.size() - diffuser_slide, input_.data());
    if (diffusers_at_ == 0) std::copy(history.begin() + diffuser_slide, history.end(), history.begin());
    delayed = input_.data();
  }
}

bool Reverb::process(const float* input, const Settings& target, float share) {
  const bool fed = input != nullptr;
  if (awake_for_ == 0) {
    if (!fed) return false;
    tuning_ = target.tuning;
    input_filter_ = target.input;
  }
  const ReverbTuning::PerLine gain_before = tuning_.gain;
  glide(target.tuning, share);
  prepare_input(input, target, share);

  std::array<float*, reverb_lines> next{};
  std::array<const float*, reverb_lines> oldest{};
  for (std::size_t i = 0; i < reverb_lines; ++i) {
    next[i] = lines_[i].advance();
    oldest[i] = lines_[i].read(lengths_[i]);
  }
  absorb(oldest.data(), gain_before, tuning_, shelf_states_, rows_.data());
  scatter(rows_.data(), input_.data(), next.data());
  for (DelayLine& line : lines_) line.written();

  constexpr float inaudible = 1e-7F;
  awake_for_ = fed || measure({output(0), quantum}).peak > inaudible ? quanta_to_sleep_ : awake_for_ - 1;
  return true;
}

}  // namespace knell::dsp
