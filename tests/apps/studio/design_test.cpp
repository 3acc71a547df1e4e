// Layers, curves, loops, materials and the mixer, worked as a sound designer would.

#include <QAbstractButton>
#include <QAccessible>
#include <QApplication>
#include <QComboBox>
#include <QDirIterator>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QScrollArea>
#include <QScrollBar>
#include <QSlider>
#include <QTabBar>

#include "apps/studio/driver.hpp"
#include "knell/files.hpp"
#include "knell/mix_file.hpp"
#include "knell/scene.hpp"
#include "sound/layer_lanes.hpp"
#include "widgets/waveform.hpp"

namespace knell::studio {

class Design : public StudioTest {
 protected:
  static constexpr const char* two_layers = R"({"format": 1, "loop": true, "layers": ["low.wav", "high.wav"]})";

  void SetUp() override {
    StudioTest::SetUp();
    write_tone("low.wav", 400, 1);
    write_tone("high.wav", 1000, 1);
  }

  /// It must be one undo entry, which undoes and redoes exactly.
  void edit(const std::function<void()>& action) {
    const QByteArray before = document().text();
    const int index = document().history().index();
    action();
    const QByteArray after = document().text();
    ASSERT_EQ(document().history().index(), index + 1) << after.toStdString() << output().toStdString();
    press("Ctrl+Z");
    EXPECT_EQ(document().text(), before);
    press("Ctrl+Shift+Z");
    EXPECT_EQ(document().text(), after);
  }
  void edit(const QString& name, const QString& text) {
    edit([&] { type(name, text); });
  }
  void edit_by_click(const QString& button) {
    edit([&] { click(button); });
  }

  /// Waits for the copy that would be recovered after a kill, and then saves.
  void expect_kept_and_save() {
    EXPECT_TRUE(eventually([this] {
      for (QDirIterator each{path_to_qt(home.path()), QDir::Files, QDirIterator::Subdirectories}; each.hasNext();) {
        const Result<QByteArray> copy = Document::read(each.next());
        if (copy && copy->contains(document().text())) return true;
      }
      return false;
    }));
    press("Ctrl+S");
  }

  void show_tab(const QString& title) {
    for (QTabBar* bar : window->findChildren<QTabBar*>()) {
      for (int index = 0; index < bar->count() && bar->isVisible(); ++index) {
        if (bar->tabText(index) == title) return click(*bar, bar->tabRect(index).center());
      }
    }
    FAIL() << title.toStdString();
  }

  /// The tone's amplitude in its loudest 10 ms.
  static double loudest(test::SignalView heard, double hz) {
    double most = 0;
    for (; heard.size() >= 480; heard = heard.subspan(480))
      most = std::max(most, test::fit_tone(heard.first(480), hz).amplitude);
    return most;
  }

  /// Every control that shows and that Tab reaches has a name, and nothing scrolls sideways.
  void expect_accessible() {
    for (QWidget* widget : window->centralWidget()->findChildren<QWidget*>()) {
      if (!widget->isVisible() || !(widget->focusPolicy() & Qt::TabFocus) || widget->focusProxy()) continue;
      EXPECT_NE(QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name), "")
          << widget->metaObject()->className();
    }
    for (const QScrollArea* area : window->centralWidget()->findChildren<QScrollArea*>()) {
      EXPECT_FALSE(area->horizontalScrollBar()->isVisible());
    }
  }

  LaneView& lanes() {
    EXPECT_TRUE(eventually([&] { return get<LaneView>().clip_area(0).width() > 50; }));
    return get<LaneView>();
  }
  WaveView& wave() {
    EXPECT_TRUE(eventually([&] { return !get<WaveView>().analysis().peaks.empty(); }));
    return get<WaveView>();
  }
  SoundSettings settings() { return SoundPlace{Place{document()}}.read()->settings; }
};

TEST_F(Design, KeepsASoundAsItsFirstLayerOrVariation) {
  open("shot.sound.json", R"({"format": 1, "file": "low.wav", "trim": [0.1, 0.5], "volume_db": -3})");
  edit([&] { choose("Kind of sound", "Variations"); });
  edit([&] { choose("Kind of sound", "Layers"); });
  expect_kept_and_save();
  const SoundDesc saved = saved_sound("shot.sound.json");
  const SoundDesc first =
      std::get<VariationsSource>(std::get<LayersSource>(saved.source).layers.at(0).source).choices.at(0);
  EXPECT_EQ(std::get<FileSource>(first.source).path, "low.wav");
  EXPECT_EQ(first.settings.trim, (Interval{0.1, 0.5}));
  EXPECT_EQ(saved.settings, SoundSettings{.volume_db = -3});
}

