#include "sound/generator.hpp"

#include <algorithm>

#include "dsp/block.hpp"
#include "sound/sound_data.hpp"

namespace knell {
namespace {

class GeneratedSource final : public Source {
 public:
  GeneratedSource(std::shared_ptr<Generator> generator, int rate)
      : Source(Kind::generated, {1, rate}), generator_(std::move(generator)) {}

  std::int64_t frames() const override { return generator_->frames(); }
  float level_at(std::int64_t frame) const override { return generator_->level_at(frame); }
  float level_from(std::int64_t frame) const override { return generator_->level_from(frame); }

  std::shared_ptr<Source> for_voice(const std::shared_ptr<const SoundDefinition>& /*sound*/) override {
    is_new_play_ = true;
    return shared_from_this();
  }
  std::optional<Reading> begin_track(const Request& request) override {
    if (has_track_) return std::nullopt;
    // After a pause the ring still holds what the last track played as it faded.
    if (is_new_play_ || request.frame > ring_.written()) ring_.restart(request.frame);
    is_new_play_ = false;
    has_track_ = true;
    return Reading{{.ring = &ring_, .generator = generator_.get()}, nullptr, ring_.oldest()};
  }
  void end_track() override { has_track_ = false; }
  bool has_track() const { return has_track_; }

 private:
  std::shared_ptr<Generator> generator_;
  FrameRing ring_{1, static_cast<std::size_t>(1.5 * highest_generated_step * dsp::quantum)};
  bool has_track_ = false, is_new_play_ = true;
};

}  // namespace

Sound generator_sound(std::shared_ptr<Generator> generator, int rate, SoundSettings settings) {
  MadeSource source{std::make_shared<GeneratedSource>(std::move(generator), rate)};
  return SoundAccess::make({std::move(settings), std::make_shared<LazyContent>(std::move(source))});
}

bool is_idle(const Sound& generated) {
  const auto& definition = SoundAccess::definition(generated);
  return definition.use_count() == 1 && !static_cast<const GeneratedSource*>(definition->content->peek())->has_track();
}

void generate(Generator& generator, FrameRing& ring, std::int64_t until, std::int64_t end) {
  // A block of its own, since the ring's end may cut one in two.
  dsp::Block block;
  while (ring.written() < std::min(until, end) && ring.space() >= dsp::quantum) {
    const auto frames = static_cast<std::size_t>(std::min<std::int64_t>(dsp::quantum, end - ring.written()));
    generator.render(ring.written(), {block.data(), frames});
    ring.write(frames, [&](std::size_t done, std::size_t count, float* plane, std::size_t /*stride*/) {
      std::copy_n(block.data() + done, count, plane);
    });
  }
}

}  // namespace knell
