#include <QtTest/qtestmouse.h>
#include <QDir>
#include <QProgressDialog>
#include <QPushButton>

#include "apps/studio/driver.hpp"
#include "knell/files.hpp"
#include "knell/internal/exporting.hpp"

namespace knell::studio {

class Export : public StudioTest {
 protected:
  bool finished() {
    return eventually([this] { return output().contains("Exported") && !window->findChild<QProgressDialog*>(); });
  }
};

TEST_F(Export, OffersTheSoundsNameAndWritesItsOwnSamples) {
  open("ui/pick.sound.json", coin_text);
  answer_export({}, 0, 2);
  click("Export .wav");
  ASSERT_TRUE(finished());
  ASSERT_TRUE(write_wav(home / "expected.wav", *synthesize_zzfx(params())));
  constexpr std::size_t format_bytes = 36, header_bytes = 80;
  const std::string exported = read("ui/Coin.wav"), expected = test::file_contents(home / "expected.wav");
  EXPECT_EQ(exported.substr(0, format_bytes), expected.substr(0, format_bytes));
  EXPECT_TRUE(exported.substr(header_bytes) == expected.substr(header_bytes));
}

TEST_F(Export, KeepsARecordingsRateChannelsAndLoop) {
  write_tone("wide.wav", 1000, 1, 96000, 2);
  open("tone.sound.json", R"({"format": 1, "file": "wide.wav", "loop": true, "loop_start": 0.25})");
  answer_export({}, 0, 2);
  press("Ctrl+E");
  ASSERT_TRUE(finished());
  const Sound exported = load_audio(to_path(path("tone.wav")));
  EXPECT_EQ(exported.format()->rate, 96000);
  EXPECT_EQ(exported.format()->loop, (LoopRange{24000, 96000}));
  EXPECT_TRUE(exported.samples()->interleaved == load_audio(to_path(path("wide.wav"))).samples()->interleaved);
}

TEST_F(Export, WritesASoundAsHeardOrEachOfItsTakes) {
  write_tone("fx/a.wav", 500, 0.2);
  write_tone("fx/b.wav", 700, 0.2);
  open("fx/hit.sound.json", R"({"format": 1, "layers": ["any.sound.json"], "volume_db": -6, "pitch": 2})");
  write("fx/any.sound.json", R"({"format": 1, "variations": ["a.wav", "b.wav"]})");
  answer_export("out", 2, 1);
  press("Ctrl+E");
  ASSERT_TRUE(finished());
  for (const auto& [name, hz] : {std::pair{"out/hit-1.wav", 1000}, {"out/hit-2.wav", 1400}}) {
    const Sound take = load_audio(to_path(path(name)));
    ASSERT_TRUE(take.preload()) << output().toStdString();
    EXPECT_EQ(take.format()->bits, 24);
    EXPECT_NEAR(take.format()->seconds(), 0.1, 0.002);
    EXPECT_NEAR(test::fit_tone(test::between(take.samples()->interleaved, 0.01, 0.09), hz).amplitude, 0.125, 0.002);
  }
}

TEST_F(Export, AsHeardIsAPlainRecordingItself) {
  write_tone("a.wav", 500, 0.2, 44100, 2);
  start();
  answer_export("out", 0, 0);
  choose_from_file_menu("a.wav", "Export");
  ASSERT_TRUE(finished());
  const Samples heard = *load_audio(to_path(path("out/a.wav"))).samples(),
                own = *load_audio(to_path(path("a.wav"))).samples();
  ASSERT_EQ(heard.interleaved.size(), own.interleaved.size());
  EXPECT_LT(test::largest_difference(heard.interleaved, own.interleaved), 1e-4);
}

TEST_F(Export, AsHeardGoesThroughTheMixAtTheSlidersUntilTheEchoesDie) {
  write_tone("a.wav", 500, 0.1);
  write("game.mix.json", R"({"format": 1, "categories": {"master": {"volume_db": -6},
                             "ui": {"delay": {"time": 0.5, "feedback": 0, "wet": 0.5}}}})");
  open("beep.sound.json", R"({"format": 1, "file": "a.wav", "category": "ui", "pitch": {"rpm": [[0, 1], [10, 2]]}})");
  type("Parameter rpm", "10");
  answer_export("out", 3, 0);
  press("Ctrl+E");
  ASSERT_TRUE(finished());
  const test::Signal heard = load_audio(to_path(path("out/beep.wav"))).samples()->interleaved;
  EXPECT_NEAR(static_cast<double>(heard.size()) / 48000, 0.55, 0.005);
  EXPECT_NEAR(test::fit_tone(test::between(heard, 0.002, 0.04), 1000).amplitude, 0.1253, 0.002);
  EXPECT_NEAR(test::fit_tone(test::between(heard, 0.502, 0.54), 1000).amplitude, 0.0627, 0.002);
}

