#pragma once

#include <BulletSoftBody/btSoftBody.h>

#include <memory>

#include "knell/simulation.hpp"

namespace knell::bullet {

inline constexpr double soft_step_seconds = 1.0 / 480;

/// A lattice of tetrahedra in the body's shape, at `place`.
std::unique_ptr<btSoftBody> make_soft_body(const BodyDesc& desc, float mass, const btTransform& place,
                                           btSoftBodyWorldInfo& world);
/// The box that the lattice fills now.
BodyPose soft_body_pose(const btSoftBody& body);

}  // namespace knell::bullet