TEST_F(Design, DragsALayerItsEdgesAndItsCorners) {
  open("shot.sound.json", R"({"format": 1, "layers": ["low.wav", {"file": "high.wav", "pitch": 2}]})");
  click("Auto-play");
  LaneView& view = lanes();
  const auto pull = [&](double from, double to, bool by_corner) {
    const int y = qRound(by_corner ? view.clip_area(1).top() + 4 : view.clip_area(1).center().y());
    edit([&] { drag(view, {qRound(view.x_of(from)), y}, {qRound(view.x_of(to)), y}); });
  };
  pull(0.25, 0.45, false);  // It now lies from 0.2 to 0.7.
  pull(0.2, 0.3, false);
  pull(0.7, 0.6, false);
  pull(0.3, 0.35, true);
  pull(0.6, 0.5, true);
  EXPECT_EQ(field("Layer Pitch"), "2");
  expect_accessible();
  expect_kept_and_save();
  const SoundSettings layer = std::get<LayersSource>(saved_sound("shot.sound.json").source).layers.at(1).settings;
  EXPECT_NEAR(layer.delay, 0.3, 0.005);
  EXPECT_NEAR(layer.trim->from, 0.2, 0.01);
  EXPECT_NEAR(layer.trim->to, 0.8, 0.01);
  EXPECT_NEAR(layer.fade_in, 0.1, 0.01);
  EXPECT_NEAR(layer.fade_out, 0.2, 0.01);
  // It is heard where it is drawn.
  const test::Signal mix = load_sound_file(to_path(path("shot.sound.json"))).samples()->interleaved;
  EXPECT_LT(test::fit_tone(test::between(mix, 0.2, 0.29), 2000).amplitude, 0.002);
  EXPECT_NEAR(test::fit_tone(test::between(mix, 0.37, 0.48), 2000).amplitude, 0.25, 0.01);
  EXPECT_LT(test::fit_tone(test::between(mix, 0.61, 0.7), 2000).amplitude, 0.002);
}

TEST_F(Design, AddsAFileThatIsDroppedOnTheLanes) {
  open("shot.sound.json", R"({"format": 1, "layers": ["low.wav"]})");
  LaneView& view = lanes();
  drop_from_desktop({path("high.wav")}, view, view.rect().center());
  ASSERT_TRUE(eventually([&] { return shows_button("Select layer 2"); }));
  EXPECT_EQ(undo_entries(), 1);
  EXPECT_EQ(Place{document()}["layers"].item(1).text(), "high.wav");
}

TEST_F(Design, MutesSolosAndBalancesLayersWhileTheyPlay) {
  open("pad.sound.json", two_layers);
  click("Play");
  click("Mute layer 1");
  EXPECT_TRUE(hears(1000, 0.25));
  EXPECT_TRUE(hears(400, 0));
  click("Mute layer 1");
  click("Solo layer 1");
  EXPECT_TRUE(hears(1000, 0));
  click("Solo layer 1");
  EXPECT_EQ(undo_entries(), 0);
  lanes().setFocus();
  press("Down");
  edit("Layer Level", "-12dB");
  EXPECT_TRUE(hears(1000, 0.0628));
  edit("Level", "-6");
  EXPECT_TRUE(hears(400, 0.1253));
  auto& pitch = get<QSlider>("Pitch");
  hold(pitch, along(pitch, 0.7));
  EXPECT_TRUE(hears(400 * settings().pitch, 0.1253));
  release(pitch, along(pitch, 0.7));
  EXPECT_EQ(plays, 1);
}

