#include "convert.hpp"

namespace knell::c_api {

void pair_fields(knell_ray& c, Ray& own, const auto& both) {
  both(c.origin, own.origin);
  both(c.direction, own.direction);
  both(c.length, own.length);
  both(c.ignore, own.ignore);
}

void pair_fields(knell_ray_hit& c, RayHit& own, const auto& both) {
  both(c.distance, own.distance);
  both(c.normal, own.normal);
  both(c.material, own.material);
  both(c.body, own.body);
}

namespace {

class CallbackGeometry final : public Geometry {
 public:
  CallbackGeometry(knell_cast_fn callback, knell_release_fn release, void* user)
      : callback_(callback), user_(release, user) {}

  void cast(std::span<const Ray> rays, std::span<RayHit> hits) const override {
    for (std::size_t done = 0; done < rays.size(); done += batch)
      cast_batch(rays.subspan(done, std::min(batch, rays.size() - done)), hits.subspan(done));
  }

 private:
  static constexpr std::size_t batch = 128;

  void cast_batch(std::span<const Ray> rays, std::span<RayHit> hits) const {
    if (rays.empty()) return;
    // Not zeroed, since most batches are of one ray.
    std::array<knell_ray, batch> c_rays;
    std::array<knell_ray_hit, batch> c_hits;
    for (std::size_t i = 0; i < rays.size(); ++i) {
      c_rays[i] = to_c<knell_ray>(rays[i]);
      c_hits[i] = to_c<knell_ray_hit>(RayHit{});
    }
    callback_(user_.get(), c_rays.data(), c_hits.data(), rays.size());
    for (std::size_t i = 0; i < rays.size(); ++i) {
      // Nothing can be refused in the middle of an update, so a material that cannot be is the default one.
      knell_material& material = c_hits[i].material;
      if (material < 0 || material > range_of(Material{}).last) material = KNELL_MATERIAL_DEFAULT;
      hits[i] = from_c<RayHit>(c_hits[i]);
    }
  }

  knell_cast_fn callback_;
  UserData user_;
};

}  // namespace
}  // namespace knell::c_api

knell_result knell_set_geometry_callback(knell_engine* engine, knell_cast_fn cast, knell_release_fn release,
                                         void* user) {
  return api::guard(__func__, [&] {
    api::use(engine).set_geometry(cast != nullptr ? std::make_shared<api::CallbackGeometry>(cast, release, user)
                                                  : nullptr);
  });
}
