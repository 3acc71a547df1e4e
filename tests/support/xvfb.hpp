#pragma once

#include <QByteArray>
#include <QProcess>
#include <QStringList>

namespace knell::test {

/// An X server of the test's own, which DISPLAY names for as long as it lives. Make it before the QApplication.
class Xvfb {
 public:
  explicit Xvfb(const QString& size = "1920x1200") {
    // With -terminate it ends with its last client, even if the test crashes. With -r no key repeats, however
    // late its release.
    server_.start("Xvfb", {"-displayfd", "1", "-screen", "0", size + "x24", "-nolisten", "tcp", "-terminate", "-r"});
    while (!server_.canReadLine() && server_.waitForReadyRead(60000)) continue;
    const QByteArray number = server_.readLine().trimmed();
    running_ = !number.isEmpty();
    qputenv("DISPLAY", running_ ? ":" + number : "");
    qputenv("QT_QPA_PLATFORM", "xcb");
  }
  ~Xvfb() {
    server_.terminate();
    server_.waitForFinished();
  }
  Xvfb(const Xvfb&) = delete;
  Xvfb& operator=(const Xvfb&) = delete;

  bool is_running() const { return running_; }
  /// Real keys and mouse, such as {"key", "F1"}.
  static bool xdotool(const QStringList& arguments) { return QProcess::execute("xdotool", arguments) == 0; }

 private:
  QProcess server_;
  bool running_ = false;
};

}  // namespace knell::test
