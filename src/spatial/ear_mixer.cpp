#include "spatial/ear_mixer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "dsp/instruction_set.hpp"
#include "spatial/sinc.hpp"

namespace knell::spatial {
namespace {

/// The least time in which a source crosses from one side to the other. Any faster, and the delay's glide would chirp.
constexpr float crossing_seconds = 0.03F;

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

  filter_count_ = filters->size();
  taps_ = dsp::next_multiple(filters->front().size(), FilterLines::tap_group);
  filters_.assign(filter_count_ * taps_, 0);
  for (std::size_t i = 0; i < filter_count_; ++i) std::ranges::copy((*filters)[i], &filters_[i * taps_]);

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
  const std::size_t line_floats = 2 * setup.buses * filter_count_ * FilterLines{nullptr, 0, taps_}.stride();
  const std::size_t feed_floats = feeds_.size() * (history_ + dsp::quantum);
  memory_.assign(dsp::floats_per_cache_line + feed_floats + setup.sources * history_ + line_floats, 0);
  void* start = memory_.data();
  std::size_t space = memory_.size() * sizeof(float);
  auto* next = static_cast<float*>(std::align(dsp::floats_per_cache_line * sizeof(float), 1, start, space));
  for (EarFeed& feed : feeds_) {
    feed.samples = next + history_;
    next = feed.samples + dsp::quantum;
  }
  histories_ = next;
  lines_ = histories_ + setup.sources * history_;
  return {};
}

void EarMixer::add(const SpatialBlock& block, const SpatialBus& bus) {
  Source& source = sources_[block.source];
  const std::span history{histories_ + block.source * history_, history_};
  if (block.first) {
    std::ranges::fill(history, 0.0F);
    source.response = response_to(block, source);
    source.aim = block.direction * (1 - block.spread);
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
  convolve_ear(lines_of(bus.index, 0), filters_.data(), bus.left.data());
  convolve_ear(lines_of(bus.index, 1), filters_.data(), bus.right.data());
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
  EarResponse& now = source.response;
  if (aim == source.aim) {
    glide_weights(now.weights, now.weights, 0, feed);
    return;
  }
  const float gap = distance(aim, source.aim);
  const float share = gap > fastest_turn_ ? fastest_turn_ / gap : 1;
  const EarResponse wanted = response_to(block, source);
  glide_weights(now.weights, wanted.weights, share, feed);
  now.delay += (wanted.delay - now.delay) * share;
  source.aim = share < 1 ? lerp(source.aim, aim, share) : aim;
}

std::array<int, 2> EarMixer::delays_of(const Source& source) const {
  const auto steps = static_cast<int>(source.response.delay * steps_per_second_);
  const int held = std::clamp(steps, -longest_steps_, longest_steps_);
  return {std::max(held, 0), std::max(-held, 0)};
}

FilterLines EarMixer::lines_of(std::size_t bus, std::size_t ear) const {
  FilterLines lines{lines_, filter_count_, taps_};
  lines.first += (2 * bus + ear) * lines.count * lines.stride();
  return lines;
}

void EarMixer::sum_feeds(std::size_t bus) {
  delay_ears(delay_taps_, {feeds_.data(), waiting_});
  for (std::size_t ear = 0; ear < 2; ++ear) weigh_ear({feeds_.data(), waiting_}, ear, lines_of(bus, ear));
  waiting_ = 0;
  ringing_[bus] = 1 + dsp::next_multiple(taps_, dsp::quantum) / dsp::quantum;
}

}  // namespace knell::spatial
