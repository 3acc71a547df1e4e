#include <SDL.h>

#include <QtTest/qtestkeyboard.h>
#include <QAccessible>
#include <QDir>
#include <QKeyEvent>
#include <QSet>

#include "desk.hpp"
#include "knell/files.hpp"

namespace knell::player {
namespace {

using test::Xvfb;

// A hum to the right, a door ahead, and gravel under foot.
constexpr const char* yard_scene = R"json({"format": 1,
  "geometry": [{"box": {"min": [-40, -1, -40], "max": [40, 0, 40]}, "material": "gravel"},
    {"name": "gate", "box": {"min": [-1, 0, -6.1], "max": [1, 2, -6]}, "material": "wood", "door": {"by": [2, 0, 0]}}],
  "listener": {"position": [0, 1.7, 0]},
  "emitters": [{"name": "hum", "sound": "hum.wav", "loop": true, "position": [3, 1.7, 0], "caption": "Hum"}]})json";

class PlayerDesk : public Desk {
 protected:
  void open_yard(const QString& scene = yard_scene) {
    ASSERT_TRUE(write_wav(folder / "hum.wav", {.interleaved = test::sine(7000, 1)}));
    open(folder.write("yard.scene.json", scene.toStdString()));
  }

  test::Signal record(double seconds) {
    Recorder recorder{session->engine(), folder / "take.wav"};
    pass(seconds);
    EXPECT_TRUE(recorder.finish());
    return load_audio(folder / "take.wav").samples()->interleaved;
  }

  double right_over_left_db() {
    pass(0.2);
    const test::Signal mix = record(0.2);
    return test::rms_db(test::channel(mix, 1)) - test::rms_db(test::channel(mix, 0));
  }

  static SDL_Joystick* plug_in_controller() {
    return SDL_JoystickOpen(SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                                      SDL_CONTROLLER_BUTTON_MAX, 0));
  }
  /// It is the last that was plugged in.
  static void unplug(SDL_Joystick* pad) {
    SDL_JoystickClose(pad);
    SDL_JoystickDetachVirtual(SDL_NumJoysticks() - 1);
  }

  static QString focused_name() {
    return QAccessible::queryAccessibleInterface(QApplication::focusWidget())->text(QAccessible::Name);
  }

  static void tab() {
    QKeyEvent key(QEvent::KeyPress, Qt::Key_Tab, Qt::NoModifier);
    QApplication::sendEvent(QApplication::focusWidget(), &key);
  }

  static void tab_to(const QString& name) {
    for (int presses = 0; presses < 60 && focused_name() != name; ++presses) tab();
    ASSERT_EQ(focused_name().toStdString(), name.toStdString());
  }
};

TEST_F(PlayerDesk, TwoViewsHaveAPlayerEachAndOneMix) {
  // A kerb stops the second player just past the hum, however late the key comes up.
  const QString kerb = R"({"box": {"min": [4.6, 0, -1], "max": [4.7, 0.6, 1]}}, )";
  ASSERT_NO_FATAL_FAILURE(open_yard(QString{yard_scene}.replace(R"({"name": "gate")", kerb + R"({"name": "gate")")));
  press("F2");
  ASSERT_TRUE(soon([&] { return window->second_view().frames_drawn() > 1; }));
  press("F3");
  const auto second = [&] { return session->engine().listener_at(1).get().position; };
  EXPECT_TRUE(hold_until("d", [&] { return second().x > 3.6; }));
  EXPECT_EQ(ears().position.x, 0);
  // The hum is now nearer to the second player, and on their left.
  EXPECT_TRUE(soon([&] { return std::ranges::count(session->access(1).captions(), "Hum (left)") > 0; }));
  press("F2");
  EXPECT_EQ(session->engine().listener_count(), 1U);
  pass(0.3);
  EXPECT_GT(right_over_left_db(), 6);
}

