// How long Studio keeps its window busy. Usage: bench_studio [SOUNDS]. It starts an Xvfb of its own.
#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QElapsedTimer>
#include <QLineEdit>
#include <QListWidget>
#include <QMouseEvent>
#include <QScrollBar>
#include <QSlider>
#include <QTemporaryDir>
#include <QThread>
#include <atomic>
#include <cstdio>
#include <fstream>

#include "files/file_panel.hpp"
#include "knell/files.hpp"
#include "support/timing.hpp"
#include "support/xvfb.hpp"
#include "window/document_tabs.hpp"
#include "window/main_window.hpp"

namespace knell::studio {
namespace {

using Times = std::vector<double>;  // Seconds.

void report(const QString& what, const Times& times) {
  std::printf("%-62s median %6.2f ms, worst %6.2f ms\n", qPrintable(what), bench::median(times) * 1e3,
              bench::percentile(times, 1) * 1e3);
}

/// The window's processor time for `step` and all that it sets off at once, painting included.
double frame(const std::function<void()>& step = [] {}) {
  const double busy = bench::cpu_seconds([&] {
    step();
    QApplication::processEvents();
  });
  QThread::msleep(8);
  return busy;
}

template <class Widget>
Widget& named(const MainWindow& window, const QString& name) {
  const QList<Widget*> all = window.findChildren<Widget*>();
  return **std::ranges::find(all, name, &QWidget::accessibleName);
}

void measure_folder(const QString& folder, int sounds) {
  for (int index = 0; index < sounds; ++index) {
    const SoundDesc desc{.source = zzfx_preset(static_cast<ZzfxPreset>(index % 7), index)};
    std::ofstream{to_path(folder + QString{"/sound %1.sound.json"}.arg(index))} << write_sound_desc(desc);
  }
  QElapsedTimer clock;
  clock.start();
  MainWindow window{folder};
  window.show();
  Times times;
  while (window.files().model().rowCount() < sounds) times.push_back(frame());
  times.push_back(frame());
  std::printf("%d sounds are listed %lld ms after the start, by the clock\n", sounds, clock.elapsed());
  report("A frame while the folder opens", times);
  for (const QString view : {"Tree", "List", "Grid"}) {
    report(view + ": switching to it", {frame([&] { named<QAbstractButton>(window, view).click(); })});
    QScrollBar& bar = *window.files().view().verticalScrollBar();
    times.clear();
    for (int step = 0; step < 300; ++step) {
      times.push_back(frame(
          [&] { bar.setValue(step < 150 ? bar.value() + bar.pageStep() / 4 : bar.maximum() / 150 * (step - 150)); }));
    }
    report(view + ": a frame of scrolling", times);
  }
  times.clear();
  for (const char* text : {"s", "so", "so 1", "so 12", ""})
    times.push_back(frame([&] { named<QLineEdit>(window, "Search").setText(text); }));
  report("A letter of a search", times);
}

/// Notes when the mixer first gives out sound.
class FirstSound : public OutputTap {
 public:
  FirstSound() { clock_.start(); }
  double now() const { return static_cast<double>(clock_.nsecsElapsed()) * 1e-9; }
  void write(std::span<const float> interleaved, int /*channels*/, bool /*may_wait*/) override {
    if (heard_at == 0 && std::ranges::any_of(interleaved, [](float sample) { return std::abs(sample) > 1e-5F; }))
      heard_at = now();
  }
  std::atomic<double> heard_at = 0;

