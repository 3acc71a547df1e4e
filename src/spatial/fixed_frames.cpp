#include "spatial/fixed_frames.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace knell {
namespace {

/// Takes `count` samples off the front, leaving zeros at the back.
void drop_front(std::span<float> samples, std::size_t count) {
  std::fill(std::shift_left(samples.begin(), samples.end(), static_cast<std::ptrdiff_t>(count)), samples.end(), 0.0F);
}

/// Gathers each bus's blocks until they fill one of the inner spatializer's frames, and plays its output from a queue.
class FrameGatherer final : public Spatializer {
 public:
  FrameGatherer(std::shared_ptr<Spatializer> inner, std::size_t frames)
      : inner_(std::move(inner)), outer_frames_(frames), inner_frames_(inner_->frame_size()) {}

  std::size_t frame_size() const override { return outer_frames_; }

  Status prepare(const SpatializerSetup& setup) override {
    if (inner_frames_ > max_spatializer_frames) {
      return Error{"a frame size of " + std::to_string(inner_frames_) + " is over the limit of " +
                   std::to_string(max_spatializer_frames)};
    }
    latency_ = inner_frames_ - std::gcd(inner_frames_, outer_frames_);
    const std::vector<float> queue(latency_ + outer_frames_);
    slots_.assign(setup.sources, Slot{.samples = queue});
    slot_of_.assign(setup.sources, nullptr);
    buses_.assign(setup.buses, Bus{.left = queue, .right = queue});
    return inner_->prepare({setup.rate, inner_frames_, setup.sources, setup.buses});
  }

  void add(const SpatialBlock& block, const SpatialBus& bus) override {
    Slot* slot = slot_of_[block.source];
    if (block.first || slot == nullptr || slot->bus != bus.index) slot = &claim_slot(block.source, bus.index);
    const std::size_t gathered = buses_[bus.index].gathered;
    std::copy_n(block.samples.data(), block.samples.size(), &slot->samples[gathered]);
    slot->direction = block.direction;
    slot->spread = block.spread;
    slot->left_to_play = gathered + outer_frames_ + inner_frames_;
  }

  void finish(const SpatialBus& bus) override {
    Bus& queue = buses_[bus.index];
    for (queue.gathered += outer_frames_; queue.gathered >= inner_frames_; queue.gathered -= inner_frames_) {
      const std::size_t ready = latency_ + outer_frames_ - queue.gathered;
      play_frame({bus.index, {&queue.left[ready], inner_frames_}, {&queue.right[ready], inner_frames_}});
    }
    for (std::size_t i = 0; i < outer_frames_; ++i) {
      bus.left[i] += queue.left[i];
      bus.right[i] += queue.right[i];
    }
    drop_front(queue.left, outer_frames_);
    drop_front(queue.right, outer_frames_);
  }

 private:
  /// One of the inner spatializer's sources. A sound keeps it until its last samples have played, which may be after
  /// the mixer has given its source to another.
  struct Slot {
    std::vector<float> samples{};
    std::size_t left_to_play = 0;  ///< Frames, with a whole inner frame of silence at the end. 0 when free.
    std::uint32_t source = 0, bus = 0;
    bool first = false;
    Vec3 direction{};
    float spread = 0;
  };
  struct Bus {
    std::vector<float> left{}, right{};
    std::size_t gathered = 0;
  };

  bool is_owned(const Slot& slot) const { return slot_of_[slot.source] == &slot; }

  /// There are as many slots as sources, so one is always free or merely playing out.
  Slot& claim_slot(std::uint32_t source, std::uint32_t bus) {
    slot_of_[source] = nullptr;
    Slot& slot = *std::ranges::min_element(
        slots_, {}, [&](const Slot& each) { return std::pair{is_owned(each), each.left_to_play}; });
    std::ranges::fill(slot.samples, 0.0F);
    slot.source = source;
    slot.bus = bus;
    slot.first = true;
    return *(slot_of_[source] = &slot);
  }

  void play_frame(const SpatialBus& bus) {
    for (std::uint32_t index = 0; index < slots_.size(); ++index) {
      Slot& slot = slots_[index];
      if (slot.left_to_play == 0 || slot.bus != bus.index) continue;
      const std::span samples{slot.samples.data(), inner_frames_};
      inner_->add({samples, index, std::exchange(slot.first, false), slot.direction, slot.spread}, bus);
      drop_front(slot.samples, inner_frames_);
      slot.left_to_play -= std::min(slot.left_to_play, inner_frames_);
      if (slot.left_to_play == 0 && is_owned(slot)) slot_of_[slot.source] = nullptr;
    }
    inner_->finish(bus);
  }

  std::shared_ptr<Spatializer> inner_;
  std::size_t outer_frames_, inner_frames_, latency_ = 0;
  std::vector<Slot> slots_;
  std::vector<Slot*> slot_of_;
  std::vector<Bus> buses_;
};

}  // namespace

std::shared_ptr<Spatializer> with_frame_size(std::shared_ptr<Spatializer> inner, std::size_t frames) {
  if (inner->frame_size() == 0 || inner->frame_size() == frames) return inner;
  return std::make_shared<FrameGatherer>(std::move(inner), frames);
}

}  // namespace knell
