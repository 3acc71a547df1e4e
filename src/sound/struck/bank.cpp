#include "sound/struck/bank.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "sound/struck/blow.hpp"

namespace knell::struck {
namespace {

/// Samples depend only on the material, so every engine and every run has the same ones.
std::uint64_t bank_seed(Material material, std::size_t index) {
  return static_cast<std::uint64_t>(material) * 64 + index;
}

Samples cached_impact(const Timbre& timbre, float strength, std::uint64_t seed) {
  return impact_at_rate(timbre, {.strength = strength, .seed = seed}, rate_needed(timbre, strength));
}

Samples cached_footstep(const Timbre& timbre, float strength, std::uint64_t seed) {
  return footstep_at_rate(timbre, {.strength = strength, .seed = seed}, rate_needed(timbre, 1));
}

/// What a material's cached sounds are made from.
struct BankSource {
  Material material;
  std::string name;
  Timbre timbre;
};

}  // namespace

/// The variants of one kind of sound at each strength. A cell's number is its level times `variants`, plus its variant.
class Bank::Grid {
 public:
  using Synthesis = Samples (*)(const Timbre& timbre, float strength, std::uint64_t seed);

  Grid(const BankSource& source, std::span<const float> strengths, Synthesis synthesis)
      : source_(source), strengths_(strengths), synthesis_(synthesis), sounds_(strengths.size() * variants) {}

  bool is_empty() const { return !made_near(0); }
  bool is_made(std::size_t cell) const { return static_cast<bool>(sounds_[cell]); }

  /// At the nearest strength, and not the variant that was taken last.
  std::size_t choose(float strength, Random& random) const {
    const auto level = std::ranges::min_element(strengths_, {}, [&](float each) { return std::abs(each - strength); });
    const std::size_t variant = (last_ + 1 + random.below(variants - 1)) % variants;
    return static_cast<std::size_t>(level - strengths_.begin()) * variants + variant;
  }

  /// Of the cells that are made, the nearest in strength; and of those, if it can be, not the one taken last.
  std::optional<std::size_t> made_near(std::size_t wanted) const {
    const auto unlikeness = [&](std::size_t cell) {
      return std::pair(std::abs(strength_of(cell) - strength_of(wanted)), cell == last_);
    };
    std::optional<std::size_t> best;
    for (std::size_t step = 0; step < sounds_.size(); ++step) {
      const std::size_t cell = (wanted + step) % sounds_.size();
      if (is_made(cell) && (!best || unlikeness(cell) < unlikeness(*best))) best = cell;
    }
    return best;
  }

  const Sound& sound(std::size_t cell) {
    if (!is_made(cell)) {
      sounds_[cell] = Sound::from_samples(
          synthesis_(source_.timbre, strength_of(cell), bank_seed(source_.material, cell)), {.name = source_.name});
    }
    return sounds_[cell];
  }

  Take take(std::size_t cell, float gain) {
    last_ = cell;
    return {sound(cell), gain / gain_of_strength(strength_of(cell))};
  }

  void make_all() {
    for (std::size_t cell = 0; cell < sounds_.size(); ++cell) sound(cell);
  }

 private:
  float strength_of(std::size_t cell) const { return strengths_[cell / variants]; }

  const BankSource& source_;
  std::span<const float> strengths_;
  Synthesis synthesis_;
  std::vector<Sound> sounds_;
  std::size_t last_ = 0;
};

struct Bank::Shelf {
  explicit Shelf(BankSource own) : source(std::move(own)) {}

  bool has_texture(Rubbing how) const { return static_cast<bool>(textures[static_cast<std::size_t>(how)]); }

  const Sound& texture(Rubbing how) {
    const auto index = static_cast<std::size_t>(how);
    if (!has_texture(how)) {
      textures[index] = Sound::from_samples(synthesize_rubbing(source.timbre, how, bank_seed(source.material, index)),
                                            {.name = source.name, .loop = true});
    }
    return textures[index];
  }

  BankSource source;
  Grid impacts{source, impact_strengths, cached_impact};
  Grid footsteps{source, footstep_strengths, cached_footstep};
  std::array<Sound, 2> textures{};
};

Bank::Bank(std::uint64_t seed) : random_(seed) {}
Bank::~Bank() = default;

Bank::Shelf& Bank::shelf(const MaterialTable& table, Material material) {
  if (!table.contains(material)) material = Material::standard;
  if (shelves_.size() < table.size()) shelves_.resize(table.size());
  std::unique_ptr<Shelf>& shelf = shelves_[static_cast<std::size_t>(material)];
  if (!shelf) shelf = std::make_unique<Shelf>(BankSource{material, table[material].name, table[material].timbre});
  return *shelf;
}

Take Bank::pick(Grid& grid, float strength, float gain) {
  std::size_t cell = grid.choose(strength, random_);
  if (!grid.is_made(cell) && frames_made_ >= spare_frames_per_update) {
    const std::size_t stand_in = grid.made_near(cell).value_or(cell);
    if (stand_in / variants == cell / variants || frames_made_ >= strength_frames_per_update) cell = stand_in;
  }
  if (!grid.is_made(cell)) count(grid.sound(cell));
  return grid.take(cell, gain);
}

Take Bank::impact(const MaterialTable& table, Material material, float gain, float brightness) {
  if (const Sound& recording = table[material].impact) return {recording, gain};
  Grid& impacts = shelf(table, material).impacts;
  if (frames_made_ >= frames_per_update && impacts.is_empty()) return {};
  return pick(impacts, std::cbrt(gain * gain) * brightness, gain);
}

Take Bank::footstep(const MaterialTable& table, Material material, float strength) {
  if (const Sound& recording = table[material].footstep) return {recording, gain_of_strength(strength)};
  return pick(shelf(table, material).footsteps, strength, gain_of_strength(strength));
}

Sound Bank::texture(const MaterialTable& table, Material material, Rubbing how) {
  Shelf& own = shelf(table, material);
  if (!own.has_texture(how)) {
    if (frames_made_ >= spare_frames_per_update) return {};
    count(own.texture(how));
  }
  return own.texture(how);
}

void Bank::preload(const MaterialTable& table, Material material) {
  Shelf& own = shelf(table, material);
  if (!table[material].impact) own.impacts.make_all();
  if (!table[material].footstep) own.footsteps.make_all();
  for (const Rubbing how : {Rubbing::roll, Rubbing::slide}) own.texture(how);
}

void Bank::forget(Material material) {
  if (static_cast<std::size_t>(material) < shelves_.size()) shelves_[static_cast<std::size_t>(material)].reset();
}

}  // namespace knell::struck
