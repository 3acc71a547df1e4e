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
    const Printed listed = program.read_json("report.json")["events"];
    for (const Json& event : std::get<Json::Array>(listed.json.value)) events.push_back({event});
    EXPECT_TRUE(all_finite(both));
    EXPECT_LT(peak(both), 0.9) << "the limiter has had to work";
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
  double origin = 0;
};

void expect_open_field(const Heard& tour) {
  EXPECT_GT(tour.level(0.5, 0.56), -35);
  EXPECT_LT(tour.level(0.65, 1.9), -90);
  EXPECT_NEAR(tour.level(0.5, 0.56) - tour.level(2, 2.06), db(15.0 / 3), 5);
  EXPECT_GT(tour.rightness(2, 2.06), 6);
}

void expect_small_stone_room(const Heard& tour) {
  EXPECT_GT(tour.ring(0.6, 3), 0.8);
  EXPECT_LT(tour.ring(0.6, 3), 3);
  EXPECT_GT(tour.level(0.6, 0.7), tour.level(0.5, 0.56) - 25);
}

void expect_great_hall(const Heard& tour) {
  EXPECT_GT(tour.ring(0.9, 9), 4);
  EXPECT_GT(tour.level(3, 3.5), -85);
}

void expect_padded_room(const Heard& tour) {
  EXPECT_LT(tour.level(0.6, 1), -85) << "the hall still rings";
  EXPECT_LT(tour.level(1.25, 2.4), tour.level(1, 1.06) - 60);
}

void expect_knocks_through_walls(const Heard& tour) {
  const double open = 0.5, wood = 2, glass = 3.5, stone = 5;
  const auto level = [&](double time) { return tour.level(time, time + 0.25); };
  const auto brightness = [&](double time) { return tour.brightness(time, time + 0.25); };
  // Only the knock in the open has an image in the ground. Grass keeps 0.4 of the energy at the knock's 500 Hz.
  const double image = std::sqrt(0.4) * 5 / std::hypot(5, 2 * 1.7), direct = level(open) - db(std::hypot(1, image));
  EXPECT_NEAR(level(wood) - direct, db(0.35), 4);
  EXPECT_NEAR(level(glass) - direct, db(0.5), 4);
  EXPECT_GT(level(glass), level(wood) + 1);
  EXPECT_LT(level(stone), level(wood) - 9);
  EXPECT_GT(level(stone), -75);
  EXPECT_LT(brightness(wood), brightness(glass));
  EXPECT_LT(brightness(stone), brightness(wood) - 6);
}

void expect_sound_round_a_door(const Heard& tour) {
  const double shut = 4.2;
  EXPECT_NEAR(tour.rightness(shut, shut + 1.6), 0, 2);
  for (const double open : {0.8, 7.2}) {
    EXPECT_GT(tour.level(open, open + 1.6), tour.level(shut, shut + 1.6) + 6);
    EXPECT_GT(tour.brightness(open, open + 1.6), tour.brightness(shut, shut + 1.6) + 6);
    EXPECT_GT(tour.rightness(open, open + 1.6), 3);
  }
}

void expect_falling_things(const Heard& tour) {
  const std::map<std::string, double> landings = tour.first_times("impact", 7);
  double dropped = 0.3;
  for (const std::string material : {"wood", "metal", "plastic", "rubber", "stone", "glass"}) {
    const double due = dropped++ + std::sqrt(2 * 1.5 / 9.81);
    EXPECT_GT(tour.level(due - 0.04, due + 0.08), tour.level(due - 0.16, due - 0.04) + 6) << material;
    if (material != "stone") {  // The yard is stone too.
      EXPECT_NEAR(landings.at(material), due, 0.04) << material;
    }
  }
  EXPECT_GT(tour.level(8, 9), -65);
  EXPECT_LT(tour.rightness(7.3, 7.7), tour.rightness(9.2, 9.6) - 6);
  const double shattered = tour.first_times("break", 12).at("glass");
  EXPECT_GT(tour.level(shattered, shattered + 0.5), tour.level(shattered - 0.3, shattered) + 20);
  EXPECT_GT(tour.brightness(shattered, shattered + 0.5), tour.brightness(8, 8.5) + 10);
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
  EXPECT_GT(tour.rightness(1, 1.1), 8);
  EXPECT_LT(tour.rightness(3, 3.1), -8);
  for (const double time : {0.0, 2.0, 4.0, 5.0, 6.0}) EXPECT_NEAR(tour.rightness(time, time + 0.1), 0, 3) << time;
  // The outer ear cuts a notch near 8 kHz for a sound ahead, and none for one overhead.
  EXPECT_GT(colour(5), colour(4) + 4);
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
  const std::array claims{expect_open_field,     expect_small_stone_room,     expect_great_hall,
                          expect_padded_room,    expect_knocks_through_walls, expect_sound_round_a_door,
                          expect_falling_things, expect_six_grounds,          expect_a_tick_round_and_over,
                          expect_pings};
  const Printed stations = Printed::parse(file_contents(example("stations")))["stations"];
  ASSERT_EQ(stations.size(), claims.size());
  Heard tour{*this, "stations"};
  for (std::size_t index = 0; index < claims.size(); ++index) {
    SCOPED_TRACE(stations[index]["name"].text());
    EXPECT_NE(tour.log.find(stations[index]["name"].text()), std::string::npos);
    claims[index](tour);
    tour.origin += stations[index]["duration"].number();
  }
  EXPECT_EQ(static_cast<double>(tour.left.size()), tour.origin * 48000);
  for (const char* figures : {"knock behind glass: through 0.30 m of glass, -6.0 dB; no way round",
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
