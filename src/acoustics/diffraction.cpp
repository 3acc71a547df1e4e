// The first arrival. Each way is snapped to its edges and passes a fit to the rigid wedge at its main bend, further
// bends by Deygout's method, and a Fresnel-zone term at each gap. Near floors and walls add their images by energy.
// The constants are fitted to wave simulations.

#include "acoustics/diffraction.hpp"

#include <algorithm>
#include <cmath>

namespace knell::acoustics {
namespace {

constexpr float snapping_reach = 0.3F;  // Metres.
/// Terms within so many metres along a way describe one obstacle.
constexpr float one_obstacle = 1;

constexpr float wavelength(std::size_t band) { return speed_of_sound / band_centres_hz[band]; }
constexpr float fresnel_number(float detour, std::size_t band) {
  return std::max(detour, 0.0F) * (2 / wavelength(band));
}

float detour_by(Vec3 from, Vec3 bend, Vec3 to) {
  return distance(from, bend) + distance(bend, to) - distance(from, to);
}

Vec3 best_point(const Edge& edge, Vec3 from, Vec3 to) {
  return edge.at(std::clamp(edge.best_place(from, to), 0.0F, edge.length));
}

/// Sound in sight of an edge loses by it only if a little more would hide it. Along a wall, a doorway hides nothing.
float shadowing(const Edge& edge, Vec3 listener, Vec3 source, float miss) {
  float depth = 0;
  for (std::size_t face = 0; face < 2; ++face) {
    const float first = dot(listener - edge.start, edge.faces[face]),
                second = dot(source - edge.start, edge.faces[face]);
    if (edge.is_wide[face]) depth = std::max(depth, std::min(std::max(first, second), -std::min(first, second)));
  }
  return smoothstep(1.5F * depth / (depth + miss + 1e-6F));
}

}  // namespace

float energy_round_bend(float detour, float radians, std::size_t band) {
  const float number = fresnel_number(detour, band);
  return std::min(squared(1 + 1.4F * std::min(radians, 1.0F)) / (4 + 10 * std::sqrt(number) + 39 * number), 1.0F);
}

void Diffraction::Taut::follow(const Way& way) {
  points.clear();
  for (const Way::Point& point : way.points) points.push_back({point.at});
  length = way.length();
  weight = 1;
}

/// Slides each bend along its edge, and drops those that the way does not wrap.
void Diffraction::Taut::tighten() {
  for (int pass = 0; pass < (points.size() > 3 ? 3 : 1); ++pass) {
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
      const Edge* edge = points[i].edge;
      if (edge == nullptr) continue;
      // The two edges of a jamb slide together, since neither gains much alone.
      const auto is_twin = [&](const Point& other) {
        return other.edge != nullptr && std::abs(dot(other.edge->along, edge->along)) > 0.999F;
      };
      std::size_t last = i;
      while (is_twin(points[last + 1])) ++last;
      std::array<float, Way::max_points> walked{};
      for (std::size_t k = i; k <= last + 1; ++k)
        walked[k] = walked[k - 1] + knell::length(cross(points[k].at - points[k - 1].at, edge->along));
      for (std::size_t k = i; k <= last; ++k) {
        const Edge& own = *points[k].edge;
        const Vec3 level = lerp(points[i - 1].at, points[last + 1].at, walked[k] / (walked[last + 1] + 1e-9F));
        points[k].at = own.at(std::clamp(dot(level - own.start, own.along), 0.0F, own.length));
      }
      i = last;
    }
  }
  for (std::size_t i = 1; i + 1 < points.size(); ++i) {
    if (points[i].edge != nullptr && !points[i].edge->hides(points[i - 1].at, points[i + 1].at)) points.erase(i--);
  }
  length = 0;
  for (std::size_t i = 1; i < points.size(); ++i) length += distance(points[i - 1].at, points[i].at);
}

