// The natural frequencies of free bodies. Bars follow Euler and Bernoulli, with Saint-Venant's torsion. Plates follow
// Warburton's formula (1954), and their lowest modes the Rayleigh-Ritz method on six beam functions a side. Shells
// follow Donnell and Lamb. Poisson's ratio is taken as 0.3 throughout.

#include "sound/struck/shape_modes.hpp"

#include <functional>
#include <limits>
#include <tuple>
#include <utility>

namespace knell::struck {
namespace {

constexpr float poisson = 0.3F;
constexpr float plate_speed = 1.0483F;  // Over a bar's: 1 / √(1 - ν²).
constexpr float shear_speed = 0.6202F;  // Over a bar's: 1 / √(2 + 2ν).
constexpr float gyration = 0.288675F;   // Of a rectangle, over its thickness.
constexpr int most_waves = 48;

/// A free beam's wavenumber times its length, by the number of its nodes. 0 and 1 are its rigid motions.
float beam_number(int nodes) { return nodes < 2 ? 0 : nodes == 2 ? 4.7300F : (static_cast<float>(nodes) - 0.5F) * pi; }

/// Radians a second over the wave speed. Shear and rotary inertia slow waves that are short beside the thickness.
float bending(float wavenumber_squared, float thickness) {
  return wavenumber_squared * gyration * thickness / std::sqrt(1 + 0.31F * wavenumber_squared * square(thickness));
}

/// Collects modes up to a limit, in radians a second over the wave speed, along axes sorted longest first.
struct Collector {
  /// False if the mode is over the limit.
  bool add(float frequency, std::array<int, 3> waves, float gain = 1) {
    if (frequency > limit) return false;
    ShapeMode mode{frequency, gain};
    for (std::size_t side = 0; side < 3; ++side) mode.waves[axes[side]] = static_cast<std::uint8_t>(waves[side]);
    modes.add(mode);
    return true;
  }
  /// Adds `frequency_of` each number from `first` on, until one is over the limit. False if the first is.
  template <class Frequency, class Waves>
  bool add_family(int first, float gain, Frequency frequency_of, Waves waves_of) {
    int number = first;
    while (number < most_waves && add(frequency_of(number), waves_of(number), gain)) ++number;
    return number > first;
  }
  /// No real thing is so even that two of its modes coincide.
  float unevenness(float share) { return 1 + share * random.uniform(-1, 1); }

