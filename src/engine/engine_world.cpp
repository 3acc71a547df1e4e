// The engine's world: the listener, materials, geometry and physics.

#include <algorithm>

#include "engine/engine_parts.hpp"

namespace knell {

void Engine::set_listener(const Listener& listener) {
  if (parts_->accept("set_listener()", listener.position, listener.forward, listener.up, listener.velocity,
                     listener.distance_from))
    parts_->listeners[0].set(listener);
}

void Engine::set_view(const View2D& view) {
  if (!parts_->accept("set_view()", view.x, view.y, view.width, view.height)) return;
  const auto held = [](float value) { return std::clamp(value, -1e9F, 1e9F); };
  const float width = held(view.width), height = held(view.height);
  // A negative size is the same rectangle from its other corner.
  parts_->listeners[0].set(View2D{held(view.x) + std::min(width, 0.0F), held(view.y) + std::min(height, 0.0F),
                                  std::max(std::abs(width), 1e-3F), std::max(std::abs(height), 1e-3F)});
}

Listener Engine::listener() const { return parts_->listeners[0].listener(); }

void Engine::set_air(bool on) { parts_->settings.air = on; }
void Engine::set_doppler(bool on) { parts_->settings.doppler = on; }

const MaterialTable& Engine::materials() const { return parts_->materials; }

Material Engine::set_material(MaterialDesc material) {
  const Material id = parts_->materials.set(std::move(material));
  parts_->acoustics.set_materials(parts_->materials);
  physics().forget(id);
  return id;
}

void Engine::set_geometry(std::shared_ptr<const Geometry> geometry) {
  parts_->acoustics.set_geometry(std::move(geometry));
}

const Geometry* Engine::geometry() const { return parts_->acoustics.geometry(); }
Acoustics& Engine::acoustics() { return parts_->acoustics.face(); }

Propagation Engine::propagation(Voice voice) {
  const VoiceState* state = parts_->voices.find(voice);
  if (state == nullptr || !state->spatial || !parts_->listeners[0].is_in_level(state->emitter)) return {};
  return parts_->acoustics.propagation(acoustic_source_of(*state, 1));
}

Physics& Engine::physics() { return *parts_->physics; }
void Engine::impact(const Impact& impact) { physics().impact(impact); }

}  // namespace knell
