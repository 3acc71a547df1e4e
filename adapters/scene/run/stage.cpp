#include "stage.hpp"

#include <algorithm>

#include "triangles.hpp"

namespace knell::scene_run {
namespace {

Vec3 centre_of_piece(const ScenePiece& piece) {
  const MeshBox bounds = piece.bounds();
  return lerp(bounds.min, bounds.max, 0.5F);
}

/// What it turns about, and what a `move` places.
Vec3 pivot_of(const ScenePiece& piece) {
  return piece.door && piece.door->hinge ? *piece.door->hinge : centre_of_piece(piece);
}

Vec3 door_forward(const SceneDoor& door, bool open) {
  return Placement{.rotation = (open ? door.opened() : Placement{}).rotation}.apply({0, 0, -1});
}

Status add_obstacle(Simulation& simulation, const ScenePiece& piece) {
  if (piece.box) {
    simulation.add_box(piece.box->min, piece.box->max, piece.box->material);
    return {};
  }
  const Result<std::size_t> added = simulation.add_mesh(piece.mesh->shape().triangles);
  return added ? Status{} : added.error();
}

}  // namespace

Stage::~Stage() {
  if (geometry_ && engine_.geometry() == geometry_.get()) engine_.set_geometry(nullptr);
}

Status Stage::build() {
  find_movable_pieces();
  if (Status built = build_geometry(); !built) return built;
  if (Status built = build_simulation(); !built) return built;
  for (auto& [piece, movable] : movable_) place_piece(piece, movable, 0);
  return {};
}

void Stage::find_movable_pieces() {
  const auto mark = [&](std::size_t index) {
    const ScenePiece& piece = scene_.geometry[index];
    const bool open = piece.door && piece.door->open;
    const Motion motion =
        open ? Motion{pivot_of(piece) + piece.door->by, {}, door_forward(*piece.door, true)} : Motion{pivot_of(piece)};
    movable_.try_emplace(index, MovablePiece{.motion = motion, .open = open});
  };
  const auto mark_targets = [&](const std::vector<SceneAction>& timeline) {
    for (const SceneAction& action : timeline)
      if (action.target.kind == SceneTarget::Kind::piece) mark(action.target.index);
  };
  for (std::size_t index = 0; index < scene_.geometry.size(); ++index)
    if (scene_.geometry[index].door) mark(index);
  mark_targets(scene_.timeline);
  for (const SceneStation& station : scene_.stations) mark_targets(station.timeline);
}

Status Stage::build_geometry() {
  if (scene_.geometry.empty()) return {};
  geometry_ = std::make_shared<MeshGeometry>();
  MeshShape fixed_boxes;  // Rays go through one piece faster than through many.
  for (std::size_t index = 0; index < scene_.geometry.size(); ++index) {
    const ScenePiece& piece = scene_.geometry[index];
    const auto movable = movable_.find(index);
    if (piece.box && movable == movable_.end()) {
      fixed_boxes.boxes.push_back(*piece.box);
      continue;
    }
    const Result<PieceId> id =
        piece.box ? geometry_->add(MeshShape{.boxes = {*piece.box}}) : geometry_->add(*piece.mesh);
    if (!id) return id.error();
    if (movable != movable_.end()) movable->second.id = *id;
  }
  if (!fixed_boxes.boxes.empty()) {
    if (const Result<PieceId> id = geometry_->add(std::move(fixed_boxes)); !id) return id.error();
  }
  engine_.set_geometry(geometry_);
  return {};
}

Status Stage::build_simulation() {
  if (scene_.bodies.empty()) return {};
  simulation_ = std::make_unique<Simulation>(engine_);
  for (const ScenePiece& piece : scene_.geometry)
    if (Status added = add_obstacle(*simulation_, piece); !added) return added;
  for (const SceneBody& body : scene_.bodies) {
    const Result<std::size_t> added = simulation_->add_body(body.desc);
    if (!added) return added.error();
    simulation_->remove_body(*added);
  }
  body_is_in_world_.resize(scene_.bodies.size());
  return {};
}

void Stage::add(const TimedAction& timed) {
  const SceneAction& action = timed.action;
  if (action.target.kind == SceneTarget::Kind::body) return body_actions_.push_back(timed);
  MovablePiece& movable = movable_.at(action.target.index);
  if (action.verb != SceneAction::Verb::open && action.verb != SceneAction::Verb::close)
    return movable.motion.add(timed);
  const ScenePiece& piece = scene_.geometry[action.target.index];
  movable.open = action.verb == SceneAction::Verb::open;
  const auto go = [&](SceneAction::Verb verb, Vec3 vector) {
    movable.motion.add({{.verb = verb, .vector = vector}, timed.start, timed.start + piece.door->over});
  };
  go(SceneAction::Verb::move_to, pivot_of(piece) + (movable.open ? piece.door->by : Vec3{}));
  if (piece.door->hinge) go(SceneAction::Verb::turn, door_forward(*piece.door, movable.open));
}

void Stage::jump_early(double now, double until) {
  for (auto& [piece, movable] : movable_) movable.motion.jump_early(now, until);
}

void Stage::update(double time, double seconds) {
  for (auto& [piece, movable] : movable_)
    if (!movable.motion.is_still()) place_piece(piece, movable, time);
  if (!simulation_) return;
  simulation_->step(seconds);
  const auto is_due = [&](const TimedAction& timed) { return timed.start <= time; };
  for (const TimedAction& timed : body_actions_)
    if (is_due(timed)) apply_to_body(timed);
  std::erase_if(body_actions_, is_due);
  carry_bodies(time);
}

void Stage::place_piece(std::size_t piece, MovablePiece& movable, double time) {
  Placement placement{.rotation = movable.motion.rotation(time)};
  placement.position = movable.motion.position(time) - placement.apply(pivot_of(scene_.geometry[piece]));
  movable.placement = placement;
  movable.motion.forget_before(time);
  geometry_->move(movable.id, placement);
  if (simulation_) simulation_->move_obstacle(piece, placement.position, placement.rotation);
}

void Stage::apply_to_body(const TimedAction& timed) {
  const std::size_t body = timed.action.target.index;
  const SceneAction::Verb verb = timed.action.verb;
  if (verb == SceneAction::Verb::play || verb == SceneAction::Verb::stop) {
    body_is_in_world_[body] = verb == SceneAction::Verb::play;
    carried_.erase(body);
    return body_is_in_world_[body] ? simulation_->reset_body(body) : simulation_->remove_body(body);
  }
  if (!body_is_in_world_[body]) return;
  const BodyPose pose = simulation_->pose(body);
  carried_.try_emplace(body, pose.position, Vec3{}, -pose.axes[2]).first->second.add(timed);
}

void Stage::carry_bodies(double time) {
  for (auto& [body, motion] : carried_) {
    simulation_->place_body(body, motion.position(time));
    simulation_->turn_body(body, motion.rotation(time));
    motion.forget_before(time);
  }
  std::erase_if(carried_, [](const auto& entry) { return entry.second.is_still(); });
}

bool Stage::at_rest() const { return !simulation_ || (body_actions_.empty() && simulation_->at_rest()); }

bool Stage::is_open(std::size_t piece) const { return movable_.contains(piece) && movable_.at(piece).open; }

Vec3 Stage::piece_centre(std::size_t piece) const {
  const Vec3 centre = centre_of_piece(scene_.geometry[piece]);
  return movable_.contains(piece) ? movable_.at(piece).placement.apply(centre) : centre;
}

std::optional<BodyPose> Stage::body(std::size_t body) const {
  if (!body_is_in_world_[body]) return std::nullopt;
  const BodyPose pose = simulation_->pose(body);
  return pose.broken ? std::nullopt : std::optional{pose};
}

std::vector<MeshTriangle> Stage::fixed_triangles() const {
  std::vector<MeshTriangle> triangles;
  triangles.reserve(count_triangles(scene_));
  for (std::size_t piece = 0; piece < scene_.geometry.size(); ++piece)
    if (!movable_.contains(piece)) add_triangles(scene_.geometry[piece], {}, triangles);
  return triangles;
}

std::vector<MeshTriangle> Stage::moving_triangles() const {
  std::vector<MeshTriangle> triangles;
  for (const auto& [piece, movable] : movable_) add_triangles(scene_.geometry[piece], movable.placement, triangles);
  for (std::size_t index = 0; index < scene_.bodies.size(); ++index)
    if (const std::optional<BodyPose> pose = body(index))
      add_body_triangles(scene_.bodies[index].desc, *pose, triangles);
  return triangles;
}

}  // namespace knell::scene_run
