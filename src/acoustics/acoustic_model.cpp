#include "acoustics/acoustic_model.hpp"

#include <algorithm>
#include <utility>

#include "acoustics/model_parts.hpp"

namespace knell {
namespace {

constexpr float arrival_time_constant = 0.06F, room_time_constant = 0.3F;  // Seconds.

}  // namespace

AcousticModel::Parts::Parts(std::size_t capacity, std::uint64_t seed, const Space& game_space,
                            const MaterialTable& materials)
    : space(game_space), tracer(capacity, seed, game_space, materials) {
  heard.reserve(capacity);
  is_new.reserve(capacity);
}

void AcousticModel::Parts::greet(std::span<const AcousticSource> sources) {
  for (const AcousticSource& source : sources) {
    if (source.index >= heard.size()) heard.resize(source.index + 1);
    Heard& sound = heard[source.index];
    // A stamp of 0 marks a sound's first update, until its arrival has been set.
    if (source.is_new || sound.last_update != update) sound = {.is_news_to_tracer = true};
  }
  ++update;
}

void AcousticModel::Parts::spend_budget() {
  if (!std::exchange(has_budget, false)) return;
  budgeted.last_update = tracer.work();
  budgeted.peak_per_update = std::max(budgeted.peak_per_update, budgeted.last_update);
}

void AcousticModel::Parts::trade_with_tracer(std::span<const AcousticSource> sources) {
  is_new.clear();
  for (const AcousticSource& source : sources) {
    is_new.push_back(std::exchange(heard[source.index].is_news_to_tracer, false) ? 1 : 0);
  }
  const float seconds = std::exchange(untraced_seconds, 0.0F);
  tracer.context().settings = settings;
  tracer.context().settings.settle_at_once = settings.settle_at_once || is_unhurried;
  has_settled = tracer.begin_update(seconds, listener, sources, is_new);
  has_budget = true;
  if (!job_mode) spend_budget();
  tracer.end_update(seconds);

  for (const AcousticSource& source : sources) {
    if (const acoustics::Track* track = tracer.track(source.index)) heard[source.index].finding = track->finding;
  }
  room = tracer.room();
  layout = tracer.layout();
  other_tails = tracer.zones().tails();
  ray_stats = budgeted;
  ray_stats.total = tracer.context().rays.total() + rays_beside_jobs;
}

/// While a job has the tracer, a new sound still gets its walls before its first sample.
void AcousticModel::Parts::check_newcomers_alone(std::span<const AcousticSource> sources) {
  const acoustics::TraceContext& context = tracer.context();
  acoustics::RayCaster rays{space};
  rays.set_geometry(geometry.get());
  rays.set_listener_body(listener.body);
  for (const AcousticSource& source : sources) {
    Heard& sound = heard[source.index];
    if (sound.last_update != 0 || source.transmission) continue;
    rays.swap_source_body(source.body);
    const acoustics::WallScan scan = scan_walls(rays, context.surfaces, listener.position, source.position);
    sound.finding.through_walls = context.muffling(scan, listener.position, source.position, source.body);
  }
  rays_beside_jobs += rays.total();
}

RoomTail AcousticModel::Parts::scaled(RoomTail tail) const {
  tail.wet *= settings.reverb ? settings.reverb_scale : 0;
  return tail;
}

void AcousticModel::Parts::glide_rooms(float seconds, std::span<const AcousticSource> sources,
                                       std::span<const Arrival> arrivals) {
  const float slow = has_settled ? 1 : acoustics::glide_share(seconds, room_time_constant);
  const float quick = has_settled ? 1 : acoustics::glide_share(seconds, arrival_time_constant);
  acoustics::FixedList<EchoTap, max_echoes> echoes = layout.echoes;
  RoomTail here = room.tail;
  if (room_by_hand) {
    here = {room_by_hand->rt60, room_by_hand->wet, room_by_hand->pre_delay};
    echoes.clear();
    for (const Echo& echo : room_by_hand->echoes) {
      echoes.push_back({echo.delay, echo.gain, space.direction_to_engine(echo.direction)});
    }
  }
  if (!settings.echoes) echoes.clear();
  room_glide.glide_here(scaled(here), settings.reverb ? slow : quick);
  room_glide.glide_echoes(echoes, quick);
  std::array<RoomTail, max_other_rooms> tails{};
  std::ranges::transform(other_tails, tails.begin(), [this](const RoomTail& tail) { return scaled(tail); });
  room_glide.glide_others(tails, listener.position, sources, arrivals, quick);
}

AcousticModel::AcousticModel(std::size_t source_capacity, std::uint64_t seed, const Space& space,
                             const MaterialTable& materials)
    : parts_(std::make_unique<Parts>(source_capacity, seed, space, materials)) {}

AcousticModel::~AcousticModel() = default;

void AcousticModel::set_materials(const MaterialTable& materials) {
  const std::scoped_lock lock{parts_->mutex};
  parts_->tracer.context().surfaces = acoustics::Surfaces{materials};
  parts_->survey.forget();
}

void AcousticModel::set_geometry(std::shared_ptr<const Geometry> geometry) {
  const std::scoped_lock lock{parts_->mutex};
  if (geometry == parts_->geometry) return;
  parts_->geometry = std::move(geometry);
  parts_->tracer.context().rays.set_geometry(parts_->geometry.get());
  parts_->tracer.reset();
  parts_->survey.forget();
}

const Geometry* AcousticModel::geometry() const { return parts_->geometry.get(); }
bool AcousticModel::is_open_field() const { return parts_->is_open_field(); }
void AcousticModel::set_unhurried(bool on) { parts_->is_unhurried = on; }
const RoomMix& AcousticModel::room_mix() const { return parts_->mix; }

void AcousticModel::update(float seconds, const AcousticListener& listener, std::span<const AcousticSource> sources,
                           std::span<Arrival> arrivals) {
  Parts& parts = *parts_;
  parts.listener = listener;
  parts.untraced_seconds += seconds;
  parts.has_settled = false;
  parts.survey.forget();
  parts.greet(sources);
  const bool is_open_field = parts.is_open_field();
  const auto traced = is_open_field ? sources.first(0) : sources;
  if (const auto lock =
          parts.job_mode ? std::unique_lock{parts.mutex, std::try_to_lock} : std::unique_lock{parts.mutex}) {
    parts.trade_with_tracer(traced);
  } else {
    parts.check_newcomers_alone(traced);
  }

  const float share = parts.has_settled ? 1 : acoustics::glide_share(seconds, arrival_time_constant);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const AcousticSource& source = sources[i];
    Parts::Heard& sound = parts.heard[source.index];
    if (source.transmission || is_open_field)
      sound.finding = {acoustics::Muffling::of(source.transmission.value_or(1))};
    const bool is_first = std::exchange(sound.last_update, parts.update) == 0;
    arrivals[i] = sound.glide.advance(listener.position, source, sound.finding, parts.settings, is_first ? 1 : share);
  }
  parts.glide_rooms(seconds, sources, arrivals);