TEST_F(Design, PutsAnEngineOnAnRpmCurveByKeyboard) {
  open("engine.sound.json", R"({"format": 1, "file": "low.wav", "loop": true})");
  edit([&] {
    get<QAbstractButton>("Pitch curve").setFocus();
    press("Space");
  });
  edit("Pitch parameter", "rpm");
  edit("Pitch point at", "1500");
  edit("Pitch point value", "0.5");
  auto& plot = get<QWidget>("Pitch plot");
  plot.setFocus();
  press("Right");
  edit("Pitch point value", "2");
  EXPECT_EQ(settings().curves.pitch, (Curves{{"rpm", {{1500, 0.5F}, {6000, 2}}}}));
  ASSERT_TRUE(eventually([&] { return find<QSlider>("Parameter rpm") != nullptr; }));
  const int started = plays;
  type("Parameter rpm", "4500");
  EXPECT_TRUE(hears(600, 0.25));
  EXPECT_EQ(plays, started);
  expect_accessible();

  plot.setFocus();
  press("Left");
  for (const char* key : {"Ins", "Up", "Shift+Right"}) edit([&] { press(key); });
  EXPECT_GT(settings().curves.pitch[0].points.at(1).at, 3750);
  EXPECT_GT(settings().curves.pitch[0].points.at(1).value, 1.25);
  edit([&] { press("Del"); });
  edit([&] { double_click(plot, {plot.width() / 2, 15}); });
  edit([&] { drag(plot, {plot.width() / 2, 15}, {plot.width() / 2, 200}); });
  EXPECT_EQ(settings().curves.pitch[0].points.at(1).value, 0.1F);
  edit_by_click("Remove the point of Pitch");
  edit_by_click("Add a parameter to Pitch");
  edit_by_click("Pitch curve");
  expect_kept_and_save();
  EXPECT_EQ(saved_sound("engine.sound.json").settings, (SoundSettings{.loop = true, .pitch = 1.5F}));
}

TEST_F(Design, StartsACurveOnTheSoundsParameterAndMeasuresThePeakAtItsSlider) {
  open("car.sound.json",
       R"({"format": 1, "layers": [{"file": "low.wav", "blend": {"rpm": [[1000, 0.25], [5000, 1]]}}]})");
  ASSERT_TRUE(eventually([&] { return label("facts").endsWith("peak -18.1 dB"); })) << label("facts").toStdString();
  type("Parameter rpm", "5000");
  EXPECT_TRUE(eventually([&] { return label("facts").endsWith("peak -12.0 dB"); }));
  type("Level", "-3");
  EXPECT_TRUE(eventually([&] { return label("facts").endsWith("peak -15.0 dB"); }));
  click("Pitch curve");
  EXPECT_EQ(settings().curves.pitch, (Curves{{"rpm", {{1000, 1}, {5000, 1}}}}));
}

TEST_F(Design, RepeatsWhileHeldAndPlaysTheTailOnRelease) {
  open("gun.sound.json", R"({"format": 1, "layers": [{"file": "low.wav", "trim": [0, 0.02], "repeat": 0.05},
                             {"file": "high.wav", "trim": [0, 0.2], "on_release": true}]})");
  auto& button = get<QAbstractButton>("Hold");
  hold(button, {8, 8});
  ASSERT_TRUE(eventually([&] { return preview().engine().stats().started > 5; }));
  EXPECT_LT(loudest(take_mix(), 1000), 0.1);
  release(button, {8, 8});
  ASSERT_TRUE(eventually([&] { return preview().playing().isEmpty(); }));
  EXPECT_NEAR(loudest(take_mix(), 1000), 0.25, 0.05);
}

TEST_F(Design, PlaysAReleaseLayerAtOnceIfNothingGoesOn) {
  open("latch.sound.json",
       R"({"format": 1, "trim": [0, 0.1], "layers": ["low.wav", {"file": "high.wav", "on_release": true}]})");
  click("Play");
  ASSERT_TRUE(eventually([&] { return preview().playing().isEmpty(); }));
  EXPECT_NEAR(loudest(take_mix(), 1000), 0.25, 0.05);
  open("game.mix.json", R"({"format": 1})");
  EXPECT_EQ(output(), "");
  double_click_file("latch.sound.json");
  choose("Snap", "Snap to beats");
  EXPECT_TRUE(output().contains("Tempo"));
}

