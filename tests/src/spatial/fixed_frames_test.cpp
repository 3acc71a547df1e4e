#include "spatial/fixed_frames.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "support/ears.hpp"

namespace knell {
namespace {

/// Sends a source on the left to the left ear and any other to the right, and checks what it is given.
class SidePicker final : public Spatializer {
 public:
  explicit SidePicker(std::size_t frames) : frames_(frames) {}

  std::size_t frame_size() const override { return frames_; }
  Status prepare(const SpatializerSetup& setup) override {
    EXPECT_EQ(setup.frames, frames_);
    setup_ = setup;
    return {};
  }
  void add(const SpatialBlock& block, const SpatialBus& bus) override {
    ASSERT_EQ(block.samples.size(), frames_);
    ASSERT_EQ(bus.left.size(), frames_);
    ASSERT_LT(block.source, setup_.sources);
    starts += block.first ? 1 : 0;
    for (std::size_t i = 0; i < frames_; ++i) (block.direction.x < 0 ? bus.left : bus.right)[i] += block.samples[i];
  }

  int starts = 0;

 private:
  std::size_t frames_;
  SpatializerSetup setup_{};
};

TEST(FixedFrames, AnySizeGetsEverySampleOnceWithTheLeastDelay) {
  for (const std::size_t frames : {1, 32, 100, 128, 129, 256, 441, 1024, 4096}) {
    const auto picker = std::make_shared<SidePicker>(frames);
    const auto wrapped = with_frame_size(picker, 128);
    ASSERT_TRUE(wrapped->prepare({48000, 128, 2, 1}));
    test::Signal noise = test::white_noise(0.4);
    const test::EarSignals ears = test::spatialize(*wrapped, noise, [](double) { return Vec3{-1, 0, 0}; });
    noise.insert(noise.begin(), frames - std::gcd(frames, 128), 0);
    noise.resize(ears.left.size());
    EXPECT_EQ(test::largest_difference(ears.left, noise), 0) << frames;
    EXPECT_EQ(test::peak(ears.right), 0);
    EXPECT_EQ(picker->starts, 1);
  }
}

TEST(FixedFrames, SoundsThatShareASourceWithinOneFrameKeepTheirOwnDirections) {
  const auto picker = std::make_shared<SidePicker>(1024);
  const auto wrapped = with_frame_size(picker, 128);
  ASSERT_TRUE(wrapped->prepare({48000, 128, 4, 2}));
  const test::Signal ones(128, 1);
  std::vector<test::Signal> out(4, test::Signal(128));
  for (int block = 0; block < 200; ++block) {
    for (std::uint32_t index = 0; index < 2; ++index) {
      const SpatialBus bus{index, out[2 * index], out[2 * index + 1]};
      // Every 40 blocks, bus 1 has two blocks on the left and then three on the right.
      const int beat = block % 40;
      if (index == 1 && beat < 5) wrapped->add({ones, 3, beat == 0 || beat == 2, {beat < 2 ? -1.0F : 1.0F, 0, 0}}, bus);
      wrapped->finish(bus);
    }
  }
  EXPECT_EQ(out[0], test::Signal(128));
  EXPECT_EQ(out[2], test::Signal(128, 5 * 2));
  EXPECT_EQ(out[3], test::Signal(128, 5 * 3));
  EXPECT_EQ(picker->starts, 10);
}

TEST(FixedFrames, AHugeFrameIsRefused) {
  const Status status = with_frame_size(std::make_shared<SidePicker>(1 << 20), 128)->prepare({48000, 128, 1, 1});
  EXPECT_EQ(status.error().message, "a frame size of 1048576 is over the limit of 4096");
}

}  // namespace
}  // namespace knell
