#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace knell {

/// sRGB, with straight alpha.
struct Colour {
  std::uint8_t red = 255, green = 255, blue = 255, alpha = 255;
  friend bool operator==(const Colour&, const Colour&) = default;
};

/// Pixels from the top left.
struct ScreenPoint {
  float x = 0, y = 0;
};

struct DrawShape {
  std::vector<ScreenPoint> points{};
  Colour colour{};
  float stroke = 0;    ///< The line's width in pixels. With 0 it is a filled convex polygon, wound clockwise.
  bool closed = true;  ///< Whether the line returns to its first point.
};

/// One line of plain UTF-8 on a box of `backing`, which the renderer fits round it.
struct DrawText {
  std::string text{};
  ScreenPoint centre{};
  float size = 0;  ///< The font's size in pixels.
  Colour colour{};
  Colour backing{};

  float backing_height() const { return size * 1.4F; }
  float backing_width(float text_width) const { return text_width + size * 0.8F; }
};

/// What to put on the screen, for any renderer: the shapes in order, then the texts.
struct DrawList {
  std::vector<DrawShape> shapes{};
  std::vector<DrawText> texts{};
};

}  // namespace knell
