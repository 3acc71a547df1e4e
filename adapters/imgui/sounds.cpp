#include <imgui.h>
#include <imgui_internal.h>

#include <utility>

#include "knell/imgui.hpp"

namespace knell::imgui {
namespace {

bool cancel_was_pressed() {
#if IMGUI_VERSION_NUM >= 18700
  return ImGui::IsKeyPressed(ImGuiKey_Escape, false) || ImGui::IsKeyPressed(ImGuiKey_GamepadFaceRight, false);
#else
  return ImGui::IsKeyPressedMap(ImGuiKey_Escape, false) ||
         ImGui::IsNavInputTest(ImGuiNavInput_Cancel, ImGuiInputReadMode_Pressed);
#endif
}

// Dragging a window by its body makes it active, but presses nothing.
bool is_moving_window(const ImGuiContext& context) {
  return context.ActiveIdWindow && context.ActiveId == context.ActiveIdWindow->MoveId;
}

}  // namespace

void Sounds::end_frame() {
  const ImGuiContext& context = *ImGui::GetCurrentContext();
  const auto has_moved = [](unsigned& last, ImGuiID now) { return std::exchange(last, now) != now && now != 0; };
  const bool focus_moved = has_moved(focused_, context.NavId);
  const bool pointer_moved = has_moved(hovered_, context.HoveredId);
  const bool pressed = has_moved(active_, context.ActiveId) && !is_moving_window(context);
  if (std::exchange(spoken_for_, false)) return;
  const ImGuiIO& io = ImGui::GetIO();
  if (pressed) {
    earcons_->play(Earcon::press);
  } else if (cancel_was_pressed() && (io.WantCaptureKeyboard || io.NavActive)) {
    earcons_->play(Earcon::back);
  } else if (focus_moved || pointer_moved) {
    earcons_->play(Earcon::focus);
  }
}

void Sounds::play(Earcon earcon, float value) {
  earcons_->play(earcon, value);
  spoken_for_ = true;
}

bool Sounds::checkbox(const char* label, bool& value) {
  const bool changed = ImGui::Checkbox(label, &value);
  if (ImGui::IsItemActivated()) spoken_for_ = true;
  if (changed) play(value ? Earcon::toggle_on : Earcon::toggle_off);
  return changed;
}

bool Sounds::slider(const char* label, float& value, float low, float high, const char* format) {
  const bool changed = ImGui::SliderFloat(label, &value, low, high, format, ImGuiSliderFlags_AlwaysClamp);
  if (changed || ImGui::IsItemActivated()) play(Earcon::slider, (value - low) / (high - low));
  return changed;
}

}  // namespace knell::imgui
