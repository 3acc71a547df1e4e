#include "ogg_pages.hpp"

#include <ogg/ogg.h>

#include <algorithm>
#include <cstdio>
#include <optional>

namespace knell {
namespace {

/// Shows `visit` each sound page from `offset` on, until it returns false.
template <class Visit>
void visit_ogg_pages(ByteReader& bytes, std::int64_t offset, Visit visit) {
  ogg_sync_state sync;
  ogg_sync_init(&sync);
  bytes.seek(offset, SEEK_SET);
  for (bool more = true; more;) {
    ogg_page page;
    const int found = ogg_sync_pageout(&sync, &page);
    if (found > 0) more = visit(page);
    if (found == 0) {
      constexpr long block = 1 << 14;
      const auto got = static_cast<long>(bytes.read(ogg_sync_buffer(&sync, block), block));
      more = ogg_sync_wrote(&sync, got) == 0 && got > 0;
    }
  }
  ogg_sync_clear(&sync);
}

}  // namespace

std::string ogg_tag_packet(ByteReader& bytes) {
  ogg_stream_state stream;
  ogg_stream_init(&stream, 0);
  std::string tags;
  int packets = 0;
  visit_ogg_pages(bytes, 0, [&](ogg_page& page) {
    if (packets == 0) ogg_stream_reset_serialno(&stream, ogg_page_serialno(&page));
    ogg_stream_pagein(&stream, &page);
    for (ogg_packet packet; packets < 2 && ogg_stream_packetout(&stream, &packet) > 0; ++packets) {
      if (packets == 1) tags.assign(packet.packet, packet.packet + packet.bytes);
    }
    return packets < 2;
  });
  ogg_stream_clear(&stream);
  return tags;
}

OggEnding ogg_ending(ByteReader& bytes) {
  constexpr std::int64_t two_pages = 1 << 17;
  std::optional<int> first, ended, last;
  visit_ogg_pages(bytes, 0, [&](const ogg_page& page) {
    first = ogg_page_serialno(&page);
    return false;
  });
  visit_ogg_pages(bytes, std::max<std::int64_t>(0, bytes.size() - two_pages), [&](const ogg_page& page) {
    last = ogg_page_serialno(&page);
    if (ogg_page_eos(&page) != 0) ended = last;
    return true;
  });
  return {.cut_short = last != ended, .later_stream = last && last != first};
}

}  // namespace knell
