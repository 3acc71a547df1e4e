#include "embree_scene.hpp"

#include <cstdint>
#include <numeric>
#include <utility>

#if KNELL_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace knell::embree {
namespace {

constexpr std::size_t most_items_without_tree = 4;

#if KNELL_EMBREE_MAJOR >= 4
using QueryContext = RTCRayQueryContext;
void intersect(RTCScene scene, QueryContext& context, RTCRayHit& query) {
  rtcInitRayQueryContext(&context);
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.context = &context;
  rtcIntersect1(scene, &query, &arguments);
}
#else
using QueryContext = RTCIntersectContext;
void intersect(RTCScene scene, QueryContext& context, RTCRayHit& query) {
  rtcInitIntersectContext(&context);
  rtcIntersect1(scene, &context, &query);
}
#endif

RTCDevice device_for(BoundsTree::Use use) {
  using Device = std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)>;
  // Each scene holds its own reference to its device, so it may outlive these.
  static const Device fixed{rtcNewDevice(nullptr), rtcReleaseDevice};
  static const Device changing{rtcNewDevice(nullptr), rtcReleaseDevice};
  return use == BoundsTree::Use::fixed ? fixed.get() : changing.get();
}

/// Takes over the geometry. Null on failure.
Scene scene_of(RTCDevice device, RTCGeometry geometry, RTCSceneFlags flags, RTCBuildQuality quality) {
  Scene scene{rtcNewScene(device)};
  rtcSetSceneFlags(scene.get(), flags);
  rtcSetSceneBuildQuality(scene.get(), quality);
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene.get(), geometry);
  rtcReleaseGeometry(geometry);
  rtcCommitScene(scene.get());
  if (rtcGetDeviceError(device) != RTC_ERROR_NONE) scene.reset();
  return scene;
}

RTCRayHit query_for(const Ray& ray) {
  RTCRayHit query{};
  query.ray.org_x = ray.origin.x;
  query.ray.org_y = ray.origin.y;
  query.ray.org_z = ray.origin.z;
  query.ray.dir_x = ray.direction.x;
  query.ray.dir_y = ray.direction.y;
  query.ray.dir_z = ray.direction.z;
  query.ray.tfar = ray.length;
  query.ray.mask = ~0U;
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  return query;
}

/// Embree hands the context to its callbacks, and with it whatever follows.
struct Traversal {
  QueryContext context;
  Ray* ray;
  RayHit* hit;
  BoundsTree::Visit visit;
  const void* items;
};

void write_item_bounds(const RTCBoundsFunctionArguments* arguments) {
  const MeshBox& box = static_cast<const MeshBox*>(arguments->geometryUserPtr)[arguments->primID];
  *arguments->bounds_o = {box.min.x, box.min.y, box.min.z, 0, box.max.x, box.max.y, box.max.z, 0};
}

void visit_item(const RTCIntersectFunctionNArguments* arguments) {
  const auto* traversal = reinterpret_cast<const Traversal*>(arguments->context);
  traversal->visit(traversal->items, arguments->primID, *traversal->ray, *traversal->hit);
  RTCRayN_tfar(RTCRayHitN_RayN(arguments->rayhit, 1), 1, 0) = traversal->ray->length;
}

}  // namespace

void SceneRelease::operator()(RTCSceneTy* scene) const { rtcReleaseScene(scene); }

bool TriangleTree::build(std::span<const MeshTriangle> triangles) {
  if (triangles.empty()) return true;
  RTCDevice device = device_for(BoundsTree::Use::fixed);
  if (device == nullptr) return false;
  RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  auto* corners = static_cast<Vec3*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                                             sizeof(Vec3), triangles.size() * 3));
  auto* indices = static_cast<std::uint32_t*>(rtcSetNewGeometryBuffer(
      geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(std::uint32_t) * 3, triangles.size()));
  if (corners != nullptr && indices != nullptr) {
    std::iota(indices, indices + triangles.size() * 3, 0U);
    materials_.reserve(triangles.size());
    for (const MeshTriangle& triangle : triangles) {
      for (const Vec3 corner : triangle.corners) *corners++ = corner;
      materials_.push_back(triangle.material);
    }
  }
  // Robust traversal lets no ray slip between two triangles that share an edge.
  scene_ = scene_of(device, geometry, RTC_SCENE_FLAG_ROBUST, RTC_BUILD_QUALITY_MEDIUM);
  return scene_ != nullptr;
}

void TriangleTree::cast(Ray& ray, RayHit& hit) const {
  if (!scene_) return;
  QueryContext context;
  RTCRayHit query = query_for(ray);
  intersect(scene_.get(), context, query);
  if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return;
  ray.length = query.ray.tfar;
  hit = {.distance = ray.length,
         .normal = normalized({query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z}, -ray.direction),
         .material = materials_[query.hit.primID]};
}

void BoundsTree::build(std::vector<MeshBox> bounds, Use use) {
  scene_.reset();
  bounds_ = std::move(bounds);
  RTCDevice device = bounds_.size() > most_items_without_tree ? device_for(use) : nullptr;
  if (device == nullptr) return;
  RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
  rtcSetGeometryUserPrimitiveCount(geometry, static_cast<unsigned>(bounds_.size()));
  rtcSetGeometryUserData(geometry, bounds_.data());
  rtcSetGeometryBoundsFunction(geometry, write_item_bounds, nullptr);
  rtcSetGeometryIntersectFunction(geometry, visit_item);
  scene_ = scene_of(device, geometry, RTC_SCENE_FLAG_NONE, RTC_BUILD_QUALITY_MEDIUM);
}

void BoundsTree::traverse(Ray& ray, RayHit& hit, Visit visit, const void* items) const {
  Traversal traversal{{}, &ray, &hit, visit, items};
  RTCRayHit query = query_for(ray);
  intersect(scene_.get(), traversal.context, query);
}

}  // namespace knell::embree
