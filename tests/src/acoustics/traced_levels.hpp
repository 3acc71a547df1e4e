#pragma once

#include <gtest/gtest.h>

#include <cstdio>
#include <span>
#include <vector>

#include "knell/random.hpp"
#include "levels.hpp"

/// Total levels by plain ray tracing, with no diffraction, to hold the model against.
namespace knell::test {

/// The energy at 1 kHz from each source, where 1 is a source at 1 m. By reciprocity the rays leave the listener, and a
/// ball round each source counts the length that passes through it. 0 where too few did.
inline std::vector<double> traced_energies(const Geometry& level, Vec3 listener, std::span<const Vec3> sources) {
  constexpr int ray_count = 6000;
  constexpr float radius = 0.5F;
  const MaterialTable materials;
  Random random{7};
  const auto any_direction = [&] {
    const float height = random.uniform(-1, 1), angle = random.uniform(0, 6.2831853F),
                rest = std::sqrt(1 - height * height);
    return Vec3{rest * std::cos(angle), height, rest * std::sin(angle)};
  };
  const auto cast = [&](const Ray& ray) {
    RayHit hit;
    level.cast({&ray, 1}, {&hit, 1});
    return hit;
  };
  std::vector<double> sums(sources.size()), squares(sources.size());
  for (int i = 0; i < ray_count; ++i) {
    Ray ray{listener, any_direction(), 1000};
    double energy = 1;
    // What reaches a far room of stone has bounced a hundred times and more.
    for (int bounce = 0; bounce < 250 && energy > 2e-4; ++bounce) {
      const RayHit hit = cast(ray);
      for (std::size_t k = 0; k < sources.size() && bounce > 0; ++k) {
        const Vec3 offset = sources[k] - ray.origin;
        const float along = dot(offset, ray.direction),
                    half_squared = radius * radius - dot(offset, offset) + along * along;
        if (half_squared <= 0) continue;
        const float chord =
            std::min(along + std::sqrt(half_squared), hit.distance) - std::max(along - std::sqrt(half_squared), 0.0F);
        const double share = energy * std::max(chord, 0.0F) * 3 / (radius * radius * radius * ray_count);
        sums[k] += share;
        squares[k] += share * share;
      }
      if (!hit) break;
      const MaterialDesc& material = materials[hit.material];
      energy *= (1 - material.absorption[3]) * std::exp(-0.00107 * hit.distance);
      const Vec3 normal = dot(hit.normal, ray.direction) > 0 ? -hit.normal : hit.normal;
      const Vec3 mirrored = ray.direction - normal * (2 * dot(ray.direction, normal));
      ray = {ray.origin + ray.direction * std::max(hit.distance - 0.002F, 0.0F) + normal * 0.0005F,
             normalized(random.chance(material.scattering) ? normal + any_direction() : mirrored, normal), 1000};
    }
  }
  for (std::size_t k = 0; k < sources.size(); ++k) {
    const float straight = distance(listener, sources[k]);
    if (!cast({listener, (sources[k] - listener) / straight, straight})) sums[k] += 1 / (straight * straight);
    if (squares[k] * 12 > sums[k] * sums[k]) sums[k] = 0;
  }
  return sums;
}

/// In dB, of sounds that play from the start of a live game, after so many seconds, with each of so many seeds.
inline void add_level_errors(const std::shared_ptr<const Geometry>& level, Vec3 listener, std::span<const Vec3> sources,
                             float seconds, std::vector<double>& errors, std::uint64_t seeds = 1) {
  const std::vector<double> truth = traced_energies(*level, listener, sources);
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    AcousticRig rig{level, listener, {}, seed};
    rig.model.set_unhurried(false);
    rig.face().set_settings({.physical = true});
    for (const Vec3 source : sources) rig.sources[rig.add(source)].curve.max_distance = 1000;
    rig.run(seconds);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (truth[i] > 0) errors.push_back(rig.total_db(i) - 10 * std::log10(truth[i]));
    }
  }
}

inline void expect_levels_within(std::vector<double> errors, double median_db, double ninetieth_db) {
  ASSERT_GE(errors.size(), 40U);
  std::ranges::sort(errors);
  const double bias = errors[errors.size() / 2];
  for (double& error : errors) error = std::abs(error);
  std::ranges::sort(errors);
  const double median = errors[errors.size() / 2], ninetieth = errors[errors.size() * 9 / 10];
  std::printf("%zu pairs: median %.1f dB, 90th percentile %.1f dB, bias %+.1f dB\n", errors.size(), median, ninetieth,
              bias);
  EXPECT_LE(median, median_db);
  EXPECT_LE(ninetieth, ninetieth_db);
}

}  // namespace knell::test
