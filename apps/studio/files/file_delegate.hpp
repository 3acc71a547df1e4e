#pragma once

#include <QStyledItemDelegate>
#include <cstdint>

#include "audio/preview.hpp"
#include "files/file_model.hpp"
#include "files/thumbnails.hpp"

namespace knell::studio {

enum class FileView : std::uint8_t { tree, list, grid };

/// Draws a file with its waveform, and a stop badge while it plays.
class FileDelegate : public QStyledItemDelegate {
 public:
  static constexpr int grid_gap = 3;  ///< Pixels between tiles.

  FileDelegate(const FileModel& model, Thumbnails& thumbnails, const Preview& preview)
      : model_(model), thumbnails_(thumbnails), preview_(preview) {}

  void set_view(FileView view) { view_ = view; }
  /// The folder that a drag is over, or none.
  void set_drop_target(const QString& folder) { drop_target_ = folder; }
  /// Where an item's icon is, or its stop badge.
  QRect badge_in(const QRect& item) const;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

 private:
  struct Parts;
  Parts lay_out(const QRect& item, int line) const;
  void paint_badge(QPainter& painter, const QRect& item, const FolderEntry& entry, const QPalette& palette,
                   const QColor& ink) const;

  const FileModel& model_;
  Thumbnails& thumbnails_;
  const Preview& preview_;
  FileView view_ = FileView::tree;
  QString drop_target_;
};

}  // namespace knell::studio
