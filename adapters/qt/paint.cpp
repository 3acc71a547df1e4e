#include <QApplication>
#include <QFontMetricsF>
#include <QPainter>
#include <QPalette>
#include <QPolygonF>
#include <QProxyStyle>
#include <QStyleOption>
#include <algorithm>

#include "knell/qt.hpp"

namespace knell::qt {
namespace {

void paint_shape(QPainter& painter, const DrawShape& shape) {
  QPolygonF points;
  for (const ScreenPoint point : shape.points) points << QPointF(point.x, point.y);
  const QColor colour = to_qt(shape.colour);
  const bool filled = shape.stroke <= 0;
  painter.setPen(filled ? QPen(Qt::NoPen) : QPen(colour, shape.stroke, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.setBrush(filled ? QBrush(colour) : QBrush());
  if (shape.closed) {
    painter.drawPolygon(points);
  } else {
    painter.drawPolyline(points);
  }
}

void paint_text(QPainter& painter, const DrawText& text) {
  QFont font = painter.font();
  font.setPixelSize(std::max(1, qRound(text.size)));
  painter.setFont(font);
  const QString words = QString::fromStdString(text.text);
  QRectF box(0, 0, text.backing_width(static_cast<float>(QFontMetricsF(font).horizontalAdvance(words))),
             text.backing_height());
  box.moveCenter({text.centre.x, text.centre.y});
  painter.setPen(Qt::NoPen);
  painter.setBrush(to_qt(text.backing));
  painter.drawRoundedRect(box, text.size * 0.15, text.size * 0.15);
  painter.setPen(to_qt(text.colour));
  painter.drawText(box, Qt::AlignCenter, words);
}

// Fusion's check boxes all but vanish on a dark window.
class OutlinedFusion : public QProxyStyle {
 public:
  OutlinedFusion() : QProxyStyle("Fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    if (element != PE_IndicatorCheckBox) return;
    painter->save();
    painter->setPen(
        option->palette.color(option->state & State_HasFocus ? QPalette::Highlight : QPalette::PlaceholderText));
    painter->setBrush(Qt::NoBrush);
    painter->drawRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5));
    painter->restore();
  }
};

}  // namespace

void paint(QPainter& painter, const DrawList& list) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  for (const DrawShape& shape : list.shapes) paint_shape(painter, shape);
  for (const DrawText& text : list.texts) paint_text(painter, text);
  painter.restore();
}

void apply_theme(QApplication& application, Theme theme) {
  const auto pick = [theme](QRgb dark, QRgb light) { return QColor(theme == Theme::dark ? dark : light); };
  QPalette palette(pick(0x333945, 0xf4f5f7), pick(0x20242c, 0xeceef1));
  palette.setColor(QPalette::Base, pick(0x15181e, 0xffffff));
  palette.setColor(QPalette::AlternateBase, pick(0x1b1f26, 0xf4f5f7));
  palette.setColor(QPalette::ToolTipBase, pick(0x333945, 0xffffff));
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, pick(0xe8eaee, 0x1b1f26));
    palette.setColor(QPalette::Disabled, role, pick(0x7f8794, 0x8a919c));
  }
  palette.setColor(QPalette::PlaceholderText, pick(0x9aa3b2, 0x666e7b));
  palette.setColor(QPalette::Highlight, pick(0x56b4e9, 0x0072b2));
  palette.setColor(QPalette::HighlightedText, pick(0x10131a, 0xffffff));
  palette.setColor(QPalette::Link, pick(0x56b4e9, 0x0072b2));
  application.setStyle(new OutlinedFusion);
  application.setPalette(palette);
}

}  // namespace knell::qt
