#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <span>

#include "acoustics/finding.hpp"

namespace knell::acoustics {

/// Answers a game's questions, on any thread. It learns the level for itself, round the places that it is asked about,
/// so that asking never changes what is rendered. Points are in the world, in knell's own space.
class Hearers {
 public:
  Hearers(std::uint64_t seed, const Space& space, const MaterialTable& materials);
  ~Hearers();
  Hearers(const Hearers&) = delete;
  Hearers& operator=(const Hearers&) = delete;

  void set_geometry(std::shared_ptr<const Geometry> geometry);
  void set_materials(const MaterialTable& materials);
  void set_settings(const AcousticSettings& settings);
  void set_wall_query(WallQuery query);
  void shift_origin(Vec3 offset);
  /// Never waits.
  void note_update() { ++updates_; }

  /// `noise` and `hearers` are in the game's space, and so are the answers.
  void heard_by(const Noise& noise, std::span<const Hearer> hearers, std::span<NoiseHeard> answers);
  /// The first arrival alone.
  Finding first_arrival(const AcousticListener& listener, const AcousticSource& source);

 private:
  struct Knowledge;

  Knowledge& catch_up(Vec3 origin, BodyId body);
  void learn_round(std::span<const Vec3> places, std::size_t spokes);
  void watch_round(Vec3 place);
  void spread_from(Vec3 origin, BodyId body);
  NoiseHeard answer(Vec3 origin, const Hearer& hearer);

  std::mutex mutex_;
  std::uint64_t seed_;
  Space space_;
  Surfaces surfaces_;
  AcousticSettings settings_;
  WallQuery wall_query_;
  std::shared_ptr<const Geometry> geometry_;
  std::unique_ptr<Knowledge> knowledge_;  ///< Made at the first question.
  std::atomic<std::uint32_t> updates_ = 0;
};

}  // namespace knell::acoustics
