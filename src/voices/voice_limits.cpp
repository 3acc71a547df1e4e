// The limits on how closely a sound's plays may crowd: `min_gap` and `max_copies`.

#include <hwy/base.h>

#include <algorithm>

#include "voices/voice_manager.hpp"

namespace knell {

HWY_NOINLINE bool VoiceManager::admit(const SoundHistory::Definition& sound, std::uint64_t start,
                                      const UpdateTime& time, const VoiceState* self, float gain) {
  // One that began out of earshot and has come nearer is no new play.
  const bool is_new = self == nullptr || !self->begun() || has_just_begun(*self);
  if (is_new && !history_.admit(sound, start, time.rate, gain)) return false;
  int allowed = sound->settings.max_copies - 1;
  if (allowed < 0) return true;
  for (std::size_t i = voices_.all().size(); i-- > 0;) {
    VoiceState* voice = voices_.all()[i];
    const bool is_copy = (voice->counts_as != nullptr ? *voice->counts_as : voice->sound) == sound && voice != self;
    if (!is_copy || voice->ended || !voice->admitted || !voice->in_earshot || voice->stop_time != VoiceState::never)
      continue;
    if (voice->loaded && (voice->start_frame > std::max(start, time.now) || end_frame(*voice) <= start)) continue;
    if (allowed-- > 0) continue;
    voice->stopped_by = Ending::too_many;
    stop(*voice, start, 0, time);
  }
  return true;
}

}  // namespace knell
