#include "engine/output_switch.hpp"

#include <algorithm>
#include <utility>

#include "knell/ears.hpp"
#include "spatial/fixed_frames.hpp"

namespace knell {
namespace {

OutputMode mode_for_host(OutputMode mode, int host_channels) {
  if (host_channels == 1) return OutputMode::mono;
  if (channels_of(mode) <= host_channels) return mode;
  return host_channels >= 6 ? OutputMode::surround_5_1 : OutputMode::stereo;
}

}  // namespace

OutputSwitch::OutputSwitch(OutputMode mode, SpatializerSetup setup, Retired& retired, Logger& logger)
    : mode_(mode), setup_(setup), retired_(retired), logger_(logger) {
  set_mode(mode);
}

void OutputSwitch::set_mode(OutputMode mode) {
  mode_.store(mode, std::memory_order_relaxed);
  // Making the ears takes a moment, which is better spent here than in an update.
  if (mode == OutputMode::binaural || mode == OutputMode::hrtf) spatializer_for(mode);
}

std::shared_ptr<Spatializer> OutputSwitch::prepared(std::shared_ptr<Spatializer> spatializer) {
  if (!spatializer) return nullptr;
  spatializer = with_frame_size(std::move(spatializer), setup_.frames);
  const Status ready = spatializer->prepare(setup_);
  if (ready) return spatializer;
  logger_.log(LogLevel::error, ready.error().message + "; using the built-in ears");
  return nullptr;
}

void OutputSwitch::set_spatializer(OutputMode mode, std::shared_ptr<Spatializer> spatializer) {
  if (mode != OutputMode::hrtf && mode != OutputMode::steam && mode != OutputMode::custom) {
    logger_.log(LogLevel::warning, "only the hrtf, steam and custom modes take a spatializer");
    return;
  }
  // Preparing one that is already playing would race with the audio thread.
  const auto is_it = [&](const Given& each) { return spatializer && each.original.lock() == spatializer; };
  const auto same = std::ranges::find_if(given_, is_it);
  // If it fails, that one reason is enough.
  if (mode != OutputMode::hrtf && spatializer) logger_.first_time(Logger::Once::no_spatializer);
  given_for(mode) = same != given_.end() ? *same : Given{spatializer, prepared(spatializer)};
}

const std::shared_ptr<Spatializer>& OutputSwitch::spatializer_for(OutputMode mode) {
  if (mode == OutputMode::binaural) return head_model_ ? head_model_ : head_model_ = prepared(make_head_model());
  if (given_for(mode).ready) return given_for(mode).ready;
  if (mode != OutputMode::hrtf && logger_.first_time(Logger::Once::no_spatializer))
    logger_.log(LogLevel::warning,
                "the " + std::string{name_of(mode)} + " mode has no spatializer in this program; using hrtf");
  if (given_for(OutputMode::hrtf).ready) return given_for(OutputMode::hrtf).ready;
  return built_in_ears_ ? built_in_ears_ : built_in_ears_ = prepared(make_measured_ears());
}

const OutputLayout& OutputSwitch::update(std::uint64_t now, int host_channels) {
  host_channels_ = host_channels;
  // Long enough for a glide to die away and for the spatializer's own tail.
  const std::uint64_t ring_out = now == 0 ? 0 : setup_.rate / 4 + ears_tail_frames(setup_.rate);
  if (layout_.uses_ears()) outlets_[layout_.ears].idle_from = now + ring_out;

  OutputLayout wanted{mode_for_host(mode(), host_channels), layout_.ears, host_channels == 1};
  if (wanted.uses_ears()) {
    const std::shared_ptr<Spatializer>& spatializer = spatializer_for(wanted.mode);
    auto outlet = std::ranges::find(outlets_, spatializer, &Outlet::spatializer);
    if (outlet == outlets_.end()) {
      outlet = std::ranges::min_element(outlets_, {}, &Outlet::idle_from);
      if (outlet->idle_from > now) return layout_;
      retired_.keep(std::exchange(outlet->spatializer, spatializer));
    }
    wanted.ears = static_cast<std::size_t>(outlet - outlets_.begin());
  }
  return layout_ = wanted;
}

void OutputSwitch::write(MixPlan& plan) const {
  plan.channels = std::max(layout_.speakers(), host_channels_);
  for (std::size_t i = 0; i < outlet::ears; ++i) plan.ears[i] = outlets_[i].spatializer.get();
}

}  // namespace knell
