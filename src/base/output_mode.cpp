#include <array>
#include <string>

#include "knell/internal/text.hpp"
#include "knell/output.hpp"

namespace knell {
namespace {

constexpr std::array<std::string_view, 8> mode_names{"stereo", "mono", "binaural", "hrtf",
                                                     "steam",  "5.1",  "7.1",      "custom"};

}  // namespace

std::string_view name_of(OutputMode mode) { return mode_names.at(static_cast<std::size_t>(mode)); }

Result<OutputMode> parse_output_mode(std::string_view name) {
  std::string choices;
  for (std::size_t i = 0; i < mode_names.size(); ++i) {
    if (equal_ignoring_case(name, mode_names[i])) return static_cast<OutputMode>(i);
    choices.append(i == 0 ? "" : ", ").append(mode_names[i]);
  }
  return Error{"unknown mode \"" + std::string{name} + "\"; use one of " + choices};
}

int channels_of(OutputMode mode) {
  switch (mode) {
    case OutputMode::mono:
      return 1;
    case OutputMode::surround_5_1:
      return 6;
    case OutputMode::surround_7_1:
      return 8;
    default:
      return 2;
  }
}

}  // namespace knell
