#pragma once

#include <QByteArray>
#include <QLockFile>
#include <QString>
#include <functional>
#include <map>
#include <span>

#include "document/document.hpp"

namespace knell::studio {

struct UnsavedWork {
  QString project;
  QString path;
  QByteArray saved;  ///< What the file held when the edits began.
  QByteArray text;
};

/// Keeps a copy of each modified document outside the project, where the next Studio finds it if this one dies.
class Recovery {
 public:
  explicit Recovery(QString project_folder);
  /// Removes the copies: by now the user has saved or discarded each.
  ~Recovery();

  /// Brings the copies up to date with all the open documents.
  Status keep(std::span<Document* const> documents);
  /// Offers what each dead Studio left of this project or of any file in it, and removes what `take` accepts.
  void recover(const std::function<bool(const UnsavedWork&)>& take);

 private:
  QString copy_path(const QString& document_path) const;

  QString project_, own_;
  QLockFile lock_;
  std::map<QString, QByteArray> kept_;
};

}  // namespace knell::studio