TEST_F(Design, SnapsALoopAndPlaysItsSeam) {
  write_tone("theme.wav", 50, 4);
  open("theme.sound.json", R"({"format": 1, "file": "theme.wav", "bpm": 100})");
  click("Auto-play");
  WaveView& view = wave();
  edit([&] { drag(view, along(view, 0), along(view, 0.2637)); });
  EXPECT_NEAR(*settings().loop_start, 1.06, 1.1 / 48000);
  choose("Snap", "Snap to beats");
  edit([&] { drag(view, along(view, 1), along(view, 0.8)); });
  EXPECT_EQ(settings().loop_end, 3);
  edit("Crossfade", "0.1");
  auto starts = std::make_shared<std::vector<double>>();
  QObject::connect(&preview(), &Preview::started, &view,
                   [this, starts] { starts->push_back(*preview().position(document().path())); });
  click("Hear the seam");
  click(view, along(view, 0.5));
  ASSERT_EQ(starts->size(), 2U);
  EXPECT_NEAR(starts->at(0), 3 - 0.97 - 0.1, 0.05);  // Half of the loop, and the crossfade, before its end.
  EXPECT_NEAR(starts->at(1), 2, 0.05);
  press("Esc");

  for (const char* key : {"Home", "Right", "Right"}) press(key);
  edit([&] { press("["); });
  EXPECT_EQ(settings().loop_start, 1.2);
  edit([&] { press("M"); });
  show_tab("Markers");
  edit("Marker 1 Name", "drop");
  edit([&] { drag(view, {qRound(view.x_of(1.2)) + 3, 9}, {qRound(view.x_of(2.5)), 9}); });
  expect_accessible();
  expect_kept_and_save();
  EXPECT_EQ(saved_sound("theme.sound.json").settings.markers, (std::vector<Marker>{{2.4, "drop"}}));
  edit_by_click("Remove Marker 1");

  for (int step = 0; step < 8; ++step) click("Zoom in");
  EXPECT_NEAR(view.span().to - view.span().from, 4.0 / 256, 1e-9);
  ASSERT_TRUE(eventually([&] { return view.detail().peaks.size() == 750; }));  // One for each sample.
  EXPECT_NEAR(view.detail().peaks[375 + 240].high, 0.25, 0.001);               // A quarter of a cycle after the cursor.
}

TEST_F(Design, DrawsEachChannelAtItsTrueLevel) {
  Samples stereo{2, 48000, {}};
  for (const float sample : test::sine(2000, 1))
    stereo.interleaved.insert(stereo.interleaved.end(), {sample, sample * 0.316F});
  ASSERT_TRUE(write_wav(to_path(path("wide.wav")), stereo));
  open("wide.sound.json", R"({"format": 1, "file": "wide.wav"})");
  const QImage picture = wave().grab().toImage();
  std::vector<double> heights{0};
  for (int y = TimeView::ruler_height; y < picture.height() * 0.6; ++y) {
    const QColor pixel = picture.pixelColor(picture.width() / 3, y);
    if (pixel.blue() > 160) {
      ++heights.back();
    } else if (heights.back() > 0) {
      heights.push_back(0);
    }
  }
  ASSERT_GE(heights.size(), 2U);
  EXPECT_NEAR(test::db(heights[0] / heights[1]), 10, 1.5);
}

TEST_F(Design, FollowsARecordingThatIsReplacedFromOutside) {
  open("take.sound.json", R"({"format": 1, "file": "low.wav"})");
  ASSERT_TRUE(eventually([&] { return label("facts").startsWith("1.00 s"); }));
  write_tone("low.wav", 400, 2);
  EXPECT_TRUE(eventually([&] { return label("facts").startsWith("2.00 s"); }));
  EXPECT_EQ(wave().span().to, 2);
}

TEST_F(Design, FollowsALayerThatIsReplacedWhileAnotherTabIsInFront) {
  open("shot.sound.json", R"({"format": 1, "layers": ["low.wav"]})");
  LaneView& view = lanes();
  open("coin.sound.json", coin_text);
  write_tone("low.wav", 400, 2);
  press("Ctrl+Tab");
  EXPECT_TRUE(eventually([&] { return std::abs(view.clip_area(0).right() - view.x_of(2)) < 1; }));
}

TEST_F(Design, DropsTypingWhoseRowAnUndoTakesAway) {
  open("engine.sound.json", R"({"format": 1, "file": "low.wav"})");
  click("Pitch curve");
  type("Pitch parameter", "rpm", false);
  click("Undo");
  EXPECT_FALSE(document().is_modified());
  EXPECT_EQ(undo_entries(), 1);
}

