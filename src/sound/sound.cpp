#include "knell/sound.hpp"

#include "sound/sound_content.hpp"
#include "sound/sound_data.hpp"

namespace knell {

struct Sound::Slot {
  std::shared_ptr<const SoundDefinition> definition;
};

namespace {

template <class Source>
Sound sound_of_content(Source source, SoundSettings settings) {
  return SoundAccess::make({std::move(settings), std::make_shared<LazyContent>(std::move(source))});
}

/// The definition that has the samples: for variations, their first choice.
const SoundDefinition& first_choice(const SoundDefinition& definition) {
  return definition.content ? definition : first_choice(*definition.choices.front());
}

}  // namespace

Sound SoundAccess::make(SoundDefinition definition) {
  Sound sound;
  sound.slot_ = std::make_shared<Sound::Slot>();
  sound.slot_->definition = std::make_shared<const SoundDefinition>(std::move(definition));
  return sound;
}

const std::shared_ptr<const SoundDefinition>& SoundAccess::definition(const Sound& sound) {
  return sound.slot_->definition;
}

Sound Sound::from_samples(Samples samples, SoundSettings settings) {
  return sound_of_content(content_from_samples(std::move(samples)), std::move(settings));
}

Sound Sound::from_decoder(DecoderFactory open, Storage storage, SoundSettings settings) {
  return sound_of_content(content_from_decoder(std::move(open), storage), std::move(settings));
}

Sound Sound::generated(std::function<Result<Samples>()> make, SoundSettings settings) {
  if (!make) return failed(Error{"there is no function to make the samples"}, std::move(settings));
  return sound_of_content(std::function{[make = std::move(make)] { return content_from_samples(make()); }},
                          std::move(settings));
}

Sound Sound::variations(std::vector<Sound> choices, SoundSettings settings) {
  std::erase(choices, Sound{});
  if (choices.empty()) return failed(Error{"there are no variations to choose from"}, std::move(settings));
  SoundDefinition definition{std::move(settings)};
  for (const Sound& choice : choices) {
    const SoundDefinition& own = *definition.choices.emplace_back(choice.slot_->definition);
    for (const std::string& warning : own.warnings) definition.warnings.push_back(own.named({warning}).message);
  }
  definition.choices_warnings = definition.warnings.size();
  return SoundAccess::make(std::move(definition));
}

Sound Sound::failed(Error error, SoundSettings settings) {
  return sound_of_content(Result<SoundContent>{std::move(error)}, std::move(settings));
}

const SoundSettings& Sound::settings() const {
  static const SoundSettings defaults;
  return slot_ ? slot_->definition->settings : defaults;
}

Sound Sound::with(SoundSettings settings) const {
  if (!slot_) return {};
  SoundDefinition definition = *slot_->definition;
  definition.settings = std::move(settings);
  return SoundAccess::make(std::move(definition));
}

Sound Sound::with_warning(std::string warning) const {
  if (!slot_) return {};
  SoundDefinition definition = *slot_->definition;
  definition.warnings.push_back(std::move(warning));
  definition.warnings_reported = std::make_shared<std::atomic<bool>>(false);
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

Result<AudioFormat> Sound::format() const {
  if (const Status loaded = preload(); !loaded) return loaded.error();
  const SoundDefinition& chosen = first_choice(*slot_->definition);
  AudioFormat format = chosen.content->get()->format;
  if (format.loop || chosen.settings.loop_start || chosen.settings.loop_end) format.loop = chosen.loop_in(format);
  return format;
}

Result<std::unique_ptr<Decoder>> Sound::open() const {
  if (const Status loaded = preload(); !loaded) return loaded.error();
  return open_content(first_choice(*slot_->definition).content);
}

Result<Samples> Sound::samples() const {
  const auto decoder = open();
  if (!decoder) return decoder.error();
  return read_samples(**decoder, (*decoder)->format().frames);
}

bool Sound::is_streamed() const {
  const SoundContent* content = slot_ ? first_choice(*slot_->definition).content->peek() : nullptr;
  return content != nullptr && content->stream;
}

}  // namespace knell
