#include "queue_depth.hpp"

#include <gtest/gtest.h>

namespace knell {
namespace {

TEST(QueueDepth, GrowsWithEachDropoutUpToALimitAndComesBackSlowly) {
  QueueDepth depth{0.01};
  const auto changes_in = [&](int buffers) {
    int changes = 0;
    for (int i = 0; i < buffers; ++i) changes += depth.changes_after_a_buffer() ? 1 : 0;
    return changes;
  };
  EXPECT_EQ(changes_in(10'000), 0);
  EXPECT_EQ(depth.buffers(), 2U);
  for (const std::uint32_t expected : {3U, 4U, 5U, 6U, 7U, 8U, 8U}) {
    depth.ran_dry();
    changes_in(2900);
    EXPECT_EQ(depth.buffers(), expected);
  }
  EXPECT_EQ(changes_in(200), 1);
  EXPECT_EQ(changes_in(100'000), 5);
  EXPECT_EQ(depth.buffers(), 2U);
}

}  // namespace
}  // namespace knell
