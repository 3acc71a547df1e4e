#include "knell/material.hpp"

#include <gtest/gtest.h>

#include <limits>

namespace knell {
namespace {

TEST(MaterialTable, BuiltInNamesHaveTheirFixedIds) {
  const MaterialTable table;
  int id = 0;
  for (const char* name : {"default", "stone", "wood", "metal", "glass", "rubber", "dirt", "plastic", "carpet", "grass",
                           "gravel", "snow", "water", "padding", "foliage", "sand", "mud", "leaves"}) {
    EXPECT_EQ(table.find(name), static_cast<Material>(id++)) << name;
  }
  EXPECT_EQ(table.size(), MaterialTable::built_in_count);
  EXPECT_EQ(table.find("WoOd"), Material::wood);
  EXPECT_EQ(table.find("cheese"), std::nullopt);
  EXPECT_EQ(table[static_cast<Material>(999)].name, "default");
}

TEST(MaterialTable, BuiltInNumbersAreWithinTheirOwnLimits) {
  const MaterialTable built_in;
  MaterialTable table;
  for (const MaterialDesc& material : built_in.all()) EXPECT_EQ(table[table.set(material)], material) << material.name;
}

TEST(MaterialTable, SetAddsOrReplacesByName) {
  MaterialTable table;
  MaterialDesc plaster = table[Material::stone];
  plaster.name = "Plaster";
  const Material id = table.set(plaster);
  EXPECT_EQ(static_cast<std::size_t>(id), MaterialTable::built_in_count);
  plaster.name = "plaster";
  plaster.transmission = 0.9F;
  EXPECT_EQ(table.set(plaster), id);
  EXPECT_EQ(table[id].transmission, 0.9F);
  EXPECT_EQ(table[Material::stone].transmission, 0.1F);
  EXPECT_EQ(table.guess("Old_Plaster_02"), id);
}

TEST(MaterialTable, BadNumbersAreBroughtIntoRange) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  MaterialTable table;
  const MaterialDesc& odd = table[table.set({.name = "odd",
                                             .absorption = all_bands(7),
                                             .transmission = nan,
                                             .timbre = {.mode_ratios = {nan, 2, -1}, .ring = 1e9F}})];
  EXPECT_EQ(odd.absorption, all_bands(1));
  EXPECT_EQ(odd.transmission, MaterialDesc{}.transmission);
  EXPECT_EQ(odd.timbre.mode_ratios, std::vector<float>{2});
  EXPECT_EQ(odd.timbre.ring, 10);
}

TEST(MaterialTable, GuessesFromAnObviousWord) {
  const MaterialTable table;
  EXPECT_EQ(table.guess("M_OakPlanks_02"), Material::wood);
  EXPECT_EQ(table.guess("WindowFrameWood"), Material::wood);
  EXPECT_EQ(table.guess("darkwood"), Material::wood);
  EXPECT_EQ(table.guess("CONCRETE.001"), Material::stone);
  EXPECT_EQ(table.guess("Tiles"), Material::stone);
  EXPECT_EQ(table.guess("AcousticPanel"), Material::padding);
  for (const char* name : {"", "Material.003", "DefaultMaterial", "Environment", "Textile", "Office", "Altar"}) {
    EXPECT_EQ(table.guess(name), std::nullopt) << name;
  }
}

TEST(GuessMaterial, FollowsPhysicalNumbers) {
  EXPECT_EQ(guess_material({.density = 600, .metallic = 1}), Material::metal);
  EXPECT_EQ(guess_material({.density = 7800}), Material::metal);
  EXPECT_EQ(guess_material({.density = 2500, .stiffness = 7e10F, .roughness = 0.05F}), Material::glass);
  EXPECT_EQ(guess_material({.density = 1100, .stiffness = 1e6F, .roughness = 0.05F}), Material::rubber);
  EXPECT_EQ(guess_material({.density = 2400}), Material::stone);
  EXPECT_EQ(guess_material({.density = 600}), Material::wood);
  EXPECT_EQ(guess_material({}), Material::standard);
}

}  // namespace
}  // namespace knell
