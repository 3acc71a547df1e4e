#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "access/head.hpp"
#include "knell/access_settings.hpp"
#include "knell/cue.hpp"

namespace knell::access {

/// A sound that is playing, or that was a moment ago.
struct RecentSound {
  Voice voice{};
  CueKind kind = CueKind::sound;
  Category category{};
  int priority = 0;
  std::optional<Material> material{};
  std::string caption{}, name{};
  float loudness = 0;  ///< Its peak, let down slowly, so that a knock is as large as it was loud.
  bool muffled = false, spatial = false;
  Vec3 anchor{};  ///< Where it seems to be, in knell's own space.
  float distance = 0;
  bool own_step = false;  ///< A footstep that began under the listener.
  bool sounding = true;
  bool shown = false;  ///< It is sounding, and the settings let it be seen.
  float sounded = 0;   ///< Seconds in all.
  float since_heard = 0;
  float since_shown = std::numeric_limits<float>::infinity();
  bool captioned = false;  ///< The captions know of it as it is now.
  bool speech = false;
  /// For speech that is going on, rests included: the share of it that has been spoken.
  std::optional<float> spoken{};

  /// As much of its cue as `caption_of()` reads.
  Cue cue() const;
};

inline bool is_rub(CueKind kind) { return kind == CueKind::roll || kind == CueKind::slide; }

/// Whether it is made by bodies that touch.
inline bool is_contact(CueKind kind) { return kind == CueKind::impact || kind == CueKind::breakage || is_rub(kind); }

/// Priority comes before any loudness.
inline float importance(int priority, float loudness) {
  return static_cast<float>(priority) + loudness / (1 + loudness);
}

/// The short memory that marks, captions and descriptions share. However many sounds play, it keeps a few dozen: the
/// most important of each category in each direction.
class RecentSounds {
 public:
  static constexpr std::size_t capacity = 48;

  void age(float seconds, const AccessSettings& settings);
  void forget_ended();
  /// Takes in some of the cues, such as those that have just begun.
  void notice(std::span<const Cue> cues, const Head& head, const Space& space, const AccessSettings& settings);
  /// Takes in every cue there is; a sound that is not among them has ended.
  void survey(std::span<const Cue> cues, const Head& head, const Space& space, const AccessSettings& settings);

  std::span<RecentSound> all() { return sounds_; }
  std::span<const RecentSound> all() const { return sounds_; }

 private:
  struct Pick {
    const Cue* cue = nullptr;
    int priority = 0;
    float rank = 0;
    bool shown = false;
  };

  void pick(std::span<const Cue> cues, const AccessSettings& settings);
  RecentSound* place_for(const Pick& pick);

  std::vector<RecentSound> sounds_;
  std::vector<Pick> picks_;
  std::vector<CategorySettings> categories_;
};

}  // namespace knell::access
