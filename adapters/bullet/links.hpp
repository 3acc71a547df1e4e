#pragma once

#include <BulletCollision/CollisionDispatch/btCollisionObject.h>

#include "rigid_motions.hpp"

/// The links of Bullet's multibodies, which keep their mass and speed in the multibody.
namespace knell::bullet {

/// False for any other kind of body, and for a link that is static, kinematic or a fixed base.
bool is_free_link(const btCollisionObject& body);

// Each takes a free link.
float link_mass(const btCollisionObject& link);
RigidMotion link_motion(const btCollisionObject& link);

}  // namespace knell::bullet
