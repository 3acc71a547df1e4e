#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace knell::cli {

/// Triangles painted into whole pixels, so that a map's size does not grow with its level's.
class PixelMask {
 public:
  struct Point {
    float x = 0, y = 0;
  };

  PixelMask(int width, int height)
      : width_(width), height_(height), pixels_(static_cast<std::size_t>(width) * height) {}

  /// Sets each pixel whose centre it covers, however it is wound.
  void fill(std::array<Point, 3> corners);
  /// The data of an SVG path that covers the set pixels.
  std::string path() const;

 private:
  int width_, height_;
  std::vector<std::uint8_t> pixels_;
};

}  // namespace knell::cli
