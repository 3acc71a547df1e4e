#pragma once

#include <atomic>
#include <memory>

#include "codec.hpp"

namespace knell {

/// What all the decoders of one file share.
struct SurveyedAudio {
  FileOpener open_bytes;
  AudioSurvey survey;
  std::atomic<bool> damage_met = false;
};

/// A decoder that gives exactly the surveyed frames, in WAV's channel order, and seeks to any of them.
Result<std::unique_ptr<Decoder>> open_exact_decoder(const std::shared_ptr<SurveyedAudio>& audio);

}  // namespace knell
