#include <algorithm>
#include <array>

#include "knell/captions.hpp"
#include "knell/internal/text.hpp"
#include "knell/material.hpp"

namespace knell {
namespace {

constexpr std::array<std::string_view, 8> caption_keys{"caption.sound",  "caption.impact", "caption.break",
                                                       "caption.roll",   "caption.slide",  "caption.footstep",
                                                       "caption.earcon", "caption.ping"};

// "Wood" as it stands inside a phrase. "PVC" stays as it is.
std::string word_inside_phrase(std::string word) {
  if (word.size() > 1 && lower_case(word[1]) == word[1]) word[0] = lower_case(word[0]);
  return word;
}

// Empty if the material has no word, or the kind has no phrase that takes one.
std::string caption_with_material(const std::string& key, const MaterialDesc& material, const Wording& wording) {
  if (const auto own = wording.text(key + "." + material.name); !own.empty()) return std::string(own);
  const std::string english = word_inside_phrase(material.caption);
  const std::string_view word = wording.text("material." + material.name, english);
  return word.empty() ? "" : capitalised(wording.fill(key + "_of", {{"material", word}}));
}

// "sounds/door_creak_02.wav" is "door_creak", so that its takes merge. A ZzFX line tells a player nothing, and nor does
// the name of a piece of music or a spoken line, such as "vo_intro_3".
std::string_view telling_name(const Cue& cue) {
  if (cue.category.is_within(Category::music) || cue.category.is_within(Category::voice)) return {};
  std::string_view name = cue.name.substr(cue.name.find_last_of("/\\") + 1);
  if (name.find_first_of("[,") != std::string_view::npos) return {};
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos || name.find(' ', dot) != std::string_view::npos) return name;
  name = name.substr(0, dot);
  return name.substr(0, name.find_last_not_of("0123456789 _-.()") + 1);
}

std::string caption_from_name(std::string_view name, const Wording& wording) {
  return std::string(wording.text("sound." + std::string(name), name_as_words(name)));
}

}  // namespace

std::string caption_of(const Cue& cue, const MaterialTable& materials, const Wording& wording) {
  if (!cue.caption.empty()) return std::string(cue.caption);
  const bool struck = cue.kind == CueKind::sound && cue.category.is_within(Category::impacts) && cue.material;
  const std::string key(caption_keys[static_cast<std::size_t>(struck ? CueKind::impact : cue.kind)]);
  std::string caption = cue.material ? caption_with_material(key, materials[*cue.material], wording) : "";
  if (!caption.empty()) return caption;
  if (cue.kind != CueKind::sound) return std::string(wording.text(key));
  caption = caption_from_name(telling_name(cue), wording);
  if (!caption.empty()) return caption;
  if (cue.category.is_within(Category::effects)) return std::string(wording.text(key));
  return capitalised(wording.word("category", cue.category.name()));
}

}  // namespace knell
