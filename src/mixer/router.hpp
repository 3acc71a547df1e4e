#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "dsp/mix.hpp"
#include "mixer/quantum.hpp"
#include "mixer/routing.hpp"

namespace knell {

/// Puts one sound in the batch, with its filter and its outlets, gliding as its routing changes.
class Router {
 public:
  /// Starts afresh at a routing. `source` is what spatializers know the sound by.
  void jump(const Routing& routing, std::uint32_t source);

  /// One quantum of a mono sound, at `level` times its routing's gains.
  void send(const float* block, dsp::Slope level, const Routing& target, Quantum& quantum);

  /// True if it sends nothing, and nothing waits for more blocks.
  bool is_idle() const { return now_.mask == 0 && !is_heard_by_ears(); }

 private:
  bool is_heard_by_ears() const { return (ears_linger_[0] | ears_linger_[1]) != 0; }
  /// Writes a route for each of those planes from `end` on, and returns their end.
  dsp::Route* add_routes(outlet::Mask mask, dsp::Slope level, const Routing& target, Quantum& quantum, dsp::Route* end);
  void send_anywhere(const float* block, dsp::Slope level, const Routing& target, Quantum& quantum);
  /// Moves a share of each send into a route that comes after the shelf. Those follow `sends`; returns their end.
  dsp::Route* filter_sends(const Routing& target, float share, std::span<dsp::Route> sends);
  bool has_extra_treble(const Routing& target) const { return now_.extra_treble != 0 || target.extra_treble != 0; }
  /// Adds a strip that shares the reverbs' routes, which come first among `sends`.
  void send_extra_treble(const float* block, const dsp::Route* sends, const Routing& target, Quantum& quantum);
  /// Drops the outlets that the target has left, once they have faded out.
  void drop_silent(const Routing& target);
  void send_to_ears(dsp::Strip& strip, dsp::Slope level, const Routing& target, Quantum& quantum);

  float filter_state_ = 0, treble_state_ = 0;
  bool is_panned_ = false;  // Nothing is left of air, ears or filtered sends, so a shelf and the speakers will do.
  std::array<std::uint8_t, outlet::ears> ears_linger_{};
  Routing now_;
  dsp::GaussianFilter air_;
  std::uint32_t source_ = 0;
};

}  // namespace knell
