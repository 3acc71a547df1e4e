#pragma once

#include "acoustics/air_graph.hpp"
#include "acoustics/ray_caster.hpp"
#include "acoustics/way.hpp"
#include "knell/random.hpp"

namespace knell::acoustics {

/// Grows the air graph with random rays and keeps it true to the level: one search that serves every sound.
class Explorer {
 public:
  Explorer(RayCaster& rays, Random& random) : rays_(rays), random_(random) {}

  AirGraph& graph() { return graph_; }
  void clear();
  /// `range` is how far from the listener the graph should reach. `seeks_gap` says that some sound has no way.
  void set_scene(Vec3 listener, float range, bool seeks_gap, double now);

  /// Finds which nodes the listener sees, if it has moved or some time has passed.
  void link_listener(bool at_once);
  /// Tries one random point, and keeps it if it covers new air or is a shortcut. Shortcuts are how doors are found.
  void explore();
  /// Straightens one random pair of links, so that the graph's distances come close to the true ones.
  void straighten();
  /// The share of recent tries that were kept.
  float yield() const { return yield_; }

  /// Adds a node at a sound that sees none, for the graph to grow from.
  NodeId plant(Vec3 point);
  /// Adds a tight way's bends, so that other sounds' routes are short from the start.
  void learn(const Way& way, NodeId from = AirGraph::no_node, NodeId to = AirGraph::no_node);
  /// Recasts the links that pass near a new obstacle, as far as the rays go.
  void recheck_links_near(Vec3 point);

 private:
  struct Origin {
    Vec3 position;
    NodeId node;
    float cost, openness;
    bool is_in_smaller_part = false;
  };
  struct Candidate {
    Vec3 position;
    float cost, spacing;
  };

  /// Metres that a new node must save to be worth its place. It grows as the graph fills.
  float least_gain(float cost) const;
  NodeId pick_from_smaller_part();
  NodeId pick_little_worn();
  Origin pick_origin();
  bool try_point();
  bool is_covered(const Candidate& candidate, std::span<const AirGraph::Near> near);
  NodeId find_shortcut(const Candidate& candidate, std::span<const AirGraph::Near> near);
  NodeId add_node(Vec3 point, float openness, std::size_t neighbours);
  NodeId add_corner(Vec3 point);
  /// True if that makes a new link.
  bool link_if_seen(NodeId a, NodeId b);

  RayCaster& rays_;
  Random& random_;
  AirGraph graph_;
  Vec3 listener_{}, linked_from_{};
  float range_ = 0;
  bool seeks_gap_ = false;
  double now_ = 0, linked_at_ = 0;
  float yield_ = 1;
};

}  // namespace knell::acoustics
