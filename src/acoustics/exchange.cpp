#include "acoustics/exchange.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace knell::acoustics {
namespace {

constexpr float whole_sphere = 4 * half_turn;
/// Far below hearing, and far above denormals.
constexpr float no_energy = 1e-18F;

void add_flight(std::array<float, 3>& sums, float metres, float weight) {
  sums[0] += weight * metres;
  sums[1] += weight * squared(metres) / 2;
  sums[2] += weight * squared(metres) * metres / 6;
}

/// Lengths add, so their moments multiply as a truncated power series.
void fly(Flux& flux, const std::array<float, 3>& flight) {
  const float energy = flux.energy(), first = flux.lanes[Flux::first_moment], second = flux.lanes[Flux::second_moment];
  flux.lanes[Flux::first_moment] += energy * flight[0];
  flux.lanes[Flux::second_moment] += first * flight[0] + energy * flight[1];
  flux.lanes[Flux::third_moment] += second * flight[0] + first * flight[1] + energy * flight[2];
}

/// What is not a band goes with 1 kHz.
Flux::Lanes lanes_of(const Bands& bands) {
  Flux::Lanes lanes{};
  lanes.fill(bands[band_1khz]);
  std::ranges::copy(bands, lanes.begin());
  return lanes;
}

/// Close enough to an exponential over the lengths of single flights, which vary.
Bands left_by_air(float metres) {
  Bands left{};
  for (std::size_t band = 0; band < band_count; ++band) left[band] = 1 / (1 + air_nepers_per_metre(band) * metres);
  return left;
}

}  // namespace

float share_kept_for_play(const Bands& energy, const Bands& rt60) {
  constexpr float most_late_energy = 0.5F;
  float late = 0;
  for (std::size_t band = 1; band <= band_1khz; ++band)
    late = std::max(late, energy[band] * share_after_50_ms(rt60[band]));
  return 1 / std::sqrt(std::sqrt(1 + squared(squared(std::min(late / most_late_energy, 1e6F)))));
}

void Flux::add_ray(Vec3 towards, float metres, float weight) {
  lanes[band_1khz] += weight;
  lanes[first_moment] += weight * metres;
  lanes[second_moment] += weight * squared(metres) / 2;
  lanes[third_moment] += weight * squared(metres) * metres / 6;
  lanes[heading] += weight * towards.x;
  lanes[heading + 1] += weight * towards.y;
  lanes[heading + 2] += weight * towards.z;
}

void Flux::finish_rays() {
  if (energy() == 0) return;
  const Lanes left = lanes_of(left_by_air(lanes[first_moment] / energy()));
  std::fill_n(lanes.begin(), band_count, energy());
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) lanes[lane] *= left[lane];
}

Exchange::Exchange() {
  rows_.reserve(max_cells);
  lives_.reserve(max_cells);
  weights_.reserve(max_cells * 2 * (128 + Crossings::most_from_a_cell));
}

