#include "reference_rooms.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numbers>

#include "knell/random.hpp"
#include "support/files.hpp"

namespace knell::test {
namespace {

constexpr Material floor_material = Material::wood, ceiling_material = Material::metal, wall_material = Material::stone;
constexpr std::array<double, band_count> air_db_per_km{0.44, 1.31, 2.73, 4.66, 9.89, 29.7, 105};
constexpr std::size_t bin_count = 400;
using Triple = std::array<double, 3>;
using Histogram = std::vector<std::array<double, band_count>>;

/// Lambert's law about `axis`, or with no sense any direction.
Triple scattered(Random& random, std::size_t axis, double sense) {
  const double angle = 2 * std::numbers::pi * random.uniform();
  const double rise = sense == 0 ? random.uniform(-1, 1) : sense * std::sqrt(1 - random.uniform());
  const double radius = std::sqrt(1 - rise * rise);
  Triple direction{};
  direction[axis] = rise;
  direction[(axis + 1) % 3] = radius * std::cos(angle);
  direction[(axis + 2) % 3] = radius * std::sin(angle);
  return direction;
}

/// Adds the ray's energy to each bin of distance that it passes.
void follow_ray(const ReferenceRoom& room, Random& random, double bin_metres, Histogram& bins) {
  const Triple size{room.plan[2][0], room.height, room.plan[2][1]};
  Triple at{room.listener.x, room.listener.y, room.listener.z};
  Triple direction = scattered(random, 0, 0);
  std::array<double, band_count> energy{1, 1, 1, 1, 1, 1, 1};
  double travelled = 0;
  for (std::size_t bin = 0; bin < bin_count && std::ranges::max(energy) > 1e-7;) {
    Triple reach{};
    for (std::size_t i = 0; i < 3; ++i)
      reach[i] = std::abs((direction[i] > 0 ? size[i] - at[i] : at[i]) / direction[i]);
    const auto axis = static_cast<std::size_t>(std::ranges::min_element(reach) - reach.begin());
    for (std::size_t i = 0; i < 3; ++i) at[i] += direction[i] * reach[axis];
    travelled += reach[axis];
    for (; bin < bin_count && (static_cast<double>(bin) + 0.5) * bin_metres < travelled; ++bin) {
      for (std::size_t band = 0; band < band_count; ++band) bins[bin][band] += energy[band];
    }
    const Finish& finish = axis != 1 ? room.walls : direction[1] > 0 ? room.ceiling : room.floor;
    for (std::size_t band = 0; band < band_count; ++band) energy[band] *= 1 - finish.absorption[band];
    direction[axis] = -direction[axis];
    if (random.chance(finish.scattering)) direction = scattered(random, axis, direction[axis] > 0 ? 1 : -1);
  }
}

float t30_of(const Histogram& bins, std::size_t band, double bin_metres) {
  std::vector<double> left(bin_count + 1);
  for (std::size_t bin = bin_count; bin-- > 0;) {
    const double air_db = air_db_per_km[band] * static_cast<double>(bin) * bin_metres / 1000;
    left[bin] = left[bin + 1] + bins[bin][band] * std::pow(10, -air_db / 10);
  }
  double n = 0, sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
  for (std::size_t bin = 0; bin < bin_count; ++bin) {
    const double x = static_cast<double>(bin) * bin_metres / 343, y = 10 * std::log10(left[bin] / left[0]);
    if (y > -5 || y < -35) continue;
    n += 1;
    sum_x += x;
    sum_y += y;
    sum_xx += x * x;
    sum_xy += x * y;
  }
  return static_cast<float>(-60 * (n * sum_xx - sum_x * sum_x) / (n * sum_xy - sum_x * sum_y));
}

Bands traced_t30(const ReferenceRoom& room, int rays, double metres) {
  Random random{99};
  Histogram bins(bin_count);
  for (int ray = 0; ray < rays; ++ray) follow_ray(room, random, metres / bin_count, bins);
  Bands times{};
  for (std::size_t band = 0; band < band_count; ++band) times[band] = t30_of(bins, band, metres / bin_count);
  return times;
}

}  // namespace

MeshShape ReferenceRoom::shape() const {
  MeshShape shape;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const auto corner = [&](std::size_t index, float y) {
      return Vec3{plan[index % plan.size()][0], y, plan[index % plan.size()][1]};
    };
    shape.triangles.push_back({{corner(i, 0), corner(i + 1, 0), corner(i + 1, height)}, wall_material});
    shape.triangles.push_back({{corner(i, 0), corner(i, height), corner(i + 1, height)}, wall_material});
  }
  shape.boxes = {{{-1, -1, -1}, {100, 0, 100}, floor_material},
                 {{-1, height, -1}, {100, height + 1, 100}, ceiling_material}};
  return shape;
}

MaterialTable ReferenceRoom::materials() const {
  MaterialTable table;
  for (const auto& [id, finish] :
       {std::pair{floor_material, floor}, {ceiling_material, ceiling}, {wall_material, walls}}) {
    MaterialDesc material = table[id];
    material.absorption = finish.absorption;
    material.scattering = finish.scattering;
    table.set(material);
  }
  return table;
}

std::vector<ReferenceRoom> corpus_rooms() {
  std::vector<ReferenceRoom> rooms;
  for (const auto& entry : nlohmann::json::parse(std::ifstream{corpus_path("acoustics/rooms.json")})) {
    const auto finish = [&](const char* part) { return Finish{entry[part]["absorption"], entry[part]["scattering"]}; };
    const auto& ears = entry["listener"];
    rooms.push_back({entry["floor_plan"],
                     entry["height"],
                     finish("floor"),
                     finish("ceiling"),
                     finish("walls"),
                     {ears[0], ears[1], ears[2]},
                     entry["even"],
                     entry["t30"]});
  }
  return rooms;
}

Bands converged_t30(const ReferenceRoom& room) {
  // Rough passes find how long the decay is, so that the last one spans about 60 dB of the slowest band.
  double metres = 343 * 40;
  for (int pass = 0; pass < 4; ++pass) {
    const double slowest = std::ranges::max(traced_t30(room, 40, metres));
    metres = slowest > 0 ? 343 * slowest * 1.2 : metres / 10;
  }
  return traced_t30(room, room.is_even ? 1000 : 20000, metres);
}

ReferenceRoom random_room(std::uint64_t seed) {
  Random random{seed * 31};
  const float width = 2.5F * std::pow(12.0F, random.uniform()), depth = width * random.uniform(1, 2.5F);
  const float height = std::max(2.4F, width * random.uniform(0.15F, 0.8F));
  const auto finish = [&, scattering = random.uniform(0.2F, 0.6F)](float middle) {
    Finish made{.scattering = scattering};
    const float tilt = random.uniform(-0.15F, 0.2F);
    for (std::size_t band = 0; band < band_count; ++band) {
      made.absorption[band] = std::min(middle * std::exp(tilt * (static_cast<float>(band) - 3)), 0.95F);
    }
    return made;
  };
  const bool is_even = seed % 3 != 0;
  const float hard = is_even ? 0.03F * std::pow(15.0F, random.uniform()) : random.uniform(0.03F, 0.1F);
  ReferenceRoom room{{{0, 0}, {width, 0}, {width, depth}, {0, depth}},
                     height,
                     finish(is_even ? hard : random.uniform(0.5F, 0.9F)),
                     finish(hard),
                     finish(hard),
                     {width * random.uniform(0.2F, 0.8F), 1.6F, depth * random.uniform(0.2F, 0.8F)},
                     is_even};
  room.t30 = converged_t30(room);
  return room;
}

}  // namespace knell::test
