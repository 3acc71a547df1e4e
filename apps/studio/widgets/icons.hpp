#pragma once

#include <QColor>
#include <QIcon>
#include <cstdint>

class QPainter;
class QRectF;

namespace knell::studio {

// clang-format off
enum class Glyph : std::uint8_t {
  play, stop, add, clear, edit, folder, save, undo, redo, reset, locked, unlocked, back, copy, paste, export_file,
  dice, mutate, tree, list, grid, sound, scene, audio, emitter, box, mesh, listener, material, fit, trash,
  mixer, curve, pin, marker, zoom_in, zoom_out, room, door, line, volume, headphones,
};
// clang-format on

/// Drawn afresh for every size and palette.
QIcon icon(Glyph glyph);
void paint_glyph(QPainter& painter, Glyph glyph, const QRectF& square, const QColor& colour);

}  // namespace knell::studio