/// A loose string may pass both edges of a jamb with one bend.
void Diffraction::wrap_missed_edges(Taut& taut) const {
  auto& points = taut.points;
  for (const Edge* edge : near_) {
    const auto is_near = [&](const Point& point) {
      return point.edge != nullptr && edge->may_be_within(0.45F, point.at);
    };
    if (std::ranges::none_of(points, is_near) || std::ranges::find(points, edge, &Point::edge) != points.end())
      continue;
    for (std::size_t i = 1; i < points.size(); ++i) {
      const auto is_beside = [&](const Point& end) {
        return is_near(end) && edge->distance_squared_to(end.at) < squared(0.45F) &&
               std::abs(dot(end.edge->along, edge->along)) > 0.99F;
      };
      const Vec3 from = points[i - 1].at, to = points[i].at;
      if (!(is_beside(points[i - 1]) || is_beside(points[i])) || !edge->hides(from, to)) continue;
      const Vec3 bend = best_point(*edge, from, to);
      if (detour_by(from, bend, to) < 0.45F &&
          dot(from - bend, to - bend) < 0.3F * distance(from, bend) * distance(to, bend)) {
        points.insert(i, {bend, edge});
        break;
      }
    }
  }
}

/// `taut` follows `way` already.
void Diffraction::snap(const Way& way, Taut& taut) const {
  if (!way.bends()) return;
  const float loose_length = taut.length;
  auto& points = taut.points;
  for (std::size_t i = 1; i + 1 < points.size(); ++i) {
    // Of the edges that it may be resting on, the one that holds it furthest out.
    const Vec3 bend = points[i].at, before = points[i - 1].at, after = points[i + 1].at;
    float best = -endless;
    for (const Edge* edge : near_) {
      if (!edge->may_be_within(snapping_reach, bend)) continue;
      const float apart = edge->distance_squared_to(bend);
      if (apart > squared(snapping_reach)) continue;
      const Vec3 on_edge = edge->at(std::clamp(dot(bend - edge->start, edge->along), 0.0F, edge->length));
      const float fit = (edge->hides(before, after) ? 1.0F : 0.0F) - apart;
      if (fit <= best) continue;
      best = fit;
      points[i] = {on_edge, edge};
    }
    if (points[i].edge != nullptr && points[i].edge == points[i - 1].edge) points.erase(i--);
  }
  wrap_missed_edges(taut);
  taut.tighten();
  if (taut.length > loose_length + 0.03F || points.size() == 2) taut.follow(way);
}

/// A crack that it bends through is plugged, so that the next search finds another way.
Slits::Passage Diffraction::narrowest_on(const Taut& taut) {
  Slits::Passage narrowest;
  for (const Edge* edge : near_) {
    for (const Gap& gap : edge->gaps) {
      const float height = gap.high - gap.low;
      for (std::size_t i = 1; std::min(gap.width, height) < doorway_width && i < taut.points.size(); ++i) {
        const Vec3 from = taut.points[i - 1].in_air(), to = taut.points[i].in_air();
        const std::optional<float> share = edge->crossing(gap, from, to);
        if (!share) continue;
        const Slits::Passage passage = height < gap.width ? Slits::Passage{height} : slits_.passage_at(*edge, gap);
        if (passage.metres < crack && taut.points.size() > 2) slits_.plug(*edge, from, to, *share);
        if (passage.metres < narrowest.metres) narrowest = passage;
      }
    }
  }
  return narrowest;
}

