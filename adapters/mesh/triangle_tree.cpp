#include "triangle_tree.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <string>

#if KNELL_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace knell {
namespace {

/// Embree addresses at most 16 GiB of corners.
constexpr std::size_t most_triangles_a_piece = 400'000'000;

void intersect(RTCScene scene, RTCRayHit& query) {
#if KNELL_EMBREE_MAJOR >= 4
  rtcIntersect1(scene, &query);
#else
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcIntersect1(scene, &context, &query);
#endif
}

/// Null if Embree cannot run here.
RTCDevice shared_device() {
  // Each scene holds its own reference to the device, so it may outlive this one.
  static const std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device{rtcNewDevice(nullptr),
                                                                                rtcReleaseDevice};
  return device.get();
}

/// Embree keeps the first error of each thread until it is asked for.
Status embree_status(RTCDevice device) {
  const RTCError error = rtcGetDeviceError(device);
  if (error == RTC_ERROR_NONE) return {};
  if (error == RTC_ERROR_OUT_OF_MEMORY) return Error{"there is not enough memory for the triangles' tree"};
  return Error{"Embree could not build the triangles' tree (its error " + std::to_string(error) + ")"};
}

void attach_triangles(RTCDevice device, RTCScene scene, std::span<const MeshTriangle> triangles) {
  RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  if (geometry == nullptr) return;
  auto* corners = static_cast<Vec3*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                                             sizeof(Vec3), triangles.size() * 3));
  auto* indices = static_cast<std::uint32_t*>(rtcSetNewGeometryBuffer(
      geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(std::uint32_t) * 3, triangles.size()));
  if (corners != nullptr && indices != nullptr) {
    std::iota(indices, indices + triangles.size() * 3, 0U);
    for (const MeshTriangle& triangle : triangles) corners = std::ranges::copy(triangle.corners, corners).out;
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
  }
  rtcReleaseGeometry(geometry);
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
  query.hit.geomID = query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
  return query;
}

/// Embree's normal is as long as twice the triangle's area, which in a fine mesh or in large units is next to nothing.
Vec3 unit_normal(const RTCHit& hit, Vec3 fallback) {
  const Vec3 normal{hit.Ng_x, hit.Ng_y, hit.Ng_z};
  const float size = std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z);
  return normalized(normal / (size + 1e-35F), fallback);
}

}  // namespace

void TriangleTree::SceneRelease::operator()(RTCSceneTy* scene) const { rtcReleaseScene(scene); }

void TriangleTree::list_runs(std::span<const MeshTriangle> triangles) {
  for (std::uint32_t i = 0; i < triangles.size(); ++i) {
    if (i == 0 || triangles[i].material != runs_.back().material) runs_.push_back({i, triangles[i].material});
  }
}

Status TriangleTree::build(std::span<const MeshTriangle> triangles) {
  if (triangles.empty()) return {};
  if (triangles.size() > most_triangles_a_piece) return Error{"a piece may have at most 400 million triangles"};
  RTCDevice device = shared_device();
  if (device == nullptr) return Error{"Embree could not start"};
  list_runs(triangles);
  scene_.reset(rtcNewScene(device));
  if (scene_) {
    // Robust traversal lets no ray slip between two triangles that share an edge.
    rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST);
    attach_triangles(device, scene_.get(), triangles);
    rtcCommitScene(scene_.get());
  }
  return embree_status(device);
}

void TriangleTree::cast_in_scene(Ray& ray, RayHit& hit) const {
  RTCRayHit query = query_for(ray);
  intersect(scene_.get(), query);
  if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return;
  ray.length = query.ray.tfar;
  hit = {.distance = ray.length,
         .normal = unit_normal(query.hit, -ray.direction),
         .material = std::prev(std::ranges::upper_bound(runs_, query.hit.primID, {}, &Run::first))->material};
}

}  // namespace knell
