#include "knell/scene_runner.hpp"

#include <gtest/gtest.h>

#include <map>

#include "support/measure.hpp"

namespace knell {
namespace {

/// A scene, from all its keys but `format`, in an engine that logs what begins.
struct Running {
  explicit Running(const std::string& keys, RunOptions options = {})
      : scene(read(keys)), engine(engine_settings(scene)) {
    options.after_update = [this](double) {
      for (const Cue& cue : engine.began()) began.emplace(runner->start_time(cue), std::pair{cue.kind, cue.material});
    };
    runner = *SceneRunner::create(engine, scene, options);
  }

  static Scene read(const std::string& keys) {
    Result<Scene> scene = parse_scene(R"({"format": 1, )" + keys + "}", "a.scene.json");
    EXPECT_TRUE(scene) << scene.error().message;
    return *std::move(scene);
  }

  SceneRunner& at(double time) const {
    runner->skip_to(time);
    return *runner;
  }

  /// As a sound card and a game would, 10 ms at a time.
  test::Signal live(double seconds) {
    test::Signal mix(static_cast<std::size_t>(seconds * 100) * 960);
    for (std::size_t done = 0; done < mix.size(); done += 960) {
      runner->follow_clock();
      engine.render(std::span{mix}.subspan(done, 960));
    }
    return test::channel(mix, 0);
  }

  std::vector<double> times() const {
    std::vector<double> found;
    for (const auto& entry : began) found.push_back(entry.first);
    return found;
  }

  Scene scene;
  Engine engine;
  std::unique_ptr<SceneRunner> runner;
  std::multimap<double, std::pair<CueKind, std::optional<Material>>> began;
};

#define EXPECT_AT(actual, ...) EXPECT_LT(distance(actual, Vec3{__VA_ARGS__}), 1e-4)

const std::string stone_floor = R"({"box": {"min": [-20, -1, -20], "max": [20, 0, 20]}, "material": "stone"})";

TEST(SceneDoors, OneWithAHingeSwingsAboutItFromOpenAndBack) {
  Running run{R"("geometry": [{"name": "gate", "box": {"min": [4, 0, -0.1], "max": [6, 2, 0.1]},
                               "door": {"hinge": [4, 0, 0], "over": 1, "open": true}}],
                 "timeline": [{"time": 1, "close": "gate"}, {"time": 3, "open": "gate"}])"};
  const std::vector<MeshTriangle> drawn = scene_triangles(run.scene), placed = run.at(0).moving_triangles();
  for (std::size_t i = 0; i < placed.size(); ++i)
    EXPECT_LT(distance(drawn.at(i).corners[0], placed[i].corners[0]), 1e-4);
  EXPECT_AT(run.at(0.5).piece_centre(0), 4, 1, -1);
  EXPECT_AT(run.at(1.5).piece_centre(0), 4.70711F, 1, -0.70711F);
  EXPECT_AT(run.at(2.5).piece_centre(0), 5, 1, 0);
  EXPECT_AT(run.at(4.5).piece_centre(0), 4, 1, -1);
}

TEST(SceneHearers, AnAlarmAnswersWhatIsLoudEnoughAndInRangeButNoAlarm) {
  // In the open, 20 m takes 26 dB and 4 m takes 12.
  Running run{R"("sounds": {"beep": "[,0,500,,.05,.05]"},
      "emitters": [{"sound": "beep", "position": [20, 0, 0]}, {"sound": "beep", "position": [4, 0, 0], "start": 1},
                   {"name": "a", "sound": "beep", "position": [0, 0, 1], "start": null},
                   {"name": "b", "sound": "beep", "position": [0, 0, 2], "start": null}],
      "hearers": [{"position": [0, 0, 0], "alarm": {"play": "a", "above_db": -20, "range": 50}},
                  {"position": [0, 0, 0], "alarm": {"play": "b", "above_db": -20, "range": 3}}])"};
  run.at(2);
  ASSERT_EQ(run.times().size(), 3U);
  EXPECT_NEAR(run.times()[2], 1.025, 0.026);
  EXPECT_TRUE(run.runner->emitter(2).voice);
  EXPECT_FALSE(run.runner->emitter(3).voice);
}