void Exchange::tally(Row& row, NodeId id, const Cells::Cell& cell, Vec3 centre, const Openings& openings,
                     const Surfaces& surfaces) {
  row = {};
  if (cell.radius == 0) return;
  std::array<std::uint8_t, max_cells> places{};  // One more than each cell's place in the tallies.
  row.tallies.push_back({id});
  places[id] = 1;
  const auto tally_of = [&](NodeId owner) -> Tally& {
    if (places[owner] == 0 && row.tallies.push_back({owner}))
      places[owner] = static_cast<std::uint8_t>(row.tallies.size());
    return row.tallies[places[owner] > 0 ? places[owner] - 1U : 0];
  };

  // The few rays that go far, through doors, would otherwise make the room seem vast and ring too long.
  const float size = cell.size_of_place(centre), across_room = 3 * size;

  float landed = 0, hits = 0, cubes = 0;
  Cover cover;
  for (const Cells::Sample& spoke : cell.spokes) {
    const float metres = distance(centre, spoke.end), in_room = cell.openings.share_before(openings, centre, spoke.end);
    hits += spoke.is_hit ? 1 : 0;
    cover.add(spoke, spoke.end.y > centre.y);
    const float within_room = std::min(in_room * metres, size >= 10 ? endless : across_room);
    cubes += squared(within_room) * within_room;
    if (spoke.owner == no_node) continue;
    Tally& seen = tally_of(spoke.owner);
    ++seen.spokes;
    seen.is_in_room = seen.is_in_room || in_room == 1;
    add_flight(row.spoke, in_room < 1 ? std::min(metres, across_room) : metres, 1);
    landed += 1;
  }
  for (float& moment : row.spoke) moment /= std::max(landed, 1.0F);
  row.spoke_share = 1 / std::max(static_cast<float>(cell.spokes.size()), 1.0F);
  row.enclosure = hits * row.spoke_share;
  row.indoors = cover.indoors();
  row.volume = std::max(whole_sphere / 3 * cubes * row.spoke_share, 1.0F);

  float cast = 0, escaped = 0, flights = 0.1F, surface = 0.1F;
  add_flight(row.bounce, cell.radius, flights);
  for (std::size_t band = 0; band < band_count; ++band)
    row.reflection[band] = surface * surfaces[cell.material].reflection[band];
  for (const Cells::Sample& bounce : cell.bounces) {
    const Cells::Sample& spoke = cell.spokes[bounce.spoke];
    const Bands& reflection = surfaces[spoke.material].reflection;
    for (std::size_t band = 0; band < band_count; ++band) row.reflection[band] += reflection[band];
    surface += 1;
    if (bounce.state == Cells::Sample::State::uncast) continue;
    cast += 1;
    if (bounce.owner == no_node) {
      escaped += bounce.is_hit ? 0 : 1;
      continue;
    }
    ++tally_of(bounce.owner).bounces;
    const float metres = distance(spoke.end, bounce.end);
    const bool goes_far_out = metres > across_room && cell.openings.share_before(openings, spoke.end, bounce.end) < 1;
    add_flight(row.bounce, goes_far_out ? across_room : metres, 1);
    flights += 1;
  }
  // A little is always lost, or a sealed room of perfect mirrors would have no solution.
  for (float& share : row.reflection) share = std::min(share / surface, 0.995F);
  for (float& moment : row.bounce) moment /= flights;
  row.density = cell.density() * (cell.bounces.empty() ? 1 : cast / static_cast<float>(cell.bounces.size()));
  row.escaping_area = escaped > 0 ? escaped / row.density : 0;
  row.least_area = (cell.spokes.size() < 8 ? 2 : 0.05F) * squared(cell.radius);
}

/// Each pair's exchange area is measured from both sides: G = (n₁₂ + n₂₁) / (σ₁ + σ₂), for n bounces at σ a square
/// metre.
void Exchange::gather_weights() {
  std::array<std::uint32_t, max_cells + 1> starts{};
  const auto for_each_area = [this](auto visit) {
    for (std::size_t from = 0; from < rows_.size(); ++from) {
      for (const Tally& to : rows_[from].tallies) {
        if (to.bounces > 0)
          visit(static_cast<NodeId>(from), to.cell, to.bounces / (rows_[from].density + rows_[to.cell].density));
      }
      for (const Crossings::Crossing& crossing : crossings_.from(from)) {
        if (crossing.bounces > 0 && crossing.to != no_node)
          visit(static_cast<NodeId>(from), crossing.to, crossing.excess);
      }
    }
  };
  for_each_area([&](NodeId from, NodeId to, float) {
    ++starts[from + 1U];
    ++starts[to + 1U];
  });
  for (std::size_t i = 0; i < rows_.size(); ++i) starts[i + 1] += starts[i];
  weights_.resize(starts[rows_.size()]);
  auto ends = starts;
  for_each_area([&](NodeId from, NodeId to, float area) {
    weights_[ends[from]++] = {to, area};
    weights_[ends[to]++] = {from, area};
  });

  std::array<std::uint32_t, max_cells> places{};  // One more than where each cell was last written.
  std::uint32_t size = 0;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    rows_[i].begin = size;
    rows_[i].linked_area = 0;
    for (std::size_t at = starts[i]; at < ends[i]; ++at) {
      const Weight weight = weights_[at];
      if (places[weight.cell] > rows_[i].begin) {
        weights_[places[weight.cell] - 1].value += weight.value;
      } else {
        weights_[size] = weight;
        places[weight.cell] = ++size;
      }
    }
    rows_[i].end = size;
    for (Weight& weight : std::span{weights_}.first(size).subspan(rows_[i].begin)) {
      weight.value = std::max(weight.value, 0.0F);  // A ray through two openings may be taken off by both.
      rows_[i].linked_area += weight.value;
    }
  }
  weights_.resize(size);
}

