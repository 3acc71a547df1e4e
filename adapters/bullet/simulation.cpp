#include "knell/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "body.hpp"
#include "knell/body_traits.hpp"
#include "knell/engine.hpp"
#include "knell/physics.hpp"
#include "obstacle.hpp"
#include "vectors.hpp"

namespace knell {
namespace {

constexpr double longest_simulated_seconds = 0.25;  // A longer step is a stall, and the world waits for it.
constexpr double rest_after_seconds = 0.3;
constexpr float resting_speed = 0.12F;
constexpr float fallen_out_metres = 20;

std::optional<btTransform> bullet_transform(Vec3 offset, Quaternion rotation) {
  const btQuaternion turn(rotation[0], rotation[1], rotation[2], rotation[3]);
  if (!(length(offset) < 1e6F && turn.length2() > 1e-12F && turn.length2() < 1e12F)) return std::nullopt;
  return btTransform(turn.normalized(), bullet::to_bullet(offset));
}

}  // namespace

struct Simulation::Parts final : bullet::ContactSink {
  explicit Parts(Engine& owner) : engine(owner) { make_world(false); }

  void make_world(bool deformable) {
    for_each_object([&](btCollisionObject& object) { world->remove(object); });
    world = std::make_unique<bullet::World>(deformable, table, *this);
    for_each_object([&](btCollisionObject& object) { world->add(object); });
    watched.clear();
    for (std::size_t body = 0; body < bodies.size(); ++body) watch(body);
  }

  template <class Visit>
  void for_each_object(Visit visit) {
    for (bullet::Obstacle& obstacle : obstacles) visit(obstacle.body());
    for (bullet::Body& body : bodies) {
      if (body.object() != nullptr) visit(*body.object());
    }
  }

  std::size_t add_last_obstacle(Material material) {
    table.set_material(obstacles.back().body(), material);
    world->add(obstacles.back().body());
    floor = std::min(floor.value_or(obstacles.back().lowest()), obstacles.back().lowest());
    return obstacles.size() - 1;
  }

  void watch(std::size_t index) {
    const bullet::Body& body = bodies[index];
    if (body.object() != nullptr && (body.desc().breaks || body.desc().sphere))
      watched[bullet::id_of(*body.object())] = index;
  }

  void spawn(std::size_t index, const btTransform& place, bool launched) {
    despawn(index);
    bullet::Body& body = bodies[index];
    body.spawn(place, launched, *world);
    table.set_material(*body.object(), body.desc().material, body.desc().solid);
    world->add(*body.object());
    watch(index);
    quiet_seconds = 0;
  }

  void despawn(std::size_t index) {
    btCollisionObject* object = bodies[index].object();
    if (object == nullptr) return;
    watched.erase(bullet::id_of(*object));
    table.forget(*object);
    world->remove(*object);
    bodies[index].despawn();
    disturbed = true;
  }

  // Even a contact that is not heard may break a body or slow a ball.
  bool wants(const Contact& contact) const override { return !watched.empty() || engine.physics().wants(contact); }

  void report(const Contact& found) override {
    Contact contact = found;
    carry_on(contact, seconds_to_come);
    engine.physics().report(contact);
    const float speed = -dot(contact.velocity, contact.normal);
    touch(contact.a, contact.point + contact.normal * 0.03F, speed);
    touch(contact.b, contact.point - contact.normal * 0.03F, speed);
  }

  void touch(const ContactBody& side, Vec3 point, float speed) {
    const auto found = watched.find(side.id);
    if (found == watched.end()) return;
    touched.push_back(found->second);
    const std::optional<float> breaks = bodies[found->second].desc().breaks;
    if (!breaks || speed <= *breaks) return;
    engine.physics().report(Break{.body = side, .position = point, .speed = speed, .pieces = 12});
    shattered.push_back(found->second);
  }

  void substep(int steps_left, float seconds) {
    for (bullet::Obstacle& obstacle : obstacles) {
      if (!obstacle.advance(steps_left, seconds)) continue;
      world->moved(obstacle.body());
      floor = std::min(*floor, obstacle.lowest());
      disturbed = true;
    }
    // What slept on something that has moved or gone must fall.
    if (std::exchange(disturbed, false)) for_each_object([](btCollisionObject& object) { object.activate(); });
    seconds_to_come = static_cast<float>(steps_left - 1) * seconds;
    world->step(seconds);
    std::ranges::sort(touched);
    touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
    for (const std::size_t body : touched) bodies[body].resist_rolling(seconds);
    for (const std::size_t body : shattered) despawn(body);
    touched.clear();
    shattered.clear();
  }

  bool is_quiet(const bullet::Body& body) const {
    return body.object() == nullptr || body.speed() < resting_speed ||
           body.pose().position.y < floor.value_or(0) - fallen_out_metres;
  }

