#include "acoustics/cells.hpp"

#include <algorithm>
#include <cmath>

namespace knell::acoustics {
namespace {

using State = Cells::Sample::State;

constexpr float least_radius = 2, usual_largest_radius = 10;  // Metres.
/// Metres past its radius from which few of a cell's rays find an opening.
constexpr float furthest_opening = 15;
/// Metres from the middle of an opening to about its corners.
constexpr float half_an_opening = 1.5F;
constexpr std::size_t spokes_a_step = 16, most_bounces_a_spoke = 32;
/// Looking through so many samples takes as long as a ray.
constexpr int samples_a_ray = 100;

/// Cells may be larger further off, so that a level of any size needs few.
float largest_radius(float remoteness) { return std::max(usual_largest_radius, 0.6F * remoteness); }

/// Metres. Beyond this, what a ray meets says no more about the size of a place.
float longest_feeler(float remoteness) { return std::max(20.0F, std::min(remoteness, longest_ray)); }

/// Half as much again as the geometric mean of so many rays' lengths.
template <class LengthOf>
float size_by_rays(std::uint32_t count, float remoteness, LengthOf length_of) {
  float logs = 0;
  for (std::uint32_t i = 0; i < count; ++i)
    logs += std::log(std::clamp(length_of(i), 0.3F, longest_feeler(remoteness)));
  return std::max(1.5F * std::exp(logs / static_cast<float>(count)), least_radius);
}

bool is_full(const Cells::Cell& cell) { return cell.bounces.size() > Cells::max_bounces - 2 * most_bounces_a_spoke; }

template <class Visit>
void for_each_sample(Cells::Cell& cell, Vec3 centre, Visit visit) {
  for (Cells::Sample& spoke : cell.spokes) visit(spoke, centre);
  for (Cells::Sample& bounce : cell.bounces) visit(bounce, cell.spokes[bounce.spoke].end);
}

void demote(Cells::Cell& cell, Cells::Sample& sample, State state) {
  sample.state = std::max(sample.state, state);
  cell.is_outdated = true;
}

/// A door may shut on a cell, or a tunnel's wall sweep over it. Rays leave a solid unhindered, so that cell would see
/// the rooms on both sides and join them. It is told by a change, after which most of what it saw cannot see it.
bool is_buried(const Cells::Cell& cell, Vec3 centre, RayCaster& rays) {
  const std::span tried{cell.spokes.begin(), std::min<std::size_t>(cell.spokes.size(), 12)};
  if (std::ranges::find(tried, State::stale, &Cells::Sample::state) == tried.end()) return false;
  std::size_t seen = 0;
  return std::ranges::all_of(tried, [&](const Cells::Sample& spoke) {
    seen += rays.between(spoke.end, centre, 0) ? 0 : 1;
    return 3 * seen < tried.size();
  });
}

/// What has hidden some sky may be a whole roof, and each ray that still escaped would be a leak.
void doubt_sky(Cells::Cell& cell) {
  for_each_sample(cell, {}, [&](Cells::Sample& sample, Vec3) {
    if (!sample.is_hit) demote(cell, sample, State::stale);
  });
}

/// Metres to go from a point along an axis, to be as clear of surfaces both ways as `reach` can show.
float way_to_middle(Vec3 point, Vec3 axis, float reach, RayCaster& rays) {
  const float ahead = std::min(rays.cast_at_either_side(point, axis, reach).distance, reach);
  return (ahead - std::min(rays.cast_at_either_side(point, -axis, reach).distance, reach)) / 2;
}

}  // namespace

float Cells::Cell::size_of_place(Vec3 centre) const {
  constexpr std::uint32_t enough = 32;
  if (spokes.size() < enough || radius < least_radius) return radius;
  return size_by_rays(enough, remoteness, [&](std::uint32_t i) { return distance(centre, spokes[i].end); });
}

Cells::Cells(AirGraph& graph, Roadmap& roadmap, const Openings& openings, RayCaster& rays, Random& random)
    : graph_(graph), roadmap_(roadmap), openings_(openings), rays_(rays), random_(random) {
  cells_.reserve(max_cells);
}

float Cells::remoteness_of(Vec3 point) const {
  float nearest = endless;
  for (const Vec3 place : interests_) nearest = std::min(nearest, distance_squared(point, place));
  return std::sqrt(nearest);
}

void Cells::set_interests(std::span<const Vec3> places) {
  interests_.clear();
  for (const Vec3 place : places) interests_.push_back(place);
  for (NodeId id = 0; id < graph_.cells_end(); ++id) {
    if (!graph_.has(id)) continue;
    cells_[id].remoteness = remoteness_of(graph_.position(id));
    // One that was made from afar would blur the mouth of a tunnel with the field before it.
    if (cells_[id].radius > std::max(usual_largest_radius, 1.2F * cells_[id].remoteness)) remove(id);
  }
}

/// Visits every sample of each cell whose rays have met any of these owners.
template <class Visit>
void Cells::review_samples_on(const std::bitset<max_cells>& owners, Visit visit) {
  std::size_t looked_at = 0;
  for (Cell& cell : cells_) {
    if ((cell.partners & owners).none()) continue;
    looked_at += cell.spokes.size() + cell.bounces.size();
    for_each_sample(cell, {}, [&](Sample& sample, Vec3) { visit(cell, sample); });
  }
  rays_.charge(std::min(static_cast<int>(looked_at) / samples_a_ray, rays_.left() / 2));
}

/// A cell that owned floor on both sides of a door would pass as much sound again as the door does.
bool Cells::is_through_opening(NodeId id, Vec3 point) const {
  return cells_[id].openings.share_before(openings_, graph_.position(id), point) < 1;
}

void Cells::heed_opening(Vec3 middle) {
  const Box round_it = Box{middle, middle}.grown(half_an_opening);
  std::bitset<max_cells> beside;
  for (NodeId id = 0; id < graph_.cells_end(); ++id) {
    Cell& cell = cells_[id];
    const float past_radius = distance(graph_.position(id), middle) - cell.radius;
    if (!graph_.has(id) || past_radius > furthest_opening + half_an_opening) continue;
    cell.openings = {openings_, graph_.position(id), cell.radius + furthest_opening};
    cell.has_changed = cell.has_changed || cell.bounds.overlaps(round_it);
    beside[id] = past_radius < half_an_opening;
  }
  review_samples_on(beside, [&](Cell& cell, Sample& sample) {
    if (sample.owner != no_node && beside[sample.owner] && is_through_opening(sample.owner, sample.end))
      demote(cell, sample, State::stale);
  });
  ++revision_;
  ++roster_;
}

NodeId Cells::nearest_seen(Vec3 point, float own_radii) {
  std::span near = graph_.within(point, 0, AirGraph::Kinds::cells, own_radii);
  for (int tries = 0; tries < 4 && !near.empty(); near = near.subspan(1)) {
    std::iter_swap(near.begin(), std::ranges::min_element(near, {}, &AirGraph::Near::distance_squared));
    if (is_through_opening(near[0].node, point)) continue;
    if (rays_.sees_past_plugs(point, graph_.position(near[0].node), 0)) return near[0].node;
    ++tries;
  }
  return no_node;
}

/// Finds or makes an owner for a point on a surface that no cell reaches.
NodeId Cells::adopt(Vec3 point, Vec3 normal, float flown, Material material) {
  const float remoteness = remoteness_of(point);
  if (remoteness > furthest_detail && flown < 0.4F * remoteness) return no_node;
  const float wanted = std::clamp(flown / 4, 1.3F, 0.3F * largest_radius(remoteness));
  const float free = rays_.cast_at_either_side(point, normal, 2 * wanted).distance;
  Vec3 centre = point + normal * std::min(wanted, free / 2);
  if (const NodeId near = nearest_seen(centre, 0.7F); near != no_node) return near;
  // A cell in a doorway must own little but the frame, or it would pass sound between the floors of both rooms.
  constexpr float widest_door = 1.2F, doorway_radius = 0.7F;  // Metres.
  if (free < widest_door && remoteness < 30) return add(centre, material, doorway_radius);
  // Spokes that graze a wall measure it badly, so the centre keeps clear of those at its sides too.
  for (const Vec3 axis : {sideways(normal), cross(normal, sideways(normal))})
    centre += axis * way_to_middle(centre, axis, 2, rays_);
  return add(centre, material);
}

NodeId Cells::add(Vec3 point, Material material, float most_radius) {
  constexpr std::uint32_t feelers = 12;
  const float remoteness = remoteness_of(point);
  const std::uint64_t scramble = random_.next();
  const float size = size_by_rays(feelers, remoteness, [&](std::uint32_t i) {
    return rays_.cast(point, even_direction(i, scramble), longest_feeler(remoteness)).distance;
  });
  if (rays_.refused()) return no_node;
  const float radius = std::min({size, largest_radius(remoteness), most_radius});

  std::optional<NodeId> added = graph_.add_cell(point, radius);
  if (!added) {
    const auto furthest = std::ranges::max_element(cells_, {}, &Cell::remoteness);
    if (furthest->remoteness < 1.5F * remoteness + 5) return no_node;
    remove(static_cast<NodeId>(furthest - cells_.begin()));
    added = graph_.add_cell(point, radius);
  }
  const NodeId id = added.value_or(0);
  if (id == cells_.size()) cells_.emplace_back();
  Cell& cell = cells_[id];
  cell.radius = radius;
  cell.material = material;
  cell.scramble = scramble;
  cell.remoteness = remoteness;
  cell.bounds = {point, point};
  cell.openings = {openings_, point, radius + furthest_opening};
  ++revision_;
  ++roster_;
  dispute_near(id);
  return id;
}

void Cells::remove(NodeId gone) {
  graph_.remove(gone);
  cells_[gone] = {};
  for (Cell& cell : cells_) {
    if (!cell.partners[gone]) continue;
    cell.partners[gone] = false;
    cell.has_changed = true;
    for_each_sample(cell, {}, [&](Sample& sample, Vec3) {
      if (sample.owner != gone) return;
      sample.owner = no_node;
      demote(cell, sample, State::stale);
    });
  }
  ++revision_;
  ++roster_;
}

/// A new cell takes over the surface that is nearer to it than to its owner, if it sees it.
void Cells::dispute_near(NodeId newcomer) {
  const Vec3 centre = graph_.position(newcomer);
  const float radius = cells_[newcomer].radius;
  std::bitset<max_cells> rivals;
  for (const AirGraph::Near& near : graph_.within(centre, 1.5F * radius, AirGraph::Kinds::cells, 1.5F))
    rivals[near.node] = true;
  review_samples_on(rivals, [&](Cell& cell, Sample& sample) {
    const float apart = distance_squared(sample.end, centre);
    if (apart > squared(radius) || !sample.is_hit) return;
    if (sample.owner == no_node || apart < distance_squared(sample.end, graph_.position(sample.owner)))
      demote(cell, sample, State::disputed);
  });
}

Cells::Sample Cells::sample(Vec3 origin, Vec3 direction, RayHit& hit) {
  hit = rays_.cast_at_either_side(origin, direction, longest_ray);
  if (!hit) return {.end = origin + direction * furthest_detail, .state = State::known};
  hit.normal = facing(hit.normal, direction);
  // Backing off along the ray stays in the air even in a tight corner.
  const float hair = 0.001F + 4e-7F * (std::abs(origin.x) + std::abs(origin.z) + hit.distance);
  const Vec3 end = origin + direction * std::max(hit.distance - 10 * hair, 0.0F) + hit.normal * hair;
  NodeId owner = hit.distance > 0 ? nearest_seen(end, 1) : no_node;
  if (owner == no_node && hit.distance > 0) owner = adopt(end, hit.normal, hit.distance, hit.material);
  return {.end = end,
          .owner = owner,
          .material = hit.material,
          .state = State::known,
          .is_hit = true,
          .is_roof = hit.normal.y < -0.3F};
}

void Cells::note(NodeId id, Vec3 from, const Sample& found) {
  Cell& cell = cells_[id];
  cell.bounds.take_in(found.end);
  cell.has_changed = true;
  ++revision_;
  if (found.owner == no_node || cell.partners[found.owner]) return;
  const bool is_tried = found.owner == id || cells_[found.owner].partners[id];
  cell.partners[found.owner] = true;
  if (!is_tried) propose(id, from, found);
}

void Cells::propose(NodeId id, Vec3 from, const Sample& found) {
  roadmap_.propose({id, found.owner, {from, found.end}, 1.5F * (cells_[id].radius + cells_[found.owner].radius)});
}

void Cells::cast_spoke(NodeId id, std::size_t index) {
  Cell& cell = cells_[id];
  const Vec3 centre = graph_.position(id), direction = even_direction(static_cast<std::uint32_t>(index), cell.scramble);
  RayHit hit;
  const Sample found = sample(centre, direction, hit);
  if (rays_.refused() || !graph_.has(id) || graph_.position(id) != centre) return;
  if (index == cell.spokes.size()) cell.spokes.push_back({});
  const Sample before = std::exchange(cell.spokes[index], found);
  note(id, centre, found);
  if (before.owner == id && found.owner == id && distance_squared(before.end, found.end) < squared(0.01F)) return;
  if (before.state != State::uncast) cell.bounces.erase_if([&](const Sample& bounce) { return bounce.spoke == index; });
  if (found.owner != id) return;
  const float area = 4 * half_turn * squared(hit.distance) / std::max(-dot(hit.normal, direction), 0.15F);
  const auto count = static_cast<std::size_t>(0.5F * area / squared(cell.radius) + random_.uniform());
  for (std::size_t i = 0; i < std::min(count, most_bounces_a_spoke); ++i) {
    // A random direction added to the normal follows Lambert's law.
    const Vec3 onward = normalized(hit.normal + random_direction(random_), hit.normal);
    cell.bounces.push_back({.end = found.end + onward, .spoke = static_cast<std::uint8_t>(index)});
    cell.is_outdated = true;
  }
}

void Cells::cast_bounce(NodeId id, Sample& bounce) {
  const Vec3 centre = graph_.position(id), from = cells_[id].spokes[bounce.spoke].end;
  RayHit hit;
  Sample found = sample(from, normalized(bounce.end - from), hit);
  if (rays_.refused() || !graph_.has(id) || graph_.position(id) != centre) return;
  found.spoke = bounce.spoke;
  bounce = found;
  note(id, from, found);
}

void Cells::bring_up_to_date(NodeId id) {
  Cell& cell = cells_[id];
  if (is_buried(cell, graph_.position(id), rays_) && !rays_.refused()) return remove(id);
  cell.is_outdated = false;
  const auto is_settled_by_one_look = [&](Sample& sample, Vec3 from, bool may_change_hands) {
    if (sample.state != State::disputed) return sample.state == State::known;
    const NodeId owner = nearest_seen(sample.end, 1);
    if (rays_.refused()) return true;
    const bool stays = owner == no_node || owner == sample.owner;
    if (!stays && !may_change_hands && (owner == id || sample.owner == id)) return false;
    sample.state = State::known;
    if (stays) return true;
    sample.owner = owner;
    note(id, from, sample);
    return true;
  };
  for (std::size_t i = 0; i < cell.spokes.size() && !rays_.refused(); ++i) {
    if (!is_settled_by_one_look(cell.spokes[i], graph_.position(id), false)) cast_spoke(id, i);
  }
  for (std::size_t i = 0; i < cell.bounces.size() && !rays_.refused(); ++i) {
    Sample& bounce = cell.bounces[i];
    if (!is_settled_by_one_look(bounce, cell.spokes[bounce.spoke].end, true)) cast_bounce(id, bounce);
  }
  cell.is_outdated = cell.is_outdated || rays_.refused();
  rays_.charge(static_cast<int>(cell.spokes.size() + cell.bounces.size()) / samples_a_ray);
}

/// Rays that leave by a window mostly meet only sky, and would link this cell to nothing outside.
void Cells::follow_way_out(NodeId id) {
  Cell& cell = cells_[id];
  const auto escapes = static_cast<std::size_t>(std::ranges::count(cell.spokes, false, &Sample::is_hit));
  if (cell.has_way_out || escapes == 0 || escapes * 8 > cell.spokes.size() || cell.spokes.size() < 64) return;
  const Vec3 centre = graph_.position(id);
  const Vec3 direction = normalized(std::ranges::find(cell.spokes, false, &Sample::is_hit)->end - centre);
  for (float out = cell.radius; out < 8 * cell.radius; out *= 1.5F) {
    const Vec3 outside = centre + direction * out;
    if (rays_.cast(outside, upward, longest_ray)) continue;
    NodeId other = nearest_seen(outside, 1);
    if (other == no_node) other = add(outside, Material::standard);
    if (other != no_node) roadmap_.propose({id, other, {centre, outside}, endless});
    break;
  }
  cell.has_way_out = !rays_.refused();
}

std::size_t Cells::spokes_wanted(const Cell& cell) const {
  if (is_full(cell)) return 0;
  const float remoteness = cell.radius > usual_largest_radius ? std::max(cell.remoteness, 60.0F) : cell.remoteness;
  return remoteness < 30 ? 256 : remoteness < 60 ? 128 : remoteness < furthest_detail ? 64 : 32;
}

bool Cells::is_wanting(NodeId cell, std::size_t spokes) const {
  const Cell& own = cells_[cell];
  return !is_full(own) &&
         own.spokes.size() < std::min(spokes, own.radius > usual_largest_radius ? std::size_t{64} : spokes);
}

bool Cells::is_outdated() const { return std::ranges::any_of(cells_, &Cell::is_outdated); }

bool Cells::step() {
  NodeId neediest = no_node;
  float least = endless;
  for (NodeId id = 0; id < graph_.cells_end(); ++id) {
    const Cell& cell = cells_[id];
    if (!graph_.has(id) || (!cell.is_outdated && cell.spokes.size() >= spokes_wanted(cell))) continue;
    const float known = cell.is_outdated ? 4 : static_cast<float>(cell.spokes.size() + 8);
    const float patience = is_patient_ && known > 128 ? 8 : 1;
    const float ease =
        patience * known * squared(1 + cell.remoteness / (2 * std::min(cell.radius, usual_largest_radius)));
    if (ease >= least) continue;
    least = ease;
    neediest = id;
  }
  if (neediest == no_node) return false;
  rays_.charge(graph_.cells_end() / 32);
  Cell& cell = cells_[neediest];
  const std::size_t wanted = cell.is_outdated ? 0 : (cell.spokes.size() / spokes_a_step + 1) * spokes_a_step;
  for (std::size_t i = cell.spokes.size(); i < wanted && i == cell.spokes.size() && graph_.has(neediest); ++i)
    cast_spoke(neediest, i);
  bring_up_to_date(neediest);
  if (graph_.has(neediest)) follow_way_out(neediest);
  return true;
}

void Cells::outdate(const Box& box) {
  std::size_t looked_at = 0;
  for (NodeId id = 0; id < graph_.cells_end(); ++id) {
    Cell& cell = cells_[id];
    if (!graph_.has(id) || !cell.bounds.overlaps(box)) continue;
    looked_at += cell.spokes.size() + cell.bounces.size();
    const Box reach = box.grown(usual_largest_radius / 2), beside = box.grown(1);
    std::bitset<max_cells> proposed;
    for_each_sample(cell, graph_.position(id), [&](Sample& sample, Vec3 from) {
      const bool is_owned_across = sample.owner != no_node && reach.contains(sample.end) &&
                                   box.is_crossed_by(sample.end, graph_.position(sample.owner));
      const bool passes = beside.is_crossed_by(from, sample.end);
      if (is_owned_across || (passes && box.is_crossed_by(from, sample.end))) return demote(cell, sample, State::stale);
      // A door that swings open cuts the links that led round it, and the way that it leaves must be linked anew.
      if (!passes || sample.owner == no_node || sample.owner == id || proposed[sample.owner]) return;
      proposed[sample.owner] = true;
      if (!graph_.linked(id, sample.owner)) propose(id, from, sample);
    });
    // A way through what has opened must be proposed afresh.
    if (!cell.is_outdated) continue;
    cell.has_way_out = false;
    cell.partners.reset();
    for_each_sample(cell, {}, [&](const Sample& sample, Vec3) {
      if (sample.owner != no_node && sample.state < State::stale) cell.partners[sample.owner] = true;
    });
  }
  rays_.charge(std::min(3 * static_cast<int>(looked_at) / samples_a_ray, rays_.left() / 2));
}

void Cells::recount() {
  for (Cell& cell : cells_) cell.has_changed = true;
  ++revision_;
}

std::optional<Box> Cells::poll() {
  if (cells_.empty()) return std::nullopt;
  // The nearer of two, since what is near matters most.
  const auto pick = [&] { return static_cast<NodeId>(random_.below(graph_.cells_end())); };
  const NodeId id =
      std::min(pick(), pick(), [&](NodeId a, NodeId b) { return cells_[a].remoteness < cells_[b].remoteness; });
  Cell& cell = cells_[id];
  if (cell.spokes.empty()) return std::nullopt;
  const std::uint32_t index = random_.below(static_cast<std::uint32_t>(cell.spokes.size()));
  // Deep in a tunnel no spoke sees the sky any more, but bounces that were cast at its mouth still do.
  const Sample* const escape =
      std::ranges::find(cell.bounces.begin() + index * cell.bounces.size() / cell.spokes.size(), cell.bounces.end(),
                        false, &Sample::is_hit);
  if (escape != cell.bounces.end() && escape->state == State::known && cell.spokes[index].is_hit) {
    const Vec3 from = cell.spokes[escape->spoke].end;
    if (rays_.cast(from, normalized(escape->end - from), longest_ray) && !rays_.refused()) doubt_sky(cell);
  }
  const Sample& spoke = cell.spokes[index];
  const Vec3 centre = graph_.position(id), direction = even_direction(index, cell.scramble);
  const float then = spoke.is_hit ? distance(centre, spoke.end) : endless;
  const float now = rays_.cast_at_either_side(centre, direction, longest_ray).distance;
  if (spoke.state != State::known || rays_.refused() || now == then ||
      std::abs(now - then) < 0.1F + 0.01F * std::min(now, then))
    return std::nullopt;
  if (!spoke.is_hit) doubt_sky(cell);
  // As large as a door, wherever on it the ray fell.
  const Vec3 place = centre + direction * std::min(now, then), half{1, 2, 1};
  return Box{place - half, place + half};
}

Placing Cells::place(Vec3 point, bool is_in_body) {
  std::span near = graph_.within(point, 0, AirGraph::Kinds::cells, 2);
  // One in a doorway or a crevice sees too little to stand for a place, and one through a door sees another room.
  const auto is_unfit = [&](const AirGraph::Near& any) {
    return graph_.radius_squared(any.node) < squared(least_radius) || is_through_opening(any.node, point);
  };
  near = near.first(near.size() - std::ranges::remove_if(near, is_unfit).size());
  Placing placing;
  float sum = 0;
  bool is_owned = false;
  for (int tries = 0; tries < (is_owned ? 4 : 8) && !near.empty() && !placing.full(); ++tries) {
    std::iter_swap(near.begin(), std::ranges::min_element(near, {}, &AirGraph::Near::distance_squared));
    const auto [apart, cell] = near[0];
    near = near.subspan(1);
    // A point that is buried in a solid sees nothing, not even the cell that it made before.
    if (!rays_.sees_past_plugs(graph_.position(cell), point, short_of_the_sound) &&
        (apart > squared(0.3F) || !graph_.links(cell).empty()))
      continue;
    is_owned =
        is_owned || is_in_body || apart < std::min(graph_.radius_squared(cell), squared(2 * usual_largest_radius));
    placing.push_back({cell, 1 / squared(apart + 0.1F)});
    sum += placing.back().weight;
  }
  for (CellWeight& share : placing) share.weight /= sum;
  if (is_owned || rays_.refused()) return placing;

  // A cell sees most from well clear of the floor that a sound may be lying on.
  const Vec3 above = point + upward * 0.01F;
  interests_.push_back(point);
  const NodeId cell = add(above + upward * way_to_middle(above, upward, 1.2F, rays_), Material::standard);
  if (cell == no_node) return placing;
  roadmap_.link_to_neighbours(cell, 6);
  placing.clear();
  placing.push_back({cell, 1});
  return placing;
}

Outlook Cells::look_out(Vec3 point, const Placing& placing) {
  Outlook outlook;
  if (placing.empty()) return outlook;
  const NearOpenings& near = cells_[placing[0].cell].openings;
  const Vec3 centre = graph_.position(placing[0].cell);
  for (const NearOpenings::Near& any : near.list()) {
    const Opening& opening = openings_[any.id];
    // From further off, it fills under a hundredth of all directions.
    if (std::min(distance_squared(centre, opening.middle), distance_squared(point, opening.middle)) >
        8 * opening.area())
      continue;
    if (near.share_before(openings_, point, opening.middle) < 0.99F ||
        !rays_.sees_past_plugs(opening.middle, point, short_of_the_sound))
      continue;
    outlook.push_back({any.id, opening.depth_of(point) > 0, opening.share_from(point)});
    if (outlook.full()) break;
  }
  return outlook;
}

}  // namespace knell::acoustics
