#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "knell/ears.hpp"

namespace knell::spatial {

/// Each ear's gain when a source is equally in both.
inline constexpr float half_power_gain = 0.70710678F;

/// How much of a source goes through each shared filter: the left ear's weights, then the right's.
using EarWeights = std::array<float, 2 * EarTable::filter_count>;

struct EarResponse {
  EarWeights weights{};
  float delay = 0;  ///< Seconds by which the left ear is later than the right.
};

/// A head, as filters that all directions share and a response for each direction.
class EarModel {
 public:
  virtual ~EarModel() = default;

  /// At most `EarTable::filter_count`, all of one length. The first changes nothing that can be heard.
  virtual Result<std::vector<std::vector<float>>> filters(int rate) const = 0;
  /// Seconds.
  virtual float longest_delay() const = 0;
  /// Audio thread. `hint` starts at 0 and is kept for each source, to shorten the next search.
  virtual EarResponse response(Vec3 direction, std::uint32_t& hint) const = 0;
};

}  // namespace knell::spatial
