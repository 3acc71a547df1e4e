#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <span>

#include "knell/sofa.hpp"
#include "spatial/built_in_ears.hpp"
#include "support/measure.hpp"

namespace knell {
namespace {

void write_kemar_table(const EarTable& table) {
  std::ofstream file{KNELL_SOURCE_DIR "/src/spatial/kemar_table.inc", std::ios::binary};
  file << "// Made from the KEMAR measurements of Bill Gardner and Keith Martin, MIT Media Lab, copyright 1994, which "
          "are\n"
          "// free to use with that credit. Generated; to write it again, run test_sofa with KNELL_WRITE_EARS=1.\n";
  const auto write = [&](std::span<const float> values, float step) {
    for (const float value : values) file << std::lround(value / step) << ',';
  };
  namespace step = spatial::kemar_step;
  for (const EarTable::Filter& filter : table.filters) {
    write(filter, step::tap);
    file << '\n';
  }
  for (const EarTable::Point& point : table.points) {
    write(std::array{point.direction.x, point.direction.y, point.direction.z}, step::direction);
    write({&point.delay, 1}, step::delay);
    write(point.left, step::weight);
    write(point.right, step::weight);
    file << '\n';
  }
}

/// Another compiler may round its way to another, equivalent, set of filters, so it is their sums that must agree.
EarTable::Filter summed_filters(const EarTable& table, const EarTable::Weights& weights) {
  EarTable::Filter sum{};
  for (std::size_t i = 0; i < weights.size(); ++i) {
    for (std::size_t tap = 0; tap < sum.size(); ++tap) sum[tap] += weights[i] * table.filters[i][tap];
  }
  return sum;
}

TEST(BuiltInEars, AreWhatTheAdapterMakesOfTheKemarFile) {
  const auto made = load_ears(KNELL_KEMAR_FILE);
  ASSERT_TRUE(made) << made.error().message;
  if (std::getenv("KNELL_WRITE_EARS") != nullptr) {
    write_kemar_table(*made);
    GTEST_SKIP() << "The table is written; build again to check it";
  }
  const EarTable kept = built_in_ears();
  ASSERT_EQ(kept.points.size(), made->points.size());
  for (std::size_t i = 0; i < kept.points.size(); ++i) {
    const EarTable::Point &a = kept.points[i], &b = made->points[i];
    ASSERT_LT(distance(a.direction, b.direction), 2e-4) << i;
    ASSERT_NEAR(a.delay, b.delay, 1e-6) << i;
    ASSERT_LT(test::largest_difference(summed_filters(kept, a.left), summed_filters(*made, b.left)), 0.005) << i;
    ASSERT_LT(test::largest_difference(summed_filters(kept, a.right), summed_filters(*made, b.right)), 0.005) << i;
  }
}

}  // namespace
}  // namespace knell
