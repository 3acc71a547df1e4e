#include "acoustics/way.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "acoustics/vectors.hpp"

namespace knell::acoustics {
namespace {

/// Metres that the ends may move before the bends are slid along their edges again.
constexpr float drift_before_sliding = 1;

class WayPuller {
 public:
  WayPuller(Way& way, RayCaster& rays, Random& random) : way_(way), points_(way.points), rays_(rays), random_(random) {}

  void pull() {
    tighten_loose_bends();
    for (int pass = 0; pass < 5 && way_.drift >= drift_before_sliding && !rays_.refused(); ++pass) {
      const float before = way_.length();
      if (!even_out_height()) slide_corners();
      tighten_loose_bends();
      if (before - way_.length() < 0.03F) break;
    }
    if (way_.drift < drift_before_sliding || rays_.refused()) return;
    drop_idle_bends();
    way_.drift = 0;
  }

 private:
  bool is_bend(std::size_t index) const { return index > 0 && index + 1 < points_.size(); }
  void loosen(std::size_t index) { points_[index].loose = is_bend(index); }
  bool sees_point(Vec3 from, std::size_t index) { return rays_.sees(from, points_[index].at, way_.margin_at(index)); }

  /// How close to its corner a bend must lie. Near the listener a few centimetres change the direction.
  float slack_at(Vec3 place) const { return std::clamp(0.05F * distance(place, points_[0].at), 0.015F, 0.1F); }

  void tighten_loose_bends() {
    for (std::size_t steps = 0; steps < 3 * Way::max_points; ++steps) {
      const auto loose = std::ranges::find(points_, true, &Way::Point::loose);
      if (loose == points_.end()) return;
      tighten(static_cast<std::size_t>(loose - points_.begin()));
      if (rays_.refused()) return;
    }
    for (Way::Point& point : points_) point.loose = false;
  }

  void drop(std::size_t first, std::size_t count) {
    points_.erase(first, count);
    loosen(first - 1);
    loosen(first);
  }

  /// A way that grazes a wall creeps up on the corner, and leaves a trail of bends that hold nothing.
  void drop_idle_bends() {
    for (std::size_t index = 1; is_bend(index) && points_.size() > 3;) {
      const Vec3 before = points_[index - 1].at, bend = points_[index].at;
      const bool is_slight = distance_to_segment_squared(bend, before, points_[index + 1].at) < squared(slack_at(bend));
      if (is_slight && sees_point(before, index + 1)) {
        points_.erase(index);
      } else if (!join_with_next(index)) {
        ++index;
      }
    }
  }

  /// A corner may have caught a bend on each of its faces. One will do, where the legs before and after them meet.
  bool join_with_next(std::size_t index) {
    if (points_.size() < 6 || !is_bend(index + 1)) return false;
    const Vec3 first = points_[index].at, gap = points_[index + 1].at - first;
    const Vec3 in = normalized(first - points_[index - 1].at), out = normalized(points_[index + 2].at - first - gap);
    const Vec3 turn = cross(in, out);
    const float onward = dot(cross(gap, out), turn) / (dot(turn, turn) + 1e-9F), near = 2 * slack_at(first);
    const Vec3 joint = first + in * onward;
    if (length(gap) > near || onward < 0 || onward > near || !rays_.sees(first, joint) || !sees_point(joint, index + 2))
      return false;
    points_[index].at = joint;
    points_.erase(index + 1);
    return true;
  }

  struct Sweep {
    float share = 0;  ///< Of the next leg that can be seen.
    float reach = 0;  ///< Metres to whatever hides the rest.
  };

  /// Swings the leg that arrives at a bend along the leg that leaves it, until it catches on something.
  Sweep sweep(Vec3 pivot, Vec3 bend, Vec3 next, float reach) {
    const float swing = length(cross(next - bend, normalized(bend - pivot)));
    Sweep seen{0, reach};
    float hidden = 1;
    for (int step = 0; step < 10; ++step) {
      const Vec3 edge = lerp(bend, next, seen.share) - pivot;
      const float slack = slack_at(pivot + normalized(edge) * seen.reach);
      const float fine = slack * length(edge) / (swing * seen.reach + 1e-6F);
      // Where the way is nearly straight, the angle alone leaves the bend far short of its corner.
      const bool is_at_corner = seen.reach < length(edge) + 2 * slack;
      if (step > 0 && hidden - seen.share <= fine * 1.01F && is_at_corner) break;
      // Most bends are tight already, and one small step shows it.
      const float share = step == 0 ? std::min(fine, 0.5F) : (seen.share + hidden) / 2;
      const Vec3 target = lerp(bend, next, share);
      if (const RayHit hit = rays_.between(pivot, target)) {
        hidden = share;
        seen.reach = hit.distance;
      } else if (rays_.sees_back_if_needed(pivot, target)) {
        seen.share = share;
      } else {
        hidden = share;
      }
    }
    return seen;
  }

