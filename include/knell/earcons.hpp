#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "knell/sound.hpp"
#include "knell/voice.hpp"

namespace knell {

class Engine;

enum class Earcon : std::uint8_t { focus, press, toggle_on, toggle_off, slider, back, error };
inline constexpr std::size_t earcon_count = 7;

/// Synthesised, in `Category::ui`.
Sound earcon_sound(Earcon earcon);

/// The sounds of an interface. Any toolkit needs one `play()` for each event.
class Earcons {
 public:
  /// The engine must outlive this.
  explicit Earcons(Engine& engine);

  /// `value` is a slider's place from 0 to 1, over which its pitch rises two octaves. A repeat cuts off the last.
  Voice play(Earcon earcon, float value = 0.5F);

 private:
  Engine* engine_;
  std::array<Sound, earcon_count> sounds_;
};

}  // namespace knell
