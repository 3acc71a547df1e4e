#include "files/exporting.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QProgressDialog>
#include <QPushButton>
#include <QToolButton>
#include <optional>
#include <set>

#include "audio/project_mix.hpp"
#include "audio/worker.hpp"
#include "document/sound_place.hpp"
#include "files/bounce.hpp"
#include "files/dialogs.hpp"
#include "files/file_operations.hpp"
#include "files/folder_index.hpp"
#include "widgets/controls.hpp"

namespace knell::studio {
namespace {

struct ExportJob {
  QString stem;    ///< The path of its file, were that beside the sound, with no suffix.
  QString source;  ///< Says whose mix it goes through, and is read if there is no recipe.
  std::optional<SoundRecipe> recipe;

  SoundRecipe read() const { return recipe ? *recipe : SoundRecipe::of_file(source); }
};

struct ExportOptions {
  enum Content : std::uint8_t { as_heard, every_take, own_samples } content;
  int bits;
  QString folder;  ///< Empty for beside each sound.
  bool through_mix;
  std::vector<ParameterValue> parameters;
};

std::optional<ExportOptions> ask_how_to_export(Workspace& workspace, QWidget* parent, const QString& what) {
  QSettings& settings = workspace.settings();
  QDialog dialog{parent->window()};
  dialog.setWindowTitle(QObject::tr("Export %1").arg(what));
  dialog.setMinimumWidth(480);
  auto* form = new QFormLayout{&dialog};
  const QDir project{workspace.folder()};
  auto* folder = new QLineEdit{settings.value(workspace.own_key("export_folder"), "export").toString()};
  folder->setAccessibleName(QObject::tr("Folder"));
  folder->setPlaceholderText(QObject::tr("Beside each sound"));
  const auto browse = [&] {
    const QString chosen = QFileDialog::getExistingDirectory(&dialog, QObject::tr("Export to"), project.path());
    if (!chosen.isEmpty()) folder->setText(chosen);
  };
  form->addRow(QObject::tr("Folder"), row_of({folder, text_button({}, QObject::tr("Choose…"), {}, browse)}));
  const auto choice = [&](const QString& label, const char* key, const QStringList& items) {
    auto* box = new QComboBox;
    box->setAccessibleName(label);
    box->addItems(items);
    box->setCurrentIndex(std::clamp(settings.value(key).toInt(), 0, box->count() - 1));
    QObject::connect(&dialog, &QDialog::accepted, box,
                     [&settings, box, key] { settings.setValue(key, box->currentIndex()); });
    form->addRow(label, box);
    return box;
  };
  const QComboBox* format = choice(QObject::tr("Format"), "export_format",
                                   {QObject::tr("WAV, at the sound's own depth"), QObject::tr("WAV, 16-bit"),
                                    QObject::tr("WAV, 24-bit"), QObject::tr("WAV, 32-bit float")});
  const QComboBox* content = choice(QObject::tr("Write"), "export_content",
                                    {QObject::tr("As heard: one play, with level, pitch and shaping"),
                                     QObject::tr("Every take: as heard, a file for each variation"),
                                     QObject::tr("Its own samples: untouched, with loop points")});
  auto* mixed = new QCheckBox{QObject::tr("Through the &mix: its buses' levels and effects")};
  mixed->setChecked(settings.value("export_through_mix", true).toBool());
  const auto follow_content = [mixed, content] {
    mixed->setEnabled(content->currentIndex() != ExportOptions::own_samples);
  };
  follow_content();
  QObject::connect(content, &QComboBox::currentIndexChanged, mixed, follow_content);
  form->addRow(QString{}, mixed);
  auto* buttons = new QDialogButtonBox;
  form->addRow(buttons);
  buttons->addButton(QObject::tr("Export"), QDialogButtonBox::AcceptRole)->setDefault(true);
  buttons->addButton(QObject::tr("Cancel"), QDialogButtonBox::RejectRole);
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  if (dialog.exec() != QDialog::Accepted) return {};
  const QString typed = folder->text().trimmed();
  settings.setValue(workspace.own_key("export_folder"), typed);
  settings.setValue("export_through_mix", mixed->isChecked());
  return ExportOptions{static_cast<ExportOptions::Content>(content->currentIndex()),
                       std::array{0, 16, 24, 32}.at(static_cast<std::size_t>(format->currentIndex())),
                       typed.isEmpty() ? typed : QDir::cleanPath(project.filePath(typed)), mixed->isChecked(),
                       workspace.preview().parameters()};
}

/// Deletes itself when it is done.
class ExportRun : public QProgressDialog {
 public:
  ExportRun(Workspace& workspace, QWidget* parent, std::vector<ExportJob> jobs, ExportOptions options)
      : QProgressDialog({}, tr("Cancel"), 0, steps, parent->window()),
        workspace_(workspace),
        options_(std::move(options)),
        users_(users_of_files(workspace)) {
    setWindowTitle(tr("Export"));
    setLabel(qt::plain_label());
    setMinimumWidth(380);
    setMinimumDuration(300);
    setValue(0);
    connect(this, &QProgressDialog::canceled, this, [this] { given_up_ = true; });
    worker_.run([this, jobs = std::move(jobs)](const Worker::Cancelled& closing) { return work(jobs, closing); });
  }