void Diffraction::add_other_way(Vec3 listener, const Edge& first, const Edge& last, Vec3 source, RayCaster& rays) {
  Taut& taut = ways_[way_count_];
  auto& points = taut.points;
  points.clear();
  points.push_back({listener});
  points.push_back({best_point(first, listener, source), &first});
  if (&last != &first) points.push_back({best_point(last, listener, source), &last});
  points.push_back({source});
  taut.tighten();
  if (points.size() == 2) return;
  float nearest = endless;
  for (const Taut& known : std::span{ways_}.first(way_count_)) {
    float furthest = 0;
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
      float apart = endless;
      for (std::size_t k = 1; k < known.points.size(); ++k)
        apart = std::min(apart, distance_to_segment_squared(points[i].at, known.points[k - 1].at, known.points[k].at));
      furthest = std::max(furthest, apart);
    }
    nearest = std::min(nearest, furthest);
  }
  taut.weight = smoothstep((std::sqrt(nearest) - 0.15F) / 0.4F);
  if (taut.weight == 0) return;
  const auto in_air = [](const Point& point) {
    if (point.edge == nullptr) return point.at;
    const Edge& edge = *point.edge;
    return edge.at(std::clamp(dot(point.at - edge.start, edge.along), 0.02F, edge.length - 0.02F)) + edge.out * 0.015F;
  };
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (!rays.sees(in_air(points[i - 1]), in_air(points[i]), i + 1 == points.size() ? short_of_the_sound : 0)) return;
  }
  taut.narrowest = narrowest_on(taut);
  if (taut.narrowest.metres >= crack) ++way_count_;
}

void Diffraction::find_other_ways(Vec3 listener, Vec3 source, RayCaster& rays) {
  struct Offer {
    const Edge* edge = nullptr;
    float length = 0;
    Vec3 point{};
    bool faces_listener = false, faces_source = false;
  };
  const float longest = (way_count_ > 0 ? ways_[0].length : distance(listener, source) + 8) + first_arrival_window;
  FixedList<Offer, 48> offers;
  for (const Edge* edge : near_) {
    if (!edge->hides(listener, source)) continue;
    const Vec3 point = best_point(*edge, listener, source);
    const float length = distance(listener, point) + distance(point, source);
    const auto faces = [&](Vec3 end) {
      return std::max(dot(end - point, edge->faces[0]), dot(end - point, edge->faces[1])) > 0;
    };
    if (length < longest) offers.push_back({edge, length, point, faces(listener), faces(source)});
  }
  offers.sort_by([](const Offer& offer) { return offer.length; });
  const int rays_to_leave = rays.left() - 24;
  for (const Offer& offer : offers) {
    if (way_count_ == ways_.size() || rays.left() < rays_to_leave) return;
    if (!offer.faces_listener) continue;
    // An edge that turns its back on the sound needs the other edge of its wall.
    const Offer* last = offer.faces_source ? &offer : nullptr;
    for (const Offer& other : offers) {
      const float apart = distance_squared(other.point, offer.point);
      if (!offer.faces_source && other.faces_source &&
          apart < (last != nullptr ? distance_squared(last->point, offer.point) : squared(8)))
        last = &other;
    }
    if (last != nullptr) add_other_way(listener, *offer.edge, *last->edge, source, rays);
  }
}

/// In a corridor the sound has images in the walls before the corner, which the listener's mirrors do not give, and
/// which are less deep in its shadow.
void Diffraction::refill_shadow(const Edge* edge, Bands& energy) const {
  if (edge == nullptr || !edge->is_in_corridor) return;
  for (std::size_t band = 0; band < band_count; ++band)
    energy[band] = std::min(energy[band] * (1 + 3.5F * surfaces_[edge->material].reflection[band]), 1.0F);
}

