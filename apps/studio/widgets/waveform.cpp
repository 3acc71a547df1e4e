#include "widgets/waveform.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <array>
#include <cmath>

#include "widgets/controls.hpp"

namespace knell::studio {
namespace {

/// From black through violet and orange to pale yellow, always getting lighter.
QList<QRgb> spectrogram_colours() {
  const std::array<QColor, 6> stops{0x0E1016, 0x231A52, 0x7A2575, 0xD5504B, 0xF9A03A, 0xFCF5B5};
  QList<QRgb> colours;
  for (int level = 0; level < 256; ++level) {
    const float place = static_cast<float>(level) / 256 * (stops.size() - 1);
    const auto stop = static_cast<std::size_t>(place);
    colours << blend(stops[stop], stops[stop + 1], place - std::floor(place)).rgb();
  }
  return colours;
}

}  // namespace

void paint_peaks(QPainter& painter, const QRectF& area, const Analysis& analysis, const QColor& colour) {
  const double pixel = 1 / painter.device()->devicePixelRatioF();
  const auto bars = static_cast<std::size_t>(std::max(area.width() / pixel, 0.0));
  const std::size_t count = analysis.peaks.size();
  const double scale = area.height() / 2 / std::max(analysis.peak, 1e-4F);
  for (std::size_t bar = 0; bar < bars && count > 0; ++bar) {
    Peak peak = analysis.peaks[bar * count / bars];
    for (std::size_t index = bar * count / bars; index < (bar + 1) * count / bars; ++index) {
      peak = {std::min(peak.low, analysis.peaks[index].low), std::max(peak.high, analysis.peaks[index].high)};
    }
    painter.fillRect(QRectF{area.left() + static_cast<double>(bar) * pixel, area.center().y() - peak.high * scale,
                            pixel, std::max((peak.high - peak.low) * scale, pixel)},
                     colour);
  }
}

QString duration_text(double seconds) {
  if (seconds < 60) return QString::number(seconds, 'f', seconds < 10 ? 2 : 1) + " s";
  const qint64 whole = qRound64(seconds);
  return QString{"%1:%2"}.arg(whole / 60).arg(whole % 60, 2, 10, QChar{'0'});
}

WaveView::WaveView(LoopDragged dragged) : dragged_(std::move(dragged)) {
  setAccessibleName(tr("Waveform and spectrogram"));
  setMinimumHeight(110);
  setMouseTracking(true);
  setAttribute(Qt::WA_OpaquePaintEvent);
  QFont smaller = font();
  smaller.setPointSizeF(smaller.pointSizeF() * 0.85);
  setFont(smaller);
}

void WaveView::show_analysis(Analysis analysis) {
  analysis_ = std::move(analysis);
  if (!analysis_.spectrogram.isNull()) {
    static const QList<QRgb> colours = spectrogram_colours();
    analysis_.spectrogram.setColorTable(colours);
  }
  update();
}

void WaveView::show_playhead(std::optional<double> seconds) {
  for (const std::optional<double>& time : {std::exchange(playhead_, seconds), seconds}) {
    if (time) update(qRound(x_of(*time)) - 2, 0, 5, height());
  }
}

void WaveView::show_loop(std::optional<LoopPoints> loop) {
  loop_ = loop;
  update();
}

QRectF WaveView::plot() const { return QRectF{rect()}.adjusted(0, 0, 0, -fontMetrics().height() - 1); }

double WaveView::x_of(double seconds) const {
  return std::clamp(seconds / std::max(analysis_.format.seconds(), 1e-9), 0.0, 1.0) * (width() - 1);
}

void WaveView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter{this};
  const QRectF whole = plot();
  const QRectF wave{0, 0, whole.width(), std::floor(whole.height() * 0.45)};
  painter.fillRect(rect(), palette().window());
  painter.fillRect(whole, palette().base());
  if (analysis_.peaks.empty()) return;
  paint_peaks(painter, wave.adjusted(0, 4, 0, -4), analysis_, accent_colour(palette()));
  paint_spectrogram(painter, whole.adjusted(0, wave.height(), 0, 0));
  paint_time_axis(painter);
  if (playhead_) {
    painter.fillRect(QRectF{x_of(*playhead_) - 1, 0, 2, whole.height()}, Qt::white);
    painter.fillRect(QRectF{x_of(*playhead_) - 1, 0, 2, wave.height()}, palette().text());
  }
  if (loop_) paint_loop(painter);
}

