#include <gtest/gtest.h>

#include <QProcess>

namespace knell::studio {
namespace {

TEST(StudioWithNoDisplay, GivesItsHelpOrSaysWhyItCannotRun) {
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) environment.remove(name);
  QProcess studio;
  studio.setProcessEnvironment(environment);
  studio.setProcessChannelMode(QProcess::MergedChannels);
  const auto expect = [&](const char* argument, int status, const char* words) {
    studio.start(KNELL_PROGRAMS "/knell-studio", {argument});
    ASSERT_TRUE(studio.waitForFinished());
    EXPECT_EQ(studio.exitCode(), status);
    EXPECT_TRUE(studio.readAll().contains(words)) << words;
  };
  expect("--help", 0, "FOLDER");
  expect(".", 1, "there is no display");
}

}  // namespace
}  // namespace knell::studio