TEST_F(Design, TakesWhatIsValidAndRefusesWhatWouldNotLoad) {
  open("coin.sound.json", coin_text);
  click("Auto-play");
  type("Pitch jump", "1,400");
  EXPECT_EQ(params().pitch_jump, 1400);
  show_tab("Playback");
  type("Level", "-80");
  type("Near range", "30");
  type("Far range", "5");
  type("Trim start", "2");
  type("Trim end", "1");
  EXPECT_TRUE(output().contains("Far range cannot be less than Near range"));
  press("Ctrl+S");
  const SoundSettings saved = saved_sound("coin.sound.json").settings;
  EXPECT_EQ(std::tuple(saved.volume_db, saved.min_distance, saved.max_distance), std::tuple(-80, 30, 100));

  open("bad.sound.json",
       R"({"format": 1, "layers": ["low.wav", {"file": "low.wav", "min_distance": 30, "max_distance": 5}]})");
  EXPECT_TRUE(eventually([&] { return !label("facts").isEmpty(); }));
  EXPECT_EQ(label("facts"), "bad.sound.json: Layer 2, Far range: must not be less than Near range");
}

TEST_F(Design, BalancesPinnedSoundsInTheMixer) {
  write("music.sound.json", R"({"format": 1, "file": "low.wav", "loop": true, "category": "music"})");
  open("game.mix.json", R"({"format": 1})");
  answer_with_text("voice/radio");
  edit_by_click("Add a bus…");
  click("Select voice/radio");
  answer_with_file("music.sound.json");
  click("Pin a sound…");
  edit("music level", "-6");
  EXPECT_TRUE(hears(400, 0.1253));
  EXPECT_TRUE(
      eventually([&] { return std::abs(get<QWidget>("music meter").accessibleDescription().toDouble() + 18) < 0.2; }));
  click("Restart the loudness");
  // By BS.1770, a 400 Hz sine in both channels is 0.7 LU under its peak.
  EXPECT_TRUE(eventually([&] { return std::abs(label("loudness").section(' ', 0, 0).toDouble() + 18.7) < 0.15; }))
      << label("loudness").toStdString();
  for (const char* button : {"Solo voice/radio", "Mute master"}) {
    click(button);
    EXPECT_TRUE(hears(400, 0));
    click(button);
    EXPECT_TRUE(hears(400, 0.1253));
  }
  click("Select music");
  edit_by_click("Add Ducking");
  edit([&] { choose("Ducking 1 By", "voice/radio"); });
  edit("Ducking 1 Depth", "6");
  edit_by_click("Add EQ band");
  edit("Band 1 Frequency", "400");
  edit("Band 1 Gain", "-6");
  EXPECT_TRUE(hears(400, 0.0628));
  edit_by_click("Add Compressor");
  edit_by_click("Remove Compressor");
  edit("Ceiling", "-1");
  expect_accessible();

  // The new bus can be picked before the mix is saved.
  open("line.sound.json", R"({"format": 1, "file": "high.wav", "loop": true})");
  edit([&] { choose("Category", "voice/radio"); });
  EXPECT_TRUE(hears(400, 0.0315));
  press("Ctrl+S");
  EXPECT_EQ(saved_sound("line.sound.json").settings.category, Category{"voice/radio"});
  press("Ctrl+W");
  click("Select voice/radio");
  answer("Remove");  // The line names it.
  edit_by_click("Remove the bus");
  expect_kept_and_save();
  const Result<Mix> mix = load_mix(to_path(path("game.mix.json")));
  ASSERT_TRUE(mix);
  EXPECT_EQ(*mix, (Mix{-1, {{Category::music, {.volume_db = -6, .eq = {{.hz = 400, .gain_db = -6}}}}}}));
  press("Ctrl+W");
  EXPECT_TRUE(hears(400, 0));
}

TEST_F(Design, MixesASoundThatWasPlayingBeforeTheMixerOpened) {
  open("gun.sound.json", R"({"format": 1, "loop": true, "category": "effects/guns", "layers": ["low.wav"]})");
  click("Play");
  open("game.mix.json", R"({"format": 1, "categories": {"effects": {"volume_db": -6}}})");
  EXPECT_TRUE(hears(400, 0.1253));
  click("Select effects");
  answer_with_text("guns");
  click("Add a bus…");
  type("effects/guns level", "-6");
  EXPECT_TRUE(hears(400, 0.0628));
  EXPECT_EQ(output(), "");
}

