// knell beside OpenAL Soft on the same moving voices, taking turns in one process. An argument picks the rows whose
// names hold it, such as "pan" or "house 256".

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "knell/engine.hpp"
#include "mixer/openal_peer.hpp"
#include "support/house.hpp"
#include "support/process.hpp"

namespace knell::bench {
namespace {

using test::House;

enum class Place { field, hall, house, dense_house };

struct Row {
  std::string name;
  PeerCase peer;
  Place place = Place::field;
  OutputMode mode = OutputMode::stereo;
  float pitch = 1;
  Storage storage = Storage::memory;
  std::size_t listeners = 1;
};

class KnellContender final : public Contender {
 public:
  KnellContender(const Row& row, std::span<const Mover> movers, const House& house)
      : engine_({.mode = row.mode, .voices = static_cast<int>(movers.size())}) {
    if (row.place == Place::hall) {
      auto hall = std::make_shared<MeshGeometry>();
      const auto walls = box_triangles({{-25, 0, -25}, {25, 12, 25}, Material::stone});
      static_cast<void>(hall->add(MeshShape{.triangles = {walls.begin(), walls.end()}}));
      engine_.set_geometry(hall);
    } else if (row.place != Place::field) {
      engine_.set_geometry(house.geometry(row.place == Place::dense_house ? 1'000'000 : 0));
    }
    Random random{row.listeners};
    for (std::size_t i = 1; i < row.listeners; ++i) other_walks_.push_back(house.walk(1000, 0.014F, random));
    std::vector<Sound> sounds;
    for (auto& clip : noise_clips()) {
      const Sound sound = Sound::from_samples({1, clip_rate, std::move(clip)});
      sounds.push_back(Sound::from_decoder([sound] { return sound.open(); }, row.storage, {.loop = true}));
    }
    for (const Mover& mover : movers)
      voices_.push_back(
          engine_.play(sounds[voices_.size() % sounds.size()], {.position = mover.at(0), .pitch = mover.pitch}));
  }

  void move(const Frame& frame) override {
    engine_.set_listener({.position = frame.listener});
    for (std::size_t i = 0; i < other_walks_.size(); ++i)
      engine_.listener_at(i + 1).set({.position = other_walks_[i][blocks_ % other_walks_[i].size()]});
    ++blocks_;
    for (std::size_t i = 0; i < voices_.size(); ++i) engine_.set_position(voices_[i], frame.voices[i]);
    engine_.update(block_seconds);
  }
  void render(std::span<float> stereo) override { engine_.render(stereo); }
  int mixed() const { return engine_.stats().mixed; }

 private:
  Engine engine_;
  std::vector<Voice> voices_;
  std::vector<std::vector<Vec3>> other_walks_;
  std::size_t blocks_ = 0;
};

std::vector<Mover> make_movers(const Row& row, std::size_t count, const House& house, Random& random) {
  const bool indoors = row.place == Place::house || row.place == Place::dense_house;
  std::vector<Mover> movers(count);
  for (Mover& mover : movers) {
    mover = {indoors ? house.random_point(random) : Vec3{random.uniform(-15, 15), 1.5F, random.uniform(-15, 15)},
             indoors ? 0.3F : random.uniform(2, 8), random.uniform(0.3F, 1), random.uniform(0, 6.28F),
             row.pitch * random.uniform(0.8F, 1.25F)};
  }
  return movers;
}

/// Microseconds for each block, a figure for each round.
struct Costs {
  std::vector<double> whole, render;

  void add_round(Contender& contender, std::span<const Frame> frames) {
    std::array<float, 2 * block_frames> out{};
    double moving = 0, rendering = 0;
    for (const Frame& frame : frames) {
      moving += cpu_seconds([&] { contender.move(frame); });
      rendering += cpu_seconds([&] { contender.render(out); });
    }
    const double scale = 1e6 / static_cast<double>(frames.size());
    whole.push_back((moving + rendering) * scale);
    render.push_back(rendering * scale);
  }
};

double median_ratio(std::vector<double> over, const std::vector<double>& under) {
  for (std::size_t i = 0; i < over.size(); ++i) over[i] /= under[i];
  return median(over);
}

void run_row(const Row& row, std::size_t voices) {
  constexpr std::size_t rounds = 16, blocks = 40;
  Random random{voices};
  const House house{4};
  const auto movers = make_movers(row, voices, house, random);
  const auto walk = house.walk(rounds * blocks, 1.4F * static_cast<float>(block_seconds), random);
  const auto peer = make_openal_peer(row.peer, movers);
  if (!peer) require(false, peer.error().message);
  KnellContender knell{row, movers, house};

  Costs ours, theirs;
  std::vector<Frame> frames(blocks);
  for (std::size_t round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < blocks; ++i) {
      const std::size_t block = round * blocks + i;
      frames[i] = {row.place == Place::field || row.place == Place::hall ? Vec3{1, 1.7F, 2} : walk[block], {}};
      for (const Mover& mover : movers)
        frames[i].voices.push_back(mover.at(static_cast<double>(block) * block_seconds));
    }
    ours.add_round(knell, frames);
    theirs.add_round(**peer, frames);
  }
  std::printf("%-22s %6d %9.1f %9.1f %9.1f %8.1f %8.1f\n", row.name.c_str(), knell.mixed(), median(ours.whole),
              median(ours.render), median(theirs.whole), median_ratio(theirs.whole, ours.whole),
              median_ratio(theirs.whole, ours.render));
  std::fflush(stdout);
}

std::vector<Row> all_rows() {
  return {{"pan", PeerCase::pan},
          {.name = "streamed", .peer = PeerCase::pan, .storage = Storage::stream},
          {.name = "pitch x2", .peer = PeerCase::pan, .pitch = 2},
          {.name = "pitch x4", .peer = PeerCase::pan, .pitch = 4},
          {.name = "pitch x12", .peer = PeerCase::pan, .pitch = 12},
          {"one room", PeerCase::full, Place::hall},
          {"house", PeerCase::full, Place::house},
          {.name = "four listeners", .peer = PeerCase::full, .place = Place::house, .listeners = 4},
          {"million triangles", PeerCase::full, Place::dense_house},
          {"binaural", PeerCase::hrtf, Place::hall, OutputMode::binaural},
          {"hrtf", PeerCase::hrtf, Place::hall, OutputMode::hrtf},
          {"ears vs ambisonic", PeerCase::ambisonic, Place::hall, OutputMode::hrtf}};
}

}  // namespace
}  // namespace knell::bench

int main(int argc, char** argv) {
  const char* cap = std::getenv("KNELL_SIMD");
  if (cap != nullptr && !knell::limit_instruction_set(cap)) return 2;
  std::printf("%s; microseconds for each 10 ms, and OpenAL Soft's time over knell's\n",
              std::string{knell::instruction_set()}.c_str());
  std::printf("%-22s %6s %9s %9s %9s %8s %8s\n", "case", "voices", "knell", "render", "OpenAL", "ratio", "render");
  std::fflush(stdout);
  for (const auto& row : knell::bench::all_rows()) {
    for (const std::size_t voices : {32, 256, 1024}) {
      if (argc < 2 || (row.name + " " + std::to_string(voices)).find(argv[1]) != std::string::npos)
        knell::bench::in_own_process([&] { knell::bench::run_row(row, voices); });
    }
  }
}
