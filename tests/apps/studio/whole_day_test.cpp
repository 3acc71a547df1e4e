// A sound designer's day, with only mouse and keyboard, and the recording of all that Studio played.

#include <QAbstractItemView>
#include <QSlider>

#include "apps/studio/driver.hpp"
#include "files/file_panel.hpp"
#include "knell/files.hpp"
#include "scene/plan_view.hpp"

namespace knell::studio {

class WholeDay : public StudioTest {
 protected:
  static constexpr int steps = 36;
  static constexpr double idle_hz = 400, level = 0.25;
  static constexpr std::array<std::pair<const char*, double>, 3> shot{
      {{"gun_1", 2000}, {"gun_2", 2500}, {"gun_3", 3000}}};
  static double step_hz(int step) { return 5000 + 100 * step; }

  /// Forty tones stand for recordings, so that each can be told apart in a mix.
  std::map<QString, std::string> make_recordings() {
    std::map<QString, std::string> originals;
    const auto make = [&](const QString& name, double hz) {
      const std::filesystem::path file = desktop / to_path(name + ".wav");
      EXPECT_TRUE(write_wav(file, {.interleaved = test::sine(hz, 0.1, 48000, level)}));
      originals[path_to_qt(file)] = test::file_contents(file);
    };
    make("idle", idle_hz);
    for (const auto& [name, hz] : shot) make(name, hz);
    for (int step = 1; step <= steps; ++step) make(QString{"step_%1"}.arg(step), step_hz(step));
    return originals;
  }

  /// The most that a tone reaches in any 50 ms, so that a gap on a busy machine changes nothing.
  static double strongest(test::SignalView signal, double hz) {
    double most = 0;
    for (; signal.size() >= 2400; signal = signal.subspan(1200))
      most = std::max(most, test::fit_tone(signal.first(2400), hz).amplitude);
    return most;
  }

  /// Marks a part of the recording, from `action` until 0.1 s after the tone has come up to `least`.
  void take(const std::string& name, const std::function<void()>& action, double hz, double least) {
    const std::uint64_t from = preview().engine().clock();
    take_mix();
    action();
    EXPECT_TRUE(eventually([&, heard = test::Signal{}]() mutable {
      heard.erase(heard.begin(), heard.end() - std::min<std::ptrdiff_t>(std::ssize(heard), 4800));
      std::ranges::copy(take_mix(), std::back_inserter(heard));
      return strongest(heard, hz) > least;
    })) << name;
    const std::uint64_t reached = preview().engine().clock();
    EXPECT_TRUE(eventually([&] { return preview().engine().clock() > reached + 4800; }));
    takes[name] = {from, preview().engine().clock()};
  }

  /// Counts only what sounds, since a scene stands still in a gap.
  void let_play(double seconds) {
    take_mix();
    EXPECT_TRUE(eventually([this, left = std::llround(seconds * 48000)]() mutable {
      left -= std::ranges::count_if(take_mix(), [](float sample) { return std::abs(sample) > 1e-6F; });
      return left <= 0;
    }));
  }

  /// The left channel of the saved scene, once it has settled.
  test::Signal rendered_scene() const {
    const Scene scene = *load_scene(to_path(document().path()));
    Engine engine{engine_settings(scene)};
    const auto runner = SceneRunner::create(engine, scene);
    test::Signal mix(9600);
    (*runner)->skip_to(0.5);
    (*runner)->render(mix);
    return test::channel(mix, 0);
  }

  void play_out() {
    press("Space");
    EXPECT_TRUE(eventually([this] { return preview().playing().isEmpty(); }));
  }

