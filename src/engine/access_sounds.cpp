#include <algorithm>
#include <cmath>

#include "access/head.hpp"
#include "base/limited.hpp"
#include "knell/earcons.hpp"
#include "knell/engine.hpp"
#include "knell/ping.hpp"

namespace knell {
namespace {

constexpr int most_ping_directions = 64;
constexpr float ping_lead_seconds = 0.05F;  // So that the first is not late, which would spoil the rhythm.
constexpr float ping_metres_from_head = 2;

PingSettings ping_within_limits(PingSettings settings) {
  const PingSettings defaults;
  settings.directions = std::clamp(settings.directions, 1, most_ping_directions);
  settings.range = std::isfinite(settings.range) ? std::max(settings.range, 0.0F) : defaults.range;
  settings.interval = limited_or(settings.interval, 0, 10, defaults.interval);
  return settings;
}

std::optional<float> metres_to_wall(const Engine& engine, const Listener& listener, Vec3 direction, float range) {
  if (!engine.geometry()) return {};
  const Space& space = engine.space();
  const Ray ray{listener.position, space.direction_to_game(direction), range / space.metres_per_unit, listener.body};
  RayHit hit;
  engine.geometry()->cast({&ray, 1}, {&hit, 1});
  return hit ? std::optional(hit.distance * space.metres_per_unit) : std::nullopt;
}

}  // namespace

Earcons::Earcons(Engine& engine) : engine_(&engine) {
  for (std::size_t i = 0; i < earcon_count; ++i) sounds_[i] = earcon_sound(static_cast<Earcon>(i));
}

Voice Earcons::play(Earcon earcon, float value) {
  const bool slides = earcon == Earcon::slider && std::isfinite(value);
  const float pitch = slides ? std::exp2(2 * std::clamp(value, 0.0F, 1.0F) - 1) : 1;
  return engine_->play(sounds_[static_cast<std::size_t>(earcon)], {.pitch = pitch, .kind = CueKind::earcon});
}

std::vector<Ping> ping(Engine& engine, const PingSettings& settings) {
  const PingSettings sweep = ping_within_limits(settings);
  const Listener listener = engine.listener_at(sweep.listener).get();
  const access::Head head = access::Head::of(listener, engine.space()).levelled();
  const std::uint64_t now = engine.clock();
  std::vector<Ping> pings;
  for (int i = 0; i < sweep.directions; ++i) {
    const float bearing = 360 * static_cast<float>(i) / static_cast<float>(sweep.directions);
    const Vec3 way = access::along_bearing(bearing);
    const std::optional<float> wall = metres_to_wall(engine, listener, head.to_world(way), sweep.range);
    const double delay = ping_lead_seconds + sweep.interval * static_cast<float>(i);
    const PlayOptions options{.position = way * ping_metres_from_head,
                              .start_frame = now + static_cast<std::uint64_t>(std::llround(delay * engine.rate())),
                              .ride_with_listener = true,
                              .kind = CueKind::ping,
                              .listener = sweep.listener};
    pings.push_back({bearing, wall, engine.play(ping_sound(wall), options)});
  }
  return pings;
}

}  // namespace knell
