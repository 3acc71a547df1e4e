#include "acoustics/room_glide.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "acoustics/fixed_list.hpp"
#include "acoustics/vectors.hpp"

namespace knell::acoustics {
namespace {

void glide_tail(RoomTail& tail, const RoomTail& target, float share) {
  // A room that is silent has no decay to glide from.
  const float decay_share = tail.wet == 0 ? 1 : share;
  for (std::size_t band = 0; band < band_count; ++band) glide(tail.rt60[band], target.rt60[band], decay_share);
  glide(tail.pre_delay, target.pre_delay, decay_share);
  glide(tail.wet, target.wet, share);
}

}  // namespace

void RoomGlide::glide_here(const RoomTail& tail, float share) { glide_tail(mix_.here, tail, share); }

void RoomGlide::glide_echoes(std::span<const EchoTap> echoes, float share) {
  FixedList<EchoTap, max_echoes> unplaced;
  for (const EchoTap& echo : echoes) unplaced.push_back(echo);
  std::array<bool, max_echoes> is_free{};
  for (std::size_t slot = 0; slot < max_echoes; ++slot) {
    EchoTap& tap = mix_.echoes[slot];
    is_free[slot] = tap.gain == 0;
    if (is_free[slot]) continue;
    const auto same_wall = std::ranges::find_if(unplaced, [&](const EchoTap& echo) {
      return dot(echo.direction, tap.direction) > 0.94F && std::abs(echo.delay - tap.delay) < 0.012F;
    });
    if (same_wall == unplaced.end()) {
      tap.gain = tap.gain > 0.002F ? tap.gain * (1 - share) : 0;
      continue;
    }
    tap = {same_wall->delay, std::lerp(tap.gain, same_wall->gain, share), same_wall->direction};
    unplaced.erase(static_cast<std::size_t>(same_wall - unplaced.begin()));
  }
  for (std::size_t slot = 0; slot < max_echoes && !unplaced.empty(); ++slot) {
    if (!is_free[slot]) continue;
    mix_.echoes[slot] = {unplaced[0].delay, unplaced[0].gain * share, unplaced[0].direction};
    unplaced.erase(0);
  }
}

void RoomGlide::glide_others(const std::array<RoomTail, max_other_rooms>& tails, Vec3 listener,
                             std::span<const AcousticSource> sources, std::span<const Arrival> arrivals, float share) {
  std::array<Vec3, max_other_rooms> sums{};
  std::array<float, max_other_rooms> weights{};
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const Arrival& arrival = arrivals[i];
    if (arrival.other_room < 0) continue;
    const auto slot = static_cast<std::uint8_t>(arrival.other_room);
    const float weight = sources[i].audibility * arrival.gain * arrival.other_share + 1e-12F;
    // Close to the door, the room behind it fills more of the view.
    const Vec3 offset = arrival.position - listener;
    sums[slot] += offset * (weight / (length(offset) + 0.4F));
    weights[slot] += weight;
  }
  for (std::size_t slot = 0; slot < max_other_rooms; ++slot) {
    OtherRoom& room = mix_.others[slot];
    const bool is_fed = weights[slot] > 0;
    const float slot_share = is_fed && !std::exchange(was_fed_[slot], true) ? 1 : share;
    was_fed_[slot] = is_fed;
    glide_tail(room.tail, tails[slot], slot_share);
    if (!is_fed) continue;
    glide(pulls_[slot], sums[slot] / weights[slot], slot_share);
    room.direction = normalized(pulls_[slot]);
    room.spread = std::clamp(1 - length(pulls_[slot]), 0.0F, 1.0F);
  }
}

}  // namespace knell::acoustics
