#include "knell/sound.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "knell/setting_table.hpp"
#include "sound/sound_data.hpp"

namespace knell {

struct Sound::Slot {
  std::shared_ptr<const SoundDefinition> definition;
};

namespace {

template <class Made>
Sound sound_of_content(Made source, SoundSettings settings) {
  return SoundAccess::make({std::move(settings), std::make_shared<LazyContent>(std::move(source))});
}

// Each holds a value within its setting's range, and is false if it is not finite.

template <class T>
bool hold(T& value, const Setting& setting) {
  if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
    if (!std::isfinite(static_cast<double>(value))) return false;
    value = std::clamp(value, static_cast<T>(setting.low), static_cast<T>(setting.high));
  }
  return true;
}

bool hold(Interval& interval, const Setting& setting) {
  const bool finite = hold(interval.from, setting) && hold(interval.to, setting);
  interval.to = std::max(interval.from, interval.to);
  return finite;
}

bool hold(std::vector<Marker>& markers, const Setting& setting) {
  if (!std::ranges::all_of(markers, [&](Marker& marker) { return hold(marker.time, setting); })) return false;
  std::ranges::stable_sort(markers, {}, &Marker::time);
  return true;
}

template <class T>
bool hold(std::optional<T>& value, const Setting& setting) {
  return !value || hold(*value, setting);
}

void add_warning(SoundDefinition& definition, std::string warning) {
  definition.warnings.push_back(std::move(warning));
  definition.warnings_reported = std::make_shared<std::atomic<bool>>(false);
}

Status hold_settings(SoundDefinition& definition) {
  static const SoundSettings standard;
  SoundSettings& settings = definition.settings;
  const float randomness = settings.pitch_randomness;
  Status status;
  for_each_setting([&](const Setting& setting, auto member, auto...) {
    if (!hold(settings.*member, setting)) {
      settings.*member = standard.*member;
      add_warning(definition, std::string{setting.name} + " is not finite, and is ignored");
    }
    if (setting.curves == nullptr) return;
    for (Curve& curve : settings.curves.*setting.curves) {
      if (const Status good = curve.check(); !good)
        status =
            Error{std::string{setting.name} + "." + std::string{curve.parameter.name()} + ": " + good.error().message};
      for (Curve::Point& point : curve.points) hold(point.value, setting);
    }
  });
  // A ZzFX line's own randomness has no limit.
  if (std::isfinite(randomness)) settings.pitch_randomness = std::min(std::abs(randomness), 1e3F);
  if (!status) settings.curves = {};
  return status;
}

Sound sound_of_parts(std::vector<Sound> parts, SoundSettings settings, bool layered) {
  std::erase(parts, Sound{});
  SoundDefinition definition{.settings = std::move(settings), .layered = layered, .layers = 0};
  for (const Sound& part : parts) {
    const SoundDefinition& own = *definition.parts.emplace_back(SoundAccess::definition(part));
    for (const std::string& warning : own.warnings) definition.warnings.push_back(own.named({warning}).message);
    definition.depth = std::max(definition.depth, own.depth + 1);
    definition.layers = layered ? definition.layers + own.layers : std::max(definition.layers, own.layers);
  }
  definition.parts_warnings = definition.warnings.size();
  const auto failure = [&](std::string cause) { return Sound::failed({std::move(cause)}, definition.settings); };
  if (parts.empty()) return failure(layered ? "there are no layers" : "there are no variations to choose from");
  if (definition.depth > max_sound_nesting)
    return failure("sounds are nested more than " + std::to_string(max_sound_nesting) + " deep");
  if (definition.layers > max_sound_layers)
    return failure("a sound has more than " + std::to_string(max_sound_layers) + " layers");
  return SoundAccess::make(std::move(definition));
}

}  // namespace

