#pragma once

class QWidget;

namespace knell::player {

class Session;

/// Volume by category, and a button to hear each material.
QWidget* volume_page(Session& session);
/// The spatial mode, the ears, the dynamic range and the switches of the acoustics.
QWidget* sound_page(Session& session);
/// The ring, the captions, and each category's visibility and colour.
QWidget* visualizer_page(Session& session);

}  // namespace knell::player
