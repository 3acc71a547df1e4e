#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <string_view>

namespace knell {

struct Phrase {
  std::string_view key, text;
};

/// Every word that knell shows or speaks to a player, by key. It starts in English. A text may hold fields such as
/// `{material}`, in any order.
class Wording {
 public:
  /// The keys and their English, for a translator.
  static std::span<const Phrase> english();

  /// Beside the keys of `english()` it takes "material.NAME", "category.NAME", "sound.NAME" and, where grammar needs a
  /// phrase of its own for one material, "caption.KIND.NAME" (such as "caption.impact.wood").
  void set(std::string key, std::string text);
  /// `otherwise` if nothing has the key.
  std::string_view text(std::string_view key, std::string_view otherwise = {}) const;
  /// The key's text with its fields filled in. Braces in the values stay as they are.
  std::string fill(std::string_view key, std::initializer_list<Phrase> fields) const;
  /// The text of "GROUP.NAME", or else the name itself.
  std::string word(std::string_view group, std::string_view name) const;

 private:
  std::map<std::string, std::string, std::less<>> replaced_;
};

}  // namespace knell