  test::TempFolder desktop;
  std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> takes;
};

TEST_F(WholeDay, GoesFromFortyRecordingsToAMixedSceneThatIsHeard) {
  const std::map<QString, std::string> originals = make_recordings();
  qputenv("KNELL_RECORD", path_to_qt(home / "day.wav").toUtf8());
  start();
  qunsetenv("KNELL_RECORD");
  drop_from_desktop(QMap<QString, std::string>{originals}.keys(), *window->files().view().viewport(), {60, 60});

  pick_files("step_1.wav", "step_36.wav");
  answer_with_text("steps");
  press("Ctrl+G");
  click("Auto-play");
  take(
      "steps",
      [this] {
        play_out();
        play_out();
      },
      0, -1);

  pick_files("gun_1.wav", "gun_3.wav");
  answer_with_text("shot");
  press("Ctrl+Shift+G");
  click("Select layer 3");
  type("Layer Level", "-12");
  press("Alt+2");
  take("shot", [this] { play_out(); }, 2000, level / 2);

  pick_file("idle.wav");
  press("Ctrl+Return");
  click("Loop");
  click("Pitch curve");
  type("Pitch parameter", "rpm");
  type("Pitch point at", "1500");
  type("Pitch point value", "0.5");
  tab_to("Pitch plot");
  press("Right");
  type("Pitch point value", "2");
  choose("Category", "ambience");
  press("Ctrl+Shift+S");

  click("Mixer");
  type("ambience level", "-6");
  answer_with_file("idle.sound.json");
  take("balance", [this] { click("Pin a sound…"); }, idle_hz / 2, level * 0.49);
  press("Ctrl+S");
  press("Ctrl+W");
  press("Esc");

  click("New scene");
  click("Reverb");
  click("Echoes");
  for (const float far_side : {-6.0F, 6.0F}) {
    click("Add room");
    drag(plan(), at(0, -2), at(far_side, 5));
  }
  click("Add door");
  drag(plan(), at(0, 1), at(0, 2));
  pick_file("idle.sound.json");
  drag_files("idle.sound.json", plan(), at(-3, 1.5));
  type("rpm", "4500");
  drag(plan(), at(0, 3), at(3, 1.5));
  drag(plan(), plan().handles()[0].at.toPoint(), at(-3, 1.5));
  take("before", [this] { select_part("door"); }, 0, -1);
  click("Listen");
  EXPECT_TRUE(comes_to_say_of("idle", "its distance, 6 m"));
  let_play(0.2);
  take("shut", [] {}, 600, 1e-5);
  click("Open");
  let_play(1.2);  // The door takes half a second, and its edge colours the sound as it passes.
  take("open", [] {}, 600, 1e-5);
  press("Ctrl+S");
  ASSERT_TRUE(preview().device().finish_recording());

  const test::Signal day = test::channel(load_audio(home / "day.wav", Storage::memory).samples()->interleaved, 0);
  const auto heard_db = [&](const std::string& name, double hz) {
    const auto [from, to] = takes.at(name);
    return test::db(
        strongest(test::between(day, static_cast<double>(from) / 48000, static_cast<double>(to) / 48000), hz) / level);
  };
  int steps_heard = 0;
  for (int step = 1; step <= steps; ++step) steps_heard += heard_db("steps", step_hz(step)) > -1 ? 1 : 0;
  EXPECT_EQ(steps_heard, 2) << "Two plays are two different takes";
  EXPECT_NEAR(heard_db("shot", 2000), 0, 0.3);
  EXPECT_NEAR(heard_db("shot", 2500), 0, 0.3);
  EXPECT_NEAR(heard_db("shot", 3000), -12, 0.3);
  EXPECT_NEAR(heard_db("balance", idle_hz / 2), -6, 0.3);
  EXPECT_LT(heard_db("before", 600), -100);
  EXPECT_NEAR(heard_db("open", 600), test::db(strongest(rendered_scene(), 600) / level), 0.5)
      << "Listen is what a game would play";
  EXPECT_LT(heard_db("shut", 600), heard_db("open", 600) - 6);
  EXPECT_GT(heard_db("open", 600), heard_db("open", idle_hz) + 15) << "4,500 rpm is a fifth up";
  EXPECT_EQ(originals.size(), 40U);
  for (const auto& [file, bytes] : originals) {
    EXPECT_TRUE(test::file_contents(to_path(file)) == bytes && read(name_of_file(file)) == bytes) << file.toStdString();
  }
  EXPECT_FALSE(window->isWindowModified());
}

}  // namespace knell::studio