void Diffraction::add_bends(const Taut& taut, std::span<const float> places, Terms& terms) const {
  struct Span {
    std::size_t first = 0, last = 0, parent = 0;
    Vec3 parents_turn{};
  };
  const auto& points = taut.points;
  FixedList<Span, 2 * Way::max_points> spans;
  spans.push_back({0, points.size() - 1});
  for (std::size_t next = 0; next < spans.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows meanwhile.
    const Span span = spans[next];
    const Vec3 from = points[span.first].at, to = points[span.last].at;
    std::size_t main = 0;
    float detour = -endless;
    for (std::size_t i = span.first + 1; i < span.last; ++i) {
      const float own = detour_by(from, points[i].at, to);
      main = own > detour ? i : main;
      detour = std::max(detour, own);
    }
    const Vec3 in = normalized(points[main].at - from), out = normalized(to - points[main].at), turn = cross(in, out);
    Term term{places[main]};
    if (next == 0) {
      const float radians = std::acos(std::clamp(dot(in, out), -1.0F, 1.0F));
      for (std::size_t band = 0; band < band_count; ++band)
        term.energy[band] = energy_round_bend(detour, radians, band);
      refill_shadow(points[main].edge, term.energy);
    } else {
      const bool is_mild =
          std::abs(places[main] - places[span.parent]) < one_obstacle || dot(turn, span.parents_turn) > 0;
      for (std::size_t band = 0; band < band_count; ++band)
        term.energy[band] = 1 / (1 + (is_mild ? 5.0F : 40.0F) * fresnel_number(detour, band));
    }
    terms.push_back(term);
    if (main > span.first + 1) spans.push_back({span.first, main, main, turn});
    if (span.last > main + 1) spans.push_back({main, span.last, main, turn});
  }
}

const Edge* Diffraction::add_grazed_edge(Vec3 listener, Vec3 source, Terms& terms) const {
  const auto loss = [](float detour, std::size_t band) {
    const float number = fresnel_number(detour, band);
    return 0.5F * std::exp(-1.4F * std::sqrt(number) - 4 * number);
  };
  const Edge* grazed = nullptr;
  float most = 0.01F, its_detour = 0, its_share = 0, its_place = 0;
  for (const Edge* edge : near_) {
    const Vec3 point = best_point(*edge, listener, source);
    const float detour = detour_by(listener, point, source);
    // Right on the boundary, a line that rays find clear may just clip the edge.
    if (detour > 1 || (detour > 0.001F && edge->hides(listener, source))) continue;
    const float share =
        shadowing(*edge, listener, source, std::sqrt(distance_to_segment_squared(point, listener, source)));
    if (share * loss(detour, 1) <= most) continue;
    most = share * loss(detour, 1);
    grazed = edge;
    its_detour = detour;
    its_share = share;
    its_place = distance(listener, point);
  }
  if (grazed == nullptr) return nullptr;
  Term term{its_place};
  for (std::size_t band = 0; band < band_count; ++band)
    term.energy[band] = squared(1 - its_share * loss(its_detour, band));
  refill_shadow(grazed, term.energy);
  terms.push_back(term);
  return grazed;
}

void Diffraction::add_gaps(const Taut& taut, std::span<const float> places, Terms& terms, AirArrival& figures) const {
  bool has_two_portals = false;
  for (std::size_t i = 1; i < taut.points.size(); ++i) {
    const Vec3 from = taut.points[i - 1].in_air(), to = taut.points[i].in_air();
    for (const Edge* edge : near_) {
      if (distance_to_segment_squared(edge->middle, from, to) > squared(edge->radius + 0.05F)) continue;
      for (const Gap& gap : edge->gaps) {
        const std::optional<float> share = edge->crossing(gap, from, to);
        if (!share) continue;
        Term term{std::lerp(places[i - 1], places[i], *share), {}, true};
        // The first Fresnel zone's radius is the root of the wavelength times this.
        const float zone = std::max(term.place * (taut.length - term.place) / taut.length, 1e-3F);
        for (std::size_t band = 0; band < band_count; ++band) {
          const auto passed = [&](float size) {
            return std::min(size * (size / wavelength(band) + 1 / (2 * half_turn)) / zone, 1.0F);
          };
          term.energy[band] = passed(gap.width) * passed(gap.high - gap.low);
        }
        if (gap.is_opening) {
          const Portal portal{lerp(from, to, *share), cross(edge->along, gap.across), gap.width * (gap.high - gap.low)};
          has_two_portals = has_two_portals ||
                            (figures.portal.area > 0 && distance_squared(portal.at, figures.portal.at) > squared(1.5F));
          if (figures.portal.area == 0 || portal.area < figures.portal.area) figures.portal = portal;
        }
        if (term.energy[0] < 1) terms.push_back(term);
      }
    }
  }
  if (has_two_portals) figures.portal = {};
}

