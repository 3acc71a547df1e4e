#include "director.hpp"

#include <algorithm>
#include <utility>

#include "../opening_actions.hpp"

namespace knell::scene_run {

Director::Director(const Scene& scene, bool touring) : scene_(scene), touring_(touring) {
  for (const SceneAction& action : opening_actions(scene)) put({action});
  if (touring && !scene.stations.empty()) go_to(0, 0);
}

std::optional<SceneAction> Director::next(double horizon) {
  while (true) {
    const double first = agenda_.empty() ? horizon : std::min(agenda_.begin()->first, horizon);
    if (next_arrival_ && next_arrival_->time <= first && next_arrival_->time < horizon) {
      arrive(*std::exchange(next_arrival_, std::nullopt));
      continue;
    }
    if (first >= horizon) return std::nullopt;
    const Entry entry = agenda_.extract(agenda_.begin()).mapped();
    if (is_audible(entry.action)) --audible_;
    if (entry.visit == 0 || entry.visit == visit_) return entry.action;
  }
}

std::vector<SceneAction> Director::take_plays_in(const SceneAction& pause,
                                                 const std::function<bool(std::size_t)>& is_held) {
  std::vector<SceneAction> plays;
  for (auto entry = agenda_.begin(); entry != agenda_.end();) {
    const auto& [action, visit] = entry->second;
    if (action.verb == SceneAction::Verb::resume && action.target == pause.target && action.category == pause.category)
      break;
    if (action.verb == SceneAction::Verb::play && action.target.kind == SceneTarget::Kind::emitter && !action.at_next &&
        (visit == 0 || visit == visit_) && is_held(action.target.index)) {
      plays.push_back(action);
      --audible_;
      entry = agenda_.erase(entry);
    } else {
      ++entry;
    }
  }
  return plays;
}

void Director::go_to(std::optional<std::size_t> station, double time) {
  next_arrival_ = {time, station};
  latest_ = station;
}

std::optional<std::size_t> Director::station_at(double time) {
  constexpr double rounding = 1e-4;  // Updates fall on whole frames.
  for (; !arrivals_.empty() && arrivals_.front().time <= time + rounding; arrivals_.pop_front())
    current_ = arrivals_.front().station;
  return current_;
}

void Director::put(const Entry& entry) {
  agenda_.emplace(entry.action.time, entry);
  if (is_audible(entry.action)) ++audible_;
}

bool Director::is_audible(const SceneAction& action) const {
  const bool may_knock_bodies = action.target.kind == SceneTarget::Kind::piece && !scene_.bodies.empty();
  return action.verb == SceneAction::Verb::play || action.verb == SceneAction::Verb::ping ||
         action.target.kind == SceneTarget::Kind::body || may_knock_bodies;
}

void Director::arrive(Arrival arrival) {
  leave(arrival.time);
  arrivals_.push_back(arrival);
  visited_ = latest_ = arrival.station;
  if (!arrival.station) return;
  const SceneStation& station = scene_.stations[*arrival.station];
  if (touring_) {
    put({{.time = arrival.time, .verb = SceneAction::Verb::move_to, .vector = station.position}});
    put({{.time = arrival.time, .verb = SceneAction::Verb::turn, .vector = station.forward}});
  }
  for (SceneAction action : station.timeline) {
    // Off the tour, doors are the listener's to open.
    if (!touring_ && (action.verb == SceneAction::Verb::open || action.verb == SceneAction::Verb::close)) continue;
    action.time += arrival.time;
    put({action, visit_});
  }
  const std::size_t following = *arrival.station + (touring_ ? 1 : 0);
  if (following < scene_.stations.size()) next_arrival_ = {arrival.time + station.duration, following};
}

void Director::leave(double time) {
  ++visit_;
  if (!visited_) return;
  for (const SceneAction& action : scene_.stations[*visited_].timeline)
    if (action.verb == SceneAction::Verb::play) put({{time, SceneAction::Verb::stop, action.target}});
}

}  // namespace knell::scene_run
