#include "gltf.hpp"

#ifdef KNELL_WITH_DRACO
#include <draco/compression/decode.h>
#endif
#ifdef KNELL_WITH_MESHOPTIMIZER
#include <meshoptimizer.h>
#endif

#include <array>
#include <charconv>
#include <cstring>
#include <limits>
#include <numeric>

#include "knell/data.hpp"

namespace knell::importing {
namespace {

constexpr std::size_t largest_buffer_bytes = std::size_t{1} << 30U;

/// The starts of the names of extensions that are read, or that change only how things look.
constexpr std::array<std::string_view, 14> known_extensions{"KHR_draco_mesh_compression",
                                                            "EXT_meshopt_compression",
                                                            "KHR_meshopt_compression",
                                                            "KHR_mesh_quantization",
                                                            "EXT_mesh_gpu_instancing",
                                                            "KHR_materials_",
                                                            "EXT_materials_",
                                                            "KHR_texture_",
                                                            "EXT_texture_",
                                                            "MSFT_texture_",
                                                            "KHR_lights_",
                                                            "EXT_lights_",
                                                            "KHR_techniques_",
                                                            "KHR_node_visibility"};

template <class Number>
Number stored_at(std::string_view bytes, std::size_t offset) {
  Number number;
  std::memcpy(&number, bytes.data() + offset, sizeof number);
  return number;
}

std::string_view part_of(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset + size > bytes.size()) refuse("it is cut short, or its data runs past the end of a buffer");
  return bytes.substr(static_cast<std::size_t>(offset), static_cast<std::size_t>(size));
}

std::string from_base64(std::string_view text) {
  static constexpr auto values = [] {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::uint8_t, 256> table{};
    for (std::size_t code = 0; code < 256; ++code) table[code] = digits.find(static_cast<char>(code)) & 0xFFU;
    return table;
  }();
  std::string bytes;
  unsigned bits = 0, count = 0;
  for (const char letter : text.substr(0, text.find('='))) {
    const unsigned value = values[static_cast<unsigned char>(letter)];
    if (value > 63) refuse("a buffer's data is not base64");
    bits = bits << 6U | value;
    count += 6;
    if (count >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  return bytes;
}

std::string bytes_at_uri(std::string uri, const std::filesystem::path& folder) {
  if (uri.starts_with("data:")) return from_base64(std::string_view{uri}.substr(uri.find(',') + 1));
  // Some tools do not escape a name that has a percent sign.
  const bool is_escaped = !file_info(folder / path_from_utf8(uri));
  for (std::size_t at = 0; is_escaped && at + 2 < uri.size(); ++at) {
    std::uint8_t byte = 0;
    const char* end = uri.data() + at + 3;
    if (uri[at] == '%' && std::from_chars(end - 2, end, byte, 16).ptr == end)
      uri.replace(at, 3, 1, static_cast<char>(byte));
  }
  Result<std::string> bytes = read_file(folder / path_from_utf8(uri), largest_buffer_bytes);
  if (!bytes) refuse(bytes.error().message);
  return *std::move(bytes);
}

const Json& meshopt_of(const Json& view) {
  const Json& first = member(member(view, "extensions"), "EXT_meshopt_compression");
  return first.is_null() ? member(member(view, "extensions"), "KHR_meshopt_compression") : first;
}

std::string decode_meshopt([[maybe_unused]] const Json& how, [[maybe_unused]] std::string_view packed) {
#ifdef KNELL_WITH_MESHOPTIMIZER
  const std::size_t count = whole_number(how.at("count")), stride = whole_number(how.at("byteStride"));
  const std::string mode = how.at("mode"), filter = how.value("filter", "NONE");
  const bool is_sound = mode == "ATTRIBUTES" ? stride > 0 && stride <= 256 && stride % 4 == 0
                                             : (stride == 2 || stride == 4) &&
                                                   (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0));
  auto* decode = &meshopt_decodeVertexBuffer;
  if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
  if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
  std::string bytes(count * stride, '\0');
  if (!is_sound ||
      decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(packed.data()), packed.size()) != 0) {
    refuse("its meshopt data is damaged, or is newer than this build's meshoptimizer");
  }
  if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  } else if (filter != "NONE") {
    refuse("its meshopt filter " + in_quotes(filter) + " does not suit its data");
  }
  return bytes;
#else
  refuse("it has meshopt compression, and this build of knell has no meshoptimizer");
#endif
}

