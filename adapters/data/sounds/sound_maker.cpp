#include <algorithm>

#include "knell/data.hpp"
#include "knell/impact.hpp"
#include "knell/internal/json.hpp"
#include "knell/material.hpp"
#include "knell/sound_file.hpp"
#include "setting_keys.hpp"
#include "sound_reader.hpp"

namespace knell {
namespace {

using KeptDefaults = std::span<const std::string>;

/// `inner`, with each setting that `outer` gives.
SoundSettings overridden(SoundSettings inner, const SoundSettings& outer, KeptDefaults kept) {
  const SoundSettings standard;
  for_each_key(standard, [&](const Setting& key, auto member) {
    const Curves* curves = curves_of(outer, key);
    const bool has_curves = curves != nullptr && !curves->empty();
    if (has_curves) *curves_of(inner, key) = *curves;
    if (has_curves || outer.*member != standard.*member || is_among(key, kept)) inner.*member = outer.*member;
  });
  if (!outer.name.empty()) inner.name = outer.name;
  if (outer.material) inner.material = outer.material;
  return inner;
}

/// Each setting that is one for the whole, from the first part that has changed it.
SoundSettings shared_settings(std::span<const Sound> parts, const SoundSource& source) {
  const SoundSettings standard;
  SoundSettings shared;
  for (const Sound& part : parts) {
    for_each_key(standard, [&](const Setting& key, auto member) {
      if (comes_from_parts(key, source) && shared.*member == standard.*member) shared.*member = part.settings().*member;
    });
  }
  return shared;
}

/// Such as "part 2 of part 1". Empty if none repeats.
std::string repeating_part(const Sound& sound) {
  const std::vector<Sound> parts = sound.parts();
  for (std::size_t i = 0; i < parts.size(); ++i) {
    std::string place = "part " + std::to_string(i + 1);
    if (parts[i].settings().repeats()) return place;
    if (std::string inner = repeating_part(parts[i]); !inner.empty()) return inner.append(" of ").append(place);
  }
  return {};
}

Sound with_samples_of(const Sound& other, const Sound& sound) {
  if (!other) return sound;
  Sound both = other.with(sound.settings());
  for (const std::string& warning : sound.warnings()) both = both.with_warning(warning);
  return both;
}

template <class Source>
Shape shape_in(const Source& source) {
  if (source.sphere) return Shape::sphere(*source.sphere, source.solid);
  return source.box ? Shape::box(*source.box, source.solid) : Shape{.solid = source.solid};
}

Sound sound_of(const ImpactSource& hit, const MaterialDesc& material, const SoundSettings& settings) {
  return impact_sound(material, {hit.strength, hit.size, hit.seed, shape_in(hit), hit.mass, hit.spot}, settings);
}

Sound sound_of(const BreakSource& broken, const MaterialDesc& material, const SoundSettings& settings) {
  return break_sound(
      material, {broken.strength, broken.size, broken.seed, shape_in(broken), broken.mass, broken.pieces}, settings);
}

Sound sound_of(const FootstepSource& step, const MaterialDesc& ground, const SoundSettings& settings) {
  return footstep_sound(ground, {step.strength, step.seed, {step.shoe, step.weight, step.gait}}, settings);
}

/// Turns one description, and all the files that it leads to, into a sound.
class SoundMaker {
 public:
  explicit SoundMaker(const SoundContext& context) : context_(context) {}

  Sound make(const SoundDesc& desc) {
    SoundSettings settings = desc.settings;
    settings.material.reset();
    if (depth_ > max_sound_nesting)
      return failure("sounds are nested more than " + std::to_string(max_sound_nesting) + " deep", settings);
    if (++parts_ > max_sound_parts + 1)
      return failure("a sound is made of more than " + std::to_string(max_sound_parts) + " others", settings);
    if (!desc.material.empty()) settings.material = materials().find(desc.material);
    if (!desc.material.empty() && !settings.material) return unknown_material(desc.material, settings);
    ++depth_;
    Sound sound =
        std::visit([&](const auto& source) { return make_from(source, settings, desc.kept_defaults); }, desc.source);
    --depth_;
    if (context_.load_synthesised && sound.parts().empty() && !std::holds_alternative<FileSource>(desc.source))
      sound = with_samples_of(context_.load_synthesised(desc.source), sound);
    if (const std::string part = sound.settings().repeats() ? repeating_part(sound) : ""; !part.empty())
      return failure(R"("repeat" is on the whole and on its )" + part + ", and repeats do not nest", settings);
    for (const std::string& warning : desc.warnings) sound = sound.with_warning(warning);
    return sound;
  }

