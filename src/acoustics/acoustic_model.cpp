#include "acoustics/acoustic_model.hpp"

#include <utility>

namespace knell {

struct AcousticModel::Parts {
  Space space;
  std::shared_ptr<const Geometry> geometry{};
  AcousticSettings settings{};
  AcousticListener listener{};
  RoomMix mix{};
};

AcousticModel::AcousticModel(std::size_t, std::uint64_t, const Space& space, const MaterialTable&)
    : parts_(std::make_unique<Parts>(Parts{space})) {}
AcousticModel::~AcousticModel() = default;

void AcousticModel::set_materials(const MaterialTable&) {}
void AcousticModel::set_geometry(std::shared_ptr<const Geometry> geometry) { parts_->geometry = std::move(geometry); }
const Geometry* AcousticModel::geometry() const { return parts_->geometry.get(); }
const RoomMix& AcousticModel::room_mix() const { return parts_->mix; }
Propagation AcousticModel::propagation(const AcousticSource&) { return {}; }

void AcousticModel::update(float, const AcousticListener& listener, std::span<const AcousticSource> sources,
                           std::span<Arrival> arrivals) {
  for (std::size_t i = 0; i < sources.size(); ++i) {
    arrivals[i] = {.position = sources[i].position, .distance = distance(listener.position, sources[i].position)};
  }
}

const AcousticSettings& Acoustics::settings() const { return model_.parts_->settings; }
void Acoustics::set_settings(const AcousticSettings& settings) { model_.parts_->settings = settings; }
void Acoustics::set_room(const std::optional<Room>&) {}
void Acoustics::set_wall_query(WallQuery) {}
void Acoustics::set_job_mode(bool) {}
void Acoustics::run_job() {}
Room Acoustics::room() const { return {}; }
Hearing Acoustics::hear(Vec3, const DistanceCurve&, BodyId) { return {}; }
Propagation Acoustics::propagation(Vec3, BodyId) { return {}; }
std::vector<DebugLine> Acoustics::debug_lines() const { return {}; }
RayStats Acoustics::rays() const { return {}; }

}  // namespace knell
