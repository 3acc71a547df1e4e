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

/// `area` may reach far beyond the painter's clip.
void paint_bars(QPainter& painter, const QRectF& area, std::span<const Peak> peaks, const QColor& colour, float gain) {
  const double pixel = 1 / painter.device()->devicePixelRatioF(), scale = area.height() / 2;
  const auto bar_at = [&](double x) {
    return static_cast<std::size_t>(std::clamp(x - area.left(), 0.0, std::max(area.width(), 0.0)) / pixel);
  };
  const std::size_t bars = bar_at(area.right()), count = peaks.size();
  const QRectF seen = painter.hasClipping() ? painter.clipBoundingRect().adjusted(-1, 0, 1, 0) : area;
  const std::size_t end = std::min(bar_at(seen.right()), bars);  // Rounding may put the area's edge a bar short.
  for (std::size_t bar = bar_at(seen.left()); bar < end && count > 0; ++bar) {
    Peak peak = peaks[bar * count / bars];
    for (std::size_t index = bar * count / bars; index < (bar + 1) * count / bars; ++index) peak.widen(peaks[index]);
    const double high = std::min(peak.high * gain, 1.0F), low = std::max(peak.low * gain, -1.0F);
    painter.fillRect(QRectF{area.left() + static_cast<double>(bar) * pixel, area.center().y() - high * scale, pixel,
                            std::max((high - low) * scale, pixel)},
                     colour);
  }
}

QRectF channel_area(const QRectF& area, const Analysis& analysis, std::size_t channel) {
  const double height = area.height() / static_cast<double>(analysis.channels.size());
  return {area.left(), area.top() + height * static_cast<double>(channel) + 1, area.width(), height - 2};
}

}  // namespace

void paint_peaks(QPainter& painter, const QRectF& area, const Analysis& analysis, const QColor& colour) {
  paint_bars(painter, area, analysis.peaks, colour, 1);
}

void paint_channels(QPainter& painter, const QRectF& area, const Analysis& analysis, const QColor& colour, float gain) {
  for (std::size_t channel = 0; channel < analysis.channels.size(); ++channel)
    paint_bars(painter, channel_area(area, analysis, channel), analysis.channels[channel], colour, gain);
}

QString duration_text(double seconds) {
  if (seconds < 60) return QString::number(seconds, 'f', seconds < 10 ? 2 : 1) + " s";
  const qint64 whole = qRound64(seconds);
  return QString{"%1:%2"}.arg(whole / 60).arg(whole % 60, 2, 10, QChar{'0'});
}

WaveView::WaveView(const SoundPlace& sound) : TimeView(sound) {
  setAccessibleName(tr("Waveform and spectrogram"));
  setAccessibleDescription(accessibleDescription() + tr(" [ and ] put the loop's start and end at the cursor."));
}

void WaveView::show_analysis(Analysis analysis, Sound source) {
  analysis_ = std::move(analysis);
  source_ = std::move(source);
  detail_ = {};
  set_length(analysis_.format.seconds());
}

void WaveView::span_changed() {
  if (analysis_.peaks.empty() || span().to - span().from >= length()) return;
  worker_.run([this, source = source_, wanted = span()](const Worker::Cancelled& cancelled) {
    return [this, source, closer = analyse(source, 4096, 512, cancelled, wanted)] {
      if (closer && source == source_) detail_ = *closer;
      update();
    };
  });
}

Interval WaveView::loop() const {
  const AudioFormat& format = analysis_.format;
  const LoopRange own = format.loop.value_or(LoopRange{0, format.frames});
  return {sound().setting("loop_start").number(static_cast<double>(own.start) / format.rate),
          sound().setting("loop_end").number(static_cast<double>(own.end) / format.rate)};
}

Interval WaveView::trim() const {
  const Place trim = sound().setting("trim");
  return {trim.item(0).number(), std::min(trim.item(1).number(length()), length())};
}

bool WaveView::shows_loop() const { return sound().setting("loop").flag() || sound().kind() == SoundKind::file; }

