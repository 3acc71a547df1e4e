#include "knell/internal/voice_lines.hpp"

#include <algorithm>
#include <cmath>

#include "engine/figure.hpp"

namespace knell {

std::vector<VoiceLines> voice_lines(const Engine& engine, std::size_t most) {
  const std::vector<Voice> voices = engine.voices();
  std::vector<VoiceLines> lines;
  for (const Voice voice : std::span{voices}.last(std::min(most, voices.size()))) {
    const VoiceInfo info = engine.inspect(voice);
    std::string details = std::string{info.category.name()} + ", " + figure(info.time) + " s in";
    if (const auto& at = info.position)
      details += ", at (" + figure(at->x) + ", " + figure(at->y) + ", " + figure(at->z) + ")";
    for (const auto& [parameter, value] : info.parameters)
      details += ", " + std::string{parameter.name()} + " " + figure(value);
    details += "\n" + figure(info.gain_db) + " dB in all";
    for (const auto& [name, gain_db] : info.stages)
      if (std::abs(gain_db) >= 0.05F) details += ", " + std::string{name} + " " + figure(gain_db);
    lines.push_back({voice, (info.name.empty() ? "A sound" : info.name) + ": " + info.why, details});
  }
  return lines;
}

}  // namespace knell