TEST_F(Design, BalancesASceneThatIsBeingListenedTo) {
  write("game.mix.json", R"({"format": 1})");
  open("hall.scene.json", R"({"format": 1, "mix": "game.mix.json", "emitters": [{"sound": "low.wav", "loop": true}]})");
  click("Listen");
  EXPECT_TRUE(hears(400, 0.25));
  double_click_file("game.mix.json");
  type("effects level", "-6");
  EXPECT_TRUE(hears(400, 0.1253));
  EXPECT_TRUE(eventually([&] { return get<QWidget>("effects meter").accessibleDescription().startsWith("-18"); }));
  click("Solo music");
  EXPECT_TRUE(eventually([&] { return get<QWidget>("effects meter").accessibleDescription().isEmpty(); }));
}

TEST_F(Design, KeepsAPinnedSoundInTheMixUnderListen) {
  write("music.sound.json", R"({"format": 1, "file": "high.wav", "loop": true, "category": "music"})");
  open("game.mix.json", R"({"format": 1, "categories": {"master": {"volume_db": -6}, "music": {"volume_db": -6}}})");
  pick_file("music.sound.json");
  drag_files("music.sound.json", get<QWidget>("music meter"), {5, 5});
  open("hall.scene.json", R"({"format": 1, "mix": "game.mix.json", "emitters": [{"sound": "low.wav", "loop": true}]})");
  click("Listen");
  EXPECT_TRUE(hears(400, 0.1253));
  EXPECT_TRUE(hears(1000, 0.0628));
  EXPECT_TRUE(comes_to_say_of("Pinned: music.sound.json", "dB"));
  answer_with_text("yard");
  press("F2");
  click("Listen");
  EXPECT_TRUE(hears(400, 0));
  EXPECT_TRUE(hears(1000, 0.0628));
}

TEST_F(Design, RenamesABusAndAMaterialInTheFilesThatUseThemAndNoOthers) {
  const std::string bystander = R"({"format": 1, "file": "low.wav", "name": "guns", "caption": "girder"})",
                    foreign = R"({"format": 1, "impact": "girder", "category": "guns"})";
  write("bystander.sound.json", bystander);
  write("other/own.mix.json", R"({"format": 1})");
  write("other/foreign.sound.json", foreign);
  write("clang.sound.json", R"({"format": 1, "impact": "Girder", "Category": "guns/big"})");
  write("hall.scene.json", R"({"format": 1, "mix": "game.mix.json", "timeline": [{"time": 1, "pause": "guns"}],
                               "bodies": [{"sphere": 1, "material": "girder", "position": [0, 1, 0]}]})");
  write("hum.sound.json", R"({"format": 1, "file": "low.wav", "loop": true, "category": "guns"})");
  open("game.mix.json", R"({"format": 1, "categories": {
    // Loud.
    "guns": {"volume_db": -6}, "guns/big": {}, "music": {"duck": {"by": "guns"}}},
    "materials": {"girder": {"base": "metal"}, "beam": {"base": "girder"}}})");
  type("ui level", "-3");
  answer_with_file("hum.sound.json");
  click("Pin a sound…");
  click("Select guns");
  on_dialog([](QWidget& dialog) {
    const QString text = dynamic_cast<QMessageBox&>(dialog).text();
    EXPECT_TRUE(text.endsWith("it:\n\nclang.sound.json\nhall.scene.json\nhum.sound.json")) << text.toStdString();
    dialog.close();
  });
  click("Remove the bus");
  answer_with_text("Music");
  click("Rename the bus");
  EXPECT_TRUE(output().contains("is taken"));
  answer_with_text("arms");
  edit([&] { press("F2"); });
  EXPECT_EQ(preview().pins().first().sound.settings().category, Category{"arms"});
  show_tab("Materials");
  answer_with_text("joist");
  edit_by_click("Rename the material");

  const Result<Mix> saved = load_mix(to_path(path("game.mix.json")));
  ASSERT_TRUE(saved) << saved.error().message;
  EXPECT_EQ(saved->categories, (std::vector<Mix::Entry>{{Category{"arms"}, {.volume_db = -6}},
                                                        {Category{"arms/big"}},
                                                        {Category::music, {.duck = {{.by = Category{"arms"}}}}}}));
  EXPECT_TRUE(QByteArray::fromStdString(read("game.mix.json")).simplified().contains(R"(// Loud. "arms")"));
  EXPECT_EQ(Place{document()}["categories"]["ui"]["volume_db"].number(), -3) << "Unsaved work stays, and unsaved";
  EXPECT_EQ(saved_sound("clang.sound.json").settings.category, Category{"arms/big"});
  EXPECT_EQ(saved_sound("clang.sound.json").source, SoundSource{ImpactSource{.material = "joist"}});
  EXPECT_TRUE(load_scene(to_path(path("hall.scene.json"))));
  EXPECT_EQ(read("bystander.sound.json") + read("other/foreign.sound.json"), bystander + foreign);
  press("Ctrl+Z");
  press("Ctrl+Z");
  EXPECT_EQ(saved_sound("hum.sound.json").settings.category, Category{"guns"});
  EXPECT_TRUE(load_scene(to_path(path("hall.scene.json"))));
}

