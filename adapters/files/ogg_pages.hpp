#pragma once

#include <string>

#include "byte_reader.hpp"

namespace knell {

/// The first stream's second packet, which holds its tags. Empty if there is none.
std::string ogg_tag_packet(ByteReader& bytes);

struct OggEnding {
  bool cut_short = false;     ///< The file stops before the page that ends its last stream.
  bool later_stream = false;  ///< That stream is not the one that the file began with.
};
OggEnding ogg_ending(ByteReader& bytes);

}  // namespace knell
