#include <gtest/gtest.h>

#include <QThread>
#include <algorithm>
#include <cmath>
#include <functional>

#include "knell/files.hpp"
#include "support/files.hpp"
#include "support/measure.hpp"
#include "support/xvfb.hpp"

namespace knell::test {
namespace {

/// Waits for something that a loaded machine may be slow to do.
bool eventually(const std::function<bool()>& is_done) {
  for (int tries = 0; tries < 300; ++tries, QThread::msleep(100))
    if (is_done()) return true;
  return false;
}

/// How many pixels of one part of the screen have this colour.
int count_pixels(const QString& area, const QByteArray& rgb) {
  QProcess grab;
  grab.start("import", {"-silent", "-window", "root", "-crop", area, "-depth", "8", "rgb:-"});
  grab.waitForFinished();
  const QByteArray pixels = grab.readAllStandardOutput();
  int count = 0;
  for (qsizetype i = 0; i + 3 <= pixels.size(); i += 3) count += QByteArrayView{pixels}.sliced(i, 3) == rgb ? 1 : 0;
  return count;
}

/// The left channel so far.
Signal recorded(const std::filesystem::path& path) {
  const Result<Samples> samples = load_audio(path, Storage::memory).samples();
  return samples ? channel(samples->interleaved, 0) : Signal{};
}

/// The first tenth of a second from `from` on that passes the test, or -1.
double find_moment(const Signal& mix, double from, const std::function<bool(SignalView)>& passes) {
  for (double time = from; (time + 0.1) * 48000 < static_cast<double>(mix.size()); time += 0.02)
    if (passes(between(mix, time, time + 0.1))) return time;
  return -1;
}

TEST(Game, AClickBlipsDucksTheMusicAndDropsACrateWithCaptions) {
  const TempFolder folder;
  const auto wav = folder / "mix.wav";
  const Xvfb display{"960x600"};
  ASSERT_TRUE(display.is_running());
  qputenv("KNELL_AUDIO", "off");
  qputenv("KNELL_RECORD", wav.c_str());
  qputenv("SDL_VIDEODRIVER", "x11");
  qputenv("SDL_RENDER_DRIVER", "software");
  qputenv("SDL_FRAMEBUFFER_ACCELERATION", "0");
  qputenv("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1");
  QProcess game;
  game.setProcessChannelMode(QProcess::ForwardedChannels);
  game.start(KNELL_CRATES, QStringList{});

  const auto wait_for_sound = [&](double seconds) {
    const auto enough = recorded(wav).size() + static_cast<std::size_t>(seconds * 48000);
    return eventually([&] { return recorded(wav).size() > enough; });
  };
  // Only a caption as long as "Wood impact (left)" reaches this far from the middle.
  const auto shows_long_caption = [] { return count_pixels("380x115+0+485", "\xff\xff\xff") > 50; };
  ASSERT_TRUE(eventually([&] { return peak(recorded(wav)) > 0.05; }));
  EXPECT_FALSE(shows_long_caption());
  ASSERT_TRUE(wait_for_sound(0.5));

  ASSERT_TRUE(Xvfb::xdotool({"mousemove", "150", "50", "click", "1"}));
  EXPECT_TRUE(eventually(shows_long_caption));
  EXPECT_TRUE(eventually([] { return count_pixels("100x30+100+450", "\xb0\x7c\x44") > 800; })) << "no crate landed";
  ASSERT_TRUE(wait_for_sound(2));
  ASSERT_TRUE(Xvfb::xdotool({"key", "Escape"}));
  ASSERT_TRUE(game.waitForFinished());
  EXPECT_TRUE(game.exitStatus() == QProcess::NormalExit && game.exitCode() == 0);

  const Signal mix = recorded(wav);
  const auto bass_db = [&](double time) { return db(fit_tone(between(mix, time, time + 0.1), 110).amplitude); };
  const double blip = find_moment(mix, 0, [](SignalView part) { return std::abs(dominant_hz(part) - 1800) < 100; });
  ASSERT_GT(blip, 0.4);
  EXPECT_NEAR(bass_db(blip - 0.3) - bass_db(blip + 0.16), 12, 2);
  EXPECT_NEAR(bass_db(static_cast<double>(mix.size()) / 48000 - 0.3), bass_db(blip - 0.3), 1);

  // Nothing but the crate sounds between the bass and the tune.
  const auto thuds = [](SignalView part) { return rms_db(between(octave_band(part, 220), 0.03, 0.07)) > -40; };
  const double fall = std::sqrt(2 * 4.0 / 10);
  EXPECT_GT(find_moment(mix, blip + 0.1, thuds), blip + fall - 0.2);
}

}  // namespace
}  // namespace knell::test
