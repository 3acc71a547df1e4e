#pragma once

#include <QColor>
#include <cstdint>

#include "knell/draw_list.hpp"
#include "knell/earcons.hpp"

class QApplication;
class QObject;
class QPainter;

/// Qt 6 Widgets. Link `knell::qt`.
namespace knell::qt {

/// Gives earcons to every widget under `root`, those made later too: focus, presses, toggles, sliders and spin boxes,
/// lists, tabs and menus, Escape, and message boxes that warn. `root` is a window, or the application for all of them.
/// What the program sets by itself stays silent. The engine must outlive the returned object, which belongs to `root`;
/// delete it to detach.
QObject* attach_earcons(QObject& root, Engine& engine);

/// Paints the visualizer and captions, in the painter's font.
void paint(QPainter& painter, const DrawList& list);

inline QColor to_qt(Colour colour) { return {colour.red, colour.green, colour.blue, colour.alpha}; }

enum class Theme : std::uint8_t { dark, light };
/// The look that knell's own programs share.
void apply_theme(QApplication& application, Theme theme = Theme::dark);

}  // namespace knell::qt
