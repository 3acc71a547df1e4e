#include "knell/internal/exporting.hpp"

#include <cstdlib>
#include <utility>

#include "knell/internal/text.hpp"
#include "wav_header.hpp"

namespace knell {
namespace {

thread_local FilesRead* files_read = nullptr;

}  // namespace

WavEncoding wav_encoding_for(int bits) {
  if (bits > 16) return bits > 24 ? WavEncoding::float32 : WavEncoding::pcm24;
  return bits == 8 ? WavEncoding::pcm8 : WavEncoding::pcm16;
}

FilesRead::FilesRead() : outer_(std::exchange(files_read, this)) {}
FilesRead::~FilesRead() { files_read = outer_; }

void FilesRead::note(const std::filesystem::path& file) {
  for (FilesRead* each = files_read; each != nullptr; each = each->outer_) each->files_.insert(resolved_path(file));
}

void FilesRead::note_sources_of(const SoundDesc& desc) { make_sound(desc, {.on_file = note, .load_audio = nullptr}); }

Status FilesRead::may_replace(const std::filesystem::path& file) const {
  if (!files_.contains(resolved_path(file))) return {};
  return Error{to_utf8(file) + ": not replaced, because the input is made from it"};
}

Status FilesRead::batch_may_replace(const std::filesystem::path& file) const {
  if (Status unread = may_replace(file); !unread) return unread;
  if (!file_info(file) || is_unchanged_export(file)) return {};
  return Error{to_utf8(file) + ": skipped, because knell did not export the file that is there, or it has been edited"};
}

Status FilesRead::may_record() const {
  const char* const set = std::getenv("KNELL_RECORD");
  if (set == nullptr) return {};
  // The device leaves out blanks at the ends, and writes in place, so through any other name of the file too.
  const std::filesystem::path target = path_from_utf8(without_blanks(set));
  std::error_code missing;
  for (const std::filesystem::path& file : files_)
    if (equivalent(file, target, missing)) return may_replace(file);
  return {};
}

Status export_wav(const Sound& sound, const std::filesystem::path& file, const ExportProgress& progress, int bits) {
  const Result<std::unique_ptr<Decoder>> decoder = sound.open();
  if (!decoder) return decoder.error();
  const AudioFormat format = *sound.format();
  Result<WavWriter> wav = WavWriter::create(file, {.channels = format.channels,
                                                   .rate = format.rate,
                                                   .encoding = wav_encoding_for(bits > 0 ? bits : format.bits),
                                                   .loop = format.loop,
                                                   .speakers = format.speakers,
                                                   .ambisonics = format.ambisonics,
                                                   .is_export = true});
  if (!wav) return wav.error();

  constexpr std::size_t block = 16384;
  std::vector<float> samples(block * format.channels);
  for (std::size_t frames = block; frames == block;) {
    const Result<std::size_t> read = (*decoder)->read(samples);
    if (!read) return Error{sound.settings().name + ": " + read.error().message};
    frames = *read;
    if (Status written = wav->write(std::span{samples}.first(frames * format.channels)); !written) return written;
    const double share =
        format.frames > 0 ? static_cast<double>(wav->frames()) / static_cast<double>(format.frames) : 1;
    if (Status going = progress(share); !going) return going;
  }
  return wav->finish();
}

}  // namespace knell
