#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "knell/ping.hpp"
#include "program.hpp"

namespace knell::test {
namespace {

std::string example(const std::string& name) { return KNELL_SOURCE_DIR "/examples/" + name + ".scene.json"; }

/// An example as two ears hear it. Times count from `origin`.
struct Heard {
  explicit Heard(const Program& program, const std::string& name) {
    const Ran ran = program.run({"render", example(name), "-o", "mix.wav", "--float", "--report", "report.json"});
    EXPECT_EQ(ran.status, 0) << ran.err;
    log = ran.err;
    const Signal both = program.read_audio("mix.wav").interleaved;
    left = channel(both, 0);
    right = channel(both, 1);
    const Printed report = program.read_json("report.json"), listed = report["events"];
    lufs = report["loudness"]["lufs"].number();
    for (const Json& event : std::get<Json::Array>(listed.json.value)) events.push_back({event});
    EXPECT_TRUE(all_finite(both));
    EXPECT_LT(peak(both), 0.9) << "over -1 dB";
  }

  SignalView ear(const Signal& side, double from, double to) const { return between(side, origin + from, origin + to); }
  SignalView louder_ear(double from, double to) const { return ear(rightness(from, to) > 0 ? right : left, from, to); }
  double level(double from, double to) const {
    return db(std::hypot(rms(ear(left, from, to)), rms(ear(right, from, to))));
  }
  /// The head casts little shadow below 1 kHz.
  double rightness(double from, double to) const {
    return band_energy_db(ear(right, from, to), 1000, 12000) - band_energy_db(ear(left, from, to), 1000, 12000);
  }
  double band(double from, double to, double low_hz, double high_hz) const {
    return band_energy_db(louder_ear(from, to), low_hz, high_hz);
  }
  double brightness(double from, double to) const { return band(from, to, 2000, 12000) - band(from, to, 100, 1000); }
  double ring(double from, double to) const { return decay_time(octave_band(ear(left, from, to), 1000)); }

  /// When each material first made a sound of this kind, within the seconds given.
  std::map<std::string, double> first_times(const std::string& kind, double seconds) const {
    std::map<std::string, double> times;
    for (const Printed& event : events) {
      const double time = event["time"].number() - origin;
      if (time >= 0 && time < seconds && event["kind"].text() == kind) times.emplace(event["material"].text(), time);
    }
    return times;
  }

