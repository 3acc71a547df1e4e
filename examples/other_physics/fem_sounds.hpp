#pragma once

// How to feed knell from a physics engine that has no adapter. The reports here have the shape of AMD FEMFX's; any
// other engine's differ only in their names.

#include <knell/physics.hpp>
#include <map>

/// `Scene` is the game's own view of its solver. In FEMFX:
/// - `contacts()` and `fractures()` are the buffers of `FmGetSceneCollisionReportRef` and
///   `FmGetSceneFractureReportRef`.
/// - `position()` is `FmGetInterpolatedPosition`, and `velocity_before()` puts the same weights on vertex velocities
///   that were saved before the step.
/// - `centre()` is `FmGetCenterOfMass`, `velocity()` its change in the step, and `lowest()` is `FmGetMinPosition`.
/// - `objects()` and `body()` are the game's own list; `guess_material()` helps with a material.
template <class Scene>
class FemSounds {
 public:
  /// Call after each step of the solver.
  void report(const Scene& scene, knell::Physics& physics) {
    for (const auto& contact : scene.contacts()) {
      // The solver has already stopped them, so the velocities are those from before the step.
      const knell::Vec3 a = scene.velocity_before(contact.objectIdA, contact.tetIdA, contact.posBaryA);
      const knell::Vec3 b = scene.velocity_before(contact.objectIdB, contact.tetIdB, contact.posBaryB);
      physics.report(knell::Contact{.a = scene.body(contact.objectIdA),
                                    .b = scene.body(contact.objectIdB),
                                    .point = scene.position(contact.objectIdA, contact.tetIdA, contact.posBaryA),
                                    .normal = {contact.normal.x, contact.normal.y, contact.normal.z},
                                    .velocity = a - b});
    }
    for (const auto& fracture : scene.fractures()) {
      physics.report(knell::Break{.body = scene.body(fracture.objectId),
                                  .position = scene.centre(fracture.objectId),
                                  .pieces = static_cast<int>(fracture.numFractureFaces / 4)});
    }
    // For a floor that makes no reports.
    for (const unsigned id : scene.objects()) {
      const auto landing = landings_[id].step(scene.body(id), scene.centre(id), scene.velocity(id), scene.lowest(id));
      if (landing) physics.report(*landing);
    }
  }

 private:
  std::map<unsigned, knell::LandingDetector> landings_;
};
