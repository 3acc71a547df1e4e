#include <algorithm>
#include <cmath>

#include "knell/internal/text.hpp"
#include "knell/zzfx.hpp"
#include "sound/zzfx/line_text.hpp"
#include "sound/zzfx/numbers.hpp"

namespace knell {
namespace {

bool is_empty_slot(std::string_view slot) {
  if (slot.starts_with("void")) {
    const std::string_view operand = without_blanks(slot.substr(4));
    return operand == "0" || operand == "(0)";
  }
  constexpr std::array<std::string_view, 5> words{"", "undefined", "null", "nil", "none"};
  return std::ranges::any_of(words, [&](std::string_view word) { return equal_ignoring_case(slot, word); });
}

/// With each control character as a space, so that it stays on one line of a message or a comment.
std::string as_one_line(std::string_view text) {
  std::string line{text};
  std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' '; }, ' ');
  // JavaScript ends a comment at U+2028 and U+2029 too.
  for (const std::string_view separator : {"\xE2\x80\xA8", "\xE2\x80\xA9"})
    for (std::size_t at = 0; (at = line.find(separator, at)) != std::string::npos;)
      line.replace(at, separator.size(), 1, ' ');
  return line;
}

Error slot_error(std::string_view slot, std::string_view cause) {
  std::size_t shown = std::min<std::size_t>(slot.size(), 40);
  while (shown > 0 && shown < slot.size() && (static_cast<unsigned char>(slot[shown]) & 0xC0U) == 0x80U)
    --shown;  // Whole characters.
  return {'"' + as_one_line(slot.substr(0, shown)) + (shown < slot.size() ? "...\" " : "\" ") + std::string{cause}};
}

Result<double> read_slot(std::string_view slot) {
  const bool has_sign = slot.starts_with('-') || slot.starts_with('+');
  const std::string_view digits = without_blanks(slot.substr(has_sign ? 1 : 0));
  if (digits.starts_with('[') || digits.starts_with('{'))
    return slot_error(slot, "is a list, as in a song or several sounds; give one sound at a time");
  const std::optional<double> size = read_decimal(digits);
  if (size ? !std::isfinite(*size) : digits == "NaN" || digits == "Infinity")
    return slot_error(slot, "is not a finite number");
  if (!size) return slot_error(slot, "is not a plain number");
  return slot.starts_with('-') ? -*size : *size;
}

Result<ZzfxParams> read_slots(std::span<const std::string_view> slots) {
  if (slots.back().empty()) slots = slots.first(slots.size() - 1);  // A trailing comma.
  ZzfxParams params;
  for (std::size_t index = 0; index < slots.size(); ++index) {
    if (index == zzfx_parameter_count) return Error{"slot 22: too many values; ZzFX has 21"};
    if (is_empty_slot(slots[index])) continue;
    const ZzfxParameter& parameter = zzfx_parameters()[index];
    const Result<double> value = read_slot(slots[index]);
    if (!value)
      return Error{"slot " + std::to_string(index + 1) + " (" + std::string{parameter.name} +
                   "): " + value.error().message};
    params.*parameter.member = *value;
  }
  return params;
}

}  // namespace

Result<ZzfxLine> read_zzfx_line(std::string_view text) {
  const auto refusal = [](const Error& cause) { return Error{"ZzFX line: " + cause.message}; };
  if (text.size() > zzfx_longest_line) return refusal({"longer than " + std::to_string(zzfx_longest_line) + " bytes"});
  const PastedText pasted = split_off_comments(text);
  const Result<std::vector<std::string_view>> slots = find_slots(pasted.code);
  if (!slots) return refusal(slots.error());
  const Result<ZzfxParams> params = read_slots(*slots);
  if (!params) return refusal(params.error());
  return ZzfxLine{*params, std::string{without_blanks(as_one_line(pasted.comment))}};
}

std::string write_zzfx_line(const ZzfxParams& params, std::string_view name) {
  std::string values;
  for (const ZzfxParameter& parameter : zzfx_parameters()) {
    const double value = params.*parameter.member;
    if (value != parameter.default_value() && std::isfinite(value)) values += shortest_literal(value);
    values += ',';
  }
  values.resize(values.find_last_not_of(',') + 1);
  const std::string call = values.empty() ? "zzfx()" : "zzfx(...[" + values + "])";
  return name.empty() ? call : call + "; // " + as_one_line(name);
}

bool looks_like_zzfx_line(std::string_view text) {
  const PastedText pasted = split_off_comments(text);
  const auto has_extension = [](std::string_view name) {
    const std::string_view ending = name.substr(name.find_last_of(".,)]} ") + 1);
    return ending.size() < name.size() && name[name.size() - ending.size() - 1] == '.' && !ending.empty() &&
           lower_case(ending[0]) >= 'a' && lower_case(ending[0]) <= 'z';
  };
  const std::string_view code = without_blanks(pasted.code);
  // "Hit (2) #3.wav" seems to end in a comment, and `zzfx(,,90); // hit.wav` in an extension.
  const bool is_file =
      has_extension(code) || (has_extension(text) && code.find_first_of(",;") == std::string_view::npos);
  return !is_file && code.find_first_of("([{,") != std::string_view::npos;
}

}  // namespace knell
