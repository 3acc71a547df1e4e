#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "knell/cue.hpp"
#include "knell/wording.hpp"

namespace knell {

class MaterialTable;

inline constexpr std::size_t caption_lines = 2;
inline constexpr std::size_t caption_line_length = 40;  ///< Characters.

/// What the sound is, such as "Wood impact": its own caption, or else one from its kind and material, or its name.
std::string caption_of(const Cue& cue, const MaterialTable& materials, const Wording& wording = {});

/// Keeps what the captions showed over time, to write as a file.
class CaptionTrack {
 public:
  /// The lines that are on the screen from `seconds` on. Times must not go back.
  void record(double seconds, std::span<const std::string> lines);
  /// WebVTT for a recording of this length.
  std::string webvtt(double seconds) const;

 private:
  struct Change {
    long long millisecond;
    std::vector<std::string> lines;
  };
  std::vector<Change> changes_;
};

}  // namespace knell
