#include <imgui.h>

#include <cfloat>

#include "knell/imgui.hpp"

namespace knell::imgui {
namespace {

ImU32 packed(Colour colour) { return IM_COL32(colour.red, colour.green, colour.blue, colour.alpha); }

void draw_text(const DrawText& text, ImDrawList& target) {
  ImFont* const font = ImGui::GetFont();
  const ImVec2 size = font->CalcTextSizeA(text.size, FLT_MAX, 0, text.text.c_str());
  const float half_width = text.backing_width(size.x) / 2;
  const float half_height = text.backing_height() / 2;
  const auto [x, y] = text.centre;
  target.AddRectFilled({x - half_width, y - half_height}, {x + half_width, y + half_height}, packed(text.backing),
                       text.size * 0.15F);
  target.AddText(font, text.size, {x - size.x / 2, y - size.y / 2}, packed(text.colour), text.text.c_str());
}

}  // namespace

void draw(const DrawList& list, ImDrawList& target) {
  for (const DrawShape& shape : list.shapes) {
    for (const ScreenPoint point : shape.points) target.PathLineTo({point.x, point.y});
    if (shape.stroke > 0) {
      target.PathStroke(packed(shape.colour), shape.closed ? ImDrawFlags_Closed : ImDrawFlags_None, shape.stroke);
    } else {
      target.PathFillConvex(packed(shape.colour));
    }
  }
  for (const DrawText& text : list.texts) draw_text(text, target);
}

void draw_overlay(const Access& access) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  draw(access.draw(screen.x, screen.y), *ImGui::GetForegroundDrawList());
}

}  // namespace knell::imgui
