#include "acoustics/acoustic_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "acoustics/model_parts.hpp"

namespace knell {
namespace {

using acoustics::squared;

constexpr float arrival_time_constant = 0.06F, room_time_constant = 0.3F;  // Seconds.
/// Seconds after its pre-delay from which the mixer's reverb is a plain decay.
constexpr float reverb_build_up = 0.008F;
/// Seconds from its start in which a sound's reverb may come in as fast as it is found.
constexpr float attack = 0.31F;

}  // namespace

AcousticModel::Parts::Parts(std::size_t capacity, std::uint64_t seed, const Space& game_space,
                            const MaterialTable& materials)
    : space(game_space), hearers(seed, game_space, materials), tracer(capacity, seed, game_space, materials) {
  sounds.reserve(capacity);
  is_new.reserve(capacity);
}

void AcousticModel::Parts::start_tracing() {
  ray_stats.total += tracer.take_ray_count();
  tracer.set_geometry(geometry.get());
  is_tracing = true;
  has_budget = false;
  survey.forget();
}

void AcousticModel::Parts::greet(std::span<const AcousticSource> sources) {
  for (const AcousticSource& source : sources) {
    if (source.index >= sounds.size()) sounds.resize(source.index + 1);
    Sound& sound = sounds[source.index];
    const auto listener = static_cast<std::uint8_t>(source.listener < listener_count ? source.listener : 0);
    // A stamp of 0 marks a sound's first update, until its arrival has been set.
    const bool has_begun = source.is_new || sound.last_update != update;
    if (has_begun || sound.listener != listener)
      sound = {.is_news_to_tracer = has_begun || sound.is_news_to_tracer, .listener = listener};
  }
  ++update;
}

void AcousticModel::Parts::spend_budget() {
  if (std::exchange(has_budget, false)) tracer.work();
}

void AcousticModel::Parts::copy_from_tracer(std::size_t listener) {
  acoustics::Ears& ears = tracer.ears(listener);
  const acoustics::ListenerField& field = ears.field;
  Surroundings& own = around[listener];
  own.frame = field.level().rays.frame();
  own.room = field.room();
  own.layout = field.layout();
  for (const acoustics::Doorway& hatch : field.hatches()) own.layout.doorways.push_back(hatch);
  own.reverberation = field.own_reverberation();
  own.indoors = field.view().cover.indoors();
  own.has_jumped = ears.has_jumped;
  std::size_t slot = tracer.first_reverb(listener);
  for (const acoustics::ReverbGroups::Group& group : ears.reverbs.groups()) {
    RoomReverb& target = reverb_targets[slot];
    target = {
        .tail = {group.heard.rt60, std::sqrt(group.energy_gain), std::max(group.heard.onset - reverb_build_up, 0.0F)},
        .direction = own.frame.direction_to_world(normalized(group.heard.direction)),
        .spread = std::max(1 - length(group.heard.direction), 0.0F),
        .listener = static_cast<std::uint8_t>(listener)};
    for (std::size_t band = 0; band < band_count; ++band) target.colour[band] = std::sqrt(group.heard.energy[band]);
    if (std::exchange(reverb_serials[slot], group.serial) != group.serial && !room_by_hand) {
      mix.reverbs[slot] = target;
      mix.reverbs[slot].tail.wet *= reverb_gain();
    }
    ++slot;
  }
}

void AcousticModel::Parts::trade_with_tracer(std::span<const AcousticSource> sources) {
  is_new.clear();
  for (const AcousticSource& source : sources)
    is_new.push_back(std::exchange(sounds[source.index].is_news_to_tracer, false) ? 1 : 0);
  AcousticSettings traced = settings;
  traced.settle_at_once = settings.settle_at_once || is_unhurried;
  tracer.set_settings(traced);
  if (unheeded_shift != Vec3{}) tracer.shift_origin(std::exchange(unheeded_shift, {}));
  std::array<AcousticListener, max_acoustic_listeners> listeners{};
  std::ranges::transform(around, listeners.begin(), &Surroundings::listener);
  tracer.begin_update(std::exchange(untraced_seconds, 0.0F), std::span{listeners}.first(listener_count), sources,
                      is_new);
  has_budget = true;
  if (!job_mode) spend_budget();
  rays_this_update += tracer.take_ray_count();

  reverb_targets = {};
  for (std::size_t listener = 0; listener < listener_count; ++listener) copy_from_tracer(listener);
  for (const acoustics::TracedSound* traced_sound : tracer.sounds()) {
    acoustics::Finding& finding = sounds[traced_sound->index].finding;
    finding = traced_sound->finding;
    if (finding.round > 0)
      finding.aim(tracer.ears(traced_sound->listener).field.position(), traced_sound->bend, traced_sound->position);
    finding.swerve = around[traced_sound->listener].frame.direction_to_world(finding.swerve);
  }
  reflected.clear();
  for (acoustics::Reflected found : tracer.reflected()) {
    const acoustics::Frame& frame = around[sounds[found.source].listener].frame;
    for (EchoTap& tap : found.taps) tap.direction = frame.direction_to_world(tap.direction);
    reflected.push_back(found);
  }
}

/// While a job has the tracer, a new sound still gets its walls before its first sample.
void AcousticModel::Parts::check_newcomers_alone(std::span<const AcousticSource> sources) {
  acoustics::RayCaster rays{geometry.get(), tracer.surfaces(), space};
  for (const AcousticSource& source : sources) {
    Sound& sound = sounds[source.index];
    if (sound.last_update != 0 || source.transmission) continue;
    const AcousticListener& listener = around[sound.listener].listener;
    rays.set_listener_body(listener.body);
    rays.swap_source_body(source.body);
    const acoustics::WallScan scan =
        scan_walls(rays, listener.position, source.position + lift_from_ground(rays, source.position));
    const acoustics::Transmission walls = transmission_along(scan, listener.position, source.position, source.body,
                                                             rays, tracer.wall_query(), settings.physical);
    weigh_first_arrival(sound.finding, {}, walls, scan, 0, rays.surfaces(), settings);
  }
  rays_this_update += rays.take_count();
}

void AcousticModel::Parts::glide_reverbs(float seconds) {
  const float quick = acoustics::glide_share(seconds, arrival_time_constant);
  acoustics::FixedList<EchoTap, max_echoes> echoes;
  if (room_by_hand || is_open_field()) reverb_targets = {};
  if (room_by_hand) {
    reverb_targets[0].tail = {room_by_hand->rt60, room_by_hand->wet, room_by_hand->pre_delay};
    // A band that rings for longer has more energy.
    for (std::size_t band = 0; band < band_count; ++band)
      reverb_targets[0].colour[band] =
          std::sqrt((room_by_hand->rt60[band] + 0.01F) / (room_by_hand->rt60[acoustics::band_1khz] + 0.01F));
    for (const Echo& echo : room_by_hand->echoes) {
      if (settings.echoes) echoes.push_back({echo.delay, echo.gain, space.direction_to_engine(echo.direction)});
    }
  }
  const bool is_first = update == 2;
  for (std::size_t slot = 0; slot < max_reverbs; ++slot) {
    RoomReverb target = reverb_targets[slot];
    if (target.tail.wet == 0) target.listener = mix.reverbs[slot].listener;
    target.tail.wet *= reverb_gain();
    const bool is_slow = room_by_hand && settings.reverb;
    const float share = is_slow ? acoustics::glide_share(seconds, room_time_constant) : quick;
    acoustics::glide_reverb(mix.reverbs[slot], target, is_first || around[target.listener].has_jumped ? 1 : share);
  }
  acoustics::glide_taps(mix.echoes, echoes, is_first ? 1 : quick);
}

void AcousticModel::Parts::glide_reflections(std::span<const AcousticSource> sources, std::span<Arrival> arrivals,
                                             float share) {
  if (room_by_hand || is_open_field()) reflected.clear();
  for (std::size_t slot = 0; slot < max_reflected_sounds; ++slot) {
    auto& owner = reflection_owners[slot];
    const bool plays_on = owner && sounds[*owner].last_update == update - 1 &&
                          std::ranges::find(sources, *owner, &AcousticSource::index) != sources.end();
    const bool is_silent = std::ranges::all_of(mix.reflections[slot], [](const EchoTap& tap) { return tap.gain == 0; });
    if (plays_on && !is_silent) continue;
    owner.reset();
    mix.reflections[slot] = {};
  }
  for (const acoustics::Reflected& found : reflected) {
    const bool has_slot = std::ranges::find(reflection_owners, found.source) != reflection_owners.end();
    const auto free = std::ranges::find(reflection_owners, std::optional<std::uint32_t>{});
    if (!has_slot && !found.taps.empty() && free != reflection_owners.end()) *free = found.source;
  }
  for (std::size_t slot = 0; slot < max_reflected_sounds; ++slot) {
    const std::optional<std::uint32_t> owner = reflection_owners[slot];
    const auto source = owner ? std::ranges::find(sources, *owner, &AcousticSource::index) : sources.end();
    if (source == sources.end()) continue;
    const auto found = std::ranges::find(reflected, source->index, &acoustics::Reflected::source);
    const std::span<const EchoTap> taps =
        found != reflected.end() ? std::span<const EchoTap>{found->taps} : std::span<const EchoTap>{};
    acoustics::glide_taps(mix.reflections[slot], taps, sounds[source->index].last_update == 0 ? 1 : share);
    arrivals[static_cast<std::size_t>(source - sources.begin())].reflections = static_cast<std::int8_t>(slot);
  }
}

void AcousticModel::Parts::glide_sends(const AcousticSource& source, Arrival& arrival, float share) {
  Sound& sound = sounds[source.index];
  const acoustics::Finding& finding = sound.finding;
  if (room_by_hand) {
    // With no level to go by, the send falls more slowly than the sound itself, so that far sounds are mostly room.
    arrival.echo_send = std::min(arrival.gain, 1.0F) * std::sqrt(source.curve.gain(arrival.distance));
    return sound.glide.advance_sends(0, arrival.echo_send, share, mix, arrival);
  }
  float send = finding.send * source.transmission.value_or(1);
  if (arrival.reflections >= 0 && finding.reverberation > 0) {
    float reflected_energy = 0;
    for (const EchoTap& tap : mix.reflections[static_cast<std::uint8_t>(arrival.reflections)])
      reflected_energy += squared(tap.gain);
    send *= std::sqrt(std::max(1 - reflected_energy / squared(finding.reverberation), 0.4F));
  }
  if (finding.reverb >= 0) {
    // The send is meant for the gain that its reverb is gliding to, which may be far under the one that it still has.
    const auto slot = static_cast<std::uint8_t>(finding.reverb);
    float most = 2 * send * reverb_targets[slot].tail.wet * reverb_gain() / (mix.reverbs[slot].tail.wet + 1e-20F);
    for (const ReverbSend& any : sound.glide.sends()) most = std::max(most, any.reverb == slot ? any.gain : 0);
    send = std::min(send, most);
  }
  constexpr float most_rise = 1.7F, inaudible = 3e-5F;
  const auto is_near_it = [&](const ReverbSend& any) {
    return std::cmp_equal(any.reverb, finding.reverb) && send <= most_rise * any.gain;
  };
  if (share < 1 && finding.reverb >= 0 && sound.age > attack && std::ranges::none_of(sound.glide.sends(), is_near_it)) {
    // A way that is found late would bring in its reverb with a leap, so the whole sound grows under 2 dB a frame.
    float energy = squared(arrival.gain * source.curve.gain(arrival.distance)) + squared(inaudible);
    for (const ReverbSend& any : sound.glide.sends()) energy += squared(any.gain * mix.reverbs[any.reverb].tail.wet);
    const float wet = mix.reverbs[static_cast<std::uint8_t>(finding.reverb)].tail.wet;
    send = std::min(send, most_rise * std::sqrt(energy) / (wet + 1e-12F));
  }
  sound.glide.advance_sends(finding.reverb, send, share, mix, arrival);
}

AcousticModel::AcousticModel(std::size_t source_capacity, std::uint64_t seed, const Space& space,
                             const MaterialTable& materials)
    : parts_(std::make_unique<Parts>(source_capacity, seed, space, materials)) {}

AcousticModel::~AcousticModel() = default;

void AcousticModel::set_materials(const MaterialTable& materials) {
  parts_->hearers.set_materials(materials);
  const std::scoped_lock lock{parts_->mutex};
  parts_->tracer.set_materials(materials);
  parts_->survey.forget();
}

void AcousticModel::set_geometry(std::shared_ptr<const Geometry> geometry) {
  if (geometry == parts_->geometry) return;
  parts_->hearers.set_geometry(geometry);
  const std::scoped_lock lock{parts_->mutex};
  parts_->geometry = std::move(geometry);
  parts_->unheeded_shift = {};
  parts_->start_tracing();
}

const Geometry* AcousticModel::geometry() const { return parts_->geometry.get(); }
bool AcousticModel::is_open_field() const { return parts_->is_open_field(); }
void AcousticModel::set_unhurried(bool on) { parts_->is_unhurried = on; }
const RoomMix& AcousticModel::room_mix() const { return parts_->mix; }

void AcousticModel::update(float seconds, std::span<const AcousticListener> listeners,
                           std::span<const AcousticSource> sources, std::span<Arrival> arrivals) {
  Parts& parts = *parts_;
  parts.listener_count = std::min(listeners.size(), max_acoustic_listeners);
  const bool is_open_field = parts.is_open_field();
  for (std::size_t i = 0; i < parts.listener_count; ++i) {
    if (!parts.geometry) parts.around[i] = {};
    parts.around[i].listener = listeners[i];
    parts.around[i].has_jumped = false;
  }
  parts.hearers.note_update();
  parts.survey.forget();
  parts.greet(sources);
  if (!is_open_field) {
    parts.untraced_seconds += seconds;
    if (const auto lock =
            parts.job_mode ? std::unique_lock{parts.mutex, std::try_to_lock} : std::unique_lock{parts.mutex}) {
      parts.trade_with_tracer(sources);
    } else {
      parts.check_newcomers_alone(sources);
    }
  }
  RayStats& stats = parts.ray_stats;
  stats.total += parts.rays_this_update;
  stats.last_update = static_cast<int>(std::exchange(parts.rays_this_update, 0));
  stats.peak_per_update = std::max(stats.peak_per_update, stats.last_update);

  const float share = acoustics::glide_share(seconds, arrival_time_constant);
  parts.glide_reverbs(seconds);
  for (Arrival& arrival : arrivals) {
    arrival.reflections = -1;
    arrival.echo_send = 0;
  }
  parts.glide_reflections(sources, arrivals, share);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const AcousticSource& source = sources[i];
    Parts::Sound& sound = parts.sounds[source.index];
    const Parts::Surroundings& around = parts.around[sound.listener];
    if (is_open_field) sound.finding = {};
    if (source.transmission) {
      sound.finding.bands = acoustics::Transmission::of(*source.transmission).bands;
      sound.finding.is_walled = true;
    }
    if (!parts.geometry) {
      sound.finding.indoors = indoors(0);
      for (std::size_t who = 0; who < parts.listener_count && parts.listener_count > 1; ++who)
        sound.finding.at_listeners[who] = source.curve.gain(distance(listeners[who].position, source.position));
    }
    sound.age += seconds;
    const bool is_first = std::exchange(sound.last_update, parts.update) == 0;
    const float own_share = is_first || around.has_jumped ? 1 : share;
    sound.glide.advance(around.listener.position, source, sound.finding, own_share, arrivals[i]);
    parts.glide_sends(source, arrivals[i], own_share);
  }
}

