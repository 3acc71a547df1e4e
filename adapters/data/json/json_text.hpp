#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

/// How JSON's values and places are spelt, in files and in messages.
namespace knell {

/// Quoted and escaped. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);
/// The shortest digits that read back exactly.
std::string json_number(double number);

std::string member_place(std::string_view parent, std::string_view key);
std::string item_place(std::string_view parent, std::size_t index);
/// `source:line:column: place`, without the parts that are empty or 0.
std::string full_place(std::string_view source, std::uint32_t line, std::uint32_t column, std::string_view place);

}  // namespace knell
