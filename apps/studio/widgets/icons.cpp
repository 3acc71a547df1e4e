#include "widgets/icons.hpp"

#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <vector>

namespace knell::studio {
namespace {

/// A figure on a grid of 16 by 16.
struct GlyphStroke {
  enum Kind : std::uint8_t { line, outline, solid, arc } kind;
  std::vector<double> numbers;  ///< Points; or an arc's centre, radius, first degree and span.
};

std::vector<GlyphStroke> strokes_of(Glyph glyph) {
  using enum GlyphStroke::Kind;
  const auto box = [](double left, double top, double right, double bottom) {
    return GlyphStroke{outline, {left, top, right, top, right, bottom, left, bottom}};
  };
  const auto bar = [](double x1, double y1, double x2, double y2) { return GlyphStroke{line, {x1, y1, x2, y2}}; };
  const auto dot = [](double x, double y) { return GlyphStroke{arc, {x, y, 0.4, 0, 360}}; };
  // clang-format off
  switch (glyph) {
    case Glyph::play: return {{solid, {4.5, 3, 13, 8, 4.5, 13}}};
    case Glyph::stop: return {{solid, {4, 4, 12, 4, 12, 12, 4, 12}}};
    case Glyph::add: return {bar(8, 3, 8, 13), bar(3, 8, 13, 8)};
    case Glyph::clear: return {bar(4, 4, 12, 12), bar(12, 4, 4, 12)};
    case Glyph::edit: return {{outline, {2.5, 13.5, 3.2, 10.3, 11, 2.5, 13.5, 5, 5.7, 12.8}}};
    case Glyph::folder: return {{outline, {1.5, 3.5, 6, 3.5, 7.5, 5.5, 14.5, 5.5, 14.5, 13, 1.5, 13}}};
    case Glyph::save: return {{outline, {2.5, 2.5, 11, 2.5, 13.5, 5, 13.5, 13.5, 2.5, 13.5}}, box(5, 9, 11, 13.5),
                              {line, {5, 2.5, 5, 5.5, 9.5, 5.5}}};
    case Glyph::undo: return {{line, {5.5, 3, 2.5, 6, 5.5, 9}}, bar(2.5, 6, 10, 6), {arc, {10, 9.5, 3.5, -90, 180}},
                              bar(10, 13, 7, 13)};
    case Glyph::redo: return {{line, {10.5, 3, 13.5, 6, 10.5, 9}}, bar(13.5, 6, 6, 6), {arc, {6, 9.5, 3.5, 90, 180}},
                              bar(6, 13, 9, 13)};
    case Glyph::reset: return {{arc, {8, 8, 4.8, 200, 305}}, {line, {3.2, 2.6, 3.2, 6, 6.6, 6}}};
    case Glyph::locked: return {{solid, {4, 8, 12, 8, 12, 13.5, 4, 13.5}}, {arc, {8, 5.2, 2.5, 0, 180}},
                                bar(5.5, 5.2, 5.5, 8), bar(10.5, 5.2, 10.5, 8)};
    case Glyph::unlocked: return {box(4, 8, 12, 13.5), {arc, {8, 5.2, 2.5, 30, 150}}, bar(5.5, 5.2, 5.5, 8)};
    case Glyph::back: return {{line, {7, 3.5, 2.5, 8, 7, 12.5}}, bar(2.5, 8, 13.5, 8)};
    case Glyph::copy: return {box(5.5, 5.5, 13.5, 13.5), {line, {2.5, 10.5, 2.5, 2.5, 10.5, 2.5}}};
    case Glyph::paste: return {box(3.5, 3.5, 12.5, 14), {solid, {6, 2, 10, 2, 10, 4.5, 6, 4.5}}};
    case Glyph::export_file: return {{line, {2.5, 10, 2.5, 13.5, 13.5, 13.5, 13.5, 10}}, bar(8, 10, 8, 2.5),
                                     {line, {5, 5.5, 8, 2.5, 11, 5.5}}};
    case Glyph::dice: return {box(2.5, 2.5, 13.5, 13.5), dot(5.5, 5.5), dot(8, 8), dot(10.5, 10.5)};
    case Glyph::mutate: return {{line, {2, 6, 5, 3.5, 11, 6.5, 14, 4}}, {line, {2, 12, 5, 9.5, 11, 12.5, 14, 10}}};
    case Glyph::tree: return {bar(2.5, 3.5, 13.5, 3.5), {line, {4, 3.5, 4, 12.5, 13.5, 12.5}}, bar(4, 8, 13.5, 8)};
    case Glyph::list: return {bar(2.5, 3.5, 13.5, 3.5), bar(2.5, 8, 13.5, 8), bar(2.5, 12.5, 13.5, 12.5)};
    case Glyph::grid: return {box(2.5, 2.5, 6.5, 6.5), box(9.5, 2.5, 13.5, 6.5), box(2.5, 9.5, 6.5, 13.5),
                              box(9.5, 9.5, 13.5, 13.5)};
    case Glyph::sound: return {{line, {1.5, 8, 3.5, 8, 5.5, 3, 8, 13, 10.5, 5.5, 12, 8, 14.5, 8}}};
    case Glyph::scene: return {{line, {10, 13.5, 13.5, 13.5, 13.5, 2.5, 2.5, 2.5, 2.5, 13.5, 6, 13.5}},
                               {arc, {8, 7.5, 1.6, 0, 360}}};
    case Glyph::audio: return {bar(3, 6.5, 3, 9.5), bar(6.3, 3, 6.3, 13), bar(9.6, 5, 9.6, 11), bar(13, 7, 13, 9)};
    case Glyph::emitter: return {{solid, {2, 6.5, 4.5, 6.5, 7.5, 3.5, 7.5, 12.5, 4.5, 9.5, 2, 9.5}},
                                 {arc, {8, 8, 3, -45, 90}}, {arc, {8, 8, 6, -45, 90}}};
    case Glyph::box: return {box(2.5, 4.5, 13.5, 11.5)};
    case Glyph::mesh: return {{outline, {8, 2, 14, 12, 7, 14, 2, 10}}, bar(8, 2, 7, 14)};
    case Glyph::listener: return {{solid, {8, 2.5, 12.5, 13, 8, 10.5, 3.5, 13}}};
    case Glyph::material: return {box(2.5, 2.5, 13.5, 13.5), bar(2.5, 9.5, 9.5, 2.5), bar(6.5, 13.5, 13.5, 6.5)};
    case Glyph::fit: return {{line, {2.5, 6, 2.5, 2.5, 6, 2.5}}, {line, {10, 2.5, 13.5, 2.5, 13.5, 6}},
                             {line, {13.5, 10, 13.5, 13.5, 10, 13.5}}, {line, {6, 13.5, 2.5, 13.5, 2.5, 10}}};
    case Glyph::room: return {box(2, 2.5, 14, 13.5), box(4.5, 5, 11.5, 11)};
    case Glyph::door: return {{line, {4, 13.5, 4, 2.5, 12, 2.5, 12, 13.5}}, bar(2, 13.5, 14, 13.5), dot(9.5, 8.3)};
    case Glyph::line: return {{line, {2.5, 12.5, 6.5, 6, 10, 9.5, 13.5, 3.5}}, dot(2.5, 12.5), dot(13.5, 3.5)};
    case Glyph::volume: return {box(2.5, 2.5, 13.5, 13.5), bar(6.5, 6, 5.5, 10), bar(10.5, 6, 9.5, 10)};
    case Glyph::headphones: return {{arc, {8, 8.5, 5.5, 0, 180}}, {solid, {2.5, 9, 4.5, 9, 4.5, 13.5, 2.5, 13}},
                                    {solid, {13.5, 9, 11.5, 9, 11.5, 13.5, 13.5, 13}}};
    case Glyph::trash: return {bar(2.5, 4.5, 13.5, 4.5), {line, {4, 4.5, 4.5, 13.5, 11.5, 13.5, 12, 4.5}},
                               bar(6, 2.3, 10, 2.3)};
    case Glyph::mixer: return {bar(3.5, 2.5, 3.5, 13.5), bar(8, 2.5, 8, 13.5), bar(12.5, 2.5, 12.5, 13.5),
                               box(2.3, 9, 4.7, 10), box(6.8, 4.5, 9.2, 5.5), box(11.3, 7.5, 13.7, 8.5)};
    case Glyph::curve: return {{line, {2, 12, 6, 12, 10, 4, 14, 4}}, {arc, {6, 12, 1, 0, 360}},
                               {arc, {10, 4, 1, 0, 360}}};
    case Glyph::pin: return {{outline, {5.5, 2.5, 10.5, 2.5, 10, 7, 12, 9.5, 4, 9.5, 6, 7}}, bar(8, 9.5, 8, 14)};
    case Glyph::marker: return {{outline, {4, 2.5, 12.5, 5.5, 4, 8.5}}, bar(4, 8.5, 4, 14)};
    case Glyph::zoom_in: return {{arc, {7, 7, 4.5, 0, 360}}, bar(10.5, 10.5, 14, 14), bar(5, 7, 9, 7), bar(7, 5, 7, 9)};
    case Glyph::zoom_out: return {{arc, {7, 7, 4.5, 0, 360}}, bar(10.5, 10.5, 14, 14), bar(5, 7, 9, 7)};
  }
  // clang-format on
  return {};
}

void paint_stroke(QPainter& painter, const GlyphStroke& stroke) {
  const std::vector<double>& n = stroke.numbers;
  if (stroke.kind == GlyphStroke::arc) {
    painter.drawArc(QRectF{n[0] - n[2], n[1] - n[2], 2 * n[2], 2 * n[2]}, qRound(n[3] * 16), qRound(n[4] * 16));
    return;
  }
  QPolygonF points;
  for (std::size_t index = 0; index < n.size(); index += 2) points << QPointF{n[index], n[index + 1]};
  painter.setBrush(stroke.kind == GlyphStroke::solid ? QBrush{painter.pen().color()} : QBrush{});
  if (stroke.kind == GlyphStroke::line) {
    painter.drawPolyline(points);
  } else {
    painter.drawPolygon(points);
  }
}

class GlyphEngine : public QIconEngine {
 public:
  explicit GlyphEngine(Glyph glyph) : glyph_(glyph) {}
  QIconEngine* clone() const override { return new GlyphEngine{glyph_}; }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
    const QPalette palette = QGuiApplication::palette();
    const QColor colour = palette.color(mode == QIcon::Selected ? QPalette::HighlightedText : QPalette::WindowText);
    painter->save();
    painter->setOpacity(mode == QIcon::Disabled ? 0.18 : glyph_ == Glyph::unlocked ? 0.4 : 0.9);
    paint_glyph(*painter, glyph_, rect, colour);
    painter->restore();
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap image{size};
    image.fill(Qt::transparent);
    QPainter painter{&image};
    paint(&painter, image.rect(), mode, state);
    return image;
  }

 private:
  Glyph glyph_;
};

}  // namespace

QIcon icon(Glyph glyph) { return QIcon{new GlyphEngine{glyph}}; }

void paint_glyph(QPainter& painter, Glyph glyph, const QRectF& square, const QColor& colour) {
  const double scale = std::min(square.width(), square.height()) / 16;
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(square.center());
  painter.scale(scale, scale);
  painter.translate(-8, -8);
  painter.setPen(QPen{colour, 1.3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin});
  for (const GlyphStroke& stroke : strokes_of(glyph)) paint_stroke(painter, stroke);
  painter.restore();
}

}  // namespace knell::studio
