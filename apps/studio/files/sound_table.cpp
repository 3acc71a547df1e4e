#include "files/sound_table.hpp"

#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QShortcut>
#include <QStyledItemDelegate>
#include <cmath>

#include "audio/project_mix.hpp"
#include "document/sound_place.hpp"
#include "files/file_operations.hpp"
#include "knell/internal/setting_json.hpp"
#include "widgets/controls.hpp"

namespace knell::studio {
namespace {

QString cell_text(const Json& json) {
  if (const auto* number = std::get_if<double>(&json.value)) return QString::number(*number);
  if (const auto* flag = std::get_if<bool>(&json.value)) return *flag ? QObject::tr("on") : QObject::tr("off");
  if (const auto* text = std::get_if<std::string>(&json.value)) return to_qt(*text);
  return std::holds_alternative<Json::Object>(json.value) ? QObject::tr("a curve") : QString{};
}

/// What a sound has for a setting that its file leaves out, which depends on its kind.
QString unset_text(const Setting& wanted, const SoundSettings& settings) {
  QString text = to_qt(wanted.when_unset);
  for_each_setting([&](const Setting& setting, auto member, auto...) {
    if (setting.name == wanted.name && text.isEmpty()) text = cell_text(setting_json(settings.*member));
  });
  return text;
}

}  // namespace

class SoundTable::Editing : public QStyledItemDelegate {
 public:
  explicit Editing(SoundTable& table) : QStyledItemDelegate(&table), table_(table) {}

  QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                        const QModelIndex& index) const override {
    const Setting& setting = table_.columns_[index.column()].setting;
    QStringList choices;
    if (setting.name == "loop") choices = {cell_text(false), cell_text(true)};
    if (setting.name == "category") {
      for (const Category& each : category_tree(project_mix(table_.workspace_.folder())->mix))
        choices << to_qt(each.name());
    }
    QWidget* editor = choices.empty() ? static_cast<QWidget*>(new QLineEdit{parent}) : new QComboBox{parent};
    if (auto* box = qobject_cast<QComboBox*>(editor)) box->addItems(choices);
    editor->setAccessibleName(to_qt(setting.label));
    return editor;
  }

  void setModelData(QWidget* editor, QAbstractItemModel* /*model*/, const QModelIndex& index) const override {
    const auto* field = qobject_cast<QLineEdit*>(editor);
    if (field && field->text() == index.data() && !field->isModified()) return;
    table_.enter(index.column(), field ? field->text().trimmed() : static_cast<QComboBox*>(editor)->currentText());
  }

 private:
  void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
    QStyledItemDelegate::initStyleOption(option, index);
    option->palette.setBrush(QPalette::HighlightedText, option->palette.text());
  }

  SoundTable& table_;
};

SoundTable::SoundTable(Workspace& workspace) : workspace_(workspace) {
  for (const std::string_view name :
       {"volume_db", "pitch", "pitch_randomness", "volume_randomness", "loop", "category", "min_distance",
        "max_distance", "reverb_send", "max_copies", "priority", "caption"}) {
    for_each_setting([&](const Setting& setting, auto member, auto...) {
      if (setting.name == name)
        columns_.push_back({setting, std::holds_alternative<std::string>(setting_json(SoundSettings{}.*member).value)});
    });
  }
  setColumnCount(static_cast<int>(columns_.size()));
  for (int column = 0; column < columnCount(); ++column) {
    const Setting& setting = columns_[column].setting;
    const QString unit = setting.unit.empty() ? QString{} : " (" + to_qt(setting.unit) + ')';
    setHorizontalHeaderItem(column, new QTableWidgetItem{to_qt(setting.label) + unit});
    horizontalHeaderItem(column)->setToolTip(plain_tip(to_qt(setting.help)));
  }
  setAccessibleName(tr("Table of sounds"));
  setItemDelegate(new Editing{*this});
  setTabKeyNavigation(false);
  setAlternatingRowColors(true);
  setWordWrap(false);
  QPalette quiet;
  QColor wash = accent_colour(palette());
  wash.setAlpha(60);
  quiet.setColor(QPalette::Highlight, wash);
  setPalette(quiet);
  for (QHeaderView* header : {horizontalHeader(), verticalHeader()}) header->setHighlightSections(false);
  horizontalHeader()->setStretchLastSection(true);
  horizontalHeader()->setMinimumSectionSize(fontMetrics().horizontalAdvance("ambience"));
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 10);
  verticalHeader()->setMaximumWidth(260);
  verticalHeader()->setTextElideMode(Qt::ElideLeft);
  new QShortcut{Qt::Key_Delete, this, [this] { enter(currentColumn(), {}); }, Qt::WidgetShortcut};
  connect(&workspace, &Workspace::files_changed, this, [this] {
    if (isVisible()) refresh();
  });
  connect(&workspace, &Workspace::renamed, this, [this](const Renaming& renaming) {
    for (QString& file : files_) file = renaming.applied_to(file);
  });
}

void SoundTable::show_files(const QStringList& files) {
  files_ = files;
  setRowCount(static_cast<int>(files.size()));
  refresh();
  resizeColumnsToContents();
  setCurrentCell(0, 0, QItemSelectionModel::ClearAndSelect);
}

void SoundTable::refresh() {
  QStringList names;
  for (int row = 0; row < rowCount(); ++row) {
    const QString file = settings_file_of(files_[row]);
    names << workspace_.shown_path(files_[row]).remove(sound_suffix);
    Document document{file, present_text(workspace_, file)};
    const Result<SoundDesc> desc = SoundPlace{Place{document}}.read();
    for (int column = 0; column < columnCount(); ++column) {
      const Json* held = Place{document}[columns_[column].setting.name].get();
      if (!item(row, column)) setItem(row, column, new QTableWidgetItem);
      QTableWidgetItem& cell = *item(row, column);
      cell.setText(held ? cell_text(*held)
                        : unset_text(columns_[column].setting, desc ? desc->settings : SoundSettings{}));
      cell.setForeground(palette().brush(held ? QPalette::Text : QPalette::PlaceholderText));
      if (column + 1 < columnCount()) cell.setTextAlignment(Qt::AlignCenter);
    }
  }
  setVerticalHeaderLabels(names);
}

void SoundTable::enter(int column, const QString& typed) {
  if (column < 0) return;
  const Setting& setting = columns_[column].setting;
  const bool is_step = typed.startsWith(u"+=") || typed.startsWith(u"-=");
  bool is_number = false;
  const double number = QString{typed}.remove('=').remove(' ').replace(',', '.').toDouble(&is_number);
  std::map<QString, Json> values;
  for (int row = 0; row < rowCount(); ++row) {
    if (row != currentRow() && !item(row, column)->isSelected()) continue;
    bool has_number = false;
    const double now = item(row, column)->text().toDouble(&has_number);
    if (is_step && is_number && !has_number) continue;  // A curve stays.
    Json& value = values[files_[row]];
    if (typed.isEmpty()) continue;
    if (setting.name == "loop") {
      value = typed == cell_text(true);
    } else if (is_number && std::isfinite(number) && !columns_[column].takes_text) {
      value = is_step ? std::round((now + number) * 1e6) / 1e6 : number;
    } else {
      value = typed.toStdString();
    }
  }
  set_in_files(workspace_, values, std::string{setting.name}, to_qt(setting.label));
}

void SoundTable::toggle_play() {
  const QString file = files_.value(currentRow());
  workspace_.preview().toggle(file, SoundRecipe::of_file(file_played_for(file)));
}

}  // namespace knell::studio
