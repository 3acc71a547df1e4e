#pragma once

#include <SDL.h>

#include <knell/draw_list.hpp>
#include <knell/math.hpp>
#include <string>

#include "yard.hpp"

/// The window. It draws knell's overlay, and the yard, as shapes and texts.
class Screen {
 public:
  static constexpr int width = 960, height = 600;

  Screen();
  ~Screen();
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;

  bool is_open() const { return renderer_ != nullptr; }
  static btVector3 to_yard(int x, int y);
  void show(const Yard& yard, knell::Vec3 guard, const std::string& message, const knell::DrawList& overlay);

 private:
  void draw_wall_and(knell::Vec3 guard);
  void draw_yard(const Yard& yard);
  void draw(const knell::DrawShape& shape);
  void draw(const knell::DrawText& text);
  void fill(const std::vector<knell::ScreenPoint>& convex, knell::Colour colour);

  SDL_Window* window_ = nullptr;
  SDL_Renderer* renderer_ = nullptr;
};
