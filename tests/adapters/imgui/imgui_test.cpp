#include "knell/imgui.hpp"

#include <gtest/gtest.h>
#include <imgui.h>

#include <functional>

#include "support/earcons.hpp"

namespace knell::test {
namespace {

class ImGuiFrames : public testing::Test {
 protected:
  ImGuiFrames() {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {1280, 720};
    io.IniFilename = nullptr;
    io.ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard;
#if IMGUI_VERSION_NUM >= 19200
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
#else
    io.Fonts->Build();
#endif
#if IMGUI_VERSION_NUM < 18700
    for (int key = 0; key < ImGuiKey_COUNT; ++key) io.KeyMap[key] = key;
#endif
  }
  ~ImGuiFrames() override { ImGui::DestroyContext(); }

  void frames(int count = 1) {
    for (int i = 0; i < count; ++i) {
      ImGui::NewFrame();
      ImGui::SetNextWindowPos({0, 0});
      widgets();
      sounds.end_frame();
      ImGui::Render();
    }
  }

  void point_at(ImVec2 place) {
    ImGui::GetIO().MousePos = place;
    frames(2);
  }

  void click() {
    for (const bool down : {true, false}) {
      ImGui::GetIO().MouseDown[0] = down;
      frames();
    }
  }

  void tap(ImGuiKey key) {
    for (const bool down : {true, false}) {
#if IMGUI_VERSION_NUM >= 18700
      ImGui::GetIO().AddKeyEvent(key, down);
#else
      ImGui::GetIO().KeysDown[key] = down;
#endif
      frames(2);
    }
  }

  void show_menu() {
    widgets = [this] {
      const auto middle = [] { return ImVec2{ImGui::GetItemRectMin().x + 8, ImGui::GetItemRectMin().y + 8}; };
      ImGui::SetNextWindowSize({400, 300});
      ImGui::Begin("Menu");
      presses += int{ImGui::Button("Start")};
      button = middle();
      sounds.checkbox("Fog", fog);
      checkbox = middle();
      sounds.slider("Gamma", gamma, 0, 2);
      slider = middle();
      ImGui::End();
    };
    frames(3);
    hear_interface(engine);
  }

  Engine engine;
  Access access{engine};
  imgui::Sounds sounds{access.earcons()};
  std::function<void()> widgets;
  ImVec2 button, checkbox, slider;
  int presses = 0;
  bool fog = false;
  float gamma = 1;
};

TEST_F(ImGuiFrames, TheOverlayDrawsAMarkOnTheSoundsSideAndItsCaption) {
  widgets = [this] { imgui::draw_overlay(access); };
  frames();
  EXPECT_EQ(ImGui::GetDrawData()->TotalVtxCount, 0);
  engine.play(Sound::from_samples({.interleaved = sine(440, 1)}),
              {.position = Vec3{-3, 0, 0}, .caption = "100%s ##Hum"});
  engine.update(0.016);
  access.update(0.016);
  frames();
  int mark = 0, letters = 0;
  const Colour colour = CategorySettings::defaults(Category::effects).colour;
  for (const ImDrawVert& vertex : ImGui::GetDrawData()->CmdLists[0]->VtxBuffer) {
    if (vertex.col == IM_COL32_WHITE && vertex.pos.y > 620) ++letters;
    if ((vertex.col & ~IM_COL32_A_MASK) != IM_COL32(colour.red, colour.green, colour.blue, 0)) continue;
    ++mark;
    EXPECT_NEAR(vertex.pos.x, 640 - 180 - 17, 26) << "on the ring, or just outside it";
    EXPECT_NEAR(vertex.pos.y, 360, 30);
  }
  EXPECT_GT(mark, 8);
  EXPECT_EQ(letters, 4 * static_cast<int>(std::string_view("100%s##Hum(left)").size()));
}

TEST_F(ImGuiFrames, TheMouseSoundsFocusPressTogglesAndSliders) {
  show_menu();
  point_at(button);
  EXPECT_TRUE(hears_only(engine, Earcon::focus));
  frames(5);
  EXPECT_TRUE(hears_nothing(engine));
  click();
  EXPECT_EQ(presses, 1);
  EXPECT_TRUE(hears_only(engine, Earcon::press));
  point_at(checkbox);
  hear_interface(engine);
  click();
  EXPECT_TRUE(hears_only(engine, Earcon::toggle_on));
  click();
  EXPECT_TRUE(hears_only(engine, Earcon::toggle_off));
  point_at({slider.x + 200, slider.y});
  hear_interface(engine);
  click();
  EXPECT_GT(gamma, 1.4);
  EXPECT_TRUE(hears_only(engine, Earcon::slider, gamma / 2));
}

TEST_F(ImGuiFrames, TheKeyboardSoundsThemToo) {
  show_menu();
  tap(ImGuiKey_DownArrow);
  EXPECT_TRUE(hears_only(engine, Earcon::focus));
  tap(ImGuiKey_Space);
  EXPECT_TRUE(hears_only(engine, Earcon::toggle_on));
  tap(ImGuiKey_UpArrow);
  hear_interface(engine);
  tap(ImGuiKey_Space);
  EXPECT_EQ(presses, 1);
  EXPECT_TRUE(hears_only(engine, Earcon::press));
  tap(ImGuiKey_Escape);
  EXPECT_TRUE(hears_only(engine, Earcon::back));
}

TEST_F(ImGuiFrames, TheAudioPanelSaysWhyAVoiceIsSilent) {
  imgui::AudioPanel panel{access, sounds};
  engine.play(Sound::zzfx("zzfx(...[,,440,,2]) // 100%s"));
  engine.set_muted(Category::effects, true);
  engine.update(0);
  static std::string shown;
  ImGui::GetIO().SetClipboardTextFn = [](void*, const char* text) { shown = text; };
  widgets = [&] {
    ImGui::SetNextWindowSize({600, 720});
    ImGui::Begin("Audio###panel.title");
    ImGui::GetStateStorage()->SetInt(ImGui::GetID("###panel.voices"), 1);
    ImGui::LogToClipboard();
    panel.draw();
    ImGui::LogFinish();
    ImGui::End();
  };
  frames(3);
  EXPECT_NE(shown.find("100%s: muted by its category, effects"), std::string::npos) << shown;
}

TEST_F(ImGuiFrames, TheAudioPanelChangesTheSettings) {
  imgui::AudioPanel panel{access, sounds};
  int changes = 0;
  widgets = [&] { changes += int{panel.draw()}; };
  frames(3);
  EXPECT_EQ(changes, 0);
  // Under the title and the first heading is the master volume.
  point_at({100, 58});
  click();
  EXPECT_EQ(changes, 1);
  EXPECT_NEAR(access.settings().of(Category::master).volume, 0.3, 0.1);
  // Rows are 23 pixels apart, and the visualizer's switch is thirteen further down.
  point_at({16, 58 + 13 * 23});
  click();
  EXPECT_FALSE(access.settings().visualizer);
}

}  // namespace
}  // namespace knell::test
