#include <algorithm>
#include <cmath>

#include "clip.hpp"
#include "foot_track.hpp"
#include "knell/animation.hpp"
#include "knell/data.hpp"
#include "knell/internal/text.hpp"

namespace knell {
namespace animation {
namespace {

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
  const std::string_view start = importing::without_blanks(bytes);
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
