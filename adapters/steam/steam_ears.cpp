#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "knell/ears.hpp"
#include "knell/steam.hpp"
#include "steam_head.hpp"

namespace knell {
namespace steam {
namespace {

class SteamEars final : public Spatializer {
 public:
  explicit SteamEars(SteamSettings settings) : settings_(std::move(settings)) {}

  std::size_t frame_size() const override { return frames; }

  Status prepare(const SpatializerSetup& setup) override {
    auto head = Head::open(settings_.sofa, setup.rate);
    if (!head) return head.error();
    slots_.clear();
    head_ = *std::move(head);
    slots_.resize(std::max<std::size_t>(1, std::min(settings_.effects, setup.sources)));
    for (Slot& slot : slots_) {
      slot.effect = head_->make_effect();
      if (!slot.effect) return Error{"Steam Audio could not make its binaural effect"};
    }
    const double power = head_->mean_power(slots_.front().effect);
    if (!std::isnormal(static_cast<float>(power))) return Error{"Steam Audio's ears are silent or not finite"};
    point_gain_ = static_cast<float>(1 / std::sqrt(power));
    slot_of_.assign(setup.sources, nullptr);
    return overflow_->prepare(setup);
  }

  void add(const SpatialBlock& block, const SpatialBus& bus) override {
    // Steam Audio blends log magnitudes toward 0 dB in each ear, so this follows the same curve.
    const float gain = std::pow(point_gain_, 1 - block.spread) * std::exp2(-block.spread / 2);
    Slot*& slot = slot_of_[block.source];
    if (block.first) slot = claim_slot(block.source, gain);
    if (slot == nullptr) {
      overflow_->add(block, bus);
      return;
    }
    head_->apply(slot->effect, block.samples, block.direction, block.spread, ears_);
    for (std::size_t i = 0; i < frames; ++i) {
      const float now = slot->gain + (gain - slot->gain) * static_cast<float>(i) / frames;
      bus.left[i] += now * ears_[0][i];
      bus.right[i] += now * ears_[1][i];
    }
    slot->gain = gain;
    slot->bus = bus.index;
    slot->heard = true;
  }

  void finish(const SpatialBus& bus) override {
    for (Slot& slot : slots_) {
      if (!slot.source || slot.bus != bus.index || std::exchange(slot.heard, false)) continue;
      slot_of_[*slot.source] = nullptr;
      slot.source.reset();
    }
    overflow_->finish(bus);
  }

 private:
  struct Slot {
    Effect effect{};
    std::optional<std::uint32_t> source{};
    std::uint32_t bus = 0;
    float gain = 0;
    bool heard = false;  ///< In this block. A slot that was not is free again.
  };

  /// The source's last slot or a free one, else null.
  Slot* claim_slot(std::uint32_t source, float gain) {
    Slot* slot = slot_of_[source];
    if (slot == nullptr) {
      const auto free = std::ranges::find_if(slots_, [](const Slot& each) { return !each.source; });
      if (free == slots_.end()) return nullptr;
      slot = &*free;
    }
    iplBinauralEffectReset(slot->effect.get());
    slot->source = source;
    slot->gain = gain;
    return slot;
  }

  SteamSettings settings_;
  std::optional<Head> head_;
  std::vector<Slot> slots_;
  std::vector<Slot*> slot_of_;
  std::shared_ptr<Spatializer> overflow_ = make_measured_ears();
  float point_gain_ = 1;
  EarBlocks ears_{};
};

}  // namespace
}  // namespace steam

std::shared_ptr<Spatializer> make_steam_ears(SteamSettings settings) {
  return std::make_shared<steam::SteamEars>(std::move(settings));
}

}  // namespace knell
