#include "walkers.hpp"

#include <algorithm>
#include <cmath>

#include "knell/physics.hpp"

namespace knell::scene_run {

Walkers::Walkers(Engine& engine, const Scene& scene) : engine_(engine), scene_(scene) {
  for (const SceneWalker& walker : scene.walkers) {
    const std::vector<Vec3>& route = walker.route;
    std::vector<double> reached{0};
    for (std::size_t leg = 0; leg < route.size() - (walker.loop ? 0 : 1); ++leg)
      reached.push_back(reached.back() + distance(route[leg], route[(leg + 1) % route.size()]));
    walks_.push_back({std::move(reached), Motion{route[0]}});
  }
}

void Walkers::add(const TimedAction& timed) {
  const SceneAction::Verb verb = timed.action.verb;
  if (verb == SceneAction::Verb::play || verb == SceneAction::Verb::stop) return starts_and_stops_.push_back(timed);
  walks_[timed.action.target.index].shift.add(timed);
}

void Walkers::update(double time) {
  const auto is_due = [&](const TimedAction& timed) { return timed.start <= time; };
  for (const TimedAction& timed : starts_and_stops_) {
    if (!is_due(timed)) continue;
    Walk& walk = walks_[timed.action.target.index];
    walk.start = timed.action.verb == SceneAction::Verb::play ? std::optional{timed.start} : std::nullopt;
    walk.steps = 0;
  }
  std::erase_if(starts_and_stops_, is_due);
  for (std::size_t walker = 0; walker < walks_.size(); ++walker)
    if (walks_[walker].start) step(walker, time);
}

void Walkers::step(std::size_t walker, double time) {
  constexpr double rounding = 1e-4;  // Metres. A step that is due at an update's very time belongs to that update.
  const SceneWalker& given = scene_.walkers[walker];
  Walk& walk = walks_[walker];
  walk.shift.forget_before(time);
  const double walked = (time - *walk.start) * given.speed + rounding;
  const double last_step = given.loop ? walked : std::min(walked, walk.reached.back() + rounding);
  if (walk.steps * given.stride <= last_step) {
    walk.steps = std::floor(last_step / given.stride);
    engine_.physics().footstep({.position = along_route(walker, walk.steps * given.stride, time),
                                .strength = given.strength,
                                .ground = given.ground,
                                .walker = {given.shoe, given.weight, walker + 1}});
    ++walk.steps;
  }
  if (last_step < walked) walk.start.reset();
}

Vec3 Walkers::along_route(std::size_t walker, double metres, double time) const {
  const std::vector<Vec3>& route = scene_.walkers[walker].route;
  const std::vector<double>& reached = walks_[walker].reached;
  const Vec3 shift = walks_[walker].shift.position(time) - route[0];
  if (scene_.walkers[walker].loop) metres = std::fmod(metres, reached.back());
  const auto next = static_cast<std::size_t>(std::ranges::upper_bound(reached, metres) - reached.begin());
  if (next == reached.size()) return route.back() + shift;
  const auto share = static_cast<float>((metres - reached[next - 1]) / (reached[next] - reached[next - 1]));
  return lerp(route[next - 1], route[next % route.size()], share) + shift;
}

bool Walkers::any_walking() const {
  return !starts_and_stops_.empty() ||
         std::ranges::any_of(walks_, [](const Walk& walk) { return walk.start.has_value(); });
}

std::optional<Vec3> Walkers::position(std::size_t walker, double time) const {
  const std::optional<double>& start = walks_[walker].start;
  if (!start) return std::nullopt;
  return along_route(walker, (time - *start) * scene_.walkers[walker].speed, time);
}

}  // namespace knell::scene_run
