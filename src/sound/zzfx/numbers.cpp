#include "sound/zzfx/numbers.hpp"

#include <array>
#include <charconv>
#include <cmath>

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

double round_to_digits(double number, int digits) {
  const std::string text = decimal_text(number, std::chars_format::scientific, digits - 1);
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

}  // namespace knell