Sound SoundAccess::make(SoundDefinition definition) {
  if (const Status held = hold_settings(definition); !held) return Sound::failed(held.error(), definition.settings);
  definition.has_curves = definition.settings.curves != SoundCurves{};
  definition.has_repeat =
      definition.settings.repeats() || std::ranges::any_of(definition.parts, &SoundDefinition::has_repeat);
  definition.has_release =
      definition.settings.on_release || std::ranges::any_of(definition.parts, &SoundDefinition::has_release);
  if (definition.layered) definition.mixdown = std::make_shared<SoundDefinition::Mixdown>();
  return share(std::make_shared<const SoundDefinition>(std::move(definition)));
}

Sound SoundAccess::share(std::shared_ptr<const SoundDefinition> definition) {
  Sound sound;
  sound.slot_ = std::make_shared<Sound::Slot>(Sound::Slot{std::move(definition)});
  return sound;
}

const std::shared_ptr<const SoundDefinition>& SoundAccess::definition(const Sound& sound) {
  return sound.slot_->definition;
}

Sound Sound::from_samples(Samples samples, SoundSettings settings) {
  return sound_of_content(source_from_samples(std::move(samples)), std::move(settings));
}

Sound Sound::from_decoder(DecoderFactory open, Storage storage, SoundSettings settings) {
  return sound_of_content(source_from_decoder(std::move(open), storage), std::move(settings));
}

Sound Sound::generated(std::function<Result<Samples>()> make, SoundSettings settings) {
  if (!make) return failed(Error{"there is no function to make the samples"}, std::move(settings));
  return sound_of_content(std::function{[make = std::move(make)] { return source_from_samples(make()); }},
                          std::move(settings));
}

Sound Sound::variations(std::vector<Sound> choices, SoundSettings settings) {
  return sound_of_parts(std::move(choices), std::move(settings), false);
}

Sound Sound::layers(std::vector<Sound> parts, SoundSettings settings) {
  return sound_of_parts(std::move(parts), std::move(settings), true);
}

Sound Sound::failed(Error error, SoundSettings settings) {
  return sound_of_content(MadeSource{std::move(error)}, std::move(settings));
}

const SoundSettings& Sound::settings() const {
  static const SoundSettings defaults;
  return slot_ ? slot_->definition->settings : defaults;
}

std::vector<Sound> Sound::parts() const {
  std::vector<Sound> parts;
  if (slot_) std::ranges::transform(slot_->definition->parts, std::back_inserter(parts), SoundAccess::share);
  return parts;
}

bool Sound::goes_on(bool loops) const {
  if (settings().repeats() || settings().on_release || (loops && settings().loop)) return true;
  return std::ranges::any_of(parts(), [&](const Sound& part) { return part.goes_on(loops); });
}

bool Sound::has_tempo() const { return settings().bpm || std::ranges::any_of(parts(), &Sound::has_tempo); }

Sound Sound::with(SoundSettings settings) const {
  if (!slot_) return {};
  SoundDefinition definition = *slot_->definition;
  definition.settings = std::move(settings);
  return SoundAccess::make(std::move(definition));
}

Sound Sound::with_warning(std::string warning) const {
  if (!slot_) return {};
  SoundDefinition definition = *slot_->definition;
  add_warning(definition, std::move(warning));
  return SoundAccess::make(std::move(definition));
}

std::span<const std::string> Sound::warnings() const {
  return slot_ ? slot_->definition->warnings : std::span<const std::string>{};
}

void Sound::replace_with(const Sound& other) {
  const Sound replacement = other ? other : from_samples({});
  if (!slot_) slot_ = std::make_shared<Slot>();
  slot_->definition = replacement.slot_->definition;
}

Status Sound::preload() const { return slot_ ? slot_->definition->load() : Error{"there is no sound"}; }

bool Sound::is_ready() const { return slot_ && slot_->definition->is_made(); }

Result<Samples> Sound::samples() const {
  const auto decoder = open();
  if (!decoder) return decoder.error();
  return read_samples(**decoder, (*decoder)->format().frames);
}

bool Sound::is_streamed() const {
  if (!slot_) return false;
  const SoundDefinition* first = slot_->definition.get();
  while (!first->content) first = first->parts.front().get();
  const Source* source = first->content->peek();
  return source != nullptr && source->kind() == Source::Kind::stream;
}

}  // namespace knell