 private:
  QElapsedTimer clock_;
};

/// Times `start` fifty times over, from silence.
void measure_start(MainWindow& window, const QString& what, const std::function<void(int)>& prepare,
                   const std::function<void()>& start) {
  Preview& preview = window.workspace().preview();
  const auto tap = std::make_shared<FirstSound>();
  preview.engine().add_tap(tap);
  Times busy, mixed;
  for (int round = 0; round < 50; ++round) {
    preview.stop();
    prepare(round);
    for (int wait = 0; wait < 6; ++wait) frame();
    tap->heard_at = 0;
    const double began = tap->now();
    busy.push_back(bench::cpu_seconds(start));
    while (tap->heard_at == 0) frame();
    mixed.push_back(tap->heard_at - began);
  }
  preview.engine().remove_tap(tap.get());
  report(what + ": the window is busy", busy);
  report(what + ": until it is mixed, by the clock", mixed);
}

void send_mouse(QWidget& widget, QEvent::Type type, double share) {
  const QPointF at{widget.width() * share, widget.height() / 2.0};
  QMouseEvent event{type,
                    at,
                    widget.mapToGlobal(at),
                    Qt::LeftButton,
                    type == QEvent::MouseButtonRelease ? Qt::NoButton : Qt::LeftButton,
                    {}};
  QApplication::sendEvent(&widget, &event);
}

void measure_latency(const QString& folder) {
  MainWindow window{folder};
  window.show();
  for (const double seconds : {0.5, 9.5}) {
    const QString file = folder + "/test.sound.json";
    std::ofstream{to_path(file)} << write_sound_desc(
        {ZzfxParams{.sustain = seconds - 0.1, .slide = 0.1, .noise = 0.2, .filter = -2000}});
    window.open(file);
    auto& slider = named<QSlider>(window, "Frequency");
    Times dragging;
    measure_start(
        window, QString{"Release, a %1 s sound"}.arg(seconds),
        [&](int round) {
          dragging.push_back(frame([&] { send_mouse(slider, QEvent::MouseButtonPress, 0.45 + 0.15 * (round % 3)); }) +
                             frame());
        },
        [&] { send_mouse(slider, QEvent::MouseButtonRelease, 0); });
    report(QString{"A step of a drag, a %1 s sound"}.arg(seconds), dragging);
    window.tabs().save_all();
    window.tabs().close_within(file);
  }
  const QString recording = folder + "/long.wav";
  if (!write_wav(to_path(recording), {2, 48000, std::vector<float>(std::size_t{2} * 48000 * 300, 0.25F)})) return;
  measure_start(
      window, "A five-minute WAV", [](int /*round*/) {},
      [&] { window.workspace().preview().toggle(recording, SoundRecipe::of_file(recording)); });
}

void measure_scene(const QString& folder, int emitters) {
  Json::Array sources, walls;
  for (int index = 0; index < emitters; ++index) {
    const std::div_t cell = std::div(index, 32);
    const Vec3 corner{static_cast<float>(cell.rem) * 4, 0, static_cast<float>(cell.quot) * 4};
    sources.push_back(Json{}.add("sound", "zzfx(...[,,925])").add("position", corner + Vec3{2, 1, 2}));
    walls.push_back(Json{}.add("box", Json{}.add("min", corner).add("max", corner + Vec3{3, 3, 0.2F})));
  }
  const QString file = folder + "/test.scene.json";
  std::ofstream{to_path(file)} << write_json(Json{}.add("format", 1).add("emitters", sources).add("geometry", walls));
  MainWindow window{folder};
  window.show();
  window.open(file);
  named<QListWidget>(window, "Parts of the scene").setCurrentRow(2);
  Times times;
  for (int step = 0; step < 40; ++step) {
    QKeyEvent held{QEvent::KeyPress, Qt::Key_Right, {}};
    times.push_back(frame([&] { QApplication::sendEvent(&named<QWidget>(window, "Plan"), &held); }));
  }
  report(QString{"A step of a drag, %1 emitters and as many walls"}.arg(emitters), times);
}

}  // namespace
}  // namespace knell::studio

int main(int argc, char** argv) {
  const QTemporaryDir home, many, few;
  for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
    qputenv(variable, home.path().toUtf8());
  qputenv("KNELL_AUDIO", "off");
  const knell::test::Xvfb display{"1366x768"};
  const QApplication application{argc, argv};
  knell::studio::measure_folder(many.path(), QApplication::arguments().value(1, "10000").toInt());
  knell::studio::measure_latency(few.path());
  for (const int emitters : {100, 1000}) knell::studio::measure_scene(few.path(), emitters);
}
