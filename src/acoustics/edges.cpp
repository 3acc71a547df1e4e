// Measuring a diffracting edge with rays alone: bisect between a clear ray and a blocked one to find a point on it,
// take its direction from the normals of its two faces, and then feel for its ends and for the gaps beside it.

#include "acoustics/edges.hpp"

#include <algorithm>
#include <cmath>

namespace knell::acoustics {
namespace {

constexpr std::size_t max_edges = 768;
// All in metres.
constexpr float longest_edge = 60, shortest_edge = 0.08F;
constexpr float beside_its_edge = 0.25F;  // At most, for a bend.
constexpr float widest_gap = 3, tallest_gap = 6;
/// Sound passes something narrower than this as if it were not there, and a narrower face is a wall's thickness.
constexpr float slender = 0.42F;

bool is_on_face(Vec3 point, Vec3 normal, RayCaster& rays) {
  const RayHit hit = rays.cast(point + normal * 0.02F, -normal, 0.026F);
  return hit && hit.distance > 0.014F && std::abs(dot(hit.normal, normal)) > 0.999F;
}

/// The last place from `yes` towards `no` that passes the test.
template <class Test>
float bisected(float yes, float no, float precision, Test test) {
  for (int step = 0; step < 14 && std::abs(no - yes) > precision + 0.03F * precision * std::abs(yes); ++step) {
    const float middle = (yes + no) / 2;
    (test(middle) ? yes : no) = middle;
  }
  return yes;
}

Edge between_faces(Vec3 point, Vec3 first, Vec3 second, Material material) {
  return {.start = point,
          .along = normalized(cross(first, second)),
          .out = normalized(first + second),
          .faces = {first, second},
          .material = material};
}

/// `point` is on a face, just short of where that ends in the direction `onward`, and `past` is just beyond.
std::optional<Edge> edge_from(Vec3 point, Vec3 past, Vec3 normal, Vec3 onward, Material material, RayCaster& rays) {
  // A blunt edge's second face shows from above, and a sharp one's from the side.
  Ray feeler{past + onward * 0.01F + normal * 0.005F, -normal, 0.05F};
  RayHit hit = rays.cast(feeler.origin, feeler.direction, feeler.length);
  if (!hit) {
    feeler = {past + onward * 0.01F - normal * 0.004F, -onward, distance(point, past) + 0.04F};
    hit = rays.cast(feeler.origin, feeler.direction, feeler.length);
  }
  if (hit) {
    const Vec3 second = facing(hit.normal, feeler.direction);
    if (hit.distance == 0 || length(cross(normal, second)) < 0.03F || dot(second, onward) <= 0) return std::nullopt;
    const Vec3 towards = normalized(second - normal * dot(second, normal));
    const float short_by = dot(feeler.origin + feeler.direction * hit.distance - point, second) / dot(towards, second);
    return between_faces(point + towards * short_by, normal, second, material);
  }
  for (const float aside : {0.15F, -0.15F}) {
    const Vec3 beside = point + cross(normal, onward) * aside;
    const auto is_on = [&](float metres) { return is_on_face(beside + onward * metres, normal, rays); };
    if (!is_on(-0.25F) || is_on(0.25F)) continue;
    const Vec3 along = normalized(beside + onward * bisected(-0.25F, 0.25F, 0.0005F, is_on) - point);
    return Edge{.start = point,
                .along = along,
                .out = -facing(cross(along, normal), onward),
                .faces = {normal, -normal},
                .material = material};
  }
  return std::nullopt;
}

/// Metres from `edge.start` to where the edge ends, or runs into something.
float reach_of(const Edge& edge, Vec3 direction, RayCaster& rays) {
  const float inset = edge.is_sheet() ? 0.04F : 0.01F;
  float free = longest_edge;
  for (std::size_t face = 0; face < 2; ++face) {
    const Vec3 hugging = edge.start + edge.inward(face) * (edge.is_sheet() ? -inset : inset) +
                         edge.faces[face] * (edge.is_sheet() ? 0 : 0.005F);
    free = std::min(free, rays.cast(hugging, direction, free).distance);
  }
  const auto goes_on = [&](float metres) {
    const Vec3 point = edge.start + direction * metres;
    return is_on_face(point + edge.inward(0) * inset, edge.faces[0], rays) &&
           !is_on_face(point - edge.inward(0) * (2 * inset), edge.faces[0], rays);
  };
  float sure = 0;
  for (float next = 0.7F; sure < free; next *= 3) {
    const float tried = std::min(next, free);
    if (!goes_on(std::max(tried - 0.02F, 0.0F))) return bisected(sure, tried, 0.04F, goes_on);
    sure = tried;
  }
  return free;
}

void measure_gaps(Edge& edge, Vec3 point, RayCaster& rays) {
  float narrowest = endless;
  int walled_faces = 0;
  for (std::size_t side = edge.is_sheet() ? 2 : 0; side < 3; ++side) {
    const Vec3 across = side < 2 ? edge.faces[side] : edge.out;
    const Vec3 from = point + across * 0.002F + (side < 2 ? edge.inward(side) * 0.005F : Vec3{});
    float width = rays.cast(from, across, widest_gap).distance + 0.002F;
    // A ray in a sheet's own plane cannot meet the rest of it.
    for (float probe = 0.03F; edge.is_sheet() && probe < std::min(width, widest_gap); probe *= 2) {
      const auto is_open = [&](float metres) { return !is_on_face(point + across * metres, edge.faces[0], rays); };
      if (!is_open(probe)) width = bisected(probe / 2, probe, 0.03F * probe, is_open);
    }
    if (width > widest_gap || (side == 2 && width > narrowest)) continue;
    narrowest = std::min(narrowest, width);
    walled_faces += side < 2 && edge.is_wide[side] ? 1 : 0;
    const Vec3 middle = from + across * (width / 2 - 0.002F);
    const auto extent = [&](Vec3 direction) {
      const float free = rays.cast(middle, direction, tallest_gap).distance;
      const float to_end = std::max(dot(edge.start - point, direction), dot(edge.at(edge.length) - point, direction));
      const bool ends_in_sheet =
          edge.is_sheet() && is_on_face(middle + direction * (to_end + 0.1F), edge.faces[0], rays);
      return std::min(free, ends_in_sheet ? to_end : 1000);
    };
    const float place = dot(point - edge.start, edge.along);
    Gap gap{across, width, place - extent(-edge.along), place + extent(edge.along)};
    const bool is_reveal = edge.is_sheet() || (side < 2 && !edge.is_wide[side] && edge.is_wide[1 - side]);
    gap.is_opening = is_reveal && gap.low > -0.15F && gap.high < edge.length + 0.15F;
    edge.gaps.push_back(gap);
  }
  edge.is_in_corridor = walled_faces == 2;
}

Box bounds_of(const Edge& edge) {
  Box box;
  for (const Vec3 end : {edge.start, edge.at(edge.length)}) {
    box.take_in(end);
    for (const Gap& gap : edge.gaps) box.take_in(end + gap.across * gap.width);
  }
  return box;
}

}  // namespace

/// Unfolded about the edge, the two legs are one straight line.
float Edge::best_place(Vec3 from, Vec3 to) const {
  const Vec3 first = from - start, second = to - start;
  const float first_off = knell::length(cross(first, along)), second_off = knell::length(cross(second, along));
  return dot(first, along) + dot(second - first, along) * first_off / (first_off + second_off + 1e-9F);
}

bool Edge::hides(Vec3 from, Vec3 to) const {
  const Vec3 first = from - start, second = to - start;
  const float turn = dot(cross(first, second), along);
  return std::ranges::any_of(spines, [&](Vec3 spine) {
    return turn * dot(cross(first, spine), along) > 0 && turn * dot(cross(spine, second), along) > 0;
  });
}

Edges::Edges() {
  edges_.reserve(max_edges);
  bounds_.reserve(max_edges);
}

void Edges::list_within(const Box& box, Some& found) const {
  found.clear();
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    if (bounds_[i].overlaps(box) && edges_[i].length > 0) found.push_back(&edges_[i]);
  }
}

