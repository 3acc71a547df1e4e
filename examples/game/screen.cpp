#include "screen.hpp"

#include <SDL_test_font.h>

#include <algorithm>
#include <cmath>

namespace {

constexpr float pixels_per_metre = 100;
constexpr float middle = Screen::width / 2.0F, ground_level = 480;

knell::ScreenPoint to_screen(const btVector3& point) {
  return {middle + point.x() * pixels_per_metre, ground_level - point.y() * pixels_per_metre};
}

std::vector<knell::ScreenPoint> rectangle(float left, float top, float right, float bottom) {
  return {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
}

}  // namespace

Screen::Screen() {
  if (SDL_Init(SDL_INIT_VIDEO) != 0) return;
  window_ = SDL_CreateWindow("Crates", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height, 0);
  renderer_ = window_ != nullptr ? SDL_CreateRenderer(window_, -1, SDL_RENDERER_PRESENTVSYNC) : nullptr;
  if (is_open()) SDL_SetRenderDrawBlendMode(renderer_, SDL_BLENDMODE_BLEND);
}

Screen::~Screen() {
  SDLTest_CleanupTextDrawing();
  SDL_DestroyRenderer(renderer_);
  SDL_DestroyWindow(window_);
  SDL_Quit();
}

btVector3 Screen::to_yard(int x, int y) {
  return btVector3(static_cast<float>(x) - middle, ground_level - static_cast<float>(y), 0) / pixels_per_metre;
}

void Screen::show(const Yard& yard, knell::Vec3 guard, const std::string& message, const knell::DrawList& overlay) {
  SDL_SetRenderDrawColor(renderer_, 28, 36, 52, 255);
  SDL_RenderClear(renderer_);
  draw_wall_and(guard);
  draw_yard(yard);
  draw(knell::DrawText{message, {middle, 24}, 16, {}, {0, 0, 0, 0}});
  for (const knell::DrawShape& shape : overlay.shapes) draw(shape);
  for (const knell::DrawText& text : overlay.texts) draw(text);
  SDL_RenderPresent(renderer_);
}

/// The guard shows dimly through the wall while he is behind it.
void Screen::draw_wall_and(knell::Vec3 guard) {
  const knell::ScreenPoint door = to_screen({Yard::door_left, Yard::wall_height, 0}),
                           head = to_screen({guard.x, guard.y, 0});
  const knell::Colour wall{48, 56, 72};
  fill(rectangle(0, door.y, door.x, ground_level), wall);
  fill(rectangle(to_screen({Yard::door_right, 0, 0}).x, door.y, width, ground_level), wall);
  const knell::Colour coat = guard.z < Yard::wall_z ? knell::Colour{64, 76, 104} : knell::Colour{96, 150, 230};
  fill(rectangle(head.x - 12, head.y - 14, head.x + 12, head.y + 12), coat);
  fill(rectangle(head.x - 22, head.y + 16, head.x + 22, ground_level), coat);
}

void Screen::draw_yard(const Yard& yard) {
  const float goal = to_screen({0, Yard::goal_height, 0}).y;
  fill(rectangle(0, ground_level, width, height), {84, 88, 96});
  fill(rectangle(0, goal - 1, width, goal + 1), {90, 170, 120});
  for (const btRigidBody& crate : yard.crates()) {
    const auto corner = [&](float x, float y) {
      return to_screen(crate.getWorldTransform() * (btVector3(x, y, 0) * (Yard::crate_size / 2 - 0.02F)));
    };
    const std::vector corners{corner(-1, 1), corner(1, 1), corner(1, -1), corner(-1, -1)};
    const knell::Colour planks{176, 124, 68}, frame{104, 68, 32};
    fill(corners, planks);
    draw(knell::DrawShape{corners, frame, 4});
    draw(knell::DrawShape{{corners[0], corners[2]}, frame, 4, false});
  }
}

void Screen::draw(const knell::DrawShape& shape) {
  if (shape.stroke == 0) return fill(shape.points, shape.colour);
  for (std::size_t i = shape.closed ? 0 : 1; i < shape.points.size(); ++i) {
    const knell::ScreenPoint from = i > 0 ? shape.points[i - 1] : shape.points.back(), to = shape.points[i];
    const float scale = shape.stroke / 2 / std::max(std::hypot(to.x - from.x, to.y - from.y), 1e-3F);
    const float x = (from.y - to.y) * scale, y = (to.x - from.x) * scale;
    fill({{from.x + x, from.y + y}, {to.x + x, to.y + y}, {to.x - x, to.y - y}, {from.x - x, from.y - y}},
         shape.colour);
  }
}

void Screen::draw(const knell::DrawText& text) {
  const float scale = std::max(1.0F, std::floor(text.size / FONT_CHARACTER_SIZE));
  const auto text_width = static_cast<float>(SDL_utf8strlen(text.text.c_str()) * FONT_CHARACTER_SIZE);
  const auto [x, y] = text.centre;
  const float half_width = text.backing_width(text_width * scale) / 2, half_height = text.backing_height() / 2;
  fill(rectangle(x - half_width, y - half_height, x + half_width, y + half_height), text.backing);

  SDL_SetRenderDrawColor(renderer_, text.colour.red, text.colour.green, text.colour.blue, text.colour.alpha);
  SDL_RenderSetScale(renderer_, scale, scale);
  SDLTest_DrawString(renderer_, static_cast<int>(x / scale - text_width / 2),
                     static_cast<int>(y / scale) - FONT_CHARACTER_SIZE / 2, text.text.c_str());
  SDL_RenderSetScale(renderer_, 1, 1);
}

void Screen::fill(const std::vector<knell::ScreenPoint>& convex, knell::Colour colour) {
  std::vector<SDL_Vertex> fan;
  for (std::size_t i = 2; i < convex.size(); ++i) {
    for (const knell::ScreenPoint point : {convex[0], convex[i - 1], convex[i]})
      fan.push_back({{point.x, point.y}, {colour.red, colour.green, colour.blue, colour.alpha}, {}});
  }
  SDL_RenderGeometry(renderer_, nullptr, fan.data(), static_cast<int>(fan.size()), nullptr, 0);
}
