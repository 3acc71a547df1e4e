#include <algorithm>
#include <utility>

#include "exact_decoder.hpp"
#include "knell/files.hpp"
#include "loop_tags.hpp"

namespace knell {
namespace {

/// Taggers put ID3 in front of any kind of file, and some leave an older tag in place.
std::int64_t end_of_id3_tags(ByteReader& bytes) {
  constexpr int header_bytes = 10, has_footer = 0x10;
  for (std::int64_t end = 0;;) {
    const std::string header = bytes.peek(end, header_bytes);
    if (header.size() < header_bytes || !header.starts_with("ID3")) return end;
    std::int64_t size = 0;
    for (const char seven_bits : header.substr(6)) size = size << 7 | (seven_bits & 0x7F);
    end += size + ((header[5] & has_footer) != 0 ? 2 * header_bytes : header_bytes);
  }
}

using Surveyor = Result<AudioSurvey> (*)(ByteReader&);

/// Null for a file with no signature.
Surveyor surveyor_for(std::string_view head) {
  const auto has = [&](std::size_t at, std::string_view mark) {
    return at < head.size() && head.substr(at).starts_with(mark);
  };
  if ((has(0, "RIFF") || has(0, "RIFX") || has(0, "RF64")) && has(8, "WAVE")) return survey_wav;
  if (has(0, "fLaC")) return survey_flac;
  if (has(0, "OggS")) return has(28, "OpusHead") ? survey_opus : survey_vorbis;
  return nullptr;
}

Result<AudioSurvey> survey_by_content(const std::shared_ptr<InputFile>& store) {
  if (store->size() == 0) return Error{"the file is empty"};
  ByteReader bytes{store};
  const std::int64_t start = end_of_id3_tags(bytes);
  const Surveyor surveyor = surveyor_for(bytes.peek(start, 36));
  // Only libmpg123 has a use for the tags, and libsndfile cannot get past them.
  if (surveyor != nullptr && start > 0) bytes = ByteReader{store, start};
  auto survey = surveyor != nullptr ? surveyor(bytes) : survey_mp3(bytes, start);
  if (bytes.failed()) return Error{"the file cannot be read"};
  if (survey && surveyor != nullptr) survey->hidden_bytes = start;
  return survey;
}

/// Gives the survey its loop, cut to the frames that there are. The error is why the file's own was left out.
Status settle_file_loop(AudioSurvey& survey) {
  auto loop = survey.format.loop ? Result{survey.format.loop} : loop_from_tags(survey);
  survey.format.loop.reset();
  survey.tags = {};
  if (!loop) return loop.error();
  if (!*loop) return {};
  const LoopRange within{(*loop)->start, std::min((*loop)->end, survey.format.frames)};
  if (within.start >= within.end) return Error{"the loop points hold none of the sound"};
  survey.format.loop = within;
  return {};
}

Sound load_encoded(const FileOpener& open_bytes, Storage storage, SoundSettings settings) {
  auto store = open_bytes();
  if (!store) return Sound::failed(store.error(), std::move(settings));
  auto survey = survey_by_content(*store);
  if (survey && survey->format.channels > max_sound_channels) {
    survey = Error{"has " + std::to_string(survey->format.channels) + " channels, and the limit is " +
                   std::to_string(max_sound_channels)};
  }
  if (survey && survey->format.frames <= 0) survey = Error{"the file holds no audio"};
  if (!survey) return Sound::failed(survey.error(), std::move(settings));

  const Status loop = settle_file_loop(*survey);
  const auto audio = std::make_shared<SurveyedAudio>();
  audio->open_bytes = open_bytes;
  audio->survey = std::move(*survey);
  Sound sound = Sound::from_decoder([audio] { return open_exact_decoder(audio); }, storage, std::move(settings));
  if (!sound.preload()) return sound;

  if (!audio->survey.fault.empty()) return sound.with_warning(audio->survey.fault + "; playing what comes before");
  if (audio->damage_met) return sound.with_warning("the file is damaged; playing what can be decoded");
  return loop ? sound : sound.with_warning(loop.error().message + "; a loop takes the whole sound");
}

}  // namespace

Sound load_audio(const std::filesystem::path& path, Storage storage, SoundSettings settings) {
  if (settings.name.empty()) settings.name = to_utf8(path);
  return load_encoded(file_opener(path), storage, std::move(settings));
}

Sound load_audio(std::vector<std::byte> bytes, Storage storage, SoundSettings settings) {
  return load_encoded(memory_opener(std::move(bytes)), storage, std::move(settings));
}

}  // namespace knell
