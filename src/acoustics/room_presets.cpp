#include "knell/room.hpp"

namespace knell {

Room preset_room(RoomPreset preset) {
  const auto room = [](Bands rt60, float wet, float size, std::optional<float> ceiling, Material material) {
    return Room{.rt60 = rt60,
                .wet = wet,
                .pre_delay = size / speed_of_sound,
                .enclosure = ceiling ? 1.0F : 0.8F,
                .size = size,
                .ceiling = ceiling,
                .material = material};
  };
  switch (preset) {
    case RoomPreset::alley:
      return room({0.9F, 0.9F, 0.85F, 0.8F, 0.75F, 0.65F, 0.45F}, 0.2F, 5, std::nullopt, Material::stone);
    case RoomPreset::padded_room:
      return room({0.25F, 0.15F, 0.1F, 0.1F, 0.1F, 0.08F, 0.07F}, 0.08F, 2, 1, Material::padding);
    case RoomPreset::living_room:
      return room({0.6F, 0.6F, 0.55F, 0.5F, 0.45F, 0.4F, 0.3F}, 0.28F, 2.6F, 1, Material::wood);
    case RoomPreset::stone_room:
      return room({3.2F, 3.1F, 2.6F, 2.2F, 1.8F, 1.5F, 0.9F}, 0.44F, 2.6F, 1.3F, Material::stone);
    case RoomPreset::hall:
      return room({2.5F, 2.5F, 2.2F, 2, 2, 1.8F, 1}, 0.32F, 15, 15, Material::wood);
    case RoomPreset::cathedral:
      return room({8, 8.5F, 8, 7, 5.3F, 3.4F, 1.4F}, 0.4F, 18, 25, Material::stone);
    case RoomPreset::cave:
      return room({5.5F, 5, 4.2F, 3.5F, 2.8F, 2, 1.1F}, 0.42F, 8, 5, Material::stone);
    case RoomPreset::field:
      break;
  }
  return {.enclosure = 0.5F};
}

}  // namespace knell