TEST(SceneListeners, EachMovesByItsNameAndHearsLinesAndVolumes) {
  Running scene{R"x("listeners": [{"name": "ann"}, {"name": "bob", "position": [400, 0, 0]}],
    "sounds": {"hum": {"zzfx": "[,0,110,,1,0]", "loop": true}},
    "emitters": [{"sound": "hum", "along": [[-50, 0, 3], [50, 0, 3]]},
                 {"sound": "hum", "within": {"min": [410, -5, -5], "max": [430, 5, 5]}}],
    "timeline": [{"time": 0.1, "move": "bob", "by": [4, 0, 0]}])x"};
  scene.at(0.3);
  ASSERT_EQ(scene.engine.listener_count(), 2U);
  for (const std::size_t listener : {0, 1}) {
    const auto cues = scene.engine.listener_at(listener).cues();
    ASSERT_EQ(cues.size(), 1U);
    EXPECT_NEAR(cues[0].distance, listener == 0 ? 3 : 6, 1e-3);
  }
  for (const char* keys : {R"("listener": {}, "listeners": [{}])", R"("listeners": [{}, {}, {}, {}, {}])",
                           R"("emitters": [{"sound": null, "along": [[0, 0, 0]]}])",
                           R"("emitters": [{"sound": null, "position": [0, 0, 0], "along": [[0, 0, 0], [1, 0, 0]]}])"})
    EXPECT_FALSE(parse_scene(std::string{R"({"format": 1, )"} + keys + "}", "a.scene.json")) << keys;
}

TEST(SceneRunner, MovesAreEvenAndAddUp) {
  Running run{R"("timeline": [{"time": 1, "move": "listener", "by": [4, 0, 0], "over": 2},
                              {"time": 2, "move": "listener", "by": [0, 1, 0]},
                              {"time": 2.5, "move": "listener", "to": [0, 0, 0], "over": 1}])"};
  run.at(1.5);
  EXPECT_AT(run.engine.listener().position, 1, 0, 0);
  EXPECT_AT(*run.engine.listener().velocity, 2, 0, 0);
  run.at(2);
  EXPECT_AT(run.engine.listener().position, 2, 1, 0);
  EXPECT_AT(*run.engine.listener().velocity, 2, 0, 0);
  run.at(3);
  EXPECT_AT(run.engine.listener().position, 1.5, 0.5, 0);
  run.at(3.5);
  EXPECT_AT(run.engine.listener().position, 0, 0, 0);
  EXPECT_AT(*run.engine.listener().velocity, 0, 0, 0);
}

TEST(SceneRunner, TurnsTakeTheShorterWay) {
  Running run{R"("listener": {"forward": [1, 0, 1]},
                 "timeline": [{"turn": "listener", "forward": [-1, 0, 1], "over": 1},
                              {"time": 2, "turn": "listener", "forward": [0, 3, -4]}])"};
  run.at(0.5);
  EXPECT_AT(*run.engine.listener().forward, 0, 0, 1);
  run.at(2);
  EXPECT_AT(*run.engine.listener().forward, 0, 0.6F, -0.8F);
}

TEST(SceneRunner, EmittersDriftAndOrbit) {
  Running run{R"("listener": {"position": [10, 0, 0], "forward": [1, 0, 0]}, "emitters": [
      {"sound": {"zzfx": {}}, "position": [0, 0, 0], "velocity": [0, 2, 0]},
      {"sound": {"zzfx": {}}, "position": [1, 0, -2], "orbit": {"centre": [1, 0, 0], "period": 4}},
      {"sound": {"zzfx": {}}, "position": [1, 0, -3], "ride_with_listener": true}])"};
  EXPECT_AT(*run.at(1).emitter(0).position, 0, 2, 0);
  EXPECT_AT(*run.at(1).emitter(1).position, 3, 0, 0);
  EXPECT_AT(*run.at(1).emitter(2).position, 13, 0, 1);
}

TEST(SceneRunner, RepeatsUntilStoppedAndStartsAfresh) {
  Running run{R"("emitters": [{"name": "tick", "sound": {"zzfx": {}}, "start": 0.25, "every": 0.5}],
                 "timeline": [{"time": 1.5, "stop": "tick"}, {"time": 2, "play": "tick"}])"};
  run.at(2.9);
  EXPECT_EQ(run.times(), (std::vector{0.25, 0.75, 1.25, 2.0, 2.5}));
}

TEST(SceneRunner, ANameMayStandForSeveral) {
  Running run{R"("sounds": {"hum": {"zzfx": {}, "loop": true}},
                 "emitters": [{"name": "fan", "sound": "hum"}, {"name": "fan", "sound": "hum"}, {"sound": "hum"}],
                 "timeline": [{"time": 0.5, "play": "fan"}, {"time": 1, "stop": "fan"}, {"time": 2, "stop": "hum"}])"};
  for (const auto& [time, playing] : {std::pair{0.9, 3}, {1.5, 1}, {2.5, 0}}) {
    run.at(time);
    EXPECT_EQ(run.engine.stats().playing, playing) << time;
  }
}

