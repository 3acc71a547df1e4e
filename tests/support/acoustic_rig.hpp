#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "acoustics/acoustic_model.hpp"

namespace knell::test {

/// Drives the acoustic model as the engine does, 60 times a second, with no sound. It settles at once, as for a
/// recording, unless `model.set_unhurried(false)` is called.
struct AcousticRig {
  static constexpr float frame = 1.0F / 60;

  AcousticRig(std::shared_ptr<const Geometry> level, Vec3 ears, const MaterialTable& materials = {},
              std::uint64_t seed = 1, const Space& space = {})
      : model(4096, seed, space, materials), listener{ears} {
    model.set_geometry(std::move(level));
    model.set_unhurried(true);
  }

  std::size_t add(Vec3 position, BodyId body = 0) {
    sources.push_back(
        {.index = static_cast<std::uint32_t>(sources.size()), .is_new = true, .position = position, .body = body});
    arrivals.emplace_back();
    return sources.size() - 1;
  }

  void update() {
    for (AcousticSource& source : sources) source.audibility = source.curve.gain(straight(source));
    model.update(frame, {&listener, 1}, sources, arrivals);
    for (AcousticSource& source : sources) source.is_new = false;
  }
  void run(float seconds) {
    for (long i = std::lround(seconds / frame); i > 0; --i) update();
  }

  Acoustics& face() { return model.face(); }
  float straight(const AcousticSource& source) const { return distance(source.position, listener.position); }
  float level(std::size_t i) const { return arrivals[i].gain * sources[i].curve.gain(arrivals[i].distance); }
  /// The reverb that takes most of a sound.
  const RoomReverb& reverb_of(std::size_t i) const {
    return model.room_mix().reverbs[std::ranges::max(arrivals[i].sends, {}, &ReverbSend::gain).reverb];
  }
  /// The energy at 1 kHz of all that follows a sound's first 10 ms, where 1 is the sound itself at 1 m.
  float late_energy(std::size_t i) const {
    const RoomMix& mix = model.room_mix();
    float energy = 0;
    for (const ReverbSend& send : arrivals[i].sends)
      energy += std::pow(send.gain * mix.reverbs[send.reverb].tail.wet, 2.0F);
    if (arrivals[i].reflections < 0) return energy;
    for (const EchoTap& tap : mix.reflections[static_cast<std::uint8_t>(arrivals[i].reflections)])
      energy += tap.gain * tap.gain;
    return energy;
  }
  /// In dB, against the sound itself at 1 m.
  float first_db(std::size_t i, std::size_t band = 3) const {
    return db_from_gain(arrivals[i].bands[band] * sources[i].curve.gain(arrivals[i].distance));
  }
  float total_db(std::size_t i) const { return 10 * std::log10(std::pow(10.0F, first_db(i) / 10) + late_energy(i)); }
  Propagation propagation(std::size_t i) { return model.propagation(sources[i]); }
  /// The path being heard, as the debug lines draw it. Unlike `propagation()`, this casts no ray.
  std::optional<Path> path_of(std::size_t i) {
    using Kind = DebugLine::Kind;
    const std::vector<DebugLine> lines = face().debug_lines();
    auto line = std::ranges::find(lines, sources[i].position, &DebugLine::to);
    if (line == lines.end()) return std::nullopt;
    const Path in_sight{straight(sources[i]), normalized(line->to - line->from)};
    const bool is_clear = line->kind == Kind::clear;
    Path path;
    for (++line; line != lines.end() && line->kind == Kind::way; ++line) {
      path.length += distance(line->from, line->to);
      path.points.push_back(line->to);
    }
    if (path.points.empty()) return is_clear ? std::optional{in_sight} : std::nullopt;
    path.points.pop_back();
    path.direction = normalized(path.points[0] - listener.position);
    return path;
  }

  AcousticModel model;
  AcousticListener listener;
  std::vector<AcousticSource> sources;
  std::vector<Arrival> arrivals;
};

}  // namespace knell::test
