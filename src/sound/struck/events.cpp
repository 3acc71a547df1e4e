#include "sound/struck/events.hpp"

#include "base/built_in_materials.hpp"
#include "base/limited.hpp"

namespace knell::struck {
namespace {

/// By Hertz's theory the two compliances add, and a contact lasts in proportion to size and to speed^-1/5. A hard
/// surface's roughness gives the pulse a sharper edge than the theory does.
Pulse pulse_of(float hardness, float other_hardness, float size, float speed) {
  const auto compliance = [](float of) { return std::exp(18 * (1 - of)); };
  const float softness = std::pow((compliance(hardness) + compliance(other_hardness)) / 2, 0.4F);
  const float pace = std::clamp(speed, 0.1F, 40.0F) / 4, softer = std::min(hardness, other_hardness);
  const float corner_hz = std::max(1500 / softness, 60.0F) * std::pow(pace, 0.2F) / size;
  const float edge_hz = corner_hz * (1.5F + 7 * square(square(softer)) * std::sqrt(pace));
  return {std::clamp(corner_hz, 20.0F, 22000.0F), std::clamp(edge_hz, 40.0F, 30000.0F)};
}

/// Adds the modes that a blow at the part's spot excites.
void add_resonance(const Part& part, Random& random, Score& score) {
  constexpr std::size_t swing_count = 64;
  const Vec3 off_centre{random.uniform(0.66F, 0.94F), random.uniform(0.66F, 0.94F), random.uniform(0.66F, 0.94F)};
  const Vec3 spot = part.spot && is_finite(*part.spot) ? *part.spot : off_centre;
  std::array<std::array<float, swing_count>, 3> swings{};  // By axis and half waves, from Chebyshev's recurrence.
  for (std::size_t axis = 0; const float place : {spot.x, spot.y, spot.z}) {
    auto& swing = swings[axis++];
    swing[0] = 1;
    swing[1] = std::sin(pi / 2 * std::clamp(place, -1.0F, 1.0F));
    for (std::size_t waves = 2; waves < swing_count; ++waves)
      swing[waves] = 2 * swing[1] * swing[waves - 1] - swing[waves - 2];
  }
  for (auto [mode, waves] : part.resonance.partials) {
    const float swing = swings[0][waves[0]] * swings[1][waves[1]] * swings[2][waves[2]];
    // No blow lands exactly on a node. Listed modes have no shape, and vary a little by chance.
    mode.gain *= std::copysign(std::max(std::abs(swing), 0.05F), swing) * random.uniform(0.8F, 1);
    score.modes.add(mode);
  }
  score.rest = part.resonance.rest;
}

void scale_resonance(float gain, Score& score) {
  for (Mode& mode : score.modes) mode.gain *= gain;
  for (float& power : score.rest.power) power *= square(gain);
}

float energy_of(const Mode& mode, const Pulse& pulse) {
  return square(mode.gain) * pulse.power_at(mode.hz) / (4 * mode.loss);
}

float resonance_energy(const Score& score) {
  float energy = 0;
  for (const Mode& mode : score.modes) energy += energy_of(mode, score.pulse);
  for (std::size_t band = 0; band < noise_bands; ++band) {
    if (score.rest.power[band] > 0)
      energy += score.rest.power[band] * score.pulse.power_at(band_hz[band]) / (2 * score.rest.loss[band]);
  }
  return energy;
}

/// Adds a few broad resonances with so much energy: a thud or, at a high pitch, a click. They overlap, so all
/// go the same way: signs by chance would make one seed far louder than the next.
void add_thud(float hz, float loss_factor, float energy, Random& random, Score& score) {
  constexpr std::array ratios{0.5F, 0.68F, 0.9F, 1.25F, 1.8F};
  std::array<Mode, ratios.size()> modes{};
  float sum = 0;
  for (std::size_t index = 0; index < modes.size(); ++index) {
    const float own_hz = std::clamp(hz * ratios[index] * random.uniform(0.86F, 1.16F), 25.0F, highest_mode_hz);
    modes[index] = {own_hz, pi * own_hz * loss_factor * random.uniform(0.7F, 1.4F),
                    random.uniform(0.4F, 1) * std::sqrt(ratios[index])};
    sum += energy_of(modes[index], score.pulse);
  }
  for (Mode& mode : modes) {
    mode.gain *= std::sqrt(energy / sum);
    score.modes.add(mode);
  }
  std::rotate(score.modes.begin(), score.modes.end() - modes.size(),
              score.modes.end());  // They are among the low ones.
}

/// Gives the contact's own noise its share of the energy.
void add_burst(const Timbre& timbre, float share, float corner_hz, Score& score) {
  const float tones = resonance_energy(score);
  scale_resonance(tones > 0 ? std::sqrt((1 - share) / tones) : 0, score);
  const float loss = nepers_in_60_db / timbre.noise_ring, rumble_hz = std::max(corner_hz / 16, 25.0F);
  float sum = 0;
  for (std::size_t band = 0; band < noise_bands; ++band) {
    const float hz = band_hz[band];
    sum += score.burst.power[band] = hz / (square(1 + square(hz / corner_hz)) * (1 + square(rumble_hz / hz)));
  }
  for (float& power : score.burst.power) power *= (tones > 0 ? share : 1) * 2 * loss / sum;
  score.burst.loss.fill(loss);
}

/// For a timbre whose grains are not its built-in material's. The fewer they are, the rougher its noise.
void add_crunch(const Timbre& timbre, Score& score) {
  const float usual = built_in_material(timbre.like).timbre.grains;
  if (timbre.grains == usual) return;
  const float depth = timbre.grains > 0 ? 1.3F / std::sqrt(1 + timbre.grains / 500) : 0;
  score.roughness = {{depth, depth, 0}, {depth, depth, 0}, {1, 1, 1}};
  score.grains = {.per_second = {std::min(timbre.grains, 200.0F) / 2, std::min(timbre.grains, 200.0F) / 4},
                  .exponent = 2};
}

/// A liquid's modes are bubbles, which start one after another.
void add_bubbles(const Timbre& timbre, float gain, Score& score) {
  score.grains.bubbles = timbre.bubbles > 0 ? timbre.bubbles : timbre.like == Material::mud ? score.grains.bubbles : 0;
  if (timbre.bubbles == 0 || score.modes.size() == 0) return;
  const auto [lowest, highest] = std::ranges::minmax(score.modes, {}, &Mode::hz);
  const float loss_factor = lowest.loss / (pi * lowest.hz);
  score.debris = {.hits = 24 * timbre.bubbles,
                  .seconds = 0.3F,
                  .gain = 0.12F * gain,
                  .lowest_hz = lowest.hz,
                  .highest_hz = 1.5F * highest.hz,
                  .least_loss_factor = std::max(loss_factor, 0.01F),
                  .most_loss_factor = std::max(2 * loss_factor, 0.02F),
                  .rise = 0.1F * timbre.bubbles};
  scale_resonance(1 - 0.9F * timbre.bubbles, score);
}

void set_peak(float peak, Score& score) {
  const float likely = likely_peak(score), gain = likely > 0 ? peak / likely : 0;
  scale_resonance(gain, score);
  for (float& power : score.burst.power) power *= square(gain);
  score.level = peak / 4;
}

/// A real hit is seldom square on, so other points of the two surfaces meet just after the first.
void add_rebounds(float time, float gain, float gap, int count, Random& random, Score& score) {
  for (int blow = 0; blow <= count; ++blow) {
    score.blows.add({time, gain});
    time += gap * random.uniform(0.6F, 1.4F);
    gain *= random.uniform(0.2F, 0.6F);
    gap *= 0.8F;
  }
}

/// A part's modes, the air that it pushes as it is stopped, and the contact's noise.
Score struck_body(const Part& part, const Meeting& meeting, float noise_share, Random& random) {
  const Timbre& timbre = part.timbre;
  Score score{.pulse = pulse_of(timbre.hardness, meeting.other_hardness, meeting.size, meeting.speed),
              .seed = random.next()};
  add_resonance(part, random, score);
  if (timbre.mode_ratios.empty()) {
    // The click has the energy of a few well damped modes, so it is all that is heard of a small solid thing.
    const float metres = part.resonator.solid.longest(), click_hz = std::max(0.6F * score.pulse.corner_hz, 70 / metres);
    add_thud(click_hz, 0.13F, 1.6F * score.pulse.power_at(click_hz) / click_hz, random, score);
    // Most things are more than one bare part, and what they are fixed to or filled with thuds.
    const bool is_bare = part.resonator.is_given && part.resonator.solid.wall == 0;
    if (!is_bare) add_thud(std::min(90 / metres, click_hz), 0.12F, 0.09F * resonance_energy(score), random, score);
  }
  const float dulling = std::exp2(-6 * std::max(timbre.hardness - meeting.other_hardness, 0.0F));
  const float size = part.resonator.is_floor ? std::sqrt(meeting.size) : part.resonator.size();
  const float pace = std::sqrt(std::clamp(meeting.speed / fastest_hit, 0.02F, 1.5F));
  add_burst(timbre, noise_share, std::clamp(timbre.noise_hz * pace * dulling / size, 20.0F, 40000.0F), score);
  if (const Texture* loose = construction_of(timbre).loose) {
    // One blow works the ground more evenly than a foot does.
    score.roughness = loose->roughness;
    score.roughness.low.back() = score.roughness.high.back() = 0;
    score.roughness.common = {1, 1, 1};
    for (float& depth : score.roughness.low) depth = std::min(depth, 0.6F);
    score.grains = {loose->grains.per_second, 3, loose->grains.bubbles};
    for (float& per_second : score.grains.per_second) per_second = std::min(per_second / 2, 50.0F);
  }
  add_crunch(timbre, score);
  return score;
}

struct Sole {
  float hardness, thud_hz, scuff;
};

Sole sole_of(Shoe shoe) {
  switch (shoe) {
    case Shoe::bare:
      return {0.45F, 190, 0.35F};
    case Shoe::soft:
      return {0.6F, 280, 0.7F};
    case Shoe::hard:
      return {0.95F, 700, 1.1F};
    default:
      return {0.78F, 400, 1};
  }
}

}  // namespace

Score impact_score(const Part& part, const Meeting& meeting) {
  const Timbre& timbre = part.timbre;
  Random shared(meeting.seed), random(meeting.seed + 1 + static_cast<std::uint64_t>(timbre.like));
  Score score = struck_body(part, meeting, timbre.noise, random);
  const float gap = log_uniform(shared, 0.008F, 0.04F) * std::min(meeting.size, 3.0F);
  const auto rebounds = static_cast<int>(shared.below(4));
  // Listed modes are too few for their rebounds to even out, and one seed would be far louder than the next.
  const bool rebounds_heard = timbre.mode_ratios.empty() && std::min(timbre.hardness, meeting.other_hardness) > 0.4F;
  const bool glances = rebounds_heard && shared.chance(0.5F);  // An edge touches just before the rest.
  if (glances) score.blows.add({0, shared.uniform(0.25F, 0.6F)});
  add_rebounds(glances ? 0.3F * gap : 0, 1, gap, rebounds_heard ? rebounds : 0, shared, score);
  if (meeting.rests_after) {
    score.damped_from = *meeting.rests_after;
    score.damping = 4 - 2 * meeting.other_hardness;
  }
  add_bubbles(timbre, timbre.level, score);
  set_peak(0.9F * timbre.level * (part.resonator.is_floor ? construction_of(timbre).floor_gain : 1), score);
  return score;
}

Score break_score(const Part& part, const Meeting& meeting, int pieces) {
  const Timbre &timbre = part.timbre, &built_in = built_in_material(timbre.like).timbre;
  const Construction& construction = construction_of(timbre);
  const bool tears = construction.breaking == &textures::tearing,
             shatters = construction.breaking == &textures::shattering;
  Random random(meeting.seed);
  const float size = std::clamp(part.resonator.size(), 0.1F, 10.0F);
  Score score = struck_body(part, {.speed = meeting.speed, .size = std::sqrt(size)}, timbre.noise, random);
  // Fibres part one after another, and a brittle thing all at once. Nothing is left whole to ring.
  for (float time = 0; score.blows.size() < (tears ? 7 : 3); time += log_uniform(random, 0.006F, tears ? 0.07F : 0.03F))
    score.blows.add({time, tears ? random.uniform(0.3F, 1) : 1 / (1 + 80 * time)});
  score.damping = tears ? 1.5F : 3;
  set_peak(0.55F * timbre.level, score);

  // A large thing breaks into more pieces, and hardly larger ones.
  const float amount = std::sqrt(static_cast<float>(std::clamp(pieces, 1, 64)) / 8 * size);
  const float pitch = std::sqrt(timbre.base_hz / built_in.base_hz) * std::pow(size, -0.25F),
              stretch = std::sqrt(amount);
  const float noise_pitch =
      std::log2(pitch * std::sqrt(timbre.noise_hz / built_in.noise_hz)) + (tears ? 3 * (timbre.hardness - 0.75F) : 0);
  add_texture(*construction.breaking,
              {.style = random.uniform(-1, 1),
               .pitch = noise_pitch,
               .stretch = stretch,
               .level = (shatters ? 0.08F : 0.12F) * timbre.level},
              random, score);
  score.level = 0.2F * timbre.level;
  if (construction.loose != nullptr) return score;
  const float lowest_hz = pitch * (shatters ? 1700 : 500 * std::exp2(4 * (timbre.hardness - 0.75F)));
  const float loss_factor =
      nepers_in_60_db / timbre.ring * std::pow(2 * lowest_hz / timbre.base_hz, timbre.damping) / (2 * pi * lowest_hz);
  score.debris = {.hits = (shatters ? 420.0F : 40.0F) * amount,
                  .seconds = (shatters ? 1.0F
                              : tears  ? 0.45F
                                       : 0.9F) *
                             stretch,
                  .gain = (shatters ? 0.03F : 0.04F) * timbre.level,
                  .lowest_hz = lowest_hz,
                  .highest_hz = std::min(6.5F * lowest_hz, 14000.0F),
                  .least_loss_factor = std::clamp(loss_factor, 0.002F, 0.1F),
                  .most_loss_factor = std::clamp(4 * loss_factor, 0.02F, 0.2F),
                  .modes = 5};
  return score;
}

Score footstep_score(const Part& floor, const FootstepParams& params) {
  const Timbre &timbre = floor.timbre, &built_in = built_in_material(timbre.like).timbre;
  const Construction& construction = construction_of(timbre);
  Random random(params.seed), gait(params.walker.gait);
  const Sole sole = sole_of(params.walker.shoe), boot = sole_of(Shoe::boot);
  const float heft = limited_or(params.walker.weight, 1, 1000, Walker{}.weight) / Walker{}.weight,
              size = std::cbrt(heft);
  const float level = timbre.level * std::min(std::pow(size, 1.3F), 1.7F) * std::sqrt(sole.hardness / boot.hardness);
  Variation variation{.style = (gait.chance(0.5F) ? 1.0F : -1.0F) * gait.uniform(0.5F, 1.3F),
                      .pitch = std::log2(timbre.noise_hz / (built_in.noise_hz * size)),
                      .tilt = 0.4F * (params.strength - 0.5F) +
                              0.8F * (sole.hardness - boot.hardness + timbre.hardness - built_in.hardness),
                      .stretch = (1.25F - 0.5F * params.strength) * std::sqrt(size)};
  const float speed = 0.3F + 3 * params.strength;
  Score score{.pulse = pulse_of(timbre.hardness, sole.hardness, size, speed), .seed = random.next()};
  // A sole's edge is sharp only against a floor that does not give at all.
  score.pulse.edge_hz = score.pulse.corner_hz * (1 + 12 * square(sole.hardness) * std::pow(timbre.hardness, 12.0F));
  add_resonance(floor, random, score);

  if (construction.loose != nullptr) {
    const float noise = std::min(timbre.noise / built_in.noise, 1.0F);
    variation.stretch *= std::clamp(timbre.noise_ring / built_in.noise_ring, 0.1F, 10.0F);
    variation.level = 0.13F * level * std::sqrt(noise);
    add_texture(*construction.loose, variation, random, score);
    add_crunch(timbre, score);
    even_out_roughness(score);
    score.blows.add({score.envelope.times[3], 1});
    set_peak(0.5F * level * std::sqrt(1 - noise), score);
    if (timbre.bubbles != built_in.bubbles) score.grains.bubbles = timbre.bubbles;
    score.level = 0.13F * level;
    return score;
  }

  // The sole stays on the floor and damps it, and itself gives a thud.
  for (Mode& mode : score.modes) mode.loss = std::max(mode.loss, nepers_in_60_db / 0.5F);
  const float floor_energy = resonance_energy(score);
  scale_resonance(floor_energy > 0 ? square(construction.floor_gain) / std::sqrt(floor_energy) : 0, score);
  add_thud(sole.thud_hz / size * std::exp2(0.2F * variation.style), 0.25F, 0.3F, random, score);
  add_burst(timbre, 0.3F * square(timbre.noise), timbre.noise_hz * std::exp2(6 * (sole.hardness - 1)), score);
  set_peak(0.55F * level, score);

  // The heel, the ball of the foot, and the sole settling.
  // On a soft floor a quick rebound would fall within the first pulse.
  add_rebounds(0, 1, log_uniform(random, 0.003F, 0.012F) * (timbre.hardness > 0.4F ? 1.0F : 4.0F), 2, random, score);
  const float ball =
      std::max(std::lerp(0.11F, 0.035F, params.strength) * log_uniform(random, 0.6F, 1.6F), score.blows.end()[-1].time);
  add_rebounds(ball, log_uniform(random, 0.06F, 0.3F), log_uniform(random, 0.008F, 0.04F), 2, random, score);
  variation.level = 0.013F * level * sole.scuff * construction.grit;
  add_texture(textures::scuffs, variation, random, score);
  if (timbre.grains > 0) add_crunch(timbre, score);
  even_out_roughness(score);
  add_bubbles(timbre, 0.5F * level, score);
  return score;
}

Score rubbing_score(const Part& part, const Meeting& meeting, Rubbing how) {
  constexpr float least_loss = 25;  // A lasting contact damps what it excites.
  Random random(meeting.seed);
  const bool rolls = how == Rubbing::roll;
  const Meeting gentle{.speed = rolls ? 0.4F : 6, .size = meeting.size, .other_hardness = meeting.other_hardness};
  Score score = struck_body(part, gentle, std::lerp(part.timbre.noise, 1.0F, rolls ? 0.05F : 0.35F), random);
  // Broad modes overlap, and go opposite ways so that their powers add up as `Synth::rub()` expects.
  for (float sign = 1; Mode & mode : score.modes) {
    const float loss = std::max(2 * mode.loss, least_loss);
    if (mode.loss > 0.2F * mode.hz) mode.gain *= sign = -sign;
    mode.gain *= std::sqrt(loss / mode.loss);
    mode.loss = loss;
  }
  if (construction_of(part.timbre).loose == nullptr) score.roughness = {{0, 0.4F, 0.5F}, {0.3F, 0.4F, 0.5F}, {1, 1, 1}};
  score.is_rubbed = true;
  score.level = 0.07F * part.timbre.level * (part.resonator.is_floor ? construction_of(part.timbre).floor_gain : 1);
  return score;
}

/// Roughness finer than the patch of contact is not felt, so the force is as bright as the patch passes quickly.
Rub rub_of(const Timbre& timbre, const Meeting& meeting, Rubbing how) {
  const bool rolls = how == Rubbing::roll;
  const float speed = std::clamp(meeting.speed, 0.05F, 20.0F), pace = std::pow(speed / 2, 0.8F);
  const Pulse hit = pulse_of(timbre.hardness, meeting.other_hardness, meeting.size, 4);
  return {.pulse = {std::clamp(hit.corner_hz * pace * (rolls ? 0.25F : 1), 20.0F, 16000.0F),
                    std::clamp(hit.edge_hz * pace * (rolls ? 0.12F : 1), 40.0F, 30000.0F),
                    pace * (rolls ? 2500.0F : 7000.0F)},
          .bumps_per_second = std::clamp(speed * (rolls ? 60.0F : 300.0F), 30.0F, 1500.0F),
          .hiss = rolls ? 0.35F : 0.55F};
}

}  // namespace knell::struck
