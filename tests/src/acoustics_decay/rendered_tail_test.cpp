#include <gtest/gtest.h>

#include <cstdio>

#include "reference_rooms.hpp"
#include "src/acoustics/click.hpp"
#include "src/acoustics/levels.hpp"
#include "support/files.hpp"

namespace knell::test {
namespace {

/// The error of the rendered tail's decay from 500 Hz to 4 kHz.
void add_tail_errors(const ReferenceRoom& room, std::vector<double>& errors) {
  Rig rig{{.mode = OutputMode::mono}};
  for (const MaterialTable table = room.materials(); const MaterialDesc& material : table.all()) {
    rig.engine.set_material(material);
  }
  rig.engine.set_geometry(level_of(room.shape()));
  const double seconds = 0.2 + 0.9 * std::max(room.t30[2], room.t30[3]);
  const Signal mix = click_in(rig, room.listener, room.listener + Vec3{0.4F, 0, 0}, seconds)[0];
  const SignalView tail = between(mix, onset(mix, 0.01) + 0.004, seconds);
  for (std::size_t band = 2; band <= 5; ++band) {
    errors.push_back(std::abs(decay_time(octave_band(tail, band_centres_hz[band])) / room.t30[band] - 1));
  }
}

void expect_true_tails(const std::vector<ReferenceRoom>& rooms) {
  std::vector<double> errors;
  for (const ReferenceRoom& room : rooms) add_tail_errors(room, errors);
  std::printf("median error of the rendered decay %.1f %%\n", 100 * upper_median(errors));
  EXPECT_LE(upper_median(errors), 0.06);
}

TEST(Rendered, TheTailDecaysAsInTheReferenceRooms) {
  KNELL_SKIP_WITHOUT_CORPUS();
  expect_true_tails(corpus_rooms());
}

TEST(Rendered, TheTailDecaysAsInRandomRooms) {
  expect_true_tails({random_room(31), random_room(32), random_room(33), random_room(34), random_room(35)});
}

}  // namespace
}  // namespace knell::test
