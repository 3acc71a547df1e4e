// A voice's state as bytes for a saved game, and back.

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <string>

#include "engine/engine_parts.hpp"
#include "knell/setting_table.hpp"
#include "voices/arranger.hpp"

namespace knell {
namespace {

constexpr double state_format = 1;

std::uint64_t checksum(std::span<const std::byte> bytes) {
  std::uint64_t sum = 0xcbf29ce484222325U;  // FNV-1a
  for (const std::byte byte : bytes) sum = (sum ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3U;
  return sum;
}

/// Writes or reads values as little-endian 64-bit words, so that one list of fields serves both ways.
class Archive {
 public:
  Archive() = default;
  explicit Archive(std::span<const std::byte> bytes) : reads_(true), left_(bytes) {}

  bool reads() const { return reads_; }
  bool is_good() const { return good_; }
  std::vector<std::byte>& written() { return written_; }
  /// Fails unless what is read equals `value`.
  void expect(double value) {
    double found = value;
    (*this)(found);
    good_ = good_ && found == value;
  }
  /// Fails unless what has been read is within a range, and holds it there.
  template <class T>
  void require(T& value, std::type_identity_t<T> lowest, std::type_identity_t<T> highest) {
    if (!reads_) return;
    good_ = good_ && value >= lowest && value <= highest;
    value = std::clamp(value, lowest, highest);
  }
  /// Of a list that follows.
  std::size_t count(std::size_t value) {
    std::uint64_t found = value;
    word(found);
    good_ = good_ && (!reads_ || found <= left_.size());
    return good_ ? static_cast<std::size_t>(found) : 0;
  }
  void word(std::uint64_t& value) {
    if (!reads_) {
      for (unsigned shift = 0; shift < 64; shift += 8) written_.push_back(static_cast<std::byte>(value >> shift));
      return;
    }
    good_ = good_ && left_.size() >= 8;
    value = 0;
    if (!good_) return;
    for (unsigned i = 0; i < 8; ++i) value |= std::to_integer<std::uint64_t>(left_[i]) << (8 * i);
    left_ = left_.subspan(8);
  }

  template <class... Values>
  void operator()(Values&... values) {
    (field(values), ...);
  }

 private:
  template <class T>
  void field(T& value) {
    using Number = typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>, std::type_identity<T>>::type;
    auto bits = std::bit_cast<std::uint64_t>(static_cast<double>(static_cast<Number>(value)));
    word(bits);
    // A double is a time in seconds, which must fit a count of frames.
    constexpr double highest =
        std::is_same_v<Number, double> ? 1e12 : static_cast<double>(std::numeric_limits<Number>::max());
    const auto number = std::bit_cast<double>(bits);
    if (!reads_) return;
    good_ = good_ && number >= (std::is_signed_v<Number> ? -highest - 1 : 0) && number <= highest;
    value = static_cast<T>(static_cast<Number>(good_ ? number : 0));
  }
  template <class T>
  void field(std::optional<T>& value) {
    bool has = value.has_value();
    field(has);
    T held = value.value_or(T{});
    if (has) field(held);
    value = has ? std::optional{held} : std::nullopt;
  }
  void field(std::string& text) {
    text.resize(count(text.size()));
    if (!reads_) std::ranges::copy(std::as_bytes(std::span{text}), std::back_inserter(written_));
    if (!reads_) return;
    std::ranges::copy(left_.first(text.size()), std::as_writable_bytes(std::span{text}).begin());
    left_ = left_.subspan(text.size());
  }
  void field(Vec3& value) {
    (*this)(value.x, value.y, value.z);
    for (float* part : {&value.x, &value.y, &value.z}) require(*part, -1e12F, 1e12F);
  }
  void field(Voice& value) { (*this)(value.index, value.generation); }
  void field(Parameter& value) {
    std::string name{value.name()};
    field(name);
    value = Parameter{std::string_view{name}};
  }
  void field(std::shared_ptr<Extent>& extent) {
    bool has = extent != nullptr;
    field(has);
    if (reads_) extent = has ? std::make_shared<Extent>() : nullptr;
    if (!has) return;
    extent->line.resize(count(extent->line.size()));
    for (Vec3& point : extent->line) field(point);
    (*this)(extent->low, extent->high);
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) require(extent->high.*axis, extent->low.*axis, 1e12F);
  }
  void field(Interval& value) {
    (*this)(value.from, value.to);
    require(value.from, shortest_repeat, 1e9);
    require(value.to, value.from, 1e9);
  }
  void field(ConeShape& value) {
    (*this)(value.axis, value.inner_radians, value.outer_radians, value.outer_gain);
    require(value.outer_gain, 0, 1);
  }

  bool reads_ = false, good_ = true;
  std::span<const std::byte> left_;
  std::vector<std::byte> written_;
};

/// Moves a voice and those that it owns through an archive. Times are kept as seconds from the moment of saving.
class VoiceArchiver {
 public:
  VoiceArchiver(Archive& archive, VoiceTable& voices, VoiceManager& manager, SoundHistory& history, Random& random,
                const BusClock& clock, const UpdateTime& time)
      : archive_(archive),
        voices_(voices),
        manager_(manager),
        history_(history),
        random_(random),
        clock_(clock),
        time_(time) {}

