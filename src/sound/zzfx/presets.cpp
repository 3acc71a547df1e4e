#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "knell/internal/text.hpp"
#include "knell/random.hpp"
#include "knell/zzfx.hpp"
#include "sound/zzfx/numbers.hpp"

namespace knell {
namespace {

/// Draws that do not suit are thrown away. Only locks can make this many in a row fail.
constexpr int most_zzfx_draws = 64;
constexpr double zzfx_slide_unit = 500;  // Hertz a second.

class ZzfxDice {
 public:
  explicit ZzfxDice(std::uint64_t seed) : random_(seed) {}

  double even(double low, double high) { return low + (high - low) * random_.uniform(); }
  /// Even in octaves.
  double ratio(double low, double high) { return low * std::pow(high / low, even(0, 1)); }
  double signed_ratio(double low, double high) { return random_.chance(0.5F) ? ratio(low, high) : -ratio(low, high); }
  bool chance(float probability) { return random_.chance(probability); }
  template <class T>
  double one_of(std::initializer_list<T> choices) {
    return static_cast<double>(choices.begin()[random_.below(static_cast<std::uint32_t>(choices.size()))]);
  }

 private:
  Random random_;
};

/// The slide that ends the sound at `ratio` times its first pitch.
double slide_to(const ZzfxParams& params, double ratio) {
  return params.frequency * (ratio - 1) / zzfx_seconds(params) / zzfx_slide_unit;
}

void draw_tone(ZzfxParams& params, ZzfxDice& dice, std::initializer_list<ZzfxShape> shapes) {
  params.shape = dice.one_of(shapes);
  params.shape_curve = zzfx_shape(params.shape) == ZzfxShape::square ? dice.even(0.7, 1) : dice.ratio(0.6, 1.8);
}

/// Two bright notes, the second higher by a consonant interval.
ZzfxParams draw_pickup(ZzfxDice& dice) {
  ZzfxParams params{.frequency = dice.ratio(700, 1500), .release = dice.even(0.12, 0.28)};
  draw_tone(params, dice, {ZzfxShape::sine, ZzfxShape::triangle, ZzfxShape::square});
  params.pitch_jump = params.frequency * (dice.one_of({5.0 / 4, 4.0 / 3, 3.0 / 2, 2.0}) - 1);
  params.pitch_jump_time = dice.even(0.05, 0.09);
  params.sustain = params.pitch_jump_time + dice.even(0.01, 0.05);
  return params;
}

ZzfxParams draw_laser(ZzfxDice& dice) {
  ZzfxParams params{
      .frequency = dice.ratio(900, 2600), .sustain = dice.even(0.03, 0.1), .release = dice.even(0.08, 0.2)};
  draw_tone(params, dice, {ZzfxShape::triangle, ZzfxShape::saw, ZzfxShape::square});
  // A parabola that falls steeply at first and levels out at the end.
  const double steady_slide = slide_to(params, dice.even(0.08, 0.2));
  params.slide = 2 * steady_slide;
  params.delta_slide = -params.slide / zzfx_seconds(params);
  if (dice.chance(0.3F)) params.delay = dice.even(0.01, 0.03);
  return params;
}

/// It has no echo, which would pass through the filter again and again and ring at its corner.
ZzfxParams draw_explosion(ZzfxDice& dice) {
  ZzfxParams params{.frequency = dice.ratio(90, 240),
                    .sustain = dice.even(0.05, 0.2),
                    .release = dice.even(0.6, 1.4),
                    .shape = static_cast<double>(ZzfxShape::noise),
                    .shape_curve = dice.ratio(0.6, 2.5),
                    .bit_crush = dice.one_of({0.08, 0.1, 0.12, 0.16}),
                    .sustain_volume = dice.even(0.35, 0.6),
                    .decay = dice.even(0.1, 0.25)};
  // The filter runs once for each held level, so its corner is lower by the length of the hold.
  params.filter = -dice.ratio(140, 420) * params.bit_crush * 100 / 2;
  return params;
}

ZzfxParams draw_hit(ZzfxDice& dice) {
  ZzfxParams params{.frequency = dice.ratio(160, 420),
                    .release = dice.even(0.06, 0.16),
                    .noise = dice.even(4, 10),
                    .bit_crush = dice.one_of({0.0, 0.04, 0.08, 0.12}),
                    .sustain_volume = dice.even(0.25, 0.45),
                    .decay = dice.even(0.02, 0.05)};
  draw_tone(params, dice, {ZzfxShape::saw, ZzfxShape::tan, ZzfxShape::square});
  params.slide = slide_to(params, dice.even(0.2, 0.5));
  return params;
}

ZzfxParams draw_jump(ZzfxDice& dice) {
  ZzfxParams params{.frequency = dice.ratio(180, 420),
                    .attack = 0.01,
                    .sustain = dice.even(0.05, 0.12),
                    .release = dice.even(0.1, 0.2)};
  draw_tone(params, dice, {ZzfxShape::sine, ZzfxShape::triangle, ZzfxShape::square});
  params.slide = slide_to(params, dice.even(2, 3.2));
  return params;
}

ZzfxParams draw_blip(ZzfxDice& dice) {
  ZzfxParams params{.frequency = dice.ratio(400, 1600),
                    .attack = 0.002,
                    .sustain = dice.even(0.015, 0.04),
                    .release = dice.even(0.015, 0.045)};
  draw_tone(params, dice, {ZzfxShape::sine, ZzfxShape::triangle, ZzfxShape::saw, ZzfxShape::square});
  return params;
}

/// A staircase: each repeat adds the jump once more.
ZzfxParams draw_powerup(ZzfxDice& dice) {
  ZzfxParams params{.frequency = dice.ratio(240, 520),
                    .attack = 0.01,
                    .sustain = dice.even(0.25, 0.45),
                    .release = dice.even(0.2, 0.4),
                    .repeat_time = dice.even(0.06, 0.11)};
  draw_tone(params, dice, {ZzfxShape::triangle, ZzfxShape::saw, ZzfxShape::square});
  params.pitch_jump = params.frequency / dice.one_of({2, 3, 4});
  params.pitch_jump_time = params.repeat_time;
  if (dice.chance(0.5F)) params.tremolo = dice.even(0.1, 0.3);
  return params;
}

/// Most effects are off in any one sound, since all of them at once give only noise.
ZzfxParams draw_anything(ZzfxDice& dice) {
  ZzfxParams params{.randomness = dice.one_of({0.0, 0.02, 0.05, 0.1}),
                    .frequency = dice.ratio(60, 3000),
                    .attack = dice.chance(0.5F) ? dice.ratio(0.005, 0.3) : 0,
                    .sustain = dice.ratio(0.01, 0.4),
                    .release = dice.ratio(0.04, 0.8),
                    .shape = dice.one_of({0, 1, 2, 3, 4, 5})};
  params.shape_curve = zzfx_shape(params.shape) == ZzfxShape::square ? dice.even(0.4, 1) : dice.ratio(0.3, 4);
  if (dice.chance(0.5F)) params.slide = dice.signed_ratio(0.2, 20);
  if (dice.chance(0.3F)) params.delta_slide = dice.signed_ratio(0.5, 50);
  if (dice.chance(0.35F)) {
    params.pitch_jump = dice.signed_ratio(40, 800);
    params.pitch_jump_time = dice.ratio(0.02, 0.2);
  }
  if (dice.chance(0.4F)) {
    params.repeat_time = dice.ratio(0.02, 0.3);
    if (dice.chance(0.5F)) params.tremolo = dice.even(0.1, 0.5);
  }
  if (dice.chance(0.25F)) params.noise = dice.ratio(0.2, 6);
  if (dice.chance(0.2F)) params.modulation = dice.ratio(2, 200);
  if (dice.chance(0.25F)) params.bit_crush = dice.ratio(0.03, 0.5);
  if (dice.chance(0.25F)) params.delay = dice.ratio(0.02, 0.3);
  if (dice.chance(0.5F)) {
    params.sustain_volume = dice.even(0.3, 0.9);
    params.decay = dice.ratio(0.02, 0.25);
  }
  if (dice.chance(0.25F)) params.filter = dice.chance(0.6F) ? -dice.ratio(300, 3000) : dice.ratio(80, 1000);
  return params;
}

/// 0 if the sound cannot be made.
double zzfx_peak(const ZzfxParams& params) {
  const Result<Samples> samples = synthesize_zzfx(params);
  float peak = 0;
  if (samples)
    for (const float sample : samples->interleaved) peak = std::max(peak, std::abs(sample));
  return peak;
}

bool is_usable_peak(double peak) { return peak >= 0.05 && peak <= 1; }

/// Draws until a sound suits, and sets its volume so that it peaks near `level`.
ZzfxParams draw_usable(ZzfxParams (*draw)(ZzfxDice&), std::uint64_t seed, double level, const ZzfxParams& current,
                       ZzfxLocks locks) {
  ZzfxDice dice{seed};
  for (int attempt = 0; attempt < most_zzfx_draws; ++attempt) {
    ZzfxParams params = draw(dice);
    for (std::size_t index = 0; index < zzfx_parameter_count; ++index) {
      const auto member = zzfx_parameters()[index].member;
      params.*member = locks[index] ? current.*member : round_to_digits(params.*member, 3);
    }
    const double peak = zzfx_peak(params);
    if (!locks[0] && peak > 0)
      params.volume = round_to_digits(std::min(level / peak, zzfx_parameters()[0].slider_max), 2);
    if (is_usable_peak(locks[0] ? peak : peak * params.volume)) return params;
    if (attempt == most_zzfx_draws - 1 && zzfx_seconds(params) <= zzfx_longest_seconds) return params;
  }
  return current;
}

ZzfxParams nudged(ZzfxParams params, ZzfxDice& dice, ZzfxLocks locks) {
  for (std::size_t index = 0; index < zzfx_parameter_count; ++index) {
    const ZzfxParameter& parameter = zzfx_parameters()[index];
    double& value = params.*parameter.member;
    if (locks[index] || parameter.scale == SliderScale::choice || value == parameter.default_value()) continue;
    value = round_to_digits(value * dice.even(0.906, 1.094), 3);  // Rounding adds up to 0.5 %.
  }
  return params;
}

}  // namespace

std::optional<ZzfxPreset> find_zzfx_preset(std::string_view name) {
  const auto found =
      std::ranges::find_if(zzfx_preset_names, [&](std::string_view each) { return equal_ignoring_case(each, name); });
  if (found == zzfx_preset_names.end()) return std::nullopt;
  return static_cast<ZzfxPreset>(found - zzfx_preset_names.begin());
}

ZzfxParams zzfx_preset(ZzfxPreset preset, std::uint64_t seed) {
  struct Recipe {
    ZzfxParams (*draw)(ZzfxDice&);
    double peak;
  };
  constexpr std::array<Recipe, zzfx_preset_names.size()> recipes{{{draw_pickup, 0.3},
                                                                  {draw_laser, 0.3},
                                                                  {draw_explosion, 0.75},
                                                                  {draw_hit, 0.5},
                                                                  {draw_jump, 0.3},
                                                                  {draw_blip, 0.3},
                                                                  {draw_powerup, 0.3}}};
  const Recipe& recipe = recipes.at(static_cast<std::size_t>(preset));
  return draw_usable(recipe.draw, seed, recipe.peak, {}, {});
}

ZzfxParams randomize_zzfx(std::uint64_t seed, const ZzfxParams& current, ZzfxLocks locks) {
  return draw_usable(draw_anything, seed, 0.35, current, locks);
}

ZzfxParams mutate_zzfx(const ZzfxParams& params, std::uint64_t seed, ZzfxLocks locks) {
  ZzfxDice dice{seed};
  const double peak_before = zzfx_peak(params);
  for (int attempt = 0; attempt < most_zzfx_draws; ++attempt) {
    const ZzfxParams moved = nudged(params, dice, locks);
    // A sound that was too quiet or too loud already may stay so, but one that played must still play.
    const double peak = zzfx_peak(moved);
    if (is_usable_peak(peak_before) ? is_usable_peak(peak) : peak > 0 || peak_before == 0) return moved;
  }
  return params;
}

}  // namespace knell
