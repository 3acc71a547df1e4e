#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "knell/contact.hpp"
#include "knell/geometry.hpp"
#include "knell/math.hpp"
#include "knell/result.hpp"

namespace knell {

class Engine;

struct FootPose {
  Vec3 ankle{};
  std::optional<Vec3> toe{};
  float ground = 0;  ///< The height of the ground under the foot.
};

/// For the left foot and the right: the strength, 0 to 1, of a step that came down in this frame.
using Steps = std::array<std::optional<float>, 2>;

/// Finds steps in any animation of two feet, with no markers: a foot that rose clear of the ground and comes down
/// again. It learns the rig's resting heights itself, and works in any unit of length.
class StepDetector {
 public:
  /// `leg_length` sets the scale. 0 takes it from how far apart the feet are, which needs them to be apart at rest.
  explicit StepDetector(float leg_length = 0, Vec3 up = {0, 1, 0});

  /// Call once a frame with the left foot and the right. A frame with a number that is not finite is skipped.
  Steps update(const std::array<FootPose, 2>& feet, double seconds);
  /// For a cut to another pose: forgets the motion, and keeps what it has learnt of the rig.
  void cut();

 private:
  /// An ankle or a toe. Heights are above the ground.
  struct Point {
    float height = 0, rest = 0, rising = 0;
  };
  struct Foot {
    std::array<Point, 2> points{};
    bool lifted = false;
    float lowest = 0;   ///< The least clearance since the last step.
    float fastest = 0;  ///< The fastest that the feet have passed each other in this swing.
    float since_step = 1;
    std::optional<float> touching{};  ///< Seconds since the heel came to a stop just over its resting height.

    float clearance() const;
    bool is_descending(float leg) const;
  };

  void measure(const std::array<FootPose, 2>& feet, float seconds);
  bool is_landing() const;
  bool may_bear_weight(const Foot& foot, const Foot& other) const;
  bool comes_down(Foot& foot, const Foot& other, float seconds) const;
  void learn_rest(Foot& foot, const Foot& other, float seconds) const;
  float strength_of(const Foot& foot) const;

  Vec3 up_;
  float leg_;
  bool leg_is_given_;
  bool has_rest_ = false, has_pose_ = false;
  std::array<Foot, 2> feet_{};
  Vec3 apart_{};          ///< From one ankle to the other, along the ground.
  float passing_ = 0;     ///< The speed at which that changes.
  float flight_ = 0;      ///< Seconds for which both feet were last in the air.
  float fall_speed_ = 0;  ///< The fastest that both fell together in that time.
  float since_flight_ = 0;
};

inline constexpr int no_bone = -1;

struct Bone {
  std::string_view name{};
  int parent = no_bone;
  Vec3 position{};  ///< In the world or the model, in any upright pose.
};

/// Indices of bones, the left before the right.
struct Legs {
  std::array<int, 2> ankles{no_bone, no_bone};
  std::array<int, 2> toes{no_bone, no_bone};
  float length = 0;  ///< In the skeleton's units; 0 if unknown.
};

/// Finds the feet by the names of Unreal, Mixamo, Synty, Blender and BVH rigs or, failing that, by the rig's shape.
Result<Legs> find_legs(std::span<const Bone> skeleton, Vec3 up = {0, 1, 0});
/// The same when told the two ankles' names, in any letter case.
Result<Legs> find_legs(std::span<const Bone> skeleton, std::string_view left, std::string_view right);

/// Plays an animated character's footsteps, on whatever the engine's geometry has under each foot. With no geometry the
/// ground is at height 0.
class Character {
 public:
  /// `legs.length` is in the game's units. Rays skip `body`. The engine must outlive it.
  Character(Engine& engine, const Legs& legs, BodyId body = 0);

  void set_walker(const Walker& walker) { walker_ = walker; }

  /// Game thread, once a frame, with every bone's position in the world. Returns the steps that it played.
  Steps update(std::span<const Vec3> bones, double seconds);

 private:
  Engine* engine_;
  Legs legs_;
  BodyId body_;
  Walker walker_{};
  StepDetector detector_;
  std::array<float, 2> ground_{};
};

}  // namespace knell