  parts.mix = parts.room_glide.mix();
  parts.mix.reverbs[0] = {parts.mix.here};
  for (std::size_t i = 0; i < max_other_rooms; ++i) {
    const OtherRoom& other = parts.mix.others[i];
    parts.mix.reverbs[i + 1] = {other.tail, all_bands(1), other.direction, other.spread};
  }
  for (std::size_t i = 0; i < sources.size(); ++i) {
    Arrival& arrival = arrivals[i];
    const float cutoff_hz = arrival.cutoff_hz < clear_cutoff_hz ? arrival.cutoff_hz : acoustics::endless;
    for (std::size_t band = 0; band < band_count; ++band)
      arrival.bands[band] = arrival.gain / std::hypot(1.0F, band_centres_hz[band] / cutoff_hz);
    const float send = arrival.gain * std::sqrt(sources[i].curve.gain(arrival.distance));
    arrival.echo_send = send * std::sqrt(1 - arrival.other_share);
    arrival.sends = {{{0, arrival.echo_send},
                      {static_cast<std::uint8_t>(arrival.other_room + 1), send * std::sqrt(arrival.other_share)}}};
    arrival.indoors = indoors(0);
  }
}

void AcousticModel::update(float seconds, std::span<const AcousticListener> listeners,
                           std::span<const AcousticSource> sources, std::span<Arrival> arrivals) {
  update(seconds, listeners[0], sources, arrivals);
  for (std::size_t i = 0; i < sources.size() && listeners.size() > 1; ++i) {
    const AcousticSource& source = sources[i];
    for (std::size_t who = 0; who < listeners.size(); ++who)
      arrivals[i].at_listeners[who] = source.curve.gain(distance(listeners[who].position, source.position));
    if (source.listener == 0) continue;
    arrivals[i].position = source.position;
    arrivals[i].distance = distance(listeners[source.listener].position, source.position);
  }
  std::ranges::copy(listeners, parts_->listeners.begin());
}

float AcousticModel::indoors(std::size_t /*listener*/) const {
  return smoothstep(((parts_->room_by_hand ? parts_->room_by_hand->enclosure : parts_->room.enclosure) - 0.7F) / 0.27F);
}

Room AcousticModel::room(std::size_t /*listener*/) const { return face_.room(); }

Arrival AcousticModel::estimate(const AcousticSource& source) const {
  return {source.position, distance(parts_->listeners[source.listener].position, source.position)};
}

void AcousticModel::shift_origin(Vec3 /*offset*/) {
  const std::scoped_lock lock{parts_->mutex};
  parts_->tracer.reset();
}

}  // namespace knell
