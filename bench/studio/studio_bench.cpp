// How long the two windows take to start and Studio keeps its own busy, as a Markdown table. It starts an Xvfb.
#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QDir>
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

#include "files/file_operations.hpp"
#include "files/file_panel.hpp"
#include "knell/files.hpp"
#include "support/process.hpp"
#include "support/table.hpp"
#include "support/xvfb.hpp"
#include "window/document_tabs.hpp"
#include "window/main_window.hpp"

namespace knell::studio {
namespace {

using Times = std::vector<double>;  // Seconds.

/// A row for each job, which gathers its figures at one size after another.
class Report {
 public:
  void add(const std::string& job, double size, const Times& times) {
    auto row = std::ranges::find(rows_, job, &Row::job);
    if (row == rows_.end()) row = rows_.insert(row, {job});
    bench::add_to_cell(row->sizes, QString::number(size).toStdString());
    bench::add_to_cell(row->medians, bench::figure(bench::median(times) * 1e3));
    bench::add_to_cell(row->worst, bench::figure(bench::percentile(times, 1) * 1e3));
  }

  void print() const {
    bench::print_heading({"job", "sizes", "median, ms", "worst, ms"});
    for (const Row& row : rows_) bench::print_row({row.job, row.sizes, row.medians, row.worst});
  }

