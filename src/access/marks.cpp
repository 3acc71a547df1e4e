#include "access/marks.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include "access/head.hpp"

namespace knell::access {
namespace {

constexpr float full_strength_db = -10;
constexpr float same_way_degrees = 16;
constexpr int most_marks_one_way = 2;
constexpr int most_marks_inside = 4;

// Solid for the first half of the linger, and then it fades.
float fade_of(const RecentSound& sound, const AccessSettings& settings) {
  return std::min(1.0F, 2 * (1 - sound.since_shown / settings.linger));
}

Mark mark_of(const RecentSound& sound, const Head& head, const AccessSettings& settings) {
  const float above_quietest = db_from_gain(sound.loudness) - settings.quietest_db;
  Mark mark{
      .category = sound.category,
      .directional = false,
      .strength = std::clamp(above_quietest / std::max(full_strength_db - settings.quietest_db, 10.0F), 0.0F, 1.0F),
      .fade = fade_of(sound, settings),
      .muffled = sound.muffled};
  if (!sound.spatial || sound.own_step) return mark;
  const Vec3 way = head.towards(sound.anchor);
  mark.bearing = bearing_of(way);
  mark.elevation = elevation_of(way);
  mark.directional = length(way) > 0.01F && std::abs(mark.elevation) < steep_elevation;
  return mark;
}

bool come_the_same_way(const Mark& a, const Mark& b) {
  return a.directional == b.directional && (!a.directional || degrees_between(a.bearing, b.bearing) < same_way_degrees);
}

void add_or_merge(std::vector<Mark>& marks, const Mark& mark) {
  int neighbours = 0;
  for (Mark& other : marks) {
    if (!come_the_same_way(mark, other)) continue;
    if (other.category == mark.category && other.muffled == mark.muffled) {
      other.fade = std::max(other.fade, mark.fade);
      return;
    }
    ++neighbours;
  }
  const bool has_room = neighbours < (mark.directional ? most_marks_one_way : most_marks_inside);
  if (has_room) marks.push_back(mark);
}

}  // namespace

std::vector<Mark> marks_of(std::span<const RecentSound> sounds, const Head& head, const AccessSettings& settings) {
  std::vector<std::pair<float, const RecentSound*>> ranked;
  ranked.reserve(sounds.size());
  for (const RecentSound& sound : sounds) {
    const float fade = fade_of(sound, settings);
    if (fade > 0) ranked.emplace_back(importance(sound.priority, sound.loudness * fade), &sound);
  }
  std::ranges::sort(ranked, std::greater{});
  std::vector<Mark> marks;
  marks.reserve(max_marks);
  for (const auto& [rank, sound] : ranked) {
    add_or_merge(marks, mark_of(*sound, head, settings));
    if (marks.size() == max_marks) break;
  }
  return marks;
}

}  // namespace knell::access
