// Any text gives a one-line error, or values and a name that survive being written and read again.
#include <cstdint>
#include <cstdlib>

#include "knell/zzfx.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string_view text{reinterpret_cast<const char*>(bytes), size};
  knell::looks_like_zzfx_line(text);
  const knell::Result<knell::ZzfxLine> line = knell::read_zzfx_line(text);
  if (!line) {
    if (line.error().message.find('\n') != std::string::npos) std::abort();
    return 0;
  }
  const std::string written = knell::write_zzfx_line(line->params, line->name);
  const knell::Result<knell::ZzfxLine> again = knell::read_zzfx_line(written);
  if (!again || again->params != line->params || again->name != line->name) std::abort();
  return 0;
}