  Sound make_from(const FileSource& source, const SoundSettings& settings, KeptDefaults kept) {
    const std::filesystem::path file = source.folder / source.path;
    if (context_.on_file) context_.on_file(file);
    if (!holds_json(file)) return audio(file, source.storage, settings);

    const auto is_this_file = [&](const auto& open) { return resolved_path(open) == resolved_path(file); };
    if (std::ranges::any_of(open_files_, is_this_file))
      return failure(in_quotes(to_utf8(source.path)) + " leads back to itself", settings);
    Result<SoundDesc> desc = load_desc_of_file(file);
    if (!desc) return failure(desc.error().message, settings);
    if (desc->settings.name.empty()) desc->settings.name = sound_name(file);
    if (auto* inner = std::get_if<FileSource>(&desc->source); inner && source.storage != Storage::automatic)
      inner->storage = source.storage;
    open_files_.push_back(file);
    const Sound sound = make(*desc);
    open_files_.pop_back();
    return sound.with(overridden(sound.settings(), settings, kept));
  }

 private:
  Sound make_from(const ZzfxParams& params, const SoundSettings& settings, KeptDefaults) const {
    return zzfx_sound(params, settings, origin());
  }

  /// An impact, a break or a footstep.
  template <class Source>
    requires requires { Source::strength; }
  Sound make_from(const Source& source, SoundSettings settings, KeptDefaults) {
    const std::optional<Material> id = materials().find(source.material);
    if (!id) return unknown_material(source.material, settings);
    settings.material = settings.material.value_or(*id);
    return sound_of(source, materials()[*id], settings);
  }

  Sound make_from(const VariationsSource& variations, const SoundSettings& settings, KeptDefaults kept) {
    const std::vector<Sound> choices = make_each(variations.choices);
    return Sound::variations(choices, overridden(shared_settings(choices, VariationsSource{}), settings, kept));
  }

  Sound make_from(const LayersSource& layered, const SoundSettings& settings, KeptDefaults kept) {
    const std::vector<Sound> layers = make_each(layered.layers);
    SoundSettings shared = shared_settings(layers, LayersSource{});
    // The whole is heard as far as any layer is.
    for (const Sound& layer : layers)
      shared.max_distance = std::max(shared.max_distance, layer.settings().max_distance);
    return Sound::layers(layers, overridden(shared, settings, kept));
  }

  std::vector<Sound> make_each(std::span<const SoundDesc> descs) {
    std::vector<Sound> sounds;
    sounds.reserve(descs.size());
    for (const SoundDesc& desc : descs) sounds.push_back(make(desc));
    return sounds;
  }

  Sound audio(const std::filesystem::path& file, Storage storage, SoundSettings settings) {
    const Sound sound = (context_.audio ? *context_.audio : own_audio_).load(file, storage, context_.load_audio);
    if (const Status loaded = sound.preload(); !loaded) return failure(loaded.error().message, settings);
    if (settings.name.empty()) settings.name = to_utf8(file);
    return sound.with(std::move(settings));
  }

  const MaterialTable& materials() {
    if (context_.materials) return *context_.materials;
    return built_in_ ? *built_in_ : built_in_.emplace();
  }

  Sound unknown_material(const std::string& name, const SoundSettings& settings) {
    return failure(unknown_material_text(name, materials()), settings);
  }

  std::string origin() const { return open_files_.empty() ? std::string{} : to_utf8(open_files_.back()); }

  Sound failure(const std::string& cause, const SoundSettings& settings) const {
    return Sound::failed({open_files_.empty() ? cause : origin() + ": " + cause}, settings);
  }

  const SoundContext& context_;
  std::optional<MaterialTable> built_in_;
  AudioCache own_audio_;
  std::vector<std::filesystem::path> open_files_;
  std::size_t depth_ = 0, parts_ = 0;
};

}  // namespace

Sound AudioCache::load(const std::filesystem::path& file, Storage storage, const AudioLoader& load_audio) {
  if (!load_audio) return Sound::failed({to_utf8(file) + ": there is no decoder for audio files"});
  Entry& entry = entries_[{file, storage}];
  entry.is_used = true;
  const std::optional<FileInfo> version = file_info(file);
  // A file that failed may only have been locked.
  if (version != entry.version || !entry.sound.preload()) entry.sound = load_audio(file, storage);
  entry.version = version;
  return entry.sound;
}

void AudioCache::forget_unused() {
  std::erase_if(entries_, [](const auto& each) { return !each.second.is_used; });
  for (auto& [key, entry] : entries_) entry.is_used = false;
}

Sound make_sound(const SoundDesc& desc, const SoundContext& context) { return SoundMaker{context}.make(desc); }

Sound load_sound_file(const std::filesystem::path& file, const SoundContext& context) {
  return SoundMaker{context}.make_from(FileSource{file, context.folder}, {}, {});
}

Sound load_sound(std::string_view sound, const SoundContext& context) {
  return is_line_and_no_file(sound, context.folder) ? Sound::zzfx(sound)
                                                    : load_sound_file(path_from_utf8(sound), context);
}

}  // namespace knell
