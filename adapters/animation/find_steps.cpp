#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "clip.hpp"
#include "knell/animation.hpp"
#include "knell/data.hpp"
#include "knell/internal/text.hpp"

namespace knell {
namespace animation {
namespace {

using FeetPose = std::array<FootPose, 2>;

/// A clip's feet at even times from its start to its end, with the ground that they imply.
struct FootTrack {
  std::vector<FeetPose> frames{};
  double frame_seconds = 0;
  Vec3 up{};
  float leg = 0;  ///< The scale of its lengths.
};

constexpr double track_rate = 120;
constexpr std::size_t longest_swing_frames = 144;

/// glTF has Y up, but a BVH file may have Z. The body is above its feet.
Vec3 up_axis(const SkeletonClip& clip, const Legs& legs) {
  Vec3 sum{};
  for (int sample = 0; sample <= 8; ++sample) {
    const std::vector<Bone> pose = clip.pose(clip.seconds * sample / 8);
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

/// The frames in which the ankle or the toe is all but still.
std::vector<std::size_t> standing_frames(const FootTrack& track, std::size_t side) {
  constexpr std::size_t reach = 3;
  constexpr float standing_speed = 0.35F;  // Leg lengths a second.
  const float limit = standing_speed * track.leg * static_cast<float>(2 * reach * track.frame_seconds);
  std::vector<std::size_t> standing;
  for (std::size_t frame = reach; frame + reach < track.frames.size(); ++frame) {
    const FootPose &from = track.frames[frame - reach][side], &to = track.frames[frame + reach][side];
    const float toe_moved = distance(from.toe.value_or(from.ankle), to.toe.value_or(to.ankle));
    if (std::min(distance(from.ankle, to.ankle), toe_moved) < limit) standing.push_back(frame);
  }
  return standing;
}

/// Lays the ground straight from each place where the foot stands to the next, and on at the mean slope at both ends.
/// Heights alone will not do: up a ramp, a foot may never sink at all.
void lay_sloping_ground(FootTrack& track, std::size_t side) {
  const std::vector<std::size_t> standing = standing_frames(track, side);
  if (standing.empty()) return;
  std::vector<float> travelled{0};
  for (std::size_t frame = 1; frame < track.frames.size(); ++frame) {
    const Vec3 moved = track.frames[frame][side].ankle - track.frames[frame - 1][side].ankle;
    travelled.push_back(travelled.back() + length(moved - track.up * dot(moved, track.up)));
  }
  const auto height = [&](std::size_t frame) { return lowest_height(track.frames[frame][side], track.up); };
  for (std::size_t frame = 0; frame < track.frames.size(); ++frame) {
    const auto next = std::ranges::upper_bound(standing, frame);
    const bool between = next != standing.begin() && next != standing.end();
    const std::size_t from = between ? *(next - 1) : standing.front(), to = between ? *next : standing.back();
    const float slope = (height(to) - height(from)) / std::max(travelled[to] - travelled[from], 0.1F * track.leg);
    const std::size_t known = next == standing.end() ? to : from;
    track.frames[frame][side].ground = height(known) + slope * (travelled[frame] - travelled[known]);
  }
}

/// A clip has no ground of its own. It is flat unless the lower foot climbs, and then it follows each foot.
void add_ground(FootTrack& track) {
  std::vector<float> lower;
  lower.reserve(track.frames.size());
  for (const FeetPose& feet : track.frames) {
    lower.push_back(std::min(lowest_height(feet[0], track.up), lowest_height(feet[1], track.up)));
  }
  const auto [floor, top] = std::ranges::minmax(without_swings(lower, track.leg));
  for (std::size_t side = 0; side < 2; ++side) {
    for (FeetPose& feet : track.frames) feet[side].ground = floor;
    if (top - floor > 0.1F * track.leg) lay_sloping_ground(track, side);
  }
}

/// How far the feet are from the same pose, wherever the body has gone.
float pose_difference(const FeetPose& first, const FeetPose& second, Vec3 up) {
  return distance(first[0].ankle - first[1].ankle, second[0].ankle - second[1].ankle) +
         std::abs(dot(first[0].ankle - second[0].ankle, up) - first[0].ground + second[0].ground);
}

FootTrack track_feet(const SkeletonClip& clip, const Legs& legs) {
  const double intervals = std::max(std::round(clip.seconds * track_rate), 1.0);
  FootTrack track{.frame_seconds = clip.seconds / intervals, .up = up_axis(clip, legs), .leg = legs.length};
  track.frames.resize(static_cast<std::size_t>(intervals) + 1);
  for (std::size_t frame = 0; frame < track.frames.size(); ++frame) {
    const double time = static_cast<double>(frame) * track.frame_seconds;
    FeetPose& feet = track.frames[frame];
    for (std::size_t side = 0; side < 2; ++side) {
      feet[side].ankle = clip.position(legs.ankles[side], time);
      if (legs.toes[side] != no_bone) feet[side].toe = clip.position(legs.toes[side], time);
      if (!is_finite(feet[side].ankle + feet[side].toe.value_or(Vec3{}))) {
        importing::refuse("a foot's position is not a finite number at " + std::to_string(time) + " s");
      }
    }
    if (legs.length == 0) track.leg = std::max(track.leg, distance(feet[0].ankle, feet[1].ankle));
  }
  add_ground(track);
  return track;
}

/// Whether the feet end as they began, relative to each other and the ground.
bool is_cycle(const FootTrack& track) {
  // Exporters often leave out a cycle's last frame, so the ends may be a frame's motion apart.
  const double seconds = track.frame_seconds * static_cast<double>(track.frames.size());
  const float allowed = (seconds < 2.5 ? 0.2F : 0.02F) * track.leg;
  return pose_difference(track.frames.front(), track.frames.back(), track.up) < allowed;
}

/// Skips the reference pose that motion capture often has in its first frame.
std::size_t first_moving_frame(const FootTrack& track) {
  // A leg length a frame at 24 frames a second is faster than any foot moves.
  const float jump = track.leg * static_cast<float>(24 * track.frame_seconds);
  std::size_t first = 0;
  for (std::size_t frame = 1; frame < std::min<std::size_t>(track.frames.size(), 6); ++frame) {
    if (pose_difference(track.frames[frame - 1], track.frames[frame], track.up) > jump) first = frame;
  }
  return first;
}

constexpr std::size_t largest_file_bytes = std::size_t{512} << 20U;
constexpr double longest_clip_seconds = 3600;
constexpr std::size_t rehearsal_frames = 150;  // Long enough for each foot to stand once.

std::string quoted_list(std::span<const std::string> names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "\"" : ", \"") + name + '"';
  return list;
}

/// Exporters add to a clip's name ("Armature|Run", "run_root.001"), so a part that only one name has will do.
std::size_t clip_called(std::string_view wanted, std::span<const std::string> names) {
  std::vector<std::string> near;
  std::size_t last_near = 0;
  for (std::size_t clip = 0; clip < names.size(); ++clip) {
    if (wanted.empty() || equal_ignoring_case(names[clip], wanted)) return clip;
    if (std::ranges::search(names[clip], wanted, {}, lower_case, lower_case).empty()) continue;
    near.push_back(names[clip]);
    last_near = clip;
  }
  if (near.size() == 1) return last_near;
  const std::string clip = "clip \"" + std::string(wanted) + '"';
  if (near.empty()) importing::refuse("it has no " + clip + "; it has " + quoted_list(names));
  importing::refuse(clip + " could be any of " + quoted_list(near));
}

/// The detector first learns the rig from the clip's start; or from the whole of a cycle, which then runs on.
std::vector<ClipStep> steps_in(const FootTrack& track, float leg_length) {
  StepDetector detector(leg_length, track.up);
  const bool cycles = is_cycle(track);
  const std::size_t first = cycles ? 1 : first_moving_frame(track);
  const std::size_t rehearsed = cycles ? track.frames.size() : std::min(track.frames.size(), rehearsal_frames);
  for (std::size_t frame = first; frame < rehearsed; ++frame) detector.update(track.frames[frame], track.frame_seconds);
  if (!cycles) detector.cut();
  std::vector<ClipStep> steps;
  for (std::size_t frame = first; frame < track.frames.size(); ++frame) {
    const Steps found = detector.update(track.frames[frame], track.frame_seconds);
    for (std::size_t side = 0; side < found.size(); ++side) {
      if (found[side]) steps.push_back({static_cast<double>(frame) * track.frame_seconds, side == 0, *found[side]});
    }
  }
  return steps;
}

SkeletonClip read_clip(std::string_view bytes, const std::filesystem::path& folder, const ChooseClip& choose) {
  bytes = importing::without_byte_order_mark(bytes);
  const std::string_view start = without_blanks(bytes);
  if (start.starts_with("glTF") || start.starts_with('{')) return read_gltf_clip(bytes, folder, choose);
  if (!equal_ignoring_case(start.substr(0, 9), "HIERARCHY"))
    importing::refuse("it is neither glTF nor BVH (which starts with HIERARCHY)");
  choose({"Motion"});
  return read_bvh(bytes);
}

ClipSteps steps_of_file(std::string_view bytes, const std::filesystem::path& folder, const StepSearch& search) {
  using importing::refuse;
  if (search.left_foot.empty() != search.right_foot.empty()) refuse("name both feet or neither");
  ClipSteps found;
  const SkeletonClip clip = read_clip(bytes, folder, [&](std::vector<std::string> names) {
    const std::size_t chosen = clip_called(search.clip, names);
    found = {.clip = names[chosen], .clips = std::move(names)};
    return chosen;
  });
  found.seconds = clip.seconds;
  if (clip.seconds > longest_clip_seconds) refuse("the clip is over an hour long; check its frame time");
  const std::vector<Bone> skeleton = clip.pose(0);
  const Result<Legs> legs =
      search.left_foot.empty() ? find_legs(skeleton) : find_legs(skeleton, search.left_foot, search.right_foot);
  if (!legs) refuse(legs.error().message);
  found.steps = steps_in(track_feet(clip, *legs), legs->length);
  return found;
}

}  // namespace
}  // namespace animation

Result<ClipSteps> find_steps(const std::filesystem::path& file, const StepSearch& search) try {
  const Result<std::string> bytes = read_file(file, animation::largest_file_bytes);
  if (!bytes) return bytes.error();
  return animation::steps_of_file(*bytes, file.parent_path(), search);
} catch (const Error& error) {
  return Error{to_utf8(file) + ": " + error.message};
}

}  // namespace knell
