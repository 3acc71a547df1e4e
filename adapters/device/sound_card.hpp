#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

namespace knell {

struct CardRequest {
  std::string name{};  ///< Empty for the system's default.
  int channels = 0;    ///< The most that are wanted.
  int rate = 0;
  double latency = 0;  ///< Seconds. The system's own minimum wins.

  friend bool operator==(const CardRequest&, const CardRequest&) = default;
};

/// An output. Any call to a sound server can block for half a minute, and Windows wants them all on a
/// COM thread, so each card has a thread of its own and nothing here waits for it for long.
class SoundCard {
 public:
  /// Runs on the card's audio thread, and never after the card is destroyed.
  using Fill = std::function<void(std::span<float> interleaved, int channels)>;

  enum class State : std::uint8_t {
    opening,
    open,
    outdated,  ///< Still playing, but opening it again would give another output or channel count.
    failed,
  };
  struct Report {
    State state = State::opening;
    std::string name{};  ///< Empty for the default, which also stands in for an output that is missing.
    int channels = 0;    ///< 2, 6 or 8.
    double latency = 0;  ///< Seconds from `Fill` to the speaker.
    std::string error{};
  };

  SoundCard(CardRequest request, Fill fill);
  ~SoundCard();
  SoundCard(const SoundCard&) = delete;
  SoundCard& operator=(const SoundCard&) = delete;

  /// Waits up to `patience` seconds while it is opening.
  Report report(double patience = 0) const;
  /// Seconds of sound that it has taken.
  double seconds_taken() const;
  /// How often it has asked for sound later than its queue could last.
  int dropouts() const;

 private:
  struct Link;
  std::shared_ptr<Link> link_;  ///< Shared with the thread, which a hung server keeps alive for longer.
};

}  // namespace knell