QRectF WaveView::wave_area() const { return content().adjusted(0, 0, 0, -std::floor(content().height() * 0.36)); }

void WaveView::set_loop_point(bool is_end, double seconds) const {
  constexpr double shortest = 0.002;
  seconds = is_end ? std::max(std::min(seconds, length()), loop().from + shortest)
                   : std::max(std::min(seconds, loop().to - shortest), 0.0);
  sound().setting("loop").set(true);
  sound().setting(is_end ? "loop_end" : "loop_start").set(tidy(seconds));
}

std::vector<TimeView::Grip> WaveView::grips() const {
  std::vector<Grip> all;
  if (analysis_.peaks.empty()) return all;
  const auto add = [&](const QString& name, double time, double top, double height, std::function<void(double)> move) {
    all.push_back({name, {x_of(time) - 9, top, 18, height}, time, std::move(move)});
  };
  const Interval kept = trim(), looped = loop();
  const auto set_trim = [this](double from, double to) {
    sound().setting("trim").set_unless(Json::Array{tidy(from), tidy(to)}, Json::Array{0, tidy(length())});
  };
  if (!sound().is_mres()) {
    add(tr("Trim start"), kept.from, height() - 14, 14,
        [=](double to) { set_trim(std::max(std::min(to, kept.to - 0.001), 0.0), kept.to); });
    add(tr("Trim end"), kept.to, height() - 14, 14,
        [=, this](double to) { set_trim(kept.from, std::max(std::min(to, length()), kept.from + 0.001)); });
  }
  if (const Place fade = sound().setting("loop_crossfade"); sound().setting("loop").flag() && !sound().is_mres()) {
    add(tr("Crossfade"), looped.to - fade.number(), wave_area().bottom() - 14, 14, [=](double to) {
      fade.set_unless(tidy(std::max(std::min({looped.to - to, (looped.to - looped.from) / 2, 60.0}), 0.0)), 0);
    });
  }
  if (shows_loop()) {
    add(tr("Loop start"), looped.from, 0, height(), [this](double to) { set_loop_point(false, to); });
    add(tr("Loop end"), looped.to, 0, height(), [this](double to) { set_loop_point(true, to); });
  }
  return all;
}

void WaveView::keyPressEvent(QKeyEvent* event) {
  const bool is_end = event->key() == Qt::Key_BracketRight;
  if ((!is_end && event->key() != Qt::Key_BracketLeft) || analysis_.peaks.empty())
    return TimeView::keyPressEvent(event);
  set_loop_point(is_end, snapped(cursor_time()));
  sound().place().document().commit(is_end ? tr("Loop end") : tr("Loop start"));
}

void WaveView::paint_content(QPainter& painter) {
  if (analysis_.peaks.empty()) return;
  const double slack = 1.0 / analysis_.format.rate;
  const bool has_detail = detail_.span.from <= span().from + slack && detail_.span.to >= span().to - slack;
  Analysis& shown = has_detail && !detail_.peaks.empty() ? detail_ : analysis_;
  const QRectF wave = wave_area(), below = content().adjusted(0, wave.height(), 0, 0);
  const double left = x_of(shown.span.from), across = x_of(shown.span.to) - left;
  paint_channels(painter, {left, wave.top(), across, wave.height()}, shown, accent_colour(palette()));
  static const QList<QRgb> colours = spectrogram_colours();
  shown.spectrogram.setColorTable(colours);
  const QSizeF size = shown.spectrogram.size();
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  painter.drawImage(below, shown.spectrogram,
                    {-left / across * size.width(), 0, width() / across * size.width(), size.height()});
  paint_scales(painter);
  paint_loop(painter);
}

