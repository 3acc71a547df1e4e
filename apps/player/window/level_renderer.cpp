#include "window/level_renderer.hpp"

#include <QOpenGLContext>
#include <array>
#include <cstddef>

#include "window/level_mesh.hpp"
#include "window/shaders.hpp"

namespace knell::player {
namespace {

constexpr int shadow_texels = 2048;
constexpr float shadow_reach = 48;  // Metres round the player. Shadows are cast again when they walk a quarter of it.
constexpr QVector3D towards_sun{-0.72F, 0.6F, 0.349F};
constexpr QVector3D haze_colour{0.8F, 0.82F, 0.84F};

struct VertexAttribute {
  const char* name;
  int offset, size;
};
constexpr std::array vertex_attributes{VertexAttribute{"position", offsetof(LevelVertex, position), 3},
                                       VertexAttribute{"normal", offsetof(LevelVertex, normal), 3},
                                       VertexAttribute{"colour", offsetof(LevelVertex, colour), 4},
                                       VertexAttribute{"pattern", offsetof(LevelVertex, pattern), 4},
                                       VertexAttribute{"creases", offsetof(LevelVertex, creases), 3}};

// Qt logs the reason if it fails.
void link_program(QOpenGLShaderProgram& program, const char* vertex, const char* fragment) {
  program.addShaderFromSourceCode(QOpenGLShader::Vertex, vertex);
  program.addShaderFromSourceCode(QOpenGLShader::Fragment, fragment);
  for (int i = 0; const VertexAttribute& attribute : vertex_attributes)
    program.bindAttributeLocation(attribute.name, i++);
  program.link();
}

}  // namespace

QMatrix4x4 camera_matrix(const Listener& listener, QSize screen) {
  QMatrix4x4 matrix;
  matrix.perspective(72, static_cast<float>(screen.width()) / static_cast<float>(screen.height()), 0.1F, 800);
  matrix.lookAt(to_qt(listener.position), to_qt(listener.position + *listener.forward), to_qt(*listener.up));
  return matrix;
}

void LevelRenderer::Batch::fill(std::span<const MeshTriangle> triangles, bool patterned) {
  const LevelMesh mesh = level_mesh(triangles, patterned);
  opaque = mesh.opaque;
  all = static_cast<int>(mesh.vertices.size());
  buffer.create();
  buffer.bind();
  buffer.allocate(mesh.vertices.data(), all * static_cast<int>(sizeof(LevelVertex)));
  buffer.release();
}

LevelRenderer::LevelRenderer(std::span<const MeshTriangle> fixed)
    : shadows_(shadow_texels, shadow_texels, QOpenGLFramebufferObject::Depth) {
  initializeOpenGLFunctions();
  link_program(sky_, shaders::sky_vertex, shaders::sky_fragment);
  link_program(shadow_, shaders::shadow_vertex, shaders::shadow_fragment);
  link_program(level_, shaders::level_vertex, shaders::level_fragment);
  fixed_.fill(fixed, true);
}

void LevelRenderer::draw_batch(QOpenGLShaderProgram& program, Batch& batch, bool opaque) {
  batch.buffer.bind();
  for (int i = 0; const VertexAttribute& attribute : vertex_attributes) {
    program.enableAttributeArray(i);
    program.setAttributeBuffer(i++, GL_FLOAT, attribute.offset, attribute.size, sizeof(LevelVertex));
  }
  glDrawArrays(GL_TRIANGLES, opaque ? 0 : batch.opaque, opaque ? batch.opaque : batch.all - batch.opaque);
  for (int i = 0; i < std::ssize(vertex_attributes); ++i) program.disableAttributeArray(i);
  batch.buffer.release();
}

void LevelRenderer::cast_shadows(Vec3 centre) {
  shadow_centre_ = centre;
  to_sun_.setToIdentity();
  to_sun_.ortho(-shadow_reach, shadow_reach, -shadow_reach, shadow_reach, -3 * shadow_reach, 3 * shadow_reach);
  to_sun_.lookAt(to_qt(centre), to_qt(centre) - towards_sun, {0, 1, 0});
  shadows_.bind();
  glViewport(0, 0, shadow_texels, shadow_texels);
  glClearColor(1, 1, 1, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  shadow_.bind();
  shadow_.setUniformValue("to_sun", to_sun_);
  draw_batch(shadow_, fixed_, true);
  shadows_.release();
}

void LevelRenderer::draw_sky(const Listener& listener, QSize size) {
  constexpr std::array<float, 6> whole_screen{-1, -1, 3, -1, -1, 3};
  sky_.bind();
  sky_.setUniformValue("to_world", camera_matrix({.forward = listener.forward, .up = listener.up}, size).inverted());
  sky_.setUniformValue("haze", haze_colour);
  sky_.setUniformValue("sun", towards_sun);
  sky_.enableAttributeArray(0);
  sky_.setAttributeArray(0, whole_screen.data(), 2);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  sky_.disableAttributeArray(0);
}

void LevelRenderer::draw(const Listener& listener, std::span<const MeshTriangle> moving, QSize size) {
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glDepthMask(GL_TRUE);
  glDisable(GL_BLEND);
  if (!shadow_centre_ || distance(*shadow_centre_, listener.position) > shadow_reach / 4)
    cast_shadows(listener.position);
  moving_.fill(moving, false);
  glViewport(0, 0, size.width(), size.height());
  glClear(GL_DEPTH_BUFFER_BIT);
  level_.bind();
  level_.setUniformValue("to_screen", camera_matrix(listener, size));
  level_.setUniformValue("to_sun", to_sun_);
  level_.setUniformValue("eye", to_qt(listener.position));
  level_.setUniformValue("sun", towards_sun);
  level_.setUniformValue("haze", haze_colour);
  level_.setUniformValue("shadow_texels", static_cast<float>(shadow_texels));
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, shadows_.texture());
  for (Batch* batch : {&moving_, &fixed_}) draw_batch(level_, *batch, true);
  draw_sky(listener, size);

  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  glDepthMask(GL_FALSE);
  level_.bind();
  for (Batch* batch : {&fixed_, &moving_}) draw_batch(level_, *batch, false);
  level_.release();
  glDepthMask(GL_TRUE);
  glDisable(GL_DEPTH_TEST);
}

}  // namespace knell::player
