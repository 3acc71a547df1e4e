#include "audio/recipe.hpp"

#include <QFileInfo>

#include "document/paths.hpp"

namespace knell::studio {

SoundRecipe SoundRecipe::of_file(const QString& file) {
  Result<SoundDesc> desc = load_sound_desc(file.toStdString());
  if (desc) desc->settings.name = name_of_file(file).toStdString();
  return {std::move(desc)};
}

Sound SoundRecipe::make(const std::function<void(const std::filesystem::path&)>& on_file) const {
  if (!desc) return Sound::failed(desc.error());
  SoundDesc streaming = *desc;
  auto* file = std::get_if<FileSource>(&streaming.source);
  if (file && file->storage == Storage::memory) file->storage = Storage::automatic;
  return make_sound(streaming, {.materials = materials.get(), .on_file = on_file});
}

Status SoundRecipe::may_replace(const QString& file) const {
  const QFileInfo target{file};
  if (!target.exists()) return {};
  Status verdict;
  make([&](const std::filesystem::path& source) {
    if (QFileInfo{path_to_qt(source)} != target) return;
    verdict = Error{file.toStdString() + ": not replaced, because the sound is made from it"};
  });
  return verdict;
}

}  // namespace knell::studio
