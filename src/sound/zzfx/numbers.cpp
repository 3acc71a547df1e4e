#include "sound/zzfx/numbers.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <locale>
#include <sstream>

namespace knell {
namespace {

template <class... Format>
std::string decimal_text(double number, Format... format) {
  std::array<char, 400> digits{};  // The smallest double has 324 decimals.
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number, format...).ptr};
}

/// `1.25e+04` as `125e2`.
std::string with_whole_mantissa(double size) {
  std::string text = decimal_text(size, std::chars_format::scientific);
  const std::size_t mark = text.find('e');
  const int exponent = std::stoi(text.substr(mark + 1));
  text.resize(mark);
  std::erase(text, '.');
  return text + 'e' + std::to_string(exponent + 1 - static_cast<int>(text.size()));
}

}  // namespace

std::string shortest_literal(double number) {
  std::string plain = decimal_text(std::abs(number), std::chars_format::fixed);
  if (plain.starts_with("0.")) plain.erase(0, 1);
  const std::string scaled = with_whole_mantissa(std::abs(number));
  return std::string{number < 0 ? "-" : ""}.append(scaled.size() < plain.size() ? scaled : plain);
}

// A stream, because libc++ (Apple, Android, the web) has no from_chars for doubles before version 20.
std::optional<double> read_decimal(std::string_view text) {
  if (text.find_first_of("0123456789.") != 0 || text.find_first_not_of("0123456789.eE+-") != std::string_view::npos)
    return {};
  std::istringstream stream{std::string{text}};
  stream.imbue(std::locale::classic());
  double size = 0;
  stream >> size;
  // Bad syntax fails with 0. Overflow fails too, and so in libc++ does a denormal, but both leave their value.
  if (!stream.eof() || (stream.fail() && size == 0)) return {};
  return stream.fail() && size > 1 ? std::numeric_limits<double>::infinity() : size;
}

double round_to_digits(double number, int digits) {
  const auto size = read_decimal(decimal_text(std::abs(number), std::chars_format::scientific, digits - 1));
  return size && std::isfinite(*size) ? std::copysign(*size, number) : number;
}

}  // namespace knell
