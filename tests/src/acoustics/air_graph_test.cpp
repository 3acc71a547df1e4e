#include "acoustics/air_graph.hpp"

#include <gtest/gtest.h>

#include <memory>
#include <vector>

namespace knell::acoustics {
namespace {

/// By Bellman and Ford's method, from nothing.
std::vector<float> true_costs(AirGraph& graph, std::vector<float> costs) {
  for (std::size_t pass = 0; pass < costs.size(); ++pass) {
    for (NodeId node = 0; node < static_cast<NodeId>(costs.size()); ++node) {
      for (const AirGraph::Link& link : graph[node].links)
        costs[node] = std::min(costs[node], costs[link.to] + link.length);
    }
  }
  return costs;
}

TEST(AirGraph, CostsStayTheShortestThroughAnyChanges) {
  constexpr std::uint32_t count = 40;
  Random random{8};
  const auto graph = std::make_unique<AirGraph>();
  for (std::uint32_t i = 0; i < count; ++i) graph->add(random_direction(random) * 10, 0, 0);
  std::vector<float> from_listener(count, endless);
  for (int change = 0; change < 4000; ++change) {
    const auto node = static_cast<NodeId>(random.below(count));
    if (random.chance(0.1F)) {
      graph->see_from_listener(node, from_listener[node] = random.chance(0.8F) ? endless : random.uniform(0, 9));
    } else if ((*graph)[node].links.size() > 2) {
      graph->unlink(node, (*graph)[node].links[0].to);
    } else {
      graph->link(node, static_cast<NodeId>(random.below(count)));
    }
    if (random.chance(0.7F)) continue;
    graph->search();
    const std::vector<float> expected = true_costs(*graph, from_listener);
    for (NodeId each = 0; each < count; ++each) ASSERT_FLOAT_EQ(graph->cost(each), expected[each]) << change;
  }
}

}  // namespace
}  // namespace knell::acoustics
