#pragma once

#include <span>

#include "audio/analysis.hpp"
#include "audio/worker.hpp"
#include "widgets/time_view.hpp"

namespace knell::studio {

/// Fills `area` with a bar a pixel, from the lowest sample there to the highest. Its edges are full scale.
void paint_peaks(QPainter& painter, const QRectF& area, const Analysis& analysis, const QColor& colour);
/// The same with a lane for each channel, after a gain.
void paint_channels(QPainter& painter, const QRectF& area, const Analysis& analysis, const QColor& colour,
                    float gain = 1);
/// Such as "0.35 s" or "5:00".
QString duration_text(double seconds);

/// A sound's waveform above its spectrogram, with its loop, crossfade and trim to drag.
class WaveView : public TimeView {
 public:
  explicit WaveView(const SoundPlace& sound);

  /// `source` is read again for the detail of a closer view.
  void show_analysis(Analysis analysis, Sound source);
  const Analysis& analysis() const { return analysis_; }
  /// Of the closer view, once it is ready.
  const Analysis& detail() const { return detail_; }
  /// As it would be if the sound looped.
  Interval loop() const;

 protected:
  std::vector<Grip> grips() const override;
  void paint_content(QPainter& painter) override;
  void span_changed() override;
  double zero_crossing_near(double seconds) const override { return nearest_zero_crossing(source_, seconds); }
  void keyPressEvent(QKeyEvent* event) override;

 private:
  Interval trim() const;
  bool shows_loop() const;
  QRectF wave_area() const;
  void set_loop_point(bool is_end, double seconds) const;
  void paint_scales(QPainter& painter) const;
  void paint_loop(QPainter& painter) const;

  Analysis analysis_, detail_;
  Sound source_;
  Worker worker_;
};

}  // namespace knell::studio
