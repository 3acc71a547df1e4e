#include "acoustics/frame.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "acoustics/vectors.hpp"

namespace knell::acoustics {
namespace {

using Four = std::array<double, 4>;
using Three = std::array<double, 3>;

Four product(const Four& a, const Four& b) {
  return {a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1], a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
          a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3], a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
}

Four conjugate(const Four& turn) { return {-turn[0], -turn[1], -turn[2], turn[3]}; }

Three turned(const Four& turn, const Three& point) {
  const Four result = product(product(turn, {point[0], point[1], point[2], 0}), conjugate(turn));
  return {result[0], result[1], result[2]};
}

Vec3 narrowed(const Three& v) { return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])}; }

/// None if the part has gone, or its pose is not a number.
std::optional<Frame> pose_of(PartId part, const Geometry& geometry, const Space& space) {
  const std::optional<PartPose> pose = part != 0 ? geometry.pose(part) : std::nullopt;
  if (!pose) return std::nullopt;
  const auto& [x, y, z, w] = pose->rotation;
  const bool is_sound = length(pose->position) < 1e12F && std::abs(x * x + y * y + z * z + w * w - 1) < 0.5F;
  return is_sound ? std::optional{Frame{*pose, space}} : std::nullopt;
}

}  // namespace

Frame::Frame(const Quaternion& turn, const Shift& shift) : turn_(turn), shift_(shift), origin_(narrowed(shift)) {
  const double size = std::sqrt(product(turn, conjugate(turn))[3]);
  for (double& part : turn_) part /= size;
  axes_ = {narrowed(turned(turn_, {1, 0, 0})), narrowed(turned(turn_, {0, 1, 0})), narrowed(turned(turn_, {0, 0, 1}))};
  is_identity_ = turn_ == Quaternion{0, 0, 0, 1} && shift_ == Shift{};
}

Frame::Frame(const PartPose& pose, const Space& space) {
  // A mirror reverses the sense of a turn.
  const Vec3 axis = space.direction_to_engine({pose.rotation[0], pose.rotation[1], pose.rotation[2]}) *
                    (space.left_handed ? -1.0F : 1.0F);
  const Vec3 place = space.to_engine(pose.position);
  *this = {Quaternion{axis.x, axis.y, axis.z, pose.rotation[3]}, Shift{place.x, place.y, place.z}};
}

Frame Frame::after(const Frame& first) const {
  const Shift moved = turned(turn_, first.shift_);
  return {product(turn_, first.turn_), Shift{moved[0] + shift_[0], moved[1] + shift_[1], moved[2] + shift_[2]}};
}

Frame Frame::inverse() const {
  return {conjugate(turn_), turned(conjugate(turn_), {-shift_[0], -shift_[1], -shift_[2]})};
}

bool Frame::agrees_with(const Frame& other, Vec3 place) const {
  const float rounding = 0.001F + 4e-7F * length(place);
  return distance(to_world(place), other.to_world(place)) < rounding && distance(axes_[0], other.axes_[0]) < 3e-4F &&
         distance(axes_[2], other.axes_[2]) < 3e-4F;
}

void Carrier::watch(std::span<const PartShare> parts, const Geometry& geometry, const Space& space) {
  const auto before = std::exchange(watched_, {});
  for (const PartShare& seen : parts) {
    const auto known = std::ranges::find(before, seen.part, [](const Watched& old) { return old.seen.part; });
    watched_.push_back(
        {seen, known != before.end() ? known->pose : pose_of(seen.part, geometry, space).value_or(Frame{})});
  }
}

Frame Carrier::motion(Vec3 listener, const Geometry& geometry, const Space& space) {
  const Vec3 before = std::exchange(listener_, listener);
  struct Party {
    Frame motion{};
    float votes = 0;
  };
  FixedList<Party, max_parts + 1> parties;
  parties.push_back({});
  for (Watched& watched : watched_) {
    const Frame pose = pose_of(watched.seen.part, geometry, space).value_or(watched.pose);
    const Frame moved = pose == watched.pose ? Frame{} : pose.after(watched.pose.inverse());
    watched.pose = pose;
    // However slowly a part moves, it must not be taken for still: the steps add up.
    const auto alike = std::ranges::find_if(parties, [&](const Party& party) {
      return party.motion.is_identity() == moved.is_identity() && party.motion.agrees_with(moved, before);
    });
    if (alike != parties.end()) {
      alike->votes += watched.seen.share;
    } else {
      parties.push_back({moved, watched.seen.share});
    }
  }
  // A motion that the listener shares counts for more, so that a train carries its riders and not the platform.
  const float walked = distance(before, listener);
  const auto weight = [&](const Party& party) {
    const float slip = distance(party.motion.to_world(before), listener);
    return party.votes * std::clamp((walked + 0.002F) / (slip + 0.002F), 0.1F, 3.0F);
  };
  return std::ranges::max_element(parties, {}, weight)->motion;
}

void Carrier::shift_origin(Vec3 offset) {
  listener_ += offset;
  for (Watched& watched : watched_) watched.pose = Frame{offset}.after(watched.pose);
}

}  // namespace knell::acoustics
