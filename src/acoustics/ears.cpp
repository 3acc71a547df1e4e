#include "acoustics/ears.hpp"

#include <algorithm>
#include <cmath>

namespace knell::acoustics {

void Ears::feed_reverb(TracedSound& sound) {
  const Vec3 offset = sound.position - field.position();
  const float straight = length(offset);
  if (sound.is_by_hand) {
    sound.placing = field.placing();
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
  float by_air = blend(path.placing, [&](NodeId each) { return field.reverberation(each).energy[band_1khz]; });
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
  finding.reverberation = finding.send = 0;
  if (sound.placing.empty()) return;
  const NodeId cell = sound.placing[0].cell;
  finding.indoors = field.level().exchange.liveness(cell).indoors;
  if (reverbs.group_of(cell) == ReverbGroups::no_group || !context_.settings.reverb) return;
  const std::size_t group = static_cast<std::uint8_t>(reverbs.group_of(cell));
  const float straight = distance(sound.position, field.position());
  const SoundPath path{sound.position, sound.placing, finding.round > 0.5F ? sound.length : straight,
                       sound.walls.energy_passed(), sound.portal};
  finding.reverb = static_cast<std::int8_t>(first_reverb + group);
  finding.reverberation = sound.is_by_hand && straight < 1 ? std::sqrt(field.own_reverberation().energy[band_1khz])
                                                           : reverberation_of(path, sound.curve);
  finding.send = finding.reverberation / std::sqrt(reverbs.groups()[group].energy_gain + 1e-12F);
}

}  // namespace knell::acoustics
