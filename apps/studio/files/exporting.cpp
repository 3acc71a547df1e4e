#include "files/exporting.hpp"

#include <QLabel>
#include <QProgressDialog>
#include <optional>
#include <set>

#include "audio/worker.hpp"
#include "files/dialogs.hpp"
#include "files/folder_index.hpp"
#include "knell/internal/exporting.hpp"
#include "widgets/controls.hpp"

namespace knell::studio {
namespace {

struct ExportJob {
  QString target;
  QString source;  ///< Read if there is no recipe.
  std::optional<SoundRecipe> recipe;
  bool is_confirmed = false;  ///< The user chose the target, and agreed to replace what is there.

  SoundRecipe read() const { return recipe ? *recipe : SoundRecipe::of_file(source); }
};

Status run_export(const ExportJob& job, const FilesRead& sources, const ExportProgress& progress) {
  const std::filesystem::path target = to_path(job.target);
  const Status allowed = job.is_confirmed ? sources.may_replace(target) : sources.batch_may_replace(target);
  return allowed ? export_wav(job.read().make(), target, progress) : allowed;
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
    const FilesRead sources;
    for (const ExportJob& job : jobs) job.read().note_sources();
    std::size_t done = 0;
    for (std::size_t index = 0; index < jobs.size() && !given_up_ && !closing; ++index) {
      worker_.post([this, index, count = jobs.size(), name = name_of_file(jobs[index].target)] {
        setLabelText(tr("Exporting %L1 of %L2: %3").arg(index + 1).arg(count).arg(name));
      });
      const Status status = run_export(jobs[index], sources, [&](double share) {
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
  if (!target.isEmpty()) new ExportRun{workspace, parent, {{target, {}, recipe, true}}};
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
  if (jobs.empty()) {
    workspace.inform(QObject::tr("Nothing was exported"));
  } else {
    new ExportRun{workspace, parent, std::move(jobs)};
  }
}

}  // namespace knell::studio