TEST_F(PlayerDesk, KeysWalkJumpAndWorkADoorWithStepsOnTheGroundsMaterial) {
  ASSERT_NO_FATAL_FAILURE(open_yard());
  EXPECT_TRUE(hold_until("w", [&] { return ears().position.z < -5.6; }));
  EXPECT_TRUE(soon([&] { return has_shown("Footsteps on gravel"); }));
  EXPECT_GT(ears().position.z, -6);
  press("e");
  EXPECT_TRUE(hold_until("Up", [&] { return ears().position.z < -7; }));
  EXPECT_TRUE(hold_until("shift+d", [&] { return ears().velocity && length(*ears().velocity) > 4; }));
  EXPECT_TRUE(hold_until("space", [&] { return ears().position.y > 2; }));
  EXPECT_TRUE(soon([&] { return length(*ears().velocity) < 0.01; }));
  press("q");
  EXPECT_TRUE(soon([&] { return has_shown("Ping"); }));
}

TEST_F(PlayerDesk, TurningTheCameraWithTheMouseTurnsTheEars) {
  ASSERT_NO_FATAL_FAILURE(open_yard());
  EXPECT_GT(right_over_left_db(), 6);
  ASSERT_TRUE(Xvfb::xdotool({"mousemove", "200", "200", "click", "1"}));
  ASSERT_TRUE(soon([] { return QWidget::mouseGrabber() != nullptr; }));
  ASSERT_TRUE(Xvfb::xdotool({"mousemove_relative", "1200", "0"}));
  EXPECT_TRUE(soon([&] { return ears().forward->z > 0.99; }));
  EXPECT_LT(right_over_left_db(), -6);
  EXPECT_NEAR(session->access().marks().at(0).bearing, -90, 3);
  press("Escape");
  ASSERT_TRUE(Xvfb::xdotool({"mousemove_relative", "300", "0"}));
  pass(0.1);
  EXPECT_GT(ears().forward->z, 0.99);
}

TEST_F(PlayerDesk, DescribeIsSpokenAndDucksTheMix) {
  ASSERT_NO_FATAL_FAILURE(open_yard());
  pass(0.3);
  const auto hum_db = [](test::SignalView right, double from) {
    return test::db(test::fit_tone(test::between(right, from, from + 0.2), 7000).amplitude);
  };
  const double before = hum_db(test::channel(record(0.6), 1), 0);
  Recorder recorder{session->engine(), folder / "speech.wav"};
  pass(0.05);
  const std::uint64_t started = session->engine().stats().started;
  press("r");
  ASSERT_TRUE(soon([&] { return session->engine().stats().started > started; }));
  EXPECT_EQ(label("notice"), "Open air. Hum to your right.");
  pass(1.8);
  ASSERT_TRUE(recorder.finish());
  const test::Signal right = test::channel(load_audio(folder / "speech.wav").samples()->interleaved, 1);
  const test::Signal words = test::octave_band(test::between(right, 0, 30), 500);
  const double start = test::onset(words, 0.03);
  ASSERT_GT(start, 0);
  EXPECT_GT(test::rms_db(test::between(words, start, start + 1.5)), -35);
  EXPECT_NEAR(hum_db(right, start + 0.25), before - 12, 3);
}

TEST_F(PlayerDesk, EveryControlOfThePanelIsReachedByTabAndHasAName) {
  ASSERT_NO_FATAL_FAILURE(open_yard());
  press("F1");
  ASSERT_TRUE(window->is_panel_open());
  QSet<QWidget*> reached;
  for (int page = 0; page < 5; ++page) {
    QWidget* const tabs = QApplication::focusWidget();
    do {
      reached << QApplication::focusWidget();
      EXPECT_FALSE(focused_name().isEmpty()) << QApplication::focusWidget()->metaObject()->className();
      tab();
    } while (QApplication::focusWidget() != tabs);
    press("Right");
  }
  for (QWidget* widget : window->findChildren<QWidget*>()) {
    const bool is_control = widget->inherits("QPushButton") || widget->inherits("QCheckBox") ||
                            widget->inherits("QSlider") || widget->inherits("QComboBox") ||
                            widget->inherits("QLineEdit");
    EXPECT_TRUE(!is_control || reached.contains(widget)) << widget->accessibleName().toStdString();
  }
  EXPECT_GT(reached.size(), 70);
  EXPECT_TRUE(label("live figures").contains("Voices: "));
  press("Escape");
  EXPECT_TRUE(window->view().hasFocus());
}

