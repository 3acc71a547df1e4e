// What the C API adds to a frame: the same work through C++ and through C, in turn.
#include <cmath>
#include <cstdio>
#include <vector>

#include "knell/engine.hpp"
#include "knell/knell.h"
#include "knell/physics.hpp"
#include "support/timing.hpp"

namespace {

constexpr const char* hum = "zzfx(...[,,220,,1])";
constexpr std::size_t frames_per_update = 800;

knell::Vec3 place(std::size_t voice, int frame) {
  const float angle = static_cast<float>(voice) + 0.01F * static_cast<float>(frame);
  return {9 * std::cos(angle), 0, 9 * std::sin(angle)};
}

class ThroughCpp {
 public:
  explicit ThroughCpp(std::size_t count) {
    const auto sound = knell::Sound::zzfx(hum);
    for (std::size_t i = 0; i < count; ++i)
      voices_.push_back(engine_.play(sound, {.position = place(i, 0), .loop = true}));
  }

  void frame(int number, std::span<float> mix) {
    for (std::size_t i = 0; i < voices_.size(); ++i) {
      const knell::Vec3 point = place(i, number);
      engine_.set_position(voices_[i], point);
      engine_.physics().report(knell::Contact{.a = {.id = i + 1, .mass = 1}, .point = point, .normal = {0, 1, 0}});
    }
    engine_.update(1.0 / 60);
    engine_.render(mix, 2);
  }

 private:
  knell::Engine engine_;
  std::vector<knell::Voice> voices_;
};

class ThroughC {
 public:
  explicit ThroughC(std::size_t count) : voices_(count) {
    knell_sound* sound = nullptr;
    knell_engine_create(nullptr, &engine_);
    knell_sound_from_zzfx(hum, nullptr, &sound);
    knell_play_options options;
    knell_play_options_init(&options, sizeof options);
    options.loop = 1;
    for (std::size_t i = 0; i < count; ++i) {
      options.position = c_place(i, 0);
      knell_play(engine_, sound, &options, &voices_[i]);
    }
    knell_sound_destroy(sound);
  }
  ~ThroughC() { knell_engine_destroy(engine_); }
  ThroughC(const ThroughC&) = delete;
  ThroughC& operator=(const ThroughC&) = delete;

  void frame(int number, std::span<float> mix) {
    for (std::size_t i = 0; i < voices_.size(); ++i) {
      knell_contact contact;
      knell_contact_init(&contact, sizeof contact);
      contact.a.id = i + 1;
      contact.a.mass = 1;
      contact.point = c_place(i, number);
      contact.normal.y = 1;
      knell_voice_set_position(engine_, voices_[i], contact.point);
      knell_report_contact(engine_, &contact);
    }
    knell_update(engine_, 1.0 / 60);
    knell_render(engine_, mix.data(), frames_per_update, 2);
  }

 private:
  static knell_vec3 c_place(std::size_t voice, int frame) {
    const knell::Vec3 point = place(voice, frame);
    return {point.x, point.y, point.z};
  }

  knell_engine* engine_ = nullptr;
  std::vector<knell_voice> voices_;
};

}  // namespace

int main() {
  using knell::bench::cpu_seconds, knell::bench::median;
  std::puts("emitters   C++ (us)     C (us)   C / C++");
  for (const std::size_t count : {25, 256, 2560}) {
    ThroughCpp cpp{count};
    ThroughC c{count};
    std::vector<float> cpp_mix(2 * frames_per_update), c_mix(cpp_mix);
    std::vector<double> cpp_times, c_times;
    for (int frame = 0; frame < 600; ++frame) {
      cpp_times.push_back(cpu_seconds([&] { cpp.frame(frame, cpp_mix); }));
      c_times.push_back(cpu_seconds([&] { c.frame(frame, c_mix); }));
      if (c_mix != cpp_mix) {
        std::puts("the two mixes differ");
        return 1;
      }
    }
    std::printf("%8zu %10.1f %10.1f %9.2f\n", count, median(cpp_times) * 1e6, median(c_times) * 1e6,
                median(c_times) / median(cpp_times));
  }
}