/// Each obstacle passes the lesser of its bends' product and its smallest gap.
Bands Diffraction::passed_by(const Taut& taut, AirArrival& figures) const {
  std::array<float, Way::max_points> places{};
  for (std::size_t i = 1; i < taut.points.size(); ++i)
    places[i] = places[i - 1] + distance(taut.points[i - 1].at, taut.points[i].at);
  Terms terms;
  if (taut.points.size() > 2) {
    add_bends(taut, places, terms);
  } else {
    figures.grazed = add_grazed_edge(taut.points[0].at, taut.points[1].at, terms);
  }
  add_gaps(taut, places, terms, figures);
  terms.sort_by([](const Term& term) { return term.place; });

  Bands passed = all_bands(1);
  for (std::size_t first = 0, end = 0; first < terms.size(); first = end) {
    Bands bends = all_bands(1), gap = all_bands(1);
    for (; end < terms.size() && (end == first || terms[end].place - terms[end - 1].place < one_obstacle); ++end) {
      for (std::size_t band = 0; band < band_count; ++band) {
        if (terms[end].is_gap) {
          gap[band] = std::min(gap[band], terms[end].energy[band]);
        } else {
          bends[band] *= terms[end].energy[band];
        }
      }
    }
    for (std::size_t band = 0; band < band_count; ++band) passed[band] *= std::min(bends[band], gap[band]);
  }
  return passed;
}

Bands Diffraction::mirror_gain(const Taut& taut, float excess, std::span<const Mirror> mirrors) const {
  struct Image {
    const Mirror* mirror = nullptr;
    float added = 0, seen = 0;  ///< Metres more than the way itself, and how surely the surface is where it reflects.
  };
  const auto& points = taut.points;
  const Vec3 listener = points[0].at, target = points[1].at, source = points.back().at;
  const Vec3 heading = normalized(flattened(target - listener));
  const auto weight_of = [&](float added) {
    return share_in_first_arrival(excess + added) * squared(taut.length / (taut.length + added));
  };
  const auto image_in = [&](const Mirror& mirror, Vec3 end, float span, float share) {
    const float near = mirror.height_of(listener), far = mirror.height_of(end);
    if (near <= 0 || far <= 0 || share == 0) return Image{};
    const float added = std::sqrt(squared(span) + 4 * near * far) - span, reach = span * near / (near + far);
    if (added > first_arrival_window) return Image{};
    const Vec3 over = lerp(listener, target, std::min(reach / (distance(listener, target) + 1e-6F), 1.0F));
    const Vec3 spot = over - mirror.normal * mirror.height_of(over);
    // Rays meet a surface more sparsely further off. A post's side, a rock's facet or a window's sill is no mirror.
    const float missed_by = distance(spot, mirror.seen.nearest_to(spot)) / (0.3F + 0.3F * reach);
    return Image{&mirror, added, share * (1 - smoothstep(missed_by)) * smoothstep(mirror.span_along(heading) - 0.35F)};
  };
  const float just_hidden = 1 / (1 + (taut.length - distance(listener, source)) / 0.12F);
  FixedList<Image, 8> images;
  for (const Mirror& mirror : mirrors) {
    if (mirror.height_of(listener) <= 0 || std::max(mirror.height_of(source), mirror.height_of(target)) <= 0) continue;
    // A floor is square to every upright edge, so the whole way has an image in it. Otherwise only the first leg has,
    // once the way is deep in shadow. The wall that it bends round is in the bend's own term.
    const auto is_square = [&](const Point& bend) {
      if (bend.edge != nullptr) return std::abs(dot(bend.edge->along, mirror.normal)) > 0.95F;
      return std::abs(mirror.normal.y) > 0.9F &&
             mirror.height_of(bend.at) < std::max(mirror.height_of(listener), mirror.height_of(source)) + 0.2F;
    };
    const bool is_whole = std::all_of(points.begin() + 1, points.end() - 1, is_square);
    Image image = image_in(mirror, source, taut.length, is_whole ? 1 : just_hidden);
    if (points.size() > 2 && (!is_whole || image.seen == 0)) {
      const Image of_leg =
          image_in(mirror, target, distance(listener, target), smoothstep(mirror.height_of(target) / 0.4F - 0.5F));
      if (of_leg.seen * weight_of(of_leg.added) > image.seen * weight_of(image.added)) image = of_leg;
    }
    if (image.seen > 0) images.push_back(image);
  }

  Bands gain = all_bands(share_in_first_arrival(excess));
  for (std::size_t i = 0; i < images.size(); ++i) {
    const Image& image = images[i];
    // Two walls that face each other have images of images, which fill a corridor.
    float weight = weight_of(image.added);
    for (const Image& other : std::span{images}.first(i)) {
      if (dot(image.mirror->normal, other.mirror->normal) > -0.9F) continue;
      const float unblocked = std::abs(image.mirror->normal.y) > 0.5F ? just_hidden : 1;
      weight += 2 * unblocked * weight_of(2 * (image.added + other.added)) * other.seen *
                surfaces_[other.mirror->material].reflection[band_1khz];
    }
    const Bands& reflection = surfaces_[image.mirror->material].reflection;
    for (std::size_t band = 0; band < band_count; ++band) gain[band] += image.seen * weight * reflection[band];
  }
  return gain;
}

