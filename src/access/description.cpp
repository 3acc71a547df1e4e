#include "knell/description.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "access/head.hpp"
#include "knell/internal/text.hpp"

namespace knell {
namespace {

constexpr std::size_t most_openings_said = 2;
constexpr std::size_t most_sounds_said = 3;

std::string_view way_words(float bearing, float elevation, const Wording& wording) {
  if (std::abs(elevation) > access::steep_elevation) return wording.text(elevation > 0 ? "way.above" : "way.below");
  constexpr std::array keys{"way.ahead",  "way.ahead_right", "way.right", "way.behind_right",
                            "way.behind", "way.behind_left", "way.left",  "way.ahead_left"};
  return wording.text(keys[static_cast<std::size_t>(std::lround(bearing / 45)) % keys.size()]);
}

std::string place_sentence(const Surroundings& surroundings, const Wording& wording) {
  constexpr std::array keys{"place.outdoors", "place.courtyard",  "place.small_room",
                            "place.room",     "place.large_room", "place.hall"};
  const std::string key = keys[static_cast<std::size_t>(surroundings.place)];
  if (surroundings.material.empty()) return std::string(wording.text(key));
  const std::string word = wording.word("material", surroundings.material);
  return wording.fill(key + "_of", {{"material", wording.text("made_of." + surroundings.material, word)}});
}

std::string opening_sentence(const DescribedOpening& opening, const Wording& wording) {
  const long metres = std::max(std::lround(opening.distance), 1L);
  const std::string how_far =
      wording.fill(metres == 1 ? "describe.one_metre" : "describe.metres", {{"count", std::to_string(metres)}});
  return wording.fill(opening.door ? "describe.door" : "describe.opening",
                      {{"way", way_words(opening.bearing, 0, wording)}, {"distance", how_far}});
}

std::string sound_sentence(const DescribedSound& sound, const Wording& wording) {
  const char* key = !sound.spatial  ? "describe.sound_all_around"
                    : sound.muffled ? "describe.muffled_sound"
                                    : "describe.sound";
  return capitalised(
      wording.fill(key, {{"caption", sound.caption}, {"way", way_words(sound.bearing, sound.elevation, wording)}}));
}

}  // namespace

std::string describe(const Surroundings& surroundings, const Wording& wording) {
  std::vector<std::string> sentences{place_sentence(surroundings, wording)};
  const auto add = [&](const auto& facts, std::size_t most, auto sentence_of) {
    const std::size_t full = sentences.size() + most;
    for (const auto& fact : facts) {
      std::string sentence = sentence_of(fact, wording);
      const bool is_new = std::ranges::find(sentences, sentence) == sentences.end();
      if (is_new && sentences.size() < full) sentences.push_back(std::move(sentence));
    }
  };
  add(surroundings.openings, most_openings_said, opening_sentence);
  add(surroundings.sounds, most_sounds_said, sound_sentence);
  std::string text;
  for (const std::string& sentence : sentences) {
    text.append(text.empty() ? "" : wording.text("describe.between")).append(sentence);
  }
  return text;
}

}  // namespace knell