TEST_F(PlayerDesk, ThePanelChangesTheSoundByKeyboardAloneAndRemembers) {
  ASSERT_NO_FATAL_FAILURE(open_yard());
  press("F1");
  tab_to("Effects");
  press("Home");
  pass(0.6);
  EXPECT_EQ(test::peak(record(0.1)), 0);
  EXPECT_EQ(session->access().marks().size(), 1U);
  tab_to("Hear metal");
  press("space");
  EXPECT_TRUE(soon([&] { return has_shown("Metal impact"); }));
  press("F1 F1 Right Tab Down Down Tab");
  EXPECT_EQ(session->engine().mode(), OutputMode::binaural);
  tab_to("Reverb");
  press("space Tab Tab space");
  EXPECT_EQ(session->engine().acoustics().settings(), (AcousticSettings{.occlusion = false, .reverb = false}));
  const QString started_in = QDir::currentPath();
  QDir::setCurrent(QString::fromStdString(to_utf8(folder.path())));
  tab_to("Record to a WAV file");
  press("space");
  EXPECT_TRUE(soon([&] { return session->is_recording(); }));
  pass(0.3);
  press("space");
  ASSERT_TRUE(soon([&] { return label("notice").startsWith("Saved "); }));
  QDir::setCurrent(started_in);
  EXPECT_GT(load_audio(label("notice").remove("Saved ").toStdString()).format()->seconds(), 0.15);

  ASSERT_NO_FATAL_FAILURE(open_yard());
  EXPECT_EQ(session->engine().mode(), OutputMode::binaural);
  EXPECT_EQ(session->access().settings().of(Category::effects).volume, 0);

  session->engine().set_mode(OutputMode::mono);
  press("F1 Right Tab Down");
  EXPECT_EQ(session->engine().mode(), OutputMode::binaural) << "choosing the saved mode again brings it back";
}

TEST_F(PlayerDesk, ASofaFileThatCannotBeReadIsNamedAndTheSoundGoesOn) {
  ASSERT_NO_FATAL_FAILURE(open_yard());
  press("F1 Right");
  tab_to("SOFA file");
  QTest::keyClicks(QApplication::focusWidget(), "no-such-ears.sofa");
  press("Return");
  EXPECT_TRUE(soon([&] { return label("notice").contains("no-such-ears.sofa"); }));
  EXPECT_EQ(session->engine().mode(), OutputMode::hrtf);
  EXPECT_GT(right_over_left_db(), 6);
}

TEST_F(PlayerDesk, ASofaFileTypedIntoThePanelChangesTheEars) {
  KNELL_SKIP_WITHOUT_CORPUS();
  ASSERT_NO_FATAL_FAILURE(open_yard());
  session->engine().set_mode(OutputMode::hrtf);
  const double built_in = right_over_left_db();
  press("F1 Right");
  tab_to("SOFA file");
  const std::string file = to_utf8(test::corpus_path("corpus/sofa") / "LISTEN_1002_IRC_1002_C_HRIR.sofa");
  QTest::keyClicks(QApplication::focusWidget(), QString::fromStdString(file));
  press("Return");
  ASSERT_TRUE(soon([&] { return session->access().settings().sofa == file; }));
  pass(0.3);
  const double own = right_over_left_db();
  EXPECT_GT(own, 6);
  EXPECT_GT(std::abs(own - built_in), 1);
  ASSERT_NO_FATAL_FAILURE(open_yard());
  EXPECT_NEAR(right_over_left_db(), own, 0.2);
}

