#include "window/preferences.hpp"

#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>

#include "knell/qt.hpp"
#include "widgets/controls.hpp"
#include "widgets/slider_row.hpp"

namespace knell::studio {
namespace {

void apply_remembered_theme(const QSettings& settings) {
  const bool light = settings.value("theme") == "light";
  qt::apply_theme(*qApp, light ? qt::Theme::light : qt::Theme::dark);
  QPalette palette = QApplication::palette();
  palette.setColor(warning_role, light ? QColor{0xA34A00} : QColor{0xF2B155});
  QApplication::setPalette(palette);
}

double remembered_volume(const QSettings& settings) {
  return std::clamp(settings.value("preview_volume", 100).toDouble(), 0.0, 100.0);
}

void apply_remembered_volume(Workspace& workspace) {
  const double share = remembered_volume(workspace.settings()) / 100;
  workspace.preview().set_volume(static_cast<float>(share * share));  // Nearer to how loud it seems.
}

/// `choices` are what the settings store; an empty one is shown as `unset`.
QComboBox* setting_box(Workspace& workspace, const char* key, const QStringList& choices, const QString& unset,
                       std::function<void()> apply) {
  auto* box = new QComboBox;
  box->addItem(unset, QString{});
  for (const QString& choice : choices) box->addItem(choice, choice);
  box->setCurrentIndex(std::max(box->findData(workspace.settings().value(key).toString()), 0));
  QObject::connect(box, &QComboBox::activated, box, [&workspace, key, box, apply = std::move(apply)] {
    workspace.settings().setValue(key, box->currentData());
    apply();
  });
  return box;
}

void apply_remembered_output(Workspace& workspace) {
  workspace.preview().device().select(workspace.settings().value("output").toString().toStdString());
}

}  // namespace

void apply_preferences(Workspace& workspace) {
  apply_remembered_theme(workspace.settings());
  apply_remembered_volume(workspace);
  if (!workspace.settings().value("output").toString().isEmpty()) apply_remembered_output(workspace);
}

void edit_preferences(Workspace& workspace, QWidget* parent) {
  QDialog dialog{parent};
  dialog.setWindowTitle(QObject::tr("Settings"));
  dialog.setMinimumWidth(420);
  SliderRow* volume = nullptr;
  volume = new SliderRow{
      {QObject::tr("Preview volume"), "%", QObject::tr("How loud Studio plays. Files and exports are not changed."), 0,
       100, 100, SliderScale::choice},
      [&workspace, &volume](double percent, bool /*finished*/) {
        workspace.settings().setValue("preview_volume", percent);
        apply_remembered_volume(workspace);
        volume->show_value(percent);
      }};
  volume->show_value(remembered_volume(workspace.settings()));
  QStringList outputs;
  if (const Result<std::vector<std::string>> names = output_devices()) {
    for (const std::string& name : *names) outputs << to_qt(name);
  }
  auto* buttons = new QDialogButtonBox{QDialogButtonBox::Close};
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  auto* form = new QFormLayout{&dialog};
  form->addRow(QObject::tr("Preview volume"), volume);
  form->addRow(QObject::tr("&Output"), setting_box(workspace, "output", outputs, QObject::tr("the system's default"),
                                                   [&workspace] { apply_remembered_output(workspace); }));
  form->addRow(QObject::tr("&Theme"), setting_box(workspace, "theme", {"light"}, QObject::tr("dark"),
                                                  [&workspace] { apply_remembered_theme(workspace.settings()); }));
  form->addRow(buttons);
  dialog.exec();
}

}  // namespace knell::studio
