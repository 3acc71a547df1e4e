#include <QtTest/qtestmouse.h>
#include <QAbstractItemView>
#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QDir>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QSlider>
#include <QTableWidget>
#include <QTextBrowser>

#include "apps/studio/driver.hpp"
#include "files/file_operations.hpp"
#include "files/file_panel.hpp"
#include "knell/files.hpp"
#include "knell/scene.hpp"
#include "widgets/controls.hpp"
#include "window/document_tabs.hpp"

namespace knell::studio {

class Files : public StudioTest {
 protected:
  QString listed() const {
    const FileModel& model = window->files().model();
    QStringList names;
    for (int row = 0; row < model.rowCount(); ++row) names << model.index(row, 0).data().toString();
    return names.join(' ');
  }
  bool comes_to_list(const QString& names) {
    return eventually([&] { return listed() == names; });
  }
  QImage picture_of(const QString& name) const {
    QAbstractItemView& view = window->files().view();
    return view.viewport()->grab(view.visualRect(window->files().model().index_of(path(name)))).toImage();
  }
  bool wears_badge(const QString& name) const {
    const QImage item = picture_of(name);
    const QRect badge = window->files().delegate().badge_in(item.rect());
    return item.pixelColor(badge.left() + 2, badge.center().y()) == window->palette().color(warning_role);
  }
};

TEST_F(Files, AreListedSearchedAndFollowedOnDisk) {
  for (const char* name : {"hit10.sound.json", "hit2.sound.json", "ui/Éclat.sound.json", "notes.txt", ".hidden/x.wav"})
    write(name, coin_text);
  start();
  EXPECT_TRUE(comes_to_list("ui hit2.sound.json hit10.sound.json")) << listed().toStdString();
  click("List");
  EXPECT_EQ(listed(), "Éclat.sound.json hit2.sound.json hit10.sound.json");
  type("Search", "CLAT ui", false);
  EXPECT_EQ(listed(), "Éclat.sound.json");
  type("Search", "", false);
  write("ui/new/deep.wav", "");
  QFile::remove(path("hit2.sound.json"));
  EXPECT_TRUE(comes_to_list("deep.wav Éclat.sound.json hit10.sound.json")) << listed().toStdString();
}

TEST_F(Files, ShowAWaveformThatFollowsTheFile) {
  write("a.sound.json", coin_text);
  start();
  click("Grid");
  ASSERT_TRUE(comes_to_list("a.sound.json"));
  const auto wave_pixels = [this] {
    const QImage item = picture_of("a.sound.json");
    int count = 0;
    for (int x = 2; x < item.width() - 2; ++x) count += item.pixelColor(x, 18).blue() > 150 ? 1 : 0;
    return count;
  };
  ASSERT_TRUE(eventually([&] { return wave_pixels() > 20; }));
  write("a.sound.json", R"({"format": 1, "zzfx": {"volume": 0}})");
  EXPECT_TRUE(eventually([&] { return wave_pixels() == 0; }));
}

TEST_F(Files, PlayOneAtATimeWithAStopBadgeInEveryView) {
  write_tone("low.wav", 300, 30, 8000);
  write("high.sound.json",
        R"({"format": 1, "zzfx": {"frequency": 2000, "randomness": 0, "sustain": 1}, "loop": true})");
  start();
  for (const char* view : {"Tree", "List", "Grid"}) {
    SCOPED_TRACE(view);
    click(view);
    double_click_file("low.wav");
    EXPECT_TRUE(wears_badge("low.wav"));
    pick_file("high.sound.json");
    press("Space");
    EXPECT_TRUE(wears_badge("high.sound.json"));
    EXPECT_FALSE(wears_badge("low.wav"));
    choose_from_file_menu("high.sound.json", "Stop");
    EXPECT_FALSE(wears_badge("high.sound.json"));
    choose_from_file_menu("low.wav", "Play");
    EXPECT_TRUE(wears_badge("low.wav"));
    double_click_file("low.wav");
    EXPECT_FALSE(wears_badge("low.wav"));
  }
  press("Space");
  EXPECT_TRUE(eventually([&] { return preview().position(path("low.wav")) > 0.1; }));
  pick_file("high.sound.json");
  press("Space");
  EXPECT_TRUE(eventually([&] { return test::fit_tone(listen(0.1), 300).amplitude < 0.001; }));
  EXPECT_NEAR(test::dominant_hz(listen(0.1)), 2000, 10);
}

TEST_F(Files, PlayAtThePreviewVolumeWithNoPlace) {
  write_tone("tone.wav", 1000, 1);
  write("music.sound.json",
        R"({"format": 1, "file": "tone.wav", "loop": true, "category": "music", "max_distance": 2})");
  start();
  EXPECT_FALSE(preview().device().is_audible());
  choose_from_file_menu("music.sound.json", "Play");
  EXPECT_NEAR(test::peak(listen(0.1)), 0.25, 0.002);
  on_dialog([](QWidget& dialog) {
    dialog.findChild<QSlider*>()->setValue(50);
    dialog.close();
  });
  press("Ctrl+,");
  restart();
  choose_from_file_menu("music.sound.json", "Play");
  EXPECT_NEAR(test::peak(test::between(listen(0.2), 0.1, 0.2)), 0.25 / 4, 0.002);
}

TEST_F(Files, StreamAFiveMinuteRecordingWhateverItsSettings) {
  write_tone("long.wav", 440, 300, 8000);
  write("long.sound.json", R"({"format": 1, "file": "long.wav", "stream": false})");
  EXPECT_TRUE(SoundRecipe::of_file(path("long.sound.json")).make().is_streamed());
  start();
  double_click_file("long.wav");
  EXPECT_NEAR(test::dominant_hz(listen(0.2)), 440, 5);
}

TEST_F(Files, SayWhyOneCannotLoad) {
  write("<b>broken.wav", "This is no audio");
  start();
  double_click_file("<b>broken.wav");
  EXPECT_TRUE(output().contains("<b>broken.wav"));
  EXPECT_TRUE(find<QWidget>("Output"));
  EXPECT_FALSE(wears_badge("<b>broken.wav"));
  for (const char* keys : {"Alt+4", "Ctrl+A", "Ctrl+C"}) press(keys);
  EXPECT_EQ(QApplication::clipboard()->text(), output());
}

TEST_F(Files, AreDuplicatedAndGoToTheTrash) {
  open("coin.sound.json", coin_text);
  choose_from_file_menu("coin.sound.json", "Duplicate");
  EXPECT_EQ(read("coin-2.sound.json"), coin_text);
  pick_file("coin.sound.json");
  answer("Move to trash");
  press("Del");
  EXPECT_TRUE(comes_to_list("coin-2.sound.json"));
  EXPECT_EQ(test::file_contents(home / "Trash/files/coin.sound.json"), coin_text);
  EXPECT_EQ(window->tabs().count(), 0);
}

TEST_F(Files, ThatAreMadeAreSelectedAtOnceUnlessAnotherIsClickedBeforeTheyAreListed) {
  write("coin.sound.json", coin_text);
  start();
  FilePanel& files = window->files();
  const QStringList coin{path("coin.sound.json")};
  pick_file("coin.sound.json");
  // No event is handled between these steps, so the scan's result comes after them.
  duplicate_files(window->workspace(), coin);
  QTest::mouseClick(files.view().viewport(), Qt::LeftButton, {},
                    files.view().visualRect(files.view().currentIndex()).center());
  wait_for_list();
  EXPECT_EQ(files.selection(), coin);
  duplicate_files(window->workspace(), coin);
  EXPECT_EQ(files.selection(), QStringList{path("coin-3.sound.json")});
  wait_for_list();
  EXPECT_EQ(files.current()->path, path("coin-3.sound.json"));
}

TEST_F(Files, ThatAreMadeAreActedOnBeforeTheyAreListed) {
  write("coin.sound.json", coin_text);
  start();
  pick_file("coin.sound.json");
  // No event is handled between these steps.
  duplicate_files(window->workspace(), {path("coin.sound.json")});
  window->files().activate();
  EXPECT_EQ(document().path(), path("coin-2.sound.json"));
  create_folder(window->workspace(), window->workspace().folder(), "fx");
  EXPECT_EQ(window->files().current_folder(), path("fx"));
}

TEST_F(Files, AreRenamedWithEveryReferenceMended) {
  write_tone("steps/one.wav", 500, 0.1);
  write_tone("one.wav", 500, 0.1);
  write("steps/any.sound.json", R"({"format": 1, "caption": "one.wav", "variations": ["one.wav", "../one.wav"]})");
  write("near.sound.json",
        "// Keep me.\n"
        R"({"format": 1, "file": "steps\\one.wav"})");
  open("hall.scene.json",
       R"({"format": 1, "sounds": {"a": "steps/one.wav"}, "emitters": [{"sound": "steps/any.sound.json"}]})");
  type("Duration", "3");

  answer_with_text("left");
  choose_from_file_menu("steps/one.wav", "Rename");
  const SoundDesc any = saved_sound("steps/any.sound.json");
  const auto& choices = std::get<VariationsSource>(any.source).choices;
  EXPECT_EQ(std::get<FileSource>(choices[0].source).path, "left.wav");
  EXPECT_EQ(std::get<FileSource>(choices[1].source).path, "../one.wav");
  EXPECT_EQ(any.settings.caption, "one.wav");

  answer_with_text("feet");
  choose_from_file_menu("steps", "Rename");
  EXPECT_TRUE(load_sound(path("near.sound.json").toStdString()).preload());
  EXPECT_TRUE(read("near.sound.json").starts_with("// Keep me."));
  EXPECT_TRUE(preload_sounds(*load_scene(to_path(path("hall.scene.json")))));
  press("Ctrl+S");
  const Scene scene = *load_scene(to_path(path("hall.scene.json")));
  EXPECT_TRUE(preload_sounds(scene));
  EXPECT_EQ(scene.duration, 3);
}

TEST_F(Files, KeepTheirNewNamesThroughUndoAndRedo) {
  write("é.sound.json", coin_text);
  open("hall.scene.json", R"({"format": 1, "sounds": {"a": "\u00e9.sound.json"}})");
  type("Duration", "3");
  type("Duration", "4");
  press("Ctrl+Z");
  answer_with_text("bell");
  choose_from_file_menu("é.sound.json", "Rename");
  answer_with_text("gong");
  choose_from_file_menu("bell.sound.json", "Rename");
  press("Alt+2");
  for (const auto& [keys, duration] : {std::pair{"Ctrl+Y", "4"}, {"Ctrl+Z", "3"}, {"Ctrl+Z", ""}}) {
    press(keys);
    EXPECT_EQ(field("Duration"), duration);
    EXPECT_EQ(Place{document()}["sounds"]["a"].text(), "gong.sound.json");
  }
  EXPECT_FALSE(document().is_modified());
}

TEST_F(Files, LeaveUnsavedWorkInAnOpenFileThatARenameCannotReach) {
  write("coin.sound.json", coin_text);
  write(".drafts/any.sound.json", R"({"format": 1, "variations": ["../coin.sound.json"]})");
  start();
  window->open(path(".drafts/any.sound.json"));
  answer_with_text("gold");
  choose_from_file_menu("coin.sound.json", "Rename");
  EXPECT_TRUE(document().is_modified());
  press("Ctrl+S");
  EXPECT_TRUE(load_sound(path(".drafts/any.sound.json").toStdString()).preload());
}

TEST_F(Files, AreDraggedToAFolderWithEveryReferenceMendedAsOneUndo) {
  write_tone("a.wav", 500, 0.1);
  write_tone("stays.wav", 500, 0.1);
  write("feet/keep.txt", "");
  write("any.sound.json",
        R"json({"format": 1, "variations": ["a.wav", "stays.wav", "zzfx(1,.05)"], "category": "x.y"})json");
  open("hall.scene.json", R"({"format": 1, "sounds": {"a": "any.sound.json"}})");
  const auto all_loads = [this] { return bool{preload_sounds(*load_scene(to_path(path("hall.scene.json"))))}; };
  pick_files("a.wav", "any.sound.json");
  drag_files("a.wav", *window->files().view().viewport(), file_point("feet"));
  EXPECT_TRUE(exists("feet/a.wav") && exists("feet/any.sound.json"));
  EXPECT_TRUE(all_loads());
  EXPECT_EQ(saved_sound("feet/any.sound.json").settings.category.name(), "x.y");
  EXPECT_EQ(Place{document()}["sounds"]["a"].text(), "feet/any.sound.json");
  press("Ctrl+Z");
  EXPECT_TRUE(exists("a.wav") && exists("any.sound.json"));
  EXPECT_TRUE(all_loads());
  pick_file("stays.wav");
  answer_with_text("new/deep");
  press("F6");
  EXPECT_TRUE(exists("new/deep/stays.wav"));
  EXPECT_TRUE(all_loads());
  EXPECT_FALSE(document().is_modified());
}

TEST_F(Files, ThatAreBrokenAreReportedOnlyIfTheyNameOneOfManyThatMoved) {
  for (int i = 10; i < 50; ++i) write(QString{"a%1.sound.json"}.arg(i), coin_text);
  write("names.sound.json", R"({"format": 1, "variations": ["a33.sound.json")");
  write("other.sound.json", R"({"format": 1, "variations": ["b.wav")");
  start();
  pick_files("a10.sound.json", "a49.sound.json");
  answer_with_text("coins");
  press("F6");
  ASSERT_TRUE(exists("coins/a10.sound.json") && exists("coins/a49.sound.json"));
  EXPECT_TRUE(output().contains("Not mended: names.sound.json"));
  EXPECT_FALSE(output().contains("Not mended: other.sound.json"));
}

TEST_F(Files, AreImportedAsCopiesOverNothingAsOneUndo) {
  const test::TempFolder desktop;
  write("a.wav", "mine");
  start();
  const auto outside = [&desktop](const char* name) { return path_to_qt(desktop.write(name, name)); };
  drop_from_desktop({outside("a.wav"), folder_of(outside("pack/b.ogg")), outside("notes.txt")},
                    *window->centralWidget(), {50, 50});
  EXPECT_TRUE(eventually([&] { return listed().split(' ').size() == 3; }));
  EXPECT_EQ(read("a.wav") + read("a-2.wav") + read("pack/b.ogg"), "minea.wavpack/b.ogg");
  EXPECT_TRUE(output().contains("notes.txt: not imported"));
  press("Ctrl+Z");
  EXPECT_TRUE(comes_to_list("a.wav"));
  press("Ctrl+Y");
  EXPECT_EQ(read("pack/b.ogg"), "pack/b.ogg");
  answer_with_file(QDir{path("")}.relativeFilePath(outside("c.flac")));
  press("Ctrl+I");
  EXPECT_TRUE(output().endsWith("Imported c.flac")) << output().toStdString();
  EXPECT_EQ(test::file_contents(desktop / "a.wav"), "a.wav");
}

TEST_F(Files, AreEditedAsATableWithOneUndoForEachEntry) {
  write_tone("c.wav", 500, 0.1);
  write("takes.sound.json", R"({"format": 1, "variations": ["c.wav"]})");
  write("b.sound.json", R"({"format": 1, "zzfx": {}, "volume_db": -2, "max_distance": 5})");
  open("a.sound.json", coin_text);
  type("Frequency", "300");
  pick_files("a.sound.json", "c.wav");
  press("Ctrl+T");
  expect_every_stop_named();
  tab_to("Table of sounds");
  const auto enter = [this](const QString& text) {
    type_keys(text);
    press("Return");
  };
  press("Ctrl+A");
  enter("-=3");
  const auto level_of = [this](const char* name) {
    return saved_sound(name + QString{".sound.json"}).settings.volume_db;
  };
  EXPECT_EQ((std::array{level_of("a"), level_of("b"), level_of("c")}), (std::array{-3.0F, -5.0F, -3.0F}));
  EXPECT_TRUE(output().endsWith("recordings themselves: takes.sound.json")) << output().toStdString();
  EXPECT_EQ(Place{document()}["volume_db"].number(), -3);
  EXPECT_EQ(Place{document()}["zzfx"]["frequency"].number(), 300);
  EXPECT_EQ(std::get<ZzfxParams>(saved_sound("a.sound.json").source).frequency, 925) << "Unsaved work stays unsaved";
  for (int column = 0; column < 6; ++column) press("Right");
  press("Ctrl+A");
  enter("30");
  EXPECT_EQ(saved_sound("a.sound.json").settings.min_distance, 1) << "b would not load, so nothing changes";
  press("Ctrl+Z");
  EXPECT_EQ((std::array{level_of("a"), level_of("b")}), (std::array{0.0F, -2.0F}));
  EXPECT_FALSE(exists("c.sound.json"));
  EXPECT_EQ(get<QTableWidget>().item(1, 0)->text(), "-2");
}

TEST_F(Files, MakeVariationsWithTheirOwnSettingsAsOneUndo) {
  for (const char* name : {"hit_1.wav", "hit_2.wav"}) write_tone(name, 500, 0.1);
  write("hit_2.sound.json", R"({"format": 1, "file": "hit_2.wav", "volume_db": -4})");
  start();
  pick_file("hit_1.wav");
  press("Ctrl+A");
  on_dialog([](QWidget& dialog) { dynamic_cast<QDialog&>(dialog).accept(); });
  press("Ctrl+G");
  const std::vector<Sound> takes = load_sound_file(to_path(path("hit.sound.json"))).parts();
  ASSERT_EQ(takes.size(), 2U);
  EXPECT_EQ(takes[1].settings().volume_db, -4);
  press("Ctrl+Z");
  EXPECT_FALSE(exists("hit.sound.json"));
}

TEST_F(Files, NameWhoUsesThemBeforeTheyGoAndComeBackWithUndo) {
  write("fx/a.wav", "audio");
  write("fx/inside.sound.json", R"({"format": 1, "file": "a.wav"})");
  write("hall.scene.json", R"({"format": 1, "emitters": [{"sound": "fx/a.wav"}]})");
  start();
  pick_file("fx");
  on_dialog([](QWidget& dialog) {
    auto& box = dynamic_cast<QMessageBox&>(dialog);
    EXPECT_TRUE(box.text().endsWith("load:\n\nhall.scene.json")) << box.text().toStdString();
    EXPECT_EQ(box.defaultButton()->text(), "Cancel");
    box.buttons().front()->click();
  });
  press("Del");
  EXPECT_FALSE(exists("fx"));
  press("Ctrl+Z");
  EXPECT_EQ(read("fx/a.wav"), "audio");
  EXPECT_TRUE(QDir{path_to_qt(home / "Trash/info")}.isEmpty());
}

TEST_F(Files, AreNamedAfterANewSoundButNotAnOldOne) {
  open("old.sound.json", coin_text);
  type("Name", "Gold");
  press("Ctrl+N");
  type("Name", "Door/slam");
  EXPECT_TRUE(comes_to_list("Door-slam.sound.json old.sound.json"));
  EXPECT_EQ(undo_entries(), 1);
  press("Ctrl+Z");
  EXPECT_EQ(document().path(), path("sound.sound.json"));
}

TEST_F(Files, ThatAreNewGoWithOneUndoWhateverTheyHaveBeenNamed) {
  start();
  for (const auto& [button, file] :
       {std::pair{"New sound", "sound.sound.json"}, {"New scene", "scene.scene.json"}, {"Mixer", "game.mix.json"}}) {
    click(button);
    EXPECT_TRUE(exists(file));
    press("Ctrl+Z");
    EXPECT_FALSE(exists(file) || window->tabs().current()) << file;
  }
  press("Ctrl+N");
  type("Name", "Bell");
  for (const char* keys : {"Ctrl+S", "Alt+1", "Ctrl+Z"}) press(keys);
  EXPECT_FALSE(exists("Bell.sound.json"));
  press("Ctrl+Y");
  EXPECT_EQ(saved_sound("Bell.sound.json").settings.name, "Bell");
}

TEST_F(Files, OfAnotherProjectOpenFromAFolderOrRecentAndHelpIsTheManual) {
  write("other/keep.txt", "");
  start();
  press("F1");
  EXPECT_TRUE(get<QTextBrowser>("Manual").toPlainText().contains("Ctrl+Shift+N"));
  answer_with_file("other");
  press("Ctrl+O");
  EXPECT_EQ(window->next_folder(), path("other"));
  window = nullptr;
  window = std::make_unique<MainWindow>(path("other"));
  for (const QMenu* menu : window->findChildren<QMenu*>()) {
    if (menu->title() == "&Recent") menu->actions().at(0)->trigger();
  }
  EXPECT_EQ(window->next_folder() + '/', path(""));
}

TEST_F(Files, AreNeverRenamedOverAnother) {
  write("b.sound.json", "other");
  open("a.sound.json", coin_text);
  for (const char* name : {"b", "../up"}) {
    answer_with_text(name);
    choose_from_file_menu("a.sound.json", "Rename");
  }
  EXPECT_EQ(read("b.sound.json"), "other");
  EXPECT_EQ(read("a.sound.json"), coin_text);
  answer_with_text("A");
  choose_from_file_menu("a.sound.json", "Rename");
  EXPECT_EQ(document().path(), path("A.sound.json"));
  EXPECT_FALSE(document().is_modified());
}

}  // namespace knell::studio
