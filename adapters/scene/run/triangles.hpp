#pragma once

#include <vector>

#include "knell/scene.hpp"

/// A scene's things as triangles, for drawing.
namespace knell::scene_run {

/// Of its geometry.
std::size_t count_triangles(const Scene& scene);
void add_triangles(const ScenePiece& piece, const Placement& placement, std::vector<MeshTriangle>& triangles);
void add_body_triangles(const BodyDesc& desc, const BodyPose& pose, std::vector<MeshTriangle>& triangles);

}  // namespace knell::scene_run
