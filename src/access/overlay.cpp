#include "access/overlay.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "access/head.hpp"
#include "access/text_lines.hpp"

namespace knell::access {
namespace {

constexpr float reference_screen_height = 1080;
constexpr float smallest_unit = 0.75F;
constexpr float smallest_text_pixels = 12;
constexpr float character_width_in_ems = 0.62F;  // Generous for Latin text, since the font is the renderer's.
constexpr Colour overlay_ink{255, 255, 255};
constexpr Colour overlay_shadow{0, 0, 0};

Colour with_opacity(Colour colour, float opacity) {
  colour.alpha = static_cast<std::uint8_t>(static_cast<float>(colour.alpha) * opacity);
  return colour;
}

ScreenPoint out_from(ScreenPoint centre, float bearing, float radius) {
  const Vec3 way = along_bearing(bearing);
  return {centre.x + way.x * radius, centre.y + way.z * radius};
}

std::vector<ScreenPoint> points_on_arc(ScreenPoint centre, float radius, float from, float step, int count) {
  // Turning one vector step by step spares a sine and a cosine for each point.
  const ScreenPoint turn = out_from({}, step + 90, 1);
  ScreenPoint spoke = out_from({}, from, radius);
  std::vector<ScreenPoint> points(static_cast<std::size_t>(count));
  for (ScreenPoint& point : points) {
    point = {centre.x + spoke.x, centre.y + spoke.y};
    spoke = {spoke.x * turn.x - spoke.y * turn.y, spoke.x * turn.y + spoke.y * turn.x};
  }
  return points;
}

std::vector<ScreenPoint> regular_polygon(ScreenPoint centre, float radius, int corners, float first = 0) {
  return points_on_arc(centre, radius, first, 360 / static_cast<float>(corners), corners);
}

std::vector<ScreenPoint> upright_box(ScreenPoint centre, float half_width, float half_height) {
  return {{centre.x - half_width, centre.y - half_height},
          {centre.x + half_width, centre.y - half_height},
          {centre.x + half_width, centre.y + half_height},
          {centre.x - half_width, centre.y + half_height}};
}

// One or two convex pieces; the second may be empty.
std::array<std::vector<ScreenPoint>, 2> pieces_of(MarkShape shape, ScreenPoint at, float radius) {
  switch (shape) {
    case MarkShape::circle:
      return {regular_polygon(at, radius * 0.85F, 20), {}};
    case MarkShape::triangle:
      return {regular_polygon(at, radius, 3), {}};
    case MarkShape::square:
      return {regular_polygon(at, radius, 4, 45), {}};
    case MarkShape::diamond:
      return {regular_polygon(at, radius, 4), {}};
    case MarkShape::hexagon:
      return {regular_polygon(at, radius, 6), {}};
    case MarkShape::cross:
      return {upright_box(at, radius, radius / 3), upright_box(at, radius / 3, radius)};
    case MarkShape::bar:
      return {upright_box(at, radius, radius * 0.4F), {}};
    case MarkShape::star:
      break;
  }
  return {regular_polygon(at, radius, 3), regular_polygon(at, radius, 3, 180)};
}

class RingPainter {
 public:
  RingPainter(DrawList& list, ScreenPoint screen, const AccessSettings& settings)
      : list_(list),
        settings_(settings),
        centre_{screen.x / 2, screen.y / 2},
        radius_(std::min(screen.x, screen.y) * settings.ring_size / 2),
        unit_(std::max(std::min(screen.x, screen.y) / reference_screen_height, smallest_unit) * settings.mark_size) {
    claims_.reserve(2 * max_marks);
  }

  void ring(float fade) {
    const Colour ink = with_opacity(overlay_ink, 0.5F * fade * settings_.opacity);
    list_.shapes.push_back({regular_polygon(centre_, radius_, 72), ink, 1.5F * unit_});
    list_.shapes.push_back({points_on_arc(out_from(centre_, 0, radius_), 7 * unit_, 0, 180, 2), ink, 3 * unit_, false});
  }

  void mark(const Mark& mark) {
    const float size = (11 + 13 * mark.strength) * unit_;
    const float opacity = settings_.opacity * mark.fade;
    const Colour colour = with_opacity(settings_.of(mark.category).colour, opacity);
    const Colour shadow = with_opacity(overlay_shadow, 0.7F * opacity);
    const float bearing = mark.directional ? mark.bearing : 180;
    const float gap = size + 10 * unit_;
    const float first = mark.directional ? radius_ + gap : radius_ * 0.3F;
    const float out = claim(bearing, first, 4 * unit_, {size * 1.1F, size * 1.1F});
    if (mark.directional) arc(mark, out - gap, colour, shadow);
    const ScreenPoint at = out_from(centre_, bearing, out);
    auto pieces = pieces_of(shape_of(mark.category), at, size);
    const float line = mark.muffled ? 3 * unit_ : 0;
    for (const auto& piece : pieces) add({piece, shadow, line + 4 * unit_});
    for (auto& piece : pieces) add({std::move(piece), colour, line});
    if (std::abs(mark.elevation) > 35 && (mark.directional || mark.elevation > 0)) {
      const float pointing = mark.elevation > 0 ? 0 : 180;
      add({points_on_arc(out_from(at, pointing, size), 9 * unit_, pointing - 80, 80, 3), colour, 3 * unit_, false});
    }
  }

