#include "knell/sound_library.hpp"
#include "knell/internal/json.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <set>
#include <utility>

#include "knell/data.hpp"
#include "knell/engine.hpp"
#include "knell/internal/text.hpp"
#include "knell/mix_file.hpp"
#include "knell/sound_file.hpp"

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

std::size_t hash_of_content(const std::filesystem::path& path, const FileInfo& info) {
  constexpr std::size_t largest_hashed_file = 1 << 20;
  if (!info.is_folder) {
    const Result<std::string> bytes = info.size > 0 ? read_file(path, largest_hashed_file) : std::string{};
    return bytes ? std::hash<std::string>{}(*bytes) : 0;
  }
  std::size_t sum = 0;
  if (const auto names = list_folder(path))
    for (const std::string& name : *names) sum += std::hash<std::string>{}(name);
  return sum;
}

/// Tells whether a file or folder has changed, usually without opening it.
class FileStamp {
 public:
  explicit FileStamp(const std::filesystem::path& path) { update(path); }

  /// True if it may have changed since the last look.
  bool update(const std::filesystem::path& path) {
    constexpr std::chrono::milliseconds tick{2100};  // Of FAT's clock, the coarsest.
    const auto now = std::filesystem::file_time_type::clock::now();
    const std::optional<FileInfo> info = file_info(path);
    const bool is_new = info && info->modified > now - tick && info->modified < now + tick;
    const std::size_t hash = info && (is_new || content_hash_) ? hash_of_content(path, *info) : 0;
    const bool changed = info != info_ || hash != content_hash_.value_or(hash);
    info_ = info;
    content_hash_ = is_new ? std::optional{hash} : std::nullopt;
    return changed;
  }

 private:
  std::optional<FileInfo> info_;
  /// Kept while the file is so new that another write might leave its time as it is.
  std::optional<std::size_t> content_hash_;
};

}  // namespace

struct SoundLibrary::State {
  struct Entry {
    Sound sound{};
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
    bool affects_mix = false;
  };

  State(std::filesystem::path root, LibraryOptions chosen) : folder(std::move(root)), options(std::move(chosen)) {
    if (options.engine != nullptr) options.materials = &options.engine->materials();
    if (options.materials != nullptr) materials_before_mix = *options.materials;
    if (const Status readable = check_folder(); !readable) log(LogLevel::error, readable.error().message);
    add_folder(folder, "");
    watch(folder).affects_mix = true;
    load_due();
  }

  Status check_folder() const {
    const auto names = list_folder(folder);
    return names ? Status{} : names.error();
  }

  void log(LogLevel level, std::string_view message) const {
    if (options.log)
      options.log(level, message);
    else if (options.engine != nullptr)
      options.engine->log(level, message);
  }

  Watched& watch(const std::filesystem::path& path) {
    const auto [at, is_new] = watched_by_path.try_emplace(path.native());
    if (is_new) at->second = watched.emplace_back(std::make_unique<Watched>(Watched{path})).get();
    return *at->second;
  }

  void add_folder(const std::filesystem::path& path, std::string prefix) {
    if (!real_folders.insert(resolved_path(path)).second) return;  // Known already, or a link that leads in a circle.
    Watched& added = watch(path);
    added.prefix = std::move(prefix);
    scan(added);
  }

  void scan(const Watched& within) {
    const auto names = list_folder(within.path);
    if (!names) return;
    for (const std::string& name : *names) {
      const std::filesystem::path path = within.path / path_from_utf8(name);
      const std::optional<FileInfo> info = name.starts_with('.') ? std::nullopt : file_info(path);
      if (info && info->is_folder) {
        add_folder(path, *within.prefix + name + '/');
      } else if (info && is_playable_file_name(path)) {
        offer(*within.prefix + sound_name(path), path);
      }
    }
  }

  void offer(const std::string& name, const std::filesystem::path& file) {
    Entry& sound = entries[name];
    if (sound.file == file ||
        (!sound.file.empty() && file_info(sound.file) && sound_file_rank(sound.file) < sound_file_rank(file)))
      return;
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
    mix_is_due |= one.affects_mix;
    // Each finds out anew what it depends on.
    for (Entry* user : std::exchange(one.users, {})) mark_due(*user);
  }

