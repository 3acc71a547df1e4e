#include "files/dialogs.hpp"

#include <QDir>
#include <QFileDialog>
#include <QInputDialog>

#include "document/paths.hpp"
#include "widgets/controls.hpp"

namespace knell::studio {

QString ask_for_file(QWidget* parent, const QString& title, const QString& folder, const QString& filter) {
  const QString chosen = QFileDialog::getOpenFileName(parent->window(), title, folder, filter);
  return chosen.isEmpty() ? chosen : QDir{folder}.relativeFilePath(chosen);
}

QString ask_where_to_save(QWidget* parent, const QString& title, const QString& offered) {
  const QString suffix = suffix_of(offered);
  // The dialog's own question would be about the name as typed, before its suffix.
  QString path = QFileDialog::getSaveFileName(parent->window(), title, offered, '*' + suffix, nullptr,
                                              QFileDialog::DontConfirmOverwrite);
  if (path.isEmpty()) return path;
  if (!path.endsWith(suffix, Qt::CaseInsensitive)) path += suffix;
  const bool free =
      !QFileInfo::exists(path) || ask(parent->window(), QObject::tr("Replace %1?").arg(name_of_file(path)),
                                      QObject::tr("A file of that name is there already."),
                                      {QObject::tr("Replace"), QObject::tr("Cancel")}, 1) == 0;
  return free ? path : QString{};
}

QString ask_for_name(QWidget* parent, const QString& title, const QString& offered) {
  return QInputDialog::getText(parent->window(), title, QObject::tr("&Name:"), QLineEdit::Normal, offered).trimmed();
}

QString files_text(const QStringList& paths) {
  return paths.size() == 1 ? name_of_file(paths.front()) : QObject::tr("%L1 files").arg(paths.size());
}

QString short_list(QStringList names) {
  constexpr qsizetype most = 12;
  if (names.size() > most) names = names.mid(0, most) << QObject::tr("and %L1 more").arg(names.size() - most);
  return names.join('\n');
}

QString file_stem_for(QString name) {
  for (QChar& letter : name) {
    if (letter < u' ' || QStringView{uR"(/\:*?"<>|)"}.contains(letter)) letter = '-';
  }
  if (name.startsWith('.')) name[0] = '-';  // It would be hidden.
  return name;
}

}  // namespace knell::studio
