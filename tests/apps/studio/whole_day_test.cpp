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

  /// The most that a tone reaches in any 50 ms.
  static double strongest(test::SignalView signal, double hz) {
    double most = 0;
    for (; signal.size() >= 2400; signal = signal.subspan(1200))
      most = std::max(most, test::fit_tone(signal.first(2400), hz).amplitude);
    return most;
  }

  /// Marks the part of the mix in which `action` plays.
  void take(const std::string& name, const std::function<void()>& action) {
    const std::size_t from = frames_mixed();
    action();
    EXPECT_TRUE(falls_silent()) << name;
    takes[name] = {from, frames_mixed()};
  }

  /// Marks the first 50 ms in which a tone is steady, with no gap or glide, at a level that `is_reached`.
  void take_steady(const std::string& name, double hz, const std::function<bool(double db)>& is_reached) {
    const std::optional<std::size_t> from = comes_to_sound([&](test::SignalView heard) {
      const test::ToneFit fit = test::fit_tone(heard, hz);
      return fit.amplitude > 1e-5 && fit.sinad_db > 60 && is_reached(test::db(fit.amplitude / level));
    });
    ASSERT_TRUE(from) << name;
    takes[name] = {*from, *from + 2400};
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
  std::map<std::string, std::pair<std::size_t, std::size_t>> takes;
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
  take("steps", [this] {
    play_out();
    play_out();
  });

  pick_files("gun_1.wav", "gun_3.wav");
  answer_with_text("shot");
  press("Ctrl+Shift+G");
  click("Select layer 3");
  type("Layer Level", "-12");
  press("Alt+2");
  take("shot", [this] { play_out(); });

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
  click("Pin a sound…");
  take_steady("balance", idle_hz / 2, [](double db) { return std::abs(db + 6) < 0.1; });
  press("Ctrl+S");
  press("Ctrl+W");
  press("Esc");
  EXPECT_TRUE(falls_silent());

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
  take("before", [this] { select_part("door"); });
  click("Listen");
  EXPECT_TRUE(comes_to_say_of("idle", "its distance, 6 m"));
  take_steady("shut", 600, [](double /*db*/) { return true; });
  click("Open");
  press("Ctrl+S");
  const double open_db = test::db(strongest(rendered_scene(), 600) / level);
  take_steady("open", 600, [open_db](double db) { return db > open_db - 1; });
  press("Esc");
  EXPECT_TRUE(falls_silent());
  ASSERT_TRUE(preview().device().finish_recording());

  const test::Signal day = test::channel(load_audio(home / "day.wav", Storage::memory).samples()->interleaved, 0);
  // The two began at different times.
  const double lag = test::onset(day, level / 2) - test::onset(whole_mix(), level / 2);
  const auto heard_db = [&](const std::string& name, double hz) {
    const auto [from, to] = takes.at(name);
    const test::SignalView part = test::between(day, static_cast<double>(from) / 48000 + lag, 1e6);
    return test::db(strongest(part.first(std::min(to - from, part.size())), hz) / level);
  };
  int steps_heard = 0;
  for (int step = 1; step <= steps; ++step) steps_heard += heard_db("steps", step_hz(step)) > -1 ? 1 : 0;
  EXPECT_EQ(steps_heard, 2) << "Two plays are two different takes";
  EXPECT_NEAR(heard_db("shot", 2000), 0, 0.3);
  EXPECT_NEAR(heard_db("shot", 2500), 0, 0.3);
  EXPECT_NEAR(heard_db("shot", 3000), -12, 0.3);
  EXPECT_NEAR(heard_db("balance", idle_hz / 2), -6, 0.3);
  EXPECT_LT(heard_db("before", 600), -100);
  EXPECT_NEAR(heard_db("open", 600), open_db, 0.5) << "Listen is what a game would play";
  EXPECT_LT(heard_db("shut", 600), heard_db("open", 600) - 6);
  EXPECT_GT(heard_db("open", 600), heard_db("open", idle_hz) + 15) << "4,500 rpm is a fifth up";
  EXPECT_EQ(originals.size(), 40U);
  for (const auto& [file, bytes] : originals) {
    EXPECT_TRUE(test::file_contents(to_path(file)) == bytes && read(name_of_file(file)) == bytes) << file.toStdString();
  }
  EXPECT_FALSE(window->isWindowModified());
}

}  // namespace knell::studio