  ShapeModes modes{};
  std::array<std::size_t, 3> axes{0, 1, 2};
  float limit = 0;
  Random random{1};
};

std::array<int, 3> along_length(int waves) { return {waves, 0, 0}; }

/// Bending across `thickness`, of a bar or, if it is wide beside the waves, of a strip.
void add_bending(Collector& out, float length, float width, float thickness, float gain) {
  out.add_family(
      2, gain,
      [&](int nodes) {
        const float wavenumber = beam_number(nodes) / length;
        const float free_to_curl = width > thickness ? 1 / (1 + square(wavenumber * width / 4.2F)) : 1;
        return bending(square(wavenumber), thickness) * plate_speed * std::sqrt(1 - square(poisson) * free_to_curl);
      },
      along_length);
}

void add_torsion(Collector& out, float length, float width, float thickness) {
  const float flatness = thickness / width;
  const float stiffness =
      4 * square(flatness) * (1 - 0.63F * flatness * (1 - square(square(flatness)) / 12)) / (1 + square(flatness));
  out.add_family(
      1, 0.5F,
      [&](int waves) {
        const float wavenumber = static_cast<float>(waves) * pi / length;
        const float warping = 0.7F * (1 - flatness) * square(bending(square(wavenumber), thickness) * plate_speed);
        return std::sqrt(stiffness * square(shear_speed * wavenumber) + warping);
      },
      [](int waves) { return std::array{waves, 1, 0}; });
}

/// Over a unit length, the integrals of one beam function times another's curvature, and of the product of their
/// slopes. Even functions (0, 2 and 4 nodes) come before odd ones, since the two kinds do not couple.
constexpr float curvature_products[2][3][3] = {{{0, 18.59F, 43.98F}, {0, -12.30F, 52.58F}, {0, 1.80F, -98.90F}},
                                               {{0, 40.59F, 84.09F}, {0, -46.05F, 55.51F}, {0, 5.29F, -171.59F}}};
constexpr float slope_products[2][3][3] = {
    {{0, 0, 0}, {0, 49.48F, 35.38F}, {0, 35.38F, 186.87F}},
    {{12, 13.86F, 13.86F}, {13.86F, 108.92F, 57.59F}, {13.86F, 57.59F, 284.68F}}};
constexpr int ritz_nodes = 6;

using RitzMatrix = std::array<std::array<float, 9>, 9>;

/// Jacobi's method. The matrix is nearly diagonal, so each eigenvalue stays near its own place and two sweeps do.
void diagonalise(RitzMatrix& matrix) {
  for (int sweep = 0; sweep < 2; ++sweep) {
    for (std::size_t p = 0; p < matrix.size(); ++p) {
      for (std::size_t q = p + 1; q < matrix.size(); ++q) {
        const float coupling = matrix[p][q], apart = (matrix[q][q] - matrix[p][p]) / 2;
        if (square(coupling) <= 1e-5F * std::abs(matrix[p][p] * matrix[q][q])) continue;
        const float tangent = coupling / (apart + std::copysign(std::sqrt(square(apart) + square(coupling)), apart));
        const float cosine = 1 / std::sqrt(1 + square(tangent)), sine = tangent * cosine;
        const auto rotate = [&](float& a, float& b) {
          b = sine * std::exchange(a, cosine * a - sine * b) + cosine * b;
        };
        for (auto& row : matrix) rotate(row[p], row[q]);
        for (std::size_t column = 0; column < matrix.size(); ++column) rotate(matrix[p][column], matrix[q][column]);
      }
    }
  }
}

void add_low_plate_modes(Collector& out, float length, float width, float thickness) {
  const float aspect = square(length / width);
  for (int symmetry = 0; symmetry < 4; ++symmetry) {
    const int x = symmetry % 2, y = symmetry / 2;
    const auto nodes_of = [&](int index) { return std::array{x + index / 3 * 2, y + index % 3 * 2, 0}; };
    RitzMatrix stiffness{};
    for (int row = 0; row < 9; ++row) {
      for (int column = 0; column < 9; ++column) {
        const int i = row / 3, j = row % 3, m = column / 3, n = column % 3;
        const float curling = curvature_products[x][i][m] * curvature_products[y][n][j] +
                              curvature_products[x][m][i] * curvature_products[y][j][n];
        const float twisting = slope_products[x][i][m] * slope_products[y][j][n];
        stiffness[row][column] = aspect * (poisson * curling + 2 * (1 - poisson) * twisting);
      }
      stiffness[row][row] +=
          square(square(beam_number(nodes_of(row)[0]))) + square(aspect * square(beam_number(nodes_of(row)[1])));
    }
    diagonalise(stiffness);
    for (int index = 0; index < 9; ++index) {
      const std::array nodes = nodes_of(index);
      if (nodes[0] + nodes[1] < 2) continue;  // The plate moving as a whole.
      out.add(plate_speed * bending(std::sqrt(stiffness[index][index]) / square(length), thickness), nodes);
    }
  }
}

/// The fourth power of a plate mode's wavenumber.
float warburton(int along, int across, float length, float width) {
  struct Terms {
    float bend, curl, twist;
  };
  const auto terms = [](int nodes, float side) {
    const float number = beam_number(nodes);
    return Terms{square(number / side), number * (number - 2) / square(side),
                 (nodes == 1 ? 12 : number * (number + 6)) / square(side)};
  };
  const Terms x = terms(along, length), y = terms(across, width);
  return square(x.bend) + square(y.bend) + 2 * (poisson * x.curl * y.curl + (1 - poisson) * x.twist * y.twist);
}

/// Weyl's law: the square of the wavenumber below which a plate has a few more modes than are wanted.
float highest_wavenumber_squared(float area, float free_edge) {
  constexpr float wanted = 1.2F * most_shape_modes;
  const float a = area / (4 * pi), b = free_edge / (2 * pi);
  return square((std::sqrt(square(b) + 4 * a * wanted) - b) / (2 * a));
}

void add_block(Collector& out, float length, float width, float thickness) {
  const float highest =
      std::min(highest_wavenumber_squared(length * width, length + width), square(most_waves * pi / length));
  out.limit = plate_speed * bending(highest, thickness);
  const bool is_bar = length > 4 * width;
  if (is_bar) {
    add_bending(out, length, width, thickness, 1);
    add_torsion(out, length, width, thickness);
  } else {
    add_low_plate_modes(out, length, width, thickness);
  }
  for (int across = is_bar ? 2 : 0; across < most_waves; ++across) {
    const int first = is_bar || across >= ritz_nodes ? 0 : ritz_nodes;
    const bool has_any = out.add_family(
        first, 1,
        [&](int along) { return plate_speed * bending(std::sqrt(warburton(along, across, length, width)), thickness); },
        [&](int along) { return std::array{along, across, 0}; });
    if (!has_any && first == 0) break;
  }
  // Only the edges radiate what moves in the plane.
  add_bending(out, length, thickness, width, 0.6F * thickness / width);
  out.add_family(
      1, 0.6F * thickness / length, [&](int waves) { return static_cast<float>(waves) * pi / length; }, along_length);
}

/// Each face is a plate whose edges are held, though not quite clamped.
void add_hollow_box(Collector& out, const std::array<float, 3>& sides, float wall) {
  const auto wavenumber_squared = [&](int waves, std::size_t side) {
    return square((static_cast<float>(waves) + 0.15F) * pi / sides[side]);
  };
  const float area = 2 * (sides[0] * sides[1] + sides[0] * sides[2] + sides[1] * sides[2]);
  out.limit = plate_speed * bending(1.3F * highest_wavenumber_squared(area, 0) + wavenumber_squared(1, 1), wall);
  for (int face = 0; face < 6; ++face) {
    const std::size_t first = face < 4 ? 0 : 1, second = face < 2 ? 1 : 2;
    for (int across = 1; across < most_waves; ++across) {
      const bool has_any = out.add_family(
          1, 1,
          [&](int along) {
            return plate_speed * bending(wavenumber_squared(along, first) + wavenumber_squared(across, second), wall) *
                   out.unevenness(0.07F);
          },
          [&](int along) {
            std::array<int, 3> waves{};
            waves[first] = along;
            waves[second] = across;
            return waves;
          });
      if (!has_any) break;
    }
  }
  if (sides[0] > 4 * sides[1]) add_bending(out, sides[0], sides[1], std::numbers::sqrt2_v<float> * sides[2], 1);
}

void add_can(Collector& out, float radius, float length, float wall) {
  const float thinness = gyration * wall / radius;
  const auto frequency = [&](int along, int around) {
    const float axial = square(static_cast<float>(along) * pi * radius / length),
                both = axial + square(static_cast<float>(around));
    return std::sqrt((1 - square(poisson)) * square(axial / both) + square(thinness * (both - 1))) * plate_speed /
           radius;
  };
  const float highest = highest_wavenumber_squared(2 * pi * radius * length, 0);
  out.limit =
      std::max(plate_speed * bending(2.2F * highest, wall), 3 * frequency(1, 2) * std::min(1.0F, length / radius));
  // Low orders around are stiff, so frequency does not rise with that order. The lowest are found by trying all.
  for (int along = 1; along <= 12; ++along) {
    for (int around = 2; around <= 11; ++around) {
      for (int twin = 0; twin < 2; ++twin)
        out.add(frequency(along, around) * out.unevenness(0.006F), {along, around * twin, around * (1 - twin)});
    }
  }
  if (length > 8 * radius) add_bending(out, length, 0, radius / (std::numbers::sqrt2_v<float> * gyration), 1);
}

void add_ball(Collector& out, float radius, float wall) {
  out.limit = std::numeric_limits<float>::max();
  if (wall == 0) {
    // Lamb's spheroidal modes, as the radius times the shear wavenumber.
    for (int order = 2; const float number : {2.646F, 3.53F, 3.94F, 5.0F, 5.05F, 6.09F, 7.09F, 8.07F})
      out.add(number * shear_speed / radius, along_length(order++));
    return;
  }
  for (int order = 2; order < 23; ++order) {
    const auto degree = static_cast<float>(order * (order + 1));
    const float half = (1 + 3 * poisson + degree) / 2;
    const float stretching = half - std::sqrt(square(half) - (degree - 2) * (1 - square(poisson)));
    const float frequency =
        plate_speed * std::hypot(std::sqrt(stretching) / radius, bending((degree - 2) / square(radius), wall));
    for (const std::array waves : {std::array{order, 0, 0}, std::array{0, order, 0}, std::array{0, 0, order}})
      out.add(frequency * out.unevenness(0.004F), waves);
  }
}

}  // namespace

ShapeModes modes_of(const Solid& solid, float wave_speed) {
  Collector out;
  std::array<float, 3> sides = solid.size;
  if (solid.form == Form::sphere) {
    add_ball(out, sides[0] / 2, solid.wall);
  } else if (solid.form == Form::cylinder && solid.wall > 0) {
    out.axes = {1, 0, 2};
    add_can(out, sides[0] / 2, sides[1], solid.wall);
  } else {
    // A rod bends as a square bar with its radius of gyration does, and a disc has the lowest mode of a smaller square.
    if (solid.form == Form::cylinder) sides[0] = sides[2] = sides[0] * (sides[1] > sides[0] ? 0.866F : 0.793F);
    std::ranges::sort(out.axes, {}, [&](std::size_t axis) { return std::pair(-sides[axis], axis); });
    std::ranges::sort(sides, std::greater{});
    if (solid.wall > 0) {
      add_hollow_box(out, sides, solid.wall);
    } else {
      add_block(out, sides[0], sides[1], sides[2]);
    }
  }
  std::ranges::sort(out.modes, {}, [](const ShapeMode& mode) { return std::tie(mode.hz, mode.waves); });
  out.modes.shrink(most_shape_modes);
  for (ShapeMode& mode : out.modes) mode.hz *= wave_speed / (2 * pi);
  return out.modes;
}

}  // namespace knell::struck
