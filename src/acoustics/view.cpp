#include "acoustics/view.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace knell::acoustics {
namespace {

using SightState = Cells::Sample::State;

}  // namespace

void Mirror::take_in(Vec3 point, float its_share) {
  if (share == 0) first = point;
  seen.take_in(point);
  share += its_share;
  const float x = point.x - first.x, z = point.z - first.z;
  const std::array terms{x, z, x * x, x * z, z * z};
  for (std::size_t i = 0; i < terms.size(); ++i) moments[i] += its_share * terms[i];
}

float Mirror::span_along(Vec3 direction) const {
  if (std::abs(normal.y) < 0.7F) return length(flattened(seen.max - seen.min));
  const float x = direction.x, z = direction.z, mean = (x * moments[0] + z * moments[1]) / share;
  const float variance = (x * x * moments[2] + 2 * x * z * moments[3] + z * z * moments[4]) / share - squared(mean);
  return std::sqrt(12 * std::max(variance, 0.0F));
}

View::View() {
  for (std::uint32_t i = 0; i < ray_count; ++i) sights_[i].direction = even_direction(i, 0x5bd1e9959e3779b9U);
}

void View::forget() {
  for (Sight& sight : sights_) sight.met = {};
  next_ = 0;
  left_to_cast_ = ray_count;
  has_changed_ = true;
}

bool View::outdate(const Box& box) {
  bool crosses = false;
  for (Sight& sight : sights_) {
    const Vec3 origin = sight.met.end - sight.direction * std::min(sight.hit.distance, Cells::furthest_detail);
    if (sight.met.state == SightState::uncast || !box.is_crossed_by(origin, sight.met.end)) continue;
    sight.met.state = SightState::stale;
    crosses = true;
  }
  has_stale_ = has_stale_ || crosses;
  return crosses;
}

void View::cast(Vec3 origin, std::size_t count, int rays_to_leave, Cells& cells, const RayCaster& rays) {
  const auto recast = [&](Sight& sight) {
    if (rays.left() <= rays_to_leave) return false;
    RayHit hit;
    const Cells::Sample met = cells.sample(origin, sight.direction, hit);
    if (rays.refused()) return false;
    has_changed_ = has_changed_ || met.end != sight.met.end || met.owner != sight.met.owner;
    const auto [near, far] = std::minmax(hit.distance, sight.hit.distance);
    if (sight.met.state == SightState::stale && far > 1.5F * near) upheaval_ += 1.0F / ray_count;
    sight = {sight.direction, met, hit};
    return true;
  };
  if (has_stale_) {
    has_stale_ = !std::ranges::all_of(
        sights_, [&](Sight& sight) { return sight.met.state != SightState::stale || recast(sight); });
  }
  for (count = std::min(count, left_to_cast_); count > 0 && recast(sights_[next_]); --count) {
    next_ = (next_ + 1) % ray_count;
    --left_to_cast_;
  }
}

bool View::is_the_same_from(Vec3 offset, RayCaster& rays) const {
  constexpr std::size_t tried = 32;
  const auto differs = [&](const Sight& sight) {
    if (sight.met.state == SightState::uncast) return false;
    const Vec3 origin = sight.met.end - sight.direction * std::min(sight.hit.distance, Cells::furthest_detail);
    const float now =
        rays.cast(sight.hit ? sight.met.end + offset - sight.direction * sight.hit.distance : origin + offset,
                  sight.direction, longest_ray)
            .distance;
    return now != sight.hit.distance &&
           !(std::abs(now - sight.hit.distance) < 0.3F + 0.1F * std::min(now, sight.hit.distance));
  };
  return std::count_if(sights_.begin(), sights_.begin() + tried, differs) < std::ptrdiff_t{tried / 5};
}

void View::add_to_summary(const Sight& sight, float share) {
  summary_.enclosure += share;
  const auto part = std::ranges::find(summary_.parts, sight.hit.part, &PartShare::part);
  if (part != summary_.parts.end()) {
    part->share += share;
  } else {
    summary_.parts.push_back({sight.hit.part, share});
  }
  const Vec3 point = sight.met.end, normal = sight.hit.normal;
  const auto is_on = [&](const Mirror& mirror) {
    return dot(mirror.normal, normal) > 0.99F && std::abs(mirror.height_of(point)) < 0.1F + 0.01F * sight.hit.distance;
  };
  Mirrors& mirrors = summary_.mirrors;
  Mirror* mirror = std::ranges::find_if(mirrors, is_on);
  if (mirror == mirrors.end()) {
    const Mirror found{normal, dot(point, normal), {}, sight.hit.material};
    // In clutter the list is always full, and what was seen once gives way.
    if (!mirrors.push_back(found)) {
      mirror = std::ranges::min_element(mirrors, {}, &Mirror::share);
      if (mirror->share > share) return;
      *mirror = found;
    }
  }
  mirror->take_in(point, share);
}

bool View::sum_up(const AirGraph& graph, Exchange::Field& lit) {
  if (!std::exchange(has_changed_, false)) return false;
  const auto is_cast = [](const Sight& sight) { return sight.met.state != SightState::uncast; };
  const float share = 1 / std::max(static_cast<float>(std::ranges::count_if(sights_, is_cast)), 1.0F);
  const std::span cells = std::span{lit}.first(graph.cells_end());
  std::ranges::fill(cells, Flux{});
  summary_ = {};
  for (const Sight& sight : sights_) {
    summary_.cover.add(sight.met, sight.direction.y > 0);
    if (!sight.met.is_hit) continue;
    add_to_summary(sight, share);
    if (graph.has(sight.met.owner)) lit[sight.met.owner].add_ray(sight.direction, sight.hit.distance, share);
  }
  for (Flux& flux : cells) flux.finish_rays();
  summary_.mirrors.sort_by([](const Mirror& mirror) { return -mirror.share; });
  return true;
}

}  // namespace knell::acoustics
