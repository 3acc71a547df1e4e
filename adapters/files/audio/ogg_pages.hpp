#pragma once

#include <string>

#include "byte_reader.hpp"

namespace knell {

/// The first stream's second packet, which holds its tags. Empty if there is none.
std::string ogg_tag_packet(ByteReader& bytes);
/// Whether the file stops before the page that ends its last stream.
bool ogg_is_cut_short(ByteReader& bytes);

}  // namespace knell
