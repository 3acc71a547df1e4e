#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "knell/result.hpp"

namespace knell {

struct CardRequest {
  std::string name{};  ///< Empty for the system's default.
  int rate = 0;
  int channels = 0;  ///< 2, 6 or 8. A card with fewer gives fewer.
  int frames = 0;    ///< In one buffer.
  /// Runs on SDL's audio thread.
  std::function<void(std::span<float> interleaved, int channels)> fill{};
};

/// An output, in SDL 2 or SDL 3. Once it is destroyed, `fill` is not called again.
class SoundCard {
 public:
  virtual ~SoundCard() = default;

  virtual Status connect() = 0;
  virtual int channels() const = 0;
  virtual void start() = 0;
  virtual bool is_connected() const = 0;
};

/// A connected card, not yet started.
Result<std::unique_ptr<SoundCard>> open_sound_card(CardRequest request);

// Each version of SDL has its own of these.

std::unique_ptr<SoundCard> make_sound_card(CardRequest request);
/// SDL's audio must be running.
std::vector<std::string> sound_card_names();

/// The largest of stereo, 5.1 and 7.1 within both counts; systems disagree about the layouts in between. A card that
/// does not tell has 0.
constexpr int channels_for_card(int wanted, int card_has) {
  const int most = card_has > 0 && card_has < wanted ? card_has : wanted;
  return most >= 8 ? 8 : most >= 6 ? 6 : 2;
}

}  // namespace knell
