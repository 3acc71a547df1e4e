#include "voices/room_planner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mixer/planes.hpp"

namespace knell {
namespace {

// Enough for most mixes. More are made, once, by the update that first needs them.
constexpr std::size_t reverbs_at_first = 10;
// A return outlives its sounds by its pre-delay, their fading out, and the time to fall this far.
constexpr float spare_seconds = 0.35F, inaudible_db = 110;

bool has_taps(const EarlyReflections& taps) {
  return std::ranges::any_of(taps, [](const EchoTap& tap) { return tap.gain > 0; });
}

/// A free return, or else the one that has been fading longest, which is null if all are being fed.
template <class Returns>
auto* vacant(Returns& returns, std::uint8_t bus, std::size_t send) {
  auto* found = &*std::ranges::min_element(returns, {}, [](const auto& one) { return one.life; });
  if (found->life == 1) return decltype(found){};
  found->plan = {found->plan.serial + 1, bus, static_cast<std::uint8_t>(send)};
  return found;
}

}  // namespace

RoomPlanner::RoomPlanner(int rate, std::uint32_t first_source)
    : rate_(rate), first_source_(first_source), tuner_(rate) {
  reverbs_.reserve(max_reverb_returns);
  echoes_.reserve(max_echo_returns);
  while (reverbs_.size() < reverbs_at_first) add_reverb();
  for (std::size_t i = 0; i < max_echo_returns; ++i)
    echoes_.push_back({{std::make_unique<EchoReturn>(rate_, first_source_ + max_reverb_returns + i * max_echoes)}});
}

void RoomPlanner::add_reverb() {
  reverbs_.push_back({std::make_unique<ReverbReturn>(rate_, first_source_ + reverbs_.size())});
}

void RoomPlanner::feed_reverb(std::uint8_t bus, std::size_t send) {
  const auto own = std::ranges::find_if(reverbs_, [&](const auto& reverb) {
    return reverb.life > 0 && reverb.plan.bus == bus && reverb.plan.send == send;
  });
  const bool is_new = own == reverbs_.end();
  if (is_new && reverbs_.size() < max_reverb_returns &&
      std::ranges::all_of(reverbs_, [](const auto& reverb) { return reverb.life > 0; }))
    add_reverb();
  auto* reverb = is_new ? vacant(reverbs_, bus, send) : &*own;
  if (reverb != nullptr) reverb->life = 1;
}

void RoomPlanner::feed_echoes(std::uint8_t bus, std::size_t send, Voice voice, std::uint8_t listener,
                              const EarlyReflections& taps) {
  Echoes* own = nullptr;
  for (Echoes& echoes : echoes_) {
    if (echoes.life <= 0 || echoes.plan.bus != bus || echoes.plan.send != send) continue;
    // What the send's last sound left in the line plays out, from the walls that it met.
    if (echoes.voice == voice)
      own = &echoes;
    else
      echoes.plan.send = ReturnPlan::no_send;
  }
  if (own == nullptr && has_taps(taps)) own = vacant(echoes_, bus, send);
  if (own == nullptr) return;
  own->life = 1;
  own->voice = voice;
  own->listener = listener;
  own->taps = taps;
}

void RoomPlanner::feed(const Update& update) {
  const RoomMix& mix = update.mix;
  std::array<outlet::Mask, max_categories> fed{};
  for (const Heard& heard : update.heard) {
    const Emitter& emitter = heard.voice->emitter;
    const Arrival& arrival = heard.arrival;
    if (!heard.wins || !heard.voice->spatial || emitter.reverb_send == 0) continue;
    const std::uint8_t bus = heard.voice->bus;
    for (const ReverbSend& send : arrival.sends)
      fed[bus] |= send.gain > 0 ? 1U << (outlet::first_reverb + send.reverb) : 0;
    fed[bus] |= arrival.echo_send > 0 ? 1U << outlet::echoes : 0;
    if (arrival.reflections < 0) continue;
    const auto slot = static_cast<std::uint8_t>(arrival.reflections);
    feed_echoes(bus, outlet::first_reflections + slot, heard.voice->handle, emitter.listener, mix.reflections[slot]);
  }
  for (std::size_t bus = 0; bus < fed.size(); ++bus) {
    for_each_outlet(fed[bus], [&](std::size_t send) {
      if (send == outlet::echoes)
        feed_echoes(static_cast<std::uint8_t>(bus), send, {}, 0, mix.echoes);
      else if (mix.reverbs[send - outlet::first_reverb].tail.wet > 0)
        feed_reverb(static_cast<std::uint8_t>(bus), send);
    });
  }
}

void RoomPlanner::follow(Tail& tail, const RoomReverb& room, const Update& update) const {
  // A reverb with nothing in it can start at once as the new room.
  const float share = tail.in_use ? std::min(1.0F, update.seconds / 0.08F) : 1;
  bool retune = false;
  for (std::size_t band = 0; band < band_count; ++band) {
    dsp::approach(tail.rt60[band], std::clamp(room.tail.rt60[band], dsp::shortest_rt60, dsp::longest_rt60), share);
    retune = retune || std::abs(tail.rt60[band] - tail.tuned[band]) > 0.01F * tail.rt60[band];
  }
  dsp::Reverb::Settings& reverb = tail.plan.reverb;
  if (retune) {
    tail.tuned = tail.rt60;
    tail.levels = tuner_.levels(tail.rt60);
    reverb.tuning = tuner_.tune(tail.rt60);
  }
  Bands input{};
  for (std::size_t band = 0; band < band_count; ++band) input[band] = room.colour[band] / tail.levels[band];
  // One shelf cannot undo a band that dies far sooner than the rest without making its neighbours too loud.
  for (float& band : input) band = std::min(band, 1.5F * input[3]);
  reverb.input = update.panner.shelves().fit(input, 0);
  // Small changes of pre-delay cannot be heard, and each one costs a crossfade.
  const float pre_delay = room.tail.pre_delay * static_cast<float>(rate_);
  if (!tail.in_use || std::abs(pre_delay - static_cast<float>(reverb.pre_delay)) > 0.002F * static_cast<float>(rate_))
    reverb.pre_delay = static_cast<std::size_t>(pre_delay);

  // The part with a direction has the share of the power that makes the whole as focused as the room.
  const OutputLayout& layout = update.panner.layout();
  const float spread = layout.mode == OutputMode::mono ? 0 : std::clamp(room.spread, 0.0F, 1.0F);
  tail.plan.routing.clear();
  update.panner.aim(update.listeners[room.listener].turn(room.direction), 0, room.tail.wet * std::sqrt(1 - spread),
                    tail.plan.routing);
  // The rest goes to every speaker but the centre and the LFE.
  const int speakers = layout.speakers();
  const float each = room.tail.wet * std::sqrt(spread / static_cast<float>(std::max(2, speakers - 2)));
  tail.plan.enveloping = {};
  for (int speaker = 0; speaker < speakers; ++speaker) tail.plan.enveloping[speaker] = speaker / 2 == 1 ? 0 : each;
}

void RoomPlanner::write_reverbs(const Update& update, float elapsed, RoomsPlan& plan) {
  plan.reverbs.clear();
  std::array<bool, max_reverbs> followed{};
  for (Return<ReverbReturn>& reverb : reverbs_) {
    if (reverb.life <= 0) continue;
    const std::size_t room = reverb.plan.send - outlet::first_reverb;
    Tail& tail = tails_[room];
    if (!std::exchange(followed[room], true)) follow(tail, update.mix.reverbs[room], update);
    reverb.plan.paused = update.categories.influence(reverb.plan.bus).paused;
    ReverbPlan& written = plan.reverbs.emplace_back(tail.plan);
    static_cast<ReturnPlan&>(written) = reverb.plan;
    written.state = reverb.state.get();
    if (!reverb.plan.paused) reverb.life -= elapsed / (spare_seconds + std::ranges::max(tail.rt60) * inaudible_db / 60);
  }
  for (std::size_t room = 0; room < max_reverbs; ++room) tails_[room].in_use = followed[room];
}

void RoomPlanner::write_echoes(const Update& update, float elapsed, RoomsPlan& plan) {
  plan.echoes.clear();
  for (Echoes& echoes : echoes_) {
    if (echoes.life <= 0) continue;
    echoes.plan.paused = update.categories.influence(echoes.plan.bus).paused;
    EchoPlan& written = plan.echoes.emplace_back(EchoPlan{echoes.plan, echoes.state.get()});
    float longest = 0;
    for (std::size_t i = 0; i < max_echoes; ++i) {
      const EchoTap& tap = echoes.taps[i];
      written.taps[i].delay = static_cast<std::size_t>(std::lround(tap.delay * static_cast<float>(rate_)));
      if (tap.gain == 0) continue;
      update.panner.place_echo(tap, update.listeners[echoes.listener].turn(tap.direction), written.taps[i].routing);
      longest = std::max(longest, tap.delay);
    }
    if (!echoes.plan.paused) echoes.life -= elapsed / (spare_seconds + longest);
  }
}

void RoomPlanner::write(const Update& update, RoomsPlan& plan) {
  // By the frames that have been mixed, and never all of a life at once, since a return may have been fed until now.
  const float frames = static_cast<float>(update.now - std::exchange(last_update_, update.now));
  const float elapsed = std::clamp(frames / static_cast<float>(rate_), 1e-4F, spare_seconds / 2);
  feed(update);
  write_reverbs(update, elapsed, plan);
  write_echoes(update, elapsed, plan);
}

}  // namespace knell