bool Edges::knows(Vec3 point, float within) const {
  const Box near = Box{point, point}.grown(within);
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    if (bounds_[i].overlaps(near) && edges_[i].distance_squared_to(point) < squared(within)) return true;
  }
  return false;
}

bool Edges::knows_face(Vec3 point, Vec3 normal, float within) const {
  const Box near = Box{point, point}.grown(within);
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    const Edge& edge = edges_[i];
    if (!bounds_[i].overlaps(near) || edge.distance_squared_to(point) > squared(within)) continue;
    if (std::abs(dot(edge.start - point, normal)) < 0.02F) return true;
  }
  return false;
}

void Edges::add(Edge edge) {
  ++revision_;
  const Box bounds = bounds_of(edge);
  edge.middle = lerp(bounds.min, bounds.max, 0.5F);
  edge.radius = distance(bounds.min, edge.middle);
  if (edges_.size() < max_edges) {
    edges_.push_back(edge);
    bounds_.push_back(bounds);
    return;
  }
  const auto furthest =
      std::ranges::max_element(edges_, {}, [&](const Edge& old) { return distance_squared(old.start, edge.start); });
  *furthest = edge;
  bounds_[static_cast<std::size_t>(furthest - edges_.begin())] = bounds;
}

void Edges::forget(const Box& box) {
  // One that was left at a jamb's far face would stand in for that at its near face, and its gap to the door.
  const Box near = box.grown(beside_its_edge);
  for (std::size_t i = edges_.size(); i-- > 0;) {
    if (!bounds_[i].overlaps(near)) continue;
    edges_[i] = edges_.back();
    bounds_[i] = bounds_.back();
    edges_.pop_back();
    bounds_.pop_back();
    ++revision_;
  }
}

