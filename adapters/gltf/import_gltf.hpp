#pragma once

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <charconv>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "knell/result.hpp"

/// glTF through Assimp, whose reader recurses without limit, passes over extensions that it lacks, and hides the cause
/// when a file is damaged. So each file is checked first. It is all inline, so that the mesh and animation adapters
/// can share it while neither needs the other.
namespace knell::gltf {

inline constexpr int deepest_json = 64, deepest_nodes = 500;

inline std::uint32_t word_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t word = 0;
  for (std::size_t i = 4; i-- > 0;) word = word << 8U | static_cast<unsigned char>(bytes[offset + i]);
  return word;
}

inline Result<std::string_view> json_of_glb(std::string_view bytes) {
  constexpr std::size_t header = 20;
  if (bytes.size() < header || word_at(bytes, 8) > bytes.size() || word_at(bytes, 12) > bytes.size() - header) {
    return Error{"it is cut short"};
  }
  return bytes.substr(header, word_at(bytes, 12));
}

inline bool is_nested_within(const nlohmann::json& value, int levels) {
  const auto is_shallow = [levels](const nlohmann::json& inner) { return is_nested_within(inner, levels - 1); };
  return !value.is_structured() || (levels > 0 && std::all_of(value.begin(), value.end(), is_shallow));
}

/// Assimp copies a node for each of its parents, so a few that share children would fill all memory.
inline Status check_nodes(const nlohmann::json& nodes) {
  const std::size_t none = nodes.size();
  std::vector<std::size_t> parents(nodes.size(), none);
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    for (const std::size_t child : nodes.at(node).value("children", std::vector<std::size_t>{})) {
      if (child >= nodes.size()) return Error{"node " + std::to_string(node) + " has a child that does not exist"};
      if (std::exchange(parents[child], node) != none)
        return Error{"node " + std::to_string(child) + " has two parents"};
    }
  }
  for (std::size_t above : parents) {
    for (int depth = 1; above != none; above = parents[above], ++depth) {
      if (depth == deepest_nodes) return Error{"its nodes form a loop, or are over " + std::to_string(depth) + " deep"};
    }
  }
  return {};
}

inline Status check_document(std::string_view text, std::span<const std::string_view> refused_extensions) try {
  const auto document = nlohmann::json::parse(text);
  if (!is_nested_within(document, deepest_json))
    return Error{"its JSON is over " + std::to_string(deepest_json) + " deep"};
  const auto version = document.at("asset").at("version").get<std::string>();
  if (!version.starts_with('2')) return Error{"it is glTF " + version.substr(0, 8) + "; export it as glTF 2.0"};
  for (const std::string& extension : document.value("extensionsUsed", std::vector<std::string>{})) {
    if (std::ranges::find(refused_extensions, extension) == refused_extensions.end()) continue;
    return Error{"it uses " + extension + ", which is not supported; export it without that"};
  }
  return document.contains("nodes") ? check_nodes(document["nodes"]) : Status{};
} catch (const nlohmann::json::exception& error) {
  const std::string_view cause = error.what();
  return Error{"it is not valid glTF: " + std::string{cause.substr(cause.find(' ') + 1, 160)}};
}

/// Serves the main file from memory, and undoes the escapes in its buffers' URIs, which Assimp does only for ASCII.
class Files final : public Assimp::DefaultIOSystem {
 public:
  Files(std::string name, std::string_view bytes) : name_(std::move(name)), bytes_(bytes) {}

  bool Exists(const char* file) const override { return file == name_ || DefaultIOSystem::Exists(file); }
  Assimp::IOStream* Open(const char* file, const char* mode) override {
    if (file == name_) {
      return new Assimp::MemoryIOStream{reinterpret_cast<const std::uint8_t*>(bytes_.data()), bytes_.size()};
    }
    return DefaultIOSystem::Open(Exists(file) ? file : unescaped(file).c_str(), mode);
  }

 private:
  /// The folder's own name is no URI, and stays as it is.
  std::string unescaped(std::string path) const {
    for (std::size_t at = name_.find_last_of("/\\") + 1; at + 2 < path.size(); ++at) {
      std::uint8_t byte = 0;
      const char* end = path.data() + at + 3;
      if (path[at] == '%' && std::from_chars(end - 2, end, byte, 16).ptr == end)
        path.replace(at, 3, 1, static_cast<char>(byte));
    }
    return path;
  }

  std::string name_;
  std::string_view bytes_;
};

/// `bytes` are those of the glTF or GLB file at `path`, which is in UTF-8. If this succeeds, Assimp has tried to read
/// them, and `importer` holds the scene or its error.
inline Status import_file(const std::string& path, std::string_view bytes,
                          std::span<const std::string_view> refused_extensions, Assimp::Importer& importer) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  const bool is_binary = bytes.starts_with("glTF");
  const Result<std::string_view> text = is_binary ? json_of_glb(bytes) : Result<std::string_view>{bytes};
  if (!text) return text.error();
  if (Status status = check_document(*text, refused_extensions); !status) return status;
  // Assimp tells the two kinds apart by the name alone.
  const std::string name = path + (is_binary ? ".glb" : ".gltf");
  importer.SetIOHandler(new Files{name, bytes});
  importer.ReadFile(name, 0);
  return {};
}

}  // namespace knell::gltf