TEST_F(Design, WorksTheMixerAndMaterialsByKeyboardAlone) {
  write("hum.sound.json", R"({"format": 1, "file": "low.wav", "loop": true, "category": "music"})");
  start();
  press("Ctrl+Shift+M");
  const auto work = [this](const QString& control, const QString& keys = "Space") {
    tab_to(control);
    for (const QString& key : keys.split(' ')) press(key);
  };
  answer_with_file("hum.sound.json");
  work("Pin a sound…");
  work("music level", "Tab");
  type_keys("-6");
  press("Return");
  EXPECT_TRUE(hears(400, 0.1253));
  work("Mute music");
  EXPECT_TRUE(hears(400, 0));
  work("Select voice");
  answer_with_text("radio");
  work("Add a bus…");
  for (const char* button : {"Add EQ band", "Add Compressor", "Add Delay", "Add Ducking", "Drive curve"}) work(button);
  work("Band 1 Shape", "Down");
  expect_every_stop_named();
  work("Remove Delay");
  work("Unpin hum");

  work("Mixer pages", "Right");
  answer_with_text("girder");
  work("Add a material…");
  work("Ring", "End");
  work("Shape", "Down");
  expect_every_stop_named();
  press("Esc");
  work("Break");
  EXPECT_EQ(plays, 4) << "Each edit, and the button";
  press("Ctrl+S");
  const Result<Mix> mix = load_mix(to_path(path("game.mix.json")));
  ASSERT_TRUE(mix);
  const BusSettings& radio = mix->categories.at(1).settings;
  EXPECT_EQ(mix->categories.at(1).category, Category{"voice/radio"});
  EXPECT_TRUE(radio.compressor && !radio.delay && radio.duck.size() == 1 && radio.drive.curves.size() == 1);
  EXPECT_EQ(radio.eq.at(0).shape, EqShape::low_shelf);
  EXPECT_GT(mix->materials.at(0).timbre.ring, 5);
  EXPECT_TRUE(preview().pins().empty());
}

TEST_F(Design, PlaysAProjectsMaterialInAnyShapeAndLetsSoundsUseIt) {
  open("game.mix.json", R"({"format": 1})");
  window->workspace().set_auto_play(false);
  show_tab("Materials");
  answer_with_text("girder");
  edit_by_click("Add a material…");
  edit([&] { choose("Based on", "metal"); });
  edit("Ring", "1.5");
  expect_accessible();
  const auto heard = [&](const char* button) {
    press("Esc");
    EXPECT_TRUE(falls_silent());
    click(button);
    return listen(0.25);
  };
  choose("Shape", "Sphere");
  const double small = test::centroid_hz(heard("Hit"));
  type("Radius", "0.9");
  EXPECT_LT(test::centroid_hz(heard("Hit")), small * 0.7);
  for (const char* button : {"Walk", "Roll", "Break"}) EXPECT_GT(test::peak(heard(button)), 0.005) << button;
  EXPECT_EQ(undo_entries(), 3);
  expect_kept_and_save();

  open("clang.sound.json", R"({"format": 1, "impact": {}})");
  edit([&] { choose("Material", "girder"); });
  edit([&] { choose("Shape", "Box, bar or plate"); });
  edit("Length", "2");
  EXPECT_EQ(output().count("girder"), 0);
  press("Ctrl+S");
  EXPECT_EQ(saved_sound("clang.sound.json").source,
            SoundSource{(ImpactSource{.material = "girder", .box = Vec3{2, 0.3F, 0.2F}})});
  EXPECT_TRUE(SoundRecipe::of_file(path("clang.sound.json")).make().preload());
}

}  // namespace knell::studio
