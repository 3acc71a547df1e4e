#include "acoustics/air_graph.hpp"

#include <gtest/gtest.h>

#include <memory>
#include <vector>

namespace knell::acoustics {
namespace {

/// By Bellman and Ford's method.
std::vector<float> true_costs(const AirGraph& graph, NodeId start) {
  std::vector<float> costs(graph.cells_end(), endless);
  costs[start] = 0;
  for (std::size_t pass = 0; pass < costs.size(); ++pass) {
    for (NodeId node = 0; node < graph.cells_end(); ++node) {
      for (const AirGraph::Link& link : graph.links(node))
        costs[node] = std::min(costs[node], costs[link.to] + link.length);
    }
  }
  return costs;
}

TEST(AirGraph, RoutesAreShortestWhateverIsLinkedAndRemoved) {
  Random random{1};
  const auto graph = std::make_unique<AirGraph>();
  const auto routes = std::make_unique<RouteTree>(), between = std::make_unique<RouteTree>();
  for (int i = 0; i < 40; ++i) graph->add_cell(random_direction(random) * random.uniform(0, 9), 2);
  for (int round = 0; round < 300; ++round) {
    const auto a = static_cast<NodeId>(random.below(40)), b = static_cast<NodeId>(random.below(40));
    graph->link(a, b);
    if (random.chance(0.1F)) {
      graph->remove(b);
      ASSERT_EQ(graph->add_cell(random_direction(random), 2), b);
    }
    routes->search(*graph, std::array{AirGraph::Link{a, 0}});
    const std::vector<float> costs = true_costs(*graph, a);
    for (NodeId node = 0; node < 40; ++node) ASSERT_FLOAT_EQ(routes->cost(node), costs[node]);
    ASSERT_FLOAT_EQ(between->length_between(*graph, a, 0, 1000), costs[0]);
  }
}

}  // namespace
}  // namespace knell::acoustics