 private:
  struct Row {
    std::string job, sizes{}, medians{}, worst{};
  };
  std::vector<Row> rows_;
};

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

/// The program's processor time, over all its threads, until its window is on the screen.
double time_to_show(const QString& program, const QString& argument) {
  QProcess process;
  process.start(program, {argument});
  bench::require(process.waitForStarted(), program.toStdString());
  clockid_t clock{};
  clock_getcpuclockid(static_cast<pid_t>(process.processId()), &clock);
  for (QProcess search; search.bytesAvailable() == 0; search.waitForFinished()) {
    bench::require(!process.waitForFinished(1), program.toStdString());
    search.start("xdotool", {"search", "--onlyvisible", "--pid", QString::number(process.processId())});
    bench::require(search.waitForStarted(), "xdotool");
  }
  const double seconds = bench::clock_seconds(clock);
  process.kill();
  process.waitForFinished();
  return seconds;
}

Times times_to_show(const QString& program, const QString& argument) {
  Times times(3);
  for (double& seconds : times) seconds = time_to_show(program, argument);
  return times;
}

Times scroll_through_views(MainWindow& window) {
  constexpr int steps = 40;
  Times times;
  for (const QString view : {"Tree", "List", "Grid"}) {
    times.push_back(frame([&] { named<QAbstractButton>(window, view).click(); }));
    QScrollBar& bar = *window.files().view().verticalScrollBar();
    for (int step = 0; step < steps; ++step)
      times.push_back(frame([&] { bar.setValue(bar.value() + bar.pageStep() / 4); }));
    for (int step = 0; step < steps; ++step)
      times.push_back(frame([&] { bar.setValue(bar.maximum() / steps * step); }));
  }
  return times;
}

void measure_folder(Report& report, int sounds) {
  const QTemporaryDir folder;
  for (int index = 0; index < sounds; ++index) {
    const SoundDesc desc{.source = zzfx_preset(static_cast<ZzfxPreset>(index % 7), index)};
    std::ofstream{to_path(folder.filePath(QString{"sound %1.sound.json"}.arg(index)))} << write_sound_desc(desc);
  }
  report.add("start Studio; sounds", sounds, times_to_show(KNELL_STUDIO, folder.path()));
  QElapsedTimer clock;
  clock.start();
  MainWindow window{folder.path()};
  window.show();
  Times times;
  while (window.files().model().rowCount() < sounds) times.push_back(frame());
  times.push_back(frame());
  report.add("list a folder, by the clock; sounds", sounds, {static_cast<double>(clock.elapsed()) / 1e3});
  report.add("a frame meanwhile; sounds", sounds, times);
  report.add("a frame of scrolling or changing the view; sounds", sounds, scroll_through_views(window));
  times.clear();
  for (const char* text : {"s", "so", "so 1", "so 12", ""})
    times.push_back(frame([&] { named<QLineEdit>(window, "Search").setText(text); }));
  report.add("a letter of a search; sounds", sounds, times);
  const QStringList files = documents_on_disk(window.workspace());
  const QString inner = window.workspace().folder() + "/moved";
  bench::require(QDir{}.mkdir(inner), "a folder");
  report.add("move half of them to a folder; sounds", sounds,
             {frame([&] { move_files(window.workspace(), files.mid(sounds / 2), inner); })});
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

struct StartTimes {
  Times busy{}, mixed{};
};

/// Times `start` fifty times over, from silence.
StartTimes measure_start(MainWindow& window, const std::function<void(int)>& prepare,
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
  return {busy, mixed};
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

void measure_latency(Report& report, const QString& folder) {
  MainWindow window{folder};
  window.show();
  for (const double seconds : {0.5, 9.5}) {
    const QString file = folder + "/test.sound.json";
    std::ofstream{to_path(file)} << write_sound_desc(
        {ZzfxParams{.sustain = seconds - 0.1, .slide = 0.1, .noise = 0.2, .filter = -2000}});
    window.open(file);
    auto& slider = named<QSlider>(window, "Frequency");
    Times dragging;
    const StartTimes release = measure_start(
        window,
        [&](int round) {
          dragging.push_back(frame([&] { send_mouse(slider, QEvent::MouseButtonPress, 0.45 + 0.15 * (round % 3)); }) +
                             frame());
        },
        [&] { send_mouse(slider, QEvent::MouseButtonRelease, 0); });
    report.add("a step of a slider's drag; seconds of sound", seconds, dragging);
    report.add("its release; seconds of sound", seconds, release.busy);
    report.add("from its release until it is mixed, by the clock; seconds of sound", seconds, release.mixed);
    window.tabs().save_all();
    window.tabs().close_within(file);
  }
  const QString recording = folder + "/long.wav";
  if (!write_wav(to_path(recording), {2, 48000, std::vector<float>(std::size_t{2} * 48000 * 300, 0.25F)})) return;
  const StartTimes start = measure_start(
      window, [](int /*round*/) {},
      [&] { window.workspace().preview().toggle(recording, SoundRecipe::of_file(recording)); });
  report.add("play a WAV file, until it is mixed, by the clock; seconds", 300, start.mixed);
}

void measure_scene(Report& report, const QString& folder, int emitters) {
  Json::Array sources, walls;
  for (int index = 0; index < emitters; ++index) {
    const std::div_t cell = std::div(index, 32);
    const Vec3 corner{static_cast<float>(cell.rem) * 4, 0, static_cast<float>(cell.quot) * 4};
    sources.push_back(Json{}.add("sound", "zzfx(...[,,925])").add("position", corner + Vec3{2, 1, 2}));
    walls.push_back(Json{}.add("box", Json{}.add("min", corner).add("max", corner + Vec3{3, 3, 0.2F})));
  }
  const QString file = folder + "/test.scene.json";
  std::ofstream{to_path(file)} << write_json(Json{}.add("format", 1).add("emitters", sources).add("geometry", walls));
  report.add("start the player; emitters and walls", emitters, times_to_show(KNELL_PLAYER, file));
  MainWindow window{folder};
  window.show();
  window.open(file);
  named<QListWidget>(window, "Parts of the scene").setCurrentRow(2);
  Times times;
  for (int step = 0; step < 40; ++step) {
    QKeyEvent held{QEvent::KeyPress, Qt::Key_Right, {}};
    times.push_back(frame([&] { QApplication::sendEvent(&named<QWidget>(window, "Plan"), &held); }));
  }
  report.add("a step of a drag on a plan; emitters and walls", emitters, times);
}

}  // namespace
}  // namespace knell::studio

int main(int argc, char** argv) {
  const QTemporaryDir home, folder;
  for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
    qputenv(variable, home.path().toUtf8());
  qputenv("KNELL_AUDIO", "off");
  const knell::test::Xvfb display{"1366x768"};
  const QApplication application{argc, argv};
  knell::studio::Report report;
  for (const int sounds : {100, 1000, 10000}) measure_folder(report, sounds);
  measure_latency(report, folder.path());
  for (const int emitters : {10, 100, 1000}) measure_scene(report, folder.path(), emitters);
  report.print();
}