  void play_options(VoiceState& voice) {
    Emitter& emitter = voice.emitter;
    archive_(voice.spatial, voice.paused, voice.priority, voice.kind, voice.material, voice.loop, voice.repeat,
             voice.repeat_offset, voice.fade_in);
    archive_(emitter.position, emitter.curve.min_distance, emitter.curve.max_distance, emitter.curve.falloff,
             emitter.rides, emitter.doppler, emitter.radius, emitter.reverb_send, emitter.transmission,
             emitter.velocity, emitter.cone, emitter.travels, emitter.occlusion, emitter.extent, emitter.next_listener);
    archive_.word(emitter.body);
    archive_.require(voice.kind, CueKind::sound, CueKind::ping);
    archive_.require(emitter.curve.falloff, Falloff::inverse, Falloff::none);
    archive_.require(emitter.curve.min_distance, 1e-3F, 1e9F);
    archive_.require(emitter.curve.max_distance, emitter.curve.min_distance, 1e12F);
    archive_.require(emitter.radius, 0, 1e9F);
    archive_.require(emitter.reverb_send, 0, max_reverb_send);
    archive_.require(emitter.occlusion, 0, 1);
    if (emitter.transmission) archive_.require(*emitter.transmission, 0, 1);
    archive_.require(emitter.next_listener, 0, max_listeners - 1);
    if (archive_.reads()) emitter.listener = emitter.next_listener;
  }

  /// Its parameters, as changes that take the rest of their ramps, and the changes that still wait.
  void changes(const VoiceState& voice) {
    std::vector<Change> all;
    for (const ParameterTable::Entry& entry : voice.parameters.all()) {
      const Fade& ramp = entry.fade_at(time_.now);
      all.push_back({.kind = Change::Kind::set, .parameter = {entry.parameter, ramp.at(time_.now)}});
      if (ramp.end <= time_.now) continue;
      const auto seconds = static_cast<float>(ramp.end - time_.now) / static_cast<float>(time_.rate);
      all.push_back({.kind = Change::Kind::set, .seconds = seconds, .parameter = {entry.parameter, ramp.to}});
    }
    std::ranges::copy(manager_.changes_of(voice, time_), std::back_inserter(all));

    Voice handle = voice.handle;
    archive_(handle);
    all.resize(archive_.count(all.size()));
    for (auto& [kind, whose, when, seconds, parameter] : all) {
      double wait = std::min(static_cast<double>(when.frame - std::min(when.frame, time_.now)) / time_.rate, 1e9);
      archive_(kind, when.at_next, when.of, wait, seconds, parameter.parameter, parameter.value);
      when.frame = time_.now + time_.frames(wait);
      archive_.require(kind, when.at_next ? Change::Kind::start : Change::Kind::stop, Change::Kind::set);
      if (when.at_next) archive_.require(*when.at_next, Boundary::beat, Boundary::end);
      archive_.require(parameter.value, -highest_parameter, highest_parameter);
    }
    if (archive_.reads() && archive_.is_good()) manager_.restore(handle, voice.handle, all, time_);
  }

