#pragma once

#include <QWidget>
#include <functional>
#include <optional>

#include "audio/analysis.hpp"

namespace knell::studio {

/// Fills `area` with a bar a pixel, from the lowest sample there to the highest. The peak reaches the edge.
void paint_peaks(QPainter& painter, const QRectF& area, const Analysis& analysis, const QColor& colour);
/// Such as "0.35 s" or "5:00".
QString duration_text(double seconds);

struct LoopPoints {
  double start = 0, end = 0;  ///< Seconds.
  bool on = false;
};

/// A sound's waveform above its spectrogram, with a playhead and loop points.
class WaveView : public QWidget {
 public:
  /// The start is marker 0 and the end marker 1.
  using LoopDragged = std::function<void(int marker, double seconds, bool finished)>;

  explicit WaveView(LoopDragged dragged);

  void show_analysis(Analysis analysis);
  void show_playhead(std::optional<double> seconds);
  void show_loop(std::optional<LoopPoints> loop);
  const Analysis& analysis() const { return analysis_; }
  std::optional<double> playhead() const { return playhead_; }
  double x_of(double seconds) const;
  QSize sizeHint() const override { return {400, 150}; }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  QRectF plot() const;
  std::optional<int> marker_at(double x) const;
  double dragged_seconds(double x) const;
  void paint_time_axis(QPainter& painter) const;
  void paint_spectrogram(QPainter& painter, const QRectF& area) const;
  void paint_loop(QPainter& painter) const;

  LoopDragged dragged_;
  Analysis analysis_;
  std::optional<double> playhead_;
  std::optional<LoopPoints> loop_;
  std::optional<int> held_;
  bool moved_ = false;
};

}  // namespace knell::studio