/// How many numbers a vertex has of an attribute that gives it its place, or else 0.
std::size_t attribute_width(std::string_view name) {
  return name == "POSITION" ? 3 : name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_") ? 4 : 0;
}

template <std::size_t size>
std::array<float, size> floats_or(const Json& list, std::array<float, size> if_missing) {
  return list.is_null() ? if_missing : list.get<std::array<float, size>>();
}

}  // namespace

const Json& member(const Json& object, const char* key) {
  static const Json missing;
  const auto found = object.find(key);
  return found == object.end() ? missing : *found;
}

std::size_t whole_number(const Json& value, std::optional<std::size_t> if_missing) {
  if (value.is_null() && if_missing) return *if_missing;
  if (!value.is_number() || value < 0 || value > std::numeric_limits<std::int32_t>::max())
    refuse("it is not valid glTF: a count, an index or an offset is missing or out of range");
  return value.get<std::size_t>();
}

void refuse_json(const Json::exception& error) {
  const std::string_view cause = error.what();
  refuse("it is not valid glTF: " + std::string{cause.substr(cause.find(' ') + 1, 160)});
}

Gltf::Gltf(std::string_view bytes, std::filesystem::path folder) : folder_(std::move(folder)) {
  if (bytes.starts_with("glTF")) {
    const auto word = [&](std::size_t offset) { return stored_at<std::uint32_t>(part_of(bytes, offset, 4), 0); };
    bytes = part_of(bytes, 0, word(8));
    const std::string_view text = part_of(bytes, 20, word(12));
    const std::size_t next = 20 + (text.size() + 3) / 4 * 4;
    if (next + 8 <= bytes.size()) binary_chunk_ = bytes.substr(next + 8, word(next));
    bytes = text;
  }
  json_ = Json::parse(bytes);
  const std::string version = json_.at("asset").at("version");
  if (!version.starts_with('2')) refuse("it is glTF " + version.substr(0, 8) + "; export it as glTF 2.0");
  for (const Json& each : list("extensionsRequired")) {
    const std::string name = each;
    if (std::ranges::none_of(known_extensions, [&](std::string_view known) { return name.starts_with(known); }))
      refuse("it needs " + in_quotes(name) + ", which is not supported; export it without that");
  }
  list_nodes();
}

const Json& Gltf::item(const char* list_name, const Json& index) const {
  const std::size_t at = whole_number(index);
  if (at >= list(list_name).size()) refuse(list_name + ('[' + std::to_string(at)) + "] does not exist");
  return list(list_name).at(at);
}

std::size_t Gltf::node_at(const Json& index) const {
  item("nodes", index);
  return node_order_[whole_number(index)];
}

void Gltf::list_nodes() {
  constexpr std::size_t root = std::numeric_limits<std::size_t>::max();
  const Json& all = list("nodes");
  node_order_.assign(all.size(), root);
  for (const Json& node : all) {
    for (const Json& child : member(node, "children")) {
      if (node_at(child) != root) refuse("node " + child.dump() + " has two parents");
      node_order_[whole_number(child)] = 0;
    }
  }
  const auto add = [&](std::size_t index, int parent) {
    node_order_[index] = nodes_.size();
    nodes_.push_back({.json = &all.at(index), .parent = parent, .in_scene = list("scenes").empty()});
  };
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (node_order_[index] == root) add(index, -1);
  }
  for (int at = 0; at < std::ssize(nodes_); ++at) {
    for (const Json& child : member(*nodes_[at].json, "children")) add(whole_number(child), at);
  }
  if (nodes_.size() < all.size()) refuse("its nodes form a loop");
  if (!list("scenes").empty()) {
    for (const Json& top : member(item("scenes", whole_number(list("scene"), 0)), "nodes"))
      nodes_[node_at(top)].in_scene = true;
  }
  for (Node& node : nodes_) {
    node.pose = {Eigen::Vector3f{floats_or<3>(member(*node.json, "translation"), {0, 0, 0}).data()},
                 Eigen::Vector3f{floats_or<3>(member(*node.json, "scale"), {1, 1, 1}).data()},
                 Eigen::Quaternionf{floats_or<4>(member(*node.json, "rotation"), {0, 0, 0, 1}).data()}};
    node.local = node.pose.transform();
    if (const Json& matrix = member(*node.json, "matrix"); !matrix.is_null()) {
      node.local.matrix() = Eigen::Matrix4f{floats_or<16>(matrix, {}).data()};
      // For a clip that moves it, although the format forbids that.
      node.pose = {node.local.translation(), node.local.linear().colwise().norm(),
                   Eigen::Quaternionf{node.local.linear().colwise().normalized()}};
    }
    node.world = node.parent < 0 ? node.local : nodes_[node.parent].world * node.local;
    node.in_scene = node.in_scene || (node.parent >= 0 && nodes_[node.parent].in_scene);
  }
}

