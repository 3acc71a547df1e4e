/* The callbacks that the C API wants, as imports that src/instance.ts provides. */
#include <emscripten/emscripten.h>
#include <knell/knell.h>
#include <stdlib.h>
#include <string.h>

#define IMPORT(name) __attribute__((import_name(#name)))

IMPORT(log) void page_log(void* user, knell_log_level level, const char* message);
/** -1 if there is no such file. */
IMPORT(fileSize) int page_file_size(const char* path);
IMPORT(readFile) knell_bool page_read_file(void* path, int64_t offset, void* bytes, size_t count);
IMPORT(loadAudio)
knell_sound* page_load_audio(void* user, const char* name, knell_bool is_synthesised, knell_storage storage);
IMPORT(decode) knell_bool page_decode(void* clip, int64_t first_frame, float* interleaved, size_t frames);
IMPORT(releaseClip) void page_release_clip(void* clip);

static knell_bool file_info(void* user, const char* path, knell_file_info* out) {
  (void)user;
  out->size = page_file_size(path);
  return out->size >= 0;
}

static void* open_file(void* user, const char* path) {
  (void)user;
  return strdup(path);
}

EMSCRIPTEN_KEEPALIVE void use_page_files(void) {
  const knell_file_reader reader = {
      .struct_size = sizeof reader, .info = file_info, .open = open_file, .read = page_read_file, .close = free};
  knell_set_file_reader(&reader);
  knell_set_audio_loader(page_load_audio, NULL, NULL);
}

EMSCRIPTEN_KEEPALIVE knell_log_fn log_callback(void) { return page_log; }
EMSCRIPTEN_KEEPALIVE knell_decode_fn decode_callback(void) { return page_decode; }
EMSCRIPTEN_KEEPALIVE knell_release_fn release_callback(void) { return page_release_clip; }
EMSCRIPTEN_KEEPALIVE knell_release_fn free_callback(void) { return free; }
