#include <QtTest/qtestkeyboard.h>
#include <QScrollArea>
#include <QScrollBar>
#include <QSlider>

#include "apps/studio/driver.hpp"
#include "knell/files.hpp"
#include "scene/plan_view.hpp"

namespace knell::studio {

using Walkthrough = StudioTest;

TEST_F(Walkthrough, ThreeClicksGiveASavedCoin) {
  start();
  click("New sound");
  click("Pickup");
  click("Save");
  EXPECT_NE(params(), ZzfxParams{});
  EXPECT_EQ(std::get<ZzfxParams>(saved_sound("sound.sound.json").source), params());
}

TEST_F(Walkthrough, FromAPresetToARunningScene) {
  start();
  click("New sound");
  click("Pickup");
  const ZzfxParams pickup = params();
  drag_slider("Frequency", 0.9);
  EXPECT_NE(params(), pickup);
  click("Undo");
  EXPECT_EQ(params(), pickup);
  paste("zzfx(...[,0,1200,,8])");
  click("Save");
  press("Esc");

  answer_export({}, 0, 2);
  click("Export .wav");
  double_click_file("sound.wav");
  EXPECT_EQ(preview().playing(), path("sound.wav"));
  take_mix();
  EXPECT_NEAR(test::dominant_hz(listen(0.2)), 1200, 10);

  click("New scene");
  click("Add emitter");
  answer_with_file("sound.sound.json");
  click("Load sound");
  click("Play sound");
  const std::filesystem::path recording = home / "player.wav";
  qputenv("KNELL_RECORD", path_to_qt(recording).toUtf8());
  click("Run");
  qunsetenv("KNELL_RECORD");
  EXPECT_EQ(preview().playing(), "");
  EXPECT_FALSE(document().is_modified());
  test::Signal heard;
  ASSERT_TRUE(eventually([&] {
    const Result<Samples> samples = load_audio(recording).samples();
    if (samples) heard = test::channel(samples->interleaved, 0, samples->channels);
    return test::onset(heard, 0.01) >= 0 && static_cast<double>(heard.size()) / 48000 > test::onset(heard, 0.01) + 0.3;
  })) << output().toStdString();
  EXPECT_NEAR(test::dominant_hz(heard), 1200, 10);
}

TEST_F(Walkthrough, ByKeyboardAlone) {
  start();
  press("Ctrl+N");
  press("Ctrl+1");
  tab_to("Frequency");
  const double before = params().frequency;
  for (int repeat = 0; repeat < 5; ++repeat) QTest::keyPress(window->windowHandle(), Qt::Key_Right);
  QTest::keyRelease(window->windowHandle(), Qt::Key_Right);
  EXPECT_GT(params().frequency, before * 1.1);
  EXPECT_EQ(undo_entries(), 2) << "A held key is one entry";
  tab_to("Lock Frequency");
  press("Space");
  const double locked = params().frequency;
  press("Ctrl+R");
  tab_to("Mutation 2");
  press("Return");
  EXPECT_EQ(params().frequency, locked);
  EXPECT_EQ(undo_entries(), 4);
  press("Ctrl+S");
  expect_every_stop_named();

  press("Ctrl+Shift+N");
  tab_to("Add emitter");
  press("Space");
  press("Shift+Left");
  EXPECT_EQ(field("Position X"), "-1");
  expect_every_stop_named();
  wait_for_list();
  press("Ctrl+F");
  type_keys("sound.s");
  press("Down");
  press("Esc");  // Auto-play may still be playing this very file.
  plays = 0;
  press("Space");
  EXPECT_EQ(plays, 1);
  press("Return");
  EXPECT_EQ(document().path(), path("sound.sound.json"));
}

TEST_F(Walkthrough, TheDesignerFitsALaptopsScreen) {
  open("coin.sound.json", coin_text);
  window->resize(1366, 700);  // 768, less a title bar and a task bar.
  press("Ctrl+1");
  ASSERT_TRUE(eventually([&] { return window->size() == QSize{1366, 700}; }));
  const auto& page = get<QScrollArea>();
  EXPECT_EQ(page.verticalScrollBar()->maximum(), 0);
  EXPECT_EQ(page.horizontalScrollBar()->maximum(), 0);
}

TEST_F(Walkthrough, TheMixerScrollsOnceAndOneWayOnAFullHdScreenAtTwiceTheSize) {
  start();
  window->resize(960, 510);
  click("Mixer");
  click("Select ui");
  click("Add Compressor");
  EXPECT_TRUE(Place{document()}["categories"]["ui"]["compressor"]);
  const QList<QScrollBar*> bars = window->centralWidget()->findChildren<QScrollBar*>();
  EXPECT_EQ(std::ranges::count_if(bars, &QWidget::isVisible), 1);
}

}  // namespace knell::studio
