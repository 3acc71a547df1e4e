#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "knell/sofa.hpp"

/// Which directions of a measured set are used, how much each counts, and what stands in where there are none.
namespace knell::sofa {

/// One measurement for each direction, the most distant, thinned evenly to fit a table. Silent ones are gaps.
std::vector<const EarMeasurement*> choose_measurements(const EarMeasurements& measurements);

/// The part of the sphere that each unit direction stands for. They add up to 1.
std::vector<float> sphere_shares(std::span<const Vec3> directions);

/// Adds points wherever the nearest is far away, so that they surround the head.
void fill_gaps(std::vector<EarTable::Point>& points);

}  // namespace knell::sofa
