#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "acoustics/acoustic_model.hpp"

namespace knell::bench {

/// Drives the acoustic model as the engine does, 60 times a second, with no sound.
struct AcousticRig {
  static constexpr float frame = 1.0F / 60;

  AcousticRig(std::shared_ptr<const Geometry> level, Vec3 ears, const MaterialTable& materials = {},
              std::uint64_t seed = 1, const Space& space = {})
      : model(4096, seed, space, materials), listener{ears} {
    model.set_geometry(std::move(level));
  }

  std::size_t add(Vec3 position, BodyId body = 0) {
    sources.push_back(
        {.index = static_cast<std::uint32_t>(sources.size()), .is_new = true, .position = position, .body = body});
    arrivals.emplace_back();
    return sources.size() - 1;
  }

  void update() {
    for (AcousticSource& source : sources) source.audibility = source.curve.gain(straight(source));
    model.update(frame, listener, sources, arrivals);
    for (AcousticSource& source : sources) source.is_new = false;
  }
  void run(float seconds) {
    for (long i = std::lround(seconds / frame); i > 0; --i) update();
  }

  Acoustics& face() { return model.face(); }
  float straight(const AcousticSource& source) const { return distance(source.position, listener.position); }
  float level(std::size_t i) const { return arrivals[i].gain * sources[i].curve.gain(arrivals[i].distance); }
  Propagation propagation(std::size_t i) { return model.propagation(sources[i]); }

  AcousticModel model;
  AcousticListener listener;
  std::vector<AcousticSource> sources;
  std::vector<Arrival> arrivals;
};

}  // namespace knell::bench
