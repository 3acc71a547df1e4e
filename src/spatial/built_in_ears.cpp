#include "spatial/built_in_ears.hpp"

#include <cstdint>
#include <iterator>

#include "knell/ears.hpp"

namespace knell {

EarTable built_in_ears() {
  static constexpr std::int16_t numbers[] = {
#include "spatial/kemar_table.inc"
  };
  namespace step = spatial::kemar_step;
  const std::int16_t* next = std::begin(numbers);
  const auto read = [&](float unit) { return unit * static_cast<float>(*next++); };

  EarTable table;
  for (EarTable::Filter& filter : table.filters) {
    for (float& tap : filter) tap = read(step::tap);
  }
  while (next != std::end(numbers)) {
    EarTable::Point& point = table.points.emplace_back();
    point.direction = {read(step::direction), read(step::direction), read(step::direction)};
    point.delay = read(step::delay);
    for (float& weight : point.left) weight = read(step::weight);
    for (float& weight : point.right) weight = read(step::weight);
  }
  return table;
}

}  // namespace knell