void WaveView::paint_time_axis(QPainter& painter) const {
  const double seconds = analysis_.format.seconds(), step = round_step(seconds * 90 / std::max(width(), 90));
  painter.setPen(palette().color(QPalette::PlaceholderText));
  for (int tick = 0; x_of(tick * step) < width() - 50; ++tick) {
    const QPointF foot{x_of(tick * step), plot().bottom()};
    painter.drawLine(foot, foot + QPointF{0, 5});
    painter.drawText(foot + QPointF{4, fontMetrics().ascent() + 1.0}, QString::number(tick * step) + " s");
  }
}

void WaveView::paint_spectrogram(QPainter& painter, const QRectF& area) const {
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  painter.drawImage(area, analysis_.spectrogram);
  painter.setPen(QColor{255, 255, 255, 200});
  for (const auto& [hz, label] : {std::pair{100, "100 Hz"}, {1000, "1 kHz"}, {10000, "10 kHz"}}) {
    const double up = std::log(hz / spectrogram_lowest_hz) / std::log(spectrogram_highest_hz / spectrogram_lowest_hz);
    const double y = area.bottom() - up * area.height();
    painter.drawLine(QPointF{area.right() - 4, y}, QPointF{area.right(), y});
    painter.drawText(QRectF{area.left(), y - 10, area.width() - 7, 20}, Qt::AlignRight | Qt::AlignVCenter, label);
  }
}

void WaveView::paint_loop(QPainter& painter) const {
  const double start = x_of(loop_->start), end = x_of(loop_->end), bottom = plot().bottom();
  const QColor colour = palette().color(loop_->on ? warning_role : QPalette::PlaceholderText);
  if (loop_->on) {
    painter.fillRect(QRectF{0, 0, start, bottom}, QColor{64, 64, 64, 120});
    painter.fillRect(QRectF{end, 0, width() - end, bottom}, QColor{64, 64, 64, 120});
  }
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen{colour, 2});
  painter.setBrush(colour);
  for (const auto& [x, inward] : {std::pair{start, 9.0}, {end, -9.0}}) {
    painter.drawLine(QPointF{x, 0}, QPointF{x, bottom - 1});
    painter.drawPolygon(QPolygonF{} << QPointF{x, 1} << QPointF{x + inward, 1} << QPointF{x, 12});
  }
}

std::optional<int> WaveView::marker_at(double x) const {
  if (!loop_ || analysis_.peaks.empty()) return {};
  const double start = x_of(loop_->start), end = x_of(loop_->end);
  const int nearer = x < (start + end) / 2 ? 0 : 1;
  return std::abs(x - (nearer == 0 ? start : end)) < 10 ? std::optional{nearer} : std::nullopt;
}

double WaveView::dragged_seconds(double x) const {
  const double length = analysis_.format.seconds(), shortest = std::min(0.002, length / 2);
  const double seconds = std::round(x / (width() - 1) * length * 1e4) / 1e4;
  return held_ == 0 ? std::max(std::min(seconds, loop_->end - shortest), 0.0)
                    : std::min(std::max(seconds, loop_->start + shortest), length);
}

void WaveView::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton) held_ = marker_at(event->position().x());
}

void WaveView::mouseMoveEvent(QMouseEvent* event) {
  if (held_ && loop_) {
    moved_ = true;
    dragged_(*held_, dragged_seconds(event->position().x()), false);
  } else {
    setCursor(marker_at(event->position().x()) ? Qt::SizeHorCursor : Qt::ArrowCursor);
  }
}

void WaveView::mouseReleaseEvent(QMouseEvent* event) {
  if (held_ && loop_ && moved_) dragged_(*held_, dragged_seconds(event->position().x()), true);
  held_.reset();
  moved_ = false;
}

}  // namespace knell::studio