TEST_F(Export, ARecordingGoesByItsSettings) {
  write_tone("a.wav", 500, 0.1);
  write("a.sound.json", R"({"format": 1, "file": "a.wav", "volume_db": -12})");
  start();
  pick_files("a.sound.json", "a.wav");
  answer_export("out", 0, 0);
  press("Ctrl+E");
  ASSERT_TRUE(finished());
  EXPECT_TRUE(output().endsWith("Exported out/a.wav")) << output().toStdString();
  EXPECT_NEAR(test::db(test::peak(load_audio(to_path(path("out/a.wav"))).samples()->interleaved) / 0.25), -12, 0.1);
}

TEST_F(Export, SparesAnEarlierExportThatAnotherFileNowUses) {
  write("hall.scene.json", R"({"format": 1, "sounds": {"a": "Coin.wav"}})");
  ASSERT_TRUE(export_wav(Sound::zzfx("zzfx(1,0,220)"), to_path(path("Coin.wav")), [](double) { return Status{}; }));
  const std::string earlier = read("Coin.wav");
  open("coin.sound.json", coin_text);
  answer_export({}, 0, 0);
  click("Export .wav");
  ASSERT_TRUE(finished());
  EXPECT_TRUE(read("Coin.wav") == earlier);
  EXPECT_TRUE(output().contains("Coin.wav: not replaced"));
}

TEST_F(Export, DoesAFolderAndLeavesNothingOfWhatFails) {
  write("fx/good.sound.json", coin_text);
  write("fx/deep/also.sound.json", coin_text);
  write("fx/long.sound.json", R"({"format": 1, "zzfx": {"sustain": 30}})");
  write("fx/blocked.sound.json", coin_text);
  write("fx/blocked.wav/inside.txt", "");
  write("fx/theme.sound.json", R"({"format": 1, "file": "theme.wav"})");
  write_tone("fx/theme.wav", 440, 0.1, 48000, 2);
  write("elsewhere.sound.json", coin_text);
  const std::string recording = read("fx/theme.wav");
  start();
  answer_export({}, 0, 2);
  choose_from_file_menu("fx", "Export");
  ASSERT_TRUE(finished());
  EXPECT_EQ(QDir{path("fx")}.entryList(QDir::Files | QDir::Hidden).join(' '),
            "blocked.sound.json good.sound.json good.wav long.sound.json theme.sound.json theme.wav");
  EXPECT_TRUE(exists("fx/deep/also.wav"));
  EXPECT_FALSE(exists("elsewhere.wav"));
  EXPECT_EQ(read("fx/theme.wav"), recording);
  for (const char* said : {"Exported 2 of 5", "long.sound.json", "blocked.wav", "made from it"}) {
    EXPECT_TRUE(output().contains(said)) << said << " in " << output().toStdString();
  }
}

TEST_F(Export, AFolderReplacesOnlyEarlierExportsAndNamesWhatItSkips) {
  for (const char* name : {"old.sound.json", "new.sound.json"}) write(name, coin_text);
  write("old.wav", "precious");
  ASSERT_TRUE(export_wav(Sound::zzfx("zzfx(1,0,220)"), to_path(path("new.wav")), [](double) { return Status{}; }));
  const std::string earlier = read("new.wav");
  start();
  answer_export({}, 0, 2);
  press("Ctrl+Shift+E");
  ASSERT_TRUE(finished());
  EXPECT_EQ(read("old.wav"), "precious");
  EXPECT_TRUE(output().contains("old.wav: skipped"));
  EXPECT_FALSE(read("new.wav") == earlier);
}

TEST_F(Export, ShowsProgressAndLeavesOnlyWholeFilesWhenCancelled) {
  constexpr int sounds = 500, seconds = 300;  // Far more than can be done before the dialog shows.
  write_tone("long.wav", 440, seconds, 8000);
  for (int index = 0; index < sounds; ++index)
    write(QString{"fx/%1.sound.json"}.arg(index), R"({"format": 1, "file": "../long.wav"})");
  start();
  answer_export({}, 0, 2);
  press("Ctrl+Shift+E");
  const auto* progress = window->findChild<QProgressDialog*>();
  ASSERT_TRUE(progress);
  ASSERT_TRUE(eventually([&] { return progress->isVisible() && progress->value() > 1; }));
  EXPECT_TRUE(progress->labelText().contains(" of 500: ")) << progress->labelText().toStdString();
  QTest::mouseClick(progress->findChild<QPushButton*>(), Qt::LeftButton);
  ASSERT_TRUE(finished());

  const QDir folder{path("fx")};
  const QStringList made = folder.entryList({"*.wav"});
  EXPECT_TRUE(output().endsWith(QString{"Cancelled. Exported %1 of 500 sounds"}.arg(made.size())));
  EXPECT_EQ(folder.entryList(QDir::Files | QDir::Hidden).size(), sounds + made.size());
  for (const QString& name : made) EXPECT_GT(QFileInfo(folder, name).size(), seconds * 8000 * 2);
}

}  // namespace knell::studio