void Exchange::count(Cells& cells, const AirGraph& graph, const Openings& openings, const Surfaces& surfaces) {
  rows_.resize(graph.cells_end());
  lives_.resize(graph.cells_end());
  Energies densities{};
  for (NodeId id = 0; id < graph.cells_end(); ++id) {
    if (std::exchange(cells[id].has_changed, false)) {
      tally(rows_[id], id, cells[id], graph.position(id), openings, surfaces);
      crossings_.count(id, cells[id], graph.position(id), openings);
    }
    densities[id] = rows_[id].density;
  }
  crossings_.measure(densities, openings);
  gather_weights();
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    Row& row = rows_[i];
    float escaping_area = row.escaping_area;
    for (const Crossings::Crossing& crossing : crossings_.from(i))
      escaping_area += crossing.to == no_node ? crossing.excess : 0;
    const float area = std::max(row.linked_area + std::max(escaping_area, 0.0F), row.least_area);
    row.closure = row.linked_area / area;
    row.kept = lanes_of(row.reflection);
    for (float& share : row.kept) share /= area;
    row.through_air = lanes_of(left_by_air(row.bounce[0]));
    // A little under Young's best factor for this much loss in a bounce.
    row.relaxation = 2 / (1 + std::sqrt(1 - 0.93F * squared(row.reflection[band_1khz] * row.closure)));
  }
  is_liveness_steady_ = false;
}

float Exchange::sweep(const Field& lit, Field& field) const {
  float unrest = 0;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const Row& row = rows_[i];
    Flux landing = gather(row, field.data());
    fly(landing, row.bounce);
    Flux& own = field[i];
    const float before = own.lanes[Flux::third_moment];
    for (std::size_t lane = 0; lane < own.lanes.size(); ++lane) {
      const float leaving =
          row.kept[lane] * (whole_sphere * lit[i].lanes[lane] + row.through_air[lane] * landing.lanes[lane]);
      own.lanes[lane] += row.relaxation * (leaving - own.lanes[lane]);
    }
    for (std::size_t lane = 0; lane < Flux::heading; ++lane) own.lanes[lane] = std::max(own.lanes[lane], no_energy);
    if (own.energy() <= 1e3F * no_energy) own = {};
    const float after = own.lanes[Flux::third_moment];
    unrest = std::max(unrest, std::abs(after - before) / (after + 1e-7F));
  }
  return unrest;
}

float Exchange::sweep(const Energies& lit, Energies& field) const {
  float unrest = 0;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const Row& row = rows_[i];
    // Two sums, so that each addition need not wait for the last.
    const auto term = [&](std::size_t at) { return field[weights_[at].cell] * weights_[at].value; };
    float landing = 0, odd = (row.end - row.begin) % 2 == 1 ? term(row.end - 1) : 0;
    for (std::size_t at = row.begin; at + 1 < row.end; at += 2) {
      landing += term(at);
      odd += term(at + 1);
    }
    landing += odd;
    const float leaving = row.kept[band_1khz] * (whole_sphere * lit[i] + row.through_air[band_1khz] * landing);
    const float step = row.relaxation * (leaving - field[i]);
    field[i] = std::max(field[i] + step, no_energy);
    unrest = std::max(unrest, std::abs(step) / (field[i] + 1e-9F));
  }
  return unrest;
}

float Exchange::reflected_at(NodeId cell, const Energies& field) const {
  if (cell >= rows_.size()) return 0;
  float sum = 0;
  for (const Tally& seen : rows_[cell].tallies) sum += field[seen.cell] * seen.spokes;
  return 4 * sum * rows_[cell].spoke_share;
}

Flux Exchange::reverberation_of(NodeId cell, const Field& lit, const Field& field) const {
  const Row& row = rows_[cell];
  Flux flux = field[cell];
  if (row.closure > 0.99F) return flux;
  // A few huts in a field must not make its ground count as a room's floor.
  const float lone = whole_sphere * (1 - smoothstep(row.closure));
  for (std::size_t lane = 0; lane < flux.lanes.size(); ++lane)
    flux.lanes[lane] -= lone * row.kept[lane] * lit[cell].lanes[lane];
  return flux.energy() > 1e-4F * field[cell].energy() ? flux : Flux{};
}

