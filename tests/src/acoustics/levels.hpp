#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <memory>
#include <numbers>
#include <utility>
#include <vector>

#include "knell/mesh.hpp"
#include "support/acoustic_rig.hpp"

/// Small levels for the acoustics tests.
namespace knell::test {

using Boxes = std::vector<MeshBox>;

inline float degrees_between(Vec3 a, Vec3 b) {
  return std::acos(std::clamp(dot(normalized(a), normalized(b)), -1.0F, 1.0F)) * 180 / std::numbers::pi_v<float>;
}

inline std::shared_ptr<MeshGeometry> level_of(MeshShape shape) {
  auto level = std::make_shared<MeshGeometry>();
  level->add(*MeshPiece::build(std::move(shape)));
  return level;
}
inline std::shared_ptr<MeshGeometry> solid_level(Boxes boxes) { return level_of({.boxes = std::move(boxes)}); }

inline MeshShape hollow(const Boxes& boxes) {
  MeshShape shape;
  for (const MeshBox& box : boxes) std::ranges::copy(box_triangles(box), std::back_inserter(shape.triangles));
  return shape;
}

inline Boxes operator+(Boxes a, const Boxes& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

/// A wall across the x axis, too large to find a way round.
inline MeshBox wall_at(float x, float thickness, Material material = Material::stone) {
  return {{x, -400, -400}, {x + thickness, 400, 400}, material};
}

inline MeshBox ground(Material material = Material::stone) { return {{-400, -1, -400}, {400, 0, 400}, material}; }

/// Six slabs 0.2 m thick round the air from `low` to `high`.
inline Boxes shell(Vec3 low, Vec3 high, Material material = Material::stone) {
  Boxes slabs;
  const Vec3 out{0.2F, 0.2F, 0.2F};
  for (float Vec3::* axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    slabs.insert(slabs.end(), 2, {low - out, high + out, material});
    slabs[slabs.size() - 2].max.*axis = low.*axis;
    slabs.back().min.*axis = high.*axis;
  }
  return slabs;
}

/// A partition at x from 0 to 0.2, from z = -`reach` to `reach`, with a door 0.9 m wide about `door_z`.
inline Boxes partition(float door_z, float reach, float height, Material material = Material::stone) {
  return {{{0, 0, -reach}, {0.2F, height, door_z - 0.45F}, material},
          {{0, 0, door_z + 0.45F}, {0.2F, height, reach}, material},
          {{0, 2.1F, door_z - 0.45F}, {0.2F, height, door_z + 0.45F}, material}};
}

/// Two stone rooms side by side, with a door between them at z = 2.
inline Boxes two_rooms() { return shell({-6, 0, -4}, {6, 3, 4}) + partition(2, 4, 3); }
inline const MeshBox door_leaf{{0.05F, 0, 1.5F}, {0.15F, 2.2F, 2.5F}, Material::stone};

/// A padded room to the west of x = 0 and a stone hall to the east, with a door between them at z = 2.
inline Boxes booth_and_hall() {
  Boxes booth = shell({-5, 0, -1}, {-0.2F, 3, 4}, Material::padding), hall = shell({0.2F, 0, -10}, {25, 10, 10});
  booth.erase(booth.begin() + 1);
  hall.erase(hall.begin());
  Boxes lining = partition(2, 4, 3, Material::padding);
  for (MeshBox& box : lining) box = {box.min - Vec3{0.2F, 0, 0}, box.max - Vec3{0.2F, 0, 0}, box.material};
  return booth + hall + partition(2, 10.2F, 10) + lining;
}

/// It runs from x = 0 to 300, through a field.
inline Boxes tunnel() {
  return {ground(), {{0, 0, -5}, {300, 6, -4.5F}}, {{0, 0, 4.5F}, {300, 6, 5}}, {{0, 5.5F, -5}, {300, 6, 5}}};
}

/// The triangles of `inner` that face a ray, as a physics engine that culls back faces reports them.
class FrontFacesOnly final : public Geometry {
 public:
  explicit FrontFacesOnly(std::shared_ptr<const Geometry> inner) : inner_(std::move(inner)) {}

  void cast(std::span<const Ray> rays, std::span<RayHit> hits) const override {
    for (std::size_t i = 0; i < rays.size(); ++i) {
      Ray ray = rays[i];
      for (float gone = 0;;) {
        inner_->cast({&ray, 1}, {&hits[i], 1});
        const float step = hits[i].distance + 1e-4F;
        hits[i].distance += gone;
        if (!hits[i] || dot(hits[i].normal, ray.direction) < 0) break;
        ray = {ray.origin + ray.direction * step, ray.direction, ray.length - step, ray.ignore};
        gone += step;
      }
    }
  }

 private:
  std::shared_ptr<const Geometry> inner_;
};

/// The same boxes as three kinds of host show them.
enum class Host { solids, two_sided_triangles, front_faces };
inline constexpr std::array all_hosts{Host::solids, Host::two_sided_triangles, Host::front_faces};

inline std::shared_ptr<const Geometry> level_on(Host host, const Boxes& boxes) {
  if (host == Host::solids) return solid_level(boxes);
  if (host == Host::two_sided_triangles) return level_of(hollow(boxes));
  return std::make_shared<FrontFacesOnly>(level_of(hollow(boxes)));
}

}  // namespace knell::test
