#include "convert.hpp"
#include "host_data.hpp"
#include "knell/sound_library.hpp"
#include "sounds.hpp"

struct knell_library {
  std::shared_ptr<api::SharedEngine> shared;
  std::shared_ptr<knell::SoundLibrary> library;  ///< Unlike a plain member, this links without the files adapter.
};

knell_result knell_library_create(knell_engine* engine, const char* folder, knell_library** out) {
  api::clear(out);
  return api::data.guard(__func__, [&](auto...) {
    api::given(out, "out");
    const knell::LibraryOptions options{.load_audio = api::load_audio_file, .engine = &api::use(engine)};
    auto library = std::make_shared<knell::SoundLibrary>(knell::path_from_utf8(api::given(folder, "folder")), options);
    if (library->names().empty()) api::check(library->status());
    *out = new knell_library{engine->shared, std::move(library)};
  });
}

void knell_library_destroy(knell_library* library) { delete library; }

knell_result knell_library_get(knell_library* library, const char* name, knell_sound** out) {
  api::clear(out);
  return api::data.guard(__func__, [&](auto...) {
    api::hand_over((*api::given(library, "library")->library)[api::given(name, "name")], out);
  });
}

knell_result knell_library_poll(knell_library* library) {
  return api::data.guard(__func__, [&](auto...) { api::given(library, "library")->library->poll(); });
}
