#include "acoustics/listener_levels.hpp"

#include <algorithm>
#include <cmath>

namespace knell::acoustics {
namespace {

/// Listeners are compared for a sound at most once in so many seconds, and the sooner if another of them may hear it at
/// this share of its amplitude.
constexpr float comparing_period = 0.25F, contending = 0.25F, haste_if_contended = 8;

const Level& own_level(const TracedSound& sound, Listening listening) {
  return listening[sound.listener]->field.level();
}

/// One who rides something else has the level in another frame.
Vec3 in_frame_of(const Ears& ears, Vec3 point, const Level& own) {
  const Level& level = ears.field.level();
  return &level == &own ? point : level.rays.frame().from_world(own.rays.frame().to_world(point));
}

/// An energy at 1 kHz counts for less the more treble it has lost. Of two who hear a sound as loud, the one in sight of
/// it hears a bright one far louder than the one behind a wall.
float share_by_colour(float middle, float treble) { return (1 + std::min(treble / (middle + 1e-20F), 1.0F)) / 2; }

float whole_amplitude(float first_energy, const SoundPath& path, const DistanceCurve& curve, Ears& ears) {
  if (path.placing.empty()) return std::sqrt(first_energy);
  const Bands& colour = ears.field.reverberation(path.placing[0].cell).energy;
  return std::sqrt(first_energy +
                   squared(ears.reverberation_of(path, curve)) * share_by_colour(colour[band_1khz], colour[band_8khz]));
}

/// It is made alike for every listener, so that none is favoured for having the sound.
float guessed_amplitude(const TracedSound& sound, Ears& ears, const Level& own) {
  const ListenerField& field = ears.field;
  const Vec3 source = in_frame_of(ears, sound.position, own);
  const float apart = distance(source, field.position());
  // A wall between may pass this much, whatever way round there is.
  const float least = 0.03F * sound.curve.gain(apart);
  if (&field.level() != &own) return least;
  float detour = sound.placing.empty() || !ears.context().settings.occlusion ? 0 : endless;
  for (const CellWeight& share : sound.placing) {
    if (own.graph.has(share.cell))
      detour = std::min(
          detour, field.router().cost(share.cell) - 1.1F * distance(own.graph.position(share.cell), field.position()));
  }
  if (detour == endless) return least;
  detour = std::max(detour, 0.0F);
  const float first = squared(sound.curve.gain(apart + detour)) / (1 + 30 * detour);
  return std::max(
      least,
      whole_amplitude(first,
                      {.source = source, .placing = sound.placing, .length = apart + detour, .outlook = sound.outlook},
                      sound.curve, ears));
}

float glimpsed_amplitude(const TracedSound& sound, Ears& ears, const Level& own) {
  const TraceContext& context = ears.context();
  ListenerField& field = ears.field;
  Level& level = field.level();
  const SkippedBody skipped{field.rays(), sound.body};
  const Vec3 source = in_frame_of(ears, sound.in_air(), own);
  const float straight = distance(field.position(), source);
  // With no reverberation to carry it, the level hangs on how sharply the way bends.
  const bool is_bare = !context.settings.reverb || is_outdoors(field.view().enclosure);
  const Glimpse seen = glimpse({.from = field.position(),
                                .to = source,
                                .curve = sound.curve,
                                .body = sound.body,
                                .pulls_way = is_bare,
                                .mirrors = field.view().mirrors},
                               level, field.router(), context.wall_query, context.settings);
  const SoundPath path{source,
                       &level == &own ? sound.placing : level.cells.place(source, true),
                       seen.finding.round > 0.5F ? std::max(seen.length, straight) : straight,
                       seen.walls,
                       seen.portal,
                       &level == &own ? sound.outlook : Outlook{}};
  const float middle = squared(seen.finding.bands[band_1khz]);
  const float first = middle * share_by_colour(middle, squared(seen.finding.bands[band_8khz]));
  return whole_amplitude(first * squared(sound.curve.gain(straight)), path, sound.curve, ears);
}

}  // namespace

void weigh_at_listeners(TracedSound& sound, Listening listening, double moved_at) {
  auto& levels = sound.finding.at_listeners;
  // The guess also changes as routes are learnt, which is no reason to pass a sound on.
  const double changed_at = std::max(moved_at, own_level(sound, listening).changed_at());
  if (sound.compared.at >= changed_at && distance_squared(sound.compared.source, sound.position) < squared(0.05F)) {
    levels = sound.compared.levels;
    return;
  }
  for (std::size_t i = 0; i < listening.size(); ++i)
    levels[i] = guessed_amplitude(sound, *listening[i], own_level(sound, listening)) * sound.compared.over_guess[i];
  if (sound.compared.at >= 0) return;
  // Until then, a guess must not take it from one who is known to hear it well through a wall.
  const float apart = distance(sound.position, listening[sound.listener]->field.position());
  const float through_walls = std::sqrt(sound.walls.energy_passed()) * sound.curve.gain(apart);
  levels[sound.listener] = std::max(levels[sound.listener], through_walls);
}

TracedSound* most_in_doubt(std::span<TracedSound* const> sounds, double now, double moved_at) {
  TracedSound* chosen = nullptr;
  float most = 0;
  for (TracedSound* sound : sounds) {
    const auto waited = static_cast<float>(now - sound->compared.at);
    if (waited < comparing_period || sound->compared.at > std::max(sound->visited_at, moved_at) || sound->is_by_hand)
      continue;
    const auto& levels = sound->finding.at_listeners;
    const auto contends = [&](float any) { return any >= contending * levels[sound->listener]; };
    const float doubt =
        waited * sound->audibility * (std::ranges::count_if(levels, contends) > 1 ? haste_if_contended : 1);
    if (doubt <= most) continue;
    chosen = sound;
    most = doubt;
  }
  return chosen;
}

void compare_listeners(TracedSound& sound, Listening listening, double now) {
  const Level& own = own_level(sound, listening);
  Comparison found{.source = sound.position, .at = now};
  for (std::size_t i = 0; i < listening.size(); ++i) {
    Ears& ears = *listening[i];
    const float guess = guessed_amplitude(sound, ears, own);
    if (guess == 0) continue;
    found.levels[i] = glimpsed_amplitude(sound, ears, own);
    found.over_guess[i] = found.levels[i] / guess;
    if (ears.field.level().rays.refused()) return;
  }
  sound.compared = found;
  sound.finding.at_listeners = found.levels;
}

}  // namespace knell::acoustics
