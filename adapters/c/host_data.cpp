// The game's own decoders, audio loader and file reader.
#include "host_data.hpp"

#include <mutex>

#include "convert.hpp"
#include "knell/files.hpp"

namespace knell::c_api {
namespace {

knell_decoder blank_decoder() {
  const AudioFormat format;
  knell_decoder blank{};
  blank.struct_size = sizeof blank;
  blank.channels = format.channels;
  blank.rate = format.rate;
  return blank;
}

/// A game's callbacks, and their `user`.
template <class C>
struct Callbacks {
  explicit Callbacks(const C& given) : c(given), user(given.release, given.user) {}

  C c;
  UserData user;
};

class CallbackDecoder final : public Decoder {
 public:
  CallbackDecoder(std::shared_ptr<const Callbacks<knell_decoder>> game, void* cursor)
      : game_(std::move(game)), cursor_(game_->c.open != nullptr ? game_->c.close : nullptr, cursor) {}

  AudioFormat format() const override {
    const knell_decoder& c = game_->c;
    const auto loop = c.loop_end > c.loop_start ? std::optional{LoopRange{c.loop_start, c.loop_end}} : std::nullopt;
    return {c.channels, c.rate, c.frames, loop};
  }

  Result<std::size_t> read(std::span<float> interleaved) override {
    const auto count =
        std::min(interleaved.size() / game_->c.channels, static_cast<std::size_t>(game_->c.frames - at_));
    if (count > 0 && game_->c.read(cursor_.get(), at_, interleaved.data(), count) == 0)
      return Error{"the game's decoder failed"};
    at_ += static_cast<std::int64_t>(count);
    return count;
  }

  Status seek(std::int64_t frame) override {
    at_ = std::clamp<std::int64_t>(frame, 0, game_->c.frames);
    return {};
  }

 private:
  std::shared_ptr<const Callbacks<knell_decoder>> game_;
  UserData cursor_;
  std::int64_t at_ = 0;
};

Sound sound_of(const knell_decoder& decoder, SoundSettings settings) {
  const auto open =
      [game = std::make_shared<const Callbacks<knell_decoder>>(decoder)]() -> Result<std::unique_ptr<Decoder>> {
    if (game->c.read == nullptr) return Error{"the decoder has no read function"};
    void* const cursor = game->c.open != nullptr ? game->c.open(game->c.user) : game->c.user;
    if (cursor == nullptr && game->c.open != nullptr) return Error{"the game's decoder did not open"};
    return {std::make_unique<CallbackDecoder>(game, cursor)};
  };
  return Sound::from_decoder(open, from_c<Storage>(decoder.storage), std::move(settings));
}

struct GameLoader {
  knell_load_audio_fn load;
  knell_release_fn release;
  void* user;
};

std::mutex loader_mutex;
std::shared_ptr<const Callbacks<GameLoader>> game_loader;

#if KNELL_WITH_DATA
/// No sound if the game has no loader, or leaves this one to knell.
Sound ask_loader(const std::string& name, bool is_synthesised, Storage storage) {
  std::unique_lock lock{loader_mutex};
  const auto loader = game_loader;
  lock.unlock();
  if (!loader) return {};
  const std::unique_ptr<knell_sound> sound{
      loader->c.load(loader->c.user, name.c_str(), is_synthesised ? 1 : 0, static_cast<knell_storage>(storage))};
  return sound ? sound->sound : Sound{};
}

class CallbackFile final : public InputFile {
 public:
  CallbackFile(const knell_file_reader& reader, void* file, std::int64_t size)
      : read_(reader.read), file_(reader.close, file), size_(size) {}

  std::int64_t size() const override { return size_; }
  bool read(std::int64_t offset, std::span<char> bytes) override {
    return read_(file_.get(), offset, bytes.data(), bytes.size()) != 0;
  }

 private:
  knell_read_file_fn read_;
  UserData file_;
  std::int64_t size_;
};

class CallbackReader final : public FileReader {
 public:
  explicit CallbackReader(const knell_file_reader& reader) : game_(reader) {}

  std::optional<FileInfo> info(const std::string& path) override {
    knell_file_info found{};
    if (game_.c.info(game_.c.user, path.c_str(), &found) == 0) return {};
    using Time = std::filesystem::file_time_type;
    return FileInfo{found.is_folder != 0, found.size, Time{Time::duration{found.version}}};
  }

  std::unique_ptr<InputFile> open(const std::string& path) override {
    const std::optional<FileInfo> found = info(path);
    void* const file = found ? game_.c.open(game_.c.user, path.c_str()) : nullptr;
    return file != nullptr ? std::make_unique<CallbackFile>(game_.c, file, found->size) : nullptr;
  }

  std::vector<std::string> list(const std::string& folder) override {
    std::vector<std::string> names;
    while (const char* name =
               game_.c.list != nullptr ? game_.c.list(game_.c.user, folder.c_str(), names.size()) : nullptr)
      names.emplace_back(name);
    return names;
  }

 private:
  Callbacks<knell_file_reader> game_;
};
#endif

}  // namespace

#if KNELL_WITH_DATA
Sound load_audio_file(const std::filesystem::path& path, Storage storage) {
  if (Sound own = ask_loader(to_utf8(path), false, storage)) return own;
#if KNELL_WITH_FILES
  return load_audio(path, storage);
#else
  return Sound::failed({to_utf8(path) + ": this build has no codecs, and the game's audio loader does not have it"});
#endif
}

SoundContext sound_context() {
  return {.load_audio = load_audio_file, .load_synthesised = [](const SoundSource& source) {
            return ask_loader(write_sound_desc({.source = source}), true, Storage::memory);
          }};
}
#endif

}  // namespace knell::c_api

knell_result knell_decoder_init(knell_decoder* decoder, size_t size) {
  return api::guard(__func__, [&] { api::fill(decoder, size, api::blank_decoder()); });
}

knell_result knell_sound_from_decoder(const knell_decoder* decoder, const knell_sound_settings* settings,
                                      knell_sound** out) {
  api::clear(out);
  return api::guard(__func__, [&] {
    const knell_decoder whole = api::complete(decoder, api::blank_decoder(), "decoder");
    api::hand_over(api::sound_of(whole, api::read_settings(settings)), out);
  });
}

knell_result knell_set_audio_loader(knell_load_audio_fn load, knell_release_fn release, void* user) {
  return api::guard(__func__, [&] {
    using Loader = const api::Callbacks<api::GameLoader>;
    auto loader = load != nullptr ? std::make_shared<Loader>(api::GameLoader{load, release, user}) : nullptr;
    const std::scoped_lock lock{api::loader_mutex};
    api::game_loader.swap(loader);
  });
}

knell_result knell_set_file_reader([[maybe_unused]] const knell_file_reader* reader) {
  return api::data.guard(__func__, [&](auto...) {
#if KNELL_WITH_DATA
    if (reader == nullptr) return knell::set_file_reader(nullptr);
    const knell_file_reader whole = api::complete(reader, knell_file_reader{}, "reader");
    if (whole.info == nullptr || whole.open == nullptr || whole.read == nullptr)
      api::refuse("a reader needs its info, open and read functions");
    knell::set_file_reader(std::make_shared<api::CallbackReader>(whole));
#endif
  });
}

knell_result knell_file_reader_init(knell_file_reader* reader, size_t size) {
  return api::guard(__func__, [&] { api::fill(reader, size, knell_file_reader{}); });
}
