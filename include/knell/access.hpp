#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "knell/access_settings.hpp"
#include "knell/captions.hpp"
#include "knell/description.hpp"
#include "knell/draw_list.hpp"
#include "knell/earcons.hpp"
#include "knell/mark.hpp"
#include "knell/ping.hpp"
#include "knell/result.hpp"
#include "knell/wording.hpp"

namespace knell {

class Engine;

/// Gives the engine the ears in a SOFA file. Pass the SOFA adapter's `use_sofa`.
using EarsLoader = std::function<Status(Engine& engine, const std::filesystem::path& file)>;

/// Shows an engine's sound to players who cannot hear it, and describes its world to those who cannot see it. Use it on
/// the game's thread. The engine must outlive it.
class Access {
 public:
  explicit Access(Engine& engine, EarsLoader load_ears = {});
  ~Access();
  Access(const Access&) = delete;
  Access& operator=(const Access&) = delete;

  /// Call it after each `Engine::update()`, with the same seconds.
  void update(double seconds);

  /// Whose marks, captions and descriptions these are. A split screen has one `Access` for each listener.
  void set_listener(std::size_t index);

  const AccessSettings& settings() const;
  /// Brings numbers into range, and gives the engine the volumes, mode, ears and range. If the ears cannot be loaded
  /// that is the error; the old ones play on, and all the rest applies.
  Status set_settings(AccessSettings settings);
  Wording& wording();
  Engine& engine();
  Earcons& earcons();

  /// Most important first. Empty while the visualizer is off.
  std::vector<Mark> marks() const;
  /// The lines to show now, top first. Empty while captions are off.
  std::span<const std::string> captions() const;
  /// The ring, marks and captions for a screen of this many pixels.
  DrawList draw(float width, float height) const;

  Surroundings surroundings() const;
  /// "Describe what I hear": the surroundings in a sentence or two, to hand to a screen reader.
  std::string describe() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace knell
