// For animation files. Any bytes give a one-line error, or steps whose times and strengths are numbers in range.
#include <cmath>
#include <cstdint>

#include "fuzz_input.hpp"
#include "knell/animation.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string_view text{reinterpret_cast<const char*>(bytes), size};
  if (text.find("uri") != std::string_view::npos) return -1;  // It would read another file.
  const auto clip = knell::find_steps(knell::fuzz::InputFile{text, ".bvh"}.path());
  if (knell::fuzz::refused(clip)) return 0;
  for (const knell::ClipStep& step : clip->steps)
    if (!std::isfinite(step.time) || !(step.strength >= 0 && step.strength <= 1)) std::abort();
  return 0;
}
