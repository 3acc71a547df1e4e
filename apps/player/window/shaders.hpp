#pragma once

/// GLSL 1.10, which every desktop driver and Mesa's software renderer take.
namespace knell::player::shaders {

inline constexpr const char* sky_vertex = R"(
attribute vec3 position;
uniform mat4 to_world;
varying vec3 way;
void main() {
  vec4 far = to_world * vec4(position.xy, 0.0, 1.0);
  way = far.xyz / far.w;
  gl_Position = vec4(position.xy, 1.0, 1.0);
})";

inline constexpr const char* sky_fragment = R"(
uniform vec3 haze, sun;
varying vec3 way;
void main() {
  vec3 unit = normalize(way);
  vec3 sky = mix(haze, vec3(0.16, 0.33, 0.62), sqrt(clamp(unit.y * 1.3, 0.0, 1.0)));
  sky += vec3(1.0, 0.8, 0.5) * 0.004 / (1.004 - dot(unit, sun));
  // Two ranges of hills, to tell one way from another in an open field.
  vec4 ridges = sin(atan(unit.x, unit.z) * vec4(3.0, 8.0, 13.0, 29.0) + vec4(1.0, 4.0, 2.0, 0.5));
  float far = 0.075 + dot(ridges, vec4(0.025, 0.016, 0.008, 0.003)), near = 0.03 - dot(ridges, vec4(0.012, -0.004, 0.009, 0.001));
  sky = mix(mix(haze, vec3(0.50, 0.60, 0.74), clamp(unit.y * 14.0, 0.0, 1.0)), sky, smoothstep(far, far + 0.002, unit.y));
  sky = mix(mix(haze, vec3(0.44, 0.56, 0.60), clamp(unit.y * 30.0, 0.0, 1.0)), sky, smoothstep(near, near + 0.002, unit.y));
  gl_FragColor = vec4(sky, 1.0);
})";

inline constexpr const char* shadow_vertex = R"(
attribute vec3 position;
uniform mat4 to_sun;
void main() { gl_Position = to_sun * vec4(position, 1.0); })";

// The depth goes into two channels, for sixteen bits.
inline constexpr const char* shadow_fragment = R"(
void main() {
  float depth = gl_FragCoord.z * 255.0;
  gl_FragColor = vec4(floor(depth) / 255.0, fract(depth), 0.0, 1.0);
})";

inline constexpr const char* level_vertex = R"(
attribute vec3 position, normal, creases;
attribute vec4 colour, pattern;
uniform mat4 to_screen, to_sun;
uniform vec3 eye, sun;
varying vec4 paint, tiling;
varying vec3 from_eye, in_sun, to_creases, ambient;
varying vec3 surface;  // Metres across and along the face, and how squarely the sun meets it.
void main() {
  from_eye = position - eye;
  vec3 facing = dot(normal, from_eye) > 0.0 ? -normal : normal;
  vec3 size = abs(normal);
  surface.xy = size.y > 0.7 ? position.xz : size.x > size.z ? position.zy : position.xy;
  surface.z = max(dot(facing, sun), 0.0);
  ambient = mix(vec3(0.36, 0.35, 0.37), vec3(0.55, 0.59, 0.68), 0.5 + 0.5 * facing.y) + 0.07 * facing.x + 0.04 * facing.z;
  in_sun = (to_sun * vec4(position + facing * 0.09, 1.0)).xyz * 0.5 + 0.5;
  paint = colour;
  tiling = pattern;
  to_creases = creases;
  gl_Position = to_screen * vec4(position, 1.0);
})";

inline constexpr const char* level_fragment = R"(
uniform sampler2D shadows;
uniform float shadow_texels;
uniform vec3 haze;
varying vec4 paint, tiling;
varying vec3 from_eye, in_sun, to_creases, ambient, surface;

float lit_at(vec2 texel) {
  vec2 depth = texture2D(shadows, texel / shadow_texels).xy;
  return step(in_sun.z - 0.0002, depth.x + depth.y / 255.0);
}

float sunlight() {
  vec2 at = in_sun.xy * shadow_texels - 0.5;
  vec2 corner = floor(at) + 0.5, share = fract(at);
  float lit = mix(mix(lit_at(corner), lit_at(corner + vec2(1.0, 0.0)), share.x),
                  mix(lit_at(corner + vec2(0.0, 1.0)), lit_at(corner + 1.0), share.x), share.y);
  vec2 outward = abs(in_sun.xy - 0.5);
  return mix(lit, 1.0, smoothstep(0.46, 0.5, max(outward.x, outward.y)));
}

// Tiles of slightly different shades with darker joints, which fade out before they would shimmer.
float tiles() {
  vec2 cell = surface.xy / tiling.xy;
  vec2 pixel = fwidth(cell) + 1e-9;
  cell.x += floor(cell.y) * tiling.z;
  vec2 index = mod(floor(cell), 61.0);
  float shade = fract((index.x * 0.37 + index.y * 0.73 + 0.3) * (index.x * 0.59 + index.y * 1.31 + 7.1)) - 0.5;
  vec2 joint = 1.0 - smoothstep(0.0, 1.0, (0.5 - abs(fract(cell) - 0.5)) / (pixel + 0.012 / tiling.xy));
  float clarity = (1.0 - smoothstep(0.1, 0.5, max(pixel.x, pixel.y))) * step(tiling.x, 100.0);
  return 1.0 + clarity * (0.11 * shade - tiling.w * max(joint.x, joint.y));
}

void main() {
  float away = length(from_eye);
  float crease = min(to_creases.x, min(to_creases.y, to_creases.z));
  float shade = tiles() * (0.72 + 0.28 * smoothstep(0.0, 0.008 + away * 0.002, crease));
  vec3 lamp = vec3(0.40, 0.34, 0.25) / (1.0 + away * away * 0.008);
  vec3 light = ambient + mix(lamp, vec3(0.68, 0.57, 0.4) * surface.z + 0.3 * lamp, sunlight() * step(0.01, surface.z));
  gl_FragColor = vec4(mix(paint.rgb * shade * light, haze, 1.0 - exp2(-away * away * 0.00006 - away * 0.002)), paint.a);
})";

}  // namespace knell::player::shaders
