#include "audio/recipe.hpp"

#include "audio/project_mix.hpp"
#include "document/paths.hpp"
#include "knell/internal/exporting.hpp"

namespace knell::studio {

SoundRecipe SoundRecipe::of_file(const QString& file) {
  Result<SoundDesc> desc = load_sound_desc(file.toStdString());
  if (desc) desc->settings.name = name_of_file(file).toStdString();
  const std::shared_ptr<const ProjectMix> mix = project_mix(folder_of(file));
  return {std::move(desc), {mix, &mix->materials}};
}

Sound SoundRecipe::make(const std::function<void(const std::filesystem::path&)>& on_file, AudioCache* audio) const {
  if (!desc) return Sound::failed(desc.error());
  SoundDesc streaming = *desc;
  auto* file = std::get_if<FileSource>(&streaming.source);
  if (file && file->storage == Storage::memory) file->storage = Storage::automatic;
  return make_sound(streaming, {.materials = materials.get(), .on_file = on_file, .audio = audio});
}

void SoundRecipe::note_sources() const {
  if (desc) FilesRead::note_sources_of(*desc);
}

Status SoundRecipe::may_replace(const QString& file) const {
  const FilesRead read;
  note_sources();
  return read.may_replace(to_path(file));
}

}  // namespace knell::studio
