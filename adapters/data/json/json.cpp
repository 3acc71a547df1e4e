#include "knell/internal/json.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <locale>
#include <sstream>

namespace knell {

double as_written(float number) {
  if (!std::isfinite(number)) return number;
  std::array<char, 32> digits{};
  std::to_chars(digits.data(), digits.data() + digits.size(), number);
  std::istringstream stream{digits.data()};  // libc++ has no from_chars for doubles before version 20.
  stream.imbue(std::locale::classic());
  double wide = 0;
  stream >> wide;
  return wide;
}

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

}  // namespace knell
