#include <gtest/gtest.h>

#include "src/realtime/trap.hpp"
#include "support/ears.hpp"

namespace knell::test {
namespace {

class LongFrames final : public Spatializer {
 public:
  std::size_t frame_size() const override { return 1000; }
  Status prepare(const SpatializerSetup& /*setup*/) override { return {}; }
  void add(const SpatialBlock& block, const SpatialBus& bus) override {
    for (std::size_t i = 0; i < block.samples.size(); ++i) bus.left[i] += block.samples[i];
  }
};

TEST(Realtime, GatheringFramesForASpatializerNeverAllocates) {
  Engine engine{{.voices = 4}};
  engine.set_spatializer(OutputMode::steam, std::make_shared<LongFrames>());
  engine.set_mode(OutputMode::steam);
  const Sound blip = Sound::from_samples({1, 48000, sine(500, 0.03)});
  Signal mix(2 * 480);
  Trapped trapped;
  for (int block = 0; block < 100; ++block) {
    engine.play(blip, {.position = direction_at(40 * block)});
    engine.update(0.01);
    const Trap trap{trapped};
    engine.render(mix);
  }
  EXPECT_EQ(trapped, Trapped{});
  EXPECT_GT(peak(channel(mix, 0)), 0.1);
  EXPECT_EQ(peak(channel(mix, 1)), 0);
}

}  // namespace
}  // namespace knell::test