  void label(const Mark& mark, std::string_view words) {
    DrawText text{.text = std::string(words),
                  .size = std::max(20 * unit_, smallest_text_pixels),
                  .colour = with_opacity(overlay_ink, mark.fade),
                  .backing = with_opacity(overlay_shadow, 0.7F * settings_.opacity * mark.fade)};
    const float width = static_cast<float>(count_characters(words)) * character_width_in_ems * text.size;
    const ScreenPoint half{text.backing_width(width) / 2, text.backing_height() / 2};
    const float bearing = mark.directional ? mark.bearing : 180;
    const float first = mark.directional ? radius_ + half.y + 20 * unit_ : radius_ * 0.3F;
    text.centre = out_from(centre_, bearing, claim(bearing, first, 6 * unit_, half));
    list_.texts.push_back(std::move(text));
  }

 private:
  struct Claim {
    ScreenPoint centre, half;
  };

  // Takes the first free box along a spoke, and returns how far out it is.
  float claim(float bearing, float first, float step, ScreenPoint half) {
    const ScreenPoint spoke = out_from({}, bearing, 1);
    for (int steps = 0;; ++steps) {
      const float out = first + step * static_cast<float>(steps);
      const ScreenPoint at{centre_.x + spoke.x * out, centre_.y + spoke.y * out};
      const auto overlaps = [&](const Claim& other) {
        return std::abs(other.centre.x - at.x) < other.half.x + half.x &&
               std::abs(other.centre.y - at.y) < other.half.y + half.y;
      };
      if (std::ranges::any_of(claims_, overlaps)) continue;
      claims_.push_back({at, half});
      return out;
    }
  }

  void arc(const Mark& mark, float out, Colour colour, Colour shadow) {
    // A mark that had to move outward keeps its arc inside the ring, clear of its neighbour's.
    const bool displaced = out > radius_ + 8 * unit_;
    const float half_angle = 3 + 5 * mark.strength;
    const float stroke = (mark.muffled ? 2.5F + 1.5F * mark.strength : 6 + 7 * mark.strength) * unit_;
    auto points =
        points_on_arc(centre_, radius_ - (displaced ? 15 * unit_ : 0), mark.bearing - half_angle, half_angle / 3, 7);
    add({points, shadow, stroke + 3 * unit_, false});
    add({std::move(points), colour, stroke, false});
  }

  void add(DrawShape shape) {
    if (!shape.points.empty()) list_.shapes.push_back(std::move(shape));
  }

  DrawList& list_;
  const AccessSettings& settings_;
  ScreenPoint centre_;
  float radius_;
  float unit_;  // Pixels for each of those that a mark of size 1 has at 1080p.
  std::vector<Claim> claims_;
};

}  // namespace

void draw_marks(DrawList& list, std::span<const Mark> marks, ScreenPoint screen, const AccessSettings& settings,
                const Wording& wording) {
  if (marks.empty()) return;
  list.shapes.reserve(2 + 6 * marks.size());
  RingPainter painter(list, screen, settings);
  painter.ring(std::ranges::max(marks, {}, &Mark::fade).fade);
  for (const Mark& mark : marks) painter.mark(mark);
  for (const Mark& mark : marks) {
    if (mark.muffled) painter.label(mark, wording.text("mark.muffled"));
  }
}

void draw_captions(DrawList& list, std::span<const std::string> lines, ScreenPoint screen,
                   const AccessSettings& settings) {
  float size = std::max(settings.caption_size * screen.y / reference_screen_height, smallest_text_pixels);
  for (const std::string& line : lines) {
    size = std::min(size, screen.x / (static_cast<float>(count_characters(line)) * character_width_in_ems + 1));
  }
  DrawText text{.size = size, .colour = overlay_ink, .backing = with_opacity(overlay_shadow, 0.8F)};
  text.centre = {screen.x / 2, screen.y * 0.96F - text.backing_height() * (static_cast<float>(lines.size()) - 0.5F)};
  for (const std::string& line : lines) {
    text.text = line;
    list.texts.push_back(text);
    text.centre.y += text.backing_height();
  }
}

}  // namespace knell::access
