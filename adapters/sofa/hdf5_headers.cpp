// The layout is that of the HDF5 File Format Specification, version 3.0, sections II.A and IV.A.1.b.
#include "hdf5_headers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace knell::sofa {
namespace {

/// Little-endian. Bytes past the end count as 0.
std::uint64_t number_at(std::string_view bytes, std::size_t at, std::size_t size) {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < size && at + i < bytes.size(); ++i)
    number |= std::uint64_t{static_cast<unsigned char>(bytes[at + i])} << (8 * i);
  return number;
}

/// Bob Jenkins's lookup3 hash.
std::uint32_t header_checksum(std::string_view bytes) {
  std::array<std::uint32_t, 3> words{};
  words.fill(0xDEADBEEF + static_cast<std::uint32_t>(bytes.size()));
  for (;; bytes.remove_prefix(12)) {
    for (std::size_t i = 0; i < 3; ++i) words[i] += static_cast<std::uint32_t>(number_at(bytes, 4 * i, 4));
    if (bytes.size() <= 12) break;
    constexpr std::array mixing_turns{4, 6, 8, 16, 19, 4};
    for (std::size_t i = 0; i < mixing_turns.size(); ++i) {
      std::uint32_t &word = words[i % 3], &before = words[(i + 2) % 3];
      word = (word - before) ^ std::rotl(before, mixing_turns[i]);
      before += words[(i + 1) % 3];
    }
  }
  constexpr std::array last_turns{14, 11, 25, 16, 4, 14, 24};
  for (std::size_t i = 0; i < last_turns.size(); ++i) {
    std::uint32_t &word = words[(i + 2) % 3], &before = words[(i + 1) % 3];
    word = (word ^ before) - std::rotl(before, last_turns[i]);
  }
  return words[2];
}

class ObjectHeaders {
 public:
  explicit ObjectHeaders(std::string_view file) : file_(file) {
    const std::size_t sizes_at = number_at(file, 8, 1) < 2 ? 13 : 9;
    address_bytes_ = std::min<std::size_t>(number_at(file, sizes_at, 1), 8);
    length_bytes_ = std::min<std::size_t>(number_at(file, sizes_at + 1, 1), 8);
  }

  /// The header that starts here, with all the blocks that continue it.
  bool is_intact(std::size_t at) {
    constexpr unsigned has_order = 4, has_limits = 16, has_times = 32;
    const std::uint64_t flags = number_at(file_, at + 5, 1);
    const std::size_t size_at = 6 + ((flags & has_times) != 0 ? 16 : 0) + ((flags & has_limits) != 0 ? 4 : 0);
    const std::size_t size_bytes = std::size_t{1} << (flags & 3), prefix = size_at + size_bytes;
    std::vector<Block> blocks{{at, prefix + number_at(file_, at + size_at, size_bytes) + 4, prefix}};
    while (!blocks.empty()) {
      const Block block = blocks.back();
      blocks.pop_back();
      if (!seen_.insert(block.at).second) continue;
      if (block.at > file_.size() || block.size > file_.size() - block.at || block.size < block.prefix + 4)
        return false;
      const std::string_view bytes = file_.substr(block.at, block.size - 4);
      if (header_checksum(bytes) != number_at(file_, block.at + bytes.size(), 4)) return false;
      add_continuations(bytes.substr(block.prefix), (flags & has_order) != 0 ? 6 : 4, blocks);
    }
    return true;
  }

  /// Samples can look like a header by chance, and a deleted header can be half overwritten. Nothing points to those.
  bool is_linked(std::size_t at) const {
    std::string address(address_bytes_, '\0');
    for (std::size_t i = 0; i < address.size(); ++i) address[i] = static_cast<char>(std::uint64_t{at} >> (8 * i));
    return file_.find(address) != std::string_view::npos;
  }

 private:
  struct Block {
    std::uint64_t at, size;  ///< From its signature to the end of its checksum.
    std::size_t prefix;      ///< The bytes before its messages.
  };

  void add_continuations(std::string_view messages, std::size_t message_prefix, std::vector<Block>& blocks) const {
    constexpr std::uint64_t continuation = 0x10;
    for (std::size_t at = 0; at + message_prefix <= messages.size();
         at += message_prefix + number_at(messages, at + 1, 2)) {
      if (number_at(messages, at, 1) != continuation) continue;
      const std::size_t body = at + message_prefix;
      blocks.push_back(
          {number_at(messages, body, address_bytes_), number_at(messages, body + address_bytes_, length_bytes_), 4});
    }
  }

  std::string_view file_;
  std::size_t address_bytes_, length_bytes_;
  std::set<std::uint64_t> seen_;
};

}  // namespace

bool has_intact_headers(std::string_view file) {
  constexpr std::string_view signature = "OHDR\2";
  ObjectHeaders headers{file};
  // Each stray costs a search of the whole file.
  int strays_allowed = 16;
  for (std::size_t at = file.find(signature); at != std::string_view::npos; at = file.find(signature, at + 1)) {
    if (headers.is_intact(at)) continue;
    --strays_allowed;
    if (strays_allowed < 0 || headers.is_linked(at)) return false;
  }
  return true;
}

}  // namespace knell::sofa
