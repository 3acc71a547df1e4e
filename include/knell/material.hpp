#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "knell/material_id.hpp"
#include "knell/math.hpp"
#include "knell/sound.hpp"

namespace knell {

/// How an object of size 1 (half a metre across) sounds when struck: decaying modes and a burst of noise.
struct Timbre {
  static constexpr std::size_t max_modes = 16;

  std::vector<float> mode_ratios{1};  ///< Each mode's frequency over `base_hz`. None: a body's shape gives its modes.
  float base_hz = 200;    ///< Modes from a shape are retuned by its ratio to that of the material that this is `like`.
  float ring = 0.1F;      ///< Seconds in which a mode at `base_hz` falls 60 dB; at most 10.
  float damping = 0.5F;   ///< A mode rings for `ring` / ratio^damping.
  float tilt = 0.5F;      ///< A mode's amplitude is 1 / ratio^tilt in the hardest hit.
  float beat_hz = 0;      ///< Each mode has a twin about this far off. 0 is no twin.
  float noise = 0.3F;     ///< The noise's share of the energy, 0 to 1.
  float noise_hz = 2000;  ///< The corner of the noise's two low-passes.
  float noise_ring = 0.04F;  ///< Seconds in which the noise falls 60 dB; at most 10.
  float grains = 0;          ///< The noise crunches in this many grains a second. 0 is smooth.
  float bubbles = 0;         ///< 0 to 1: the modes start one after another and rise in pitch, as in a liquid.
  float hardness = 0.5F;     ///< 0 to 1. A soft material dulls whatever it meets.
  float level = 1;           ///< The hardest hit's peak, 0 to 1.
  /// The built-in material whose usual shape it has, and that it is like underfoot and in breaking.
  Material like = Material::standard;

  friend bool operator==(const Timbre&, const Timbre&) = default;
};

/// The timbre with each number in its range; one that is not finite becomes its default.
Timbre within_limits(Timbre timbre);

/// All that knell knows of a material. To make one, start from a copy of the nearest built-in one.
struct MaterialDesc {
  std::string name{};     ///< What files call it, in any letter case.
  std::string caption{};  ///< The word for it in captions: "Wood" gives "Wood impact". Empty for no word.

  Bands absorption = all_bands(0.1F);  ///< The share of energy lost in a bounce.
  float scattering = 0.3F;             ///< The share of a bounce that leaves in a random direction.
  float transmission = 0.2F;           ///< Amplitude through 0.3 m.
  /// Amplitude through 0.3 m in each band. If set, it stands in for `transmission` and its low-pass.
  std::optional<Bands> transmission_bands{};
  float sheet_thickness = 0.2F;  ///< Metres that a lone sheet counts as.

  float density = 1000;      ///< kg/m³.
  float restitution = 0.2F;  ///< This and the next are for a scene's bodies.
  float friction = 0.6F;

  Timbre timbre{};
  Sound impact{};          ///< A recording, or variations of several, to play in place of the synthesised impact.
  Sound footstep{};        ///< Likewise for footsteps.
  float stiffness = 3e9F;  ///< Young's modulus in pascals. With `density` it sets the pitch of a shape.

  friend bool operator==(const MaterialDesc&, const MaterialDesc&) = default;
};

/// The material with each number in its range; one that is not finite becomes its default.
MaterialDesc within_limits(MaterialDesc material);

/// The one table that impacts, footsteps, walls, rooms and captions read.
class MaterialTable {
 public:
  static constexpr std::size_t built_in_count = 18;
  static constexpr std::size_t capacity = 4096;

  /// Holds the built-in materials.
  MaterialTable();

  /// An id that is not in the table gives the default material.
  const MaterialDesc& operator[](Material id) const { return rows_[contains(id) ? static_cast<std::size_t>(id) : 0]; }
  bool contains(Material id) const { return static_cast<std::size_t>(id) < rows_.size(); }
  /// In the order of their ids.
  std::span<const MaterialDesc> all() const { return rows_; }
  std::size_t size() const { return rows_.size(); }

  /// By name, in any letter case.
  std::optional<Material> find(std::string_view name) const;
  /// By name or, failing that, by an obvious word in a name from a modelling tool, such as "M_OakPlanks_02".
  std::optional<Material> guess(std::string_view name) const;

  /// Replaces the material of that name, or adds one. Numbers are brought into their ranges, and one that is not
  /// finite becomes its default. A full table adds nothing and returns the default material.
  Material set(MaterialDesc material);

 private:
  std::vector<MaterialDesc> rows_;
};

/// What a renderer or a physics engine knows of a body that has no sound material.
struct PhysicalTraits {
  float density = 0;       ///< kg/m³; 0 if unknown.
  float stiffness = 0;     ///< Young's modulus in pascals; 0 for a rigid body.
  float metallic = 0;      ///< 0 to 1.
  float roughness = 0.5F;  ///< 0 to 1. Friction will do.
};

/// Metallic is metal, soft is rubber, smooth and stiff is glass, dense is stone and light is wood.
Material guess_material(const PhysicalTraits& traits);

}  // namespace knell
