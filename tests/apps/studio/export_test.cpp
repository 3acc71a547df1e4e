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
  answer_with_file();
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
  answer_with_file();
  press("Ctrl+E");
  ASSERT_TRUE(finished());
  const Sound exported = load_audio(to_path(path("tone.wav")));
  EXPECT_EQ(exported.format()->rate, 96000);
  EXPECT_EQ(exported.format()->loop, (LoopRange{24000, 96000}));
  EXPECT_TRUE(exported.samples()->interleaved == load_audio(to_path(path("wide.wav"))).samples()->interleaved);
}

TEST_F(Export, AsksBeforeItOverwrites) {
  write("Coin.wav", "precious");
  open("coin.sound.json", coin_text);
  answer_with_file("Coin");
  answer("Cancel");
  click("Export .wav");
  EXPECT_EQ(read("Coin.wav"), "precious");
  answer_with_file();
  answer("Replace");
  click("Export .wav");
  ASSERT_TRUE(finished());
  EXPECT_TRUE(read("Coin.wav").starts_with("RIFF"));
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
  choose_from_file_menu("fx", "Export this folder");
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
