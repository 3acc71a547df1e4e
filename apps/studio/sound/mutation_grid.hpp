#pragma once

#include <QWidget>
#include <array>

#include "audio/worker.hpp"
#include "document/sound_place.hpp"
#include "window/workspace.hpp"

class QToolButton;

namespace knell::studio {

/// Eight mutations of a ZzFX sound, to audition and pick from.
class MutationGrid : public QWidget {
 public:
  MutationGrid(Workspace& workspace, SoundPlace sound, const ZzfxLocks& locks);
  /// Makes eight new ones from the sound as it is now.
  void deal();

 private:
  class Tile;
  /// Mutating has to synthesise, so each is worked out only when it is needed.
  struct Family {
    ZzfxParams parent;
    ZzfxLocks locks;
    std::uint64_t seed = 0;

    ZzfxParams operator[](std::size_t index) const { return mutate_zzfx(parent, seed + index, locks); }
  };

  void audition(std::size_t index);
  void pick(std::size_t index);

  Workspace& workspace_;
  SoundPlace sound_;
  const ZzfxLocks& locks_;
  Family family_;
  std::array<Tile*, 8> tiles_{};
  std::size_t heard_ = 0;
  QToolButton* use_;
  Worker worker_;
};

}  // namespace knell::studio
