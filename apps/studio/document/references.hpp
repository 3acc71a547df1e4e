#pragma once

#include <QByteArray>
#include <QString>

namespace knell::studio {

/// A file or a folder that has a new name. Both paths are clean and absolute.
struct Renaming {
  QString from, to;

  /// Where `path` is now.
  QString applied_to(const QString& path) const;
};

/// The text of a sound or scene with its paths brought up to date, and untouched if none needs it. `file` is where it
/// was before the renaming.
QByteArray mend_references(const QByteArray& text, const QString& file, const Renaming& renaming);

}  // namespace knell::studio
