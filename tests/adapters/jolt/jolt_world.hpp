#pragma once

// Jolt.h must come before any other of its headers.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/PhysicsMaterial.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <vector>

#include "knell/jolt.hpp"
#include "src/physics/test_body.hpp"

namespace knell::test {

inline JPH::Vec3 jolt_vector(Vec3 vector) { return {vector.x, vector.y, vector.z}; }

/// Jolt's global state, for as long as this lives.
struct JoltLibrary {
  JoltLibrary() {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = &factory;
    JPH::RegisterTypes();
  }
  ~JoltLibrary() { JPH::UnregisterTypes(); }
  JPH::Factory factory;
};

/// A game's own Jolt world, with knell attached.
struct JoltWorld {
  explicit JoltWorld(Engine& engine, bool geometry = true, int workers = 0)
      : jobs(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, workers) {
    for (const JPH::ObjectLayer layer : {JPH::ObjectLayer{0}, JPH::ObjectLayer{1}}) {
      layers.MapObjectToBroadPhaseLayer(layer, JPH::BroadPhaseLayer(0));
    }
    system.Init(20480, 0, 1U << 18U, 1U << 17U, layers, any_broad_phase, any_pair);
    attach(engine, geometry);
  }

  void attach(Engine& engine, bool geometry) {
    audio.emplace(engine, system, JoltSettings{geometry, [](std::uint32_t layer) { return layer == 0; }});
    for (const auto& [body, material] : materials) audio->set_material(body, material);
  }

  /// Attaches again, as in a game that has a contact listener of its own.
  void attach_after(Engine& engine, bool geometry, JPH::ContactListener& own) {
    audio.reset();
    system.SetContactListener(&own);
    attach(engine, geometry);
  }

  BodyId add(const TestBody& desc) {
    if (desc.character) return add(desc, new JPH::CapsuleShape((desc.size.y - desc.size.x) / 2, desc.size.x / 2));
    if (desc.round) return add(desc, new JPH::SphereShape(desc.size.x / 2));
    return add(desc, new JPH::BoxShape(jolt_vector(desc.size / 2), 0.01F));
  }

  BodyId add(const TestBody& desc, const JPH::Shape* shape) {
    JPH::BodyCreationSettings body(shape, JPH::RVec3(jolt_vector(desc.centre)), JPH::Quat::sIdentity(),
                                   desc.density > 0 ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static,
                                   desc.on_second_layer ? 1 : 0);
    body.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    body.mMassPropertiesOverride.mMass = desc.mass();
    body.mLinearVelocity = jolt_vector(desc.velocity);
    body.mAngularVelocity = jolt_vector(desc.spin);
    body.mFriction = 0.5F;
    body.mLinearDamping = 0;
    body.mAngularDamping = desc.round ? 2.3F : 0;
    if (desc.character) body.mAllowedDOFs &= ~(JPH::EAllowedDOFs::RotationX | JPH::EAllowedDOFs::RotationZ);
    if (desc.fast) body.mMotionQuality = JPH::EMotionQuality::LinearCast;
    body.mIsSensor = desc.sensor;
    const JPH::BodyID id =
        bodies.emplace_back(system.GetBodyInterface().CreateAndAddBody(body, JPH::EActivation::Activate));
    if (desc.material) {
      materials.emplace_back(id, *desc.material);
      audio->set_material(id, *desc.material);
    }
    return JoltAudio::id_of(id);
  }

  /// A floor of two triangles: grass where x is more than z, and metal where it is less.
  void add_two_triangles() {
    const JPH::PhysicsMaterialList surfaces{new JPH::PhysicsMaterial, new JPH::PhysicsMaterial};
    const JPH::TriangleList triangles{{JPH::Float3(-9, 0, -9), JPH::Float3(9, 0, 9), JPH::Float3(9, 0, -9), 0},
                                      {JPH::Float3(-9, 0, -9), JPH::Float3(-9, 0, 9), JPH::Float3(9, 0, 9), 1}};
    add({.density = 0}, JPH::MeshShapeSettings(triangles, surfaces).Create().Get());
    audio->set_material(*surfaces[0], Material::grass);
    audio->set_material(*surfaces[1], Material::metal);
  }

  void remove(std::size_t body) { system.GetBodyInterface().RemoveBody(bodies[body]); }
  float height_of(std::size_t body) const {
    return static_cast<float>(system.GetBodyInterface().GetPosition(bodies[body]).GetY());
  }
  void place(std::size_t body, Vec3 centre) {
    system.GetBodyInterface().SetPosition(bodies[body], JPH::RVec3(jolt_vector(centre)), JPH::EActivation::Activate);
  }
  void set_velocity(std::size_t body, Vec3 velocity) {
    system.GetBodyInterface().SetLinearVelocity(bodies[body], jolt_vector(velocity));
  }
  void break_last() { audio->report_break(*system.GetBodyLockInterfaceNoLock().TryGetBody(bodies.back())); }
  void set_gravity(Vec3 gravity) {
    JPH::BodyInterface& world = system.GetBodyInterface();
    for (const JPH::BodyID& body : bodies) {
      if (world.IsAdded(body)) world.ActivateBody(body);
    }
    system.SetGravity(jolt_vector(gravity));
  }
  void step() { system.Update(1.0F / 60, 1, &scratch, &jobs); }

  JoltLibrary library;
  JPH::TempAllocatorImpl scratch{256U << 20U};
  JPH::JobSystemThreadPool jobs;
  JPH::BroadPhaseLayerInterfaceTable layers{2, 1};
  JPH::ObjectVsBroadPhaseLayerFilter any_broad_phase;
  JPH::ObjectLayerPairFilter any_pair;
  JPH::PhysicsSystem system;
  std::vector<JPH::BodyID> bodies;
  std::vector<std::pair<JPH::BodyID, Material>> materials;
  std::optional<JoltAudio> audio;
};

}  // namespace knell::test
