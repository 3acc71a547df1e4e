#include "document/paths.hpp"

#include <QFileInfo>
#include <algorithm>
#include <chrono>

#include "knell/files.hpp"
#include "knell/sound_file.hpp"

namespace knell::studio {

QString to_qt(std::string_view text) { return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size())); }
QString path_to_qt(const std::filesystem::path& path) { return QString::fromStdU16String(path.generic_u16string()); }
std::filesystem::path to_path(const QString& path) { return path_from_utf8(path.toStdString()); }

FileKind kind_of(const QString& file) {
  const QString suffix = suffix_of(file).toLower();
  if (suffix == sound_suffix || suffix == u".mres") return FileKind::sound;
  if (suffix == scene_suffix) return FileKind::scene;
  if (suffix == mix_suffix) return FileKind::mix;
  return is_audio_file_name(to_path(file)) ? FileKind::audio : FileKind::other;
}

QString suffix_of(const QString& file) {
  for (const QLatin1String suffix : {sound_suffix, scene_suffix, mix_suffix}) {
    if (file.endsWith(suffix, Qt::CaseInsensitive)) return file.right(suffix.size());
  }
  const qsizetype dot = file.lastIndexOf('.');
  return dot > file.lastIndexOf('/') ? file.mid(dot) : QString{};
}

QString stem_of(const QString& file) { return name_of_file(file).chopped(suffix_of(file).size()); }
QString name_of_file(const QString& file) { return file.mid(file.lastIndexOf('/') + 1); }
QString folder_of(const QString& file) { return QFileInfo{file}.path(); }

QString unused_path(const QString& folder, const QString& stem, const QString& suffix) {
  QString path = folder + '/' + stem + suffix;
  for (int number = 2; QFileInfo::exists(path); ++number) {
    path = folder + '/' + stem + '-' + QString::number(number) + suffix;
  }
  return path;
}

bool is_within(const QString& path, const QString& outer) { return path == outer || path.startsWith(outer + '/'); }

FileStamp FileStamp::of(const std::filesystem::path& file) {
  std::error_code missing;
  return {std::filesystem::last_write_time(file, missing), std::filesystem::file_size(file, missing)};
}

bool FileStamp::is_recent() const {
  return time > std::filesystem::file_time_type::clock::now() - std::chrono::seconds{3};
}

bool Sources::have_changed() const {
  return std::ranges::any_of(stamps_, [](const auto& source) { return FileStamp::of(source.first) != source.second; });
}

}  // namespace knell::studio
