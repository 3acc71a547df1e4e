#include "knell/physics.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <utility>
#include <vector>

#include "engine/physics_ground.hpp"
#include "engine/physics_voices.hpp"
#include "knell/engine.hpp"
#include "physics/inbox.hpp"
#include "physics/rubs.hpp"
#include "physics/strikes.hpp"

namespace knell {
namespace {

/// Any number that is not finite, or so huge that it would overflow later, spoils the sum.
template <class... Numbers>
bool are_usable_numbers(Numbers... numbers) {
  return (std::abs(numbers) + ...) < 1e15F;
}

float magnitude_sum(Vec3 vector) { return std::abs(vector.x) + std::abs(vector.y) + std::abs(vector.z); }
float magnitude_sum(const ContactBody& body) {
  return std::abs(body.mass) + std::abs(body.size) + magnitude_sum(body.shape.size);
}

/// Some engines give what cannot move an infinite mass, and a plane an infinite size.
ContactBody with_endless_as_ground(ContactBody body) {
  if (body.mass > 1e12F) body.mass = 0;
  if (body.size > 1e6F) body.size = 0;
  if (magnitude_sum(body.shape.size) > 1e6F) body.shape = {};
  return body;
}

}  // namespace

struct Physics::Parts {
  Parts(Engine& owner, Random seeds)
      : engine(owner),
        space(owner.space()),
        chooser(seeds.next()),
        tracker(seeds.next()),
        voices(owner, settings, seeds.next()) {}

  /// Any thread. Notes a report that must be ignored.
  bool accept(bool usable) {
    if (!usable) met_bad_number.store(true, std::memory_order_relaxed);
    return usable;
  }