/// Compression, and accessors with no data, let a small file claim any size.
void Gltf::spend(std::uint64_t bytes) {
  spent_ += bytes;
  if (spent_ > 2 * std::uint64_t{largest_buffer_bytes}) refuse("it unpacks to more than the limit of 2 GiB");
}

std::string_view Gltf::buffer_range(const Json& range) {
  const Json& buffer = item("buffers", member(range, "buffer"));
  const bool has_uri = buffer.contains("uri");
  if (has_uri && !bytes_.contains(&buffer)) spend((bytes_[&buffer] = bytes_at_uri(buffer["uri"], folder_)).size());
  return part_of(has_uri ? bytes_[&buffer] : binary_chunk_, whole_number(member(range, "byteOffset"), 0),
                 whole_number(member(range, "byteLength")));
}

std::string_view Gltf::view(const Json& index) {
  const Json &plain = item("bufferViews", index), &packed = meshopt_of(plain);
  if (packed.is_null()) return buffer_range(plain);
  if (bytes_.contains(&plain)) return bytes_[&plain];
  spend(std::uint64_t{whole_number(packed.at("count"))} * whole_number(packed.at("byteStride")));
  return bytes_[&plain] = decode_meshopt(packed, buffer_range(packed));
}

/// `place` names a view and an offset, and `kind` how each number is stored.
template <class Number>
std::vector<Number> Gltf::elements(const Json& place, const Json& kind, std::size_t count, std::size_t width) {
  spend(std::uint64_t{count} * width * sizeof(Number));
  const Json& index = member(place, "bufferView");
  if (index.is_null() || count == 0) return std::vector<Number>(count * width);
  const auto read = [&]<class Stored>(Stored) {
    const std::size_t size = width * sizeof(Stored);
    const std::size_t stride = std::max(whole_number(member(item("bufferViews", index), "byteStride"), 0), size);
    const std::string_view bytes =
        part_of(view(index), whole_number(member(place, "byteOffset"), 0), std::uint64_t{stride} * (count - 1) + size);
    std::vector<Number> numbers(count * width);
    for (std::size_t element = 0, at = 0; element < count; ++element) {
      for (std::size_t part = 0; part < size; part += sizeof(Stored))
        numbers[at++] = static_cast<Number>(stored_at<Stored>(bytes, element * stride + part));
    }
    if constexpr (std::is_floating_point_v<Number> && std::is_integral_v<Stored>) {
      if (member(kind, "normalized") != true) return numbers;
      for (auto& number : numbers)
        number = std::max(number / static_cast<float>(std::numeric_limits<Stored>::max()), -1.0F);
    }
    return numbers;
  };
  const std::size_t type = whole_number(member(kind, "componentType"));
  if (type == 5121) return read(std::uint8_t{});
  if (type == 5123) return read(std::uint16_t{});
  if (type == 5125) return read(std::uint32_t{});
  if constexpr (std::is_floating_point_v<Number>) {
    if (type == 5120) return read(std::int8_t{});
    if (type == 5122) return read(std::int16_t{});
    if (type == 5126) return read(float{});
  }
  refuse("an accessor has the wrong componentType, " + std::to_string(type));
}

template <class Number>
std::vector<Number> Gltf::accessor_elements(const Json& accessor, std::size_t width) {
  const std::string type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : "VEC" + std::to_string(width);
  if (accessor.at("type") != type) refuse("an accessor should be of type " + type);
  std::vector<Number> numbers = elements<Number>(accessor, accessor, whole_number(accessor.at("count")), width);
  if (const Json& sparse = member(accessor, "sparse"); !sparse.is_null()) {
    const std::size_t count = whole_number(sparse.at("count"));
    const std::vector places = elements<std::uint32_t>(sparse.at("indices"), sparse.at("indices"), count, 1);
    const std::vector values = elements<Number>(sparse.at("values"), accessor, count, width);
    for (std::size_t i = 0; i < count; ++i) {
      if (places[i] >= numbers.size() / width) refuse("a sparse accessor has an index past its end");
      std::copy_n(&values[i * width], width, &numbers[places[i] * width]);
    }
  }
  return numbers;
}

