#include "sound_data.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "knell/data.hpp"
#include "knell/zzfx.hpp"

namespace knell::godot {
namespace {

class StreamDecoder final : public Decoder {
 public:
  StreamDecoder(const Variant& stream, const AudioFormat& format, double speed)
      : playback_(stream.call("instantiate_playback")), format_(format), speed_(speed) {
    start(0);
  }

  AudioFormat format() const override { return format_; }

  Result<std::size_t> read(std::span<float> interleaved) override {
    const auto channels = static_cast<std::size_t>(format_.channels);
    const std::size_t frames = std::min(interleaved.size() / channels, static_cast<std::size_t>(format_.frames - at_));
    const Variant mixed = playback_.call("mix_audio", {speed_, frames});
    const std::span<const Vec2> pairs = mixed.items<Vec2>();
    for (std::size_t i = 0; i < frames; ++i) {
      const Vec2 pair = i < pairs.size() ? pairs[i] : Vec2{};
      interleaved[i * channels + channels - 1] = pair.y;
      interleaved[i * channels] = pair.x;
    }
    at_ += static_cast<std::int64_t>(frames);
    return frames;
  }

  Status seek(std::int64_t frame) override {
    start(std::min(frame, format_.frames));
    return {};
  }

 private:
  void start(std::int64_t frame) {
    at_ = frame;
    playback_.call("start", {(static_cast<double>(frame) + 0.25) / format_.rate});
    constexpr int resampler_delay = 2;  // Frames, in Godot's cubic interpolation.
    playback_.call("mix_audio", {speed_, resampler_delay});
  }

  Variant playback_;
  AudioFormat format_;
  double speed_;  ///< At which Godot's resampler steps by one frame, and so changes nothing.
  std::int64_t at_ = 0;
};

class BytesFile final : public InputFile {
 public:
  explicit BytesFile(std::span<const char> bytes) : bytes_(bytes.begin(), bytes.end()) {}

  std::int64_t size() const override { return std::ssize(bytes_); }
  bool read(std::int64_t offset, std::span<char> bytes) override {
    std::copy_n(bytes_.begin() + offset, bytes.size(), bytes.begin());
    return true;
  }

 private:
  std::vector<char> bytes_;
};

class LoaderReader final : public FileReader {
 public:
  explicit LoaderReader(const Variant& loader) : loader_(loader) {}

  std::optional<FileInfo> info(const std::string& path) override {
    const auto size = loader_.call("_file_size", {path}).as<std::int64_t>();
    return size < 0 ? std::nullopt : std::optional{FileInfo{.size = size}};
  }
  std::unique_ptr<InputFile> open(const std::string& path) override {
    return std::make_unique<BytesFile>(loader_.call("_file_bytes", {path}).items<char>());
  }

