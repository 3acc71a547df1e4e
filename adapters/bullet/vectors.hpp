#pragma once

#include <LinearMath/btVector3.h>

#include "knell/math.hpp"

namespace knell::bullet {

inline btVector3 to_bullet(Vec3 vector) { return {vector.x, vector.y, vector.z}; }
inline Vec3 from_bullet(const btVector3& vector) {
  return {static_cast<float>(vector.x()), static_cast<float>(vector.y()), static_cast<float>(vector.z())};
}

}  // namespace knell::bullet
