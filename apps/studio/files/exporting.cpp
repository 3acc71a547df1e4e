#include "files/exporting.hpp"

#include <QFileInfo>
#include <QProgressDialog>
#include <algorithm>
#include <optional>
#include <set>

#include "audio/export.hpp"
#include "audio/worker.hpp"
#include "files/dialogs.hpp"
#include "files/folder_index.hpp"
#include "widgets/controls.hpp"

namespace knell::studio {
namespace {

struct ExportJob {
  QString target;
  QString source;  ///< Read if there is no recipe.
  std::optional<SoundRecipe> recipe;
};

Status run_export(const ExportJob& job, const ExportProgress& progress) {
  const QFileInfo target{job.target};
  bool made_from_target = false;
  const Sound sound = (job.recipe ? *job.recipe : SoundRecipe::of_file(job.source)).make([&](const auto& file) {
    made_from_target = made_from_target || (target.exists() && QFileInfo{path_to_qt(file)} == target);
  });
  if (made_from_target) {
    return Error{job.target.toStdString() + ": not replaced, because the sound is made from this recording"};
  }
  return export_wav(sound, job.target, progress);
}

/// Deletes itself when it is done.
class ExportRun : public QProgressDialog {
 public:
  ExportRun(Workspace& workspace, QWidget* parent, std::vector<ExportJob> jobs)
      : QProgressDialog(tr("Exporting…"), tr("Cancel"), 0, steps, parent->window()), workspace_(workspace) {
    setWindowTitle(tr("Export"));
    setMinimumDuration(300);
    setValue(0);
    connect(this, &QProgressDialog::canceled, this, [this] { given_up_ = true; });
    worker_.run([this, jobs = std::move(jobs)](const Worker::Cancelled& closing) { return work(jobs, closing); });
  }

 private:
  static constexpr int steps = 1000;

  Worker::Finish work(const std::vector<ExportJob>& jobs, const Worker::Cancelled& closing) {
    std::size_t done = 0;
    for (std::size_t index = 0; index < jobs.size() && !given_up_ && !closing; ++index) {
      const Status status = run_export(jobs[index], [&](double share) {
        const auto step =
            static_cast<int>((static_cast<double>(index) + share) / static_cast<double>(jobs.size()) * steps);
        worker_.post([this, step] {
          if (!given_up_) setValue(step);
        });
        return !given_up_ && !closing;
      });
      done += status ? 1 : 0;
      if (!given_up_) worker_.post([this, status] { workspace_.check(status); });
    }
    return [this, done, count = jobs.size(), first = jobs.front().target] {
      workspace_.inform(done == 1 && count == 1 ? tr("Exported %1").arg(workspace_.shown_path(first))
                                                : tr("Exported %1 of %2 sounds").arg(done).arg(count));
      emit workspace_.files_changed();
      deleteLater();
    };
  }

  Workspace& workspace_;
  std::atomic<bool> given_up_ = false;
  Worker worker_;
};

}  // namespace

void export_one(Workspace& workspace, QWidget* parent, const QString& offered, const SoundRecipe& recipe) {
  if (!workspace.check(recipe.make().preload())) return;
  const QString target = ask_where_to_save(parent, QObject::tr("Export .wav"), offered);
  if (!target.isEmpty()) new ExportRun{workspace, parent, {{target, {}, recipe}}};
}

void export_folder(Workspace& workspace, QWidget* parent, const QString& folder,
                   const std::map<QString, SoundRecipe>& edited) {
  std::vector<ExportJob> jobs;
  std::set<QString> targets;
  for (const FolderEntry& entry : scan_folder(folder)) {
    if (entry.kind != FileKind::sound) continue;
    ExportJob job{entry.path.chopped(suffix_of(entry.path).size()) + ".wav", entry.path, {}};
    if (edited.contains(entry.path)) job.recipe = edited.at(entry.path);
    if (targets.insert(job.target).second) {
      jobs.push_back(std::move(job));
    } else {
      workspace.complain(QObject::tr("%1: not exported, because another sound has its name").arg(entry.path));
    }
  }
  const auto is_there = [](const ExportJob& job) { return QFileInfo::exists(job.target); };
  if (const auto there = std::ranges::count_if(jobs, is_there); there > 0) {
    const qsizetype answer = ask(parent->window(), QObject::tr("Replace the WAV files that are there?"),
                                 QObject::tr("%1 of the %2 sounds have one.").arg(there).arg(jobs.size()),
                                 {QObject::tr("Skip those"), QObject::tr("Replace"), QObject::tr("Cancel")});
    if (answer == 2) return;
    if (answer == 0) std::erase_if(jobs, is_there);
  }
  if (jobs.empty()) {
    workspace.inform(QObject::tr("There is nothing to export"));
  } else {
    new ExportRun{workspace, parent, std::move(jobs)};
  }
}

}  // namespace knell::studio
