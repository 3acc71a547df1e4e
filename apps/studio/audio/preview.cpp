#include "audio/preview.hpp"

#include <algorithm>

#include "audio/field_words.hpp"
#include "audio/project_mix.hpp"
#include "document/paths.hpp"

namespace knell::studio {
namespace {

constexpr int playing_update_ms = 16, idle_update_ms = 250;

}  // namespace

Preview::Preview()
    : engine_({.voices = 64,
               .emitters = 1024,
               .log =
                   [this](LogLevel level, std::string_view message) {
                     // The device's threads log too.
                     QMetaObject::invokeMethod(
                         this, [this, level, text = to_qt(message)] { emit logged(level, text); },
                         Qt::QueuedConnection);
                   }}),
      device_(engine_) {
  connect(&timer_, &QTimer::timeout, this, &Preview::update);
  since_update_.start();
  timer_.start(idle_update_ms);
}

bool Preview::loads(const Sound& sound) {
  const Status loaded = sound.preload();
  if (!loaded) emit logged(LogLevel::error, in_field_words(loaded.error()));
  const Category& bus = sound.settings().category;
  if (loaded && mix_ && std::ranges::count(category_tree(*mix_), bus) == 0)
    emit logged(LogLevel::warning,
                tr("%1: the mix has no bus called %2").arg(to_qt(sound.settings().name), to_qt(bus.name())));
  return bool{loaded};
}

Voice Preview::start(const QString& id, const Sound& sound, PlayOptions options, Engine* guest) {
  if (!loads(sound)) {
    stop();
    return {};
  }
  engine_.stop(voice_);
  update_engine();  // The time since the last update must not count against the new voice.
  category_ = options.category.value_or(sound.settings().category);
  gain_ = 1;
  options.volume = solo_gain(category_);
  voice_ = engine_.play(sound, options);
  id_ = voice_ ? id : QString{};
  set_guest(voice_ ? guest : nullptr);
  engine_.update(0);
  emit started();
  announce();
  return voice_;
}

void Preview::play_guest(const QString& id, const Sound& output, Engine& guest, Mix own) {
  guest_mix_ = std::move(own);
  start(id, output, {.category = Category::master}, &guest);
}

void Preview::set_guest(Engine* guest) {
  if (guest == guest_) return;
  Engine& before = mixing();
  guest_ = guest;
  apply_mix();
  for (Pin& each : pins_) {
    const double offset = sustains(each.sound) ? before.playback_position(each.voice) : 0;
    before.stop(each.voice);
    start_pin(each, offset);
  }
  apply_switches();
}

void Preview::toggle(const QString& id, const SoundRecipe& recipe) {
  if (is_playing(id)) {
    stop();
  } else {
    play(id, recipe.make());
  }
}

void Preview::stop() {
  if (!voice_) return;
  engine_.stop(std::exchange(voice_, {}));
  set_guest(nullptr);
  update_engine();
  id_.clear();
  announce();
}

void Preview::pin(const QString& id, const Sound& sound) {
  if (!loads(sound)) return;
  mixing().stop(pins_.value(id).voice);
  update_engine();
  start_pin(pins_[id] = {sound, {}}, 0);
  engine_.update(0);
  announce();
}

void Preview::start_pin(Pin& pin, double offset) {
  for (const auto& [parameter, value] : parameters_) mixing().set_parameter(parameter, value);
  pin.voice = mixing().play(pin.sound, {.volume = solo_gain(pin.sound.settings().category),
                                        .offset = offset,
                                        .repeat = repeat_for(pin.sound, 0.25, 86400)});
}

bool Preview::is_pinned(Voice voice) const {
  return std::ranges::any_of(pins_, [voice](const Pin& each) { return each.voice == voice; });
}

void Preview::unpin(const QString& id) {
  if (!pins_.contains(id)) return;
  mixing().stop(pins_.take(id).voice);
  update_engine();
  announce();
}

void Preview::set_mix(std::optional<Mix> mix) {
  mix_ = std::move(mix);
  apply_mix();
}

float Preview::solo_gain(const Category& category) const {
  const auto holds = [&category](const Category& bus) { return category.is_within(bus); };
  return soloed_.empty() || std::ranges::any_of(soloed_, holds) ? 1.0F : 0.0F;
}

void Preview::set_switches(std::vector<Category> muted, std::vector<Category> soloed) {
  muted_ = std::move(muted);
  soloed_ = std::move(soloed);
  apply_switches();
}

void Preview::apply_switches() {
  set_gain(gain_);
  for (const Pin& each : pins_) mixing().set_volume(each.voice, solo_gain(each.sound.settings().category));
  for (Engine* engine : {&engine_, guest_}) {
    if (!engine) continue;
    std::vector<Category> buses = engine->categories();
    buses.push_back(Category::master);
    for (const Category& name : buses) {
      // A guest's voices have volumes of their own, so there a solo mutes buses.
      const auto is_under = [&name](const Category& solo) { return solo.is_within(name); };
      const bool left_out = engine == guest_ && solo_gain(name) == 0 && std::ranges::none_of(soloed_, is_under);
      engine->set_muted(name, left_out || std::ranges::count(muted_, name) > 0);
    }
  }
}

void Preview::set_gain(float gain) {
  gain_ = gain;
  engine_.set_volume(voice_, guest_ ? gain : gain * solo_gain(category_));
}

void Preview::apply_mix() {
  Mix mix = mix_ && !guest_ ? *mix_ : Mix{};
  mix.reports_names = false;  // Some of this engine's parameters are Studio's own.
  if (const Status set = engine_.set_mix(mix); !set) emit logged(LogLevel::error, to_qt(set.error().message));
  if (!guest_) return;
  mix = mix_.value_or(guest_mix_);
  mix.materials.clear();  // A scene may have changed them.
  for (const ParameterValue& each : parameters_) mix.parameters.push_back(each.parameter);  // Or it would warn of them.
  if (const Status set = guest_->set_mix(mix); !set) emit logged(LogLevel::error, to_qt(set.error().message));
}

void Preview::set_parameter(const Parameter& parameter, float value) {
  const bool is_new = std::erase_if(parameters_, [&](const auto& each) { return each.parameter == parameter; }) == 0;
  parameters_.push_back({parameter, value});
  if (is_new) apply_mix();
  engine_.set_parameter(parameter, value);
  if (guest_) guest_->set_parameter(parameter, value);
  update_engine();
  emit parameter_changed();
}

void Preview::announce() {
  timer_.start(voice_ || !pins_.empty() ? playing_update_ms : idle_update_ms);
  emit changed();
}

std::optional<double> Preview::position(const QString& id) const {
  return is_playing(id) ? std::optional{engine_.playback_position(voice_)} : std::nullopt;
}

void Preview::set_volume(float gain) {
  volume_ = gain;
  engine_.set_player_volume(Category::master, gain);
  update_engine();
}

void Preview::update_engine() { engine_.update(static_cast<double>(since_update_.restart()) / 1000); }

void Preview::update() {
  update_engine();
  if (!engine_.is_playing(voice_)) stop();
  if (voice_) emit advanced();
}

bool sustains(const Sound& sound, bool loops) {
  return sound.settings().repeats() || (loops && sound.settings().loop) ||
         std::ranges::any_of(sound.parts(), [loops](const Sound& part) { return sustains(part, loops); });
}

std::optional<Interval> repeat_for(const Sound& sound, double gap, double longest) {
  if (sustains(sound)) return {};
  const Result<AudioFormat> format = sound.format();
  return Interval{std::clamp((format ? format->seconds() / sound.settings().pitch : 0) + gap, 0.15, longest)};
}

}  // namespace knell::studio