 private:
  static constexpr int steps = 1000;

  Status run(const ExportJob& job, const FilesRead& sources, const ExportProgress& progress) {
    const SoundRecipe recipe = job.read();
    const Sound sound = recipe.make();
    if (Status loaded = sound.preload(); !loaded) return loaded;
    const std::vector<Sound> takes =
        options_.content == ExportOptions::every_take ? takes_of(sound, *recipe.desc) : std::vector{sound};
    const Mix mix = options_.through_mix ? project_mix(folder_of(job.source))->mix : Mix{};
    for (std::size_t take = 0; take < takes.size(); ++take) {
      const QString target = job.stem + (takes.size() > 1 ? '-' + QString::number(take + 1) : QString{}) + ".wav";
      if (!targets_.insert(target).second)
        return Error{target.toStdString() + ": not exported again for another sound of that name"};
      if (Status allowed = sources.batch_may_replace(to_path(target)); !allowed) return allowed;
      QDir{}.mkpath(folder_of(target));  // A failure shows in the writing.
      Status written =
          options_.content == ExportOptions::own_samples
              ? export_wav(takes[take], to_path(target), progress, options_.bits)
              : bounce_wav(takes[take], mix, options_.parameters, to_path(target), progress, options_.bits);
      if (!written) return written;
    }
    return {};
  }

  Worker::Finish work(const std::vector<ExportJob>& jobs, const Worker::Cancelled& closing) {
    const FilesRead sources;
    for (const ExportJob& job : jobs) job.read().note_sources();
    for (const auto& use : users_) FilesRead::note(to_path(use.first));
    std::size_t done = 0;
    for (std::size_t index = 0; index < jobs.size() && !given_up_ && !closing; ++index) {
      worker_.post([this, index, count = jobs.size(), name = name_of_file(jobs[index].stem)] {
        setLabelText(tr("Exporting %L1 of %L2: %3").arg(index + 1).arg(count).arg(name));
      });
      const Status status = run(jobs[index], sources, [&](double share) {
        const auto step =
            static_cast<int>((static_cast<double>(index) + share) / static_cast<double>(jobs.size()) * steps);
        worker_.post([this, step] {
          if (!given_up_) setValue(step);
        });
        return given_up_ || closing ? Error{"Export cancelled"} : Status{};
      });
      done += status ? 1 : 0;
      if (!given_up_) worker_.post([this, status] { workspace_.check(status); });
    }
    return [this, done, count = jobs.size()] {
      QString what = tr("%L1 of %L2 sounds").arg(done).arg(count);
      if (!options_.folder.isEmpty()) what += tr(" to %1").arg(workspace_.shown_path(options_.folder));
      if (done == 1 && count == 1 && targets_.size() == 1) what = workspace_.shown_path(*targets_.begin());
      workspace_.inform((given_up_ && done < count ? tr("Cancelled. Exported %1") : tr("Exported %1")).arg(what));
      emit workspace_.files_changed();
      deleteLater();
    };
  }

  Workspace& workspace_;
  ExportOptions options_;
  std::multimap<QString, QString> users_;
  std::set<QString> targets_;
  std::atomic<bool> given_up_ = false;
  Worker worker_;
};

/// In the chosen folder, the files lie as the sounds do in `base`.
void start_export(Workspace& workspace, QWidget* parent, std::vector<ExportJob> jobs, const QDir& base) {
  const QString what = jobs.size() == 1 ? name_of_file(jobs[0].stem) : QObject::tr("%L1 sounds").arg(jobs.size());
  const std::optional<ExportOptions> options = ask_how_to_export(workspace, parent, what);
  if (!options) return;
  for (ExportJob& job : jobs) {
    if (!options->folder.isEmpty()) job.stem = options->folder + '/' + base.relativeFilePath(job.stem);
  }
  new ExportRun{workspace, parent, std::move(jobs), *options};
}

}  // namespace

void export_one(Workspace& workspace, QWidget* parent, const QString& offered, const SoundRecipe& recipe) {
  if (workspace.check(recipe.make().preload()))
    start_export(workspace, parent, {{offered.chopped(suffix_of(offered).size()), offered, recipe}},
                 folder_of(offered));
}

void export_files(Workspace& workspace, QWidget* parent, const QStringList& paths) {
  std::vector<ExportJob> jobs;
  std::set<QString> added;
  const auto add = [&](const QString& chosen) {
    const QString file = file_played_for(chosen);
    if (!added.insert(file).second) return;
    jobs.push_back({file.chopped(suffix_of(file).size()), file, {}});
    if (Document* open = workspace.document(file)) jobs.back().recipe = SoundPlace{Place{*open}}.recipe();
  };
  for (const QString& path : paths) {
    if (is_playable(kind_of(path)) && !QFileInfo{path}.isDir()) add(path);
    for (const FolderEntry& entry : scan_folder(path)) {
      if (entry.kind == FileKind::sound) add(entry.path);
    }
  }
  if (jobs.empty()) {
    workspace.inform(QObject::tr("There is no sound to export"));
  } else {
    start_export(workspace, parent, std::move(jobs), workspace.folder());
  }
}

}  // namespace knell::studio
