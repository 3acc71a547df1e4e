#include <algorithm>
#include <cmath>

#include "knell/sound.hpp"
#include "knell/zzfx.hpp"

namespace knell {

Sound Sound::zzfx(std::string_view line) {
  const Result<ZzfxLine> read = read_zzfx_line(line);
  if (!read) return failed(read.error());
  return zzfx_sound(read->params, {.name = read->name});
}

Sound Sound::zzfx(const ZzfxParams& params) { return zzfx_sound(params, {}); }

Sound zzfx_sound(ZzfxParams params, SoundSettings settings, std::string origin) {
  const std::optional<std::string> warning = repair_zzfx(params);
  if (settings.name.empty()) settings.name = write_zzfx_line(params);
  // The draw is even about zero, so the sign means nothing.
  if (settings.pitch_randomness == 0)
    settings.pitch_randomness = static_cast<float>(std::min(std::abs(params.randomness), 1e30));
  auto make = [params, origin = std::move(origin)]() -> Result<Samples> {
    Result<Samples> samples = synthesize_zzfx(params);
    if (samples || origin.empty()) return samples;
    return Error{origin + ": " + samples.error().message};
  };
  const Sound sound = Sound::generated(std::move(make), std::move(settings));
  return warning ? sound.with_warning(*warning) : sound;
}

}  // namespace knell
