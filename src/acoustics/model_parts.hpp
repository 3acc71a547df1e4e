#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "acoustics/acoustic_model.hpp"
#include "acoustics/arrival_glide.hpp"
#include "acoustics/room_glide.hpp"
#include "acoustics/room_survey.hpp"
#include "acoustics/tracer.hpp"

namespace knell {

struct AcousticModel::Parts {
  /// The game thread's side of one sound.
  struct Heard {
    std::uint64_t last_update = 0;
    bool is_news_to_tracer = false;
    acoustics::Finding finding{};
    acoustics::ArrivalGlide glide{};
  };

  Parts(std::size_t capacity, std::uint64_t seed, const Space& game_space, const MaterialTable& materials);

  void greet(std::span<const AcousticSource> sources);
  void trade_with_tracer(std::span<const AcousticSource> sources);
  void check_newcomers_alone(std::span<const AcousticSource> sources);
  void spend_budget();
  void glide_rooms(float seconds, std::span<const AcousticSource> sources, std::span<const Arrival> arrivals);
  bool is_open_field() const { return !geometry && !has_wall_query; }
  RoomTail scaled(RoomTail tail) const;

  // The game's thread alone.
  Space space;
  AcousticSettings settings;
  AcousticListener listener;
  std::shared_ptr<const Geometry> geometry;
  bool job_mode = false;
  bool has_wall_query = false;
  bool is_unhurried = false;
  bool has_settled = false;  ///< In this update, so nothing should glide.
  std::uint64_t update = 1;
  float untraced_seconds = 0;
  std::vector<Heard> heard;  ///< By source index. Reserved whole, and touched only as far as it is used.
  std::vector<std::uint8_t> is_new;
  std::optional<Room> room_by_hand;
  acoustics::RoomFigures room;
  acoustics::Layout layout;
  std::array<RoomTail, max_other_rooms> other_tails{};
  acoustics::RoomGlide room_glide;
  RoomMix mix;
  std::array<AcousticListener, max_acoustic_listeners> listeners{};
  acoustics::RoomSurvey survey;
  RayStats ray_stats;
  std::uint64_t rays_beside_jobs = 0;

  // Whoever holds the mutex. Only the game's thread changes the context's geometry, surfaces and query, so it may read
  // those at any time.
  std::mutex mutex;
  acoustics::Tracer tracer;
  RayStats budgeted;
  bool has_budget = false;  ///< One for each update, however often the job is run.
};

}  // namespace knell
