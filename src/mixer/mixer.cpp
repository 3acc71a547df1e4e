#include "mixer/mixer.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <numeric>

#include "dsp/denormals.hpp"
#include "dsp/instruction_set.hpp"

namespace knell {
namespace {

MixPlan plan_with_room_for(std::size_t track_slots) {
  MixPlan plan;
  plan.tracks.reserve(track_slots);
  plan.strips.reserve(strip_slots_for(track_slots));
  plan.buses.reserve(max_categories);
  plan.duckings.reserve(max_duckings);
  return plan;
}

}  // namespace

Quantum::Quantum(int output_rate)
    : rate(output_rate), glide_quanta(quanta_in(shortest_glide, rate)), linger_quanta(quanta_in(0.005F, rate)) {
  gathered.resize(dsp::Resampler::longest_span + dsp::overrun);
}

Mixer::Mixer(int rate, std::size_t track_slots)
    : plans_([&] { return plan_with_room_for(track_slots); }),
      starts_(track_slots),
      statuses_(track_slots),
      tracks_(track_slots),
      strips_(strip_slots_for(track_slots)),
      entries_(track_slots),
      quantum_(rate),
      output_(rate) {
  dsp::running_target();
}

void Mixer::render(std::span<float> interleaved, int channels, bool may_wait) {
  // Two devices may overlap for a moment, and the later one must not wait.
  if (rendering_.exchange(true, std::memory_order_acquire)) {
    std::ranges::fill(interleaved, 0.0F);
    return;
  }
  const std::size_t frames = interleaved.size() / channels;
  std::ranges::fill(interleaved.subspan(frames * channels), 0.0F);
  interleaved = interleaved.first(frames * channels);
  {
    const dsp::FlushDenormals flush;
    for (std::span<float> rest = interleaved; !rest.empty();) {
      while (output_.is_hungry()) mix_quantum(channels);
      rest = rest.subspan(output_.hand_out(rest, channels) * channels);
    }
  }
  for (OutputTap* tap : plans_.current().taps)
    if (tap != nullptr) tap->write(interleaved, channels, may_wait);
  rendered_.store(rendered() + frames, std::memory_order_relaxed);
  rendering_.store(false, std::memory_order_release);
}

void Mixer::adopt(const MixPlan& plan) {
  // A counting sort: each bus's place starts at its end, and comes down to its first entry.
  first_entry_.fill(0);
  for (const TrackPlan& wanted : plan.tracks) ++first_entry_[wanted.bus];
  std::partial_sum(first_entry_.begin(), first_entry_.end(), first_entry_.begin());
  for (std::size_t i = plan.tracks.size(); i-- > 0;) {
    const TrackPlan& wanted = plan.tracks[i];
    Track& track = tracks_[wanted.slot];
    if (track.serial() != wanted.serial) track.begin(starts_[wanted.slot], wanted.serial, strips_);
    track.adopt(wanted, quantum_.now);
    entries_[--first_entry_[wanted.bus]] = {&wanted, &track, &statuses_[wanted.slot]};
  }
  glide_left_ = plan.glide_quanta;
  quantum_.ears = plan.ears;
  quantum_.strip_plans = plan.strips.data();
  adopted_.store(plan.serial, std::memory_order_release);
}

void Mixer::mix_quantum(int channels) {
  if (plans_.refresh()) adopt(plans_.current());
  const MixPlan& plan = plans_.current();
  quantum_.share = 1 / static_cast<float>(glide_left_);
  glide_left_ = std::max(1, glide_left_ - 1);
  ducker_.advance(plan, buses_, quantum_.rate);

  // A bus comes after its parent, so going backwards finishes each before the one that it joins.
  for (std::size_t bus = plan.buses.size() - 1; bus > 0; --bus) {
    const dsp::Slope gain = mix_bus(plan, bus);
    Planes &own = buses_[bus].planes(), &parent = buses_[plan.buses[bus].parent].planes();
    parent.claim(own.used());
    for_each_outlet(own.used(), [&](std::size_t plane) { dsp::mix(own[plane], dsp::Route{parent[plane], gain}); });
    own.reset();
  }
  const dsp::Slope gain = mix_bus(plan, 0);
  Planes& master = buses_[0].planes();
  output_.take(master, gain, channels, plan.narrow_range, plan.ceiling);
  master.reset();

  quantum_.now += dsp::quantum;
  mixed_.store(quantum_.now, std::memory_order_release);
}

dsp::Slope Mixer::mix_bus(const MixPlan& plan, std::size_t bus) {
  quantum_.planes = &buses_[bus].planes();
  mix_tracks(bus);
  mix_rooms(plan.rooms, quantum_);
  buses_[bus].finish_ears(quantum_);
  return buses_[bus].process(plan.buses[bus], ducker_.gain(bus), plan.channels, quantum_);
}

// Flattened, since calls are a large part of what a track costs. The rare paths are marked to stay out.
HWY_FLATTEN void Mixer::mix_tracks(std::size_t bus) {
  quantum_.bus = static_cast<std::uint32_t>(bus);
  for (const auto& [plan, track, status] :
       std::span{entries_}.subspan(first_entry_[bus], first_entry_[bus + 1] - first_entry_[bus])) {
    if (track->is_finished()) continue;
    quantum_.make_room_in_batch(track->strips());
    track->mix(*plan, quantum_);
    // One that has finished has only silence in the batch, so the game thread may free its samples at once.
    status->report({track->position(), quantum_.now + dsp::quantum}, track->is_finished());
  }
  quantum_.batch.mix(*quantum_.planes);
}

}  // namespace knell
