#include "world.hpp"

#include <BulletSoftBody/btDeformableBodySolver.h>
#include <BulletSoftBody/btDeformableMultiBodyConstraintSolver.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <btBulletDynamicsCommon.h>

#include <utility>

#include "contact_mending.hpp"

namespace knell::bullet {
namespace {

btVector3 world_gravity() { return {0, -9.81F, 0}; }

/// The solver starts from each point's last impulse. After a hit that is far too much, and in taking it back the solver
/// leaves some friction behind, which spins the body.
void forget_hits(btPersistentManifold& manifold) {
  for (int index = 0; index < manifold.getNumContacts(); ++index) {
    btManifoldPoint& point = manifold.getContactPoint(index);
    if (point.getLifeTime() <= 2) point.m_appliedImpulse = 0;
  }
}

}  // namespace

/// Mends each step's contacts before the solver sees them.
class World::MendingDispatcher final : public btCollisionDispatcher {
 public:
  using btCollisionDispatcher::btCollisionDispatcher;

  void dispatchAllCollisionPairs(btOverlappingPairCache* pairs, const btDispatcherInfo& info,
                                 btDispatcher* dispatcher) override {
    btCollisionDispatcher::dispatchAllCollisionPairs(pairs, info, dispatcher);
    for (int index = 0; index < getNumManifolds(); ++index) {
      btPersistentManifold& manifold = *getManifoldByIndexInternal(index);
      smooth_seams(*world, manifold);
      add_touching_corners(manifold);
      forget_hits(manifold);
    }
  }

  const btCollisionWorld* world = nullptr;  ///< Set before the first step.
};

World::World(bool deformable, const BodyTable& table, ContactSink& sink)
    : configuration_(std::make_unique<btSoftBodyRigidBodyCollisionConfiguration>()),
      dispatcher_(std::make_unique<MendingDispatcher>(configuration_.get())),
      broadphase_(std::make_unique<btDbvtBroadphase>()) {
  if (deformable) {
    make_deformable();
  } else {
    solver_ = std::make_unique<btSequentialImpulseConstraintSolver>();
    world_ = std::make_unique<btDiscreteDynamicsWorld>(dispatcher_.get(), broadphase_.get(), solver_.get(),
                                                       configuration_.get());
  }
  dispatcher_->world = world_.get();
  world_->setGravity(world_gravity());
  world_->getSolverInfo().m_numIterations = 30;  // With the usual 10, a tall stack sways until it falls.
  world_->setForceUpdateAllAabbs(false);
  world_->getDispatchInfo().m_allowedCcdPenetration = 0;  // The default is thicker than a pane.
  world_->getDispatchInfo().m_deterministicOverlappingPairs = true;
  reader_ = std::make_unique<ContactReader>(*world_, table, sink);
}

World::~World() = default;

void World::make_deformable() {
  dispatcher_->registerCollisionCreateFunc(SOFTBODY_SHAPE_PROXYTYPE, CONVEX_HULL_SHAPE_PROXYTYPE, &flush_prisms_);
  soft_solver_ = std::make_unique<btDeformableBodySolver>();
  auto solver = std::make_unique<btDeformableMultiBodyConstraintSolver>();
  solver->setDeformableSolver(soft_solver_.get());
  world_ = std::make_unique<btDeformableMultiBodyDynamicsWorld>(dispatcher_.get(), broadphase_.get(), solver.get(),
                                                                configuration_.get(), soft_solver_.get());
  solver_ = std::move(solver);
  soft_gravity_ = std::make_unique<btDeformableGravityForce>(world_gravity());
  // Bullet shares one force of each kind among all soft bodies, so this has a unit stiffness that each body scales.
  elasticity_ = std::make_unique<btDeformableNeoHookeanForce>(1.0F / 3, 1.0F / 3, 0.01F);
  deformable().setImplicit(false);
  deformable().setUseProjection(true);
  soft_info().m_gravity = world_gravity();
  soft_info().m_sparsesdf.setDefaultVoxelsz(0.05F);
  world_->getSolverInfo().m_deformable_erp = 0.3F;
}

void World::add(btCollisionObject& body) {
  if (btSoftBody* soft = btSoftBody::upcast(&body)) {
    deformable().addSoftBody(soft);
    deformable().addForce(soft, soft_gravity_.get());
    deformable().addForce(soft, elasticity_.get());
  } else {
    world_->addRigidBody(btRigidBody::upcast(&body));
  }
  bodies_changed_ = true;
}

void World::remove(btCollisionObject& body) {
  world_->removeCollisionObject(&body);
  // Distance fields are cached by a shape's address, and a new shape may get one that this frees.
  if (is_deformable()) soft_info().m_sparsesdf.Reset();
  bodies_changed_ = true;  // Another has taken its index.
}

void World::step(double seconds) {
  if (std::exchange(bodies_changed_, false)) reader_->note_velocities();
  world_->stepSimulation(static_cast<btScalar>(seconds), 0);
  if (is_deformable()) soft_info().m_sparsesdf.GarbageCollect();
}

}  // namespace knell::bullet