void WaveView::paint_scales(QPainter& painter) const {
  // On a backing, since a loud sound is as bright as any ink.
  const auto mark = [&](double y, const QString& text, QColor backing) {
    QRectF label{{}, fontMetrics().size(0, text) + QSize{6, 0}};
    label.moveCenter({width() - 14 - label.width() / 2, y});
    backing.setAlpha(205);
    painter.fillRect(label, backing);
    painter.drawLine(QPointF{width() - 4.0, y}, QPointF{width() + 0.0, y});
    painter.drawText(label, Qt::AlignCenter, text);
  };
  painter.setPen(palette().color(QPalette::PlaceholderText));
  for (std::size_t channel = 0; channel < analysis_.channels.size(); ++channel) {
    const QRectF lane = channel_area(wave_area(), analysis_, channel);
    for (const double share : {0.25, 0.75})
      painter.fillRect(QRectF{0, lane.top() + share * lane.height(), lane.width(), 1}, QColor{128, 128, 128, 45});
    if (channel > 0) painter.fillRect(QRectF{0, lane.top() - 1, lane.width(), 1}, QColor{128, 128, 128, 130});
    if (channel == 0) mark(lane.top() + lane.height() / 4, "-6 dB", palette().color(QPalette::Base));
    if (analysis_.channels.size() == 2) painter.drawText(lane.adjusted(14, 0, 0, 0), channel == 0 ? tr("L") : tr("R"));
  }
  painter.setPen(QColor{255, 255, 255, 200});
  for (const auto& [hz, label] : {std::pair{100, "100 Hz"}, {1000, "1 kHz"}, {10000, "10 kHz"}}) {
    const double up = std::log(hz / spectrogram_lowest_hz) / std::log(spectrogram_highest_hz / spectrogram_lowest_hz);
    if (hz == 1000 || height() > 170) mark(height() - up * (height() - wave_area().bottom()), label, Qt::black);
  }
}

void WaveView::paint_loop(QPainter& painter) const {
  const auto x_near = [this](double seconds) { return std::clamp(x_of(seconds), -1e4, 1e4); };
  const auto shade_beyond = [&](Interval kept, int alpha) {
    QColor veil = palette().color(QPalette::Window);
    veil.setAlpha(alpha);
    painter.fillRect(QRectF{QPointF{-1e4, 0}, QPointF{x_near(kept.from), height() + 0.0}}, veil);
    painter.fillRect(QRectF{QPointF{x_near(kept.to) + 1, 0}, QPointF{1e4, height() + 0.0}}, veil);
  };
  const auto corner = [&](double x, double y, double across, double down) {
    painter.drawPolygon(QPolygonF{} << QPointF{x, y} << QPointF{x + across, y} << QPointF{x, y + down});
  };
  const bool on = sound().setting("loop").flag();
  const Interval looped = loop();
  shade_beyond(trim(), 215);
  if (on) shade_beyond(looped, 140);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QColor{0, 0, 0, 160});
  painter.setBrush(QColor{0xF4F5F7});
  if (!sound().is_mres()) {
    corner(x_near(trim().from), height(), 12, -12);
    corner(x_near(trim().to) + 1, height(), -12, -12);
  }
  if (!shows_loop()) return;
  const QColor colour = palette().color(on ? warning_role : QPalette::PlaceholderText);
  painter.setPen(QPen{colour, 1.5});
  painter.setBrush(colour);
  for (const auto& [x, inward] : {std::pair{x_near(looped.from), 9.0}, {x_near(looped.to), -9.0}}) {
    painter.drawLine(QPointF{x, ruler_height}, QPointF{x, height() + 0.0});
    corner(x, ruler_height, inward, 11);
  }
  if (!on || sound().is_mres()) return;
  const QRectF wave = wave_area();
  const QRectF seam{QPointF{x_near(looped.to - sound().setting("loop_crossfade").number()), wave.top()},
                    QPointF{x_near(looped.to), wave.bottom() - 7}};
  painter.drawLine(seam.topLeft(), seam.bottomRight());
  painter.drawLine(seam.bottomLeft(), seam.topRight());
  painter.drawEllipse(seam.bottomLeft(), 4, 4);
}

}  // namespace knell::studio
