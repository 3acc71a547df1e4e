#pragma once

#include <QString>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "document/document.hpp"
#include "knell/internal/json.hpp"

namespace knell::studio {

/// The way to a value in a document, which may not be there. Keys match in any spelling, as they do for knell's
/// readers. Changes go to the tree; the caller commits them.
class Place {
 public:
  explicit Place(Document& document) : document_(&document) {}

  Place operator[](std::string_view key) const;
  Place item(std::size_t index) const;
  Place parent() const;
  Place root() const { return Place{*document_}; }
  Document& document() const { return *document_; }
  bool is_root() const { return steps_.empty(); }
  /// Such as `emitters[2].sound`.
  std::string name() const;
  /// The last step, or empty if that is an index.
  std::string key() const;
  /// The last step, if that is an index.
  std::optional<std::size_t> index() const;
  friend bool operator==(const Place&, const Place&) = default;

  const Json* get() const { return find(); }
  explicit operator bool() const { return find() != nullptr; }
  /// Null unless the value is of that type.
  template <class T>
  const T* as() const {
    const Json* json = find();
    return json ? std::get_if<T>(&json->value) : nullptr;
  }
  double number(double fallback = 0) const { return as<double>() ? *as<double>() : fallback; }
  bool flag(bool fallback = false) const { return as<bool>() ? *as<bool>() : fallback; }
  QString text() const { return as<std::string>() ? to_qt(*as<std::string>()) : QString{}; }
  Vec3 point(Vec3 fallback = {}) const;
  /// A list's items or an object's members.
  std::vector<Place> children() const;

  /// Makes whatever should hold it, too.
  void set(Json value) const;
  /// Erases it if `value` is `standard`, since files store only what differs.
  void set_unless(Json value, const Json& standard) const;
  Place append(Json value) const;
  /// Gives a member another key. It keeps its place among the others, and its comments.
  Place rename(const std::string& new_key) const;
  /// A later item moves up, with its comments.
  void erase() const;
  /// Puts its keys, at every depth, in the order of `model`'s. One that the model lacks stays behind the key it
  /// follows.
  void arrange_like(const Json& model) const;

 private:
  using Step = std::variant<std::string, std::size_t>;
  Json* find() const;
  Json& make() const;

  Document* document_;
  std::vector<Step> steps_;
};

bool same_json(const Json& a, const Json& b);

}  // namespace knell::studio
