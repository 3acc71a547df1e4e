#include <algorithm>

#include "reading.hpp"

namespace knell::scene_file {
namespace {

constexpr float smallest_body = 0.001F, largest_body = 1000;  // Metres.

void read_body_shape(JsonObject& keys, BodyDesc& desc) {
  const JsonValue box = keys["box"];
  const bool is_box = box.read(desc.box);
  const auto [least, most] = std::minmax({desc.box.x, desc.box.y, desc.box.z});
  if (least < smallest_body || most > largest_body) box.fail("each side must be from 0.001 to 1000");
  if (keys["sphere"].read(desc.sphere, smallest_body, largest_body) == is_box)
    keys.fail(R"(give either a "box" or a "sphere")");
}

SceneBody read_body(JsonObject& keys, Reading& reading) {
  SceneBody body;
  read_name(keys["name"], reading, {SceneTarget::Kind::body, reading.scene.bodies.size()}, body.name);
  read_body_shape(keys, body.desc);
  read_point(keys["position"], body.desc.position);
  read_point(keys["velocity"], body.desc.velocity);
  read_point(keys["spin"], body.desc.spin);
  keys["mass"].read(body.desc.mass, 0.001F, 1e7F);
  keys["solid"].read(body.desc.solid);
  keys["soft"].read(body.desc.soft);
  keys["breaks"].read(body.desc.breaks, 0.0F, max_scene_distance);
  if (!read_material(keys["material"], reading.scene.materials, body.desc.material) && body.desc.soft)
    body.desc.material = Material::rubber;
  read_start(keys["start"], body.start);
  return body;
}

SceneWalker read_walker(JsonObject& keys, Reading& reading) {
  SceneWalker walker;
  read_name(keys["name"], reading, {SceneTarget::Kind::walker, reading.scene.walkers.size()}, walker.name);
  const JsonValue route = keys.require("route");
  for (const JsonValue& point : route.items(max_scene_items)) read_point(point, walker.route.emplace_back());
  const auto is_elsewhere = [&](Vec3 point) { return distance(point, walker.route[0]) > 0.001F; };
  if (route && std::ranges::none_of(walker.route, is_elsewhere)) route.fail("needs at least two different points");
  keys["speed"].read(walker.speed, 0.01F, 100);
  keys["stride"].read(walker.stride, 0.05F, 100);
  keys["strength"].read(walker.strength, 0, 1);
  keys["shoe"].read_word(walker.shoe, shoe_names);
  keys["weight"].read(walker.weight, 1, 1000);
  keys["loop"].read(walker.loop);
  if (Material ground{}; read_material(keys["ground"], reading.scene.materials, ground)) walker.ground = ground;
  read_start(keys["start"], walker.start);
  return walker;
}

}  // namespace

void read_bodies(const JsonValue& value, Reading& reading) {
  std::vector<SceneBody>& bodies = reading.scene.bodies;
  for (const JsonValue& item : value.items(Simulation::max_bodies))
    item.read_object([&](JsonObject& keys) { bodies.push_back(read_body(keys, reading)); });
  const auto soft = std::ranges::count_if(bodies, [](const SceneBody& body) { return body.desc.soft; });
  if (static_cast<std::size_t>(soft) > Simulation::max_soft_bodies)
    value.fail("at most " + std::to_string(Simulation::max_soft_bodies) + " may be soft");
}

void read_walkers(const JsonValue& value, Reading& reading) {
  for (const JsonValue& item : value.items(max_scene_walkers))
    item.read_object([&](JsonObject& keys) { reading.scene.walkers.push_back(read_walker(keys, reading)); });
}

}  // namespace knell::scene_file