  void progress(VoiceState& voice) {
    const double now = archive_.reads() ? clock_.time_at(time_.now) : clock_.now() - voice.lag;
    arrangement(voice);
    fade(voice.volume, now, 0, highest_gain);
    fade(voice.pitch, now, 0, highest_pitch_factor);
    fade(voice.pan, now, -1, 1);
    bool is_ending = voice.ending.has_value();
    archive_(is_ending);
    if (is_ending) fade(archive_.reads() ? voice.ending.emplace() : *voice.ending, now, 0, highest_gain);

    // Seconds from its start, and that its sound has played.
    double age = voice.loaded && !voice.awaiting ? (now - *voice.start_time) / time_.rate : 0;
    if (!voice.loaded)
      age = std::min(0.0, (now - voice.start_time.value_or(clock_.time_if_running(voice.start_frame))) / time_.rate);
    age = std::max(age, -1e9);
    double skipped = voice.skipped / time_.rate, travel = voice.travel / time_.rate;
    std::optional<double> stop, release;
    if (voice.stop_time != VoiceState::never) stop = (static_cast<double>(voice.stop_time) - now) / time_.rate;
    if (voice.release_time) release = (*voice.release_time - now) / time_.rate;
    archive_(age, skipped, travel, stop, release, voice.seek_to, voice.scattered_by);
    if (voice.seek_to) archive_.require(*voice.seek_to, 0, 1e9);
    // One that was being heard goes on at once, from where it was heard.
    const double heard = age > travel ? age - travel : 0;
    if (archive_.reads()) {
      voice.start_time = now - (heard > 0 ? 0 : age * time_.rate);
      voice.skipped = (skipped + heard) * time_.rate;
      voice.admitted = heard > 0;
      voice.is_restored = heard > 0;
      if (stop) voice.stop_time = BusClock::whole(std::max(0.0, now + *stop * time_.rate));
      if (release) voice.release_time = now + *release * time_.rate;
    }
    for (Layer& layer : voice.layers) place(layer, heard);
    for (Trigger& trigger : voice.triggers) {
      bool has_fired = trigger.last.has_value();
      double last = trigger.last.value_or(0) / time_.rate;
      archive_(trigger.spent, trigger.draw, has_fired, last);
      archive_.require(trigger.draw, 0, 1);
      if (archive_.reads() && has_fired) trigger.last = last * time_.rate;
    }
    if (voice.owner == nullptr) owned(voice);
  }

 private:
  void fade(Fade& fade, double now, float lowest, float highest) {
    const std::uint64_t frame = BusClock::whole(now);
    const auto seconds_until = [&](std::uint64_t at) {
      return static_cast<double>(at - std::min(at, frame)) / time_.rate;
    };
    Fade rest{fade.at(frame), fade.to, frame, frame, fade.equal_power};
    double start = seconds_until(fade.start), end = seconds_until(fade.end);
    archive_(rest.from, rest.to, rest.equal_power, start, end);
    archive_.require(rest.from, lowest, highest * 1.001F);  // An equal-power fade may round past its ends.
    archive_.require(rest.to, lowest, highest);
    rest.start += time_.frames(std::min(start, end));
    rest.end += time_.frames(end);
    if (archive_.reads()) fade = rest;
  }

  void arrangement(VoiceState& voice) {
    std::vector<float> draws{voice.draws.begin(), voice.draws.end()};
    draws.resize(archive_.count(draws.size()));
    for (float& draw : draws) {
      archive_(draw);
      archive_.require(draw, 0, 1e9F);
    }
    const std::span<const float> replayed{draws};
    if (archive_.reads()) Arranger{voice, history_, random_, time_.rate, &replayed}.arrange();
    for (const std::size_t size : {voice.draws.size(), voice.layers.size(), voice.triggers.size()})
      archive_.expect(static_cast<double>(size));
  }