  Engine& engine;
  bullet::BodyTable table{Space{}};
  std::deque<bullet::Obstacle> obstacles;
  std::deque<bullet::Body> bodies;
  std::unique_ptr<bullet::World> world;
  std::unordered_map<BodyId, std::size_t> watched;  ///< The bodies that break or roll.
  std::vector<std::size_t> touched, shattered;
  std::optional<float> floor;  ///< The lowest point of any obstacle.
  double quiet_seconds = rest_after_seconds;
  float seconds_to_come = 0;  ///< Of the step, after this substep.
  bool disturbed = false;
};

Simulation::Simulation(Engine& engine) : parts_(std::make_unique<Parts>(engine)) {}

Simulation::~Simulation() {
  // A soft body frees memory that its world holds, so the bodies go first.
  for (std::size_t body = parts_->bodies.size(); body-- > 0;) parts_->despawn(body);
}

std::size_t Simulation::add_box(Vec3 min, Vec3 max, Material material) {
  if (!is_finite(max - min)) min = max = {};
  parts_->obstacles.emplace_back(min, max, parts_->engine.materials()[material]);
  return parts_->add_last_obstacle(material);
}

Result<std::size_t> Simulation::add_mesh(std::span<const MeshTriangle> triangles) {
  if (triangles.empty()) return Error{"a mesh needs a triangle"};
  std::vector<Material> materials;
  for (const MeshTriangle& triangle : triangles) {
    if (!std::ranges::all_of(triangle.corners, is_finite)) return Error{"a mesh's vertex is not finite"};
    materials.push_back(triangle.material);
  }
  const Material first = materials.front();
  bullet::Obstacle& mesh = parts_->obstacles.emplace_back(triangles, parts_->engine.materials()[first]);
  parts_->table.set_materials(mesh.body(), std::move(materials), 0);
  return parts_->add_last_obstacle(first);
}

void Simulation::move_obstacle(std::size_t obstacle, Vec3 offset, Quaternion rotation) {
  const auto transform = bullet_transform(offset, rotation);
  if (transform && obstacle < parts_->obstacles.size()) parts_->obstacles[obstacle].set_target(*transform);
}

Result<std::size_t> Simulation::add_body(const BodyDesc& body) {
  if (const Status status = bullet::check_body(body); !status) return status.error();
  auto& bodies = parts_->bodies;
  if (bodies.size() == max_bodies) return Error{"there are more than " + std::to_string(max_bodies) + " bodies"};
  if (body.soft) {
    const auto soft = std::ranges::count_if(bodies, [](const bullet::Body& each) { return each.desc().soft; });
    if (soft == max_soft_bodies) return Error{"there are more than " + std::to_string(soft) + " soft bodies"};
    if (!parts_->world->is_deformable()) parts_->make_world(true);
  }
  bodies.emplace_back(body, parts_->engine.materials()[body.material]);
  reset_body(bodies.size() - 1);
  return bodies.size() - 1;
}

BodyPose Simulation::pose(std::size_t body) const {
  return body < parts_->bodies.size() ? parts_->bodies[body].pose() : BodyPose{.broken = true};
}

void Simulation::place_body(std::size_t body, Vec3 position) {
  if (pose(body).broken || !(length(position) < 1e6F)) return;
  parts_->spawn(body, btTransform(parts_->bodies[body].place().getBasis(), bullet::to_bullet(position)), false);
}

void Simulation::turn_body(std::size_t body, Quaternion rotation) {
  const BodyPose now = pose(body);
  if (const auto place = bullet_transform(now.position, rotation); place && !now.broken)
    parts_->spawn(body, *place, false);
}

void Simulation::remove_body(std::size_t body) {
  if (body < parts_->bodies.size()) parts_->despawn(body);
}

void Simulation::reset_body(std::size_t body) {
  if (body >= parts_->bodies.size()) return;
  parts_->spawn(body, *bullet_transform(parts_->bodies[body].desc().position, {0, 0, 0, 1}), true);
}

void Simulation::step(double seconds) {
  if (!(seconds > 1e-6)) return;
  seconds = std::min(seconds, longest_simulated_seconds);
  const int steps = std::max(static_cast<int>(std::ceil(seconds / parts_->world->longest_step() - 0.05)), 1);
  for (int left = steps; left > 0; --left) parts_->substep(left, static_cast<float>(seconds / steps));
  for (std::size_t body = 0; body < parts_->bodies.size(); ++body) {
    // A soft body that is crushed hard enough bursts the solver.
    if (parts_->bodies[body].desc().soft && !is_finite(pose(body).position)) parts_->despawn(body);
  }
  const bool quiet =
      std::ranges::all_of(parts_->bodies, [&](const bullet::Body& body) { return parts_->is_quiet(body); });
  parts_->quiet_seconds = quiet ? parts_->quiet_seconds + seconds : 0;
}

bool Simulation::at_rest() const { return parts_->quiet_seconds >= rest_after_seconds; }

}  // namespace knell
