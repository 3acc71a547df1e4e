#include "files/file_delegate.hpp"

#include <QGuiApplication>
#include <QPainter>
#include <QWidget>
#include <algorithm>
#include <array>

#include "widgets/controls.hpp"
#include "widgets/waveform.hpp"

namespace knell::studio {

struct FileDelegate::Parts {
  QRect name, detail, wave;
};

QSize FileDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const {
  const int line = option.fontMetrics.height();
  if (view_ != FileView::grid) return {line * 8, view_ == FileView::list ? line * 2 + 8 : line + 9};
  // The tiles share the whole width.
  const int room =
      option.widget->width() - option.widget->style()->pixelMetric(QStyle::PM_ScrollBarExtent) - 2 * grid_gap;
  return {room / std::max(room / (line * 8), 1) - grid_gap, line * 2 + 48};
}

QRect FileDelegate::badge_in(const QRect& item) const {
  return {item.left() + 4, view_ == FileView::grid ? item.bottom() - 20 : item.center().y() - 8, 18, 18};
}

FileDelegate::Parts FileDelegate::lay_out(const QRect& item, int line) const {
  const QRect inner = item.adjusted(26, 4, -5, -4);
  if (view_ == FileView::grid) {
    const QRect wave{item.left() + 5, inner.top() + 2, item.width() - 10, 30};
    return {{wave.left(), wave.bottom() + 4, wave.width(), line},
            {inner.left(), inner.bottom() - line + 1, inner.width(), line},
            wave};
  }
  const int wave_width = std::min(inner.width() / 4 + (view_ == FileView::list ? 20 : 0), 160);
  const QRect wave = inner.adjusted(inner.width() - wave_width, 0, 0, 0);
  const QRect name{inner.left(), inner.top(), inner.width() - wave_width - 6, line};
  return {name, view_ == FileView::list ? name.translated(0, line) : QRect{}, wave};
}

void FileDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
  const FolderEntry& entry = model_.entry(index);
  const QPalette palette = QGuiApplication::palette();
  const QColor ink = palette.color(QPalette::Text), accent = accent_colour(palette),
               ground = palette.color(QPalette::Base);
  const bool selected = option.state & QStyle::State_Selected, focused = option.state & QStyle::State_HasFocus;
  const QColor fill = selected                  ? blend(ground, accent, 0.22F)
                      : view_ == FileView::grid ? blend(ground, ink, 0.05F)
                                                : ground;
  painter->fillRect(option.rect, fill);
  painter->setPen(accent);
  if (focused || entry.path == drop_target_) painter->drawRect(option.rect.adjusted(0, 0, -1, -1));

  const Parts parts = lay_out(option.rect, option.fontMetrics.height());
  const bool sounds = is_playable(entry.kind);
  const Thumbnail* thumbnail = sounds ? thumbnails_.find(entry.path) : nullptr;
  const bool broken = thumbnail && !thumbnail->analysis;
  QStringList details;
  if (thumbnail) details << (broken ? tr("cannot load") : duration_text(thumbnail->analysis->format.seconds()));
  if (const QString folder = folder_of(model_.relative_path(entry)); folder != u".") details << folder;
  if (thumbnail && !broken) paint_peaks(*painter, parts.wave, *thumbnail->analysis, blend(fill, accent, 0.8F));

  // The icon tells a sound file from a scene, so their long suffixes can go. A tile has room for none.
  const bool plain = view_ == FileView::grid || entry.path.endsWith(sound_suffix) || entry.kind == FileKind::scene ||
                     entry.kind == FileKind::mix;
  const auto write = [&](const QRect& area, const QString& text, const QColor& colour) {
    painter->setPen(colour);
    painter->drawText(
        area, Qt::AlignVCenter,
        option.fontMetrics.elidedText(text, area == parts.name ? Qt::ElideMiddle : Qt::ElideRight, area.width()));
  };
  write(parts.name, plain ? stem_of(entry.path) : name_of_file(entry.path), broken ? palette.color(warning_role) : ink);
  write(parts.detail, details.join(" · "), palette.color(QPalette::PlaceholderText));
  paint_badge(*painter, option.rect, entry, palette, blend(fill, ink, 0.7F));
}

void FileDelegate::paint_badge(QPainter& painter, const QRect& item, const FolderEntry& entry, const QPalette& palette,
                               const QColor& ink) const {
  const QRect badge = badge_in(item);
  if (!preview_.is_playing(entry.path)) {
    constexpr std::array glyphs{Glyph::folder, Glyph::sound, Glyph::scene, Glyph::audio, Glyph::mixer};
    paint_glyph(painter, glyphs.at(static_cast<std::size_t>(entry.kind)), badge.adjusted(1, 1, -1, -1), ink);
    return;
  }
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(palette.color(warning_role));
  painter.drawEllipse(badge);
  painter.restore();
  paint_glyph(painter, Glyph::stop, badge.adjusted(3, 3, -3, -3), palette.color(QPalette::Base));
}

}  // namespace knell::studio
