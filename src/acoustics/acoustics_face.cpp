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
  room.wet = finite_within(room.wet, 0, 8);
  room.pre_delay = finite_within(room.pre_delay, 0, 0.1F);
  room.echoes.resize(std::min(room.echoes.size(), max_echoes));
  for (Echo& echo : room.echoes) {
    echo = {finite_within(echo.delay, 0, 0.5F), finite_within(echo.gain, 0, 1),
            normalized(is_finite(echo.direction) ? echo.direction : Vec3{})};
  }
  return room;
}

Room public_room(const acoustics::RoomFigures& figures, float energy) {
  const bool has_tail = figures.rt60 != Bands{};
  return {.rt60 = figures.rt60,
          .wet = std::sqrt(energy * acoustics::share_after_50_ms(figures.rt60[acoustics::band_1khz])),
          .pre_delay = has_tail ? std::min(figures.size / speed_of_sound, 0.1F) : 0,
          .enclosure = figures.enclosure,
          .size = figures.size,
          .material = figures.material};
}

std::optional<Path> public_path(const acoustics::TracedSound& sound, Vec3 listener, const acoustics::RayCaster& rays) {
  if (sound.is_hidden() && !sound.way.bends()) return std::nullopt;
  const auto& points = sound.way.points;
  Path path{sound.way.length_between(listener, sound.position),
            rays.direction_to_game(normalized((sound.way.bends() ? points[1].at : sound.position) - listener))};
  for (std::size_t i = 1; i + 1 < points.size(); ++i) path.points.push_back(rays.to_game(points[i].at));
  return path;
}

void add_lines_of(const acoustics::TracedSound& sound, const acoustics::ListenerField& field,
                  std::vector<DebugLine>& lines) {
  using Kind = DebugLine::Kind;
  const auto add = [&](Vec3 from, Vec3 to, Kind kind, float strength) {
    lines.push_back({field.level().rays.to_game(from), field.level().rays.to_game(to), kind, std::min(strength, 1.0F)});
  };
  add(field.position(), sound.position, sound.walls.gain < 1 ? Kind::muffled : Kind::clear, sound.walls.gain);
  const auto& points = sound.way.points;
  for (std::size_t i = 1; sound.way.bends() && i < points.size(); ++i) {
    add(i == 1 ? field.position() : points[i - 1].at, i + 1 == points.size() ? sound.position : points[i].at, Kind::way,
        sound.finding.round * sound.finding.bands[0]);
  }
}

/// The corner of the one low-pass that would take as much from 4 kHz.
float cutoff_of(const Arrival& arrival) {
  constexpr std::size_t band = 5;
  const float loss = acoustics::squared(arrival.gain / (arrival.bands[band] + 1e-12F)) - 1;
  return loss > 0 ? std::clamp(band_centres_hz[band] / std::sqrt(loss), 100.0F, clear_cutoff_hz) : clear_cutoff_hz;
}

}  // namespace

Propagation AcousticModel::propagation(const AcousticSource& source) {
  Parts& parts = *parts_;
  const std::scoped_lock lock{parts.mutex};
  if (!parts.is_tracing) parts.start_tracing();
  parts.tracer.set_settings(parts.settings);
  acoustics::TracedSound* playing = source.is_new || parts.is_open_field() ? nullptr : parts.tracer.sound(source.index);
  const std::size_t listener = playing != nullptr ? playing->listener : 0;
  acoustics::ListenerField& field = parts.tracer.ears(listener).field;
  acoustics::RayCaster& rays = field.rays();
  if (parts.is_open_field() || parts.tracer.listener_count() == 0)
    field.move_to(parts.around[0].listener.position, parts.around[0].listener.body, 0);
  acoustics::TracedSound sound =
      playing != nullptr && !playing->is_by_hand
          ? *playing
          : parts.tracer.trace(listener, rays.frame().from_world(source.position), source.body);
  parts.tracer.ears(listener).sounds.check_walls(sound);
  Propagation found{.path = public_path(sound, field.position(), rays)};
  if (parts.settings.occlusion) {
    found.walls.assign(sound.scan.walls.begin(), sound.scan.walls.end());
    found.transmission = sound.walls.gain;
  }
  found.transmission = source.transmission.value_or(found.transmission);
  if (parts.room_by_hand && !parts.geometry) {
    found.room = room(0);
  } else {
    // A sound on the floor is measured from just above it.
    const Vec3 place = sound.in_air() + acoustics::upward * 0.005F;
    const acoustics::Liveness there = parts.tracer.survey(listener, place, source.body);
    const float energy = there.energy[acoustics::band_1khz] * kept_of(there, parts.settings.physical);
    found.room =
        public_room(parts.survey.room_at(rays, place, source.body), energy * acoustics::squared(parts.reverb_gain()));
  }
  parts.ray_stats.total += parts.tracer.take_ray_count();
  return found;
}

