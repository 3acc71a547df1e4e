#include <QApplication>
#include <QDir>
#include <QDirIterator>
#include <QDockWidget>
#include <QListView>
#include <QMessageBox>
#include <QProcess>
#include <QPushButton>
#include <QTabBar>

#include "apps/studio/driver.hpp"
#include "files/file_panel.hpp"
#include "knell/sound_library.hpp"
#include "support/xvfb.hpp"
#include "window/document_tabs.hpp"

namespace knell::studio {

class NothingIsLost : public StudioTest {
 protected:
  /// The real program, with keys as xdotool names them.
  static void run_and_press(QProcess& studio, const QString& opened, const QStringList& keys) {
    QApplication::sync();  // Any window of this process's has gone.
    studio.start("knell-studio", {opened});
    ASSERT_TRUE(
        test::Xvfb::xdotool({"search", "--sync", "--onlyvisible", "--name", "knell Studio", "windowfocus", "--sync"}));
    ASSERT_TRUE(test::Xvfb::xdotool(QStringList{"key"} + keys));
  }
  bool has_copy_holding(const QByteArray& text) const {
    for (QDirIterator each{path_to_qt(home / "knell-studio/recovery"), QDir::Files, QDirIterator::Subdirectories};
         each.hasNext();) {
      const QFileInfo file = each.nextFileInfo();
      const Result<QByteArray> copy = Document::read(file.filePath());
      if (file.suffix().isEmpty() && copy && copy->contains(text)) return true;
    }
    return false;
  }
};

TEST_F(NothingIsLost, SavesKeepCommentsLineEndsAndKeysThatAreNotShown) {
  open("odd.sound.json",
       "\xEF\xBB\xBF{\r\n  // Größe\r\n  \"format\": 1, \"x-team\": {\"by\": [1, \"two\", null]},\r\n"
       "  \"zzfx\": {\"Frequency\": 925, \"decay\": 0.1234567890123, \"future\": true}\r\n}");
  type("Frequency", "440");
  press("Ctrl+S");
  const std::string saved = read("odd.sound.json");
  for (const char* kept : {"\xEF\xBB\xBF{\r\n", "// Größe\r\n", "\"x-team\"", "\"two\"", "\"Frequency\": 440",
                           "0.1234567890123", "\"future\": true"}) {
    EXPECT_NE(saved.find(kept), std::string::npos) << kept << " in " << saved;
  }
}

TEST_F(NothingIsLost, AFileThatIsNotJsonIsShownButNeverRewritten) {
  open("cut.sound.json", R"({"format": 1, "zzfx": {"frequ)");
  EXPECT_TRUE(eventually([&] { return label("facts").startsWith("cut.sound.json:1:"); }));
  press("Ctrl+1");
  press("Ctrl+S");
  EXPECT_EQ(read("cut.sound.json"), R"({"format": 1, "zzfx": {"frequ)");
  write("cut.sound.json", coin_text);
  EXPECT_TRUE(eventually([&] { return field("Frequency") == "925"; }));
}

TEST_F(NothingIsLost, UnsavedWorkIsMarkedAndAskedAbout) {
  open("coin.sound.json", coin_text);
  click("Laser");
  EXPECT_EQ(window->tabs().tabText(0), "coin *");
  EXPECT_TRUE(window->isWindowModified());
  answer("Cancel");
  press("Ctrl+Q");
  EXPECT_TRUE(window->isVisible());
  answer("Discard");
  press("Ctrl+W");
  EXPECT_EQ(read("coin.sound.json"), coin_text);

  double_click_file("coin.sound.json");
  type("Frequency", "777", false);
  answer("Save");
  restart();
  EXPECT_EQ(field("Frequency"), "777");
  EXPECT_EQ(window->tabs().tabText(0), "coin");
}

TEST_F(NothingIsLost, ATabsButtonClosesOnlyThatTab) {
  open("a.sound.json", coin_text);
  click("Laser");
  open("b.sound.json", coin_text);
  QWidget& close = *window->tabs().tabBar()->tabButton(1, QTabBar::RightSide);
  click(close, close.rect().center());
  ASSERT_TRUE(eventually([&] { return window->tabs().count() < 2; }));
  EXPECT_EQ(window->tabs().tabText(0), "a *");
}

TEST_F(NothingIsLost, AFailedSaveKeepsTheWindowAndTheWork) {
  open("fx/coin.sound.json", coin_text);
  click("Laser");
  QDir{path("fx")}.removeRecursively();
  EXPECT_TRUE(eventually([&] { return label("notice").contains("no longer on disk"); }));
  write("fx", "A file is where the folder was");
  answer("Save");
  press("Ctrl+Q");
  EXPECT_TRUE(window->isVisible());
  EXPECT_TRUE(document().is_modified());
  EXPECT_TRUE(output().contains("fx/coin.sound.json"));

  QFile::remove(path("fx"));
  press("Ctrl+S");
  EXPECT_EQ(read("fx/coin.sound.json"), document().text().toStdString()) << "A save brings the folder back";
}

TEST_F(NothingIsLost, AChangeOnDiskIsReloadedOrAskedAbout) {
  const auto write_outside = [this](int hz) {
    write("coin.sound.json", R"({"format": 1, "zzfx": {"frequency": )" + std::to_string(hz) + "}}");
  };
  open("coin.sound.json", coin_text);
  write_outside(50);
  EXPECT_TRUE(eventually([&] { return field("Frequency") == "50"; }));
  EXPECT_FALSE(document().is_modified());
  EXPECT_EQ(plays, 0);

  type("Frequency", "60");
  write_outside(700);
  ASSERT_TRUE(eventually([&] { return shows_button("Reload"); }));
  EXPECT_EQ(field("Frequency"), "60");
  on_dialog([](QWidget& dialog) { dynamic_cast<QMessageBox&>(dialog).defaultButton()->click(); });
  press("Ctrl+S");
  click("Reload");
  EXPECT_EQ(field("Frequency"), "700");
  press("Ctrl+Z");
  EXPECT_EQ(field("Frequency"), "60");

  write_outside(8000);
  ASSERT_TRUE(eventually([&] { return shows_button("Keep my edits"); }));
  click("Keep my edits");
  press("Ctrl+S");
  EXPECT_EQ(std::get<ZzfxParams>(saved_sound("coin.sound.json").source).frequency, 60);
}

TEST_F(NothingIsLost, AChangeOnDiskIsSeenThoughItsSizeAndTimeAreTheSame) {
  open("coin.sound.json", coin_text);
  const std::filesystem::path file = to_path(document().path());
  // A time to come is as recent as a slow machine can find it.
  const auto time = std::filesystem::last_write_time(file) + std::chrono::hours{1};
  std::filesystem::last_write_time(file, time);
  document().check_disk();
  write("coin.sound.json", QByteArray{coin_text}.replace("925", "440").toStdString());
  std::filesystem::last_write_time(file, time);
  document().check_disk();
  EXPECT_EQ(field("Frequency"), "440");
}

TEST_F(NothingIsLost, ReplaceWritesTheFileEvenWithEveryEditUndone) {
  open("coin.sound.json", coin_text);
  click("Laser");
  write("coin.sound.json", "spoilt");
  ASSERT_TRUE(eventually([&] { return shows_button("Reload"); }));
  press("Ctrl+Z");
  answer("Replace");
  press("Ctrl+S");
  EXPECT_EQ(read("coin.sound.json"), coin_text);
}

TEST_F(NothingIsLost, AnInlineSoundIsNeverSavedOverItsHolderOrItsSource) {
  const std::string any = R"({"format": 1, "variations": [{"file": "coin.sound.json", "pitch": 2}]})";
  write("coin.sound.json", coin_text);
  open("any.sound.json", any);
  click("Edit variation 1");
  for (const char* name : {"any.sound.json", "coin.sound.json"}) {
    answer_with_file(name);
    answer("Replace");
    click("Save as file");
    EXPECT_TRUE(output().contains(name + QString{": not replaced"}));
  }
  EXPECT_EQ(read("any.sound.json"), any);
  EXPECT_EQ(read("coin.sound.json"), coin_text);
}

TEST_F(NothingIsLost, AWatchingGameHearsASave) {
  open("coin.sound.json", coin_text);
  SoundLibrary library{project.path()};
  const Sound coin = library["coin"];
  click("Explosion");
  press("Ctrl+S");
  EXPECT_EQ(library.poll(), std::vector<std::string>{"coin"});
  EXPECT_EQ(coin.samples()->interleaved, synthesize_zzfx(params())->interleaved);
}

TEST_F(NothingIsLost, LayoutAndOpenFilesAreRemembered) {
  open("a.sound.json", coin_text);
  open("b.sound.json", coin_text);
  press("Ctrl+PgUp");
  click("Grid");
  window->addDockWidget(Qt::RightDockWidgetArea, window->findChild<QDockWidget*>("Files"));
  window->resize(1200, 700);
  restart();
  EXPECT_EQ(window->size(), QSize(1200, 700));
  EXPECT_EQ(window->dockWidgetArea(window->findChild<QDockWidget*>("Files")), Qt::RightDockWidgetArea);
  EXPECT_TRUE(find<QListView>("Files"));
  EXPECT_EQ(window->tabs().count(), 2);
  EXPECT_EQ(document().path(), path("a.sound.json"));
}

TEST_F(NothingIsLost, OpenFilesAreOnRecordBeforeAnyCrash) {
  open("a.sound.json", coin_text);
  EXPECT_TRUE(eventually(
      [&] { return test::file_contents(home / "knell/studio.ini").find("a.sound.json") != std::string::npos; }));
}

TEST_F(NothingIsLost, WorkIsRecoveredAfterTheProgramIsKilled) {
  write("fx/coin.sound.json", coin_text);
  QProcess studio;
  run_and_press(studio, path("fx/coin.sound.json"), {"ctrl+2"});  // Its folder is fx, and the next one's is above that.
  ASSERT_TRUE(eventually([this] { return has_copy_holding("slide"); }));
  start();
  EXPECT_EQ(window->tabs().count(), 0) << "That Studio is still running, so the work is its own";
  studio.kill();
  ASSERT_TRUE(studio.waitForFinished());

  restart();
  EXPECT_TRUE(document().is_modified());
  EXPECT_LT(params().slide, 0) << "Ctrl+2 is the laser";
  EXPECT_EQ(read("fx/coin.sound.json"), coin_text);
  answer("Discard");
  restart();
  EXPECT_EQ(document().text(), coin_text);
}

TEST_F(NothingIsLost, EditsToASoundASceneAndAMixAllSurviveAKill) {
  struct Work {
    QString file;
    std::string saved;
    QString steps;  ///< Keys, and after > the name of a control to tab to.
    int entries;
  };
  const std::array<Work, 3> table{{
      {"pad.sound.json", R"json({"format": 1, "layers": ["zzfx(1,0)"]})json",
       ">Add a marker,space,>Layer Level,Left,>Layer Level curve,space", 3},
      // The ground keeps the plan's middle where it is, whenever the plan is fitted.
      {"hall.scene.json", R"({"format": 1, "geometry": [{"box": {"min": [-9, -2, -9], "max": [9, -1.7, 9]}}]})",
       ">Add room,space,Return,shift+Left,shift+Down,Return,>Add door,space,shift+Down,Return,Left,Return", 2},
      {"game.mix.json", R"({"format": 1})", ">music level,Left,>Add Compressor,space", 2},
  }};
  for (const Work& work : table) open(work.file, work.saved);
  restart();
  // A rehearsal here finds the keys to press there, and what they should come to.
  QStringList keys;
  std::map<QString, QByteArray> edited;
  for (const Work& work : table) {
    for (const QString& step : ("ctrl+Tab," + work.steps).split(',')) {
      if (!step.startsWith('>')) press(step);
      keys << (step.startsWith('>') ? QStringList(tab_to(step.mid(1)), "Tab") : QStringList{step});
    }
    ASSERT_EQ(undo_entries(), work.entries) << work.file.toStdString();
    edited[path(work.file)] = document().text();
  }
  window.reset();

  QProcess studio;
  run_and_press(studio, path(""), keys);
  for (const auto& each : edited) ASSERT_TRUE(eventually([&] { return has_copy_holding(each.second); }));
  studio.kill();
  ASSERT_TRUE(studio.waitForFinished());
  start();
  for (const Work& work : table) {
    const Document* recovered = window->workspace().document(path(work.file));
    ASSERT_TRUE(recovered);
    EXPECT_EQ(recovered->text(), edited[path(work.file)]);
    EXPECT_EQ(read(work.file), work.saved);
  }
}

}  // namespace knell::studio
