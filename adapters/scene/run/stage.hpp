#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "knell/engine.hpp"
#include "knell/scene.hpp"
#include "motion.hpp"

namespace knell::scene_run {

/// The scene's geometry and bodies: what sound meets, and what falls.
class Stage {
 public:
  Stage(Engine& engine, const Scene& scene) : engine_(engine), scene_(scene) {}
  ~Stage();
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  Status build();
  /// Takes an action on a piece or a body, a little ahead of its time.
  void add(const TimedAction& timed);
  /// Makes at `now` each jump of a piece that is due by `until`.
  void jump_early(double now, double until);
  void update(double time, double seconds);
  /// True if no body will make another sound unless it is told to.
  bool at_rest() const;

  bool is_open(std::size_t piece) const;
  Vec3 piece_centre(std::size_t piece) const;
  std::optional<BodyPose> body(std::size_t body) const;
  std::vector<MeshTriangle> fixed_triangles() const;
  std::vector<MeshTriangle> moving_triangles() const;

 private:
  struct MovablePiece {
    Motion motion;  ///< Of its hinge, or else its centre.
    PieceId id{};
    Placement placement{};
    bool open = false;
  };

  void find_movable_pieces();
  Status build_geometry();
  Status build_simulation();
  void place_piece(std::size_t piece, MovablePiece& movable, double time);
  void apply_to_body(const TimedAction& timed);
  void carry_bodies(double time);

  Engine& engine_;
  const Scene& scene_;
  std::shared_ptr<MeshGeometry> geometry_;
  std::unique_ptr<Simulation> simulation_;  ///< Null if there are no bodies. Its numbers are the scene's own.
  std::map<std::size_t, MovablePiece> movable_;
  std::vector<bool> body_is_in_world_;
  std::vector<TimedAction> body_actions_;  ///< Not yet due.
  std::map<std::size_t, Motion> carried_;  ///< Bodies that the timeline is moving.
};

}  // namespace knell::scene_run