TEST_F(PlayerDesk, ADamagedSettingsFileIsReportedAndKept) {
  const auto file = folder.write("accessibility.json", "{\"opacity\": ");
  ASSERT_NO_FATAL_FAILURE(open_yard());
  EXPECT_TRUE(label("notice").contains("accessibility.json"));
  press("F1 Tab Left");
  EXPECT_LT(session->access().settings().of(Category::master).volume, 1);
  window.reset();
  session.reset();
  EXPECT_EQ(test::file_contents(file.string() + ".damaged"), "{\"opacity\": ");
  EXPECT_NE(test::file_contents(file).find("0.95"), std::string::npos) << "the new volume is saved";
}

TEST_F(PlayerDesk, KeysCanBeReboundAndStaySo) {
  ASSERT_NO_FATAL_FAILURE(open_yard());
  press("F1 Right Right Right Tab space s");
  EXPECT_EQ(focused_name().toStdString(), "Walk forward: S");
  press("Tab");
  EXPECT_EQ(focused_name().toStdString(), "Walk back: W");
  press("space Escape");
  EXPECT_TRUE(window->is_panel_open());
  ASSERT_NO_FATAL_FAILURE(open_yard());
  EXPECT_TRUE(hold_until("s", [&] { return ears().position.z < -0.5; }));
}

TEST_F(PlayerDesk, AControllerPluggedInLaterWalksTurnsPingsAndWorksThePanel) {
  ASSERT_NO_FATAL_FAILURE(open_yard());
  SDL_Joystick* const pad = plug_in_controller();
  ASSERT_TRUE(pad) << SDL_GetError();
  const auto tap = [&](SDL_GameControllerButton button) {
    for (const Uint8 state : std::array<Uint8, 2>{SDL_PRESSED, SDL_RELEASED}) {
      SDL_JoystickSetVirtualButton(pad, button, state);
      pass(0.05);
    }
  };
  pass(0.05);
  tap(SDL_CONTROLLER_BUTTON_DPAD_DOWN);
  EXPECT_TRUE(soon([&] { return has_shown("Ping"); }));
  SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, -32000);
  EXPECT_TRUE(soon([&] { return ears().position.z < -1; }));
  SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTX, 32000);
  EXPECT_TRUE(soon([&] { return ears().forward->x > 0.5; }));
  for (const auto button :
       {SDL_CONTROLLER_BUTTON_START, SDL_CONTROLLER_BUTTON_DPAD_DOWN, SDL_CONTROLLER_BUTTON_DPAD_LEFT})
    tap(button);
  EXPECT_FLOAT_EQ(session->access().settings().of(Category::master).volume, 0.95F);
  tap(SDL_CONTROLLER_BUTTON_B);
  EXPECT_FALSE(window->is_panel_open());
  unplug(pad);
  EXPECT_TRUE(soon([&] { return length(*ears().velocity) < 0.01; }));
}

TEST_F(PlayerDesk, AControllersButtonIsReboundAndStaysSo) {
  ASSERT_NO_FATAL_FAILURE(open_yard());
  SDL_Joystick* const pad = plug_in_controller();
  ASSERT_TRUE(pad) << SDL_GetError();
  press("F1 Right Right Right Tab space");
  SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_X, SDL_PRESSED);
  EXPECT_TRUE(soon([&] { return focused_name() == "Walk forward: W  ·  pad x"; }));
  press("Escape");
  EXPECT_TRUE(soon([&] { return ears().position.z < -0.5; }));
  EXPECT_FALSE(session->runner().is_open(1));
  unplug(pad);
  const Keys saved{QString::fromStdU16String((folder / "keys.ini").u16string())};
  EXPECT_EQ(saved.action_of(SDL_CONTROLLER_BUTTON_X), Action::forward);
  EXPECT_EQ(saved.buttons_of(Action::describe), "y dpup");
}

