#include "foot_track.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace knell::animation {
namespace {

constexpr double track_rate = 120;
constexpr std::size_t longest_swing_frames = 144;

/// glTF has Y up, but a BVH file may have Z. The body is above its feet.
Vec3 up_axis(const AnimationFile& file, const Legs& legs) {
  Vec3 sum{};
  for (int sample = 0; sample <= 8; ++sample) {
    const std::vector<Bone> pose = file.pose(file.seconds() * sample / 8);
    for (const int ankle : legs.ankles) {
      const int knee = pose[ankle].parent, hip = knee == no_bone ? no_bone : pose[knee].parent;
      if (hip != no_bone) sum += pose[hip].position - pose[ankle].position;
    }
  }
  return legs.length > 0 && std::abs(sum.z) > 2 * std::abs(sum.y) ? Vec3{0, 0, std::copysign(1.0F, sum.z)}
                                                                  : Vec3{0, 1, 0};
}

float lowest_height(const FootPose& foot, Vec3 up) {
  return std::min(dot(foot.ankle, up), dot(foot.toe.value_or(foot.ankle), up));
}

/// The heights with every rise shorter than a swing taken out; slopes and stairs stay (a morphological opening).
std::vector<float> without_swings(std::vector<float> heights, float leg) {
  static constexpr std::size_t reach = longest_swing_frames / 2, still_frames = 6;
  const auto around = [](std::span<const float> all, std::size_t frame) {
    const std::size_t first = frame - std::min(frame, reach);
    return all.subspan(first, std::min(frame + reach + 1, all.size()) - first);
  };
  // A foot that stands at either end of the clip is taken to go on standing there.
  const std::size_t count = heights.size(), span = std::min(still_frames, count - 1);
  const auto padding = [&](float end, float near_end) { return std::abs(end - near_end) < 0.002F * leg ? reach : 0; };
  const float first = heights.front(), last = heights.back();
  const std::size_t before = padding(first, heights[span]), after = padding(last, heights[count - 1 - span]);
  heights.insert(heights.begin(), before, first);
  heights.insert(heights.end(), after, last);

  std::vector<float> lows(heights.size()), opened(count);
  for (std::size_t frame = 0; frame < lows.size(); ++frame) lows[frame] = std::ranges::min(around(heights, frame));
  for (std::size_t frame = 0; frame < count; ++frame) opened[frame] = std::ranges::max(around(lows, before + frame));
  return opened;
}

/// A clip has no ground of its own. It is flat unless the lower foot climbs, and then it follows each foot.
void add_ground(FootTrack& track) {
  std::array<std::vector<float>, 2> heights;
  std::vector<float> lower;
  for (const FeetPose& feet : track.frames) {
    for (std::size_t side = 0; side < 2; ++side) heights[side].push_back(lowest_height(feet[side], track.up));
    lower.push_back(std::min(heights[0].back(), heights[1].back()));
  }
  const auto [floor, top] = std::ranges::minmax(without_swings(lower, track.leg));
  for (std::size_t side = 0; side < 2; ++side) {
    const std::vector<float> ground =
        top - floor > 0.1F * track.leg ? without_swings(heights[side], track.leg) : std::vector(lower.size(), floor);
    for (std::size_t frame = 0; frame < ground.size(); ++frame) track.frames[frame][side].ground = ground[frame];
  }
}

/// How far the feet are from the same pose, wherever the body has gone.
float pose_difference(const FeetPose& first, const FeetPose& second, Vec3 up) {
  return distance(first[0].ankle - first[1].ankle, second[0].ankle - second[1].ankle) +
         std::abs(dot(first[0].ankle - second[0].ankle, up) - first[0].ground + second[0].ground);
}

}  // namespace

Result<FootTrack> track_feet(const AnimationFile& file, const Legs& legs) {
  const double intervals = std::max(std::round(file.seconds() * track_rate), 1.0);
  FootTrack track{.frame_seconds = file.seconds() / intervals, .up = up_axis(file, legs), .leg = legs.length};
  track.frames.resize(static_cast<std::size_t>(intervals) + 1);
  for (std::size_t frame = 0; frame < track.frames.size(); ++frame) {
    const double time = static_cast<double>(frame) * track.frame_seconds;
    FeetPose& feet = track.frames[frame];
    for (std::size_t side = 0; side < 2; ++side) {
      feet[side].ankle = file.position(legs.ankles[side], time);
      if (legs.toes[side] != no_bone) feet[side].toe = file.position(legs.toes[side], time);
      if (!is_finite(feet[side].ankle + feet[side].toe.value_or(Vec3{}))) {
        return Error{"a foot's position is not a finite number at " + std::to_string(time) + " s"};
      }
    }
    if (legs.length == 0) track.leg = std::max(track.leg, distance(feet[0].ankle, feet[1].ankle));
  }
  add_ground(track);
  return track;
}

bool is_cycle(const FootTrack& track) {
  // Exporters often leave out a cycle's last frame, so the ends may be a frame's motion apart.
  const double seconds = track.frame_seconds * static_cast<double>(track.frames.size());
  const float allowed = (seconds < 2.5 ? 0.2F : 0.02F) * track.leg;
  return pose_difference(track.frames.front(), track.frames.back(), track.up) < allowed;
}

std::size_t first_moving_frame(const FootTrack& track) {
  // A leg length a frame at 24 frames a second is faster than any foot moves.
  const float jump = track.leg * static_cast<float>(24 * track.frame_seconds);
  std::size_t first = 0;
  for (std::size_t frame = 1; frame < std::min<std::size_t>(track.frames.size(), 6); ++frame) {
    if (pose_difference(track.frames[frame - 1], track.frames[frame], track.up) > jump) first = frame;
  }
  return first;
}

}  // namespace knell::animation
