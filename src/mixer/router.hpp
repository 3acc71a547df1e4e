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
  bool is_idle() const { return now_.mask == 0 && ears_linger_ == decltype(ears_linger_){}; }

 private:
  /// Moves a share of each send into a route that comes after the shelf. Those follow `sends`; returns their end.
  dsp::Route* filter_sends(const Routing& target, float share, std::span<dsp::Route> sends);
  /// Drops the outlets that the target has left, once they have faded out.
  void drop_silent(const Routing& target);
  void send_to_ears(dsp::Strip& strip, dsp::Slope level, const Routing& target, Quantum& quantum);

  Routing now_;
  dsp::GaussianFilter air_;
  float filter_state_ = 0;
  std::array<std::uint8_t, outlet::ears> ears_linger_{};
  std::uint32_t source_ = 0;
};

}  // namespace knell