TEST_F(PlayerDesk, AKeyThatIsAlreadyRepeatingWalks) {
  ASSERT_NO_FATAL_FAILURE(open_yard());
  QKeyEvent repeat(QEvent::KeyPress, Qt::Key_W, Qt::NoModifier, {}, true);
  QApplication::sendEvent(&window->view(), &repeat);
  EXPECT_TRUE(soon([&] { return ears().position.z < -0.2; }));
}

TEST_F(PlayerDesk, ASaveIsHeardWithThePlayerAndTheDoorsLeftAsTheyWere) {
  ASSERT_NO_FATAL_FAILURE(open_yard());
  EXPECT_TRUE(hold_until("w", [&] { return ears().position.z < -0.3; }));
  press("e");
  ASSERT_TRUE(soon([&] { return length(*ears().velocity) < 0.001; }));
  const Vec3 place = ears().position;
  const auto save = [this](const QString& text) {
    ASSERT_TRUE(write_file(folder / "yard.scene.json", text.toStdString()));
  };
  save("{ spoilt");
  EXPECT_TRUE(soon([&] { return label("notice").contains("yard.scene.json:1:"); }));
  const QString moved = QString{yard_scene}.replace("[3, 1.7, 0]", "[-9, 1.7, 0]");
  save(QString{moved}.insert(1, R"("materials": {"felt": {}}, )"));
  ASSERT_TRUE(soon([&] { return session->reloads() == 1; }));
  EXPECT_LT(right_over_left_db(), -3);
  EXPECT_LT(distance(ears().position, place), 0.01);
  EXPECT_TRUE(session->runner().is_open(1));
  save(QString{moved}.insert(1, R"("materials": {"velvet": {}}, )"));
  ASSERT_TRUE(soon([&] { return !window->isVisible(); })) << "Other materials need a new engine";
  EXPECT_LT(distance(session->successor()->listener.position, place), 0.01);
}

int colours_in(const QImage& image) {
  QSet<QRgb> colours;
  for (int y = 0; y < image.height(); y += 2) {
    for (int x = 0; x < image.width(); x += 2) colours << image.pixel(x, y);
  }
  return static_cast<int>(colours.size());
}

TEST_F(Desk, EveryStationIsDrawnAndSaysWhatToListenForAndWhatWasMeasured) {
  ASSERT_NO_FATAL_FAILURE(open(KNELL_SOURCE_DIR "/examples/stations.scene.json"));
  const std::vector<SceneStation> stations = session->runner().scene().stations;
  ASSERT_EQ(stations.size(), 10U);
  for (std::size_t i = 0; i < stations.size(); ++i) {
    press(i % 2 == 0 ? QString::number(i + 1) : "n");
    ASSERT_TRUE(soon([&] { return label("station").toStdString() == stations[i].name; })) << i;
    EXPECT_EQ(label("listen for").toStdString(), stations[i].listen_for);
    EXPECT_FALSE(label("measured").isEmpty());
    EXPECT_LT(distance(ears().position, stations[i].position), 0.5);
    EXPECT_GT(colours_in(window->view().grabFramebuffer()), 100) << i;
  }
  press("t");
  EXPECT_TRUE(soon([&] { return session->is_touring() && label("station").toStdString() == stations[0].name; }));
}

TEST_F(Desk, WalksThroughRealLevels) {
  KNELL_SKIP_WITHOUT_CORPUS();
  for (const char* level : {"dungeon.obj", "zdm2.glb", "ctk_church.obj", "godot_room.glb"}) {
    ASSERT_NO_FATAL_FAILURE(open(test::corpus_path("corpus/levels") / level));
    EXPECT_GT(colours_in(window->view().grabFramebuffer()), 100) << level;
    const Vec3 start = ears().position;
    EXPECT_TRUE(hold_until("w", [&] { return distance(ears().position, start) > 0.5; })) << level;
  }
}

}  // namespace
}  // namespace knell::player
