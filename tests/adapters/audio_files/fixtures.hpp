#pragma once

#include <sndfile.h>

#include <string>
#include <string_view>

#include "knell/files.hpp"

namespace knell::test {

inline constexpr int wav16 = SF_FORMAT_WAV | SF_FORMAT_PCM_16, flac16 = SF_FORMAT_FLAC | SF_FORMAT_PCM_16,
                     vorbis = SF_FORMAT_OGG | SF_FORMAT_VORBIS, opus = SF_FORMAT_OGG | SF_FORMAT_OPUS,
                     mp3 = SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III;

/// A sweep with a little noise, different in each channel, so that no two stretches are alike.
Samples sweep(double seconds, int channels = 2, int rate = 48000);

struct LoopTags {
  std::string start{}, length{};
};
/// A file's bytes, from libsndfile's encoders.
std::string encode(const Samples& samples, int format, const LoopTags& tags = {});
/// For an Ogg file that has been edited.
void renew_ogg_checksums(std::string& bytes);

Sound load_bytes(std::string_view bytes, Storage storage = Storage::automatic);
/// The message, or nothing if the sound loads.
std::string error_of(const Sound& sound);
/// Over seeded seeks back and forth in one decoder, the largest difference from a straight read.
double largest_seek_error(const Sound& streamed, int seeks);

}  // namespace knell::test
