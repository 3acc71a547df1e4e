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

using NothingIsLost = StudioTest;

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
  studio.start("knell-studio", {path("fx/coin.sound.json")});  // Its folder is fx, and the next one's is above that.
  ASSERT_TRUE(test::Xvfb::xdotool(
      {"search", "--sync", "--onlyvisible", "--name", "knell Studio", "windowfocus", "--sync", "key", "ctrl+2"}));
  const auto has_copy = [this] {
    for (QDirIterator each{path_to_qt(home.path()) + "/knell-studio/recovery", QDir::Files,
                           QDirIterator::Subdirectories};
         each.hasNext();) {
      if (each.nextFileInfo().suffix().isEmpty()) return true;
    }
    return false;
  };
  ASSERT_TRUE(eventually(has_copy));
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

}  // namespace knell::studio
