#include <QProcess>
#include <sstream>

#include "desk.hpp"

namespace knell::player {
namespace {

// It has no walls, since a room's figures depend on how many updates a busy machine has time for.
constexpr const char* two_stations = R"json({"format": 1,
  "emitters": [{"name": "beep", "sound": "zzfx(...[,0,440])", "position": [20, 1.7, -3], "start": null}],
  "stations": [{"name": "Here", "position": [0, 1.7, 0], "duration": 0.5},
               {"name": "There", "position": [20, 1.7, 0], "duration": 0.5,
                "timeline": [{"time": 0, "play": "beep"}]}]})json";

class PlayerProgram : public Desk {
 protected:
  int run_player(const QStringList& arguments) {
    QProcess player;
    player.setWorkingDirectory(QString::fromStdU16String(folder.path().u16string()));
    player.start(KNELL_PLAYER, arguments + QStringList{"--settings", "."});
    EXPECT_TRUE(player.waitForFinished(120000));
    output = player.readAllStandardOutput();
    errors = player.readAllStandardError();
    return player.exitStatus() == QProcess::NormalExit ? player.exitCode() : -1;
  }

  QString output, errors;
};

TEST_F(PlayerProgram, ToursLogsAndExitsWithAWindowOrWithout) {
  folder.write("two.scene.json", two_stations);
  EXPECT_EQ(run_player({"two.scene.json", "--tour", "--exit"}), 0) << errors.toStdString();
  EXPECT_TRUE(output.startsWith("1. Here (at 0 s)\n   ") && output.contains("\n2. There (at ")) << output.toStdString();
  EXPECT_TRUE(output.contains("beep: in the clear, 3.0 m")) << output.toStdString();
  const QString with_window = output;
  qunsetenv("DISPLAY");
  qunsetenv("WAYLAND_DISPLAY");
  qunsetenv("QT_QPA_PLATFORM");
  EXPECT_EQ(run_player({"two.scene.json", "--tour"}), 0);
  EXPECT_EQ(output.toStdString(), with_window.toStdString());
  EXPECT_EQ(run_player({"two.scene.json"}), 1);
  EXPECT_TRUE(errors.contains("no display"));
  qputenv("QT_QPA_PLATFORM", "minimal");
  EXPECT_EQ(run_player({"two.scene.json"}), 1);
  EXPECT_TRUE(errors.contains("no OpenGL")) << errors.toStdString();
  qunsetenv("QT_QPA_PLATFORM");
}

TEST(PlayerTour, MeasuresEveryStationThoughTheWindowStallsThroughThem) {
  const test::TempFolder folder;
  const auto log_of = [&folder](std::size_t frames_a_step) {
    std::ostringstream log;
    const auto session =
        *Session::open(*load_scene(folder.write("two.scene.json", two_stations)), {folder.path(), true, &log});
    for (std::vector<float> mix(2 * frames_a_step); !session->tour_is_over(); session->step(0, {}))
      session->engine().render(mix);
    return log.str();
  };
  const std::string smooth = log_of(480);
  EXPECT_NE(smooth.find("beep: in the clear"), std::string::npos);
  for (const std::size_t frames : {15000, 26000, 96000}) EXPECT_EQ(log_of(frames), smooth) << frames;
}

TEST_F(PlayerProgram, SaysWhatIsWrongInOneLine) {
  EXPECT_EQ(run_player({"a.obj", "b.obj"}), 2);
  EXPECT_EQ(run_player({"a.obj", "--fly"}), 2);
  EXPECT_EQ(run_player({"a.obj", "--exit"}), 2);
  EXPECT_EQ(run_player({"missing.scene.json"}), 1);
  EXPECT_TRUE(errors.contains("missing.scene.json") && errors.count('\n') == 1) << errors.toStdString();
}

}  // namespace
}  // namespace knell::player