AirArrival Diffraction::arrival(Vec3 listener, Vec3 source, const Way& way, const DistanceCurve& curve,
                                std::span<const Mirror> mirrors, RayCaster* rays) {
  Box box{listener, listener};
  box.take_in(source);
  for (const Way::Point& point : way.points) box.take_in(point.at);
  edges_.list_within(box.grown(rays != nullptr ? 3.5F : way.bends() ? 0.45F : 1), near_);
  way_count_ = 0;
  if (way) {
    // Snapped to its edges, it may slide into a crack, or past a slit.
    ways_[0].follow(way);
    ways_[0].narrowest = narrowest_on(ways_[0]);
    if (!way.bends() || ways_[0].narrowest.metres >= crack) snap(way, ways_[way_count_++]);
  }
  if (rays != nullptr) find_other_ways(listener, source, *rays);
  if (way_count_ == 0) return {};

  const std::span ways = std::span{ways_}.first(way_count_);
  const Taut& shortest = *std::ranges::min_element(ways, {}, &Taut::length);
  AirArrival found{.length = shortest.length, .narrowest = shortest.narrowest};
  const float in_the_open = curve.gain(distance(listener, source)) + 1e-12F;
  Bands bare{};
  Vec3 heading{};
  float heading_weight = 0;
  for (const Taut& taut : ways) {
    const float excess = taut.length - shortest.length;
    const float by_distance = taut.weight * squared(curve.gain(taut.length) / in_the_open);
    AirArrival unwanted;
    const Bands passed = passed_by(taut, &taut == &shortest ? found : unwanted),
                mirrored = mirror_gain(taut, excess, mirrors);
    if (&taut == &shortest) found.mirror_gain = mirrored[band_1khz];
    for (std::size_t band = 0; band < band_count; ++band) {
      bare[band] += by_distance * passed[band] * share_in_first_arrival(excess);
      found.energy[band] += by_distance * passed[band] * mirrored[band];
    }
    // The ear goes by what comes first.
    const float weight = taut.weight * (passed[2] + passed[band_1khz] + 1e-12F) * std::exp(-excess / 0.25F);
    heading += normalized(taut.points[1].at - listener) * weight;
    heading_weight += weight;
  }
  // All the ways round an obstacle carry no more than the line that it blocks.
  for (std::size_t band = 0; band < band_count; ++band) found.energy[band] /= std::max(bare[band], 1.0F);
  found.bend = listener + normalized(heading) * distance(listener, shortest.points[1].at);
  found.spread = std::clamp(1 - length(heading) / heading_weight, 0.0F, 1.0F);
  return found;
}

}  // namespace knell::acoustics
