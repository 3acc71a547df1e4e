#include "spatial/ear_mixer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "dsp/instruction_set.hpp"
#include "spatial/sinc.hpp"

namespace knell::spatial {
namespace {

/// The least time in which a source crosses from one side to the other. Any faster, and the delay's glide would chirp.
constexpr float crossing_seconds = 0.03F;
/// Radians in a quantum. A source that turns by less looks up its response only every few quanta, and glides there.
constexpr float slow_turn = 0.003F;
constexpr int slow_quanta = 4;
static_assert(EarTable::filter_count == EarConvolver::most_filters);

DelayTaps make_delay_taps() {
  DelayTaps taps{std::vector<float>(DelayTaps::steps_per_sample * DelayTaps::row + 1)};
  for (int step = 0; step < DelayTaps::steps_per_sample; ++step) {
    const double delay = DelayTaps::latency + static_cast<double>(step) / DelayTaps::steps_per_sample;
    std::array<double, DelayTaps::row - 1> row{};
    for (std::size_t tap = 0; tap < row.size(); ++tap) {
      row[tap] = windowed_sinc(static_cast<double>(tap) - delay, DelayTaps::latency + 1);
    }
    const double gain = std::accumulate(row.begin(), row.end(), 0.0);
    std::ranges::transform(row, &taps.rows[step * DelayTaps::row + 1],
                           [&](double tap) { return static_cast<float>(tap / gain); });
  }
  return taps;
}

}  // namespace

Status EarMixer::prepare(const SpatializerSetup& setup) {
  if (setup.frames != dsp::quantum) return Error{"these ears take blocks of 128 frames"};
  const auto filters = model_->filters(setup.rate);
  if (!filters) return filters.error();
  dsp::running_target();

  filter_count_ = dsp::next_multiple(filters->size(), 2);
  convolver_ = EarConvolver{*filters};

  const auto rate = static_cast<float>(setup.rate);
  delay_taps_ = make_delay_taps();
  steps_per_second_ = rate * DelayTaps::steps_per_sample;
  longest_steps_ = static_cast<int>(model_->longest_delay() * steps_per_second_);
  history_ =
      dsp::next_multiple(longest_steps_ / DelayTaps::steps_per_sample + DelayTaps::row, dsp::floats_per_cache_line);
  fastest_turn_ = 2 * dsp::quantum / (crossing_seconds * rate);

  sources_.assign(setup.sources, {});
  ringing_.assign(setup.buses, 0);
  waiting_ = 0;
  samples_.assign(feeds_.size() * (history_ + dsp::quantum), 0);
  for (std::size_t i = 0; i < feeds_.size(); ++i)
    feeds_[i].samples = &samples_[i * (history_ + dsp::quantum) + history_];
  histories_.assign(setup.sources * history_, 0);
  tails_.assign(setup.buses * convolver_.tail_floats(), 0);
  lines_.assign(2 * EarConvolver::most_filters * dsp::quantum, 0);
  return {};
}

void EarMixer::add(const SpatialBlock& block, const SpatialBus& bus) {
  Source& source = sources_[block.source];
  const std::span history{&histories_[block.source * history_], history_};
  if (block.first) {
    std::ranges::fill(history, 0.0F);
    source.response = source.goal = response_to(block, source);
    source.aim = source.given = source.goal_aim = block.direction * (1 - block.spread);
    source.quanta_to_goal = 0;
    source.delays = delays_of(source);
  }
  EarFeed& feed = feeds_[waiting_];
  load_feed(block.samples.data(), history, feed);
  steer(block, source, feed);
  feed.delay_from = source.delays;
  const std::array wanted = delays_of(source);
  for (std::size_t ear = 0; ear < 2; ++ear) {
    int& delay = source.delays[ear];
    delay += std::clamp(wanted[ear] - delay, -DelayTaps::fastest_glide, DelayTaps::fastest_glide);
    feed.delay_to[ear] = delay;
  }
  if (++waiting_ == feeds_.size()) sum_feeds(bus.index);
}

void EarMixer::finish(const SpatialBus& bus) {
  if (waiting_ > 0) sum_feeds(bus.index);
  if (ringing_[bus.index] == 0) return;
  --ringing_[bus.index];
  convolver_.process(lines_.data(), &tails_[bus.index * convolver_.tail_floats()], bus.left.data(), bus.right.data());
}

EarResponse EarMixer::response_to(const SpatialBlock& block, Source& source) const {
  EarResponse response = model_->response(block.direction, source.hint);
  if (block.spread > 0) {
    for (float& weight : response.weights) weight *= 1 - block.spread;
    response.weights[0] += half_power_gain * block.spread;
    response.weights[EarTable::filter_count] += half_power_gain * block.spread;
    response.delay *= 1 - block.spread;
  }
  return response;
}

void EarMixer::steer(const SpatialBlock& block, Source& source, EarFeed& feed) const {
  const Vec3 aim = block.direction * (1 - block.spread);
  const float speed = distance(aim, std::exchange(source.given, aim)), gap = distance(aim, source.aim);
  feed.is_slow = speed < slow_turn && gap < 2 * slow_quanta * slow_turn;
  float share = 0;
  if (gap > 0 && (source.quanta_to_goal == 0 || !feed.is_slow)) {
    source.goal = response_to(block, source);
    source.goal_aim = aim;
    source.quanta_to_goal = feed.is_slow ? slow_quanta : 1;
  }
  if (source.quanta_to_goal > 0) share = 1 / static_cast<float>(source.quanta_to_goal--);
  if (gap > fastest_turn_) share *= fastest_turn_ / gap;

  EarResponse& now = source.response;
  glide_weights(now.weights, source.goal.weights, share, feed);
  now.delay += (source.goal.delay - now.delay) * share;
  source.aim = share < 1 ? lerp(source.aim, source.goal_aim, share) : source.goal_aim;
}

std::array<int, 2> EarMixer::delays_of(const Source& source) const {
  const auto steps = static_cast<int>(source.response.delay * steps_per_second_);
  const int held = std::clamp(steps, -longest_steps_, longest_steps_);
  return {std::max(held, 0), std::max(-held, 0)};
}

void EarMixer::sum_feeds(std::size_t bus) {
  delay_ears(delay_taps_, {feeds_.data(), waiting_});
  weigh_feeds({feeds_.data(), waiting_}, filter_count_, lines_.data());
  waiting_ = 0;
  ringing_[bus] = 1 + convolver_.tail_quanta();
}

}  // namespace knell::spatial
