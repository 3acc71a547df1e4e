#pragma once

#include <QMatrix4x4>
#include <QOpenGLBuffer>
#include <QOpenGLFramebufferObject>
#include <QOpenGLFunctions>
#include <QOpenGLShaderProgram>
#include <optional>
#include <span>

#include "knell/listener.hpp"
#include "knell/mesh.hpp"

namespace knell::player {

inline QVector3D to_qt(Vec3 point) { return {point.x, point.y, point.z}; }

/// From the world to OpenGL's clip space, through the listener's eyes.
QMatrix4x4 camera_matrix(const Listener& listener, QSize screen);

/// Draws a level under a sky, with the sun's shadows. Its OpenGL context must be current throughout.
class LevelRenderer : private QOpenGLFunctions {
 public:
  explicit LevelRenderer(std::span<const MeshTriangle> fixed);

  /// Into the bound framebuffer, whose size is in device pixels.
  void draw(const Listener& listener, std::span<const MeshTriangle> moving, QSize size);

 private:
  struct Batch {
    QOpenGLBuffer buffer;
    int opaque = 0, all = 0;
    void fill(std::span<const MeshTriangle> triangles, bool patterned);
  };

  void cast_shadows(Vec3 centre);
  void draw_sky(const Listener& listener, QSize size);
  void draw_batch(QOpenGLShaderProgram& program, Batch& batch, bool opaque);

  QOpenGLShaderProgram sky_, shadow_, level_;
  QOpenGLFramebufferObject shadows_;
  std::optional<Vec3> shadow_centre_;
  QMatrix4x4 to_sun_;
  Batch fixed_, moving_;
};

}  // namespace knell::player
