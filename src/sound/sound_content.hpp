#pragma once

#include "sound/sound_data.hpp"

// Between samples or decoders, and a sound's content.

namespace knell {

Result<SoundContent> content_from_samples(Result<Samples> samples);
Result<SoundContent> content_from_decoder(DecoderFactory open, Storage storage);

/// Reads back content that is in memory or streamed.
Result<std::unique_ptr<Decoder>> open_content(const std::shared_ptr<LazyContent>& content);

/// Up to `frames` from where the decoder stands, within the limit on memory.
Result<Samples> read_samples(Decoder& decoder, std::int64_t frames);

}  // namespace knell
