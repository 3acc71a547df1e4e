// For SOFA files. Any bytes give a one-line error, or ears whose every number is finite.
#include <algorithm>
#include <cmath>
#include <cstdint>

#include "fuzz_input.hpp"
#include "knell/sofa.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const knell::fuzz::InputFile file{{reinterpret_cast<const char*>(bytes), size}, ".sofa"};
  auto measurements = knell::read_sofa(file.path());
  if (knell::fuzz::refused(measurements)) return 0;
  // Fitting a whole set takes far longer than reading it.
  measurements->directions.resize(std::min<std::size_t>(measurements->directions.size(), 8));
  const auto table = knell::fit_ears(*measurements);
  if (knell::fuzz::refused(table)) return 0;
  const auto all_finite = [](const auto& numbers) {
    return std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); });
  };
  if (!std::ranges::all_of(table->filters, all_finite)) std::abort();
  for (const knell::EarTable::Point& point : table->points)
    if (!is_finite(point.direction) || !std::isfinite(point.delay) || !all_finite(point.left) ||
        !all_finite(point.right))
      std::abort();
  return 0;
}
