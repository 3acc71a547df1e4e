#include "knell/sound_library.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "file_stamp.hpp"
#include "knell/files.hpp"
#include "knell/sound_file.hpp"
#include "knell/text.hpp"

namespace knell {
namespace {

/// Ignores letter case and the kind of separator.
struct SoundNameOrder {
  using is_transparent = void;
  bool operator()(std::string_view a, std::string_view b) const {
    const auto fold = [](char letter) { return letter == '\\' ? '/' : lower_case(letter); };
    return std::ranges::lexicographical_compare(a, b, {}, fold, fold);
  }
};

/// Of the files that share a name, the one with the lowest rank is the sound.
std::pair<int, std::filesystem::path> sound_file_rank(const std::filesystem::path& file) {
  return {is_sound_file_name(file) ? 0 : is_mres_file_name(file) ? 1 : 2, file};
}

bool is_on_disk(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

}  // namespace

struct SoundLibrary::State {
  struct Entry {
    Sound sound;
    std::filesystem::path file{};  ///< Empty for a name that has only been asked for.
    std::string name{};
    Status status{};
    bool has_loaded = false;
    bool is_due = false;
  };
  struct Watched {
    std::filesystem::path path;
    FileStamp stamp{path};
    std::optional<std::string> prefix{};  ///< For a folder: what starts the names of its sounds.
    std::set<Entry*> users{};
  };

  State(std::filesystem::path root, LibraryOptions chosen) : folder(std::move(root)), options(std::move(chosen)) {
    if (const Status readable = check_folder(); !readable) log(LogLevel::error, readable.error().message);
    add_folder(folder, "");
    load_due();
  }

  Status check_folder() const {
    std::error_code fault;
    const std::filesystem::directory_iterator listing{folder, fault};
    return fault ? Error{to_utf8(folder) + ": " + fault.message()} : Status{};
  }

  void log(LogLevel level, std::string_view message) const {
    if (options.log) options.log(level, message);
  }

  Entry& entry(std::string_view name) {
    if (const auto found = entries.find(name); found != entries.end()) return found->second;
    return entries.emplace(name, Entry{Sound::failed({to_utf8(folder) + ": no sound is called " + in_quotes(name)})})
        .first->second;
  }

  Watched& watch(const std::filesystem::path& path) {
    const auto [at, is_new] = watched_by_path.try_emplace(path.native());
    if (is_new) at->second = watched.emplace_back(std::make_unique<Watched>(Watched{path})).get();
    return *at->second;
  }

  void add_folder(const std::filesystem::path& path, std::string prefix) {
    std::error_code fault;
    const std::filesystem::path real = std::filesystem::weakly_canonical(path, fault);
    if (!real_folders.insert(real).second) return;  // Known already, or a link that leads in a circle.
    Watched& added = watch(path);
    added.prefix = std::move(prefix);
    scan(added);
  }

  void scan(const Watched& within) {
    std::error_code fault, ignored;
    for (std::filesystem::directory_iterator at{within.path, fault}, end; !fault && at != end; at.increment(fault)) {
      const std::filesystem::path& path = at->path();
      const std::string name = to_utf8(path.filename());
      if (name.starts_with('.')) continue;
      if (at->is_directory(ignored)) {
        add_folder(path, *within.prefix + name + '/');
      } else if (at->is_regular_file(ignored) && is_playable_file_name(path)) {
        offer(*within.prefix + sound_name(path), path);
      }
    }
  }

  void offer(const std::string& name, const std::filesystem::path& file) {
    Entry& sound = entry(name);
    if (sound.file == file || (is_on_disk(sound.file) && sound_file_rank(sound.file) < sound_file_rank(file))) return;
    sound.file = file;
    sound.name = name;
    mark_due(sound);
  }

  void mark_due(Entry& sound) {
    if (!std::exchange(sound.is_due, true)) due.push_back(&sound);
  }

  void look_at(Watched& one) {
    if (!one.stamp.update(one.path)) return;
    if (one.prefix) scan(one);
    // Each finds out anew what it depends on.
    for (Entry* user : std::exchange(one.users, {})) mark_due(*user);
  }

  bool load(Entry& sound, AudioCache& audio) {
    const auto on_file = [&](const std::filesystem::path& file) { watch(file).users.insert(&sound); };
    const Sound fresh =
        load_sound_file(sound.file, {.materials = options.materials, .on_file = on_file, .audio = &audio});
    const Status loaded = fresh.preload();
    if (loaded || !sound.has_loaded) sound.sound.replace_with(fresh);
    if (!loaded) log(LogLevel::error, loaded.error().message + (sound.has_loaded ? "; the last good sound stays" : ""));
    sound.status = loaded || is_on_disk(sound.file) ? loaded : Status{};
    sound.has_loaded |= static_cast<bool>(loaded);
    return static_cast<bool>(loaded);
  }

  std::vector<std::string> load_due() {
    std::ranges::sort(due, SoundNameOrder{}, &Entry::name);
    std::vector<std::string> loaded;
    AudioCache audio;
    for (Entry* sound : std::exchange(due, {})) {
      sound->is_due = false;
      if (load(*sound, audio)) loaded.push_back(sound->name);
    }
    return loaded;
  }

  std::filesystem::path folder;
  LibraryOptions options;
  std::map<std::string, Entry, SoundNameOrder> entries;
  std::vector<Entry*> due;
  std::vector<std::unique_ptr<Watched>> watched;
  std::map<std::filesystem::path::string_type, Watched*> watched_by_path;
  std::set<std::filesystem::path> real_folders;
  std::size_t next_watched = 0;
};

SoundLibrary::SoundLibrary(std::filesystem::path folder, LibraryOptions options)
    : state_(std::make_unique<State>(std::move(folder), std::move(options))) {}
SoundLibrary::~SoundLibrary() = default;
SoundLibrary::SoundLibrary(SoundLibrary&&) noexcept = default;
SoundLibrary& SoundLibrary::operator=(SoundLibrary&&) noexcept = default;

Status SoundLibrary::status() const {
  if (Status readable = state_->check_folder(); !readable) return readable;
  for (const auto& [name, entry] : state_->entries)
    if (!entry.status) return entry.status;
  return {};
}

std::vector<std::string> SoundLibrary::names() const {
  std::vector<std::string> names;
  for (const auto& [key, entry] : state_->entries)
    if (!entry.file.empty()) names.push_back(entry.name);
  return names;
}

bool SoundLibrary::contains(std::string_view name) const {
  const auto found = state_->entries.find(name);
  return found != state_->entries.end() && !found->second.file.empty();
}

Sound SoundLibrary::operator[](std::string_view name) { return state_->entry(name).sound; }

std::vector<std::string> SoundLibrary::reload() { return poll(state_->watched.size()); }

std::vector<std::string> SoundLibrary::poll(std::size_t most_files) {
  const std::size_t count = state_->watched.size();
  for (std::size_t looked = 0; looked < std::min(most_files, count); ++looked) {
    state_->look_at(*state_->watched[state_->next_watched]);
    state_->next_watched = (state_->next_watched + 1) % count;
  }
  return state_->load_due();
}

}  // namespace knell
