#include "map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "knell/internal/text.hpp"
#include "pixel_mask.hpp"
#include "terminal.hpp"

namespace knell::cli {
namespace {

constexpr float plan_pixels = 900, map_margin = 50, legend_pixels = 86;
constexpr float letter_pixels = 7.5F;  // About the width of one.

struct LineStyle {
  std::string_view name, colour;
  float width;
  std::string_view dashes = "none";
};
constexpr LineStyle clear_style{"in the clear", "#009e73", 2}, way_style{"way round", "#0072b2", 2},
    muffled_style{"through walls", "#d55e00", 1.5F, "7 5"}, echo_style{"echo", "#cc79a7", 1.5F, "2 4"},
    opening_style{"opening", "#e6b800", 4};

std::string_view wall_colour(Material material) {
  constexpr auto colours = std::to_array<std::string_view>(
      {"#555555", "#30343a", "#9a6324", "#5b7c99", "#56b4e9", "#111111", "#6b4f2a", "#b05fb0", "#a33b3b", "#4f8f3a",
       "#8a8578", "#a9c4d6", "#2a6fd6", "#d98c5f", "#2f6b2f", "#c9b070", "#4a3826", "#b5651d"});
  static_assert(colours.size() == MaterialTable::built_in_count);
  return colours[static_cast<std::size_t>(material) % colours.size()];
}

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char letter : one_line(text)) {
    const bool is_markup = letter == '&' || letter == '<' || letter == '>';
    escaped += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return escaped;
}

/// The part of the world that the map shows.
class MapView {
 public:
  MapView(std::span<const PlanLine> walls, const SceneProbe& found, float wall_reach)
      : low_(found.listener - Vec3{2, 0, 2}), high_(found.listener + Vec3{2, 0, 2}) {
    for (const SceneProbe::Emitter& emitter : found.emitters) {
      take_in(*emitter.position);
      if (emitter.propagation.path)
        for (const Vec3 bend : emitter.propagation.path->points) take_in(bend);
    }
    // Walls much farther off than anything that is heard would shrink all the rest.
    const Vec3 reach{wall_reach, 0, wall_reach}, lowest = low_ - reach, highest = high_ + reach;
    for (const PlanLine& wall : walls)
      for (const Vec3 end : {wall.from, wall.to})
        if (end.x > lowest.x && end.x < highest.x && end.z > lowest.z && end.z < highest.z) take_in(end);
    scale_ = plan_pixels / std::max({high_.x - low_.x, high_.z - low_.z, 1.0F});
  }

  float scale() const { return scale_; }  ///< Pixels a metre.
  float height() const { return (high_.z - low_.z) * scale_ + 2 * map_margin; }
  static float width() { return plan_pixels + 2 * map_margin; }
  float x(Vec3 point) const { return (point.x - (low_.x + high_.x) / 2) * scale_ + width() / 2; }
  float y(Vec3 point) const { return (point.z - low_.z) * scale_ + map_margin; }

  std::string path(std::span<const Vec3> points) const {
    std::string data;
    for (const Vec3 point : points)
      data += fmt::format("{}{:.1f} {:.1f}", data.empty() ? 'M' : 'L', x(point), y(point));
    return data;
  }

 private:
  void take_in(Vec3 point) {
    low_ = {std::min(low_.x, point.x), 0, std::min(low_.z, point.z)};
    high_ = {std::max(high_.x, point.x), 0, std::max(high_.z, point.z)};
  }

  Vec3 low_, high_;
  float scale_ = 1;
};

std::string stroked(std::string_view data, const LineStyle& style) {
  return fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-dasharray="{}"/>)"
                     "\n",
                     data, style.colour, style.width, style.dashes);
}

std::string label(float x, float y, std::string_view text, std::string_view anchor = "start") {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)"
                     "\n",
                     x, y, anchor, xml_text(text));
}

