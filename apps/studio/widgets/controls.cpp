#include "widgets/controls.hpp"

#include <QHBoxLayout>
#include <QMessageBox>
#include <QPainter>
#include <QPushButton>
#include <QTextDocument>
#include <QToolButton>
#include <cmath>

namespace knell::studio {
namespace {

/// Lights up when it is checked: a letter in `lit`, or with no colour a name in the accent.
class LitSwitch : public QToolButton {
 public:
  LitSwitch(const QString& name, const QColor& lit, std::function<void()> clicked) : lit_(lit) {
    setAccessibleName(name);
    setCheckable(true);
    setFocusPolicy(Qt::TabFocus);
    setFixedHeight(22);
    setSizePolicy(lit.isValid() ? QSizePolicy::Fixed : QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(this, &QToolButton::clicked, this, std::move(clicked));
    if (!lit.isValid()) return;
    setText(name.left(1));
    setToolTip(plain_tip(tr("%1, while you listen. This is not saved.").arg(name)));
    setFixedWidth(22);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter{this};
    const bool is_letter = lit_.isValid();
    const QColor ground = palette().color(QPalette::Window), ink = palette().color(QPalette::WindowText);
    const QColor fill = !isChecked() ? blend(ground, ink, is_letter ? 0.14F : 0.05F)
                        : is_letter  ? lit_
                                     : accent_colour(palette());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen{hasFocus() ? ink : fill, 1.5});
    painter.setBrush(fill);
    painter.drawRoundedRect(QRectF{rect()}.adjusted(1, 1, -1, -1), 3, 3);
    painter.setPen(!isChecked() ? ink : is_letter ? Qt::black : palette().color(QPalette::HighlightedText));
    const int margin = is_letter ? 0 : 7;
    painter.drawText(rect().adjusted(margin, 0, 0, 0), is_letter ? Qt::AlignCenter : Qt::AlignVCenter,
                     fontMetrics().elidedText(text(), Qt::ElideRight, width() - margin - 2));
  }

 private:
  QColor lit_;
};

}  // namespace

QString plain_tip(const QString& text) {
  return text.isEmpty() ? text : Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal);
}

QString plain_title(QString text) { return text.replace('&', "&&"); }

QToolButton* icon_button(Glyph glyph, const QString& name, const QString& tip, std::function<void()> clicked) {
  QToolButton* button = text_button(icon(glyph), name, tip, std::move(clicked));
  button->setToolButtonStyle(Qt::ToolButtonIconOnly);
  button->setAutoRaise(true);
  button->setFixedSize(22, 22);
  return button;
}

QToolButton* text_button(const QIcon& picture, const QString& text, const QString& tip, std::function<void()> clicked) {
  auto* button = new QToolButton;
  button->setIcon(picture);
  button->setText(plain_title(text));
  button->setAccessibleName(text);
  button->setToolTip(plain_tip(tip));
  button->setToolButtonStyle(picture.isNull() ? Qt::ToolButtonTextOnly : Qt::ToolButtonTextBesideIcon);
  button->setFocusPolicy(Qt::TabFocus);
  button->setMinimumHeight(button->fontMetrics().height() + 12);
  if (clicked) QObject::connect(button, &QToolButton::clicked, button, std::move(clicked));
  return button;
}

QToolButton* select_button(const QString& of, std::function<void()> clicked) {
  return new LitSwitch{QObject::tr("Select %1").arg(of), {}, std::move(clicked)};
}

QToolButton* mute_button(const QString& of, std::function<void()> clicked) {
  return new LitSwitch{QObject::tr("Mute %1").arg(of), QColor{0xEE7B6A}, std::move(clicked)};
}

QToolButton* solo_button(const QString& of, std::function<void()> clicked) {
  return new LitSwitch{QObject::tr("Solo %1").arg(of), QColor{0xF2C84B}, std::move(clicked)};
}

void show_play_state(QToolButton& button, Preview& preview, std::function<QString()> id) {
  const auto show = [&button, &preview, id = std::move(id), name = button.accessibleName()] {
    const bool playing = preview.is_playing(id());
    const QString text = playing ? QString{name}.replace(0, 4, "Stop") : name;
    button.setIcon(icon(playing ? Glyph::stop : Glyph::play));
    button.setText(plain_title(text));
    button.setAccessibleName(text);
  };
  show();
  QObject::connect(&preview, &Preview::changed, &button, show);
}

QHBoxLayout* row_of(std::initializer_list<QWidget*> parts, int spacing) {
  auto* row = new QHBoxLayout;
  row->setContentsMargins({});
  row->setSpacing(spacing);
  for (QWidget* part : parts) {
    if (part) {
      row->addWidget(part);
    } else {
      row->addStretch();
    }
  }
  return row;
}

QWidget* widget_of(QHBoxLayout* row) {
  auto* widget = new QWidget;
  widget->setLayout(row);
  return widget;
}

qsizetype ask(QWidget* parent, const QString& question, const QString& detail, const QStringList& answers,
              qsizetype usual) {
  QMessageBox box{QMessageBox::NoIcon, QObject::tr("knell Studio"), {}, QMessageBox::NoButton, parent};
  box.setTextFormat(Qt::PlainText);
  box.setText(question + "\n\n" + detail);
  QList<QPushButton*> buttons;
  for (const QString& answer : answers) buttons << box.addButton(answer, QMessageBox::ActionRole);
  box.setDefaultButton(buttons[usual]);
  box.setEscapeButton(buttons.back());
  box.exec();
  const qsizetype index = buttons.indexOf(box.clickedButton());
  return index < 0 ? answers.size() - 1 : index;
}

double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

QColor blend(const QColor& from, const QColor& to, float share) {
  return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), share), std::lerp(from.greenF(), to.greenF(), share),
                          std::lerp(from.blueF(), to.blueF(), share));
}

QColor accent_colour(const QPalette& palette) { return palette.color(QPalette::Active, QPalette::Highlight); }

}  // namespace knell::studio
