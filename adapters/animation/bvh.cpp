// Biovision BVH: a tree of joints with their channels, then every channel's number for each frame.
#include <algorithm>
#include <numbers>

#include "clip.hpp"
#include "knell/internal/text.hpp"

namespace knell::animation {
namespace {

constexpr std::size_t most_bvh_joints = 1000;
constexpr std::array<std::string_view, 6> channel_names{"Xposition", "Yposition", "Zposition",
                                                        "Xrotation", "Yrotation", "Zrotation"};

class BvhReader {
 public:
  explicit BvhReader(std::string_view text) : text_(text) {}

  SkeletonClip read() && {
    expect("HIERARCHY");
    read_hierarchy();
    expect("Frames");
    const double frames = next_number();
    if (frames < 1) fail("\"Frames:\" needs a count above 0");
    expect("Frame");
    expect("Time");
    const double frame_seconds = next_number();
    if (frame_seconds <= 0) fail("the frame time is not above 0");
    if (frames > static_cast<double>(text_.size())) fail("the file is too short for the frames that it claims");
    for (int frame = 0; frame < frames; ++frame) {
      clip_.seconds = frame * frame_seconds;
      for (std::size_t joint = 0; joint < channels_.size(); ++joint) read_key(clip_.joints[joint], channels_[joint]);
    }
    return std::move(clip_);
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { importing::refuse_line(text_, at_, cause); }

  std::string_view next_word() {
    const auto is_gap = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n' || c == ':'; };
    while (at_ < text_.size() && is_gap(text_[at_])) ++at_;
    if (at_ == text_.size()) fail("unexpected end of file");
    const std::size_t start = at_++;
    const auto is_brace = [](char c) { return c == '{' || c == '}'; };
    while (at_ < text_.size() && !is_gap(text_[at_]) && !is_brace(text_[at_]) && !is_brace(text_[start])) ++at_;
    return text_.substr(start, at_ - start);
  }
  void expect(std::string_view wanted) {
    if (const std::string_view word = next_word(); !equal_ignoring_case(word, wanted))
      fail("expected " + in_quotes(wanted) + ", not " + in_quotes(word));
  }
  double next_number() {
    const std::string_view word = next_word();
    const std::optional number = importing::number_in<double>(word);
    if (!number) fail("expected a number, not " + in_quotes(word));
    return *number;
  }

  void read_hierarchy() {
    for (int open = no_bone;;) {
      const std::string_view word = next_word();
      const auto is = [&](std::string_view keyword) { return equal_ignoring_case(word, keyword); };
      if (open == no_bone && is("MOTION")) return;
      if (open == no_bone ? is("ROOT") : is("JOINT") || is("End")) {
        if (channels_.size() == most_bvh_joints) fail("it has more than 1000 joints");
        const std::size_t start = std::exchange(at_, std::min(text_.find('{', at_), text_.size()));
        std::string name{without_blanks(text_.substr(start, at_ - start))};
        std::ranges::replace(name, ' ', '_');
        expect("{");
        clip_.joints.push_back({is("End") ? "EndSite_" + clip_.joints[open].name : name, open});
        open = static_cast<int>(channels_.size());
        channels_.emplace_back();
      } else if (open != no_bone && is("OFFSET")) {
        for (float& axis : clip_.joints[open].rest.translation) axis = static_cast<float>(next_number());
      } else if (open != no_bone && is("CHANNELS")) {
        for (const double count = next_number(); static_cast<double>(channels_[open].size()) < count;) {
          const std::string_view name = next_word();
          const auto found =
              std::ranges::find_if(channel_names, [&](auto each) { return equal_ignoring_case(each, name); });
          if (found == channel_names.end()) fail(in_quotes(name) + " is not a channel");
          channels_[open].push_back(found - channel_names.begin());
        }
      } else if (open != no_bone && is("}")) {
        open = clip_.joints[open].parent;
      } else {
        fail(in_quotes(word) + " does not belong here");
      }
    }
  }

  /// A position takes the place of the joint's offset. Rotations are in degrees, the outermost first.
  void read_key(Joint& joint, std::span<const std::ptrdiff_t> channels) {
    if (channels.empty()) return;
    Eigen::Vector4f place = joint.rest.translation.homogeneous();
    Eigen::Quaternionf turn{1, 0, 0, 0};
    for (const std::ptrdiff_t channel : channels) {
      const auto number = static_cast<float>(next_number());
      if (channel < 3) {
        place[channel] = number;
      } else {
        turn = turn * Eigen::AngleAxisf{number * std::numbers::pi_v<float> / 180, Eigen::Vector3f::Unit(channel - 3)};
      }
    }
    const auto add = [&](Keyframes& keys, const Eigen::Vector4f& value) {
      keys.times.push_back(static_cast<float>(clip_.seconds));
      keys.values.push_back(value);
    };
    if (std::ranges::min(channels) < 3) add(joint.translation, place);
    add(joint.rotation, turn.coeffs());
  }

  std::string_view text_;
  std::size_t at_ = 0;
  SkeletonClip clip_;
  std::vector<std::vector<std::ptrdiff_t>> channels_;  ///< For each joint, as places in `channel_names`.
};

}  // namespace

SkeletonClip read_bvh(std::string_view text) { return BvhReader{text}.read(); }

}  // namespace knell::animation