  /// The folder's mix, or none if it has no such file.
  Result<std::optional<Mix>> read_mix(AudioCache& audio) {
    if (!check_folder()) return std::optional<Mix>{};
    const Result<std::filesystem::path> file = mix_file_in(folder);
    if (!file) return file.error();
    if (file->empty()) return std::optional<Mix>{};
    const auto on_file = [&](const std::filesystem::path& used) { watch(used).affects_mix = true; };
    Result<Mix> fresh = load_mix(
        *file,
        {.materials = &materials_before_mix, .on_file = on_file, .audio = &audio, .load_audio = options.load_audio});
    if (!fresh) return fresh.error();
    if (const Status set = options.engine != nullptr ? options.engine->set_mix(*fresh) : Status{}; !set)
      return Error{to_utf8(*file) + ": " + set.error().message};
    return std::optional{*std::move(fresh)};
  }

  void reload_mix(AudioCache& audio) {
    Result<std::optional<Mix>> fresh = read_mix(audio);
    const bool is_known_fault = !fresh && !mix_status && mix_status.error().message == fresh.error().message;
    mix_status = fresh ? Status{} : fresh.error();
    if (!fresh && !is_known_fault)
      log(LogLevel::error, fresh.error().message + (mix ? "; the last good mix stays" : ""));
    if (!fresh || !*fresh) return;
    // A material's own recordings are no part of the sounds that name it.
    const auto bare = [](MaterialDesc material) {
      material.impact = material.footstep = {};
      return material;
    };
    const bool same_materials =
        mix ? std::ranges::equal(mix->materials, (*fresh)->materials, {}, bare, bare) : (*fresh)->materials.empty();
    mix = *std::move(fresh);
    if (same_materials) return;
    if (options.engine == nullptr) {
      if (options.materials != &own_materials) own_materials = materials_before_mix;
      options.materials = &own_materials;
      for (const MaterialDesc& material : mix->materials) own_materials.set(material);
    }
    for (auto& [name, sound] : entries)
      if (!sound.file.empty() && is_sound_file_name(sound.file) && file_info(sound.file)) mark_due(sound);
  }

  bool load(Entry& sound, AudioCache& audio) {
    const auto on_file = [&](const std::filesystem::path& file) { watch(file).users.insert(&sound); };
    const Sound fresh = load_sound_file(
        sound.file,
        {.materials = options.materials, .on_file = on_file, .audio = &audio, .load_audio = options.load_audio});
    const Status loaded = fresh.preload();
    // The engine learns its parameters' names, and says its warnings now.
    if (loaded && options.engine != nullptr) static_cast<void>(options.engine->preload(fresh));
    if (loaded || !sound.has_loaded) sound.sound.replace_with(fresh);
    if (!loaded) log(LogLevel::error, loaded.error().message + (sound.has_loaded ? "; the last good sound stays" : ""));
    sound.status = loaded || file_info(sound.file) ? loaded : Status{};
    sound.has_loaded |= static_cast<bool>(loaded);
    return static_cast<bool>(loaded);
  }

  std::vector<std::string> load_due() {
    AudioCache audio;
    if (std::exchange(mix_is_due, false)) reload_mix(audio);
    std::ranges::sort(due, SoundNameOrder{}, &Entry::name);
    std::vector<std::string> loaded;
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

  MaterialTable materials_before_mix;
  MaterialTable own_materials;  ///< With the mix's, if there is no engine to hold them.
  std::optional<Mix> mix;
  Status mix_status;
  bool mix_is_due = true;
};

SoundLibrary::SoundLibrary(std::filesystem::path folder, LibraryOptions options)
    : state_(std::make_unique<State>(std::move(folder), std::move(options))) {}
SoundLibrary::~SoundLibrary() = default;
SoundLibrary::SoundLibrary(SoundLibrary&&) noexcept = default;
SoundLibrary& SoundLibrary::operator=(SoundLibrary&&) noexcept = default;

Status SoundLibrary::status() const {
  if (Status readable = state_->check_folder(); !readable) return readable;
  if (!state_->mix_status) return state_->mix_status;
  for (const auto& [name, entry] : state_->entries)
    if (!entry.status) return entry.status;
  return {};
}

const std::optional<Mix>& SoundLibrary::mix() const { return state_->mix; }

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

Sound SoundLibrary::operator[](std::string_view name) {
  if (const auto found = state_->entries.find(name); found != state_->entries.end()) return found->second.sound;
  const std::vector<std::string> all = names();
  const std::vector<std::string_view> known(all.begin(), all.end());
  const Error unknown{to_utf8(state_->folder) + ": no sound is called " + in_quotes(name) + suggestion(name, known)};
  return state_->entries[std::string{name}].sound = Sound::failed(unknown);
}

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
