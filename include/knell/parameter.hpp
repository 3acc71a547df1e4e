#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "knell/result.hpp"

/// Named numbers that a game sets, and the curves by which sounds and buses follow them.
namespace knell {

/// The name of a parameter, in any letter case. A game adds one by using a new name.
class Parameter {
 public:
  static constexpr std::size_t longest_name = 55;  ///< Bytes. The rest of a longer name is ignored.
  /// The engine sets these for each voice: metres, metres a second, and 0 under the sky to 1 under a roof.
  static const Parameter distance, speed, indoors;

  constexpr Parameter(const char* name = "") : Parameter(std::string_view{name}) {}
  explicit constexpr Parameter(std::string_view name) : size_(static_cast<char>(std::min(name.size(), longest_name))) {
    std::copy_n(name.begin(), size_, letters_.begin());
    for (const char letter : this->name())  // FNV-1a
      id_ = (id_ ^ static_cast<unsigned char>(letter >= 'A' && letter <= 'Z' ? letter + 32 : letter)) * 0x100000001b3U;
  }

  constexpr std::string_view name() const { return {letters_.data(), static_cast<std::size_t>(size_)}; }
  friend constexpr bool operator==(const Parameter& a, const Parameter& b) { return a.id_ == b.id_; }

 private:
  std::uint64_t id_ = 0xcbf29ce484222325U;
  std::array<char, longest_name> letters_{};
  char size_;
};

inline constexpr Parameter Parameter::distance{"distance"}, Parameter::speed{"speed"}, Parameter::indoors{"indoors"};

/// The most that can be set for an engine, and for one voice.
inline constexpr std::size_t max_parameters = 256;

struct ParameterValue {
  Parameter parameter{};
  float value = 0;

  friend bool operator==(const ParameterValue&, const ParameterValue&) = default;
};

/// What a curve's values are, which decides how it runs between its points and how several curves combine.
enum class CurveKind : std::uint8_t {
  factor,     ///< They multiply.
  decibels,   ///< They add.
  low_pass,   ///< Hertz, run in octaves. The lowest wins.
  high_pass,  ///< Hertz, run in octaves. The highest wins.
};

inline constexpr std::size_t max_curve_points = 1024;

/// A number that follows a parameter: straight between its points, and level beyond them.
struct Curve {
  struct Point {
    float at = 0, value = 0;

    friend bool operator==(const Point&, const Point&) = default;
  };

  Parameter parameter{};
  std::vector<Point> points{};  ///< In order of `at`. Two at one place make a step.

  /// Fails if there are no points or too many, or one is out of order or not finite.
  Status check() const;
  /// Only for a curve that passes `check()`.
  float at(float where, CurveKind kind = CurveKind::factor) const;

  friend bool operator==(const Curve&, const Curve&) = default;
};

using Curves = std::vector<Curve>;

constexpr float combine(CurveKind kind, float a, float b) {
  if (kind == CurveKind::factor) return a * b;
  if (kind == CurveKind::decibels) return a + b;
  return kind == CurveKind::low_pass ? std::min(a, b) : std::max(a, b);
}

/// `number` combined with each curve, read at `value_of(its parameter)`.
template <class ValueOf>
float evaluate(const Curves& curves, CurveKind kind, float number, ValueOf&& value_of) {
  for (const Curve& curve : curves) number = combine(kind, number, curve.at(value_of(curve.parameter), kind));
  return number;
}

}  // namespace knell
