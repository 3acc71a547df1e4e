#include <gtest/gtest.h>

#include <cstdio>

#include "reference_rooms.hpp"
#include "src/acoustics/levels.hpp"
#include "support/files.hpp"

namespace knell::test {
namespace {

void expect_true_decay(const std::vector<ReferenceRoom>& rooms, float seconds) {
  std::vector<double> all, even, uneven;
  for (const ReferenceRoom& room : rooms) {
    AcousticRig rig{level_of(room.shape()), room.listener, room.materials()};
    // Only a recording need be right in its first update.
    rig.model.set_unhurried(seconds < 1);
    rig.run(seconds);
    const Bands measured = rig.face().room().rt60;
    for (std::size_t band = 0; band < band_count; ++band) all.push_back(std::abs(measured[band] / room.t30[band] - 1));

    (room.is_even ? even : uneven).push_back(std::abs(measured[3] / room.t30[3] - 1));
  }
  std::printf("after %.2f s: median %.1f %%; at 1 kHz, worst even room %.1f %%, median uneven room %.1f %%\n", seconds,
              100 * upper_median(all), 100 * std::ranges::max(even), 100 * upper_median(uneven));
  EXPECT_LE(upper_median(all), 0.013);
  EXPECT_LE(std::ranges::max(even), 0.07);
  EXPECT_LE(upper_median(uneven), 0.13);
}

TEST(Decay, MatchesTheReferenceRooms) {
  KNELL_SKIP_WITHOUT_CORPUS();
  for (const float seconds : {AcousticRig::frame, 1.5F, 20.0F}) expect_true_decay(corpus_rooms(), seconds);
}

TEST(Decay, TheTestsOwnTracerMatchesTheReferenceRooms) {
  KNELL_SKIP_WITHOUT_CORPUS();
  for (const ReferenceRoom& room : corpus_rooms()) {
    if (room.plan.size() == 4) {
      EXPECT_NEAR(converged_t30(room)[3] / room.t30[3], 1, room.is_even ? 0.04 : 0.1) << room.t30[3];
    }
  }
}

TEST(Decay, MatchesAConvergedTracerInRandomRooms) {
  std::vector<ReferenceRoom> rooms;
  for (std::uint64_t seed = 1; seed <= 24; ++seed) rooms.push_back(random_room(seed));
  for (const float seconds : {AcousticRig::frame, 1.5F, 10.0F}) expect_true_decay(rooms, seconds);
}

TEST(Decay, DoesNotWobble) {
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    const ReferenceRoom room = random_room(seed);
    AcousticRig rig{level_of(room.shape()), room.listener, room.materials()};
    rig.add(room.listener + Vec3{0.4F, 0, 0});
    rig.update();
    for (int i = 0; i < 20; ++i) {
      const RoomTail before = rig.reverb_of(0).tail;
      rig.run(0.5F);
      // The ear notices 5 %.
      EXPECT_NEAR(rig.reverb_of(0).tail.rt60[3] / before.rt60[3], 1, room.is_even ? 0.02 : 0.05) << seed;
      EXPECT_NEAR(rig.reverb_of(0).tail.wet / before.wet, 1, 0.03) << seed;
    }
  }
}

}  // namespace
}  // namespace knell::test
