#include <algorithm>
#include <map>
#include <set>

#include "json_text.hpp"
#include "knell/internal/json.hpp"

namespace knell {
namespace {

struct JsonChild {
  std::string label;  ///< `"key": `, or empty in a list.
  std::string place;
  const Json* value;
};

std::vector<JsonChild> json_children(const Json& parent, std::string_view place) {
  std::vector<JsonChild> children;
  if (const auto* items = std::get_if<Json::Array>(&parent.value))
    for (const Json& item : *items) children.push_back({"", item_place(place, children.size()), &item});
  if (const auto* members = std::get_if<Json::Object>(&parent.value))
    for (const auto& [key, value] : *members)
      children.push_back({json_string(key) + ": ", member_place(place, key), &value});
  return children;
}

/// Nothing if the value takes several lines.
std::optional<std::string> on_one_line(const Json& json) {
  if (const auto* flag = std::get_if<bool>(&json.value)) return *flag ? "true" : "false";
  if (const auto* number = std::get_if<double>(&json.value)) return json_number(*number);
  if (const auto* text = std::get_if<std::string>(&json.value)) return json_string(*text);
  if (const auto* members = std::get_if<Json::Object>(&json.value))
    return members->empty() ? std::optional<std::string>{"{}"} : std::nullopt;
  const auto* items = std::get_if<Json::Array>(&json.value);
  if (!items) return "null";
  std::string list = "[";
  for (const Json& item : *items) {
    if (!std::holds_alternative<double>(item.value)) return std::nullopt;
    list.append(list.size() > 1 ? ", " : "").append(json_number(std::get<double>(item.value)));
  }
  return list + "]";
}

class JsonPrinter {
 public:
  JsonPrinter(const Json& document, std::span<const JsonComment> comments) {
    std::set<std::string> places;
    if (!comments.empty()) collect_places(document, "", places);
    for (const JsonComment& comment : comments) {
      std::string place = comment.place;
      while (!places.contains(place)) {
        const std::size_t parent_end = place.find_last_of(".[");
        place.resize(parent_end == std::string::npos ? 0 : parent_end);
      }
      (comment.beside && place == comment.place ? beside_ : above_).emplace(place, comment.text);
    }
    print({"", "", &document}, "", "");
  }

  std::string take() { return std::move(text_); }

 private:
  static void collect_places(const Json& json, const std::string& place, std::set<std::string>& places) {
    places.insert(place);
    if (on_one_line(json)) return;
    for (const JsonChild& child : json_children(json, place)) collect_places(*child.value, child.place, places);
  }

  void print(const JsonChild& entry, const std::string& indent, std::string_view comma) {
    for (auto [at, end] = above_.equal_range(entry.place); at != end; ++at)
      text_.append(indent).append(at->second) += '\n';
    text_.append(indent).append(entry.label);
    if (const std::optional<std::string> line = on_one_line(*entry.value)) {
      text_.append(*line).append(comma);
      end_line(entry.place, indent);
      return;
    }
    const bool is_list = std::holds_alternative<Json::Array>(entry.value->value);
    text_ += is_list ? '[' : '{';
    end_line(entry.place, indent + "  ");
    const std::vector<JsonChild> children = json_children(*entry.value, entry.place);
    for (const JsonChild& child : children) print(child, indent + "  ", &child == &children.back() ? "" : ",");
    text_.append(indent).append(is_list ? "]" : "}").append(comma) += '\n';
  }

  void end_line(const std::string& place, const std::string& indent) {
    const auto [first, end] = beside_.equal_range(place);
    for (auto at = first; at != end; ++at) text_.append(at == first ? " " : "\n" + indent).append(at->second);
    text_ += '\n';
  }

  std::multimap<std::string, std::string_view> above_, beside_;
  std::string text_;
};

}  // namespace

Json::Json() = default;
Json::Json(bool flag) : value(flag) {}
Json::Json(double number) : value(number) {}
Json::Json(float number) : value(as_written(number)) {}
Json::Json(std::string text) : value(std::move(text)) {}
Json::Json(std::string_view text) : value(std::string{text}) {}
Json::Json(const char* text) : value(std::string{text}) {}
Json::Json(Vec3 point) : value(Array{point.x, point.y, point.z}) {}
Json::Json(Array items) : value(std::move(items)) {}
Json::Json(Object members) : value(std::move(members)) {}

Json& Json::add(std::string_view key, Json member) {
  if (!std::holds_alternative<Object>(value)) value.emplace<Object>();
  std::get<Object>(value).push_back({std::string{key}, std::move(member)});
  return *this;
}

std::string write_json(const Json& document, std::span<const JsonComment> comments) {
  return JsonPrinter{document, comments}.take();
}

}  // namespace knell
