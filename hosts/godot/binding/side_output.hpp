// How one engine reaches several of Godot's buses. It renders stereo into a frame of eight channels. A category that is
// bound for another bus moves its sound to a spare pair of them, so it still passes through all of knell's mix, and a
// playback of its own hands that pair to Godot.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <span>

#include "godot_api.hpp"
#include "knell/engine.hpp"

namespace knell::godot {

/// An engine's latest block. Godot mixes its playbacks on one thread, but a script may call `mix_audio` meanwhile.
class WideBlock {
 public:
  static constexpr int channels = 8;

  /// Renders, and gives the first pair.
  void render(Engine& engine, std::span<float> stereo);
  /// Gives another pair, once.
  void take(std::size_t pair, std::span<float> stereo);

 private:
  static constexpr std::size_t most_frames = 1024;  ///< Godot asks for 512.

  std::atomic_flag is_busy_;
  std::array<float, channels * most_frames> samples_{};
};

/// Moves a category's stereo to another pair of channels.
class PairShift final : public Effect {
 public:
  explicit PairShift(std::size_t first) : pair(first), last_pair_(first) {}
  void process(std::span<float* const> channels, std::size_t frames) override;

  std::atomic<std::size_t> pair;

 private:
  std::size_t last_pair_;
};

/// The playback of one spare pair.
struct SideOutput {
  static constexpr const char* class_name = "KnellSideOutput";
  static void register_class();

  std::shared_ptr<WideBlock> block;
  std::size_t pair = 0;
};

/// The virtual methods of an AudioStreamPlayback that never ends, whose `_mix` calls `Mix` with interleaved stereo.
template <class T, void (*Mix)(T&, std::span<float>)>
GDExtensionClassCallVirtual endless_playback(std::string_view name) {
  if (name == "_mix")
    return [](void* self, const void* const* arguments, void* result) {
      const auto frames = *static_cast<std::int64_t*>(result) = *static_cast<const std::int64_t*>(arguments[2]);
      Mix(*static_cast<T*>(self), {*static_cast<float* const*>(arguments[0]), static_cast<std::size_t>(frames) * 2});
    };
  if (name == "_is_playing") return [](void*, const void* const*, void* result) { *static_cast<bool*>(result) = true; };
  if (name == "_get_playback_position")
    return [](void*, const void* const*, void* result) { *static_cast<double*>(result) = 0; };
  if (name == "_start" || name == "_stop") return [](void*, const void* const*, void*) {};
  return nullptr;
}

}  // namespace knell::godot
