#pragma once

#include <QByteArray>
#include <QStringList>
#include <map>

namespace knell::studio {

/// Files and folders that have new paths, all at once. The paths are clean and absolute.
struct Renaming {
  std::map<QString, QString> moves;

  /// Where `path` is now.
  QString applied_to(const QString& path) const;
  Renaming reversed() const;
  /// False only if that text names none of them.
  bool is_mentioned_in(const QByteArray& text) const;
  /// The same where that is quicker than parsing it, and otherwise true.
  bool may_be_named_in(const QByteArray& text) const;
};

/// The text of a sound, scene or mix with its paths brought up to date, and untouched if none needs it. `file` is where
/// it was before the renaming.
QByteArray mend_references(const QByteArray& text, const QString& file, const Renaming& renaming);
/// The files that it names, made absolute.
QStringList references_in(const QByteArray& text, const QString& file);

}  // namespace knell::studio
