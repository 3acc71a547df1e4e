#pragma once

#include <string>

namespace knell {

/// The shortest JavaScript literal for a finite number: `.5`, `1e3`.
std::string shortest_literal(double number);
/// The nearest number with that many significant decimal digits.
double round_to_digits(double number, int digits);

}  // namespace knell
