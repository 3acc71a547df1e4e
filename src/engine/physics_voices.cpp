#include "engine/physics_voices.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "knell/body_traits.hpp"

namespace knell {
namespace {

constexpr float rub_fade_seconds = 0.08F;
// Fresh memory is slow to get, so an engine starts with enough for the first update of a collapse.
constexpr std::size_t first_synths = 24, preloaded_synths = 96;

}  // namespace

PhysicsVoices::PhysicsVoices(Engine& engine, const PhysicsSettings& settings, std::uint64_t seed)
    : engine_(engine), settings_(settings), random_(seed), gait_seed_(random_.next()), riders_(engine) {
  limit_cache();
  synths_.reserve(first_synths);
}

void PhysicsVoices::limit_cache() { resonances_.set_limit(static_cast<std::size_t>(settings_.cache_megabytes * 1e6F)); }

void PhysicsVoices::update(std::span<const physics::Strike> strikes,
                           std::span<const physics::Rub, physics::RubTracker::slots> rubs, float seconds) {
  riders_.update(seconds);
  for (const physics::Strike& strike : strikes) play(strike);
  follow(rubs, seconds);
}

struck::Resonator PhysicsVoices::resonator_of(const ContactBody& body) const {
  return struck::resonator_of(engine_.materials()[body.material], body.shape, body.size, body.mass);
}

std::array<PhysicsVoices::Side, 2> PhysicsVoices::sides_of(const physics::Touch& touch, float speed) const {
  const struck::Resonator a = resonator_of(touch.a), b = resonator_of(touch.b);
  const float size = a.is_floor ? (b.is_floor ? 1 : b.size()) : b.is_floor ? a.size() : std::min(a.size(), b.size());
  const auto against = [&](const ContactBody& other) -> struck::Meeting {
    return {.speed = speed, .size = size, .other_hardness = engine_.materials()[other.material].timbre.hardness};
  };
  return {{{touch.a, a, against(touch.has_b ? touch.b : touch.a)}, {touch.b, b, against(touch.a)}}};
}

template <class MakeScore>
const struck::SynthPool::Entry& PhysicsVoices::ready(const ContactBody& body, const struck::Resonator& resonator,
                                                     MakeScore make_score) {
  const MaterialTable& materials = engine_.materials();
  return synths_.ready(make_score(struck::Part{materials[body.material].timbre, resonator,
                                               resonances_.of(materials, body.material, resonator), body.spot}));
}

PlayOptions PhysicsVoices::options_for(const physics::Touch& touch, const ContactBody& body, CueKind kind) const {
  return {.position = engine_.space().to_game(touch.position),
          .min_distance = settings_.min_distance,
          .max_distance = settings_.max_distance,
          .category = Category::impacts,
          // A floor that did not muffle its own thud would let it through to the room below.
          .body = body.mass > 0 ? body.id : touch.a.id,
          .kind = kind,
          .material = body.material};
}

std::uint64_t PhysicsVoices::frame_after(float seconds) const {
  const auto frames = static_cast<std::uint64_t>(seconds * static_cast<float>(engine_.rate()));
  return frames > 0 ? engine_.clock() + frames : 0;
}

void PhysicsVoices::play(const physics::Strike& strike) {
  const physics::Touch& touch = strike.touch;
  const Space& space = engine_.space();
  const Riders::Seat seat = riders_.seat_at(space.to_game(touch.position), space.direction_to_game(-touch.normal),
                                            touch.a.id, space.to_game(touch.carried), is_loose(touch.b));
  auto [a, b] = sides_of(touch, touch.speed);
  a.meeting.seed = b.meeting.seed = random_.next();  // Both bodies feel the same rebounds.
  play_side(strike, a, seat);
  if (touch.has_b) play_side(strike, b, seat);
}

void PhysicsVoices::play_side(const physics::Strike& strike, Side& side, const Riders::Seat& seat) {
  const physics::Touch& touch = strike.touch;
  const ContactBody& body = side.body;
  struck::Meeting& meeting = side.meeting;
  const MaterialDesc& material = engine_.materials()[body.material];
  PlayOptions options = options_for(touch, body, strike.kind);
  options.volume = strike.gain * physics::share_against(material.timbre.hardness, meeting.other_hardness);
  options.loop = false;
  options.start_frame = frame_after(strike.delay);
  if (material.impact) {
    const float size = side.resonator.is_floor ? 1.2F * std::sqrt(meeting.size) : side.resonator.size();
    options.pitch = std::clamp(1 / size, 0.3F, 3.0F) * random_.uniform(0.99F, 1.01F);
    riders_.add(engine_.play(material.impact, options), seat);
    if (strike.kind == CueKind::breakage) scatter_recording(material.impact, options, touch.pieces, seat);
    return;
  }
  if (body.is_resting) {
    meeting.rests_after = 0;
  } else if (&body == &touch.a && touch.has_b && touch.normal.y > 0.7F) {
    meeting.rests_after = 2 * material.restitution * meeting.other_hardness * touch.speed / physics::earth_gravity;
  }
  const auto& entry = ready(body, side.resonator, [&](const struck::Part& part) {
    return strike.kind == CueKind::breakage ? struck::break_score(part, meeting, touch.pieces)
                                            : struck::impact_score(part, meeting);
  });
  riders_.add(engine_.play(entry.sound, options), seat);
}

/// A recorded material's pieces are its recording, higher and softer.
void PhysicsVoices::scatter_recording(const Sound& recording, PlayOptions options, int pieces,
                                      const Riders::Seat& seat) {
  const float volume = options.volume, pitch = std::max(options.pitch, 1.0F);
  options.kind = CueKind::impact;
  pieces = std::min(pieces, 16);
  for (int index = 0; index < pieces; ++index) {
    // Dense at first and thinning out, as the pieces fly apart and land.
    const float lateness = (static_cast<float>(index) + random_.uniform()) / static_cast<float>(pieces);
    options.start_frame = frame_after(0.015F + 0.5F * lateness * lateness);
    options.volume = volume * std::lerp(0.5F, 0.15F, lateness) * random_.uniform(0.6F, 1);
    options.pitch = std::min(pitch * std::exp2(random_.uniform(0.6F, 2.2F)), 5.0F);
    riders_.add(engine_.play(recording, options), seat);
  }
}

Voice PhysicsVoices::play(const Footstep& step, Material ground) {
  FootstepParams params{std::clamp(step.strength, 0.0F, 1.0F), random_.next(), step.walker};
  if (params.walker.gait == 0) params.walker.gait = gait_seed_ ^ step.body;
  PlayOptions options{.position = step.position,
                      .volume = struck::gain_of_strength(params.strength) * random_.uniform(0.9F, 1),
                      .loop = false,
                      .category = Category::footsteps,
                      .body = step.body,
                      .kind = CueKind::footstep,
                      .material = ground};
  const Sound& recording = engine_.materials()[ground].footstep;
  if (recording) options.pitch = random_.uniform(0.96F, 1.04F);
  const auto score = [&](const struck::Part& floor) { return struck::footstep_score(floor, params); };
  const ContactBody floor_body{.material = ground};
  const Voice voice =
      engine_.play(recording ? recording : ready(floor_body, resonator_of(floor_body), score).sound, options);
  riders_.add(voice,
              riders_.seat_at(step.position, engine_.space().direction_to_game({0, -1, 0}), step.body, {}, false));
  return voice;
}

void PhysicsVoices::follow(std::span<const physics::Rub, physics::RubTracker::slots> rubs, float seconds) {
  for (std::size_t slot = 0; slot < rubs.size(); ++slot) {
    const physics::Rub& rub = rubs[slot];
    auto& [moving, met] = rubbed_[slot];
    if (rub.gain > 0) {
      // What moves starts first, since that is how captions tell the two apart.
      auto [a, b] = sides_of(rub.touch, rub.speed);
      steer(moving, rub, a, seconds);
      steer(met, rub, b, seconds);
    } else {
      stop(moving);
      stop(met);
    }
  }
}

void PhysicsVoices::steer(Rubbed& rubbed, const physics::Rub& rub, Side& side, float seconds) {
  const ContactBody& body = side.body;
  struck::Meeting& meeting = side.meeting;
  const Timbre& timbre = engine_.materials()[body.material].timbre;
  const Rubbing how = rub.kind == CueKind::roll ? Rubbing::roll : Rubbing::slide;
  PlayOptions options = options_for(rub.touch, body, rub.kind);
  options.volume = rub.gain * physics::share_against(timbre.hardness, meeting.other_hardness);
  if (rubbed.material != body.material || rubbed.kind != rub.kind || rubbed.body != options.body) stop(rubbed);
  if (engine_.is_playing(rubbed.voice)) {
    engine_.set_volume(rubbed.voice, options.volume, std::min(seconds, rub_fade_seconds));
    engine_.set_position(rubbed.voice, *options.position);
  } else {
    meeting.seed = random_.next();
    ContactBody whole = body;
    whole.spot.reset();  // The contact goes on to other spots.
    const auto& entry = ready(whole, side.resonator,
                              [&](const struck::Part& part) { return struck::rubbing_score(part, meeting, how); });
    options.fade_in = rub_fade_seconds / 2;
    options.doppler = false;  // The point of contact hops from corner to corner.
    rubbed = {engine_.play(entry.sound, options), entry.synth.get(), options.body, body.material, rub.kind};
  }
  rubbed.synth->rub(struck::rub_of(timbre, meeting, how));
}

void PhysicsVoices::stop(Rubbed& rubbed) {
  if (rubbed.voice) engine_.stop(std::exchange(rubbed.voice, {}), rub_fade_seconds);
}

void PhysicsVoices::preload(Material material) {
  const MaterialDesc& desc = engine_.materials()[material];
  for (const Sound& recording : {desc.impact, desc.footstep}) {
    if (recording) static_cast<void>(engine_.preload(recording));  // The engine logs an error.
  }
  resonances_.of(engine_.materials(), material, resonator_of({.material = material}));
  synths_.reserve(preloaded_synths);
}

}  // namespace knell
