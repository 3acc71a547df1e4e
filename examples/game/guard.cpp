#include "guard.hpp"

knell::NoiseHeard Guard::listen_to(const knell::Noise& noise) const {
  const knell::Hearer hearer{ears_};
  knell::NoiseHeard heard;
  acoustics_.heard_by(noise, {&hearer, 1}, {&heard, 1});
  return heard;
}

void Guard::hear(const knell::Noise& noise) {
  constexpr float faintest_db = -40;
  if (listen_to(noise).gain_db < faintest_db) return;
  goal_ = {noise.position.x, post.y, -1};
  looking_for_ = 4;
}

void Guard::advance(float seconds) {
  constexpr float metres_a_second = 2;
  if (!goal_) return;
  const knell::NoiseHeard heard = listen_to({*goal_});
  if (heard.distance > 0.6F) {
    ears_ += knell::normalized({heard.direction.x, 0, heard.direction.z}) * (metres_a_second * seconds);
  } else if (goal_ == post) {
    goal_.reset();
  } else if (looking_for_ -= seconds; looking_for_ < 0) {
    goal_ = post;
  }
}
