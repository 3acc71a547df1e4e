#include "access/recent_sounds.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "access/text_lines.hpp"
#include "knell/captions.hpp"

namespace knell::access {
namespace {

constexpr float remembered_seconds = 3;
constexpr float faintest_noticed_db = -70;
constexpr float peak_fall_db_per_second = 10;
constexpr std::size_t most_picks = 24;
constexpr float hidden_rank_penalty = 1000;  // What cannot be seen must not crowd out what can.

constexpr std::size_t sectors_round_head = 16;
constexpr std::size_t slots_per_category = sectors_round_head * 2 + 1;  // Clear, muffled, and one for not spatial.

std::size_t slot_in_category(const Cue& cue) {
  if (!cue.spatial) return slots_per_category - 1;
  constexpr float tan_22_5 = 0.41421356F;
  const float across = std::abs(cue.direction.x);
  const float along = std::abs(cue.direction.z);
  const int in_quadrant = int{across > along * tan_22_5} + int{across > along} + int{across * tan_22_5 > along};
  return in_quadrant + 4 * int{cue.direction.x > 0} + 8 * int{cue.direction.z > 0} + 16 * int{cue.muffled};
}

bool is_underfoot(Vec3 way) { return way.y <= 0 && way.y > -2.5F && std::hypot(way.x, way.z) < 0.6F; }

// A contact sounds the thing that moved and then, at the same point, what it met. A player cares more for the first.
// The two halves of a roll or a slide may start updates apart.
bool is_what_was_hit(const Cue& cue, std::span<const Cue> before) {
  if (!is_contact(cue.kind) || cue.priority != 0 || before.empty()) return false;
  return std::ranges::any_of(is_rub(cue.kind) ? before : before.last(1), [&](const Cue& other) {
    return is_contact(other.kind) && other.position == cue.position;
  });
}

// Speech is a voice's own caption, or a sentence on any sound, if the sound is long enough to hold those words.
std::optional<float> share_spoken(const Cue& cue) {
  constexpr float most_characters_a_second = 40;
  const float seconds = cue.played + cue.remaining;
  if (cue.caption.empty() || seconds <= 0) return {};
  const std::size_t characters = count_characters(cue.caption);
  const bool speech = cue.category.is_within(Category::voice) || characters > caption_line_length;
  if (!speech || static_cast<float>(characters) > most_characters_a_second * seconds) return {};
  return cue.played / seconds;
}

float rank_in_memory(const RecentSound& sound) {
  const float rank = importance(sound.priority, sound.loudness / (1 + 10 * sound.since_heard));
  return std::isfinite(sound.since_shown) ? rank : rank - hidden_rank_penalty;
}

}  // namespace

Cue RecentSound::cue() const {
  return {.kind = kind, .category = category, .material = material, .caption = caption, .name = name};
}

void RecentSounds::age(float seconds, const AccessSettings& settings) {
  const float fall = gain_from_db(-peak_fall_db_per_second * seconds);
  for (RecentSound& sound : sounds_) {
    sound.loudness *= fall;
    (sound.sounding ? sound.sounded : sound.since_heard) += seconds;
    if (!sound.shown) sound.since_shown += seconds;
  }
  const float longest = std::max(remembered_seconds, settings.linger);
  std::erase_if(sounds_, [&](const RecentSound& sound) { return sound.since_heard > longest; });
}

void RecentSounds::forget_ended() {
  std::erase_if(sounds_, [](const RecentSound& sound) { return !sound.sounding; });
}

void RecentSounds::pick(std::span<const Cue> cues, const AccessSettings& settings) {
  const float quietest = gain_from_db(settings.quietest_db);
  const float faintest = std::min(quietest, gain_from_db(faintest_noticed_db));
  const bool crowded = cues.size() > most_picks;
  picks_.clear();
  categories_.clear();
  for (const Cue& cue : cues) {
    // An earcon only repeats what the screen already shows.
    if (cue.loudness < faintest || cue.kind == CueKind::earcon) continue;
    const auto row = static_cast<std::size_t>(
        std::ranges::find(categories_, cue.category, &CategorySettings::category) - categories_.begin());
    if (row == categories_.size()) {
      categories_.push_back(settings.of(cue.category));
      if (crowded) picks_.resize(categories_.size() * slots_per_category);
    }
    const bool shown = categories_[row].visible && cue.loudness >= quietest;
    const int priority = is_what_was_hit(cue, {cues.data(), &cue}) ? -1 : cue.priority;
    const Pick candidate{&cue, priority, importance(priority, cue.loudness) - (shown ? 0 : hidden_rank_penalty), shown};
    Pick& slot = crowded ? picks_[row * slots_per_category + slot_in_category(cue)] : picks_.emplace_back();
    if (!slot.cue || candidate.rank > slot.rank) slot = candidate;
  }
  std::erase_if(picks_, [](const Pick& slot) { return !slot.cue; });
  if (picks_.size() <= most_picks) return;
  std::ranges::nth_element(picks_, picks_.begin() + most_picks, std::greater{}, &Pick::rank);
  picks_.resize(most_picks);
}

RecentSound* RecentSounds::place_for(const Pick& pick) {
  const Cue& cue = *pick.cue;
  auto place = std::ranges::find(sounds_, cue.voice, &RecentSound::voice);
  if (place != sounds_.end()) return &*place;
  if (sounds_.size() < capacity) {
    place = sounds_.emplace(sounds_.end());
  } else {
    place = std::ranges::min_element(sounds_, {}, rank_in_memory);
    if (rank_in_memory(*place) >= pick.rank) return nullptr;
  }
  *place = {.voice = cue.voice,
            .kind = cue.kind,
            .category = cue.category,
            .priority = pick.priority,
            .material = cue.material,
            .caption = std::string(cue.caption),
            .name = std::string(cue.name),
            .spatial = cue.spatial};
  return &*place;
}

void RecentSounds::notice(std::span<const Cue> cues, const Head& head, const Space& space,
                          const AccessSettings& settings) {
  if (cues.empty()) return;
  pick(cues, settings);
  for (const Pick& picked : picks_) {
    RecentSound* sound = place_for(picked);
    if (!sound) continue;
    const Cue& cue = *picked.cue;
    if (cue.muffled != sound->muffled || cue.caption != sound->caption) sound->captioned = false;
    if (!sound->captioned) sound->caption = cue.caption;
    sound->spoken = share_spoken(cue);
    sound->speech = sound->spoken.has_value();
    sound->muffled = cue.muffled;
    sound->priority = std::min(sound->priority, picked.priority);
    sound->loudness = std::max(sound->loudness, cue.loudness);
    sound->distance = cue.distance;
    // Not simply the position, which in a 2D game is on the screen rather than round the head.
    const float reach = distance(space.to_engine(cue.position), head.position);
    sound->anchor = head.position + head.to_world(cue.direction) * reach;
    if (cue.kind == CueKind::footstep && cue.began)
      sound->own_step = is_underfoot(head.levelled().towards(sound->anchor));
    sound->sounding = true;
    sound->since_heard = 0;
    sound->shown = picked.shown;
    if (picked.shown) sound->since_shown = 0;
  }
}

void RecentSounds::survey(std::span<const Cue> cues, const Head& head, const Space& space,
                          const AccessSettings& settings) {
  for (RecentSound& sound : sounds_) sound.sounding = sound.shown = false;
  notice(cues, head, space, settings);
  // Speech goes on through a rest that is too faint to be picked.
  for (RecentSound& sound : sounds_) {
    if (sound.sounding || !sound.spoken) continue;
    const auto cue = std::ranges::find(cues, sound.voice, &Cue::voice);
    sound.spoken = cue != cues.end() && cue->caption == sound.caption ? share_spoken(*cue) : std::nullopt;
    if (sound.spoken) sound.since_heard = 0;
  }
}

}  // namespace knell::access
