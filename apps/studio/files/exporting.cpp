#include "files/exporting.hpp"

#include <QFileInfo>
#include <QLabel>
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
  const SoundRecipe recipe = job.recipe ? *job.recipe : SoundRecipe::of_file(job.source);
  if (Status allowed = recipe.may_replace(job.target); !allowed) return allowed;
  return export_wav(recipe.make(), job.target, progress);
}

/// Asks about the files that are there, by name, and leaves only the jobs that are wanted.
void settle_replacing(Workspace& workspace, QWidget* parent, std::vector<ExportJob>& jobs) {
  constexpr qsizetype most_names = 10;
  const auto is_there = [](const ExportJob& job) { return QFileInfo::exists(job.target); };
  QStringList there;
  for (const ExportJob& job : jobs) {
    if (is_there(job)) there << workspace.shown_path(job.target);
  }
  if (there.empty()) return;
  QString names = there.mid(0, most_names).join('\n');
  if (there.size() > most_names) names += '\n' + QObject::tr("and %L1 more").arg(there.size() - most_names);
  const qsizetype answer = ask(parent->window(), QObject::tr("Replace the WAV files that are there?"), names,
                               {QObject::tr("Skip those"), QObject::tr("Replace"), QObject::tr("Cancel")});
  if (answer == 0) std::erase_if(jobs, is_there);
  if (answer == 2) jobs.clear();
}

/// Deletes itself when it is done.
class ExportRun : public QProgressDialog {
 public:
  ExportRun(Workspace& workspace, QWidget* parent, std::vector<ExportJob> jobs)
      : QProgressDialog({}, tr("Cancel"), 0, steps, parent->window()), workspace_(workspace) {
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

  Worker::Finish work(const std::vector<ExportJob>& jobs, const Worker::Cancelled& closing) {
    std::size_t done = 0;
    for (std::size_t index = 0; index < jobs.size() && !given_up_ && !closing; ++index) {
      worker_.post([this, index, count = jobs.size(), name = name_of_file(jobs[index].target)] {
        setLabelText(tr("Exporting %L1 of %L2: %3").arg(index + 1).arg(count).arg(name));
      });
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
      const QString what =
          done == 1 && count == 1 ? workspace_.shown_path(first) : tr("%L1 of %L2 sounds").arg(done).arg(count);
      workspace_.inform((given_up_ && done < count ? tr("Cancelled. Exported %1") : tr("Exported %1")).arg(what));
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
  settle_replacing(workspace, parent, jobs);
  if (jobs.empty()) {
    workspace.inform(QObject::tr("Nothing was exported"));
  } else {
    new ExportRun{workspace, parent, std::move(jobs)};
  }
}

}  // namespace knell::studio