  /// Drops the bend, or moves it to the corner that holds it. A second corner gets a bend of its own.
  void tighten(std::size_t index) {
    const Vec3 pivot = points_[index - 1].at, bend = points_[index].at, next = points_[index + 1].at;
    const RayHit block = rays_.between(pivot, next, way_.margin_at(index + 1));
    if (!block && rays_.sees_back_if_needed(pivot, next, way_.margin_at(index + 1))) return drop(index, 1);
    const Sweep seen = sweep(pivot, bend, next, block ? block.distance : distance(pivot, bend));
    if (rays_.refused()) return;
    const Vec3 last_seen = lerp(bend, next, seen.share);
    const Vec3 direction = normalized(last_seen - pivot);
    const float slack = slack_at(pivot + direction * seen.reach);
    const float to_corner = seen.reach + slack;
    points_[index] = {last_seen, false};
    if (to_corner + slack < distance(pivot, last_seen)) {
      const Vec3 corner = pivot + direction * to_corner;
      if (sees_point(corner, index + 1)) {
        points_[index].at = corner;
      } else if (points_.insert(index, {corner, false})) {
        loosen(index + 1);
        return;
      }
    }
    if (distance(points_[index].at, bend) < 3 * slack) return;
    loosen(index - 1);
    loosen(index + 1);
  }

  /// Takes the moved bends from `first` to `last`, if all their legs are clear.
  bool try_moving(const Way& moved, std::size_t first, std::size_t last) {
    for (std::size_t i = first; i <= last + 1; ++i) {
      if (!rays_.sees(moved.points[i - 1].at, moved.points[i].at, way_.margin_at(i))) return false;
    }
    for (std::size_t i = first; i <= last; ++i) {
      const Vec3 to = moved.points[i].at;
      points_[i] = {to, points_[i].loose || distance_squared(to, points_[i].at) > squared(0.25F)};
    }
    return true;
  }

  /// Round upright edges alone, the shortest way climbs evenly from end to end.
  bool even_out_height() {
    std::array<float, Way::max_points> walked{};
    const std::size_t last = points_.size() - 1;
    for (std::size_t i = 1; i <= last; ++i) {
      walked[i] = walked[i - 1] + length(flattened(points_[i].at - points_[i - 1].at));
    }
    Way even = way_;
    bool differs = false;
    for (std::size_t i = 1; i < last; ++i) {
      even.points[i].at.y = std::lerp(points_[0].at.y, points_[last].at.y, walked[i] / (walked[last] + 1e-6F));
      differs = differs || std::abs(even.points[i].at.y - points_[i].at.y) > slack_at(points_[i].at);
    }
    return !differs || try_moving(even, 1, last - 1);
  }

  /// The bends on the two faces of a thick wall slide together, since neither gains much alone.
  void slide_corners() {
    for (std::size_t first = 1; is_bend(first); ++first) {
      std::size_t last = first;
      while (is_bend(last + 1) && distance_squared(points_[last + 1].at, points_[first].at) < squared(0.6F)) ++last;
      const RayHit wall = rays_.between(points_[first - 1].at, points_[last + 1].at, way_.margin_at(last + 1));
      if (wall && std::abs(wall.normal.y) < 0.7F) {
        slide(first, last, upward);
        slide(first, last, sideways(wall.normal));
      } else {
        // A floor gives no hint of how its edge runs.
        for (int i = 0; i < 3; ++i) slide(first, last, sideways(random_direction(random_)));
      }
      first = last;
    }
  }

  /// Unfolding the two legs about the line of the slide gives the best place on it.
  void slide(std::size_t first, std::size_t last, Vec3 along) {
    const Vec3 before = points_[first - 1].at - points_[first].at, after = points_[last + 1].at - points_[last].at;
    const float before_off = length(cross(before, along)), after_off = length(cross(after, along));
    float shift = std::lerp(dot(before, along), dot(after, along), before_off / (before_off + after_off + 1e-6F));
    for (int tries = 0; tries < 3 && std::abs(shift) > 2 * slack_at(points_[first].at); ++tries, shift /= 2.5F) {
      Way moved = way_;
      for (std::size_t i = first; i <= last; ++i) moved.points[i].at += along * shift;
      if (try_moving(moved, first, last)) return;
    }
  }

