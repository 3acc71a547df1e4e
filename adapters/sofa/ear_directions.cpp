#include "ear_directions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <set>
#include <utility>

namespace knell::sofa {
namespace {

constexpr float degree = std::numbers::pi_v<float> / 180;
constexpr float widest_gap = 14 * degree;
/// Leaves room in the table for the points that fill gaps.
constexpr std::size_t most_measurements = EarTable::max_points - 400;

/// Nearly even over the sphere, and the same on both sides of the head.
std::vector<Vec3> even_directions(int degrees_apart) {
  std::vector<Vec3> directions;
  for (int elevation = -90; elevation <= 90; elevation += degrees_apart) {
    const float up = static_cast<float>(elevation) * degree, radius = std::cos(up);
    const long count = std::max(1L, 2 * std::lround(180 * radius / static_cast<float>(degrees_apart)));
    for (long i = 0; i < count; ++i) {
      const float around = 360 * degree * static_cast<float>(i) / static_cast<float>(count);
      directions.push_back({radius * std::sin(around), std::sin(up), -radius * std::cos(around)});
    }
  }
  return directions;
}

/// A squared distance in which being further to one side counts most, since that sets the delay and the shadow.
float unlikeness(Vec3 a, Vec3 b) {
  const Vec3 apart = a - b;
  return dot(apart, apart) + 30 * apart.x * apart.x;
}

bool is_silent(std::span<const float> response) {
  return std::ranges::all_of(response, [](float sample) { return sample == 0; });
}

/// Keeps the first direction in each cell of a lattice.
void thin(std::vector<const EarMeasurement*>& chosen, float cell) {
  std::set<std::array<long, 3>> taken;
  std::erase_if(chosen, [&](const EarMeasurement* each) {
    const Vec3 at = normalized(each->position) / cell;
    return !taken.insert({std::lround(at.x), std::lround(at.y), std::lround(at.z)}).second;
  });
}

EarTable::Point blend_of(std::span<const EarTable::Point> measured, Vec3 direction) {
  const auto pull = [&](const EarTable::Point& point) {
    return std::pow(unlikeness(point.direction, direction), -4.0F);
  };
  float total = 0;
  for (const EarTable::Point& point : measured) total += pull(point);
  EarTable::Point blend{.direction = direction};
  for (const EarTable::Point& point : measured) {
    const float share = pull(point) / total;
    blend.delay += share * point.delay;
    for (std::size_t i = 0; i < EarTable::filter_count; ++i) {
      blend.left[i] += share * point.left[i];
      blend.right[i] += share * point.right[i];
    }
  }
  return blend;
}

}  // namespace

std::vector<const EarMeasurement*> choose_measurements(const EarMeasurements& measurements) {
  std::vector<const EarMeasurement*> usable;
  for (const EarMeasurement& each : measurements.directions) {
    if (length(each.position) > 0 && !is_silent(each.left) && !is_silent(each.right)) usable.push_back(&each);
  }
  // In whole centimetres, so that rounding does not shuffle a set measured at one distance.
  std::ranges::sort(usable, {}, [](const EarMeasurement* each) {
    return std::pair{-std::round(100 * length(each->position)), each};
  });
  std::vector chosen = usable;
  thin(chosen, 0.1F * degree);
  for (float cell = degree; chosen.size() > most_measurements; cell *= 1.2F) thin(chosen = usable, cell);
  return chosen;
}

std::vector<float> sphere_shares(std::span<const Vec3> directions) {
  const std::vector probes = even_directions(3);
  std::vector<float> shares(directions.size()), closeness(directions.size());
  for (const Vec3 probe : probes) {
    std::ranges::transform(directions, closeness.begin(), [&](Vec3 direction) { return dot(direction, probe); });
    // Ties are shared, so that rounding cannot favour one of two directions that are equally near.
    const float nearest = std::ranges::max(closeness) - 1e-5F;
    const auto ties = std::ranges::count_if(closeness, [&](float each) { return each >= nearest; });
    const float share = 1 / static_cast<float>(ties * probes.size());
    for (std::size_t i = 0; i < shares.size(); ++i) shares[i] += closeness[i] >= nearest ? share : 0;
  }
  return shares;
}

void fill_gaps(std::vector<EarTable::Point>& points) {
  const std::vector measured = points;
  for (const Vec3 direction : even_directions(15)) {
    const auto is_near = [&](const EarTable::Point& point) {
      return distance(point.direction, direction) < widest_gap;
    };
    if (std::ranges::none_of(measured, is_near)) points.push_back(blend_of(measured, direction));
  }
}

}  // namespace knell::sofa