std::span<const float> Gltf::numbers(const Json& accessor, std::size_t width) {
  const Json& described = item("accessors", accessor);
  const auto [place, is_new] = numbers_.try_emplace({&described, width});
  if (is_new) place->second = accessor_elements<float>(described, width);
  return place->second;
}

/// Gives the corners, and files each attribute under its entry in `draco`, since primitives may share an accessor.
std::vector<std::uint32_t> Gltf::decode_draco([[maybe_unused]] const Json& primitive,
                                              [[maybe_unused]] const Json& draco) {
#ifdef KNELL_WITH_DRACO
  const std::string_view bytes = view(draco.at("bufferView"));
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  auto decoded = draco::Decoder{}.DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) refuse("its Draco data is damaged: " + decoded.status().error_msg_string());
  const draco::Mesh& mesh = *decoded.value();
  spend(std::uint64_t{mesh.num_faces()} * 12 + std::uint64_t{mesh.num_points()} * 12);
  for (const auto& [name, id] : draco.at("attributes").items()) {
    const std::size_t width = attribute_width(name);
    if (width == 0) continue;
    const std::int32_t index = mesh.GetAttributeIdByUniqueId(static_cast<std::uint32_t>(whole_number(id)));
    if (index < 0) refuse("its Draco data has no " + in_quotes(name));
    draco::PointAttribute& attribute = *decoded.value()->attribute(index);
    attribute.set_normalized(member(item("accessors", primitive.at("attributes").at(name)), "normalized") == true);
    std::vector<float>& numbers = numbers_[{&id, width}];
    numbers.resize(mesh.num_points() * width);
    for (draco::PointIndex point{0}; point < mesh.num_points(); ++point)
      attribute.ConvertValue(attribute.mapped_index(point), static_cast<std::int8_t>(width),
                             &numbers[point.value() * width]);
  }
  std::vector<std::uint32_t> corners;
  for (draco::FaceIndex face{0}; face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(face)) corners.push_back(corner.value());
  }
  return corners;
#else
  refuse("it has Draco compression, and this build of knell has no Draco");
#endif
}

Gltf::Surface Gltf::surface(const Json& primitive) {
  constexpr std::size_t separate = 4, strip = 5, fan = 6;
  const std::size_t mode = whole_number(member(primitive, "mode"), separate);
  if (mode < separate || !member(primitive, "attributes").contains("POSITION")) return {};
  if (mode > fan) refuse("a primitive has an unknown mode");
  Surface surface;
  const Json& draco = member(member(primitive, "extensions"), "KHR_draco_mesh_compression");
  if (!draco.is_null()) surface.corners = decode_draco(primitive, draco);
  for (const auto& [name, accessor] : primitive["attributes"].items()) {
    const std::size_t width = attribute_width(name);
    if (width == 0) continue;
    const Json& id = member(member(draco, "attributes"), name.c_str());
    surface.attributes[name] = id.is_null() ? numbers(accessor, width) : numbers_[{&id, width}];
  }
  const std::size_t vertices = surface.attributes["POSITION"].size() / 3;
  if (draco.is_null()) {
    const Json& accessor = member(primitive, "indices");
    std::vector order = accessor.is_null() ? elements<std::uint32_t>({}, {}, vertices, 1)
                                           : accessor_elements<std::uint32_t>(item("accessors", accessor), 1);
    if (accessor.is_null()) std::iota(order.begin(), order.end(), 0U);
    for (std::size_t i = 2; mode != separate && i < order.size(); ++i) {
      spend(12);
      const std::size_t first = mode == strip ? i - 2 + i % 2 : 0, second = mode == strip ? i - 1 - i % 2 : i - 1;
      surface.corners.insert(surface.corners.end(), {order[first], order[second], order[i]});
    }
    if (mode == separate) surface.corners = std::move(order);
    surface.corners.resize(surface.corners.size() / 3 * 3);
  }
  if (std::ranges::any_of(surface.corners, [&](std::uint32_t corner) { return corner >= vertices; }))
    refuse("a face has a vertex that does not exist");
  return surface;
}

}  // namespace knell::importing