  void place(Layer& layer, double heard) {
    const Playhead& playhead = layer.playhead;
    std::optional<double> at = layer.resume_at;
    if (playhead.source)
      at = (playhead.position - static_cast<double>(playhead.timeline.first())) / playhead.source->format().rate;
    double wait = std::max(0.0, layer.wait / time_.rate - heard);
    archive_(at, wait, layer.left_loop_at);
    if (!archive_.reads()) return;
    if (at) archive_.require(*at, 0, 1e9);
    if (layer.left_loop_at) archive_.require(*layer.left_loop_at, 0, 1e9);
    layer.resume_at = at;
    layer.wait = wait * time_.rate;
  }

  void owned(VoiceState& owner) {
    std::vector<VoiceState*> others;
    voices_.for_each_owned(owner, [&](VoiceState& voice) {
      if (!voice.is_cut()) others.push_back(&voice);
    });
    others.resize(archive_.count(others.size()));
    for (VoiceState* voice : others) {
      const std::size_t trigger = archive_.count(voice != nullptr ? voice->trigger : 0);
      if (archive_.reads() && trigger < owner.triggers.size()) voice = manager_.add_owned(owner, trigger);
      archive_.expect(voice != nullptr ? 1 : 0);
      if (voice == nullptr) return;
      progress(*voice);
    }
  }

  Archive& archive_;
  VoiceTable& voices_;
  VoiceManager& manager_;
  SoundHistory& history_;
  Random& random_;
  const BusClock& clock_;
  const UpdateTime& time_;
};

}  // namespace

std::vector<std::byte> Engine::save(Voice voice) const {
  Parts& parts = *parts_;
  if (!is_playing(voice)) return {};
  VoiceState& state = *parts.voices.find(voice);
  Archive archive;
  archive.expect(state_format);
  std::string category{parts.categories[state.bus].name.name()}, caption{parts.voices.caption_of(state)};
  archive(category, caption);
  VoiceArchiver archiver{archive,          parts.voices, parts.manager,
                         parts.history,    parts.random, parts.categories.clock(state.bus),
                         parts.last_update};
  archiver.play_options(state);
  archiver.progress(state);
  archiver.changes(state);
  std::uint64_t sum = checksum(archive.written());
  archive.word(sum);
  return std::move(archive.written());
}

Result<Voice> Engine::restore(const Sound& sound, std::span<const std::byte> state) {
  Parts& parts = *parts_;
  const std::size_t size = state.size() - std::min<std::size_t>(state.size(), 8);
  Archive archive{state.first(size)};
  std::uint64_t sum = 0;
  Archive{state.subspan(size)}.word(sum);
  archive.expect(state_format);
  if (!archive.is_good() || sum != checksum(state.first(size)))
    return Error{"this is not a saved voice, or it is damaged"};
  if (!sound) return Error{"there is no sound"};

  std::string category, caption;
  archive(category, caption);
  VoiceState* voice = parts.add_voice(sound, caption);
  if (voice == nullptr) return Error{"every emitter is taken"};
  voice->bus = parts.bus_of(Category{category});
  voice->emitter = parts.emitter_of(sound.settings(), {});
  const UpdateTime time = parts.time();
  VoiceArchiver archiver{
      archive, parts.voices, parts.manager, parts.history, parts.random, parts.categories.clock(voice->bus), time};
  archiver.play_options(*voice);
  archiver.progress(*voice);
  archiver.changes(*voice);
  if (archive.is_good()) return voice->handle;
  const bool was_full = parts.voices.is_full();
  for (VoiceState* each : parts.voices.all())
    if (&each->played() == voice) parts.voices.end(*each, Ending::stopped);
  if (was_full) return Error{"every emitter is taken"};
  return SoundAccess::definition(sound)->named({"the saved voice was of a sound with other layers or variations"});
}

}  // namespace knell
