#pragma once

#include <btBulletDynamicsCommon.h>

#include <memory>
#include <vector>

#include "knell/bullet.hpp"
#include "src/physics/test_body.hpp"

namespace knell::test {

inline btVector3 bullet_vector(Vec3 vector) { return {vector.x, vector.y, vector.z}; }

/// A game's own Bullet world, with knell attached.
struct BulletWorld {
  static constexpr int second_layer = 1 << 8;

  explicit BulletWorld(Engine& engine, bool geometry = true) { attach(engine, geometry); }

  void attach(Engine& engine, bool geometry) {
    audio.emplace(engine, world, BulletSettings{.geometry = geometry, .ray_layers = ~second_layer});
    for (const auto& [body, material] : materials) audio->set_material(*body, material);
  }

  BodyId add(const TestBody& desc) {
    if (desc.character) return add(desc, std::make_unique<btCapsuleShape>(desc.size.x / 2, desc.size.y - desc.size.x));
    if (desc.round) return add(desc, std::make_unique<btSphereShape>(desc.size.x / 2));
    return add(desc, std::make_unique<btBoxShape>(bullet_vector(desc.size / 2)));
  }

  BodyId add(const TestBody& desc, std::unique_ptr<btCollisionShape> shape) {
    btVector3 inertia(0, 0, 0);
    if (desc.density > 0) shape->calculateLocalInertia(desc.mass(), inertia);
    btRigidBody& body = *bodies.emplace_back(std::make_unique<btRigidBody>(desc.mass(), nullptr, shape.get(), inertia));
    shapes.push_back(std::move(shape));
    body.setCenterOfMassTransform(btTransform(btQuaternion::getIdentity(), bullet_vector(desc.centre)));
    body.setLinearVelocity(bullet_vector(desc.velocity));
    body.setAngularVelocity(bullet_vector(desc.spin));
    body.setFriction(0.7F);
    if (desc.round) body.setDamping(0, 0.9F);
    if (desc.character) body.setAngularFactor({0, 1, 0});
    body.setCcdMotionThreshold(desc.fast ? desc.size.x / 2 : 0);
    body.setCcdSweptSphereRadius(0.4F * desc.size.x);
    if (desc.sensor) body.setCollisionFlags(body.getCollisionFlags() | btCollisionObject::CF_NO_CONTACT_RESPONSE);
    if (desc.on_second_layer) {
      world.addRigidBody(&body, second_layer, -1);
    } else {
      world.addRigidBody(&body);
    }
    if (desc.material) {
      materials.emplace_back(&body, *desc.material);
      audio->set_material(body, *desc.material);
    }
    return BulletAudio::id_of(body);
  }

  /// A floor of two triangles: grass where x is more than z, and metal where it is less.
  void add_two_triangles() {
    mesh.addTriangle({-9, 0, -9}, {9, 0, 9}, {9, 0, -9});
    mesh.addTriangle({-9, 0, -9}, {-9, 0, 9}, {9, 0, 9});
    add({.density = 0}, std::make_unique<btBvhTriangleMeshShape>(&mesh, true));
    audio->set_materials(*bodies.back(), {Material::grass, Material::metal});
  }

  void remove(std::size_t body) { world.removeRigidBody(bodies[body].get()); }
  float height_of(std::size_t body) const { return static_cast<float>(bodies[body]->getCenterOfMassPosition().y()); }
  void place(std::size_t body, Vec3 centre) {
    bodies[body]->setCenterOfMassTransform(btTransform(btQuaternion::getIdentity(), bullet_vector(centre)));
  }
  void set_velocity(std::size_t body, Vec3 velocity) { bodies[body]->setLinearVelocity(bullet_vector(velocity)); }
  void break_last() { audio->report_break(*bodies.back()); }
  void set_gravity(Vec3 gravity) {
    for (const auto& body : bodies) body->activate();
    world.setGravity(bullet_vector(gravity));
  }
  void step() { world.stepSimulation(1.0F / 60, 0); }

  btTriangleMesh mesh;
  std::vector<std::unique_ptr<btCollisionShape>> shapes;
  std::vector<std::unique_ptr<btRigidBody>> bodies;
  std::vector<std::pair<const btRigidBody*, Material>> materials;
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
  std::optional<BulletAudio> audio;
};

}  // namespace knell::test