Flux Exchange::reverberation_at(NodeId cell, const Field& lit, const Field& field) const {
  Flux sum;
  if (cell >= rows_.size()) return sum;
  const Row& row = rows_[cell];
  for (const Tally& seen : row.tallies) {
    if (seen.spokes > 0) sum.add(reverberation_of(seen.cell, lit, field), 4 * row.spoke_share * seen.spokes);
  }
  // One lucky spoke through a window would make a sound outside seem to ring from all round. Over many cells luck evens
  // out in the energy, but not in this ratio.
  Flux fair = sum;
  for (const Crossings::Crossing& crossing : crossings_.from(cell)) {
    if (crossing.surplus > 0 && crossing.to != no_node)
      fair.add(reverberation_of(crossing.to, lit, field), -4 * crossing.surplus);
  }
  if (fair.energy() > 0.1F * sum.energy()) {
    for (std::size_t lane = Flux::heading; lane < Flux::heading + 3; ++lane)
      sum.lanes[lane] = fair.lanes[lane] * sum.energy() / fair.energy();
  }
  fly(sum, row.spoke);
  return sum;
}

Flux Exchange::reverberation_at_origin(const Field& lit, const Field& field) const {
  Flux sum;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const float share = lit[i].energy();
    if (share == 0) continue;
    Flux flux = reverberation_of(static_cast<NodeId>(i), lit, field);
    const Flux::Lanes& ray = lit[i].lanes;
    fly(flux, {ray[Flux::first_moment] / share, ray[Flux::second_moment] / share, ray[Flux::third_moment] / share});
    sum.add(flux, 4 * share);
  }
  return sum;
}

float Exchange::sweep_lives() {
  float unrest = 0;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const Row& row = rows_[i];
    const Flux onward = gather(row, lives_.data());
    for (std::size_t band = 0; band < band_count; ++band) {
      const float life =
          row.kept[band] * row.through_air[band] * (row.linked_area * row.bounce[0] + onward.lanes[band]);
      const float step = row.relaxation * (life - lives_[i].lanes[band]);
      lives_[i].lanes[band] = std::max(lives_[i].lanes[band] + step, no_energy);
      unrest = std::max(unrest, std::abs(step) / (life + 0.1F));
    }
  }
  return unrest;
}

void Exchange::find_lives_elsewhere() {
  for (Row& row : rows_) row.life_elsewhere = 0;
  for (std::size_t from = 0; from < rows_.size(); ++from) {
    for (const Crossings::Crossing& crossing : crossings_.from(from)) {
      if (crossing.to == no_node) continue;
      rows_[from].life_elsewhere += crossing.area * lives_[crossing.to].energy();
      rows_[crossing.to].life_elsewhere += crossing.area * lives_[from].energy();
    }
  }
}

bool Exchange::settle_liveness(int sweeps) {
  if (is_liveness_steady_) return false;
  for (; sweeps > 0 && !is_liveness_steady_; --sweeps) is_liveness_steady_ = sweep_lives() < 0.002F;
  find_lives_elsewhere();
  for (Row& row : rows_) row.liveness = liveness_of(row);
  return true;
}

Liveness Exchange::liveness_of(const Row& row) const {
  Flux life;
  float flight = 0, landed = 0, elsewhere = 0, room_area = 1e-6F;
  for (const Tally& seen : row.tallies) {
    const float share = row.spoke_share * seen.spokes;
    life.add(lives_[seen.cell], share);
    flight += share * rows_[seen.cell].bounce[0];
    landed += share;
    if (!seen.is_in_room) continue;
    elsewhere += rows_[seen.cell].life_elsewhere;
    room_area += rows_[seen.cell].linked_area;
  }
  Liveness found{.enclosure = row.enclosure, .indoors = row.indoors};
  if (landed == 0) return found;
  flight /= landed;
  // Some of that life is spent in other rooms. This is exact for a row of rooms that are all alike.
  const float volume = row.volume * std::sqrt(1 + 2 * elsewhere / (room_area * flight + 1e-6F));
  for (std::size_t band = 0; band < band_count; ++band) {
    // Eyring's formula, with the loss in a bounce that would give this life.
    const float metres = life.lanes[band];
    found.rt60[band] = nepers_in_60_db * flight / (speed_of_sound * std::log1p(flight / (metres + 1e-6F)));
    found.energy[band] = whole_sphere * metres / volume;
  }
  found.held_down = share_kept_for_play(found.energy, found.rt60);
  return found;
}

}  // namespace knell::acoustics
