// Wavefront OBJ: only its vertices, faces and material names.
#include <algorithm>
#include <charconv>
#include <cstdint>

#include "knell/internal/text.hpp"
#include "level.hpp"

namespace knell::importing {
namespace {

/// The time to cut a face into triangles grows faster than this does.
constexpr std::size_t most_corners_a_face = 4096;

/// Ear clipping, which gives a convex face a fan from its first corner. It uses up `ring`.
void triangulate(std::vector<Vec3>& ring, Material material, std::vector<MeshTriangle>& triangles) {
  Vec3 normal{};
  for (std::size_t i = 2; i < ring.size(); ++i) normal += cross(ring[i - 1] - ring[0], ring[i] - ring[0]);
  const auto turn = [&](Vec3 a, Vec3 b, Vec3 c) { return dot(cross(b - a, c - a), normal); };
  // A face that crosses itself may run out of ears, and then the rest is a fan.
  for (std::size_t at = 1, failures = 0; ring.size() > 2; at %= ring.size()) {
    const Vec3 a = ring[(at + ring.size() - 1) % ring.size()], b = ring[at], c = ring[(at + 1) % ring.size()];
    const auto is_within = [&](Vec3 p) {
      return turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && p != a && p != b && p != c;
    };
    const bool is_last_resort = ring.size() == 3 || failures >= ring.size();
    if (is_last_resort || (turn(a, b, c) >= 0 && std::ranges::none_of(ring, is_within))) {
      triangles.push_back({{a, b, c}, material});
      ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(at));
      if (!is_last_resort) failures = 0;
    } else {
      ++at;
      ++failures;
    }
  }
}

class ObjReader {
 public:
  ObjReader(std::string_view text, const MaterialOf& material_of) : text_(text) {
    std::optional<Material> material = material_of("");
    for (; at_ < text_.size(); rest_of_line(), ++at_) {
      const std::string_view keyword = next_word();
      if (keyword.find("\xC2\xA0") != std::string_view::npos) refuse_line(text_, at_, "it has a no-break space");
      if (equal_ignoring_case(keyword, "v")) take_vertex();
      if (equal_ignoring_case(keyword, "f") && material) take_face(*material);
      if (equal_ignoring_case(keyword, "usemtl")) material = material_of(without_blanks(rest_of_line()));
    }
  }

  /// Only now, since a face may come before its vertices.
  std::vector<MeshTriangle> triangles() const {
    if (highest_index_ > std::ssize(vertices_)) {
      refuse_line(text_, highest_at_, "a face has no vertex " + in_quotes(std::to_string(highest_index_)));
    }
    std::vector<MeshTriangle> triangles;
    check_triangle_count(corners_.size() - 2 * faces_.size());
    triangles.reserve(corners_.size() - 2 * faces_.size());
    std::vector<Vec3> ring;
    auto corner = corners_.begin();
    for (const Face& face : faces_) {
      for (ring.clear(); ring.size() < face.corners;) ring.push_back(vertices_[*corner++]);
      triangulate(ring, face.material, triangles);
    }
    return triangles;
  }

 private:
  struct Face {
    std::uint16_t corners;
    Material material;
  };

  static bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }

  template <class IsEnd>
  std::string_view take_until(IsEnd is_end) {
    const std::size_t start = at_;
    while (at_ < text_.size() && !is_end(text_[at_])) ++at_;
    return text_.substr(start, at_ - start);
  }
  std::string_view rest_of_line() { return take_until(is_line_end); }
  /// Empty at the statement's end. A backslash carries the statement on to the next line.
  std::string_view next_word() {
    take_until([](char c) { return c != ' ' && c != '\t'; });
    while (at_ + 1 < text_.size() && text_[at_] == '\\' && is_line_end(text_[at_ + 1])) {
      at_ += text_.substr(at_, 3) == "\\\r\n" ? 3 : 2;
      take_until([](char c) { return c != ' ' && c != '\t'; });
    }
    return take_until([](char c) { return c == ' ' || c == '\t' || c == '#' || c == '\\' || is_line_end(c); });
  }

  void take_vertex() {
    Vec3& vertex = vertices_.emplace_back();
    for (float* axis : {&vertex.x, &vertex.y, &vertex.z}) {
      const std::optional number = number_in<float>(next_word());
      if (!number) refuse_line(text_, at_, "a vertex needs three finite numbers");
      *axis = *number;
    }
  }

  void take_face(Material material) {
    std::uint16_t count = 0;
    for (std::string_view word = next_word(); !word.empty(); word = next_word(), ++count) {
      std::int32_t index = 0;
      std::from_chars(word.data() + (word[0] == '+' ? 1 : 0), word.data() + word.size(), index);
      if (index < 0) index += static_cast<std::int32_t>(vertices_.size()) + 1;
      if (index <= 0) refuse_line(text_, at_, "a face has no vertex " + in_quotes(word));
      if (count == most_corners_a_face) refuse_line(text_, at_, "a face has over 4096 corners");
      if (index > highest_index_) highest_at_ = at_;
      highest_index_ = std::max(highest_index_, index);
      corners_.push_back(index - 1);
    }
    if (count >= 3) return faces_.push_back({count, material});
    if (at_ == text_.size()) refuse_line(text_, at_, "the file is cut short");
    corners_.resize(corners_.size() - count);  // Some tools save a loose edge as a face.
  }

  std::string_view text_;
  std::size_t at_ = 0, highest_at_ = 0;
  std::int32_t highest_index_ = 0;
  std::vector<Vec3> vertices_;
  std::vector<std::int32_t> corners_;
  std::vector<Face> faces_;
};

}  // namespace

std::vector<MeshTriangle> obj_triangles(std::string_view text, const MaterialOf& material_of) {
  return ObjReader{text, material_of}.triangles();
}

}  // namespace knell::importing