  Engine& engine;
  Space space;
  PhysicsSettings settings;
  // More than can be heard, since some of the strongest will have sounded too recently.
  physics::Inbox hit_inbox{physics::StrikeChooser::most_impacts + 32};
  physics::Inbox break_inbox{physics::StrikeChooser::most_breaks};
  physics::Inbox rub_inbox{physics::RubTracker::most_heard};
  std::vector<physics::Touch> hits, breaks, rubs;
  physics::StrikeChooser chooser;
  physics::RubTracker tracker;
  PhysicsVoices voices;
  std::array<std::atomic<BodyId>, max_listeners> listener_bodies{};
  Vec3 told_shift{};  ///< Since the last update, in knell's own space.
  std::atomic<bool> met_bad_number{false};
  bool warned = false;
};

Physics::Physics(Engine& engine, std::uint64_t seed) : parts_(std::make_unique<Parts>(engine, Random(seed))) {}
Physics::~Physics() = default;

bool Physics::wants(const Contact& contact) const {
  const Space& space = parts_->space;
  const physics::GainLimit limit = physics::gain_limit(contact, space.metres_per_unit);
  return !(limit.hits ? parts_->hit_inbox : parts_->rub_inbox).is_too_weak(limit, space.to_engine(contact.point));
}

void Physics::report(const Contact& contact) {
  if (!wants(contact)) return;
  Contact own = contact;
  own.a = with_endless_as_ground(contact.a);
  own.b = with_endless_as_ground(contact.b);
  if (!parts_->accept(are_usable_numbers(magnitude_sum(own.a), magnitude_sum(own.b), magnitude_sum(own.point),
                                         magnitude_sum(own.normal), magnitude_sum(own.velocity),
                                         magnitude_sum(own.travel.value_or(Vec3{})), own.load.value_or(0),
                                         magnitude_sum(own.carried)))) {
    return;
  }
  const Space& space = parts_->space;
  if (const auto hit = physics::hit_in(own, space)) {
    parts_->hit_inbox.add(*hit);
  } else if (const auto rub = physics::rub_in(own, space)) {
    parts_->rub_inbox.add(*rub);
  }
}

void Physics::report(const Break& broken) {
  Break own = broken;
  own.body = with_endless_as_ground(broken.body);
  if (!parts_->accept(are_usable_numbers(magnitude_sum(own.body), magnitude_sum(own.position), own.speed))) return;
  parts_->break_inbox.add(physics::hit_in(own, parts_->space));
}

void Physics::impact(const Impact& impact) {
  if (!parts_->accept(are_usable_numbers(magnitude_sum(impact.position), impact.speed, impact.mass, impact.size,
                                         magnitude_sum(impact.shape.size))))
    return;
  if (const auto hit = physics::hit_in(impact, parts_->space)) parts_->hit_inbox.add(*hit);
}

bool Physics::is_listener(BodyId body) const {
  return body != 0 && std::ranges::any_of(parts_->listener_bodies,
                                          [&](const auto& own) { return own.load(std::memory_order_relaxed) == body; });
}

void Physics::shift_origin(Vec3 offset) {
  const Vec3 own = parts_->space.to_engine(offset);
  for (physics::Inbox* inbox : {&parts_->hit_inbox, &parts_->break_inbox, &parts_->rub_inbox}) inbox->shift_origin(own);
  parts_->told_shift += own;
  parts_->voices.shift_origin(offset);
}

Voice Physics::footstep(const Footstep& step) {
  if (!parts_->accept(are_usable_numbers(magnitude_sum(step.position), step.strength, step.walker.weight))) return {};
  const Engine& engine = parts_->engine;
  const Material ground = step.ground ? *step.ground : ground_under(engine, step.position, step.body).material;
  return parts_->voices.play(step, ground);
}

void Physics::preload(Material material) { parts_->voices.preload(material); }
void Physics::forget(Material material) { parts_->voices.forget(material); }
const PhysicsSettings& Physics::settings() const { return parts_->settings; }

void Physics::set_settings(const PhysicsSettings& settings) {
  PhysicsSettings& own = parts_->settings;
  own.impacts_per_update = std::clamp(settings.impacts_per_update, 0, physics::StrikeChooser::most_impacts);
  own.rubbing_contacts = std::clamp(settings.rubbing_contacts, 0, int{physics::RubTracker::most_heard});
  if (parts_->accept(std::isfinite(settings.pair_gap))) own.pair_gap = std::clamp(settings.pair_gap, 0.0F, 10.0F);
  if (parts_->accept(are_usable_numbers(settings.min_distance.value_or(0), settings.max_distance.value_or(0)))) {
    own.min_distance = settings.min_distance;
    own.max_distance = settings.max_distance;
  }
  if (parts_->accept(std::isfinite(settings.cache_megabytes)))
    own.cache_megabytes = std::clamp(settings.cache_megabytes, 0.0F, 1000.0F);
  parts_->voices.limit_cache();
}

void Physics::update(double seconds) {
  Parts& parts = *parts_;
  if (parts.met_bad_number && !std::exchange(parts.warned, true)) {
    parts.engine.log(LogLevel::warning, "physics: ignored a report with a number that is not finite");
  }
  seconds = seconds > 0 ? std::min(seconds, 60.0) : 0;
  std::array<Vec3, max_listeners> places{};
  const std::span ears(places.data(), parts.engine.listener_count());
  for (std::size_t index = 0; index < max_listeners; ++index) {
    const Listener listener = index < ears.size() ? parts.engine.listener_at(index).get() : Listener{};
    parts.listener_bodies[index] = listener.body;
    places[index] = parts.space.to_engine(listener.distance_from.value_or(listener.position));
  }
  const Vec3 shift = parts.space.to_engine(parts.engine.origin_shift());
  const Vec3 untold_shift = shift - std::exchange(parts.told_shift, {});
  parts.hit_inbox.take(ears, untold_shift, parts.hits);
  parts.break_inbox.take(ears, untold_shift, parts.breaks);
  parts.rub_inbox.take(ears, untold_shift, parts.rubs);
  parts.tracker.shift_origin(shift);
  parts.voices.shift_origin(parts.space.to_game(untold_shift));

  const auto elapsed = static_cast<float>(seconds);
  const PhysicsSettings& settings = parts.settings;
  const auto strikes =
      parts.chooser.choose(parts.hits, parts.breaks, settings.impacts_per_update, settings.pair_gap, seconds);
  parts.voices.update(strikes, parts.tracker.follow(parts.rubs, settings.rubbing_contacts, elapsed), elapsed);
}

}  // namespace knell
