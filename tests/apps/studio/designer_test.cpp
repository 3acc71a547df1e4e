#include <QAbstractButton>
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QLineEdit>
#include <QSlider>
#include <QTabBar>
#include <QUndoView>

#include "apps/studio/driver.hpp"
#include "knell/files.hpp"
#include "sound/zzfx_panel.hpp"
#include "widgets/waveform.hpp"

namespace knell::studio {

using Designer = StudioTest;

TEST_F(Designer, HasARowForEveryParameterOfTheTable) {
  open("coin.sound.json", R"({"format": 1, "zzfx": {}})");
  click("Auto-play");
  for (const ZzfxParameter& parameter : zzfx_parameters()) {
    const QString name = to_qt(parameter.label);
    SCOPED_TRACE(parameter.name);
    EXPECT_EQ(get<QSlider>(name).accessibleDescription(), to_qt(parameter.help));
    auto& slider = get<QSlider>(name);
    const double share = parameter.default_value() == parameter.slider_max ? 0 : 1;
    click(slider, along(slider, share));
    EXPECT_EQ(params().*parameter.member, parameter.slider_value(share));
    click("Reset " + name);
    EXPECT_EQ(params(), ZzfxParams{});
  }
}

TEST_F(Designer, ScalesFrequencyAndTimesForTheEar) {
  open("coin.sound.json", coin_text);
  drag_slider("Frequency", 0.45);
  drag_slider("Attack", 0.3);
  EXPECT_LT(params().frequency, 1500);  // A linear slider would be at 9 kHz, and at 0.9 s.
  EXPECT_GT(params().frequency, 300);
  EXPECT_LT(params().attack, 0.3);
}

TEST_F(Designer, KeepsWhatWasTypedLoadedOrPastedBeyondASlider) {
  open("wild.sound.json", R"({"format": 1, "zzfx": {"slide": 512.25, "shape": 7}})");
  EXPECT_EQ(field("Slide"), "512.25");
  EXPECT_TRUE(get<QLineEdit>("Slide").accessibleDescription().contains("Outside"));
  click(get<QLineEdit>("Slide"), {5, 5});
  press("Return");
  type("Volume", "99");
  EXPECT_EQ(params().volume, 99);
  type("Volume", "loud");
  EXPECT_EQ(field("Volume"), "99");
  type("Volume", "");
  EXPECT_EQ(params(), (ZzfxParams{.shape = 7, .slide = 512.25}));
  type("Shape", "Saw");
  EXPECT_EQ(params().shape, 2);
  paste("zzfx(...[9,,30000])");
  EXPECT_EQ(field("Frequency"), "30000");
  press("Ctrl+S");
  EXPECT_EQ(std::get<ZzfxParams>(saved_sound("wild.sound.json").source), (ZzfxParams{.volume = 9, .frequency = 30000}));
}

TEST_F(Designer, MakesEachActionOneEntryThatPlaysOnceAndUndoesExactly) {
  open("coin.sound.json", coin_text);
  EXPECT_EQ(plays, 0);
  std::vector<std::function<void()>> actions{[&] { drag_slider("Frequency", 0.8); },
                                             [&] { type("Release", "0.31"); },
                                             [&] { click("Mutate"); },
                                             [&] { click("Randomize"); },
                                             [&] { paste(coin_line); },
                                             [&] { click("Reset Attack"); }};
  for (std::size_t preset = 0; preset < zzfx_preset_names.size(); ++preset)
    actions.emplace_back([this, preset] { click(preset_title(preset)); });
  for (const auto& action : actions) {
    const QByteArray before = document().text();
    const int entries = undo_entries();
    plays = 0;
    action();
    const QByteArray after = document().text();
    SCOPED_TRACE(document().history().undoText().toStdString());
    EXPECT_NE(after, before);
    EXPECT_EQ(undo_entries(), entries + 1);
    EXPECT_EQ(plays, 1);
    press("Ctrl+Z");
    EXPECT_EQ(document().text(), before);
    press("Ctrl+Shift+Z");
    EXPECT_EQ(document().text(), after);
    EXPECT_EQ(plays, 3);
    EXPECT_EQ(field("Name"), "Coin");
  }
}

TEST_F(Designer, UndoesAnyRunOfEditsStepByStep) {
  open("coin.sound.json", coin_text);
  click("Auto-play");
  Random random{7};
  std::vector<QByteArray> texts{document().text()};
  for (int step = 0; step < 40; ++step) {
    drag_slider(to_qt(zzfx_parameters()[random.below(zzfx_parameter_count)].label), random.uniform());
    if (document().text() != texts.back()) texts.push_back(document().text());
    const Result<SoundDesc> desc = parse_sound_desc(view_of(texts.back()), "coin");
    ASSERT_TRUE(desc);
    ASSERT_EQ(std::get<ZzfxParams>(desc->source), params());
  }
  ASSERT_EQ(undo_entries(), std::ssize(texts) - 1);
  for (; !texts.empty(); texts.pop_back()) {
    ASSERT_EQ(document().text(), texts.back());
    press("Ctrl+Z");
  }
  EXPECT_FALSE(document().is_modified());
}

TEST_F(Designer, FollowsADragInPicturesAndPlaysOnlyOnRelease) {
  open("tone.sound.json", R"({"format": 1, "zzfx": {"randomness": 0, "sustain": 0.5}})");
  auto& wave = get<WaveView>();
  const auto brightest_hz = [&wave] {
    const QImage& image = wave.analysis().spectrogram;
    int best = 0;
    for (int row = 0; row < image.height(); ++row)
      best = image.pixelIndex(200, row) > image.pixelIndex(200, best) ? row : best;
    return spectrogram_highest_hz *
           std::pow(spectrogram_lowest_hz / spectrogram_highest_hz, (best + 0.5) / std::max(image.height(), 1));
  };
  ASSERT_TRUE(eventually([&] { return label("facts") == "0.60 s   ·   44.1 kHz mono   ·   peak -10.5 dB"; }))
      << label("facts").toStdString();
  EXPECT_NEAR(std::ranges::min(wave.analysis().peaks, {}, &Peak::low).low, -0.3, 0.001);
  auto& slider = get<QSlider>("Frequency");
  hold(slider, along(slider, 0.5));
  for (const double share : {0.6, 0.7, 0.8}) {
    move(slider, along(slider, share));
    EXPECT_TRUE(eventually([&] { return std::abs(brightest_hz() / params().frequency - 1) < 0.06; }));
  }
  EXPECT_EQ(plays, 0);
  EXPECT_EQ(undo_entries(), 0);
  release(slider, along(slider, 0.8));
  EXPECT_NEAR(test::dominant_hz(listen(0.3)), params().frequency, 10);
  EXPECT_EQ(plays, 1);
}

TEST_F(Designer, ShowsStopAndAPlayheadUntilTheSoundEnds) {
  open("long.sound.json", R"({"format": 1, "zzfx": {"sustain": 9}})");
  click("Play");
  EXPECT_TRUE(shows_button("Stop"));
  EXPECT_TRUE(eventually([&] { return get<WaveView>().playhead() > 0.05; }));
  press("Space");
  EXPECT_TRUE(shows_button("Play"));
  EXPECT_FALSE(get<WaveView>().playhead());
  click("Reset Sustain");
  EXPECT_EQ(plays, 2);
  EXPECT_TRUE(eventually([&] { return shows_button("Play"); }));
}

TEST_F(Designer, ShowsALoadErrorInPlaceOfTheFacts) {
  open("endless.sound.json", R"({"format": 1, "zzfx": {"sustain": 30}})");
  EXPECT_TRUE(eventually([&] { return label("facts").contains("10 s"); })) << label("facts").toStdString();
  click("Play");
  EXPECT_TRUE(shows_button("Play"));
  EXPECT_TRUE(output().contains(label("facts")));
  EXPECT_EQ(plays, 0);
}

TEST_F(Designer, RemembersThatAutoPlayIsOff) {
  open("coin.sound.json", coin_text);
  EXPECT_TRUE(get<QCheckBox>("Auto-play").isChecked());
  click("Auto-play");
  restart();
  EXPECT_FALSE(get<QCheckBox>("Auto-play").isChecked());
  click("Laser");
  EXPECT_EQ(undo_entries(), 1);
  EXPECT_EQ(plays, 0);
}

TEST_F(Designer, KeepsLockedParameters) {
  open("coin.sound.json", coin_text);
  click("Lock Frequency");
  for (const char* button : {"Explosion", "Randomize", "Mutate"}) {
    click(button);
    EXPECT_EQ(params().frequency, 925) << button;
  }
  double_click(get<QAbstractButton>("Mutation 8"), {20, 20});
  EXPECT_EQ(params().frequency, 925);
  EXPECT_EQ(undo_entries(), 4);
}

TEST_F(Designer, AuditionsAMutationAndThenUsesThatOne) {
  // A mutation keeps three digits, so none can land on 2003 by chance.
  open("tone.sound.json", R"({"format": 1, "zzfx": {"randomness": 0, "frequency": 2003, "sustain": 0.5}})");
  click("Mutation 3");
  const double heard = test::dominant_hz(listen(0.3));
  EXPECT_EQ(undo_entries(), 0);
  click("Use this one");
  EXPECT_NE(params().frequency, 2003);
  EXPECT_NEAR(params().frequency, 2003, 200);
  EXPECT_NEAR(params().frequency, heard, 5);
  EXPECT_EQ(undo_entries(), 1);
}

TEST_F(Designer, CopiesALineAndRefusesABadPaste) {
  open("coin.sound.json", coin_text);
  paste(coin_line);
  QApplication::clipboard()->clear();
  press("Ctrl+C");
  EXPECT_EQ(QApplication::clipboard()->text(), coin_line);
  const QByteArray before = document().text();
  paste("zzfx(...[1,2,oops])");
  EXPECT_TRUE(output().contains(to_qt(read_zzfx_line("zzfx(...[1,2,oops])").error().message)));
  EXPECT_EQ(document().text(), before);
  EXPECT_EQ(undo_entries(), 1);
}

TEST_F(Designer, PlaysEachStepOfTheHistoryThatIsClicked) {
  open("coin.sound.json", coin_text);
  click("Laser");
  const ZzfxParams laser = params();
  click("Jump");
  click("Hit");
  auto& history = get<QUndoView>("History");
  plays = 0;
  click(*history.viewport(), history.visualRect(history.model()->index(1, 0)).center());
  EXPECT_EQ(params(), laser);
  EXPECT_EQ(plays, 1);
  click("Auto-play");
  click(*history.viewport(), history.visualRect(history.model()->index(0, 0)).center());
  EXPECT_EQ(document().text(), coin_text);
  EXPECT_EQ(plays, 2);
}

TEST_F(Designer, SavesOnlyWhatDiffersInTheUsualOrder) {
  open("new.sound.json", R"json({"format": 1, "zzfx": "zzfx(...[,,925,.04])"})json");
  EXPECT_EQ(field("Frequency"), "925");
  EXPECT_FALSE(document().is_modified());
  click("Randomize");
  auto* tabs = get<QAbstractButton>("Mutation 1").parentWidget()->parentWidget()->parentWidget()->findChild<QTabBar*>();
  click(*tabs, tabs->tabRect(1).center());
  type("Caption", "Ding");
  type("Level", "-6");
  type("Name", "Bell");
  press("Ctrl+S");
  const SoundDesc saved = saved_sound("new.sound.json");
  EXPECT_EQ(saved.settings, (SoundSettings{.name = "Bell", .volume_db = -6, .caption = "Ding"}));
  EXPECT_EQ(read("new.sound.json"), write_sound_desc(saved));
}

TEST_F(Designer, EditsAnMresFileInItsOwnForm) {
  open(
      "coin.mres",
      R"({"format": 2, "uid": "abc", "type": "ZzfxStream", "props": {"ResourceName": "Coin", "Frequency": 925, "Shape": "Triangle"}})");
  EXPECT_EQ(field("Name"), "Coin");
  EXPECT_EQ(field("Shape"), "triangle");
  paste("zzfx(...[,.2,440,,,,2,.5])");
  press("Ctrl+S");
  EXPECT_EQ(std::get<ZzfxParams>(saved_sound("coin.mres").source), params());
  for (const char* kept :
       {R"("uid": "abc")", R"("PitchRandomness": 0.2)", R"("Shape": "Saw")", R"("ShapeCurve": 0.5)"}) {
    EXPECT_NE(read("coin.mres").find(kept), std::string::npos) << kept;
  }
}

TEST_F(Designer, EditsImpactsAndVariations) {
  write_tone("step.wav", 500, 0.1);
  open("knock.sound.json", coin_text);
  choose("Kind of sound", "Impact");
  choose("Material", "glass");
  type("Size", "2");
  EXPECT_EQ(plays, 3);
  press("Ctrl+S");
  EXPECT_EQ(saved_sound("knock.sound.json").source, SoundSource{(ImpactSource{.material = "glass", .size = 2})});
  choose("Kind of sound", "Variations");
  answer_with_file("step.wav");
  click("Add a file…");
  click("Add a ZzFX sound");
  click("Edit variation 3");
  type("Frequency", "333");
  click("Back");
  click("Clear variation 1");
  click("Clear variation 1");
  press("Ctrl+S");
  const auto choices = std::get<VariationsSource>(saved_sound("knock.sound.json").source).choices;
  ASSERT_EQ(choices.size(), 1U);
  EXPECT_EQ(std::get<ZzfxParams>(choices[0].source).frequency, 333);
}

TEST_F(Designer, DragsLoopPointsOnARecording) {
  write_tone("theme.wav", 440, 4);
  start();
  choose_from_file_menu("theme.wav", "Edit loop");
  auto& wave = get<WaveView>();
  ASSERT_TRUE(eventually([&] { return label("facts").startsWith("4.00 s"); }));
  drag(wave, along(wave, 0), along(wave, 0.25));
  drag(wave, along(wave, 1), along(wave, 0.75));
  choose("Storage", "Streamed");
  EXPECT_EQ(undo_entries(), 3);
  press("Ctrl+S");
  const SoundDesc saved = saved_sound("theme.sound.json");
  EXPECT_TRUE(saved.settings.loop);
  EXPECT_NEAR(saved.settings.loop_start.value_or(0), 1, 0.01);
  EXPECT_NEAR(saved.settings.loop_end.value_or(0), 3, 0.01);
  EXPECT_EQ(std::get<FileSource>(saved.source).storage, Storage::stream);
}

}  // namespace knell::studio