TEST(SceneRunner, PiecesMoveTurnAndSlideOpen) {
  Running run{R"("geometry": [{"name": "slab", "box": {"min": [-2, -1, -5.5], "max": [2, 1, -4.5]}},
                              {"box": {"min": [3, -1, -1], "max": [4, 1, 1]}, "door": {"by": [0, 0, 2], "over": 1}}],
                 "timeline": [{"time": 1, "move": "slab", "to": [0, 0, -8]},
                              {"time": 2, "turn": "slab", "forward": [1, 0, 0]}])"};
  for (const auto& [time, expected] : {std::pair{0.5, 4.5}, {1.0, 7.5}, {2.0, 6.0}}) {
    run.at(time);
    const Ray ahead{{}, {0, 0, -1}, 20};
    RayHit hit;
    run.engine.geometry()->cast({&ahead, 1}, {&hit, 1});
    EXPECT_NEAR(hit.distance, expected, 1e-3) << time;
  }
  run.runner->set_open(1, true);
  EXPECT_TRUE(run.runner->is_open(1));
  EXPECT_NEAR(run.at(2.5).piece_centre(1).z, 1, 0.1);
  EXPECT_AT(run.at(3.5).piece_centre(1), 3.5, 0, 2);
  EXPECT_TRUE(run.runner->fixed_triangles().empty());
  EXPECT_EQ(plan_lines(run.runner->moving_triangles(), 0).size(), 16U);
}

TEST(SceneRunner, BodiesWaitFallAndCanBeDroppedAgain) {
  Running run{R"("geometry": [)" + stone_floor + R"(],
                 "bodies": [{"name": "crate", "box": [1, 1, 1], "position": [0, 2.5, -3], "start": 0.5}],
                 "timeline": [{"time": 3, "play": "crate"}, {"time": 3.5, "move": "crate", "to": [5, 9, 0]},
                              {"time": 4, "stop": "crate"}])"};
  EXPECT_FALSE(run.at(0.4).body(0));
  EXPECT_NEAR(run.at(1).body(0)->position.y, 2.5 - 9.81 * 0.25 / 2, 0.05);
  EXPECT_NEAR(run.at(2.9).body(0)->position.y, 0.5, 0.02);
  EXPECT_AT(run.at(3).body(0)->position, 0, 2.5, -3);
  EXPECT_AT(run.at(3.5).body(0)->position, 5, 9, 0);
  EXPECT_FALSE(run.at(4).body(0));
}

TEST(SceneRunner, AWalkerStepsOnWhatLiesUnderIt) {
  Running run{R"("geometry": [)" + stone_floor +
              R"(, {"box": {"min": [1.5, 0, -9], "max": [9, 0.02, 9]}, "material": "wood"}],
                 "listener": {"position": [0, 1.7, 0]},
                 "walkers": [{"route": [[0, 0, -2], [2, 0.02, -2], [2, 0.02, -3]], "speed": 2, "stride": 1, "start": 1}])"};
  EXPECT_NEAR(run.at(2.25).walker(0)->z, -2.5, 0.01);
  EXPECT_FALSE(run.at(4).walker(0));
  EXPECT_EQ(run.times(), (std::vector{1.0, 1.5, 2.0, 2.5}));
  EXPECT_EQ(run.began.begin()->second, std::pair(CueKind::footstep, std::optional{Material::stone}));
  EXPECT_EQ(run.began.rbegin()->second.second, Material::wood);
}

const std::string two_stations = R"(
    "emitters": [{"name": "hum", "sound": {"zzfx": {}, "loop": true}, "start": null},
                 {"name": "tick", "sound": {"zzfx": {}}, "start": null}],
    "stations": [{"name": "A", "position": [0, 0, 0], "duration": 1, "timeline": [{"time": 0.25, "play": "hum"}]},
                 {"name": "B", "position": [50, 0, 0], "duration": 1, "timeline": [{"time": 0.5, "play": "tick"}]}])";

TEST(SceneRunner, ATourVisitsEachStationAndStopsWhatItLeaves) {
  Running run{two_stations};
  EXPECT_EQ(run.runner->duration(), 2);
  EXPECT_EQ(run.at(0.9).station(), 0U);
  EXPECT_EQ(run.engine.stats().playing, 1);
  EXPECT_EQ(run.at(1.3).station(), 1U);
  EXPECT_EQ(run.engine.stats().playing, 0);
  EXPECT_AT(run.engine.listener().position, 50, 0, 0);
  EXPECT_TRUE(run.at(2).finished());
  EXPECT_EQ(run.times(), (std::vector{0.25, 1.5}));
}

