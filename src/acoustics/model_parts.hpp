#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "acoustics/acoustic_model.hpp"
#include "acoustics/arrival_glide.hpp"
#include "acoustics/hearing.hpp"
#include "acoustics/room_survey.hpp"
#include "acoustics/tracer.hpp"

namespace knell {

struct AcousticModel::Parts {
  /// The game thread's side of one sound.
  struct Sound {
    float age = 0;  ///< Seconds.
    std::uint64_t last_update = 0;
    bool is_news_to_tracer = false;
    std::uint8_t listener = 0;
    acoustics::Finding finding{};
    acoustics::ArrivalGlide glide{};
  };
  /// The game thread's side of one listener.
  struct Surroundings {
    AcousticListener listener{};
    acoustics::Frame frame{};  ///< That `layout` is in.
    acoustics::RoomFigures room{};
    acoustics::Layout layout{};
    acoustics::Reverberation reverberation{};  ///< Of a sound close by.
    float indoors = 0;
    bool has_jumped = false;  ///< In this update, so nothing should glide.
  };

  Parts(std::size_t capacity, std::uint64_t seed, const Space& game_space, const MaterialTable& materials);

  void greet(std::span<const AcousticSource> sources);
  void trade_with_tracer(std::span<const AcousticSource> sources);
  void copy_from_tracer(std::size_t listener);
  void check_newcomers_alone(std::span<const AcousticSource> sources);
  void spend_budget();
  void glide_reverbs(float seconds);
  void glide_reflections(std::span<const AcousticSource> sources, std::span<Arrival> arrivals, float share);
  void glide_sends(const AcousticSource& source, Arrival& arrival, float share);
  bool is_open_field() const { return !geometry && !has_wall_query; }
  float reverb_gain() const { return settings.reverb ? settings.reverb_scale : 0; }
  /// Call it with the mutex held.
  void start_tracing();

  // The game's thread alone.
  Space space;
  AcousticSettings settings;
  std::shared_ptr<const Geometry> geometry;
  bool job_mode = false;
  bool has_wall_query = false;
  bool is_unhurried = false;
  std::uint64_t update = 1;
  float untraced_seconds = 0;
  Vec3 unheeded_shift{};
  std::array<Surroundings, max_acoustic_listeners> around{};
  std::size_t listener_count = 1;
  std::vector<Sound> sounds;  ///< By source index. Reserved whole, and touched only as far as it is used.
  std::vector<std::uint8_t> is_new;
  std::optional<Room> room_by_hand;
  std::array<RoomReverb, max_reverbs> reverb_targets{};
  std::array<std::uint32_t, max_reverbs> reverb_serials{};
  acoustics::FixedList<acoustics::Reflected, max_reflected_sounds> reflected;
  std::array<std::optional<std::uint32_t>, max_reflected_sounds> reflection_owners{};
  RoomMix mix;
  acoustics::RoomSurvey survey;
  RayStats ray_stats;
  std::uint64_t rays_this_update = 0;

  acoustics::Hearers hearers;  ///< Any thread.

  // Whoever holds the mutex. Only the game's thread changes the tracer's geometry, surfaces and query, so it may read
  // those at any time.
  std::mutex mutex;
  acoustics::Tracer tracer;
  bool is_tracing = false;  ///< The tracer has a level.
  bool has_budget = false;  ///< One for each update, however often the job is run.
};

}  // namespace knell