/// `edge.start` is any point on it. Its neighbours are at the far side of a narrow face, and across a gap.
void Edges::add_with_neighbours(Edge edge, int generations, RayCaster& rays) {
  const Vec3 point = edge.start;
  if (knows(point, 0.003F) || !is_on_face(point + edge.inward(0) * 0.004F, edge.faces[0], rays)) return;
  // Where solids overlap, one's edge may be buried in the other.
  if (rays.cast(point + edge.out * 0.012F, -edge.out, 0.008F)) return;
  FixedList<Edge, 4> neighbours;
  const bool is_blunt = dot(edge.faces[0], edge.faces[1]) > 0.6F;
  for (std::size_t face = 0; face < 2 && !edge.is_sheet() && !is_blunt; ++face) {
    const Vec3 over = edge.inward(face), normal = edge.faces[face];
    if (is_on_face(point - over * 0.02F, normal, rays)) return;
    const auto is_on = [&](float metres) { return is_on_face(point + over * metres, normal, rays); };
    RayHit back;
    const auto width_within = [&](float metres) {
      back = rays.cast(point - normal * 0.003F + over * metres, -over, metres - 0.01F);
      return metres - back.distance;
    };
    float width = width_within(thickest_wall);
    // The ray may have met something else first, as from a door's leaf it meets the wall.
    if (back && back.distance > 0 && !is_on(width - 0.005F))
      width = width_within(bisected(0, width, 0.01F, is_on) + 0.012F);
    if (!back || back.distance == 0 || is_on(width + 0.02F)) continue;
    edge.is_wide[face] = width > slender;
    neighbours.push_back(between_faces(point + over * width, normal, facing(back.normal, -over), edge.material));
  }
  const float behind = reach_of(edge, -edge.along, rays);
  edge.length = behind + reach_of(edge, edge.along, rays);
  edge.start = point - edge.along * behind;
  const bool is_slight = edge.length < shortest_edge || (!edge.is_wide[0] && !edge.is_wide[1]);
  if (!is_slight) measure_gaps(edge, point, rays);
  for (std::size_t face = 0; face < 2; ++face)
    edge.spines[face] = edge.inward(edge.is_wide[face] ? face : 1 - face) - edge.out * 0.02F;
  if (rays.refused()) return;
  add(is_slight ? Edge{.start = point} : edge);
  if (is_slight || generations == 0) return;

  for (const Gap& gap : edge.gaps) {
    Edge opposite{
        .start = point + gap.across * gap.width, .along = edge.along, .faces = edge.faces, .material = edge.material};
    opposite.out = edge.out - gap.across * (2 * dot(edge.out, gap.across));
    for (Vec3& normal : opposite.faces) normal -= gap.across * (2 * dot(normal, gap.across));
    if (edge.is_sheet()) opposite.faces = edge.faces;
    if (gap.is_opening) neighbours.push_back(opposite);
  }
  for (const Edge& neighbour : neighbours) {
    if (std::abs(dot(neighbour.along, edge.along)) > 0.99F && !knows(neighbour.start, 0.008F))
      add_with_neighbours(neighbour, generations - 1, rays);
  }
}

