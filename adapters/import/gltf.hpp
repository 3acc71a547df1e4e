#pragma once

#include <Eigen/Geometry>
#include <cstdint>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reading.hpp"

namespace knell::importing {

using Json = nlohmann::json;

/// Null if it is missing, which as a list is empty.
const Json& member(const Json& object, const char* key);
/// A count, an index or an offset.
std::size_t whole_number(const Json& value, std::optional<std::size_t> if_missing = std::nullopt);
[[noreturn]] void refuse_json(const Json::exception& error);

/// A place within a parent: scaled, turned, then moved.
struct Pose {
  Eigen::Vector3f translation{0, 0, 0}, scale{1, 1, 1};
  Eigen::Quaternionf rotation{1, 0, 0, 0};

  Eigen::Affine3f transform() const {
    return Eigen::Translation3f{translation} * rotation.normalized() * Eigen::Scaling(scale);
  }
};

/// A glTF 2 file, as text or GLB. It reads a buffer only when numbers are asked of it, so never an image.
class Gltf {
 public:
  struct Node {
    const Json* json = nullptr;
    int parent = -1;
    bool in_scene = false;
    Pose pose{};
    Eigen::Affine3f local{}, world{};
  };
  /// Triangles, and those attributes of their vertices that give them their place.
  struct Surface {
    std::vector<std::uint32_t> corners{};
    std::map<std::string, std::span<const float>> attributes{};
  };

  /// `bytes` must outlive it.
  Gltf(std::string_view bytes, std::filesystem::path folder);

  const Json& list(const char* name) const { return member(json_, name); }
  const Json& item(const char* list_name, const Json& index) const;
  /// Parents come first, so a node's index in the file goes through `node_at()`.
  std::span<const Node> nodes() const { return nodes_; }
  std::size_t node_at(const Json& index) const;

  /// An accessor's numbers, which must have `width` to an element.
  std::span<const float> numbers(const Json& accessor, std::size_t width);
  /// It has no corners if the primitive is of points or lines.
  Surface surface(const Json& primitive);

 private:
  void list_nodes();
  std::string_view buffer_range(const Json& range);
  std::string_view view(const Json& index);
  template <class Number>
  std::vector<Number> elements(const Json& place, const Json& kind, std::size_t count, std::size_t width);
  template <class Number>
  std::vector<Number> accessor_elements(const Json& accessor, std::size_t width);
  std::vector<std::uint32_t> decode_draco(const Json& primitive, const Json& draco);
  void spend(std::uint64_t bytes);

  Json json_;
  std::string_view binary_chunk_;
  std::filesystem::path folder_;
  std::vector<Node> nodes_;
  std::vector<std::size_t> node_order_;
  std::map<const Json*, std::string> bytes_;  ///< Of buffers, and of views that were compressed.
  std::map<std::pair<const Json*, std::size_t>, std::vector<float>> numbers_;  ///< By accessor and width.
  std::uint64_t spent_ = 0;
};

}  // namespace knell::importing