TEST(SceneRunner, ATourGoesOnFromTheStationAskedFor) {
  Running run{two_stations};
  run.at(1.2).go_to_station(0);
  EXPECT_EQ(run.at(2.1).station(), 0U);
  EXPECT_FALSE(run.at(3.1).finished());
  EXPECT_TRUE(run.at(3.3).finished());
  EXPECT_EQ(run.began.size(), 3U);
}

TEST(SceneRunner, AFreeListenersStationRepeats) {
  Running run{two_stations, {.free_listener = true}};
  run.engine.set_listener({.position = {48, 0, 0}});
  run.live(3);
  EXPECT_EQ(run.runner->station(), 1U);
  EXPECT_EQ(run.began.size(), 3U);
  run.engine.set_listener({.position = {25, 0, 0}});
  run.live(2);
  EXPECT_FALSE(run.runner->station());
  EXPECT_FALSE(run.runner->finished());
  EXPECT_EQ(run.began.size(), 3U);
  EXPECT_AT(run.engine.listener().position, 25, 0, 0);
}

TEST(SceneRunner, StartsAreExactOnALiveClockToo) {
  Scene scene{.emitters = {{.sound = Sound::from_samples({1, 48000, {0.5F}}), .start = 0.2501}}};
  Running run{R"("seed": 1)"};
  run.runner = *SceneRunner::create(run.engine, scene);
  const test::Signal mix = run.live(0.6);
  EXPECT_EQ(mix.at(run.runner->first_frame() + 12005), 0.5F);
  EXPECT_TRUE(run.runner->finished());
}

TEST(SceneRunner, ASilentProbeFindsWallsWithNothingPlaying) {
  const Result<SceneProbe> found = probe_silently(Running::read(R"(
      "geometry": [{"box": {"min": [-2, -2, -2.3], "max": [2, 2, -2]}, "material": "wood"}],
      "emitters": [{"name": "radio", "sound": "gone.ogg", "position": [0, 0, -5]}, {"sound": null}])"));
  ASSERT_EQ(found->emitters.size(), 2U);
  EXPECT_NEAR(found->emitters[0].propagation.transmission, 0.35, 0.01);
  EXPECT_FALSE(found->emitters[1].position);
}

TEST(SceneRunner, PlaysAndReleasesOnAnotherEmittersBar) {
  Running running{R"("duration": 5, "sounds": {"tick": "[,0,900,,,.01]"},
    "emitters": [{"name": "calm", "sound": {"zzfx": {"sustain": 5, "randomness": 0}, "bpm": 150}, "start": 0.25},
                 {"name": "gun", "sound": {"layers": ["[,0,900,,,.01]", {"zzfx": {}, "on_release": true}]},
                  "every": 0.7, "start": null}],
    "timeline": [{"time": 0.5, "play": "gun", "at_next": "bar", "of": "calm"},
                 {"time": 2, "release": "gun", "at_next": "bar", "of": "calm"}])"};
  running.at(5);
  EXPECT_EQ(running.times(), (std::vector{0.25, 1.85, 2.55, 3.25, 3.45}));
}

TEST(SceneRunner, SetsParametersForOneEmitterOrForAll) {
  Running running{R"("duration": 5, "sounds": {"hum": {"zzfx": {}, "loop": true}},
    "emitters": [{"name": "car", "sound": "hum", "parameters": {"rpm": 1000}}, {"name": "van", "sound": "hum"}],
    "timeline": [{"time": 0, "set": "rpm", "to": 50}, {"time": 1, "set": "rpm", "to": 3000, "over": 2, "on": "car"},
                 {"time": 1.5, "play": "car"}])"};
  const auto rpm = [&](std::size_t emitter, double time) {
    return running.engine.parameter(running.at(time).emitter(emitter).voice, "rpm");
  };
  EXPECT_EQ(rpm(0, 0.5), 1000);
  EXPECT_NEAR(rpm(0, 2), 2000, 5);
  EXPECT_EQ(rpm(1, 2), 50);
}

TEST(SceneRunner, StartsInAPauseKeepTheirSpacing) {
  Running running{R"("duration": 5, "sounds": {"tick": "[,0,900,,,.01]"},
    "emitters": [{"sound": "tick", "start": 0.41}, {"sound": "tick", "start": 0.6}, {"sound": "tick", "start": 0.7},
                 {"sound": "tick", "start": 1.61}],
    "timeline": [{"time": 0.4, "pause": "master"}, {"time": 1.6, "resume": "Master"}])"};
  EXPECT_EQ(running.at(1).probe().emitters[1].why, "paused with its category, master");
  running.at(3);
  const std::vector expected{1.61, 1.61, 1.8, 1.9}, found = running.times();
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) EXPECT_NEAR(found[i], expected[i], 0.003);
}

}  // namespace
}  // namespace knell
