// For audio files. Any bytes give a one-line error, or a sound that holds its loop and can be read from anywhere.
#include <cstdint>
#include <vector>

#include "fuzz_input.hpp"
#include "knell/files.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const auto* const first = reinterpret_cast<const std::byte*>(bytes);
  const knell::Sound sound = knell::load_audio(std::vector(first, first + size), knell::Storage::stream);
  const auto opened = sound.open();
  if (knell::fuzz::refused(opened)) return 0;
  knell::Decoder& decoder = **opened;
  const knell::AudioFormat format = decoder.format();
  if (const auto& loop = format.loop;
      loop && (loop->start < 0 || loop->start >= loop->end || loop->end > format.frames))
    std::abort();
  std::vector<float> block(256 * format.channels);
  for (const std::int64_t frame : {format.frames - 1, format.frames / 2, std::int64_t{0}}) {
    if (knell::fuzz::refused(decoder.seek(frame)) || knell::fuzz::refused(decoder.read(block))) break;
  }
  return 0;
}
