#include "body.hpp"

#include <algorithm>
#include <cmath>

#include "knell/impact.hpp"
#include "soft_body.hpp"
#include "vectors.hpp"

namespace knell::bullet {
namespace {

constexpr float rolling_deceleration = 0.6F;  // Metres a second squared: a ball on a rough floor.
constexpr float sleeping_speed = 0.09F;

Vec3 full_size_of(const BodyDesc& desc) { return desc.sphere ? Vec3{2, 2, 2} * *desc.sphere : desc.box; }

float mass_as(const BodyDesc& desc, const MaterialDesc& material, std::optional<bool> solid) {
  return usual_mass(material, {desc.sphere ? Form::sphere : Form::box, full_size_of(desc), solid});
}

}  // namespace

Status check_body(const BodyDesc& desc) {
  const auto within = [](float value, float low, float high) { return value >= low && value <= high; };
  const Vec3 size = full_size_of(desc);
  const float smallest = desc.soft ? 0.05F : 0.001F;
  if (!within(size.x, smallest, 1000) || !within(size.y, smallest, 1000) || !within(size.z, smallest, 1000)) {
    return Error{desc.soft ? "a soft body must be 5 cm to 1 km across" : "a body must be 1 mm to 1 km across"};
  }
  if (!within(length(desc.position), 0, 1e5F)) return Error{"a body must start within 100 km of the origin"};
  if (!within(length(desc.velocity), 0, 1000) || !within(length(desc.spin), 0, 1000)) {
    return Error{"a body's velocity and spin must each be at most 1000"};
  }
  if (!within(desc.mass.value_or(1), 1e-6F, 1e12F)) return Error{"a body's mass must be 1e-6 to 1e12 kg"};
  if (!(desc.breaks.value_or(1) > 0)) return Error{"the speed at which a body breaks must be above 0"};
  return {};
}

Body::Body(const BodyDesc& desc, const MaterialDesc& material)
    : desc_(desc),
      size_(full_size_of(desc)),
      mass_(desc.mass.value_or(mass_as(desc, material, desc.solid.value_or(true)))),
      friction_(std::sqrt(material.friction)),
      restitution_(material.restitution) {
  if (!desc.solid && !desc.mass) desc_.solid = mass_as(desc, material, std::nullopt) == mass_;
  if (desc.sphere) {
    shape_ = std::make_unique<btSphereShape>(*desc.sphere);
  } else {
    shape_ = std::make_unique<btBoxShape>(to_bullet(desc.box / 2));
  }
}

void Body::spawn(const btTransform& place, bool launched, World& world) {
  BodyDesc desc = desc_;
  if (!launched) desc.velocity = desc.spin = {};
  if (desc.soft) {
    object_ = make_soft_body(desc, mass_, place, world.soft_info());
  } else {
    object_ = make_rigid_body(desc, place);
  }
}

std::unique_ptr<btRigidBody> Body::make_rigid_body(const BodyDesc& desc, const btTransform& place) const {
  btVector3 inertia;
  shape_->calculateLocalInertia(mass_, inertia);
  auto body = std::make_unique<btRigidBody>(mass_, nullptr, shape_.get(), inertia);
  body->setCenterOfMassTransform(place);
  body->setLinearVelocity(to_bullet(desc.velocity));
  body->setAngularVelocity(to_bullet(desc.spin));
  body->setFriction(friction_);
  body->setRestitution(restitution_);
  const auto [thinnest, longest] = std::minmax({size_.x, size_.y, size_.z});
  body->setSleepingThresholds(sleeping_speed, 2 * sleeping_speed / longest);
  // So that nothing fast goes through a floor that is only a sheet.
  body->setCcdMotionThreshold(thinnest / 2);
  body->setCcdSweptSphereRadius(0.4F * thinnest);
  return body;
}

void Body::despawn() {
  last_pose_ = pose();
  if (!is_finite(last_pose_.position + last_pose_.size)) last_pose_ = {.position = desc_.position, .size = size_};
  last_pose_.broken = true;
  object_.reset();
}

BodyPose Body::pose() const {
  if (!object_) return last_pose_;
  if (const btSoftBody* soft = btSoftBody::upcast(object_.get())) return soft_body_pose(*soft);
  const btTransform& place = object_->getWorldTransform();
  const auto axis = [&](int column) { return from_bullet(place.getBasis().getColumn(column)); };
  return {.position = from_bullet(place.getOrigin()), .axes = {axis(0), axis(1), axis(2)}, .size = size_};
}

btTransform Body::place() const {
  if (object_ && !desc_.soft) return object_->getWorldTransform();
  return btTransform(btQuaternion::getIdentity(), to_bullet(pose().position));
}

float Body::speed() const {
  if (const btRigidBody* rigid = btRigidBody::upcast(object_.get())) {
    const btScalar rim = rigid->getAngularVelocity().length() * std::max({size_.x, size_.y, size_.z}) / 2;
    return static_cast<float>(std::max(rigid->getLinearVelocity().length(), rim));
  }
  const btSoftBody* soft = btSoftBody::upcast(object_.get());
  btVector3 sum(0, 0, 0);
  for (int node = 0; node < soft->m_nodes.size(); ++node) sum += soft->m_nodes[node].m_v;
  return static_cast<float>(sum.length()) / static_cast<float>(soft->m_nodes.size());
}

void Body::resist_rolling(float seconds) {
  btRigidBody* ball = btRigidBody::upcast(object_.get());
  if (ball == nullptr || !desc_.sphere) return;
  // Bullet's own rolling friction is capped in a way that depends on mass. Friction hands 2/7 of this on to the centre.
  const btScalar spin = ball->getAngularVelocity().length();
  const btScalar lost = 3.5F * rolling_deceleration * seconds / *desc_.sphere;
  ball->setAngularVelocity(ball->getAngularVelocity() * (spin > lost ? 1 - lost / spin : 0));
}

}  // namespace knell::bullet