 private:
  Variant loader_;
};

// ZzFX, for the resource and its editor. A sound passes as its line.

ZzfxParams params_of(const std::string& line) {
  const Result<ZzfxLine> read = read_zzfx_line(line);
  return read ? read->params : ZzfxParams{};
}

Variant names_of(std::span<const std::string_view> names) {
  const Variant list = Variant::array();
  for (const std::string_view name : names) list.append(name);
  return list;
}

Variant zzfx_table() {
  const Variant rows = Variant::array();
  for (const ZzfxParameter& row : zzfx_parameters()) {
    rows.append(Variant::dictionary({{"name", row.name},
                                     {"help", row.help},
                                     {"unit", row.unit},
                                     {"low", row.slider_min},
                                     {"high", row.slider_max},
                                     {"is_linear", row.scale == SliderScale::linear},
                                     {"group", row.group},
                                     {"row", row.row},
                                     {"default", row.default_value()}}));
  }
  return Variant::dictionary({{"parameters", rows},
                              {"groups", names_of(zzfx_group_names)},
                              {"shapes", names_of(zzfx_shape_names)},
                              {"presets", names_of(zzfx_preset_names)}});
}

std::string zzfx_error(const std::string& line) {
  const Result<ZzfxLine> read = read_zzfx_line(line);
  return read ? "" : read.error().message;
}

double ZzfxParams::* member_at(std::size_t index) { return zzfx_parameters()[index % zzfx_parameter_count].member; }

double zzfx_get(const std::string& line, std::size_t index) { return params_of(line).*member_at(index); }

std::string zzfx_set(const std::string& line, std::size_t index, double value) {
  ZzfxParams params = params_of(line);
  params.*member_at(index) = value;
  return write_zzfx_line(params);
}

std::string preset_line(const std::string& name, std::uint64_t seed) {
  const std::optional<ZzfxPreset> preset = find_zzfx_preset(name);
  return preset ? write_zzfx_line(zzfx_preset(*preset, seed)) : "";
}

std::string random_line(std::uint64_t seed) { return write_zzfx_line(randomize_zzfx(seed)); }

std::string mutated_line(const std::string& line, std::uint64_t seed) {
  return write_zzfx_line(mutate_zzfx(params_of(line), seed));
}

/// The rate, and 16-bit samples or the error.
Variant zzfx_pcm(const std::string& line) {
  const Result<Samples> samples = Sound::zzfx(line).samples();
  std::vector<std::int16_t> pcm;
  if (samples)
    for (const float sample : samples->interleaved)
      pcm.push_back(static_cast<std::int16_t>(std::lround(std::clamp(sample, -1.0F, 1.0F) * 32767)));
  return Variant::dictionary({{"rate", zzfx_rate},
                              {"data", Variant::bytes(std::as_bytes(std::span{pcm}))},
                              {"error", samples ? "" : samples.error().message}});
}

}  // namespace

void SoundData::register_class() {
  add_class<SoundData>(
      "RefCounted",
      {method<&SoundData::load_stream>("load_stream"), method<&SoundData::category>("category"),
       method<&SoundData::has_range>("has_range"), method<zzfx_table>("zzfx_table"), method<zzfx_error>("zzfx_error"),
       method<zzfx_get>("zzfx_get"), method<zzfx_set>("zzfx_set"), method<preset_line>("zzfx_preset"),
       method<random_line>("zzfx_randomize"), method<mutated_line>("zzfx_mutate"), method<zzfx_pcm>("zzfx_pcm")});
}

void SoundData::load_stream(const Variant& stream, const Variant& format) {
  AudioFormat audio{.channels = format["stereo"].as<bool>() ? 2 : 1, .rate = format["rate"].as<int>()};
  const auto frame_at = [&](const char* key) { return std::llround(format[key].as<double>() * audio.rate); };
  audio.frames = frame_at("length");
  SoundSettings settings{.name = format["name"].as<std::string>(), .loop = format["loop"].as<bool>()};
  if (settings.loop) audio.loop = LoopRange{frame_at("loop_start"), audio.frames, format["ping_pong"].as<bool>()};
  if (format["bpm"].as<double>() > 0) {
    settings.bpm = format["bpm"].as<double>();
    settings.beats_per_bar = format["bar_beats"].as<int>();
  }
  const double speed = format["mix_rate"].as<double>() / audio.rate;
  sound = Sound::from_decoder(
      [=]() -> Result<std::unique_ptr<Decoder>> { return {std::make_unique<StreamDecoder>(stream, audio, speed)}; },
      Storage::automatic, settings);
}

bool SoundData::has_range() const {
  const SoundSettings &own = sound.settings(), usual{};
  return own.min_distance != usual.min_distance || own.max_distance != usual.max_distance ||
         own.falloff != usual.falloff;
}

ProjectFiles::ProjectFiles(const Variant& loader, const MaterialTable& materials)
    : context{.folder = "res://",
              .materials = &materials,
              .load_audio = [loader](const std::filesystem::path& path, Storage /*storage*/) {
                const Variant loaded = loader.call("_audio_file", {to_utf8(path)});
                if (const SoundData* data = loaded.native<SoundData>()) return data->sound;
                return Sound::failed(Error{to_utf8(path) + ": is not a WAV, Ogg Vorbis or MP3 file in the project"});
              }} {
  set_file_reader(std::make_shared<LoaderReader>(loader));
}

ProjectFiles::~ProjectFiles() { set_file_reader(nullptr); }

LivePlayback::LivePlayback(const Variant& playback, int rate)
    : playback_(playback),
      live_({.rate = rate, .channels = 2, .latency = 0.01F, .capacity = 1, .follow_drift = false}) {
  top_up();
}

void LivePlayback::top_up() {
  constexpr double lead = 0.06;  // Seconds: several of Godot's mix blocks.
  constexpr std::size_t block = 256;
  while (!has_ended_ && live_.buffered() < lead) {
    const Variant mixed = playback_.call("mix_audio", {1.0, block});
    const std::span<const Vec2> pairs = mixed.items<Vec2>();
    live_.push({reinterpret_cast<const float*>(pairs.data()), pairs.size() * 2});
    has_ended_ = pairs.size() < block;
    if (has_ended_) live_.finish();
  }
}

}  // namespace knell::godot
