#include "pixel_mask.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace knell::cli {
namespace {

/// The first pixel whose centre is not before `place`, from 0 to `count`.
int pixel_from(float place, int count) {
  return static_cast<int>(std::ceil(std::clamp(place - 0.5F, 0.0F, static_cast<float>(count))));
}

float edge_at(PixelMask::Point top, PixelMask::Point bottom, float y) {
  return std::lerp(top.x, bottom.x, (y - top.y) / (bottom.y - top.y));
}

}  // namespace

void PixelMask::fill(std::array<Point, 3> corners) {
  std::ranges::sort(corners, {}, &Point::y);
  const auto [top, middle, bottom] = corners;
  for (int row = pixel_from(top.y, height_), end = pixel_from(bottom.y, height_); row < end; ++row) {
    const float y = static_cast<float>(row) + 0.5F;
    const int one = pixel_from(edge_at(top, bottom, y), width_);
    const int other = pixel_from(y < middle.y ? edge_at(top, middle, y) : edge_at(middle, bottom, y), width_);
    std::fill_n(pixels_.begin() + std::ptrdiff_t{row} * width_ + std::min(one, other), std::abs(one - other), 1);
  }
}

std::string PixelMask::path() const {
  const auto pixels_of = [this](std::ptrdiff_t row) { return std::span{pixels_}.subspan(row * width_, width_); };
  std::string data;
  for (int top = 0, bottom = 1; top < height_; top = bottom++) {
    const auto row = pixels_of(top);
    while (bottom < height_ && std::ranges::equal(row, pixels_of(bottom))) ++bottom;
    for (auto start = std::ranges::find(row, 1); start != row.end();) {
      const auto end = std::find(start, row.end(), 0);
      data += fmt::format("M{0} {1}H{2}V{3}H{0}Z", start - row.begin(), top, end - row.begin(), bottom);
      start = std::find(end, row.end(), 1);
    }
  }
  return data;
}

}  // namespace knell::cli
