#pragma once

#include <QString>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <utility>
#include <vector>

namespace knell::studio {

enum class FileKind : std::uint8_t { folder, sound, scene, audio, mix, other };

inline constexpr QLatin1String sound_suffix{".sound.json"}, scene_suffix{".scene.json"}, mix_suffix{".mix.json"};

QString to_qt(std::string_view text);
QString path_to_qt(const std::filesystem::path& path);
std::filesystem::path to_path(const QString& path);

/// From the name alone, so never `folder`.
FileKind kind_of(const QString& file);
/// Studio opens it, and it may refer to other files.
inline bool is_document(FileKind kind) {
  return kind == FileKind::sound || kind == FileKind::scene || kind == FileKind::mix;
}
inline bool is_playable(FileKind kind) { return kind == FileKind::sound || kind == FileKind::audio; }
/// Such as ".sound.json" or ".wav", as the name spells it.
QString suffix_of(const QString& file);
/// The name without its folder and suffix.
QString stem_of(const QString& file);
QString name_of_file(const QString& file);
QString folder_of(const QString& file);
/// `folder/stem.suffix`, or with a number after the stem if that is taken.
QString unused_path(const QString& folder, const QString& stem, const QString& suffix);
/// True if `path` is `outer` or lies in it. Both are clean and absolute.
bool is_within(const QString& path, const QString& outer);

/// Differs after a file has been written, made or removed.
struct FileStamp {
  std::filesystem::file_time_type time{};
  std::uintmax_t size = 0;

  static FileStamp of(const std::filesystem::path& file);
  /// A file system's clock ticks as seldom as every 2 s, so until then another write may leave the same stamp.
  bool is_recent() const;
  friend bool operator==(const FileStamp&, const FileStamp&) = default;
};

/// The files that something was made from, as they were then.
class Sources {
 public:
  /// Call it before reading the file.
  void note(const std::filesystem::path& file) { stamps_.emplace_back(file, FileStamp::of(file)); }
  bool have_changed() const;

 private:
  std::vector<std::pair<std::filesystem::path, FileStamp>> stamps_;
};

}  // namespace knell::studio