  Way& way_;
  FixedList<Way::Point, Way::max_points>& points_;
  RayCaster& rays_;
  Random& random_;
};

bool is_leg_clear(const Way& way, RayCaster& rays, std::size_t to) {
  return rays.sees(way.points[to - 1].at, way.points[to].at, way.margin_at(to));
}

/// Moves the first or the last point, and checks its leg.
bool move_end(Way& way, RayCaster& rays, bool is_listener, Vec3 place) {
  auto& points = way.points;
  const auto is_clear = [&](std::size_t from_the_end) {
    return is_leg_clear(way, rays, is_listener ? 1 + from_the_end : points.size() - 1 - from_the_end);
  };
  const Vec3 old_place = std::exchange((is_listener ? points[0] : points.back()).at, place);
  const float moved = distance(old_place, place);
  way.drift += moved;
  // The first bend sets the direction and must be exact; the last can wait until the ends have drifted.
  const bool needs_pulling = moved > 0 && (is_listener || way.drift >= drift_before_sliding);
  if (needs_pulling && way.bends()) points[is_listener ? 1 : points.size() - 2].loose = true;
  if (is_clear(0)) return true;
  return moved > 0 && points.insert(is_listener ? 1 : points.size() - 1, {old_place, true}) && is_clear(0) &&
         is_clear(1);
}

struct Lips {
  Vec3 inside{}, normal{};  ///< A point between them, and the way that one faces.
};

/// Where solids on both sides of the leg that ends at this point are no more than a crack apart.
std::optional<Lips> lips_beside(const Way& way, std::size_t point, Vec3 side, bool along_walls, RayCaster& rays) {
  const Vec3 from = way.points[point - 1].at, to = way.points[point].at;
  // A way along a wall may bend right in the crack.
  const float margin = along_walls ? way.margin_at(point) : 0;
  const auto line_aside = [&](Vec3 offset) { return rays.between(from + offset, to + offset, margin); };
  const auto place_at = [&](float metres) { return from + normalized(to - from) * (metres + 0.001F); };
  const RayHit left = line_aside(-side * crack), right = left || along_walls ? line_aside(side * crack) : RayHit{};
  if (left && right) {
    const Vec3 inside = place_at(std::max(left.distance, right.distance));
    const bool are_close = (left.distance > 0 && std::abs(left.distance - right.distance) < 2 * crack) ||
                           rays.cast(inside, side, crack).distance + rays.cast(inside, -side, crack).distance < crack;
    if (are_close) return Lips{inside, right.normal};
  }
  // Along a wall, the line on that side starts inside it or meets it early, and only the other finds a lip.
  for (const auto& [lip, to_wall] : {std::pair{left, side}, std::pair{right, -side}}) {
    if (!lip || !along_walls) continue;
    const Vec3 inside = place_at(lip.distance);
    const RayHit wall = rays.cast(inside, to_wall, crack);
    if (wall && std::abs(line_aside(to_wall * (wall.distance - crack)).distance - lip.distance) < 2 * crack)
      return Lips{inside, wall.normal};
  }
  return std::nullopt;
}

/// Between these points it climbs, and seen from above it is nearly straight.
bool goes_over(const Way& way, std::size_t first, std::size_t last) {
  const Vec3 from = way.points[first].at, to = way.points[last].at;
  float walked = 0, highest = from.y;
  for (std::size_t i = first + 1; i <= last; ++i) {
    walked += length(flattened(way.points[i].at - way.points[i - 1].at));
    highest = std::max(highest, way.points[i].at.y);
  }
  return highest > std::max(from.y, to.y) + 0.5F && walked < 1.05F * length(flattened(to - from));
}

}  // namespace

void Way::make_straight(Vec3 listener, Vec3 source) {
  points.clear();
  points.push_back({listener});
  points.push_back({source});
  drift = endless;
}

bool Way::is_loose() const {
  return bends() && (drift >= drift_before_sliding || std::ranges::any_of(points, &Point::loose));
}

float Way::length_between(Vec3 listener, Vec3 source) const {
  float sum = 0;
  Vec3 from = listener;
  for (std::size_t i = 1; i + 1 < points.size(); ++i) sum += distance(std::exchange(from, points[i].at), points[i].at);
  return sum + distance(from, source);
}

bool follow_way(Way& way, RayCaster& rays, Vec3 listener, Vec3 source) {
  for (std::size_t to = 2; to + 1 < way.points.size(); ++to) {
    if (!is_leg_clear(way, rays, to)) return false;
  }
  return move_end(way, rays, true, listener) && move_end(way, rays, false, source);
}

bool is_pinched(const Way& way, RayCaster& rays, bool along_walls) {
  for (std::size_t i = 1; i < way.points.size(); ++i) {
    const Vec3 from = way.points[i - 1].at, to = way.points[i].at, along = normalized(to - from);
    for (const Vec3 side : {sideways(along), cross(along, sideways(along))}) {
      const std::optional<Lips> lips = lips_beside(way, i, side, along_walls, rays);
      if (!lips) continue;
      const Vec3 inside = lips->inside;
      // The corner of a wide opening is as narrow, but unlike a crack it opens out a little further along.
      const float before = std::min(distance(from, inside), 0.4F), after = std::min(distance(inside, to), 0.4F);
      const auto opens_out = [&](Vec3 aside) {
        const Vec3 middle = inside + aside * (4 * crack);
        const auto is_clear = [&](Vec3 lip) {
          return !rays.between(middle, lip, 0) && !rays.between(lip, lip + along * (after + 0.001F), 0) &&
                 !rays.between(lip, lip - along * (before + 0.001F), 0);
        };
        return !rays.between(inside, middle, 0) && is_clear(middle + side * crack) && is_clear(middle - side * crack);
      };
      if (opens_out(cross(along, side)) || opens_out(cross(side, along))) continue;
      const Vec3 run = side.y == 0 ? upward : normalized(cross(lips->normal, upward), sideways(along));
      if (!rays.refused()) rays.plug_crack(inside, run);
      return true;
    }
  }
  return false;
}

Way way_past_grazed_edge(Vec3 listener, Vec3 source, float metres, RayCaster& rays) {
  const Vec3 along = normalized(source - listener), side = sideways(along), up = cross(side, along);
  for (const Vec3 aside : {side, -side, up, -up}) {
    const Vec3 bend = listener + along * metres + aside * 0.02F;
    if (!rays.sees_both_ways(listener, bend) || !rays.sees_both_ways(bend, source, short_of_the_sound)) continue;
    Way way;
    way.make_straight(listener, source);
    way.points.insert(1, {bend});
    if (!is_pinched(way, rays)) return way;
  }
  return {};
}

Way way_over_the_top(Way way, RayCaster& rays) {
  auto& points = way.points;
  const Vec3 rise = upward * std::max(way.length() / 2, 4.0F);
  const auto sees_sky = [&](Vec3 place) { return rays.sees(place + upward * 0.01F, place + rise); };
  const auto is_under_sky = [&](std::size_t i) { return sees_sky(points[i].at); };
  std::size_t first = 0, last = points.size() - 1;
  const bool starts_outside = is_under_sky(first), ends_outside = is_under_sky(last);
  if (!starts_outside && !ends_outside) return {};
  if (!starts_outside) {
    ++first;
    while (first < last && !is_under_sky(first)) ++first;
  }
  if (!ends_outside) {
    --last;
    while (last > first && !is_under_sky(last)) --last;
  }
  if (first == last) return {};
  if (goes_over(way, first, last)) return {};
  // A bend in a window is under its lintel, and the leap should land just outside, not at the corner before.
  const auto move_up_to = [&](std::size_t open, std::size_t covered) {
    const Vec3 near_cover = lerp(points[open].at, points[covered].at, 0.9F);
    if (sees_sky(near_cover)) points[open].at = near_cover;
  };
  if (!starts_outside) move_up_to(first, first - 1);
  if (!ends_outside) move_up_to(last, last + 1);
  const Vec3 from = points[first].at, to = points[last].at;
  if (!rays.sees(from + rise, to + rise)) return {};
  points.erase(first + 1, last - first - 1);
  if (!points.insert(first + 1, {to + rise}) || !points.insert(first + 1, {from + rise})) return {};
  for (std::size_t i = 1; i + 1 < points.size(); ++i) points[i].loose = true;
  way.drift = endless;
  return way;
}

bool is_clear_backwards(const Way& way, RayCaster& rays) {
  for (std::size_t i = 1; i < way.points.size(); ++i) {
    if (!rays.sees_back(way.points[i - 1].at, way.points[i].at, way.margin_at(i))) return false;
  }
  return true;
}

bool pull_way(Way& way, RayCaster& rays, Random& random) {
  const bool is_fresh = way.drift == endless;
  WayPuller{way, rays, random}.pull();
  return !is_fresh || is_clear_backwards(way, rays) || rays.refused();
}

}  // namespace knell::acoustics
