#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "knell/scene.hpp"

namespace knell::scene_run {

/// Decides what happens when: the timeline and the stations.
class Director {
 public:
  /// On a tour the stations follow one another and place the listener. Otherwise each repeats until it is left.
  Director(const Scene& scene, bool touring);

  /// The next action that is due before `horizon`, if any. They come in order of time.
  std::optional<SceneAction> next(double horizon);
  /// Takes out, in order, the plays that would fall within a pause and that `is_held`, but for those on a beat.
  std::vector<SceneAction> take_plays_in(const SceneAction& pause,
                                         const std::function<bool(std::size_t emitter)>& is_held);
  /// Leaves the current station at `time`, for another or for none.
  void go_to(std::optional<std::size_t> station, double time);
  /// The station that is current at this time, which must not go back.
  std::optional<std::size_t> station_at(double time);
  /// The last that was asked for or reached, even if its time has not come.
  std::optional<std::size_t> latest_station() const { return latest_; }
  /// Whether an action that could make a sound is still to come.
  bool has_more_to_play() const { return audible_ > 0; }

 private:
  struct Entry {
    SceneAction action;
    std::uint64_t visit = 0;  ///< A station's action holds only during the visit that it was made for.
  };
  struct Arrival {
    double time;
    std::optional<std::size_t> station;
  };

  void put(const Entry& entry);
  bool is_audible(const SceneAction& action) const;
  void arrive(Arrival arrival);
  void leave(double time);

  const Scene& scene_;
  bool touring_;
  std::multimap<double, Entry> agenda_;  ///< Equal times keep their order.
  std::size_t audible_ = 0;
  std::uint64_t visit_ = 0;
  std::optional<Arrival> next_arrival_;
  std::deque<Arrival> arrivals_;  ///< Made, but not yet current.
  std::optional<std::size_t> visited_, latest_, current_;
};

}  // namespace knell::scene_run
