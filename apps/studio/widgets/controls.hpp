#pragma once

#include <QColor>
#include <QPalette>
#include <QString>
#include <QStringList>
#include <functional>
#include <initializer_list>

#include "audio/preview.hpp"
#include "knell/internal/qt_widgets.hpp"
#include "widgets/icons.hpp"

class QHBoxLayout;
class QToolButton;
class QWidget;

/// Small pieces that every panel uses.
namespace knell::studio {

/// Users' text in a tooltip, where Qt would otherwise look for markup.
QString plain_tip(const QString& text);
/// Users' text in a button or a tab, where Qt would otherwise take `&` for a mnemonic.
QString plain_title(QString text);

/// `name` is what a screen reader says. A click leaves the keyboard with the panel, so that the space bar still plays.
QToolButton* icon_button(Glyph glyph, const QString& name, const QString& tip, std::function<void()> clicked);
QToolButton* text_button(const QIcon& picture, const QString& text, const QString& tip, std::function<void()> clicked);
/// Switches that light up. `of` ends their names: "Mute layer 2".
QToolButton* select_button(const QString& of, std::function<void()> clicked);
QToolButton* mute_button(const QString& of, std::function<void()> clicked);
QToolButton* solo_button(const QString& of, std::function<void()> clicked);
/// Makes a button whose name starts with "Play" say "Stop" while the preview plays `id()`.
void show_play_state(QToolButton& button, Preview& preview, std::function<QString()> id);

/// With no margins. A null part is a stretch.
QHBoxLayout* row_of(std::initializer_list<QWidget*> parts, int spacing = 4);
QWidget* widget_of(QHBoxLayout* row);

/// Returns the index of the answer. Enter gives `usual`, and Escape the last.
qsizetype ask(QWidget* parent, const QString& question, const QString& detail, const QStringList& answers,
              qsizetype usual = 0);

/// For a scale: the smallest 1, 2 or 5 times a power of ten that is at least `least`.
double round_step(double least);
QColor blend(const QColor& from, const QColor& to, float share);
QColor accent_colour(const QPalette& palette);
/// The palette role that Studio's themes give to warnings.
inline constexpr QPalette::ColorRole warning_role = QPalette::BrightText;

}  // namespace knell::studio
