#pragma once

#include <QStringList>

class QWidget;

/// Each gives an empty text if the user cancels.
namespace knell::studio {

/// A file's path, relative to `folder`.
QString ask_for_file(QWidget* parent, const QString& title, const QString& folder, const QString& filter);
/// Keeps the suffix of `offered`, and asks before it gives the path of a file that is there.
QString ask_where_to_save(QWidget* parent, const QString& title, const QString& offered);
QString ask_for_name(QWidget* parent, const QString& title, const QString& offered);

/// "coin.wav" for one, and "12 files" for more.
QString files_text(const QStringList& paths);
/// A line for each of the first dozen, and how many more there are.
QString short_list(QStringList names);
/// `name` with a hyphen for whatever some system forbids in a file's name.
QString file_stem_for(QString name);

}  // namespace knell::studio
