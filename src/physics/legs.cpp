#include <algorithm>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "base/name_words.hpp"
#include "knell/footsteps.hpp"
#include "knell/internal/text.hpp"

namespace knell {
namespace {

using Skeleton = std::span<const Bone>;
using AnklePair = std::array<int, 2>;

/// What a bone's name says of it.
class BoneName {
 public:
  explicit BoneName(std::string_view name) : words_(name_words(name)) {}

  /// Whether it is that part on that side: "foot_l", "LeftFoot" or, with no break, "lfoot".
  bool is(std::string_view part, std::size_t side) const {
    const std::string whole = side == 0 ? "left" : "right", letter = whole.substr(0, 1), own(part);
    return (has(part) && (has(whole) || has(letter))) || has(whole + own) || has(letter + own) || has(own + letter);
  }
  bool mentions(std::string_view part) const {
    return std::ranges::any_of(words_, [&](const std::string& word) { return word.find(part) != std::string::npos; });
  }
  /// Lower for the bone that moves the mesh than for the rig's controls and helpers.
  std::size_t oddness() const {
    constexpr std::array helpers{"ik",  "fk",   "target", "pole", "ctrl",  "control",
                                 "mch", "root", "vb",     "roll", "twist", "end"};
    return 10 * std::ranges::count_if(helpers, [&](const char* word) { return has(word); }) + words_.size();
  }

 private:
  bool has(std::string_view word) const { return std::ranges::find(words_, word) != words_.end(); }
  std::vector<std::string> words_;
};

/// The bone, its parent and so on up. A parent that is out of range, or a cycle, ends it.
std::vector<int> bone_lineage(Skeleton bones, int bone) {
  std::vector<int> lineage;
  for (; bone >= 0 && bone < std::ssize(bones) && lineage.size() < bones.size(); bone = bones[bone].parent) {
    lineage.push_back(bone);
  }
  return lineage;
}

/// Each bone's lineage below where the two meet.
std::array<std::vector<int>, 2> separate_limbs(Skeleton bones, AnklePair ends) {
  std::array limbs{bone_lineage(bones, ends[0]), bone_lineage(bones, ends[1])};
  while (!limbs[0].empty() && !limbs[1].empty() && limbs[0].back() == limbs[1].back()) {
    for (std::vector<int>& limb : limbs) limb.pop_back();
  }
  return limbs;
}

float limb_length(Skeleton bones, std::span<const int> limb) {
  float sum = 0;
  for (std::size_t at = 1; at < limb.size(); ++at)
    sum += distance(bones[limb[at - 1]].position, bones[limb[at]].position);
  return sum;
}

/// The child named as a toe, or else the only child.
int toe_under(Skeleton bones, int ankle) {
  int children = 0, last = no_bone;
  for (int bone = 0; bone < std::ssize(bones); ++bone) {
    if (bones[bone].parent != ankle) continue;
    if (const BoneName name(bones[bone].name); name.mentions("toe") || name.mentions("ball")) return bone;
    ++children;
    last = bone;
  }
  return children == 1 ? last : no_bone;
}

Legs legs_with_ankles(Skeleton bones, AnklePair ankles) {
  const std::vector<int> limb = separate_limbs(bones, ankles)[0];
  return {.ankles = ankles,
          .toes = {toe_under(bones, ankles[0]), toe_under(bones, ankles[1])},
          .length = limb.size() >= 3 ? limb_length(bones, limb) : 0};
}

int ankle_by_name(Skeleton bones, std::size_t side) {
  int best = no_bone;
  std::size_t least = 0;
  for (int bone = 0; bone < std::ssize(bones); ++bone) {
    const BoneName name(bones[bone].name);
    const bool is_ankle = name.is("ankle", side);
    if (!is_ankle && !name.is("foot", side)) continue;
    // A rig with both means the ball by "foot".
    const std::size_t oddness = 2 * name.oddness() + (is_ankle ? 0 : 1);
    if (best != no_bone && oddness >= least) continue;
    best = bone;
    least = oddness;
  }
  return best;
}

/// The ends of the two lowest limbs that have three bones or more to themselves.
std::optional<AnklePair> lowest_limb_ends(Skeleton bones, Vec3 up) {
  std::vector<int> ends(bones.size());
  std::iota(ends.begin(), ends.end(), 0);
  for (const Bone& bone : bones) {
    if (bone.parent >= 0 && bone.parent < std::ssize(bones)) ends[bone.parent] = no_bone;
  }
  std::erase_if(ends, [&](int bone) {
    return bone == no_bone || !is_finite(bones[bone].position) || bone_lineage(bones, bone).size() < 4;
  });
  std::ranges::sort(ends, {}, [&](int bone) { return std::pair(dot(bones[bone].position, up), bone); });
  for (const int second : ends) {
    const auto limbs = separate_limbs(bones, {ends.front(), second});
    if (limbs[0].size() >= 3 && limbs[1].size() >= 3) return AnklePair{ends.front(), second};
  }
  return std::nullopt;
}

std::optional<AnklePair> ankles_by_shape(Skeleton bones, Vec3 up) {
  std::optional<AnklePair> ankles = lowest_limb_ends(bones, up);
  if (!ankles) return std::nullopt;
  const auto limbs = separate_limbs(bones, *ankles);
  std::array<Vec3, 2> hips{};
  Vec3 forward{};
  for (std::size_t side = 0; side < 2; ++side) {
    std::span<const int> limb = limbs[side];
    const float whole = limb_length(bones, limb);
    // The short bones at the end are the foot; the first long one is the shin.
    while (limb.size() > 3 && limb_length(bones, limb.first(2)) < 0.25F * whole) limb = limb.subspan(1);
    (*ankles)[side] = limb[0];
    const Vec3 ankle = bones[limb[0]].position, knee = bones[limb[1]].position;
    hips[side] = bones[limb[2]].position;
    // Knees bend forwards and, less surely, toes point that way.
    forward += knee - lerp(ankle, hips[side], 0.5F) + (bones[limbs[side][0]].position - ankle) * 0.3F;
  }
  const Vec3 right = cross(normalized(forward - up * dot(forward, up), {0, 0, 1}), up);
  if (dot(hips[0] - hips[1], right) > 0) std::swap((*ankles)[0], (*ankles)[1]);
  return ankles;
}

}  // namespace

Result<Legs> find_legs(std::span<const Bone> skeleton, Vec3 up) {
  const AnklePair named{ankle_by_name(skeleton, 0), ankle_by_name(skeleton, 1)};
  if (named[0] != no_bone && named[1] != no_bone && named[0] != named[1]) return legs_with_ankles(skeleton, named);
  if (const auto shaped = ankles_by_shape(skeleton, up)) return legs_with_ankles(skeleton, *shaped);
  return Error{"no two bones are named or shaped like feet; name the left and right foot"};
}

Result<Legs> find_legs(std::span<const Bone> skeleton, std::string_view left, std::string_view right) {
  AnklePair ankles{};
  for (std::size_t side = 0; side < 2; ++side) {
    const std::string_view name = side == 0 ? left : right;
    const auto bone =
        std::ranges::find_if(skeleton, [&](const Bone& each) { return equal_ignoring_case(each.name, name); });
    if (bone == skeleton.end()) return Error{"there is no bone called \"" + std::string(name) + '"'};
    ankles[side] = static_cast<int>(bone - skeleton.begin());
  }
  if (ankles[0] == ankles[1]) return Error{"the left and right foot are the same bone"};
  return legs_with_ankles(skeleton, ankles);
}

}  // namespace knell
