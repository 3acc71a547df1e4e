#include "document/place.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

namespace knell::studio {
namespace {

template <class Members>
auto find_member(Members& members, std::string_view key) {
  const auto exact = std::ranges::find(members, key, &JsonMember::key);
  if (exact != members.end()) return exact;
  return std::ranges::find(members, snake_case(key), [](const JsonMember& member) { return snake_case(member.key); });
}

template <class Container>
Container& become(Json& json) {
  if (!std::holds_alternative<Container>(json.value)) json.value = Container{};
  return std::get<Container>(json.value);
}

/// Drops the comments of one item of a list, and renumbers those of the items after it.
void close_up_comments(std::vector<JsonComment>& comments, const std::string& list, std::size_t erased) {
  const std::string prefix = list + '[';
  std::vector<JsonComment> kept;
  for (JsonComment& comment : comments) {
    if (comment.place.starts_with(prefix)) {
      std::size_t index = 0;
      const std::string rest = comment.place.substr(prefix.size());
      const char* after = std::from_chars(rest.data(), rest.data() + rest.size(), index).ptr;
      if (index == erased) continue;
      if (index > erased) comment.place = prefix + std::to_string(index - 1) + after;
    }
    kept.push_back(std::move(comment));
  }
  comments = std::move(kept);
}

void arrange_members(Json& json, const Json& model) {
  auto* members = std::get_if<Json::Object>(&json.value);
  const auto* order = std::get_if<Json::Object>(&model.value);
  if (!members || !order) return;
  std::multimap<std::ptrdiff_t, JsonMember> ranked;  // Equal ranks keep their order.
  std::ptrdiff_t rank = -1;
  for (JsonMember& member : *members) {
    if (const auto twin = find_member(*order, member.key); twin != order->end()) {
      rank = twin - order->begin();
      arrange_members(member.value, twin->value);
    }
    ranked.emplace(rank, std::move(member));
  }

  std::ranges::transform(ranked, members->begin(), [](auto& entry) { return std::move(entry.second); });
}

}  // namespace

Place Place::operator[](std::string_view key) const {
  Place child = *this;
  child.steps_.emplace_back(std::string{key});
  return child;
}

Place Place::item(std::size_t index) const {
  Place child = *this;
  child.steps_.emplace_back(index);
  return child;
}

Place Place::parent() const {
  Place holder = *this;
  if (!is_root()) holder.steps_.pop_back();
  return holder;
}

std::string Place::name() const {
  if (is_root()) return {};
  const std::string holder = parent().name();
  if (const auto* index = std::get_if<std::size_t>(&steps_.back())) return holder + '[' + std::to_string(*index) + ']';
  return holder.empty() ? key() : holder + '.' + key();
}

std::string Place::key() const {
  const std::string* last = is_root() ? nullptr : std::get_if<std::string>(&steps_.back());
  return last ? *last : std::string{};
}

std::optional<std::size_t> Place::index() const {
  const std::size_t* last = is_root() ? nullptr : std::get_if<std::size_t>(&steps_.back());
  return last ? std::optional{*last} : std::nullopt;
}

Json* Place::find() const {
  Json* json = &document_->root();
  for (const Step& step : steps_) {
    if (const auto* index = std::get_if<std::size_t>(&step)) {
      auto* items = std::get_if<Json::Array>(&json->value);
      if (!items || *index >= items->size()) return nullptr;
      json = &(*items)[*index];
    } else {
      auto* members = std::get_if<Json::Object>(&json->value);
      if (!members) return nullptr;
      const auto member = find_member(*members, std::get<std::string>(step));
      if (member == members->end()) return nullptr;
      json = &member->value;
    }
  }
  return json;
}

Json& Place::make() const {
  if (Json* found = find()) return *found;
  Json& holder = parent().make();
  if (const auto* index = std::get_if<std::size_t>(&steps_.back())) {
    auto& items = become<Json::Array>(holder);
    items.resize(*index + 1);
    return items.back();
  }
  auto& members = become<Json::Object>(holder);
  members.push_back({key(), {}});
  return members.back().value;
}

Vec3 Place::point(Vec3 fallback) const {
  const auto* items = as<Json::Array>();
  if (!items || items->size() != 3) return fallback;
  const auto axis = [items](std::size_t index) {
    const double* number = std::get_if<double>(&(*items)[index].value);
    return number ? static_cast<float>(*number) : 0.0F;
  };
  return {axis(0), axis(1), axis(2)};
}

std::vector<Place> Place::children() const {
  std::vector<Place> places;
  if (const auto* items = as<Json::Array>()) {
    for (std::size_t index = 0; index < items->size(); ++index) places.push_back(item(index));
  } else if (const auto* members = as<Json::Object>()) {
    for (const JsonMember& member : *members) places.push_back((*this)[member.key]);
  }
  return places;
}

void Place::set(Json value) const { make() = std::move(value); }

void Place::set_unless(Json value, const Json& standard) const {
  if (same_json(value, standard)) {
    erase();
  } else {
    set(std::move(value));
  }
}

Place Place::append(Json value) const {
  auto& items = become<Json::Array>(make());
  items.push_back(std::move(value));
  return item(items.size() - 1);
}

Place Place::rename(const std::string& new_key) const {
  std::string& held = find_member(std::get<Json::Object>(parent().make().value), key())->key;
  const std::string before = parent()[std::exchange(held, new_key)].name();
  Place renamed = parent()[new_key];
  for (JsonComment& comment : document_->comments()) {
    if (comment.place == before || comment.place.starts_with(before + '.'))
      comment.place.replace(0, before.size(), renamed.name());
  }
  return renamed;
}

void Place::erase() const {
  if (is_root() || !find()) return;
  Json& holder = parent().make();
  if (const auto* index = std::get_if<std::size_t>(&steps_.back())) {
    auto& items = std::get<Json::Array>(holder.value);
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(*index));
    close_up_comments(document_->comments(), parent().name(), *index);
  } else {
    auto& members = std::get<Json::Object>(holder.value);
    members.erase(find_member(members, key()));
  }
}

void Place::arrange_like(const Json& model) const { arrange_members(make(), model); }

bool same_json(const Json& a, const Json& b) { return write_json(a) == write_json(b); }

}  // namespace knell::studio