  Signal left, right;
  std::vector<Printed> events;
  std::string log;
  double lufs = 0, origin = 0;
};

void expect_a_car_to_pass(const Heard& tour) {
  // At 4,200 rpm it fires 140 times a second. It drives at 20 m/s, and passes 9 m away at 4.05 s.
  const auto firing_hz = [&](double time) {
    const double ahead = 20 * (4.05 - time), closing = 20 * ahead / std::hypot(ahead, 9);
    return 140 * 343 / (343 - closing);
  };
  for (const double time : {3.0, 5.0})
    EXPECT_NEAR(dominant_hz(tour.louder_ear(time - 0.1, time + 0.1)), firing_hz(time), 2) << time;
  EXPECT_LT(dominant_hz(tour.louder_ear(1.45, 1.55)), 0.7 * dominant_hz(tour.louder_ear(1.15, 1.25)));
  EXPECT_LT(tour.rightness(3, 3.5), -6);
  EXPECT_GT(tour.rightness(4.5, 5), 6);
  // It is as far away in both, but behind the barn in the second.
  EXPECT_LT(tour.band(6.5, 7, 2000, 12000), tour.band(1.1, 1.6, 2000, 12000) - 15);
}

void expect_a_door_to_swing(const Heard& tour) {
  const double shut = 0.5, open = 4.5;  // The same bars of the tune.
  EXPECT_NEAR(tour.rightness(shut, shut + 2), 0, 2);
  EXPECT_GT(tour.rightness(open, open + 2), 3);
  EXPECT_GT(tour.level(open, open + 2), tour.level(shut, shut + 2) + 6);
  EXPECT_GT(tour.brightness(open, open + 2), tour.brightness(shut, shut + 2) + 6);
  EXPECT_NEAR(tour.level(10.5, 11), tour.level(2.5, 3), 2) << "shut again";
}

void expect_a_crash_of_glass(const Heard& tour) {
  const std::map<std::string, double> landings = tour.first_times("impact", 5);
  for (const auto& [material, dropped] : {std::pair{"wood", 0.2}, {"metal", 1.2}, {"plastic", 2.4}}) {
    const double due = dropped + std::sqrt(2 * 1.5 / 9.81);
    EXPECT_NEAR(landings.at(material), due, 0.04) << material;
    EXPECT_GT(tour.level(due - 0.04, due + 0.08), tour.level(due - 0.16, due - 0.04) + 6) << material;
  }
  EXPECT_GT(tour.level(4.5, 5), -45);
  EXPECT_LT(tour.rightness(3.6, 4), tour.rightness(5.2, 5.6) - 2);
  const double shattered = tour.first_times("break", 9).at("glass");
  EXPECT_GT(tour.level(shattered, shattered + 0.5), tour.level(shattered - 0.3, shattered) + 20);
  EXPECT_GT(tour.brightness(shattered, shattered + 0.5), tour.brightness(4.5, 5) + 10);
}

void expect_a_lift_to_rise(const Heard& tour) {
  const auto hammer = [&](double time) { return tour.band(time, time + 1, 4350, 4450); };
  const auto bass = [&](double time) { return tour.band(time, time + 1, 80, 135); };
  EXPECT_LT(hammer(4.5), hammer(0) - 20) << "between the floors";
  EXPECT_GT(bass(8), bass(0) + 8) << "the same bar of the tune";
  const auto hum = [&](double time) { return tour.band(time, time + 0.5, 146, 154); };
  for (const double time : {3.0, 4.5, 5.5}) EXPECT_NEAR(hum(time), hum(2.4), 4) << time;
}

void expect_a_guard_to_hear(const Heard& tour) {
  const auto is_whistle = [](const Printed& event) { return event["caption"].text() == "The guard whistles"; };
  const auto whistle = std::ranges::find_if(tour.events, is_whistle);
  ASSERT_NE(whistle, tour.events.end());
  // The steps round the corner at 4.5 s, and reach his door at 6.5 s.
  const double time = (*whistle)["time"].number() - tour.origin;
  EXPECT_GT(time, 4.4);
  EXPECT_LT(time, 6.6);
  EXPECT_NEAR(dominant_hz(tour.louder_ear(time + 0.1, time + 0.9)), 2700, 100);
}

void expect_a_gun_near_and_far(const Heard& tour) {
  EXPECT_GT(tour.brightness(0.5, 1.1), tour.brightness(3, 4) + 30);
  EXPECT_LT(tour.rightness(0.5, 1.1), -3);
  EXPECT_GT(tour.level(3, 4), -30);
  EXPECT_LT(tour.level(2.3, 2.9), -70);
}

void expect_a_hall_to_ring(const Heard& tour) {
  EXPECT_NEAR(tour.ring(2, 7), 4.5, 1);
  EXPECT_GT(tour.level(2.3, 2.9), -50);
}

void expect_six_grounds(const Heard& tour) {
  const std::map<std::string, double> first_steps = tour.first_times("footstep", 9);
  std::map<std::string, double> tails;
  double time = 0;
  for (const char* ground : {"stone", "wood", "metal", "gravel", "snow", "carpet"}) {
    EXPECT_NEAR(first_steps.at(ground), time, 0.02) << ground;
    EXPECT_GT(tour.level(time + 0.5, time + 0.7), -65) << ground;
    tails[ground] = tour.level(time + 0.65, time + 0.8) - tour.level(time + 0.5, time + 0.7);
    time += 1.5;
  }
  EXPECT_GT(tails["metal"], tails["stone"] + 10);
  EXPECT_GT(tour.brightness(4.5, 6), tour.brightness(7.5, 9) + 10);
  EXPECT_LT(tour.rightness(0, 1.5), -3);
  EXPECT_GT(tour.rightness(6, 7.5), 3);
}

void expect_a_tick_round_and_over(const Heard& tour) {
  const auto colour = [&](double time) {
    return tour.band(time, time + 0.1, 7000, 9000) - tour.band(time, time + 0.1, 2000, 5000);
  };
  EXPECT_GT(tour.rightness(2, 2.1), 8);
  EXPECT_LT(tour.rightness(4, 4.1), -8);
  for (const double time : {1.0, 3.0, 5.0, 6.0}) EXPECT_NEAR(tour.rightness(time, time + 0.1), 0, 3) << time;
  // The outer ear cuts a notch near 8 kHz for a sound ahead, and none for one overhead.
  EXPECT_GT(colour(6), colour(5) + 4);
}

void expect_pings(const Heard& tour) {
  const auto ping = [&](int eighth) { return tour.louder_ear(0.5 + 0.2 * eighth, 0.68 + 0.2 * eighth); };
  EXPECT_NEAR(dominant_hz(ping(0)), ping_hz(8), 15);
  EXPECT_NEAR(dominant_hz(ping(6)), ping_hz(1), 15);
  EXPECT_LT(fit_tone(ping(2), dominant_hz(ping(2))).sinad_db, -6);
  EXPECT_GT(tour.rightness(0.9, 1.08), 3);
  EXPECT_LT(tour.rightness(1.7, 1.88), -3);
}

TEST_F(Cli, EachStationOfTheTourSoundsAsItClaims) {
  const std::array claims{expect_a_car_to_pass,  expect_a_door_to_swing, expect_a_crash_of_glass,
                          expect_a_lift_to_rise, expect_a_guard_to_hear, expect_a_gun_near_and_far,
                          expect_a_hall_to_ring, expect_six_grounds,     expect_a_tick_round_and_over,
                          expect_pings};
  const Printed stations = Printed::parse(file_contents(example("stations")))["stations"];
  ASSERT_EQ(stations.size(), claims.size());
  Heard tour{*this, "stations"};
  for (std::size_t index = 0; index < claims.size(); ++index) {
    SCOPED_TRACE(stations[index]["name"].text());
    EXPECT_NE(tour.log.find(stations[index]["name"].text()), std::string::npos);
    claims[index](tour);
    const double duration = stations[index]["duration"].number();
    EXPECT_GT(tour.level(0, duration), -33);
    tour.origin += duration;
  }
  EXPECT_EQ(static_cast<double>(tour.left.size()), tour.origin * 48000);
  EXPECT_NEAR(tour.lufs, -21, 2);
  for (const char* figures :
       {"band in the hut: through 0.30 m of plaster, -20.0 dB; no way round", "guard: heard a sound at",
        "Footsteps: stone, wood, metal, gravel, snow, carpet", "Pings: 8.0 m, 11.3 m, open"})
    EXPECT_NE(tour.log.find(figures), std::string::npos) << tour.log;
}

TEST_F(Cli, EachMaterialGoesRoundTheListener) {
  const Printed stations = Printed::parse(file_contents(example("materials")))["stations"];
  Heard tour{*this, "materials"};
  for (std::size_t index = 0; index < stations.size(); ++index) {
    SCOPED_TRACE(stations[index]["name"].text());
    EXPECT_GT(tour.level(0.1, 0.2), -55);
    EXPECT_NEAR(tour.rightness(0.1, 0.2), 0, 1);
    EXPECT_NEAR(tour.rightness(1.1, 1.2), 0, 1);
    EXPECT_GT(tour.rightness(0.6, 0.7), 3);
    EXPECT_LT(tour.rightness(1.6, 1.7), -3);
    tour.origin += stations[index]["duration"].number();
  }
}

TEST_F(Cli, TheOrbitExamplesMotorPassesAndDropsInPitch) {
  const Heard orbit{*this, "orbit"};
  EXPECT_NEAR(dominant_hz(orbit.ear(orbit.left, 2.15, 2.25)), 150 * 343.0 / 328, 3);
  EXPECT_NEAR(dominant_hz(orbit.ear(orbit.right, 6.4, 6.5)), 150 * 343.0 / 358, 3);
  EXPECT_GT(orbit.rightness(1, 1.05), 6);
  EXPECT_LT(orbit.rightness(3, 3.05), -6);
}

}  // namespace
}  // namespace knell::test
