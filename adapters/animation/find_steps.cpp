#include <algorithm>
#include <cmath>

#include "animation_file.hpp"
#include "foot_track.hpp"
#include "knell/animation.hpp"
#include "knell/files.hpp"
#include "knell/text.hpp"

namespace knell {
namespace animation {
namespace {

constexpr double longest_clip_seconds = 3600;
constexpr std::size_t rehearsal_frames = 150;  // Long enough for each foot to stand once.

std::string quoted_list(std::span<const std::string> names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "\"" : ", \"") + name + '"';
  return list;
}

/// Exporters add to a clip's name ("Armature|Run", "run_root.001"), so a part that only one name has will do.
Result<std::size_t> clip_called(std::string_view wanted, std::span<const std::string> names) {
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
  if (near.empty()) return Error{"it has no " + clip + "; it has " + quoted_list(names)};
  return Error{clip + " could be any of " + quoted_list(near)};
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

Result<ClipSteps> steps_of_file(const std::filesystem::path& path, const StepSearch& search) {
  if (search.left_foot.empty() != search.right_foot.empty()) return Error{"name both feet or neither"};
  Result<AnimationFile> file = AnimationFile::open(path);
  if (!file) return file.error();
  ClipSteps found{.clips = file->clip_names()};
  const Result<std::size_t> clip = clip_called(search.clip, found.clips);
  if (!clip) return clip.error();
  file->choose(*clip);
  found.clip = found.clips[*clip];
  found.seconds = file->seconds();
  if (!(found.seconds >= 0 && found.seconds <= longest_clip_seconds)) {
    return Error{"the clip's length is not between 0 and an hour; check its frame time"};
  }
  const std::vector<Bone> skeleton = file->pose(0);
  const Result<Legs> legs =
      search.left_foot.empty() ? find_legs(skeleton) : find_legs(skeleton, search.left_foot, search.right_foot);
  if (!legs) return legs.error();
  const Result<FootTrack> track = track_feet(*file, *legs);
  if (!track) return track.error();
  found.steps = steps_in(*track, legs->length);
  return found;
}

}  // namespace
}  // namespace animation

Result<ClipSteps> find_steps(const std::filesystem::path& file, const StepSearch& search) {
  Result<ClipSteps> found = animation::steps_of_file(file, search);
  if (found) return found;
  const std::string name = to_utf8(file);
  return found.error().message.starts_with(name) ? found.error() : Error{name + ": " + found.error().message};
}

}  // namespace knell