/// Whatever lies flat within a storey below the ears.
std::string draw_floor(std::span<const MeshTriangle> triangles, float ears, const MapView& view) {
  constexpr float storey = 4;
  PixelMask floor{static_cast<int>(MapView::width()), static_cast<int>(view.height())};
  for (const MeshTriangle& triangle : triangles) {
    const auto& [a, b, c] = triangle.corners;
    const float height = (a.y + b.y + c.y) / 3;
    if (height > ears || height < ears - storey || std::abs(normalized(cross(b - a, c - a), {}).y) < 0.7F) continue;
    floor.fill({{{view.x(a), view.y(a)}, {view.x(b), view.y(b)}, {view.x(c), view.y(c)}}});
  }
  return fmt::format(R"(<path d="{}" fill="#efece4"/>)"
                     "\n",
                     floor.path());
}

std::map<Material, std::string> wall_paths(std::span<const PlanLine> walls, const MapView& view) {
  std::map<Material, std::string> paths;
  for (const PlanLine& wall : walls) paths[wall.material] += view.path(std::array{wall.from, wall.to});
  return paths;
}

/// Text on the plan, which is left out where it would cover earlier text.
class Labels {
 public:
  void add(float x, float y, std::string_view text) {
    const float width = letter_pixels * static_cast<float>(text.size());
    const Place place{x + width > MapView::width() ? x - width - 8 : x + 8, width, y - 7};
    const auto covers = [&](const Place& other) {
      return std::abs(other.y - place.y) < 14 && other.x < place.x + width && place.x < other.x + other.width;
    };
    if (std::ranges::any_of(places_, covers)) return;
    places_.push_back(place);
    svg_ += label(place.x, place.y, text);
  }
  const std::string& svg() const { return svg_; }

 private:
  struct Place {
    float x, width, y;
  };
  std::vector<Place> places_;
  std::string svg_;
};

std::string draw_room(std::span<const DebugLine> lines, const MapView& view, Labels& labels) {
  std::string svg;
  for (const DebugLine& line : lines) {
    const std::string path = view.path(std::array{line.from, line.to});
    if (line.kind == DebugLine::Kind::opening) svg += stroked(path, opening_style);
    if (line.kind != DebugLine::Kind::echo || normalized(line.to - line.from).y > 0.9F) continue;
    svg += stroked(path, echo_style);
    const Vec3 middle = lerp(line.from, line.to, 0.7F);
    const float metres = distance(line.from, line.to);
    if (metres * view.scale() > 80)
      labels.add(view.x(middle), view.y(middle), fmt::format("{:.0f} ms", 2000 * metres / speed_of_sound));
  }
  return svg;
}

std::string emitter_caption(const SceneProbe::Emitter& emitter, float ears) {
  const Propagation& way = emitter.propagation;
  const float rise = emitter.position->y - ears;
  std::vector<std::string> parts;
  if (!emitter.name.empty()) parts.push_back(emitter.name);
  if (std::abs(rise) > 2) parts.push_back(fmt::format("{:.0f} m {}", std::abs(rise), rise > 0 ? "up" : "down"));
  if (!way.walls.empty()) parts.push_back(fmt::format("walls {:.0f} dB", db_from_gain(way.transmission)));
  parts.push_back(way.path ? fmt::format("way {:.1f} m", way.path->length) : "no way");
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string draw_emitter(const SceneProbe::Emitter& emitter, Vec3 listener, const MapView& view, Labels& labels) {
  const Propagation& way = emitter.propagation;
  const Vec3 place = *emitter.position;
  std::string svg;
  if (!way.walls.empty()) svg += stroked(view.path(std::array{listener, place}), muffled_style);
  if (way.path) {
    std::vector<Vec3> points{listener};
    points.insert(points.end(), way.path->points.begin(), way.path->points.end());
    points.push_back(place);
    svg += stroked(view.path(points), way.path->points.empty() ? clear_style : way_style);
  }
  const std::string caption = emitter_caption(emitter, listener.y);
  labels.add(view.x(place), view.y(place), caption);
  return svg + fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="6" fill="#d55e00"><title>{}</title></circle>)"
                           "\n",
                           view.x(place), view.y(place), xml_text(caption));
}

