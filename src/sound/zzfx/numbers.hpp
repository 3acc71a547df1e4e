#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace knell {

/// The shortest JavaScript literal for a finite number: `.5`, `1e3`.
std::string shortest_literal(double number);
/// All of `text` as a number with no sign: `.5`, `1e3`. Infinite if it is too large.
std::optional<double> read_decimal(std::string_view text);
/// The nearest number with that many significant decimal digits.
double round_to_digits(double number, int digits);

}  // namespace knell
