#include "knell/wording.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace knell {
namespace {

constexpr auto english_phrases = std::to_array<Phrase>({
    {"caption.sound", "Sound"},
    {"caption.impact", "Impact"},
    {"caption.break", "Something breaks"},
    {"caption.roll", "Rolling"},
    {"caption.slide", "Scraping"},
    {"caption.footstep", "Footsteps"},
    {"caption.earcon", "Menu sound"},
    {"caption.ping", "Ping"},
    {"caption.sound_of", "{material} sound"},
    {"caption.impact_of", "{material} impact"},
    {"caption.break_of", "{material} breaks"},
    {"caption.roll_of", "{material} rolling"},
    {"caption.slide_of", "{material} scraping"},
    {"caption.footstep_of", "Footsteps on {material}"},
    {"caption.with_side", "{caption} ({side})"},
    {"caption.with_muffled", "{caption} (muffled)"},
    {"caption.with_both", "{caption} ({side}, muffled)"},
    {"side.left", "left"},
    {"side.right", "right"},
    {"side.behind", "behind"},
    {"side.above", "above"},
    {"side.below", "below"},
    {"mark.muffled", "(muffled)"},

    {"place.outdoors", "Open air."},
    {"place.courtyard", "A yard, open to the sky."},
    {"place.small_room", "A small room."},
    {"place.room", "A room."},
    {"place.large_room", "A large room."},
    {"place.hall", "A large hall."},
    {"place.outdoors_of", "Open air."},
    {"place.courtyard_of", "A {material} yard, open to the sky."},
    {"place.small_room_of", "A small {material} room."},
    {"place.room_of", "A {material} room."},
    {"place.large_room_of", "A large {material} room."},
    {"place.hall_of", "A large {material} hall."},
    {"made_of.wood", "wooden"},
    {"made_of.carpet", "carpeted"},
    {"made_of.padding", "padded"},
    {"describe.door", "A door {way}, {distance}."},
    {"describe.opening", "An opening {way}, {distance}."},
    {"describe.sound", "{caption} {way}."},
    {"describe.muffled_sound", "{caption} {way}, muffled."},
    {"describe.sound_all_around", "{caption}."},
    {"describe.one_metre", "1 metre"},
    {"describe.metres", "{count} metres"},
    {"describe.between", " "},
    {"way.ahead", "ahead"},
    {"way.ahead_right", "ahead to the right"},
    {"way.right", "to your right"},
    {"way.behind_right", "behind to the right"},
    {"way.behind", "behind you"},
    {"way.behind_left", "behind to the left"},
    {"way.left", "to your left"},
    {"way.ahead_left", "ahead to the left"},
    {"way.above", "above you"},
    {"way.below", "below you"},

    {"panel.title", "Audio"},
    {"panel.volume", "Volume"},
    {"panel.output", "Output"},
    {"panel.seeing", "Seeing sound"},
    {"panel.categories", "Categories shown"},
    {"panel.voices", "Voices"},
    {"setting.visualizer", "Show sounds on a ring"},
    {"setting.captions", "Captions"},
    {"setting.narrow_range", "Narrow dynamic range"},
    {"setting.ring_size", "Ring size"},
    {"setting.mark_size", "Mark size"},
    {"setting.opacity", "Opacity"},
    {"setting.quietest_db", "Quietest shown (dB)"},
    {"setting.linger", "Linger (seconds)"},
    {"setting.caption_size", "Caption size"},
    {"setting.mode", "Spatial mode"},
    {"setting.sofa", "SOFA file"},
    {"mode.stereo", "Stereo speakers"},
    {"mode.mono", "Mono"},
    {"mode.binaural", "Headphones, head model"},
    {"mode.hrtf", "Headphones, measured ears"},
    {"mode.steam", "Headphones, Steam Audio"},
    {"mode.custom", "Headphones, the game's own"},
    {"mode.5.1", "5.1 speakers"},
    {"mode.7.1", "7.1 speakers"},
    {"category.master", "Master"},
    {"category.music", "Music"},
    {"category.ambience", "Ambience"},
    {"category.effects", "Effects"},
    {"category.impacts", "Impacts"},
    {"category.footsteps", "Footsteps"},
    {"category.voice", "Voice"},
    {"category.ui", "Interface"},
});

}  // namespace

std::span<const Phrase> Wording::english() { return english_phrases; }

void Wording::set(std::string key, std::string text) { replaced_.insert_or_assign(std::move(key), std::move(text)); }

std::string_view Wording::text(std::string_view key, std::string_view otherwise) const {
  if (const auto replaced = replaced_.find(key); replaced != replaced_.end()) return replaced->second;
  const auto phrase = std::ranges::find(english_phrases, key, &Phrase::key);
  return phrase != english_phrases.end() ? phrase->text : otherwise;
}

std::string Wording::fill(std::string_view key, std::initializer_list<Phrase> fields) const {
  std::string filled;
  std::string_view rest = text(key);
  while (true) {
    const std::size_t open = rest.find('{');
    const std::size_t close = rest.find('}', open);
    if (close == std::string_view::npos) return filled.append(rest);
    const auto* field = std::ranges::find(fields, rest.substr(open + 1, close - open - 1), &Phrase::key);
    filled.append(rest.substr(0, open));
    filled.append(field != fields.end() ? field->text : rest.substr(open, close + 1 - open));
    rest.remove_prefix(close + 1);
  }
}

std::string Wording::word(std::string_view group, std::string_view name) const {
  return std::string(text(std::string(group).append(".").append(name), name));
}

}  // namespace knell