float AcousticModel::indoors(std::size_t listener) const {
  const auto& by_hand = parts_->room_by_hand;
  return by_hand ? acoustics::indoors_of(by_hand->enclosure) : parts_->around[listener].indoors;
}

Arrival AcousticModel::estimate(const AcousticSource& source) const {
  Parts& parts = *parts_;
  const std::size_t listener = source.listener < parts.listener_count ? source.listener : 0;
  const Vec3 ears = parts.around[listener].listener.position;
  acoustics::Finding finding;
  const std::unique_lock lock{parts.mutex, std::try_to_lock};
  if (source.transmission) {
    finding = {.bands = acoustics::Transmission::of(*source.transmission).bands, .is_walled = true};
  } else if (lock && !parts.is_open_field() && listener < parts.tracer.listener_count()) {
    acoustics::ListenerField& field = parts.tracer.ears(listener).field;
    const acoustics::Frame& frame = field.rays().frame();
    const acoustics::Glimpse seen =
        glimpse({field.position(), frame.from_world(source.position), source.curve, source.body}, field.level(),
                field.router(), parts.tracer.wall_query(), parts.settings);
    finding = seen.finding;
    finding.aim(ears, frame.to_world(seen.first_bend), source.position);
  }
  Arrival arrival;
  acoustics::ArrivalGlide{}.advance(ears, source, finding, 1, arrival);
  return arrival;
}

bool AcousticModel::level_has_moved_by(Vec3 offset) const {
  if (!parts_->geometry) return true;
  const std::scoped_lock lock{parts_->mutex};
  const acoustics::ListenerField& field = parts_->tracer.ears(0).field;
  return field.is_view_the_same_from(field.rays().frame().direction_from_world(offset + parts_->unheeded_shift));
}

void AcousticModel::shift_origin(Vec3 offset) {
  parts_->hearers.shift_origin(offset);
  if (!parts_->is_open_field()) parts_->unheeded_shift += offset;
  for (Parts::Surroundings& around : parts_->around) {
    around.listener.position += offset;
    around.frame = acoustics::Frame{offset}.after(around.frame);
  }
}

}  // namespace knell