Room AcousticModel::room(std::size_t listener) const {
  const Parts& parts = *parts_;
  if (parts.room_by_hand) return *parts.room_by_hand;
  const Parts::Surroundings& around = parts.around[listener < parts.listener_count ? listener : 0];
  Room room = public_room(around.room,
                          around.reverberation.energy[acoustics::band_1khz] * acoustics::squared(parts.reverb_gain()));
  room.ceiling = around.layout.ceiling;
  for (const acoustics::Doorway& doorway : around.layout.doorways) {
    const Vec3 middle = around.frame.to_world(doorway.middle), offset = middle - around.listener.position;
    room.openings.push_back({parts.space.to_game(middle), parts.space.direction_to_game(normalized(offset)),
                             length(offset), doorway.width});
  }
  std::ranges::sort(room.openings, {}, &Opening::distance);
  for (const EchoTap& echo : around.layout.echoes) {
    if (parts.settings.echoes)
      room.echoes.push_back(
          {echo.delay, echo.gain, parts.space.direction_to_game(around.frame.direction_to_world(echo.direction))});
  }
  return room;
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
  model_.parts_->hearers.set_settings(own);
}

void Acoustics::set_room(const std::optional<Room>& room) {
  model_.parts_->room_by_hand = room ? std::optional{room_within_limits(*room)} : std::nullopt;
}

void Acoustics::set_wall_query(WallQuery query) {
  model_.parts_->hearers.set_wall_query(query);
  const std::scoped_lock lock{model_.parts_->mutex};
  model_.parts_->has_wall_query = bool{query};
  model_.parts_->tracer.set_wall_query(std::move(query));
  if (!model_.parts_->is_tracing) model_.parts_->start_tracing();
}

void Acoustics::set_job_mode(bool on) { model_.parts_->job_mode = on; }

void Acoustics::run_job() {
  const std::scoped_lock lock{model_.parts_->mutex};
  model_.parts_->spend_budget();
}

Room Acoustics::room(std::size_t listener) const { return model_.room(listener); }

Hearing Acoustics::hear(Vec3 position, const DistanceCurve& given_curve, BodyId body, std::size_t listener) const {
  const float near = finite_within(given_curve.min_distance, 0.001F, furthest_question);
  const DistanceCurve curve{near, finite_within(given_curve.max_distance, near, furthest_question),
                            given_curve.falloff};
  if (!(length(position) < furthest_question)) return {.gain = 0, .cutoff_hz = clear_cutoff_hz};
  AcousticModel::Parts& parts = *model_.parts_;
  const AcousticListener& ears = parts.around[listener < parts.listener_count ? listener : 0].listener;
  const AcousticSource source{.position = parts.space.to_engine(position), .body = body, .curve = curve};
  const acoustics::Finding finding =
      parts.is_open_field() ? acoustics::Finding{} : parts.hearers.first_arrival(ears, source);
  acoustics::ArrivalGlide glide;
  Arrival arrival;
  glide.advance(ears.position, source, finding, 1, arrival);
  return {.gain = std::min(arrival.gain * curve.gain(arrival.distance), 1.0F),
          .cutoff_hz = cutoff_of(arrival),
          .position = parts.space.to_game(arrival.position),
          .direction = parts.space.direction_to_game(normalized(arrival.position - ears.position)),
          .distance = arrival.distance,
          .muffled = arrival.muffled,
          .round_corner = glide.comes_round()};
}

void Acoustics::heard_by(const Noise& noise, std::span<const Hearer> hearers, std::span<NoiseHeard> answers) const {
  model_.parts_->hearers.heard_by(noise, hearers, answers);
}

std::vector<DebugLine> Acoustics::debug_lines() const {
  AcousticModel::Parts& parts = *model_.parts_;
  const std::scoped_lock lock{parts.mutex};
  std::vector<DebugLine> lines;
  if (parts.is_open_field()) return lines;
  for (const acoustics::TracedSound* sound : parts.tracer.sounds()) {
    if (!sound->is_by_hand) add_lines_of(*sound, parts.tracer.ears(sound->listener).field, lines);
  }
  for (const AcousticModel::Parts::Surroundings& around : std::span{parts.around}.first(parts.listener_count)) {
    const Vec3 listener = around.listener.position;
    const auto add = [&](Vec3 from, Vec3 to, DebugLine::Kind kind, float strength) {
      lines.push_back({parts.space.to_game(from), parts.space.to_game(to), kind, strength});
    };
    for (const EchoTap& echo : around.layout.echoes) {
      const Vec3 wall = listener + around.frame.direction_to_world(echo.direction) * (echo.delay * speed_of_sound / 2);
      if (parts.settings.echoes) add(listener, wall, DebugLine::Kind::echo, echo.gain);
    }
    for (const acoustics::Doorway& doorway : around.layout.doorways) {
      const Vec3 half = acoustics::sideways(doorway.normal) * (doorway.width / 2);
      add(around.frame.to_world(doorway.middle - half), around.frame.to_world(doorway.middle + half),
          DebugLine::Kind::opening, 1);
    }
  }
  return lines;
}

RayStats Acoustics::rays() const { return model_.parts_->ray_stats; }

}  // namespace knell
