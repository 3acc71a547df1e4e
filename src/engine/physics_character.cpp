#include <algorithm>

#include "engine/physics_ground.hpp"
#include "knell/footsteps.hpp"
#include "knell/physics.hpp"

namespace knell {

Character::Character(Engine& engine, const Legs& legs, BodyId body)
    : engine_(&engine), legs_(legs), body_(body), detector_(legs.length, engine.space().direction_to_game({0, 1, 0})) {}

Steps Character::update(std::span<const Vec3> bones, double seconds) {
  const auto has = [&](int bone) { return bone >= 0 && bone < std::ssize(bones) && is_finite(bones[bone]); };
  if (!std::ranges::all_of(legs_.ankles, has)) return {};
  const Space& space = engine_->space();
  const float reach = legs_.length > 0 ? 0.45F * legs_.length * space.metres_per_unit : 0.4F;

  std::array<FootPose, 2> feet{};
  std::array<Footstep, 2> footsteps{};
  for (std::size_t side = 0; side < 2; ++side) {
    FootPose& foot = feet[side];
    foot.ankle = bones[legs_.ankles[side]];
    if (has(legs_.toes[side])) foot.toe = bones[legs_.toes[side]];
    const Vec3 middle = lerp(foot.ankle, foot.toe.value_or(foot.ankle), 0.5F);
    const Ground ground = ground_under(*engine_, middle, body_, reach);
    foot.ground = ground_[side] = ground.height.value_or(ground_[side]);
    footsteps[side] = {.position = middle, .ground = ground.material, .body = body_, .walker = walker_};
  }
  const Steps steps = detector_.update(feet, seconds);
  for (std::size_t side = 0; side < 2; ++side) {
    if (!steps[side]) continue;
    footsteps[side].strength = *steps[side];
    engine_->physics().footstep(footsteps[side]);
  }
  return steps;
}

}  // namespace knell
