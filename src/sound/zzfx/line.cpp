#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "knell/internal/text.hpp"
#include "knell/result.hpp"
#include "knell/zzfx.hpp"
#include "sound/zzfx/numbers.hpp"

namespace knell {
namespace {

// Finding the list of values in pasted code, whatever language is around it.

struct PastedText {
  std::string code;     ///< Without comments, and with typographic characters made plain.
  std::string comment;  ///< The one that most likely names the sound.
};

constexpr std::size_t not_in_line = std::string_view::npos;

bool is_one_of(char letter, std::string_view letters) { return letters.find(letter) != not_in_line; }
bool is_identifier_letter(char letter) {
  return (lower_case(letter) >= 'a' && lower_case(letter) <= 'z') || is_one_of(letter, "0123456789_$");
}

/// What web pages and word processors put in place of plain characters.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> typographic_forms{{
    {"\xEF\xBB\xBF", " "},    // Byte-order mark.
    {"\xC2\xA0", " "},        // No-break space.
    {"\xE2\x80\x8B", ""},     // Zero-width space.
    {"\xE2\x80\xA6", "..."},  // Ellipsis.
    {"\xE2\x88\x92", "-"},    // Minus sign.
    {"\xE2\x80\x93", "-"},    // En dash.
}};

/// The length of the mark that starts a comment to the end of the line, or 0. `href="#"`, `http://` and `[1,--2]` hold
/// no comment.
std::size_t line_comment_mark(std::string_view code_so_far, std::string_view rest) {
  const char before = code_so_far.empty() ? ' ' : code_so_far.back();
  if (rest.starts_with("//")) return before == ':' ? 0 : 2;
  const bool after_list = is_one_of(before, ")]};");
  if (!after_list && before != ',' && !is_one_of(before, blank_letters)) return 0;
  if (rest.starts_with('#')) return 1;
  const bool is_number = before == ',' && rest.size() > 2 && is_one_of(rest[2], "0123456789.");
  return rest.starts_with("--") && !is_number ? 2 : 0;
}

/// The position of the bracket that closes the one at `open`.
std::size_t closing_bracket(std::string_view code, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < code.size(); ++at) {
    depth += static_cast<int>(is_one_of(code[at], "([{")) - static_cast<int>(is_one_of(code[at], ")]}"));
    if (depth == 0) return at;
  }
  return not_in_line;
}

std::vector<std::string_view> split_at_commas(std::string_view list) {
  std::vector<std::string_view> slots;
  std::size_t start = 0;
  for (std::size_t at = 0; at < list.size(); ++at) {
    if (is_one_of(list[at], "([{")) {
      at = std::min(closing_bracket(list, at), list.size());
    } else if (list[at] == ',') {
      slots.push_back(without_blanks(list.substr(start, at - start)));
      start = at + 1;
    }
  }
  slots.push_back(without_blanks(list.substr(start)));
  return slots;
}

/// The position of the `(` in the first call of `zzfx`, `zzfxG`, `Sound` or the like.
std::size_t first_zzfx_call(std::string_view code) {
  for (std::size_t open = code.find('('); open != not_in_line; open = code.find('(', open + 1)) {
    const std::string_view before = without_blanks(code.substr(0, open));
    std::size_t start = before.size();
    while (start > 0 && is_identifier_letter(before[start - 1])) --start;
    const std::string_view name = before.substr(start);
    if (equal_ignoring_case(name.substr(0, 4), "zzfx") || name == "Sound") return open;
  }
  return not_in_line;
}

/// The position of the first `[` or `{` that starts a list, and not a subscript, an object or a block.
std::size_t first_bracketed_list(std::string_view code) {
  for (std::size_t open = code.find_first_of("[{"); open != not_in_line; open = code.find_first_of("[{", open + 1)) {
    const std::size_t next = code.find_first_of(code[open] == '[' ? ",]" : ",}:=([{", open + 1);
    const char ending = next == not_in_line ? ',' : code[next];
    const bool follows_name = open > 0 && (is_identifier_letter(code[open - 1]) || code[open - 1] == ']');
    if (code[open] == '[' ? !follows_name || ending == ',' : is_one_of(ending, ",}")) return open;
  }
  return not_in_line;
}

bool starts_with_spread_or_list(std::string_view arguments) {
  if (arguments.starts_with("...")) arguments.remove_prefix(3);
  if (arguments.starts_with('*')) arguments.remove_prefix(1);
  return without_blanks(arguments).find_first_of("[{") == 0;
}

