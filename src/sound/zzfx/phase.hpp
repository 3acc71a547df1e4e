#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>

#include "knell/zzfx.hpp"
#include "sound/zzfx/zzfx_kernels.hpp"

namespace knell {

inline constexpr double zzfx_tau = 2 * std::numbers::pi;
/// Values worked on at once: few enough to stay in the nearest cache.
inline constexpr std::size_t zzfx_block = 512;
template <class T>
struct alignas(64) ZzfxBlock : std::array<T, zzfx_block + zzfx_kernels::padding> {};

/// JavaScript's `| 0`: toward zero, wrapped to 32 bits.
std::int64_t javascript_int(double number);

template <class T>
void copy_every(std::size_t stride, const T* from, std::span<T> to) {
  if (stride == 1) {
    std::copy_n(from, to.size(), to.data());
  } else {
    for (std::size_t index = 0; index < to.size(); ++index) to[index] = from[index * stride];
  }
}

enum class ZzfxCosine : std::uint8_t {
  quick,    ///< In vectors; the last bits may differ from a browser's.
  library,  ///< The C library's.
};

/// ZzFX's oscillator phase, to the last bit: edges and the noise shape magnify any rounding, so every operation is done
/// in ZzFX's own order.
class ZzfxPhase {
 public:
  ZzfxPhase(const ZzfxParams& params, ZzfxCosine cosine);

  /// Each call goes on from beyond the last one's samples.
  void fill(zzfx_kernels::Steps steps, std::span<double> phases);

 private:
  void advance(std::span<double> phases);
  void prepare_effects(std::size_t count);
  void integrate(std::size_t from, std::size_t to, double* phases);
  void jump_and_repeat();

  // In radians and samples.
  double base_pitch_, base_slide_, delta_slide_, jump_, modulation_, noise_;
  double phase_ = 0, pitch_ = base_pitch_, slide_ = base_slide_;
  std::int64_t jump_wait_, repeat_period_;
  std::int64_t next_jump_ = jump_wait_, next_repeat_ = repeat_period_;
  int sample_ = 0;
  ZzfxCosine cosine_;
  ZzfxBlock<double> cosines_{}, jitter_{}, skipped_{};
};

}  // namespace knell
