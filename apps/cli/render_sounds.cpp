#include <algorithm>
#include <set>

#include "inputs.hpp"
#include "knell/internal/text.hpp"
#include "knell/mix_file.hpp"
#include "knell/sound_file.hpp"
#include "render.hpp"
#include "terminal.hpp"

namespace knell::cli {
namespace {

namespace fs = std::filesystem;

struct SoundJob {
  std::string input;
  fs::path name;  ///< Within the output folder, without `.wav`.
};

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

void note_sources_of(const std::string& input) {
  if (const Result<SoundDesc> desc = load_sound_desc(input)) FilesRead::note_sources_of(*desc);
}

Status write_own_samples(const std::string& input, const fs::path& file, bool as_floats, Progress* progress) {
  const Result<Sound> sound = open_sound(input);
  if (!sound) return sound.error();
  const auto show = [&](double share) {
    if (progress) progress->show(share, 1);
    return carry_on();
  };
  Status written = export_wav(*sound, file, show, as_floats ? 32 : 0);
  if (written) say_warnings(input, sound->warnings());
  return written;
}

/// A line's comment, with nothing in it that a file system could take for more than a name.
std::string file_name_for_line(const std::string& line) {
  const Result<ZzfxLine> read = read_zzfx_line(line);
  std::string name = read && read->name.size() <= 100 ? one_line(read->name) : "";
  const auto is_special = [](char letter) {
    return std::string_view{R"(/\:*?"<>|.)"}.find(letter) != std::string::npos;
  };
  std::ranges::replace_if(name, is_special, '_');
  return name.empty() ? "sound" : name;
}

Status add_folder(const fs::path& folder, const fs::path& output, std::vector<SoundJob>& jobs) {
  std::vector<fs::path> files;
  std::error_code error, ignored;
  for (fs::recursive_directory_iterator entry{folder, error}, end; !error && entry != end; entry.increment(error)) {
    const fs::path& path = entry->path();
    if (to_utf8(path.filename()).starts_with('.') || fs::equivalent(path, output, ignored)) {
      entry.disable_recursion_pending();
    } else if (!is_folder(path) && is_playable_file_name(path)) {
      files.push_back(path);
    }
  }
  if (error) return Error{to_utf8(folder) + ": cannot read the folder: " + error.message()};
  if (files.empty()) return Error{to_utf8(folder) + ": the folder holds no sounds"};
  std::ranges::sort(files);
  for (const fs::path& file : files)
    jobs.push_back({to_utf8(file), file.lexically_relative(folder).parent_path() / path_from_utf8(sound_name(file))});
  return {};
}

Result<std::vector<SoundJob>> list_jobs(const Arguments& arguments) {
  std::vector<std::string> inputs{arguments.input};
  inputs.insert(inputs.end(), arguments.more_inputs.begin(), arguments.more_inputs.end());
  std::vector<SoundJob> jobs;
  for (const std::string& input : inputs) {
    const fs::path path = path_from_utf8(input);
    if (is_folder(path)) {
      if (const Status added = add_folder(path, path_from_utf8(arguments.output), jobs); !added) return added.error();
    } else {
      jobs.push_back(
          {input, path_from_utf8(is_line_and_no_file(input) ? file_name_for_line(input) : sound_name(path))});
    }
  }
  return jobs;
}

/// Numbers those that would share a file, even on a file system that ignores letter case.
void make_names_unique(std::vector<SoundJob>& jobs) {
  std::set<std::string> taken;
  const auto take = [&](const fs::path& name) {
    std::string folded = to_utf8(name);
    std::ranges::transform(folded, folded.begin(), lower_case);
    return taken.insert(folded).second;
  };
  std::vector<SoundJob*> repeats;
  for (SoundJob& job : jobs)
    if (!take(job.name)) repeats.push_back(&job);
  for (SoundJob* job : repeats) {
    const fs::path wanted = job->name;
    for (int number = 2; !take(job->name); ++number) job->name = fs::path{wanted} += "-" + std::to_string(number);
  }
}

Status check_no_input_is_replaced(const std::vector<SoundJob>& jobs, const fs::path& folder) {
  std::error_code ignored;
  std::set<fs::path> inputs;
  for (const SoundJob& job : jobs) inputs.insert(fs::canonical(path_from_utf8(job.input), ignored));
  inputs.erase(fs::path{});
  for (const SoundJob& job : jobs)
    if (const fs::path file = (folder / job.name) += ".wav"; inputs.contains(fs::canonical(file, ignored)))
      return Error{to_utf8(file) + ": that is one of the sounds; write to another folder"};
  return {};
}

/// A sound that fails or is skipped is named, and the rest are still written.
Outcome render_to_folder(const Arguments& arguments) {
  const fs::path folder = path_from_utf8(arguments.output);
  Result<std::vector<SoundJob>> jobs = list_jobs(arguments);
  if (!jobs) return jobs.error();
  make_names_unique(*jobs);
  if (const Status safe = check_no_input_is_replaced(*jobs, folder); !safe) return safe;
  if (const Status made = make_folder(folder); !made) return made;

  const FilesRead read;
  for (const SoundJob& job : *jobs) note_sources_of(job.input);
  Outcome outcome;
  Progress progress{"rendering"};
  double done = 0;
  for (const SoundJob& job : *jobs) {
    const fs::path file = (folder / job.name) += ".wav";
    Status written = read.batch_may_replace(file);
    if (written) written = make_folder(file.parent_path());
    if (written) written = write_own_samples(job.input, file, arguments.float_samples, nullptr);
    if (const Status going = carry_on(); !going) return going;
    if (!written) {
      say(written.error().message);
      outcome.code = Outcome::failed;
    }
    progress.show(++done, static_cast<double>(jobs->size()));
  }
  return outcome;
}

}  // namespace

Outcome render_sounds(const Arguments& arguments) {
  if (arguments.mode || !arguments.report.empty() || !arguments.captions.empty())
    return {Outcome::wrong_usage, "--mode, --report and --captions are for a scene; a sound is written as it is"};
  const fs::path output = path_from_utf8(arguments.output);
  const bool is_several = !arguments.more_inputs.empty() || is_folder(path_from_utf8(arguments.input));
  if (is_several && is_audio_file_name(output) && !is_folder(output))
    return {Outcome::wrong_usage, arguments.output + ": several sounds go to a folder, not to one file"};
  catch_interruptions();
  if (is_several || !output.has_filename() || (is_folder(output) && !is_audio_file_name(output)))
    return render_to_folder(arguments);
  const FilesRead read;
  note_sources_of(arguments.input);
  const Result<fs::path> mix = nearest_mix_file(path_from_utf8(arguments.input).parent_path());
  if (mix && !mix->empty()) FilesRead::note(*mix);
  if (const Status spared = read.may_replace(output); !spared) return spared;
  Progress progress{"rendering"};
  return write_own_samples(arguments.input, output, arguments.float_samples, &progress);
}

}  // namespace knell::cli