bool Edges::measure(Line clear, Line blocked, RayCaster& rays) {
  const auto cast = [&](const Line& line) { return rays.between(line.from, line.to, 0); };
  const auto point_on = [](const Line& line, float metres) {
    return line.from + normalized(line.to - line.from) * metres;
  };
  RayHit hit = cast(blocked);
  if (!hit) return false;
  const Vec3 aside = point_on(clear, hit.distance) - point_on(blocked, hit.distance);
  for (int step = 0; step < 13; ++step) {
    if (distance_squared(point_on(clear, hit.distance), point_on(blocked, hit.distance)) < squared(0.001F)) break;
    const Line middle{lerp(clear.from, blocked.from, 0.5F), lerp(clear.to, blocked.to, 0.5F)};
    const RayHit met = cast(middle);
    (met ? blocked : clear) = middle;
    hit = met ? met : hit;
  }
  const Vec3 direction = normalized(blocked.to - blocked.from), point = point_on(blocked, hit.distance);
  const Vec3 normal = facing(hit.normal, direction);
  const float slant = dot(direction, normal);
  if (rays.refused() || hit.distance < 0.02F || distance(point, blocked.to) < 0.02F || slant > -0.01F) return false;
  if (knows(point, 0.01F)) return true;

  const Vec3 lateral = normalized(aside - direction * dot(aside, direction));
  const Vec3 behind_it = point - lateral * slender;
  // Each ray starts where the last found air, since one that starts inside a solid may leave it unseen.
  const Vec3 run_up = direction * std::min(hit.distance, 0.6F);
  const bool is_post = !rays.between(point - run_up, behind_it - run_up) &&
                       !rays.between(behind_it - run_up, behind_it + direction * 0.6F) &&
                       !rays.between(behind_it + direction * 0.6F, point + direction * 0.6F);
  const Vec3 onward = lateral - direction * (dot(lateral, normal) / slant);
  const std::uint32_t before = revision_;
  if (!is_post) {
    const auto edge = edge_from(point, point + onward * 0.001F, normal, normalized(onward), hit.material, rays);
    if (edge) add_with_neighbours(*edge, 2, rays);
  }
  if (revision_ == before && !rays.refused()) add({.start = point});
  return true;
}

void Edges::measure_bends(const Way& way, RayCaster& rays) {
  for (std::size_t i = 1; i + 1 < way.points.size() && !rays.refused(); ++i) {
    const Vec3 before = way.points[i - 1].at, bend = way.points[i].at, after = way.points[i + 1].at;
    if (knows(bend, beside_its_edge)) continue;
    for (const auto& [from, onward] : {std::pair{before, after}, std::pair{after, before}}) {
      const Vec3 direction = normalized(bend - from), turn = normalized(onward - bend);
      const Vec3 inside = normalized(turn - direction * dot(turn, direction), sideways(direction));
      Line clear{bend - direction * std::min(distance(from, bend), 1.5F), bend + direction * 0.3F};
      if (rays.between(clear.from, clear.to, 0)) clear.to = bend;
      if (measure(clear, {clear.from, clear.to + inside * 0.3F}, rays)) break;
    }
    if (!knows(bend, beside_its_edge) && !rays.refused()) add({.start = bend});
  }
}

void Edges::look_beside(Vec3 from, Vec3 to, Vec3 offset, RayCaster& rays) {
  const RayHit hit = rays.between(from + offset, to + offset, 0);
  if (!hit || hit.distance == 0) return;
  const Vec3 point = from + offset + normalized(to - from) * hit.distance;
  const bool crosses_its_plane = dot(from - point, hit.normal) * dot(to - point, hit.normal) < 0;
  if (crosses_its_plane && !knows_face(point, hit.normal, 1.5F * length(offset) + 0.05F))
    measure({from, to}, {from + offset, to + offset}, rays);
}

void Edges::look_past(Vec3 from, Vec3 wall, Vec3 offset, RayCaster& rays) {
  const auto through = [&](Vec3 point) { return Line{from, point + normalized(point - from) * 0.6F}; };
  const Line aside = through(wall + offset);
  if (rays.between(aside.from, aside.to, 0)) return;
  const float reach = length(offset);
  const auto explains = [&](const Edge& edge) {
    if (!edge.may_be_within(reach + 0.1F, wall)) return false;
    const Vec3 nearest = edge.at(std::clamp(edge.best_place(wall, wall + offset), 0.0F, edge.length));
    return distance_to_segment_squared(nearest, wall, wall + offset) < squared(0.1F);
  };
  if (std::ranges::none_of(edges_, explains)) measure(aside, through(wall), rays);
}

}  // namespace knell::acoustics
