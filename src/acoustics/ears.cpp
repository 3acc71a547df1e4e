#include "acoustics/ears.hpp"

#include <algorithm>
#include <cmath>

namespace knell::acoustics {

void Ears::feed_reverb(TracedSound& sound) {
  const Vec3 offset = sound.position - field.position();
  const float straight = length(offset);
  if (sound.is_by_hand) {
    sound.placing = field.placing();
    sound.outlook.clear();
    sound.length = straight;
  }
  if (sound.placing.empty() || !context_.settings.reverb) return;
  Bands through_walls{};
  for (std::size_t band = 0; band < band_count && sound.walls.gain < 1; ++band)
    through_walls[band] = ring_through(squared(sound.walls.bands[band]), straight);
  reverbs.feed(sound.placing[0].cell, squared(sound.audibility * std::max(straight, 1.0F)), through_walls,
               offset / (straight + 1e-6F), context_.now);
}

float Ears::reverberation_of(const SoundPath& path, const DistanceCurve& curve) {
  if (path.placing.empty() || !context_.settings.reverb) return 0;
  const NodeId cell = path.placing[0].cell;
  float by_air = field.energy_from(path.placing, path.outlook);
  if (path.portal.area > 0) by_air = field.steadied(by_air, path.portal, path.source, cell);
  const Liveness& there = field.level().exchange.liveness(cell);
  const float through_walls = ring_through(path.walls, distance(path.source, field.position())) *
                              there.energy[band_1khz] * kept_of(there, context_.settings.physical);
  const float amplitude = std::sqrt(std::max(through_walls, by_air));
  return amplitude * gain_over_inverse_law(curve, path.length, amplitude);
}

void Ears::weigh_reverberation(TracedSound& sound, std::size_t first_reverb) {
  Finding& finding = sound.finding;
  finding.reverb = -1;
  finding.reverberation = finding.send = finding.extra_treble = 0;
  if (sound.placing.empty()) return;
  const NodeId cell = sound.placing[0].cell;
  finding.indoors = field.level().exchange.liveness(cell).indoors;
  if (reverbs.group_of(cell) == ReverbGroups::no_group || !context_.settings.reverb) return;
  const std::size_t group = static_cast<std::uint8_t>(reverbs.group_of(cell));
  const float straight = distance(sound.position, field.position());
  const SoundPath path{.source = sound.position,
                       .placing = sound.placing,
                       .length = finding.round > 0.5F ? sound.length : straight,
                       .walls = sound.walls.energy_passed(),
                       .portal = sound.portal,
                       .outlook = sound.outlook};
  finding.reverb = static_cast<std::int8_t>(first_reverb + group);
  finding.reverberation = sound.is_by_hand && straight < 1 ? std::sqrt(field.own_reverberation().energy[band_1khz])
                                                           : reverberation_of(path, sound.curve);
  finding.send = finding.reverberation / std::sqrt(reverbs.groups()[group].energy_gain + 1e-12F);
  reverbs.note_send(group, squared(finding.send * sound.audibility / (sound.curve.gain(straight) + 1e-9F)));
  if (sound.is_detailed && !sound.is_by_hand)
    finding.extra_treble = treble_over(sound, reverbs.groups()[group].heard) - 1;
}

/// Each door on the way takes some 3 dB more of a sound's treble, and a reverb may serve several rooms.
float Ears::treble_over(const TracedSound& sound, const Reverberation& shared) {
  const Liveness& there = field.level().exchange.liveness(sound.placing[0].cell);
  const float walled = sound.walls.gain < 1 ? kept_of(there, context_.settings.physical) : 0;
  const auto louder = [&](float by_air, std::size_t band) {
    const float through = ring_through(squared(sound.walls.bands[band]), distance(sound.position, field.position()));
    return std::max(by_air, walled * through * there.energy[band]);
  };
  const float own = louder(field.treble_from(sound.placing, sound.outlook), band_8khz) /
                    (louder(field.energy_from(sound.placing, sound.outlook), band_1khz) + 1e-20F);
  const float gain = std::clamp(std::sqrt(own / (shared.energy[band_8khz] + 1e-20F)), 0.4F, 1.8F);
  // Half a decibel is not worth a filter.
  return std::abs(gain - 1) > 0.06F ? gain : 1;
}

}  // namespace knell::acoustics
