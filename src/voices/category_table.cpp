#include "voices/category_table.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "knell/mix_table.hpp"
#include "knell/voice.hpp"
#include "mixer/bus_chain.hpp"

namespace knell {
namespace {

/// Reads the numbers of a bus's settings for the next update.
struct MixReader {
  const ParameterTable& parameters;
  const UpdateTime& time;
  CategoryTable::Supplied supplied;
  /// If given, it also reads the changes that are about to start, and notes here when that is.
  TimedGlide* timed = nullptr;

  float parameter(const Parameter& name) const {
    if (const ParameterTable::Entry* entry = parameters.find(name)) {
      const TimedGlide glide = entry->glide(time.now, time);
      if (timed == nullptr || !glide) return entry->fade_at(time.now).at(time.next);
      *timed = glide;
      return entry->at(glide.end);
    }
    if (name == Parameter::speed) return supplied.speed;
    return name == Parameter::indoors ? supplied.indoors : 0;
  }

  template <class Part>
  float operator()(const Part& part, MixNumber Part::* member) const {
    const auto& row = *std::ranges::find(mix_settings<Part>, member, &MixSetting<Part>::number);
    const MixNumber& number = part.*member;
    float value = number.value;
    for (const Curve& curve : number.curves) {
      const float read = curve.at(parameter(curve.parameter), row.kind);
      value = &curve == number.curves.data() ? read : combine(row.kind, value, read);
    }
    return std::clamp(value, static_cast<float>(row.setting.low), static_cast<float>(row.setting.high));
  }
};

dsp::TwoPoleShape shape_of_band(const EqBand& band, const MixReader& read, int rate) {
  using Shape = dsp::TwoPoleShape;
  const auto make = band.shape == EqShape::bell        ? Shape::bell
                    : band.shape == EqShape::low_shelf ? Shape::low_shelf
                                                       : Shape::high_shelf;
  return make(std::min(read(band, &EqBand::hz) / static_cast<float>(rate), 0.45F), read(band, &EqBand::gain_db),
              read(band, &EqBand::q));
}

}  // namespace

CategoryTable::CategoryTable(int rate, const ParameterTable& parameters) : rate_(rate), parameters_(parameters) {
  categories_.reserve(max_categories);
  duckings_.reserve(max_duckings);
  categories_.push_back({Category::master});
  for (const Category name : built_in_categories) categories_.push_back({name});
}

std::optional<std::uint8_t> CategoryTable::find(Category name) const {
  const auto found = std::ranges::find(categories_, name, &CategoryState::name);
  if (found == categories_.end()) return std::nullopt;
  return static_cast<std::uint8_t>(found - categories_.begin());
}

std::optional<std::uint8_t> CategoryTable::find_or_add(Category name) {
  if (const auto bus = find(name); bus || categories_.size() + missing(name) > max_categories) return bus;
  const std::uint8_t parent = *find_or_add(name.parent());
  categories_.push_back({name, parent});
  // Its time goes on from its parent's, so that what is asked of it before the next update is timed rightly.
  clocks_[categories_.size() - 1] = clocks_[parent];
  return static_cast<std::uint8_t>(categories_.size() - 1);
}

void CategoryTable::set_settings(std::uint8_t bus, BusSettings settings) {
  CategoryState& category = categories_[bus];
  if (category.settings)
    for (const BusDucking& old : category.settings->duck) set_ducking({bus, *find(old.by), 0, 0, old.release.value});
  if (settings.delay && !category.delay) category.delay = std::make_shared<DelayEffect>(rate_);
  category.settings = std::move(settings);
}

bool CategoryTable::set_ducking(const DuckingPlan& ducking) {
  const auto same = std::ranges::find_if(
      duckings_, [&](const DuckingPlan& other) { return other.bus == ducking.bus && other.by == ducking.by; });
  if (same != duckings_.end())
    *same = ducking;
  else if (duckings_.size() < max_duckings)
    duckings_.push_back(ducking);
  else
    return false;
  return true;
}

float CategoryTable::low_pass_octaves(float cutoff_hz) const {
  constexpr float lowest_hz = 10;
  return std::log2(open_cutoff(rate_) / std::clamp(cutoff_hz, lowest_hz, open_cutoff(rate_)));
}

std::optional<float> CategoryTable::low_pass_hz(std::size_t bus, std::uint64_t now) const {
  const float octaves = std::max(categories_[bus].chain.low_pass_octaves, categories_[bus].low_pass_octaves.at(now));
  return octaves > 0 ? std::optional{open_cutoff(rate_) * std::exp2(-octaves)} : std::nullopt;
}

std::optional<float> CategoryTable::high_pass_hz(std::size_t bus) const {
  const float octaves = categories_[bus].chain.high_pass_octaves;
  return octaves > 0 ? std::optional{open_high_pass_hz * std::exp2(octaves)} : std::nullopt;
}

void CategoryTable::follow_settings(std::uint8_t bus, const UpdateTime& time, Supplied supplied) {
  CategoryState& category = categories_[bus];
  const BusSettings& settings = *category.settings;
  category.glide = category.pitch_glide = {};
  // What does not glide in the mixer takes a timed change in the update after it.
  const MixReader read{parameters_, time, supplied, &category.glide}, untimed{parameters_, time, supplied};
  category.mix_gain = gain_from_db(read(settings, &BusSettings::volume_db));
  category.mix_pitch = untimed(settings, &BusSettings::pitch);
  category.timed_mix_pitch =
      MixReader{parameters_, time, supplied, &category.pitch_glide}(settings, &BusSettings::pitch);

  ChainPlan& chain = category.chain;
  const float high_pass = std::clamp(read(settings, &BusSettings::high_pass), open_high_pass_hz, open_cutoff(rate_));
  chain.high_pass_octaves = std::log2(high_pass / open_high_pass_hz);
  chain.low_pass_octaves = low_pass_octaves(read(settings, &BusSettings::low_pass));
  chain.drive = read(settings, &BusSettings::drive);
  chain.eq = {};
  for (std::size_t i = 0; i < settings.eq.size(); ++i) chain.eq[i] = shape_of_band(settings.eq[i], read, rate_);
  chain.compressor.reset();
  if (const auto& given = settings.compressor)
    chain.compressor = {untimed(*given, &BusCompressor::threshold_db), untimed(*given, &BusCompressor::ratio),
                        untimed(*given, &BusCompressor::attack), untimed(*given, &BusCompressor::release),
                        untimed(*given, &BusCompressor::makeup_db)};
  chain.delay.wet = 0;
  if (const auto& given = settings.delay) {
    const auto frames =
        static_cast<std::size_t>(std::lround(untimed(*given, &BusDelay::time) * static_cast<float>(rate_)));
    chain.delay = {nullptr, std::max(frames, dsp::quantum), read(*given, &BusDelay::feedback),
                   read(*given, &BusDelay::wet)};
  }
  category.has_chain = category.has_chain || chain.high_pass_octaves > 0 || chain.low_pass_octaves > 0 ||
                       chain.drive > 0 || !settings.eq.empty() || settings.compressor || settings.delay;

  for (const BusDucking& given : settings.duck)
    set_ducking({bus, *find(given.by), std::abs(untimed(given, &BusDucking::depth_db)),
                 untimed(given, &BusDucking::attack), untimed(given, &BusDucking::release),
                 untimed(given, &BusDucking::threshold_db)});
}

void CategoryTable::evaluate(const UpdateTime& time, int glide_quanta, Supplied supplied) {
  for (std::size_t bus = 0; bus < categories_.size(); ++bus) {
    const CategoryState& category = categories_[bus];
    if (category.settings) follow_settings(static_cast<std::uint8_t>(bus), time, supplied);
    const float pitch = category.pitch.at(time.next);
    CategoryInfluence own{category.gain(time.now), pitch * category.mix_pitch, category.paused,
                          pitch * category.timed_mix_pitch, category.pitch_glide};
    if (bus != 0) {
      const CategoryInfluence& above = influences_[category.parent];
      own.gain = std::min(own.gain * above.gain, dsp::largest_sample);
      if (!category.has_own_time())
        own = {own.gain, own.pitch * above.pitch, own.paused || above.paused, own.timed_pitch * above.timed_pitch,
               own.pitch_glide ? own.pitch_glide : above.pitch_glide};
    }
    own.pitch = std::clamp(own.pitch, min_pitch, max_pitch);
    own.timed_pitch = std::clamp(own.timed_pitch, min_pitch, max_pitch);
    influences_[bus] = own;
    clocks_[bus].update(time.now, time.next, own.pitch, own.paused, glide_quanta, own.pitch_glide, own.timed_pitch);
  }
}

float CategoryTable::gain(std::size_t bus, std::uint64_t now) const {
  const CategoryState& category = categories_[bus];
  return std::min(category.gain(now) * (bus != 0 ? gain(category.parent, now) : 1), dsp::largest_sample);
}

void CategoryTable::write(MixPlan& plan) const {
  plan.buses.resize(categories_.size());
  for (std::size_t bus = 0; bus < categories_.size(); ++bus) {
    const CategoryState& category = categories_[bus];
    BusPlan& own = plan.buses[bus];
    own.parent = category.parent;
    own.paused = influences_[bus].paused;
    own.volume = category.volume;
    own.trim = Fade::steady(category.trim());
    own.mix_gain = category.mix_gain;
    own.glide = category.glide;
    own.has_chain = category.has_chain;
    if (!own.has_chain) continue;
    ChainPlan& chain = own.chain = category.chain;
    chain.faded_low_pass_octaves = category.low_pass_octaves;
    chain.delay.effect = category.delay.get();
    std::ranges::transform(category.effects, chain.effects.begin(), [](const auto& effect) { return effect.get(); });
  }
  plan.ceiling = ceiling_;
  plan.duckings.assign(duckings_.begin(), duckings_.end());
}

}  // namespace knell