std::string draw_listener(const SceneProbe& found, const MapView& view) {
  const Vec3 ahead = normalized({found.forward.x, 0, found.forward.z}) * (6 / view.scale());
  const Vec3 side = cross(ahead, {0, 1, 0}), ears = found.listener;
  return fmt::format(
      R"(<path d="{}Z" fill="#111111" stroke="white"><title>listener</title></path>)"
      "\n",
      view.path(std::array{ears + ahead * 2.2F, ears - ahead + side * 1.3F, ears - ahead - side * 1.3F}));
}

std::string draw_key(std::span<const LineStyle> styles, float y) {
  std::string svg;
  float x = map_margin;
  for (const LineStyle& style : styles) {
    svg += stroked(fmt::format("M{} {}h28", x, y - 4), style) + label(x + 34, y, style.name);
    x += 54 + letter_pixels * static_cast<float>(style.name.size());
  }
  return svg;
}

std::string draw_legend(std::span<const LineStyle> wall_styles, const SceneProbe& found, const MapView& view) {
  const float top = view.height(), right = MapView::width() - map_margin;
  const float bar_metres = std::pow(10.0F, std::floor(std::log10(220 / view.scale())));
  return fmt::format(R"(<rect y="{}" width="{}" height="{}" fill="white" stroke="#cccccc"/>)"
                     "\n",
                     top, MapView::width(), legend_pixels) +
         label(map_margin, top + 22,
               fmt::format("At {:g} s, cut at y = {:g} m. +X is right and -Z is up. The room rings {:.2f} s at 1 kHz.",
                           found.time, found.listener.y, found.room.rt60[3])) +
         draw_key(std::array{clear_style, way_style, muffled_style, echo_style, opening_style}, top + 46) +
         draw_key(wall_styles, top + 70) +
         stroked(fmt::format("M{} {}v6h{}v-6", right, top + 28, -bar_metres * view.scale()), {"", "#111111", 1.5F}) +
         label(right, top + 22, fmt::format("{:g} m", bar_metres), "end");
}

/// Those that have a position and, on a tour, belong to the station.
void keep_drawn_emitters(std::vector<SceneProbe::Emitter>& emitters, const SceneStation* station) {
  for (std::size_t index = 0; station && index < emitters.size(); ++index) {
    const SceneTarget target{SceneTarget::Kind::emitter, index};
    if (std::ranges::count(station->timeline, target, &SceneAction::target) == 0) emitters[index].position.reset();
  }
  std::erase_if(emitters, [](const SceneProbe::Emitter& emitter) { return !emitter.position; });
}

}  // namespace

std::string map_svg(const SceneRunner& runner, SceneProbe found, std::span<const DebugLine> lines) {
  const SceneStation* station = runner.station() ? &runner.scene().stations[*runner.station()] : nullptr;
  keep_drawn_emitters(found.emitters, station);
  std::vector<MeshTriangle> triangles = runner.fixed_triangles();
  const std::vector<MeshTriangle> moving = runner.moving_triangles();
  triangles.insert(triangles.end(), moving.begin(), moving.end());
  const std::vector<PlanLine> walls = plan_lines(triangles, found.listener.y);
  const MapView view{walls, found, station ? station->radius : 60};

  std::string svg =
      fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
                  R"(font-family="sans-serif" font-size="13"><rect width="{0}" height="{1}" fill="white"/>)"
                  "\n",
                  MapView::width(), std::ceil(view.height() + legend_pixels));
  svg += draw_floor(triangles, found.listener.y, view);
  std::vector<LineStyle> wall_styles;
  for (const auto& [material, data] : wall_paths(walls, view)) {
    wall_styles.push_back({runner.scene().materials[material].name, wall_colour(material), 2});
    svg += stroked(data, wall_styles.back());
  }
  Labels labels;
  for (const SceneProbe::Emitter& emitter : found.emitters) svg += draw_emitter(emitter, found.listener, view, labels);
  svg += draw_room(lines, view, labels);
  return svg + draw_listener(found, view) + labels.svg() + draw_legend(wall_styles, found, view) + "</svg>\n";
}

}  // namespace knell::cli
