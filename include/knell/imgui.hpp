#pragma once

#include <string>

#include "knell/access.hpp"
#include "knell/draw_list.hpp"
#include "knell/earcons.hpp"

struct ImDrawList;

/// Dear ImGui 1.86 and later. Link `knell::imgui`. Call all of it between `ImGui::NewFrame()` and `ImGui::Render()`.
namespace knell::imgui {

void draw(const DrawList& list, ImDrawList& target);
/// The ring, marks and captions, in front of every window.
void draw_overlay(const Access& access);

/// Earcons for a whole interface. ImGui has no hooks for values, so toggles and sliders go through the wrappers here.
class Sounds {
 public:
  /// The earcons must outlive this.
  explicit Sounds(Earcons& earcons) : earcons_(&earcons) {}

  /// Once a frame, after the last widget: sounds any move of the focus or pointer to another widget, any press, and
  /// Escape or the controller's cancel button.
  void end_frame();

  bool checkbox(const char* label, bool& value);
  bool slider(const char* label, float& value, float low, float high, const char* format = "%.2f");
  /// For an event that only the game knows of, such as an error. It stands in for this frame's press.
  void play(Earcon earcon, float value = 0.5F);

 private:
  Earcons* earcons_;
  unsigned focused_ = 0, hovered_ = 0, active_ = 0;
  bool spoken_for_ = false;  ///< This frame's press has a sound of its own.
};

/// A window for every one of the player's settings, and for why each voice is no louder.
class AudioPanel {
 public:
  /// Both must outlive this.
  AudioPanel(Access& access, Sounds& sounds) : access_(&access), sounds_(&sounds) {}

  /// Changes apply at once. Returns true in a frame that made one, for a game that saves them.
  bool draw(bool* open = nullptr);

 private:
  std::string label(std::string_view group, std::string_view name) const;
  void draw_volumes(AccessSettings& settings);
  void draw_output(AccessSettings& settings);
  void draw_visualizer(AccessSettings& settings);
  void draw_categories(AccessSettings& settings);
  void draw_voices();

  Access* access_;
  Sounds* sounds_;
  std::string error_;
};

}  // namespace knell::imgui
