#include "endurance/busy_game.hpp"

#include "knell/mix.hpp"
#include "knell/physics.hpp"

namespace knell::bench {
namespace {

Sound faint(std::string_view line, SoundSettings settings = {}) {
  settings.volume_db = -20;
  return Sound::zzfx(line).with(std::move(settings));
}

Mix game_mix(float depth_db) {
  return {
      .ceiling_db = -1.0F,
      .categories = {{Category::music, {.duck = {{.by = Category::effects, .depth_db = depth_db}}}},
                     {Category::ambience, {.low_pass = Curve{"danger", {{0, 20000}, {1, 600}}}, .delay = BusDelay{}}},
                     {Category{"effects/car"},
                      {.high_pass = 40, .drive = 2, .eq = {{.gain_db = 4}}, .compressor = BusCompressor{}}}}};
}

}  // namespace

BusyGame::BusyGame(Engine& engine, const test::House& house)
    : engine_(engine), house_(house), meter_(std::make_shared<LoudnessMeter>(engine.rate())) {
  const Sound crack = Sound::variations({faint("[,,1900,,,.06,4]"), faint("[,,2300,,,.05,4]")});
  gun_ = Sound::layers({crack.with({.curves = {.blend = {{Parameter::distance, {{2, 1}, {20, 0}}}}}}),
                        faint("[,,110,,,.07]", {.curves = {.blend = {{Parameter::indoors, {{0, 0}, {1, 1}}}}}}),
                        faint("[,,400,,,.9,4]", {.on_release = true})},
                       {.repeat = Interval{0.08}, .scatter = 0.2F, .travels = true});
  car_ = faint("[,0,100,,1,0,2]", {.loop = true,
                                   .category = Category{"effects/car"},
                                   .loop_crossfade = 0.1,
                                   .curves = {.pitch = {{"rpm", {{0, 0.5F}, {1, 2}}}}}});
  music_ = Sound::layers(
      {faint("[,0,220,,2,0]"), faint("[,0,330,,2,0]", {.curves = {.blend = {{"danger", {{0, 0}, {1, 1}}}}}})},
      {.loop = true, .category = Category::music, .bpm = 120, .markers = {{1, "", "A line"}}});
  noise_ = faint("[.3,0,900,,2,0,4]", {.loop = true, .category = Category::ambience});
  for (const Sound* sound : {&gun_, &car_, &music_, &noise_}) static_cast<void>(engine.preload(*sound));
  for (Hearer& guard : guards_) guard.position = house.random_point(random_);
  engine.add_tap(meter_);
}

void BusyGame::begin() {
  rest();
  static_cast<void>(engine_.set_mix(game_mix(random_.uniform(3, 12))));
  const std::array<Vec3, 2> river{{{-40, 0, -70}, {-40, 0, 70}}};
  river_ = engine_.play(noise_, {.along = river});
  rain_ = engine_.play(noise_, {.within = Volume{{-60, 0, -60}, {60, 30, 60}}});
  driven_ = engine_.play(car_, {.position = house_.random_point(random_)});
  playing_ = engine_.play(music_);
}

void BusyGame::rest() {
  for (const Voice voice : {burst_, driven_, playing_, rain_, river_}) engine_.stop(voice, 0.2F);
  engine_.set_listener_count(1);
}

void BusyGame::make_noise() {
  const Vec3 place = house_.random_point(random_);
  const Shape shape = Shape::box({random_.uniform(0.1F, 1), random_.uniform(0.01F, 0.5F), 0.4F});
  if (random_.chance(0.2F))
    engine_.physics().report(Break{{.material = Material::glass, .shape = shape}, place});
  else
    engine_.impact({.position = place, .a = static_cast<Material>(random_.below(8)), .speed = 1, .shape = shape});
  engine_.physics().footstep({.position = {place.x, 0, place.z}, .walker = {.shoe = Shoe::hard}});
  std::array<NoiseHeard, 50> heard;
  engine_.acoustics().heard_by({place}, guards_, heard);
}

void BusyGame::frame() {
  const int frame = frame_++ % 600;
  const When bar{Boundary::bar, playing_};
  if (frame == 0) begin();
  if (frame % 30 == 15) make_noise();
  engine_.set_parameter(driven_, "rpm", static_cast<float>(frame % 180) / 180);
  if (frame % 120 == 20) burst_ = engine_.play(gun_, {.position = house_.random_point(random_)});
  if (frame % 120 == 60) engine_.release(burst_, {Boundary::beat, playing_});
  if (frame % 240 == 30) engine_.set_parameter("danger", frame == 30 ? 1 : 0, 0.3F, bar);
  if (frame == 100)
    for (std::size_t i = 1; i < max_listeners; ++i) engine_.listener_at(i).set({house_.point_in(2 * i, random_, 1.7F)});
  if (frame == 200) {
    engine_.stop(playing_, 0.5F, bar);
    playing_ = engine_.play(music_, {.fade_in = 0.5F, .when = bar});
  }
  if (frame == 300) engine_.set_listener_count(1);
  if (frame == 330) engine_.pause(Category::music);
  if (frame == 340) {
    const Result<Voice> restored = engine_.restore(music_, engine_.save(playing_));
    engine_.stop(playing_);
    if (restored) playing_ = *restored;
  }
  if (frame == 350) engine_.resume(Category::music);
  if (frame == 400)
    for (const float way : {1.0F, -1.0F}) engine_.shift_origin({1024 * way, 0, 0});
  if (frame == 500) static_cast<void>(engine_.inspect(driven_));
}

}  // namespace knell::bench
