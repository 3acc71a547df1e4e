#include "mixer/track_shaper.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace knell {
namespace {

/// sin(π/2 · share) within 1e-4, level beyond 0 and 1.
float quarter_sine(float share) {
  const float x = std::min(std::max(share, 0.0F), 1.0F);
  return x * (1.5706268F - x * x * (0.6432292F - x * x * 0.0726024F));
}

/// Multiplies the envelope by a fade that is `from` of the way through at its first frame.
void fade_edge(double from, double per_frame, float* envelope) {
  const auto first = static_cast<float>(from), slope = static_cast<float>(per_frame);
  for (int i = 0; i < static_cast<int>(dsp::quantum); ++i)
    envelope[i] *= quarter_sine(first + slope * static_cast<float>(i));
}

}  // namespace

bool TrackShaper::State::is_settled() const {
  // A high-pass's integrator holds what it takes away.
  return std::abs(dc_blocker.offset()) + std::abs(low_pass.band) + std::abs(low_pass.low) + std::abs(high_pass.band) +
             std::abs(high_pass.low) <
         1e-4F;
}

void TrackShaper::jump(const TrackPlan& plan, const Quantum& quantum) {
  volume_.jump(plan.volume, quantum.now);
  level_.jump(plan.level, quantum.now);
  low_pass_ = {plan.low_pass_hz, plan.low_pass_hz > 0 ? 1.0F : 0};
  high_pass_ = {plan.high_pass_hz, plan.high_pass_hz > 0 ? 1.0F : 0};
}

void TrackShaper::follow_bends(std::uint64_t now, float* envelope) const {
  // The routers keep the straight gain, so that the filters behind this see no step in their input.
  for (std::size_t i = 0; i < dsp::quantum; ++i) {
    const float applied = straight(gain_, i);
    if (applied > 0) envelope[i] *= volume_.within(now, i) * level_.within(now, i) / applied;
  }
}

void TrackShaper::process(const TrackStart& start, const TrackPlan& plan, double position, double step,
                          const Quantum& quantum, std::span<float* const> blocks, std::span<State* const> states) {
  const auto filter = [&](Cutoff& cutoff, float wanted_hz, auto shape_of, dsp::TwoPoleSweep::State State::* memory) {
    if (wanted_hz == 0 && cutoff.wet == 0) return;
    const auto rate = static_cast<float>(quantum.rate);
    const auto shape = [&] { return shape_of(std::min(cutoff.hz / rate, 0.49F), cutoff.wet); };
    if (cutoff.wet == 0) cutoff.hz = wanted_hz;
    const dsp::TwoPoleShape from = shape();
    if (wanted_hz > 0 && wanted_hz != cutoff.hz) cutoff.hz *= std::pow(wanted_hz / cutoff.hz, quantum.share);
    dsp::approach(cutoff.wet, wanted_hz > 0 ? 1 : 0, quantum.share);
    if (cutoff.wet < 1e-4F) cutoff.wet = 0;
    const dsp::TwoPoleSweep sweep{from, shape(), quantum.hold};
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      sweep.process(blocks[i], states[i]->*memory);
      if (cutoff.wet == 0) states[i]->*memory = {};
    }
  };
  if (start.blocks_dc)
    for (std::size_t i = 0; i < blocks.size(); ++i) states[i]->dc_blocker.process(blocks[i], quantum.rate, blocks[i]);
  filter(low_pass_, plan.low_pass_hz, dsp::TwoPoleShape::low_pass, &State::low_pass);
  filter(high_pass_, plan.high_pass_hz, dsp::TwoPoleShape::high_pass, &State::high_pass);

  const bool bends = volume_.bends_within(quantum.now) || level_.bends_within(quantum.now);
  const auto frame_at = [&](double outputs) { return static_cast<std::int64_t>(position + step * outputs); };
  if (!bends && !fades_at_edge(start, frame_at(0), frame_at(dsp::quantum))) return;
  std::array<float, dsp::quantum> envelope;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled next.
  envelope.fill(1);
  if (bends) follow_bends(quantum.now, envelope.data());
  if (const auto frames = static_cast<double>(start.fade_in); frames > 0)
    fade_edge((position - static_cast<double>(start.timeline.first())) / frames, step / frames, envelope.data());
  if (const auto frames = static_cast<double>(start.fade_out); frames > 0)
    fade_edge((static_cast<double>(start.timeline.end()) - position) / frames, -step / frames, envelope.data());
  for (float* block : blocks)
    for (std::size_t i = 0; i < dsp::quantum; ++i) block[i] *= envelope[i];
}

}  // namespace knell
