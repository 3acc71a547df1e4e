#include <imgui.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "knell/engine.hpp"
#include "knell/imgui.hpp"
#include "knell/internal/voice_lines.hpp"

namespace knell::imgui {
namespace {

bool section(const std::string& label) {
  return ImGui::CollapsingHeader(label.c_str(), ImGuiTreeNodeFlags_DefaultOpen);
}

bool edit_colour(Colour& colour) {
  const auto share = [](std::uint8_t byte) { return static_cast<float>(byte) / 255; };
  const auto byte = [](float part) {
    return static_cast<std::uint8_t>(std::lround(std::clamp(part, 0.0F, 1.0F) * 255));
  };
  std::array parts{share(colour.red), share(colour.green), share(colour.blue)};
  if (!ImGui::ColorEdit3("##colour", parts.data(), ImGuiColorEditFlags_NoInputs)) return false;
  colour = {byte(parts[0]), byte(parts[1]), byte(parts[2])};
  return true;
}

}  // namespace

// What follows "###" is the widget's identity, so that it keeps the focus when the language changes.
std::string AudioPanel::label(std::string_view group, std::string_view name) const {
  return access_->wording().word(group, name).append("###").append(group).append(".").append(name);
}

void AudioPanel::draw_volumes(AccessSettings& settings) {
  std::vector<Category> categories = access_->engine().categories();
  categories.insert(categories.begin(), Category::master);
  for (const Category category : categories) {
    float percent = settings.of(category).volume * 100;
    if (sounds_->slider(label("category", category.name()).c_str(), percent, 0, 100, "%.0f %%")) {
      settings.edit(category).volume = percent / 100;
    }
  }
}

void AudioPanel::draw_output(AccessSettings& settings) {
  const OutputMode current = access_->engine().mode();
  if (ImGui::BeginCombo(label("setting", "mode").c_str(), access_->wording().word("mode", name_of(current)).c_str())) {
    for (const OutputMode mode : player_modes) {
      if (!ImGui::Selectable(label("mode", name_of(mode)).c_str(), mode == current)) continue;
      if (settings.mode == mode) access_->engine().set_mode(mode);  // The game or the environment has overridden it.
      settings.mode = mode;
    }
    ImGui::EndCombo();
  }
  constexpr std::size_t longest_path = 4096;
  std::string path = settings.sofa;
  path.resize(path.size() + longest_path);
  if (ImGui::InputText(label("setting", "sofa").c_str(), path.data(), path.size(),
                       ImGuiInputTextFlags_EnterReturnsTrue)) {
    settings.sofa = path.substr(0, path.find('\0'));
  }
  if (!error_.empty()) ImGui::TextWrapped("%s", error_.c_str());
  sounds_->checkbox(label("setting", "narrow_range").c_str(), settings.narrow_range);
}

void AudioPanel::draw_visualizer(AccessSettings& settings) {
  sounds_->checkbox(label("setting", "visualizer").c_str(), settings.visualizer);
  sounds_->checkbox(label("setting", "captions").c_str(), settings.captions);
  for (const AccessNumber& number : access_numbers) {
    sounds_->slider(label("setting", number.key).c_str(), settings.*number.value, number.low, number.high,
                    number.step < 1 ? "%.2f" : "%.0f");
  }
}

void AudioPanel::draw_categories(AccessSettings& settings) {
  int row = 0;
  for (const Category category : access_->engine().categories()) {
    ImGui::PushID(row++);
    CategorySettings edited = settings.of(category);
    const bool recoloured = edit_colour(edited.colour);
    ImGui::SameLine();
    const bool toggled = sounds_->checkbox(label("category", category.name()).c_str(), edited.visible);
    if (recoloured || toggled) settings.edit(category) = edited;
    ImGui::PopID();
  }
}

void AudioPanel::draw_voices() {
  constexpr std::size_t most_voices = 100;
  for (const VoiceLines& lines : voice_lines(access_->engine(), most_voices)) {
    ImGui::TextWrapped("%s", lines.headline.c_str());
    ImGui::Indent();
    ImGui::PushTextWrapPos();
    ImGui::TextDisabled("%s", lines.details.c_str());
    ImGui::PopTextWrapPos();
    ImGui::Unindent();
  }
}

bool AudioPanel::draw(bool* open) {
  AccessSettings settings = access_->settings();
  ImGui::SetNextWindowSize({ImGui::GetFontSize() * 36, 0}, ImGuiCond_FirstUseEver);
  if (ImGui::Begin(label("panel", "title").c_str(), open)) {
    if (section(label("panel", "volume"))) draw_volumes(settings);
    if (section(label("panel", "output"))) draw_output(settings);
    if (section(label("panel", "seeing"))) draw_visualizer(settings);
    if (section(label("panel", "categories"))) draw_categories(settings);
    if (ImGui::CollapsingHeader(label("panel", "voices").c_str())) draw_voices();
  }
  ImGui::End();
  if (settings == access_->settings()) return false;
  if (settings.sofa != access_->settings().sofa) error_.clear();
  if (const Status applied = access_->set_settings(std::move(settings)); !applied) {
    error_ = applied.error().message;
    sounds_->play(Earcon::error);
  }
  return true;
}

}  // namespace knell::imgui
