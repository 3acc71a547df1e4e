#include "import.hpp"

#include <assimp/config.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <span>
#include <string>
#include <string_view>

#include "../gltf/import_gltf.hpp"
#include "knell/files.hpp"
#include "knell/text.hpp"

namespace knell::animation {
namespace {

constexpr std::size_t largest_file_bytes = std::size_t{512} << 20U;
constexpr std::ptrdiff_t most_bvh_joints = 1000;  // Assimp's reader recurses, so this bounds its stack.
constexpr std::string_view white_space = " \t\r\n";
constexpr std::array<std::string_view, 2> packed_buffers{"EXT_meshopt_compression", "KHR_meshopt_compression"};

/// Spells the keywords as Assimp expects them, and joins the words of a name such as "Bip01 L Foot".
void tidy_bvh_line(std::span<char> line) {
  constexpr std::array<std::string_view, 17> keywords{"HIERARCHY", "ROOT",      "JOINT",     "OFFSET",    "CHANNELS",
                                                      "End",       "Site",      "MOTION",    "Frames:",   "Frame",
                                                      "Time:",     "Xposition", "Yposition", "Zposition", "Xrotation",
                                                      "Yrotation", "Zrotation"};
  const std::string_view text(line.data(), line.size());
  for (std::size_t start = text.find_first_not_of(white_space); start != std::string_view::npos;) {
    const std::string_view word = text.substr(start, text.find_first_of(white_space, start) - start);
    const auto keyword = std::ranges::find_if(keywords, [&](auto each) { return equal_ignoring_case(each, word); });
    if (keyword != keywords.end()) std::ranges::copy(*keyword, line.data() + start);
    start = text.find_first_not_of(white_space, start + word.size());
    if ((word != "ROOT" && word != "JOINT") || start == std::string_view::npos) continue;
    const std::string_view rest = text.substr(start, text.find('{', start) - start);
    std::ranges::replace(line.subspan(start, rest.find_last_not_of(white_space) + 1), ' ', '_');
    return;
  }
}

/// Tidies the lines before the motion's numbers, and returns the frame count that they state.
double tidy_bvh_header(std::string& text) {
  double frames = 0;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    tidy_bvh_line({text.data() + start, end - start});
    const std::string_view line(text.data() + start, end - start);
    if (line.find("Time:") != std::string_view::npos) break;
    if (line.find("Frames:") != std::string_view::npos) {
      unsigned long long count = 0;
      const std::size_t digits = std::min(line.find_first_of("-0123456789"), line.size());
      std::from_chars(line.data() + digits, line.data() + line.size(), count);
      frames = static_cast<double>(count);
    }
    start = end + 1;
  }
  return frames;
}

Status import_bvh(std::string text, Assimp::Importer& importer) {
  const double frames = tidy_bvh_header(text);
  if (std::ranges::count(text, '{') > most_bvh_joints) {
    return Error{"it has more than " + std::to_string(most_bvh_joints) + " joints"};
  }
  if (frames < 1) return Error{"it has no \"Frames:\" line with a count above 0"};
  if (frames > static_cast<double>(text.size())) return Error{"it is too short for the frames that it claims"};
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  importer.ReadFileFromMemory(text.data(), text.size(), 0, "bvh");
  return {};
}

/// Assimp calls a file in memory "$$$___magic___$$$.bvh", and follows that with the line's number.
std::string readable_import_error(std::string_view message) {
  constexpr std::string_view made_up_name = "$$$.bvh:";
  const std::size_t name = message.find(made_up_name);
  std::string text(name == std::string_view::npos ? message : message.substr(name + made_up_name.size()));
  std::ranges::replace_if(text, [](char letter) { return static_cast<unsigned char>(letter) < 32; }, ' ');
  return (name == std::string_view::npos ? "" : "line ") + text.substr(0, 300);
}

}  // namespace

Status import_animation(const std::filesystem::path& file, Assimp::Importer& importer) {
  Result<std::string> bytes = read_file(file, largest_file_bytes);
  if (!bytes) return bytes.error();
  if (bytes->starts_with("\xEF\xBB\xBF")) bytes->erase(0, 3);
  const std::string_view start =
      std::string_view(*bytes).substr(std::min(bytes->find_first_not_of(white_space), bytes->size()));
  if (equal_ignoring_case(start.substr(0, 9), "HIERARCHY")) {
    if (Status status = import_bvh(std::move(*bytes), importer); !status) return status;
  } else if (start.starts_with("glTF") || start.starts_with('{')) {
    if (Status status = gltf::import_file(to_utf8(file), *bytes, packed_buffers, importer); !status) return status;
  } else {
    return Error{"it is neither glTF nor BVH (which starts with HIERARCHY, in UTF-8)"};
  }
  if (importer.GetScene() == nullptr) return Error{readable_import_error(importer.GetErrorString())};
  return {};
}

}  // namespace knell::animation
