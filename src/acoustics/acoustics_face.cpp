#include <algorithm>
#include <cmath>
#include <utility>

#include "acoustics/model_parts.hpp"

namespace knell {
namespace {

/// Squares of distances stay finite below this. NaN fails the comparison too.
constexpr float furthest_question = 1e15F;

float finite_within(float value, float low, float high) {
  return std::isnan(value) ? low : std::clamp(value, low, high);
}

Room room_within_limits(Room room) {
  for (float& seconds : room.rt60) seconds = finite_within(seconds, 0, 60);
  room.wet = finite_within(room.wet, 0, 1);
  room.pre_delay = finite_within(room.pre_delay, 0, 0.1F);
  room.echoes.resize(std::min(room.echoes.size(), max_echoes));
  for (Echo& echo : room.echoes) {
    echo = {finite_within(echo.delay, 0, 0.5F), finite_within(echo.gain, 0, 1),
            normalized(is_finite(echo.direction) ? echo.direction : Vec3{})};
  }
  return room;
}

Room public_room(const acoustics::RoomFigures& figures, const RoomTail& tail) {
  return {.rt60 = tail.rt60,
          .wet = tail.wet,
          .pre_delay = tail.pre_delay,
          .enclosure = figures.enclosure,
          .size = figures.size,
          .material = figures.material};
}

std::optional<Path> public_path(const acoustics::Track& track, Vec3 listener, const Space& space) {
  if (track.is_hidden() && !track.way.bends()) return std::nullopt;
  const auto& points = track.way.points;
  Path path{track.way.length_between(listener, track.position),
            space.direction_to_game(normalized((track.way.bends() ? points[1].at : track.position) - listener))};
  for (std::size_t i = 1; i + 1 < points.size(); ++i) path.points.push_back(space.to_game(points[i].at));
  return path;
}

void add_lines_of(const acoustics::Track& track, Vec3 listener, std::vector<DebugLine>& lines) {
  using Kind = DebugLine::Kind;
  const float passed = track.finding.through_walls.gain;
  lines.push_back({listener, track.position, passed < 1 ? Kind::muffled : Kind::clear, passed});
  const auto& points = track.way.points;
  for (std::size_t i = 1; track.way.bends() && i < points.size(); ++i) {
    lines.push_back({i == 1 ? listener : points[i - 1].at, i + 1 == points.size() ? track.position : points[i].at,
                     Kind::way, track.finding.clarity});
  }
}

}  // namespace

Propagation AcousticModel::propagation(const AcousticSource& source) {
  Parts& parts = *parts_;
  const std::scoped_lock lock{parts.mutex};
  parts.tracer.context().settings = parts.settings;
  const acoustics::Track* playing = source.is_new ? nullptr : parts.tracer.track(source.index);
  const acoustics::Track track =
      playing ? parts.tracer.with_fresh_walls(*playing) : parts.tracer.trace(source.position, source.body, true);
  Propagation found{.path = public_path(track, parts.listener.position, parts.space)};
  if (parts.settings.occlusion) {
    found.walls.assign(track.scan.walls.begin(), track.scan.walls.end());
    found.transmission = track.finding.through_walls.gain;
  }
  found.transmission = source.transmission.value_or(found.transmission);
  if (parts.room_by_hand && !parts.geometry) {
    found.room = face_.room();
  } else {
    // A sound on the floor is measured from just above it.
    const Vec3 place = track.position + track.route.lift + acoustics::upward * 0.005F;
    acoustics::TraceContext& context = parts.tracer.context();
    const acoustics::RoomFigures figures = parts.survey.room_at(context.rays, context.surfaces, place, source.body);
    found.room = public_room(figures, parts.scaled(figures.tail));
  }
  return found;
}

Propagation Acoustics::propagation(Vec3 position, BodyId body) {
  if (!(length(position) < furthest_question)) return {};
  return model_.propagation({.is_new = true, .position = model_.parts_->space.to_engine(position), .body = body});
}

const AcousticSettings& Acoustics::settings() const { return model_.parts_->settings; }

void Acoustics::set_settings(const AcousticSettings& settings) {
  AcousticSettings& own = model_.parts_->settings;
  own = settings;
  own.ray_budget = std::max(own.ray_budget, min_ray_budget);
  own.reverb_scale = finite_within(own.reverb_scale, 0, 4);
}

void Acoustics::set_room(const std::optional<Room>& room) {
  model_.parts_->room_by_hand = room ? std::optional{room_within_limits(*room)} : std::nullopt;
}

void Acoustics::set_wall_query(WallQuery query) {
  const std::scoped_lock lock{model_.parts_->mutex};
  model_.parts_->has_wall_query = bool{query};
  model_.parts_->tracer.context().wall_query = std::move(query);
}

void Acoustics::set_job_mode(bool on) { model_.parts_->job_mode = on; }

void Acoustics::run_job() {
  const std::scoped_lock lock{model_.parts_->mutex};
  model_.parts_->spend_budget();
}

Room Acoustics::room() const {
  const AcousticModel::Parts& parts = *model_.parts_;
  if (parts.room_by_hand) return *parts.room_by_hand;
  Room room = public_room(parts.room, parts.room_glide.mix().here);
  room.ceiling = parts.layout.ceiling;
  for (const acoustics::Doorway& doorway : parts.layout.doorways) {
    const Vec3 offset = doorway.middle - parts.listener.position;
    room.openings.push_back({parts.space.to_game(doorway.middle), parts.space.direction_to_game(normalized(offset)),
                             length(offset), doorway.width});
  }
  std::ranges::sort(room.openings, {}, &Opening::distance);
  for (const EchoTap& echo : parts.layout.echoes) {
    if (parts.settings.echoes)
      room.echoes.push_back({echo.delay, echo.gain, parts.space.direction_to_game(echo.direction)});
  }
  return room;
}

Hearing Acoustics::hear(Vec3 position, const DistanceCurve& given_curve, BodyId body) {
  const float near = finite_within(given_curve.min_distance, 0.001F, furthest_question);
  const DistanceCurve curve{near, finite_within(given_curve.max_distance, near, furthest_question),
                            given_curve.falloff};
  if (!(length(position) < furthest_question)) return {.gain = 0, .cutoff_hz = clear_cutoff_hz};
  AcousticModel::Parts& parts = *model_.parts_;
  const std::scoped_lock lock{parts.mutex};
  parts.tracer.context().settings = parts.settings;
  const AcousticSource source{.position = parts.space.to_engine(position), .body = body, .curve = curve};
  const acoustics::Finding finding = parts.tracer.trace(source.position, body, false).finding;
  acoustics::ArrivalGlide glide;
  const Arrival arrival = glide.advance(parts.listener.position, source, finding, parts.settings, 1);
  return {.gain = arrival.gain * curve.gain(arrival.distance),
          .cutoff_hz = arrival.cutoff_hz,
          .position = parts.space.to_game(arrival.position),
          .direction = parts.space.direction_to_game(normalized(arrival.position - parts.listener.position)),
          .distance = arrival.distance,
          .muffled = arrival.muffled,
          .round_corner = glide.comes_round()};
}

std::vector<DebugLine> Acoustics::debug_lines() const {
  AcousticModel::Parts& parts = *model_.parts_;
  const std::scoped_lock lock{parts.mutex};
  const Vec3 listener = parts.listener.position;
  std::vector<DebugLine> lines;
  for (const acoustics::Track* track : parts.tracer.tracks()) add_lines_of(*track, listener, lines);
  for (const EchoTap& echo : parts.layout.echoes) {
    const Vec3 wall = listener + echo.direction * (echo.delay * speed_of_sound / 2);
    if (parts.settings.echoes) lines.push_back({listener, wall, DebugLine::Kind::echo, echo.gain});
  }
  for (const acoustics::Doorway& doorway : parts.layout.doorways) {
    const Vec3 half = acoustics::sideways(doorway.normal) * (doorway.width / 2);
    lines.push_back({doorway.middle - half, doorway.middle + half, DebugLine::Kind::opening});
  }
  for (DebugLine& line : lines) {
    line.from = parts.space.to_game(line.from);
    line.to = parts.space.to_game(line.to);
  }
  return lines;
}

RayStats Acoustics::rays() const { return model_.parts_->ray_stats; }

}  // namespace knell
