#include "physics/strikes.hpp"

#include <algorithm>
#include <cmath>

namespace knell::physics {
namespace {

constexpr float crowd_seconds = 0.25F, masking_seconds = 0.12F;
// Up to the first count every hit is heard. At the second, only one that stands out from those before it.
constexpr float sparse_crowd = 10, dense_crowd = 30;
constexpr float widest_scatter_seconds = 0.03F;
constexpr float each_material_gain = 0.7F;  // Two materials together have the power of one.

}  // namespace

StrikeChooser::StrikeChooser(std::uint64_t seed) : random_(seed) {
  recent_.reserve(8 * most_impacts);
  strikes_.reserve(2 * most_impacts + most_breaks * (1 + most_pieces));
}

std::span<const Strike> StrikeChooser::choose(std::span<const Touch> hits, std::span<const Touch> breaks,
                                              const MaterialTable& materials, int budget, float pair_gap,
                                              double seconds) {
  pass_time(seconds, pair_gap);
  strikes_.clear();
  for (const Touch& broken : breaks) {
    add_break(broken, std::min(broken.pieces, most_pieces / static_cast<int>(breaks.size())));
  }
  // Hits that all began on the update's beat would buzz at the frame rate, so all but a lone one are scattered.
  const float scatter = std::min(static_cast<float>(seconds), widest_scatter_seconds);
  const float crowd_before = crowd_;
  int played = 0;
  for (const Touch& hit : hits) {
    if (played == budget) break;
    if (is_held_back(hit)) continue;
    add_hit(hit, materials, played == 0 && crowd_before < 2 ? 0 : scatter * random_.uniform());
    ++played;
  }
  crowd_ += static_cast<float>(played);
  return strikes_;
}

void StrikeChooser::pass_time(double seconds, float pair_gap) {
  for (RecentHit& hit : recent_) hit.age += seconds;
  std::erase_if(recent_, [&](const RecentHit& hit) { return hit.age >= pair_gap; });
  const auto die_away = [&](float& value, float time_constant) {
    value = value > 1e-9F ? value * std::exp(static_cast<float>(-seconds) / time_constant) : 0;
  };
  die_away(crowd_, crowd_seconds);
  die_away(loudest_, masking_seconds);
}

bool StrikeChooser::is_held_back(const Touch& hit) const {
  const float masking = (crowd_ - sparse_crowd) / (dense_crowd - sparse_crowd);
  return hit.heard < loudest_ * masking || std::ranges::find(recent_, hit.key, &RecentHit::pair) != recent_.end();
}

void StrikeChooser::add_hit(const Touch& hit, const MaterialTable& materials, float delay) {
  if (hit.key != BodyPair{}) recent_.push_back({.pair = hit.key});
  loudest_ = std::max(loudest_, hit.heard);
  // Many hits at once are each turned down, so that a pile does not drive the limiter.
  const float gain = hit.gain * each_material_gain / std::sqrt(std::max(crowd_ / sparse_crowd, 1.0F));
  const auto strike = [&](const ContactBody& body, const ContactBody& other) {
    const float brightness =
        brightness_against(materials[body.material].timbre.hardness, materials[other.material].timbre.hardness);
    strikes_.push_back({.material = body.material,
                        .position = hit.position,
                        // A floor that did not muffle its own thud would let it through to the room below.
                        .body = body.mass > 0 ? body.id : hit.a.id,
                        .gain = gain * brightness,
                        .brightness = brightness,
                        .pitch = pitch_of(body, other) * random_.uniform(0.99F, 1.01F),
                        .delay = delay});
  };
  strike(hit.a, hit.b);
  if (hit.has_b) strike(hit.b, hit.a);
}

void StrikeChooser::add_break(const Touch& broken, int pieces) {
  // Nothing is left whole to ring, so a large window must not boom like a gong.
  const float whole_pitch = pitch_of(broken.a, {});
  const Strike crack{.kind = CueKind::breakage,
                     .material = broken.a.material,
                     .position = broken.position,
                     .body = broken.a.id,
                     .gain = broken.gain,
                     .pitch = std::max(whole_pitch, std::sqrt(whole_pitch))};
  strikes_.push_back(crack);
  for (int index = 0; index < pieces; ++index) {
    // Dense at first and thinning out, as the pieces fly apart and land.
    const float lateness = (static_cast<float>(index) + random_.uniform()) / static_cast<float>(pieces);
    Strike piece = crack;
    piece.kind = CueKind::impact;  // One thing broke once; its pieces only land.
    piece.delay = 0.015F + 0.5F * lateness * lateness;
    piece.gain *= std::lerp(0.5F, 0.15F, lateness) * random_.uniform(0.6F, 1);
    piece.brightness = 1.5F;  // A shard is as sharp as a hard hit, however quiet.
    // A large thing breaks into more pieces, not larger ones.
    piece.pitch = std::min(std::max(crack.pitch, 1.0F) * std::exp2(random_.uniform(0.6F, 2.2F)), 5.0F);
    strikes_.push_back(piece);
  }
}

}  // namespace knell::physics
