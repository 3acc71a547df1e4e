#include <algorithm>
#include <array>

#include "access/text_lines.hpp"
#include "knell/captions.hpp"
#include "knell/material.hpp"
#include "knell/text.hpp"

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
  return word.empty() ? "" : access::capitalised(wording.fill(key + "_of", {{"material", word}}));
}

// "door_creak" tells a player something, but a path or a ZzFX line does not.
std::string caption_from_name(std::string_view name) {
  if (name.find_first_of("./\\[(,") != std::string_view::npos) return "";
  std::string words(name);
  std::ranges::replace(words, '_', ' ');
  return access::capitalised(std::move(words));
}

}  // namespace

std::string caption_of(const Cue& cue, const MaterialTable& materials, const Wording& wording) {
  if (!cue.caption.empty()) return std::string(cue.caption);
  const std::string key(caption_keys[static_cast<std::size_t>(cue.kind)]);
  std::string caption = cue.material ? caption_with_material(key, materials[*cue.material], wording) : "";
  if (!caption.empty()) return caption;
  if (cue.kind != CueKind::sound) return std::string(wording.text(key));
  caption = wording.text("sound." + std::string(cue.name), caption_from_name(cue.name));
  if (!caption.empty()) return caption;
  if (cue.category == Category::effects) return std::string(wording.text(key));
  return access::capitalised(wording.word("category", cue.category.name()));
}

}  // namespace knell
