#include "yard.hpp"

#include <algorithm>

Yard::Yard() {
  ground_.translate({0, -1, 0});
  left_wall_.translate({door_left - 15, wall_height / 2, wall_z});
  right_wall_.translate({door_right + 15, wall_height / 2, wall_z});
  roof_.translate({3, wall_height + 0.15F, wall_z - 2.85F});
  for (btRigidBody* fixed : {&ground_, &left_wall_, &right_wall_, &roof_}) world_.addRigidBody(fixed);
}

Yard::~Yard() {
  clear();
  for (btRigidBody* fixed : {&ground_, &left_wall_, &right_wall_, &roof_}) world_.removeRigidBody(fixed);
}

const btRigidBody* Yard::drop(btVector3 place) {
  constexpr std::size_t most_crates = 100;
  constexpr float kilograms = 15;
  if (crates_.size() == most_crates) return nullptr;
  btVector3 inertia;
  crate_shape_.calculateLocalInertia(kilograms, inertia);
  btRigidBody& crate = crates_.emplace_back(kilograms, nullptr, &crate_shape_, inertia);
  place.setMax({place.x(), crate_size, 0});
  crate.translate(place);
  // It stays in the plane of the screen.
  crate.setLinearFactor({1, 1, 0});
  crate.setAngularFactor({0, 0, 1});
  world_.addRigidBody(&crate);
  return &crate;
}

void Yard::clear() {
  for (btRigidBody& crate : crates_) world_.removeRigidBody(&crate);
  crates_.clear();
}

void Yard::step(float seconds) { world_.stepSimulation(seconds, 30, 1.0F / 120); }

bool Yard::reaches_goal() const {
  return std::ranges::any_of(crates_, [](const btRigidBody& crate) {
    const bool rests = !crate.isActive() || crate.getDeactivationTime() > 0.5F;
    return rests && crate.getCenterOfMassPosition().y() + crate_size / 2 > goal_height;
  });
}
