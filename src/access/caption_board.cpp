#include "access/caption_board.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>
#include <utility>

#include "access/text_lines.hpp"

namespace knell::access {
namespace {

constexpr float shortest_reading_seconds = 1.5F;
constexpr float characters_read_per_second = 15;
constexpr float before_sound_seconds = 0.02F;  // A sound may start as late as the frame after its cue.
constexpr float glance_seconds = 0.75F;        // Even a more important caption waits this long for a line.
constexpr float briefest_speech_seconds = 0.3F;
constexpr float steady_sound_seconds = 8;     // A sound that goes on gives up its line after this.
constexpr float after_sound_seconds = 1;      // A caption outlasts its sound by this.
constexpr float briefest_rub_seconds = 0.3F;  // A crate that settles scrapes and rolls for less.
constexpr std::size_t most_waiting_captions = 8;
constexpr int most_offers_per_update = 3;

float characters_in(std::span<const std::string> lines) {
  std::size_t characters = 0;
  for (const std::string& line : lines) characters += count_characters(line);
  return static_cast<float>(characters);
}

std::string_view side_of(const RecentSound& sound, const Head& head) {
  const Vec3 way = head.towards(sound.anchor);
  // A sweep of pings would fill both lines with its sides, which its marks show better.
  if (!sound.spatial || sound.own_step || sound.kind == CueKind::ping || length(way) < 0.01F) return {};
  const float elevation = elevation_of(way);
  if (elevation > steep_elevation) return "side.above";
  if (elevation < -steep_elevation) return "side.below";
  const float bearing = bearing_of(way);
  if (std::abs(bearing) < 30) return {};
  if (std::abs(bearing) > 135) return "side.behind";
  return bearing < 0 ? "side.left" : "side.right";
}

// A knock is soon stale news, and a line of speech is not.
float patience_of(const RecentSound& sound) {
  if (sound.spoken) return 3;
  if (sound.priority > 0) return 15;
  if (sound.kind == CueKind::footstep) return 0.4F;
  // The thing that moved can outwait a line that has just been taken; what it hit is not worth that.
  if (is_contact(sound.kind)) return sound.priority < 0 ? 0.4F : 1;
  return sound.category.is_within(Category::voice) ? 3 : shortest_reading_seconds;
}

RecentSound* most_important_uncaptioned(std::span<RecentSound> sounds) {
  RecentSound* best = nullptr;
  for (RecentSound& sound : sounds) {
    if (sound.captioned || sound.since_shown > (sound.speech ? 0 : after_sound_seconds)) continue;
    const bool is_the_ground = sound.priority < 0 && sound.caption.empty();  // Which does not itself roll.
    if (is_rub(sound.kind) && (is_the_ground || sound.sounded < briefest_rub_seconds)) continue;
    if (!best || importance(sound.priority, sound.loudness) > importance(best->priority, best->loudness)) best = &sound;
  }
  return best;
}

}  // namespace

std::span<const std::string> CaptionBoard::Caption::page() const {
  return std::span(lines).subspan(first_line, std::min(lines.size() - first_line, caption_lines));
}

bool CaptionBoard::Caption::says_the_same(const Caption& other) const {
  return other.what == what && other.side == side && other.muffled == muffled;
}

void CaptionBoard::Caption::start_page(std::size_t line) {
  first_line = line;
  reading_time =
      before_sound_seconds + std::max(shortest_reading_seconds, characters_in(page()) / characters_read_per_second);
  age = 0;
}

std::size_t CaptionBoard::Caption::due_line() const {
  if (!speech) return age >= reading_time && has_more() ? first_line + caption_lines : first_line;
  if (!spoken) return first_line;
  const float said = *spoken * characters_in(lines);
  std::size_t line = 0;
  while (line + caption_lines < lines.size() && characters_in(std::span(lines).first(line + caption_lines)) <= said)
    line += caption_lines;
  return line;
}

void CaptionBoard::Caption::write(const Wording& wording) {
  const char* key = side.empty() ? "caption.with_muffled" : muffled ? "caption.with_both" : "caption.with_side";
  const bool bare = side.empty() && !muffled;
  lines = wrap_lines(bare ? what : wording.fill(key, {{"caption", what}, {"side", wording.text(side)}}),
                     caption_line_length);
}

void CaptionBoard::Caption::follow(RecentSound* sound) {
  const bool same_words = sound != nullptr && sound->caption == what;
  spoken = same_words ? sound->spoken : std::nullopt;
  if (spoken) idle = 0;
  // If it was only paused, it is to be captioned again when it goes on.
  if (same_words && !spoken) sound->captioned = false;
}

void CaptionBoard::age(float seconds, std::span<RecentSound> sounds, const Head& head) {
  for (Caption& caption : shown_) {
    caption.age += seconds;
    caption.since_repeat += seconds;
    caption.idle += seconds;
    const auto sound = std::ranges::find(sounds, caption.voice, &RecentSound::voice);
    if (caption.speech) caption.follow(sound == sounds.end() ? nullptr : &*sound);
    if (const std::size_t line = caption.due_line(); line != caption.first_line) {
      caption.start_page(line);
      changed_ = true;
    }
    if (caption.speech) continue;
    if (sound == sounds.end() || !sound->shown || caption.since_repeat > steady_sound_seconds) continue;
    caption.idle = 0;
    // Once it has been read, a short caption whose sound has changed sides makes way for one that says so.
    if (caption.is_read() && count_characters(caption.what) < caption_line_length &&
        side_of(*sound, head) != caption.side) {
      sound->captioned = false;
    }
  }
  for (Caption& caption : waiting_) {
    const auto sound = std::ranges::find(sounds, caption.voice, &RecentSound::voice);
    if (sound == sounds.end() || !sound->shown || caption.priority < 0) caption.idle += seconds;
    if (caption.speech) caption.follow(sound == sounds.end() ? nullptr : &*sound);
    if (sound == sounds.end()) continue;
    // The player may turn while it waits.
    const std::string_view side = side_of(*sound, head);
    if (std::exchange(caption.side, side) != side) {
      caption.lines.clear();
      caption.first_line = 0;
    }
  }
  std::erase_if(waiting_, [](const Caption& caption) { return caption.idle > caption.patience; });
}

void CaptionBoard::offer(Caption caption) {
  const auto says_the_same = std::bind_front(&Caption::says_the_same, std::cref(caption));
  for (Caption& old : shown_) {
    if (old.voice != caption.voice || says_the_same(old)) continue;
    // What it says of this sound is out of date, so it goes as soon as it has been read.
    old.voice = {};
    old.spoken.reset();
    old.idle = 2 * after_sound_seconds;
  }
  std::erase_if(waiting_, [&](const Caption& old) { return old.voice == caption.voice; });
  for (std::vector<Caption>* captions : {&shown_, &waiting_}) {
    const auto same = std::ranges::find_if(*captions, says_the_same);
    if (same == captions->end()) continue;
    same->voice = caption.voice;
    same->spoken = caption.spoken;
    same->priority = std::max(same->priority, caption.priority);
    same->idle = same->since_repeat = 0;
    return;
  }
  // Important captions keep their order, as lines of speech must.
  const auto rank = [](const Caption& one) {
    return importance(one.priority, one.speech ? 1e3F : (one.priority > 0 ? 0 : one.loudness));
  };
  const auto place = std::ranges::upper_bound(waiting_, rank(caption), std::greater{}, rank);
  waiting_.insert(place, std::move(caption));
  if (waiting_.size() > most_waiting_captions) waiting_.pop_back();
}

bool CaptionBoard::make_room_for(const Caption& caption) {
  const auto gives_way = [&](const Caption& other) {
    // Words cannot wait: they take the lines of all but other speech that is going on, or has hardly been seen.
    if (caption.speech && other.speech && !other.spoken)
      return other.age >= (caption.spoken ? briefest_speech_seconds : glance_seconds);
    if (caption.spoken && other.priority <= caption.priority) return !other.speech || other.priority < caption.priority;
    if (other.priority < caption.priority) return other.age >= glance_seconds;
    return other.is_read() && (other.priority == caption.priority || other.idle > 0);
  };
  std::size_t rows = caption.rows();
  std::size_t rows_held = rows;
  for (const Caption& other : shown_) {
    rows += other.rows();
    if (!gives_way(other)) rows_held += other.rows();
  }
  if (rows_held > caption_lines) return false;
  while (rows > caption_lines) {
    const auto least = std::ranges::min_element(
        shown_, {}, [&](const Caption& other) { return std::tuple(!gives_way(other), other.priority, -other.idle); });
    rows -= least->rows();
    shown_.erase(least);
  }
  return true;
}

void CaptionBoard::promote(const Wording& wording) {
  while (!waiting_.empty()) {
    Caption& next = waiting_.front();
    if (next.lines.empty()) next.write(wording);
    const bool is_repeat = std::ranges::any_of(shown_, std::bind_front(&Caption::says_the_same, std::cref(next)));
    if (!is_repeat && !next.lines.empty()) {
      next.start_page(next.speech ? next.due_line() : 0);
      if (!make_room_for(next)) return;
      shown_.push_back(std::move(next));
      changed_ = true;
    }
    waiting_.erase(waiting_.begin());
  }
}

void CaptionBoard::update(float seconds, std::span<RecentSound> sounds, const Head& head,
                          const MaterialTable& materials, const Wording& wording) {
  age(seconds, sounds, head);
  for (int offers = 0; offers < most_offers_per_update; ++offers) {
    RecentSound* sound = most_important_uncaptioned(sounds);
    if (!sound) break;
    sound->captioned = true;
    offer({.voice = sound->voice,
           .what = caption_of(sound->cue(), materials, wording),
           .side = side_of(*sound, head),
           .muffled = sound->muffled,
           .priority = sound->priority,
           .patience = patience_of(*sound),
           .loudness = sound->loudness,
           .speech = sound->spoken.has_value(),
           .spoken = sound->spoken});
  }
  const auto is_over = [](const Caption& caption) {
    const bool done = caption.speech ? caption.age >= shortest_reading_seconds : caption.is_read();
    return done && caption.idle > after_sound_seconds;
  };
  if (std::erase_if(shown_, is_over) > 0) changed_ = true;
  promote(wording);
  if (!std::exchange(changed_, false)) return;
  lines_.clear();
  for (const Caption& caption : shown_) {
    const auto page = caption.page();
    lines_.insert(lines_.end(), page.begin(), page.end());
  }
}

}  // namespace knell::access