/// The position of the bracket that opens the values; none for a bare list.
std::size_t list_opening(std::string_view code) {
  if (std::size_t call = first_zzfx_call(code); call != not_in_line) {
    // zzfxP(zzfxG(...[])) has its values in the inner call.
    const std::size_t inner = code.find_first_of("(,[{)", call + 1);
    if (inner != not_in_line && first_zzfx_call(code.substr(call + 1)) == inner - call - 1) call = inner;
    return starts_with_spread_or_list(without_blanks(code.substr(call + 1))) ? code.find_first_of("[{", call) : call;
  }
  if (code.find(',') < code.find_first_of("([{")) return not_in_line;
  const std::size_t list = first_bracketed_list(code);
  return list != not_in_line ? list : code.rfind('(', code.find(','));
}

/// `before` and `after` are the code around the list.
Status check_surroundings(std::string_view before, std::string_view after) {
  const std::size_t other_list = first_bracketed_list(after);
  if (first_zzfx_call(after) != not_in_line ||
      (other_list != not_in_line && after.find(',', other_list) != not_in_line))
    return Error{"this holds more than one sound; give one at a time"};
  // A call may take other arguments after a list, as `new Sound([], range)` does; after a spread they would be values.
  const bool is_argument = before.find('(') != not_in_line && !without_blanks(before).ends_with("...");
  after = without_blanks(after);
  if (!is_argument && after.starts_with(',') && after.find_first_of("0123456789") < after.find_first_of(")]}"))
    return Error{"more values follow the list's closing bracket"};
  return {};
}

PastedText split_off_comments(std::string_view text) {
  PastedText pasted;
  while (!text.empty()) {
    const bool is_block = text.starts_with("/*");
    const std::size_t mark = is_block ? 2 : line_comment_mark(pasted.code, text);
    const auto form =
        std::ranges::find_if(typographic_forms, [&](const auto& each) { return text.starts_with(each.first); });
    if (mark != 0) {
      const std::size_t end = std::min(is_block ? text.find("*/", mark) : text.find_first_of("\r\n"), text.size());
      // A comment among the values describes one of them. Of the others the last wins, as the designer's is last.
      const std::string_view code = without_blanks(pasted.code);
      if (code.empty() || is_one_of(code.back(), ")]};>") || without_blanks(text.substr(end)).empty())
        pasted.comment = without_blanks(text.substr(mark, end - mark));
      pasted.code += ' ';
      text.remove_prefix(std::min(is_block ? end + 2 : end, text.size()));
    } else if (form != typographic_forms.end()) {
      pasted.code += form->second;
      text.remove_prefix(form->first.size());
    } else {
      pasted.code += text.front();
      text.remove_prefix(1);
    }
  }
  return pasted;
}

/// The text of each slot, trimmed. They point into `code`.
Result<std::vector<std::string_view>> find_slots(std::string_view code) {
  const std::size_t open = list_opening(code);
  if (open == not_in_line) {
    if (code.find(',') == not_in_line)
      return Error{"no list of values; expected a line such as zzfx(...[,,925,.04,.3])"};
    code = without_blanks(code);
    return split_at_commas(code.substr(0, code.size() - (code.ends_with(';') ? 1 : 0)));
  }
  const std::size_t close = closing_bracket(code, open);
  const char partner = code[open] == '(' ? ')' : code[open] == '[' ? ']' : '}';
  if (close == not_in_line || code[close] != partner)
    return Error{std::string{"the list's "} + code[open] + " has no closing " + partner};
  if (const Status alone = check_surroundings(code.substr(0, open), code.substr(close + 1)); !alone)
    return alone.error();
  return split_at_commas(code.substr(open + 1, close - open - 1));
}

bool is_empty_slot(std::string_view slot) {
  if (slot.starts_with("void")) {
    const std::string_view operand = without_blanks(slot.substr(4));
    return operand == "0" || operand == "(0)";
  }
  constexpr std::array<std::string_view, 5> words{"", "undefined", "null", "nil", "none"};
  return std::ranges::any_of(words, [&](std::string_view word) { return equal_ignoring_case(slot, word); });
}

/// For a message or a comment.
std::string as_one_line(std::string_view text) {
  std::string line = one_line(text);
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
