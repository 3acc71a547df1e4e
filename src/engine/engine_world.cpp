// The engine's world: listeners, the origin, materials, geometry and physics.

#include <algorithm>
#include <string>
#include <utility>

#include "engine/engine_parts.hpp"
#include "voices/origin_shift.hpp"

namespace knell {

static_assert(max_listeners == max_acoustic_listeners);

void ListenerHandle::set(const Listener& listener) {
  Engine::Parts& parts = *engine_->parts_;
  if (parts.accept("set_listener()", listener.position, listener.forward, listener.up, listener.velocity,
                   listener.distance_from) &&
      parts.add_listener(index_))
    parts.listeners[index_].set(listener);
}

void ListenerHandle::set_view(const View2D& view) {
  Engine::Parts& parts = *engine_->parts_;
  if (!parts.accept("set_view()", view.x, view.y, view.width, view.height) || !parts.add_listener(index_)) return;
  const auto held = [](float value) { return std::clamp(value, -1e9F, 1e9F); };
  const float width = held(view.width), height = held(view.height);
  // A negative size is the same rectangle from its other corner.
  parts.listeners[index_].set(View2D{held(view.x) + std::min(width, 0.0F), held(view.y) + std::min(height, 0.0F),
                                     std::max(std::abs(width), 1e-3F), std::max(std::abs(height), 1e-3F)});
}

Listener ListenerHandle::get() const {
  const Listeners& listeners = engine_->parts_->listeners;
  return listeners[index_ < listeners.size() ? index_ : 0].listener();
}

Room ListenerHandle::room() const {
  const Engine::Parts& parts = *engine_->parts_;
  return index_ == 0 || index_ < parts.listeners.ears().size() ? parts.acoustics.room(index_) : Room{};
}

bool Engine::Parts::add_listener(std::size_t index) {
  if (index >= max_listeners) {
    if (logger.first_time(Logger::Once::no_listener))
      logger.log(LogLevel::warning, "there can be four listeners, from 0 to 3; any other is ignored");
    return false;
  }
  if (index < listeners.size()) return true;
  listeners.resize(index + 1);
  for (std::size_t i = 1; i <= index; ++i) {
    cues[i].cues.reserve(settings.emitters);
    began[i].cues.reserve(settings.emitters);
  }
  return true;
}

void Engine::set_listener(const Listener& listener) { listener_at(0).set(listener); }
void Engine::set_view(const View2D& view) { listener_at(0).set_view(view); }
Listener Engine::listener() const { return parts_->listeners[0].listener(); }
ListenerHandle Engine::listener_at(std::size_t index) { return {*this, index}; }
std::size_t Engine::listener_count() const { return parts_->listeners.size(); }

void Engine::set_listener_count(std::size_t count) {
  count = std::max<std::size_t>(count, 1);
  if (parts_->add_listener(count - 1)) parts_->listeners.resize(count);
}

void Engine::shift_origin(Vec3 offset) {
  Parts& parts = *parts_;
  if (!parts.accept("shift_origin()", offset)) return;
  const Vec3 own = point_in_engine(space(), offset);
  if (geometry() != nullptr) geometry()->shift_origin(offset);
  knell::shift_origin(own, parts.listeners, parts.voices.all());
  parts.acoustics.shift_origin(own);
  parts.physics->shift_origin(offset);
  parts.told_shift += own;
}

Vec3 Engine::origin_shift() const { return space().to_game(parts_->origin_shift); }

void Engine::Parts::follow_origin(float seconds) {
  origin_shift = std::exchange(told_shift, {});
  if (const std::optional<Vec3> found = knell::follow_origin(listeners, voices.all(), acoustics, seconds)) {
    acoustics.shift_origin(*found);
    origin_shift += *found;
  }
}

std::shared_ptr<Extent> Engine::Parts::extent_of(const PlayOptions& options) {
  if (options.ride_with_listener || (options.along.empty() && !options.within)) return nullptr;
  auto extent = std::make_shared<Extent>();
  if (options.along.size() > max_line_points)
    logger.log(LogLevel::warning,
               "a line has at most " + std::to_string(max_line_points) + " points; the rest are ignored");
  for (const Vec3 point : options.along.first(std::min(options.along.size(), max_line_points)))
    if (accept("play()", point)) extent->line.push_back(point_in_engine(settings.space, point));
  if (options.within && accept("play()", options.within->min, options.within->max)) {
    const Vec3 a = point_in_engine(settings.space, options.within->min);
    const Vec3 b = point_in_engine(settings.space, options.within->max);
    extent->low = {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
    extent->high = {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
  }
  return extent;
}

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
  if (state == nullptr || !state->spatial || !parts_->listeners.of(state->emitter).is_in_level(state->emitter))
    return {};
  return parts_->acoustics.propagation(acoustic_source_of(*state, parts_->listeners.of(state->emitter), 1));
}

Physics& Engine::physics() { return *parts_->physics; }
void Engine::impact(const Impact& impact) { physics().impact(impact); }

}  // namespace knell
