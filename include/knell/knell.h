/* knell for C99, and for any language that can call C. Link `knell::c`, or `-lknell`.
 *
 * - A call returns KNELL_OK or a reason, and knell_last_error() has the message. A call that fails to make a handle
 *   stores NULL. A pointer may be NULL only where a comment says so, and in every `_destroy`.
 * - Fill a descriptor with its `_init` or `_get` function, passing `sizeof` it, then change what you need.
 * - Strings are UTF-8, and are copied. Strings and lists that knell returns belong to the handle that was asked, and
 *   last until the next call of the same function on it.
 * - Use an engine, and all that is made from it, on one thread, except where a comment says otherwise. Changes take
 *   effect together at the next knell_update(). Handles may be destroyed in any order.
 * - Times and fades are seconds, and plain lengths metres. Points and velocities are in the game's own space.
 */
#ifndef KNELL_KNELL_H
#define KNELL_KNELL_H

#include <stddef.h>
#include <stdint.h>

#ifndef KNELL_API
#define KNELL_API
#endif

#ifdef __cplusplus
extern "C" {
#endif
/* NOLINTBEGIN(modernize-use-using) */

/* ---- Basics */

/** In a field or argument marked optional: no value. A vector or an array is unset if its first number is. */
#define KNELL_UNSET (-2147483647 - 1)

typedef int32_t knell_bool;

typedef int32_t knell_result;
enum {
  KNELL_OK = 0,
  KNELL_BAD_ARGUMENT = 1, /**< Null, out of range, or a descriptor that was not initialised. Nothing was done. */
  KNELL_FAILED = 2,       /**< A file, a line or the system let the call down. */
  KNELL_NOT_BUILT = 3,    /**< This library was built without the adapter that the call needs. */
  KNELL_OUT_OF_MEMORY = 4
};

/** One line about this thread's latest failure. Never NULL. */
KNELL_API const char* knell_last_error(void);
/** The library's version, such as "0.1.0". */
KNELL_API const char* knell_version(void);

typedef struct knell_engine knell_engine;
typedef struct knell_device knell_device;
typedef struct knell_recorder knell_recorder;
typedef struct knell_sound knell_sound;
typedef struct knell_live knell_live;
typedef struct knell_library knell_library;
typedef struct knell_mesh knell_mesh;
typedef struct knell_character knell_character;
typedef struct knell_access knell_access;

typedef struct knell_vec3 {
  float x, y, z;
} knell_vec3;

/** One playing of a sound. Safe to keep: once the voice ends, calls ignore it. A generation of 0 is no voice. */
typedef struct knell_voice {
  uint32_t index, generation;
} knell_voice;

/** Any number by which the game knows a body. 0 is no body. */
typedef uint64_t knell_body;

/** Those that a game adds follow the built-in ones. */
typedef int32_t knell_material;
enum {
  KNELL_MATERIAL_DEFAULT = 0,
  KNELL_MATERIAL_STONE = 1,
  KNELL_MATERIAL_WOOD = 2,
  KNELL_MATERIAL_METAL = 3,
  KNELL_MATERIAL_GLASS = 4,
  KNELL_MATERIAL_RUBBER = 5,
  KNELL_MATERIAL_DIRT = 6,
  KNELL_MATERIAL_PLASTIC = 7,
  KNELL_MATERIAL_CARPET = 8,
  KNELL_MATERIAL_GRASS = 9,
  KNELL_MATERIAL_GRAVEL = 10,
  KNELL_MATERIAL_SNOW = 11,
  KNELL_MATERIAL_WATER = 12,
  KNELL_MATERIAL_PADDING = 13,
  KNELL_MATERIAL_FOLIAGE = 14,
  KNELL_MATERIAL_SAND = 15,
  KNELL_MATERIAL_MUD = 16,
  KNELL_MATERIAL_LEAVES = 17
};

/** The octaves from 125 Hz to 8 kHz. */
#define KNELL_BANDS 7

/** Says that knell has finished with a callback's `user`. It runs on the game's thread. */
typedef void (*knell_release_fn)(void* user);

/* ---- The engine */

typedef int32_t knell_mode;
enum {
  KNELL_MODE_STEREO = 0,
  KNELL_MODE_MONO = 1,
  KNELL_MODE_BINAURAL = 2, /**< A model of the head, for headphones. */
  KNELL_MODE_HRTF = 3,     /**< Measured ears, for headphones. */
  KNELL_MODE_STEAM = 4,    /**< Steam Audio, if KNELL_MODE=steam has loaded it. Otherwise measured ears. */
  KNELL_MODE_5_1 = 5,
  KNELL_MODE_7_1 = 6,
  KNELL_MODE_CUSTOM = 7 /**< A spatializer set from C++. Otherwise measured ears. */
};

typedef int32_t knell_up;
enum { KNELL_UP_Y = 0, KNELL_UP_Z = 1 };

typedef int32_t knell_log_level;
enum { KNELL_LOG_INFO = 0, KNELL_LOG_WARNING = 1, KNELL_LOG_ERROR = 2 };

/** One line at a time; never on the audio thread, nor from two threads at once. It must not call knell. */
typedef void (*knell_log_fn)(void* user, knell_log_level level, const char* message);

typedef struct knell_engine_settings {
  uint32_t struct_size;
  int32_t rate; /**< 8000 to 192000. */
  knell_mode mode;
  int32_t voices;   /**< The most sounds mixed at once, 1 to 4096. */
  int32_t emitters; /**< The most sounds playing at once, heard or not. */
  knell_up up;      /**< This and the next two are the game's space. */
  knell_bool left_handed;
  float metres_per_unit;
  knell_bool air; /**< Distance dulls a sound. */
  knell_bool doppler;
  uint64_t seed;
  knell_log_fn log; /**< NULL: standard error. It must last until the engine and all made from it are destroyed. */
  void* log_user;
} knell_engine_settings;

typedef struct knell_listener {
  uint32_t struct_size;
  knell_vec3 position;
  knell_vec3 forward;       /**< Optional; -Z by default. */
  knell_vec3 up;            /**< Optional. */
  knell_vec3 velocity;      /**< Optional; worked out from how the position moves. */
  knell_vec3 distance_from; /**< Optional. Third person: distances count from here, directions from `position`. */
  knell_body body;          /**< The player's own, which rays skip. */
} knell_listener;

typedef struct knell_status {
  uint32_t struct_size;
  int32_t rate;
  knell_mode mode;
  int32_t channels; /**< What the mode needs. */
  int32_t playing;  /**< Voices now, heard or not. */
  int32_t mixed, peak_mixed;
  uint64_t started, stolen, dropped;
  uint64_t clock; /**< Frames rendered so far. */
} knell_status;

KNELL_API knell_result knell_engine_settings_init(knell_engine_settings* settings, size_t size);
/** `settings` may be NULL. */
KNELL_API knell_result knell_engine_create(const knell_engine_settings* settings, knell_engine** out);
/** The engine lives on until its device, recorders, libraries, characters and access are destroyed too. */
KNELL_API void knell_engine_destroy(knell_engine* engine);
KNELL_API knell_result knell_get_status(knell_engine* engine, knell_status* out, size_t size);

KNELL_API knell_result knell_listener_init(knell_listener* listener, size_t size);
KNELL_API knell_result knell_set_listener(knell_engine* engine, const knell_listener* listener);
/** Split screen: sets listener 0 to 3, and makes it and all before it listen. Each sound is mixed for one of them. */
KNELL_API knell_result knell_set_listener_at(knell_engine* engine, uint32_t index, const knell_listener* listener);
KNELL_API knell_result knell_set_view_at(knell_engine* engine, uint32_t index, float x, float y, float width,
                                         float height);
/** From 1 to 4. */
KNELL_API knell_result knell_set_listener_count(knell_engine* engine, uint32_t count);
/** A floating origin: adds `offset` to every position that knell holds, a mesh's too. Call it before giving new ones.
 */
KNELL_API knell_result knell_shift_origin(knell_engine* engine, knell_vec3 offset);
/** Makes the engine 2D until the next listener: what the screen shows, in the pixels that positions use. */
KNELL_API knell_result knell_set_view(knell_engine* engine, float x, float y, float width, float height);
/** Once a frame. Nothing is heard without it. */
KNELL_API knell_result knell_update(knell_engine* engine, double seconds);

/* ---- Output */

/** For a game with no knell_device: the audio thread's one call. `channels` is 1 to 8, whatever the mode. */
KNELL_API knell_result knell_render(knell_engine* engine, float* interleaved, size_t frames, int32_t channels);
/** With no audio thread at all: updates and renders in turn. */
KNELL_API knell_result knell_render_offline(knell_engine* engine, float* interleaved, size_t frames, int32_t channels);
/** As on a server: each update mixes its own seconds, which only recorders hear. */
KNELL_API knell_result knell_set_mix_in_update(knell_engine* engine, knell_bool on);
KNELL_API knell_result knell_set_mode(knell_engine* engine, knell_mode mode);
/** Gives KNELL_MODE_HRTF the ears in a SOFA file. Needs the SOFA adapter. */
KNELL_API knell_result knell_use_sofa(knell_engine* engine, const char* path);
/** The same for the bytes of a `.ears` file, with no adapter. */
KNELL_API knell_result knell_use_ears(knell_engine* engine, const void* bytes, size_t count);
KNELL_API knell_result knell_set_air(knell_engine* engine, knell_bool on);
KNELL_API knell_result knell_set_doppler(knell_engine* engine, knell_bool on);
/** Brings loud and quiet sounds closer together. */
KNELL_API knell_result knell_set_narrow_range(knell_engine* engine, knell_bool on);

/* ---- The sound card and recording. These need the device adapter. */

typedef struct knell_device_settings {
  uint32_t struct_size;
  float buffer;                /**< Seconds, 0.001 to 0.1. */
  const char* name;            /**< From knell_list_devices(). NULL or empty follows the system's default. */
  knell_bool silent;           /**< Keeps time without opening a sound card. */
  knell_bool obey_environment; /**< KNELL_AUDIO, KNELL_RECORD, KNELL_MODE, KNELL_HRTF and KNELL_SIMD. */
} knell_device_settings;

typedef struct knell_device_status {
  uint32_t struct_size;
  knell_bool audible; /**< If not, it only keeps time. */
  const char* name;
  int32_t channels;
  float load;     /**< The share of the time that goes on mixing. */
  double latency; /**< Seconds from the mix to the speaker; 0 when it is not audible. */
} knell_device_status;

typedef struct knell_recorder_settings {
  uint32_t struct_size;
  knell_bool float_samples; /**< Exact, in place of 16-bit. */
  int32_t channels;         /**< 0: those of the engine's mode. */
} knell_recorder_settings;

KNELL_API knell_result knell_device_settings_init(knell_device_settings* settings, size_t size);
/** Plays the engine, which takes one device at a time. With no sound card it keeps time. `settings` may be NULL. */
KNELL_API knell_result knell_device_create(knell_engine* engine, const knell_device_settings* settings,
                                           knell_device** out);
KNELL_API void knell_device_destroy(knell_device* device);
/** Moves to another output. NULL is the default one. */
KNELL_API knell_result knell_device_select(knell_device* device, const char* name);
/** Closes KNELL_RECORD's file now, and says whether all of it was written. */
KNELL_API knell_result knell_device_finish_recording(knell_device* device);
KNELL_API knell_result knell_device_get_status(knell_device* device, knell_device_status* out, size_t size);
KNELL_API knell_result knell_list_devices(knell_engine* engine, const char* const** names, size_t* count);

KNELL_API knell_result knell_recorder_settings_init(knell_recorder_settings* settings, size_t size);
/** Records the mix to a WAV file. `settings` may be NULL. */
KNELL_API knell_result knell_recorder_create(knell_engine* engine, const char* path,
                                             const knell_recorder_settings* settings, knell_recorder** out);
/** Closes the file, and says whether all of it was written. */
KNELL_API knell_result knell_recorder_finish(knell_recorder* recorder);
KNELL_API void knell_recorder_destroy(knell_recorder* recorder);

/* ---- Sounds. Any thread may make one, and any engine play it. Every `settings` here may be NULL. */

typedef int32_t knell_falloff;
enum { KNELL_FALLOFF_INVERSE = 0, KNELL_FALLOFF_LINEAR = 1, KNELL_FALLOFF_NONE = 2 };

typedef int32_t knell_storage;
enum { KNELL_STORAGE_AUTOMATIC = 0, KNELL_STORAGE_MEMORY = 1, KNELL_STORAGE_STREAM = 2 };

typedef struct knell_sound_settings {
  uint32_t struct_size;
  knell_bool loop;
  double loop_start, loop_end; /**< Optional; the file's own, or the whole sound. */
  const char* name;            /**< Names the sound in errors. */
  const char* caption;
  const char* category; /**< "effects" by default. */
  float volume_db;
  float pitch;
  float pitch_randomness, volume_randomness; /**< Each play multiplies by 1 plus or minus this. */
  float min_distance, max_distance;          /**< Full level within the one, silent beyond the other. */
  knell_falloff falloff;
  float radius; /**< The sound widens to both ears as the listener nears this. */
  knell_bool doppler;
  float reverb_send;
  int32_t priority;        /**< Optional. Higher wins a voice. */
  knell_material material; /**< Optional. */
  int32_t max_copies;      /**< One more than this at once stops the oldest. 0 is no limit. */
  float min_gap;           /**< A play sooner than this after the last is ignored. */
} knell_sound_settings;

typedef struct knell_format {
  uint32_t struct_size;
  int32_t channels, rate;
  int64_t frames;
} knell_format;

typedef struct knell_live_settings {
  uint32_t struct_size;
  int32_t rate, channels;
  float latency;           /**< Kept in hand against late pushes. */
  float capacity;          /**< The most that can wait to be played. */
  knell_bool follow_drift; /**< Bends the speed by up to 1 % to keep `latency` in hand. */
} knell_live_settings;

KNELL_API knell_result knell_sound_settings_init(knell_sound_settings* settings, size_t size);
KNELL_API knell_result knell_sound_from_samples(const float* interleaved, size_t frames, int32_t channels, int32_t rate,
                                                const knell_sound_settings* settings, knell_sound** out);
/** A line as the ZzFX designer writes it. */
KNELL_API knell_result knell_sound_from_zzfx(const char* line, const knell_sound_settings* settings, knell_sound** out);
/** WAV, FLAC, Ogg Vorbis, Opus or MP3. The codecs need the files adapter. */
KNELL_API knell_result knell_sound_from_file(const char* path, knell_storage storage,
                                             const knell_sound_settings* settings, knell_sound** out);
/** The same from a file's bytes, which are copied. */
KNELL_API knell_result knell_sound_from_bytes(const void* bytes, size_t count, knell_storage storage,
                                              const knell_sound_settings* settings, knell_sound** out);
/** A `.sound.json` or `.mres` file with its own settings, or an audio file. */
KNELL_API knell_result knell_sound_load(const char* path, knell_sound** out);
/** Each play picks one, never the same twice running. */
KNELL_API knell_result knell_sound_from_variations(knell_sound* const* choices, size_t count,
                                                   const knell_sound_settings* settings, knell_sound** out);
/** All play together, as one voice. */
KNELL_API knell_result knell_sound_from_layers(knell_sound* const* layers, size_t count,
                                               const knell_sound_settings* settings, knell_sound** out);
/** The text of a `.sound.json` file. Its paths are relative to `folder`, which may be NULL. Needs the data adapter. */
KNELL_API knell_result knell_sound_from_json(const char* text, const char* folder, knell_sound** out);
/** The same on an engine's thread, where the text may name its materials, such as a mix's. `engine` may be NULL. */
KNELL_API knell_result knell_sound_from_json_for(knell_engine* engine, const char* text, const char* folder,
                                                 knell_sound** out);
/** Another sound that shares these samples. */
KNELL_API knell_result knell_sound_with(const knell_sound* sound, const knell_sound_settings* settings,
                                        knell_sound** out);
/** Voices that are playing it carry on. */
KNELL_API void knell_sound_destroy(knell_sound* sound);
KNELL_API knell_result knell_sound_get_settings(knell_sound* sound, knell_sound_settings* out, size_t size);
KNELL_API knell_result knell_sound_get_format(const knell_sound* sound, knell_format* out, size_t size);
/** Whether it plays until it is released: it or a part loops, repeats or has a release layer. */
KNELL_API knell_result knell_sound_goes_on(const knell_sound* sound, knell_bool* out);
/** Its own samples, with no volume or pitch applied. Past its end they are 0. */
KNELL_API knell_result knell_sound_read(const knell_sound* sound, int64_t first_frame, float* interleaved,
                                        size_t frames);

/* Every setting by its key in sound files, for editors and for those that knell_sound_settings lacks. */

typedef int32_t knell_setting_type;
enum {
  KNELL_SETTING_FLAG = 0,
  KNELL_SETTING_WHOLE = 1,
  KNELL_SETTING_NUMBER = 2,
  KNELL_SETTING_INTERVAL = 3, /**< Two numbers, or one for both. */
  KNELL_SETTING_CHOICE = 4,   /**< An index into `choices`. */
  KNELL_SETTING_TEXT = 5,
  KNELL_SETTING_MARKERS = 6
};

/** Its text lasts as long as the library. */
typedef struct knell_setting {
  uint32_t struct_size;
  knell_setting_type type;
  const char *name, *label, *unit, *help, *group;
  const char* choices; /**< Separated by commas. */
  const char* default_text;
  double default_number;          /**< Optional. */
  double low, high;               /**< Values outside are clamped. */
  double slider_low, slider_high; /**< Equal if it suits no slider. */
  knell_bool takes_curves;
} knell_setting;

KNELL_API size_t knell_setting_count(void);
KNELL_API knell_result knell_setting_get(size_t index, knell_setting* out, size_t size);
/* These make the handle stand for another sound with the same samples. Voices that are playing keep the old one. */
/** A flag, a number, a choice or an interval. A `count` of 0 puts the default back. */
KNELL_API knell_result knell_sound_set_numbers(knell_sound* sound, const char* setting, const double* numbers,
                                               size_t count);
KNELL_API knell_result knell_sound_set_text(knell_sound* sound, const char* setting, const char* text);
/** `count` points, each the parameter's value and then the setting's. None removes that parameter's curve. */
KNELL_API knell_result knell_sound_set_curve(knell_sound* sound, const char* setting, const char* parameter,
                                             const float* points, size_t count);
/** `name` or `caption` may be NULL. */
KNELL_API knell_result knell_sound_add_marker(knell_sound* sound, double seconds, const char* name,
                                              const char* caption);
/** `numbers` has room for two. `count` is 0 for a setting that is unset. */
KNELL_API knell_result knell_sound_get_numbers(const knell_sound* sound, const char* setting, double* numbers,
                                               size_t* count);

KNELL_API knell_result knell_live_settings_init(knell_live_settings* live, size_t size);
/** Audio that the game makes as it goes: push to `out`, and play `sound`. Destroy both. `live` may be NULL. */
KNELL_API knell_result knell_live_create(const knell_live_settings* live, const knell_sound_settings* settings,
                                         knell_live** out, knell_sound** sound);
/** Nothing more is coming: the voice ends once it has played the rest. */
KNELL_API void knell_live_destroy(knell_live* live);
/** Any thread. `taken`, which may be NULL, is less than `frames` only when the capacity is reached. */
KNELL_API knell_result knell_live_push(knell_live* live, const float* interleaved, size_t frames, size_t* taken);
/** Any thread. What is pushed and not yet played. */
KNELL_API knell_result knell_live_get_buffered(knell_live* live, double* seconds);

/** All the sounds in and under a folder. Needs the data adapter. A faulty file is logged; the rest load. */
KNELL_API knell_result knell_library_create(knell_engine* engine, const char* folder, knell_library** out);
KNELL_API void knell_library_destroy(knell_library* library);
/** `ui/click.sound.json` is called "ui/click". The sound follows edits to its file. Destroy it like any other. */
KNELL_API knell_result knell_library_get(knell_library* library, const char* name, knell_sound** out);
/** Once a frame, to reload the files that change. */
KNELL_API knell_result knell_library_poll(knell_library* library);

/* ---- The game's own decoders and files. Any thread but the audio thread may run these callbacks, and their `release`,
 * several at once. Each open decoder or file is read by one thread at a time. */

/** Fills all the frames, which lie within the sound, and follow on from the last call's unless a voice has jumped. */
typedef knell_bool (*knell_decode_fn)(void* cursor, int64_t first_frame, float* interleaved, size_t frames);

typedef struct knell_decoder {
  uint32_t struct_size;
  int32_t channels, rate;
  knell_storage storage;
  int64_t frames;
  int64_t loop_start, loop_end; /**< Frames. Equal if it has no loop points. */
  knell_decode_fn read;
  void* (*open)(void* user); /**< A cursor for one reader, or NULL on failure. With no `open`, `user` is the cursor. */
  knell_release_fn close;    /**< Of a cursor. May be NULL, as may `release`. */
  knell_release_fn release;
  void* user;
} knell_decoder;

/** Returns a sound with the samples, which knell destroys, or NULL to leave them to knell. `name` is an audio file's
 * path or, for a part that knell would synthesise, a sound file of that part alone: so a game can make those elsewhere.
 */
typedef knell_sound* (*knell_load_audio_fn)(void* user, const char* name, knell_bool is_synthesised,
                                            knell_storage storage);

KNELL_API knell_result knell_decoder_init(knell_decoder* decoder, size_t size);
KNELL_API knell_result knell_sound_from_decoder(const knell_decoder* decoder, const knell_sound_settings* settings,
                                                knell_sound** out);
/** From now on, in this process, it is asked first for the audio of sound files. NULL removes it. */
KNELL_API knell_result knell_set_audio_loader(knell_load_audio_fn load, knell_release_fn release, void* user);

typedef struct knell_file_info {
  int64_t size;
  int64_t version; /**< A library reloads a file when this changes. */
  knell_bool is_folder;
} knell_file_info;

/** Fills all the bytes, which lie within the file. */
typedef knell_bool (*knell_read_file_fn)(void* file, int64_t offset, void* bytes, size_t count);

/** A source of files, such as a pak. Paths have `/`, and no `.` or `..`. */
typedef struct knell_file_reader {
  uint32_t struct_size;
  knell_bool (*info)(void* user, const char* path, knell_file_info* out); /**< False sends knell to the disk. */
  void* (*open)(void* user, const char* path);                            /**< NULL on failure. */
  knell_read_file_fn read;
  knell_release_fn close; /**< Of a file. May be NULL, as may the next two. */
  const char* (*list)(void* user, const char* folder, size_t index); /**< A name in a folder; NULL past the last. */
  knell_release_fn release;
  void* user;
} knell_file_reader;

KNELL_API knell_result knell_file_reader_init(knell_file_reader* reader, size_t size);
/** From now on, all that knell reads in this process is asked of it first. NULL removes it. Needs the data adapter. */
KNELL_API knell_result knell_set_file_reader(const knell_file_reader* reader);

/* ---- Voices */

typedef int32_t knell_cue_kind;
enum {
  KNELL_CUE_SOUND = 0,
  KNELL_CUE_IMPACT = 1,
  KNELL_CUE_BREAK = 2,
  KNELL_CUE_ROLL = 3,
  KNELL_CUE_SLIDE = 4,
  KNELL_CUE_FOOTSTEP = 5,
  KNELL_CUE_EARCON = 6,
  KNELL_CUE_PING = 7
};

typedef struct knell_cone {
  uint32_t struct_size;
  knell_vec3 direction;
  float inner_degrees, outer_degrees; /**< Full widths: full level inside the one, `outer_gain` outside the other. */
  float outer_gain;
} knell_cone;

typedef int32_t knell_boundary;
enum { KNELL_AT_FRAME = 0, KNELL_NEXT_BEAT = 1, KNELL_NEXT_BAR = 2, KNELL_NEXT_END = 3 };

/** When a change takes effect, to the sample. All zeros, or a NULL pointer to it, is at once. */
typedef struct knell_when {
  knell_boundary at; /**< It waits for the first of these in the voice `of`, from `frame` on. */
  knell_voice of;
  uint64_t frame; /**< On knell_status's clock. */
} knell_when;

typedef struct knell_parameter {
  const char* name;
  float value;
} knell_parameter;

typedef struct knell_play_options {
  uint32_t struct_size;
  knell_vec3 position; /**< Optional; without it the sound is not spatial. */
  knell_vec3 velocity; /**< Optional; worked out from how the position moves. */
  float volume, pitch; /**< Factors, on top of the sound's own. */
  float pan;           /**< -1 (left) to 1, for a sound that is not spatial. */
  float fade_in;
  knell_bool paused;
  knell_bool ride_with_listener; /**< The position is in the listener's frame: +X right, +Y up, -Z ahead. */
  knell_cue_kind kind;
  double offset;          /**< Seconds into the sound to start from. */
  uint64_t start_frame;   /**< On knell_status's clock. A frame that has passed plays at once. */
  knell_body body;        /**< The one that makes the sound, which does not muffle it. */
  const knell_cone* cone; /**< May be NULL. */
  /* The rest are optional, or NULL, and stand in for the sound's own settings. */
  const char* category;
  const char* caption;
  knell_bool loop;
  float min_distance, max_distance;
  knell_falloff falloff;
  float radius;
  knell_bool doppler;
  float reverb_send;
  int32_t priority;
  knell_material material;
  const knell_when* when;            /**< May be NULL. */
  const knell_parameter* parameters; /**< Its own first values. */
  size_t parameter_count;
  knell_bool travels; /**< Optional, as is the next. */
  float occlusion;
  const knell_vec3* along; /**< May be NULL: the points of a line that it lies along, counted from `position`. */
  size_t along_count;
  knell_vec3 within_min, within_max; /**< Optional: a box that it fills, counted likewise. */
  uint32_t listener;                 /**< Whom it rides with. */
} knell_play_options;

KNELL_API knell_result knell_cone_init(knell_cone* cone, size_t size);
KNELL_API knell_result knell_play_options_init(knell_play_options* options, size_t size);
/** `options` and `out` may be NULL. It succeeds with no voice if the play is too soon, or every emitter is taken. */
KNELL_API knell_result knell_play(knell_engine* engine, const knell_sound* sound, const knell_play_options* options,
                                  knell_voice* out);
/** A fade of 0 is a glide just long enough not to click. */
KNELL_API knell_result knell_voice_stop(knell_engine* engine, knell_voice voice, float fade);
KNELL_API knell_result knell_voice_stop_at(knell_engine* engine, knell_voice voice, float fade, const knell_when* when);
/** Ends its repeats and leaves its loops, plays what is left, and starts its release layers. */
KNELL_API knell_result knell_voice_release(knell_engine* engine, knell_voice voice, const knell_when* when);
KNELL_API knell_result knell_voice_pause(knell_engine* engine, knell_voice voice);
KNELL_API knell_result knell_voice_resume(knell_engine* engine, knell_voice voice);
KNELL_API knell_result knell_voice_seek(knell_engine* engine, knell_voice voice, double seconds);
KNELL_API knell_result knell_voice_set_volume(knell_engine* engine, knell_voice voice, float gain, float fade);
KNELL_API knell_result knell_voice_set_pitch(knell_engine* engine, knell_voice voice, float pitch, float fade);
KNELL_API knell_result knell_voice_set_pan(knell_engine* engine, knell_voice voice, float pan, float fade);
/** Moves a voice that was played with a position. */
KNELL_API knell_result knell_voice_set_position(knell_engine* engine, knell_voice voice, knell_vec3 position);
/** `velocity` is optional. */
KNELL_API knell_result knell_voice_set_velocity(knell_engine* engine, knell_voice voice, knell_vec3 velocity);
/** NULL removes it. */
KNELL_API knell_result knell_voice_set_cone(knell_engine* engine, knell_voice voice, const knell_cone* cone);
/** As a wall that passes this share (0 to 1, optional) would, in place of the level's own walls. */
KNELL_API knell_result knell_voice_set_muffling(knell_engine* engine, knell_voice voice, float transmission);
/** True until it ends: while it waits, is paused, is inaudible or fades out, too. */
KNELL_API knell_result knell_voice_is_playing(knell_engine* engine, knell_voice voice, knell_bool* out);
KNELL_API knell_result knell_voice_is_paused(knell_engine* engine, knell_voice voice, knell_bool* out);
KNELL_API knell_result knell_voice_get_playback_position(knell_engine* engine, knell_voice voice, double* seconds);
/** The voices that ended in the last update. */
KNELL_API knell_result knell_list_ended(knell_engine* engine, const knell_voice** voices, size_t* count);

/* ---- Parameters, which the curves of sounds and buses follow. Each is 0 until set, and a voice's own wins. */

KNELL_API knell_result knell_set_parameter(knell_engine* engine, const char* name, float value, float seconds,
                                           const knell_when* when);
KNELL_API knell_result knell_get_parameter(knell_engine* engine, const char* name, float* value);
KNELL_API knell_result knell_voice_set_parameter(knell_engine* engine, knell_voice voice, const char* name, float value,
                                                 float seconds, const knell_when* when);
KNELL_API knell_result knell_voice_get_parameter(knell_engine* engine, knell_voice voice, const char* name,
                                                 float* value);

/* ---- Beats, markers, and why a voice cannot be heard */

typedef int32_t knell_marker_kind;
enum { KNELL_MARKER_BEAT = 0, KNELL_MARKER_BAR = 1 /**< In place of its first beat. */, KNELL_MARKER_NAMED = 2 };

typedef struct knell_marker {
  knell_voice voice;
  knell_marker_kind kind;
  int32_t beat; /**< Within its bar, from 0. */
  int64_t bar;
  const char *name, *caption;
  uint64_t frame; /**< On knell_status's clock. */
  double seconds; /**< Until it is rendered. */
} knell_marker;

typedef struct knell_gain_stage {
  const char* name;
  float gain_db; /**< -200 is silence. */
} knell_gain_stage;

typedef struct knell_voice_info {
  uint32_t struct_size;
  knell_bool playing; /**< If not, only `why` is set. */
  knell_bool mixed;
  knell_vec3 position; /**< Optional. */
  const char *name, *category;
  const char* why; /**< One sentence that names what takes most from it. */
  double time;
  float gain_db; /**< The sum of its stages. */
  const knell_gain_stage* stages;
  size_t stage_count;
  const knell_parameter* parameters;
  size_t parameter_count;
} knell_voice_info;

/** The beats and markers that came within about two updates of being heard in the last update, each once. */
KNELL_API knell_result knell_list_markers(knell_engine* engine, const knell_marker* const** markers, size_t* count);
KNELL_API knell_result knell_list_voices(knell_engine* engine, const knell_voice** voices, size_t* count);
/** For a voice that ended lately it says why, and for no voice why the last play was refused. */
KNELL_API knell_result knell_voice_get_info(knell_engine* engine, knell_voice voice, knell_voice_info* out,
                                            size_t size);
/** Its state as bytes, for a saved game. `count` is 0 if it has ended. */
KNELL_API knell_result knell_voice_save(knell_engine* engine, knell_voice voice, const void** bytes, size_t* count);
/** Goes on from there with the same variation, pitch and frame. It fails if the state is not of this sound. */
KNELL_API knell_result knell_voice_restore(knell_engine* engine, const knell_sound* sound, const void* bytes,
                                           size_t count, knell_voice* out);

/* ---- Categories, which are the buses. "master" stands for all of them. "music", "ambience", "effects", "impacts",
 * "footsteps", "voice" and "ui" are built in, and any other name of 1 to 63 bytes adds one. A slash makes a child. */

typedef struct knell_ducking {
  uint32_t struct_size;
  float depth_db; /**< 0 removes the ducking. */
  const char* by; /**< The category that turns this one down; "voice" by default. */
  float attack, release;
} knell_ducking;

/** Changes a bus's samples in place. It runs on the audio thread: it must not lock, allocate, wait or call knell. */
typedef void (*knell_effect_fn)(void* user, float* const* channels, size_t channel_count, size_t frames);

KNELL_API knell_result knell_category_set_volume(knell_engine* engine, const char* category, float gain, float fade);
KNELL_API knell_result knell_category_get_volume(knell_engine* engine, const char* category, float* gain);
/** The player's own setting, which multiplies the game's. */
KNELL_API knell_result knell_category_set_player_volume(knell_engine* engine, const char* category, float gain);
KNELL_API knell_result knell_category_set_muted(knell_engine* engine, const char* category, knell_bool muted);
KNELL_API knell_result knell_category_stop(knell_engine* engine, const char* category, float fade);
/** The master's pause and pitch spare "ui", so that the menu keeps sounding. */
KNELL_API knell_result knell_category_pause(knell_engine* engine, const char* category);
KNELL_API knell_result knell_category_resume(knell_engine* engine, const char* category);
KNELL_API knell_result knell_category_set_pitch(knell_engine* engine, const char* category, float pitch, float fade);
/** `cutoff_hz` is optional. */
KNELL_API knell_result knell_category_set_low_pass(knell_engine* engine, const char* category, float cutoff_hz,
                                                   float fade);
KNELL_API knell_result knell_ducking_init(knell_ducking* ducking, size_t size);
KNELL_API knell_result knell_category_set_ducking(knell_engine* engine, const char* category,
                                                  const knell_ducking* ducking);
/** In place of all its effects; NULL is none. An old effect runs on for an update or more, until its `release` (or
 * NULL). */
KNELL_API knell_result knell_category_set_effect(knell_engine* engine, const char* category, knell_effect_fn process,
                                                 knell_release_fn release, void* user);
/** After those that it has, up to 8. If the bus is full, `release` is called at once. */
KNELL_API knell_result knell_category_add_effect(knell_engine* engine, const char* category, knell_effect_fn process,
                                                 knell_release_fn release, void* user);
/** The bus's own time, which pauses and stretches with it. */
KNELL_API knell_result knell_category_get_time(knell_engine* engine, const char* category, double* seconds);
/** How far other buses have turned it down just now. */
KNELL_API knell_result knell_category_get_ducked_db(knell_engine* engine, const char* category, float* db);
/** The bus's recent output, as amplitudes. */
KNELL_API knell_result knell_category_get_level(knell_engine* engine, const char* category, float* peak, float* rms);

/* ---- The mix. A library loads the one in its folder, and reloads it. After a failure the last mix stays. */

/** Glides to a `*.mix.json` file, in place of the last mix. */
KNELL_API knell_result knell_load_mix(knell_engine* engine, const char* path);
/** The same from the file's text. Its paths are relative to `folder`, which may be NULL. */
KNELL_API knell_result knell_set_mix(knell_engine* engine, const char* text, const char* folder);
/** One bus's settings, as they stand in such a file: `{"high_pass": 400, "drive": 4}`. */
KNELL_API knell_result knell_category_set_mix(knell_engine* engine, const char* category, const char* text);
/** The output's highest true peak. Optional. */
KNELL_API knell_result knell_set_ceiling(knell_engine* engine, float true_peak_db);

/** By ITU-R BS.1770. Each is minus infinity until there is sound enough to measure. */
typedef struct knell_loudness {
  uint32_t struct_size;
  float lufs;                            /**< Of everything so far. */
  float momentary_lufs, short_term_lufs; /**< Of the last 0.4 s and 3 s. */
  float true_peak_db;
} knell_loudness;

/** Starts measuring the master afresh, or stops. */
KNELL_API knell_result knell_measure_loudness(knell_engine* engine, knell_bool on);
KNELL_API knell_result knell_get_loudness(knell_engine* engine, knell_loudness* out, size_t size);

/* ---- Materials */

#define KNELL_MAX_MODES 16

/** To make one, get the nearest built-in one and give it a new name. */
typedef struct knell_material_desc {
  uint32_t struct_size;
  const char* name;
  const char* caption;           /**< "Wood" gives "Wood impact". */
  const knell_sound* impact;     /**< A recording to play in place of the synthesised one, or NULL. */
  const knell_sound* footstep;   /**< Likewise. */
  float absorption[KNELL_BANDS]; /**< The share of energy lost in a bounce. */
  float scattering;
  float transmission;                    /**< Amplitude through 0.3 m. */
  float transmission_bands[KNELL_BANDS]; /**< Optional; stands in for `transmission` and its low-pass. */
  float sheet_thickness;                 /**< What a lone sheet counts as. */
  float density, restitution, friction;  /**< The last two are for the game's own use. */
  /* How it sounds when struck: the fields of `Timbre` in knell/material.hpp. */
  float mode_ratios[KNELL_MAX_MODES];
  uint32_t mode_count; /**< 0: a body's shape gives its modes. */
  float base_hz, ring, damping, tilt, beat_hz, noise, noise_hz, noise_ring, grains, bubbles, hardness, level;
  knell_material like; /**< The built-in one whose usual shape it has, and that it is like underfoot. */
  float stiffness;     /**< Young's modulus in pascals. */
} knell_material_desc;

KNELL_API knell_result knell_get_material(knell_engine* engine, knell_material material, knell_material_desc* out,
                                          size_t size);
/** Replaces the material of that name, or adds one. `out` may be NULL. */
KNELL_API knell_result knell_set_material(knell_engine* engine, const knell_material_desc* desc, knell_material* out);
/** By its name, or an obvious word in a name such as "M_OakPlanks_02". KNELL_FAILED if there is none. */
KNELL_API knell_result knell_find_material(knell_engine* engine, const char* name, knell_material* out);
/** For a body that has none. `density` (kg/m^3) and `stiffness` (pascals) are 0 if unknown; the others are 0 to 1. */
KNELL_API knell_result knell_guess_material(float density, float stiffness, float metallic, float roughness,
                                            knell_material* out);
/** Loads its recordings and gets memory for its sounds now, rather than on first use. */
KNELL_API knell_result knell_preload_material(knell_engine* engine, knell_material material);

/* ---- Geometry: the game's own ray cast, or a mesh */

typedef struct knell_ray {
  knell_vec3 origin;
  knell_vec3 direction; /**< Unit length. */
  float length;         /**< In the game's units, as is a hit's distance. */
  knell_body ignore;
} knell_ray;

typedef struct knell_ray_hit {
  float distance;
  knell_vec3 normal; /**< Unit length, facing either way. */
  knell_material material;
  knell_body body;
} knell_ray_hit;

/** Writes each ray's nearest hit, and leaves a miss as it finds it. It must not call the engine. */
typedef void (*knell_cast_fn)(void* user, const knell_ray* rays, knell_ray_hit* hits, size_t count);

/** Replaces the geometry. A NULL `cast` is an open field. `release` may be NULL. */
KNELL_API knell_result knell_set_geometry_callback(knell_engine* engine, knell_cast_fn cast, knell_release_fn release,
                                                   void* user);

/** Safe to keep: once its piece is removed, calls ignore it. */
typedef uint64_t knell_piece;

/** A piece is turned about its own origin, then moved. */
typedef struct knell_placement {
  uint32_t struct_size;
  knell_vec3 position;
  float rotation[4]; /**< A quaternion: x, y, z, w. */
} knell_placement;

typedef struct knell_mesh_options {
  uint32_t struct_size;
  float scale;
  knell_up up;             /**< The file's up axis, which is turned to Y. */
  knell_material material; /**< For whatever has no obvious word in its material's name. */
  const char* left_out;    /**< NULL, or the names of materials whose faces are left out, one a line. */
} knell_mesh_options;

KNELL_API knell_result knell_placement_init(knell_placement* placement, size_t size);
KNELL_API knell_result knell_mesh_options_init(knell_mesh_options* options, size_t size);
/** Needs the mesh adapter. Any thread may change a mesh at any time. Rays that ignore a piece's `body` pass through
 * it. Every `knell_piece* out` may be NULL. */
KNELL_API knell_result knell_mesh_create(knell_mesh** out);
/** An engine that has it as its geometry keeps it. */
KNELL_API void knell_mesh_destroy(knell_mesh* mesh);
KNELL_API knell_result knell_set_geometry_mesh(knell_engine* engine, const knell_mesh* mesh);
/** Solid. */
KNELL_API knell_result knell_mesh_add_box(knell_mesh* mesh, knell_vec3 min, knell_vec3 max, knell_material material,
                                          knell_body body, knell_piece* out);
/** Three indices a triangle, wound either way. One material for all, or one for each triangle. */
KNELL_API knell_result knell_mesh_add_triangles(knell_mesh* mesh, const knell_vec3* vertices, size_t vertex_count,
                                                const uint32_t* indices, size_t triangle_count,
                                                const knell_material* materials, size_t material_count, knell_body body,
                                                knell_piece* out);
/** OBJ, glTF or GLB. `options` may be NULL. With an `engine`, on its thread, the game's own materials are known too. */
KNELL_API knell_result knell_mesh_add_file(knell_mesh* mesh, const char* path, const knell_mesh_options* options,
                                           knell_engine* engine, knell_body body, knell_piece* out);
/** A built piece as bytes, for the same build of knell where memory is not shared. It sets `count` to how many that
 * takes, and writes them if `capacity` is enough. */
KNELL_API knell_result knell_mesh_export_piece(const knell_mesh* mesh, knell_piece piece, void* bytes, size_t capacity,
                                               size_t* count);
/** It builds no triangles. Given `release`, which it calls once whether or not it succeeds, it does not copy bytes that
 * are aligned to 64. */
KNELL_API knell_result knell_mesh_import_piece(knell_mesh* mesh, void* bytes, size_t count, knell_release_fn release,
                                               knell_body body, knell_piece* out);
KNELL_API knell_result knell_mesh_move(knell_mesh* mesh, knell_piece piece, const knell_placement* placement);
KNELL_API knell_result knell_mesh_remove(knell_mesh* mesh, knell_piece piece);

/* ---- Rooms and walls */

typedef struct knell_acoustic_settings {
  uint32_t struct_size;
  knell_bool occlusion; /**< Walls muffle. */
  knell_bool paths;     /**< A hidden sound comes round through openings. */
  knell_bool reverb, echoes;
  int32_t ray_budget;        /**< The most rays an update. */
  float reverb_scale;        /**< A gain on every room's tail, 0 to 4. */
  knell_bool settle_at_once; /**< For a recording: one update does all of settling, and takes milliseconds. */
  knell_bool physical;       /**< No concession to play: true rooms and walls, and every sound travels. */
} knell_acoustic_settings;

typedef int32_t knell_room_preset;
enum {
  KNELL_ROOM_FIELD = 0,
  KNELL_ROOM_ALLEY = 1,
  KNELL_ROOM_PADDED = 2,
  KNELL_ROOM_LIVING = 3,
  KNELL_ROOM_STONE = 4,
  KNELL_ROOM_HALL = 5,
  KNELL_ROOM_CATHEDRAL = 6,
  KNELL_ROOM_CAVE = 7
};

#define KNELL_MAX_ECHOES 8

typedef struct knell_echo {
  float delay, gain;
  knell_vec3 direction; /**< From the listener towards the wall. */
} knell_echo;

typedef struct knell_room {
  uint32_t struct_size;
  float rt60[KNELL_BANDS]; /**< Seconds to fall 60 dB. */
  float wet;               /**< The tail's gain. */
  float pre_delay;
  float enclosure;         /**< The share of directions that meet something: 0.5 in a field, 1 indoors. */
  float size;              /**< The mean distance between bounces. */
  float ceiling;           /**< Optional. Metres above the ears. */
  knell_material material; /**< Optional. What most of it is made of. */
  knell_echo echoes[KNELL_MAX_ECHOES];
  uint32_t echo_count;
} knell_room;

typedef struct knell_hearing {
  uint32_t struct_size;
  float gain;          /**< Distance, walls and bends together. */
  float cutoff_hz;     /**< 18 kHz is none. */
  knell_vec3 position; /**< Where it would seem to come from. */
  knell_vec3 direction;
  float distance; /**< Along the way that it travels. */
  knell_bool muffled, round_corner;
} knell_hearing;

KNELL_API knell_result knell_get_acoustic_settings(knell_engine* engine, knell_acoustic_settings* out, size_t size);
KNELL_API knell_result knell_set_acoustic_settings(knell_engine* engine, const knell_acoustic_settings* settings);
KNELL_API knell_result knell_room_init(knell_room* room, size_t size, knell_room_preset preset);
/** Stands in for the measured room. NULL goes back to measuring. */
KNELL_API knell_result knell_set_room(knell_engine* engine, const knell_room* room);
/** The listener's, as of the last update. */
KNELL_API knell_result knell_get_room(knell_engine* engine, knell_room* out, size_t size);
KNELL_API knell_result knell_get_room_at(knell_engine* engine, uint32_t listener, knell_room* out, size_t size);
/** How a sound at a point, made by `body` and with the default range, would reach the listener. */
KNELL_API knell_result knell_hear(knell_engine* engine, knell_vec3 position, knell_body body, knell_hearing* out,
                                  size_t size);

/** A place that only asks, such as a guard's ears. */
typedef struct knell_hearer {
  knell_vec3 position;
  knell_body body; /**< Its own, which rays skip. */
} knell_hearer;

typedef struct knell_noise_heard {
  float gain_db;        /**< All that arrives at 1 kHz, reverb included, against the same noise 1 m away in the open. */
  knell_vec3 direction; /**< From the hearer towards where it seems to come from. */
  float distance;       /**< Metres, along the way that it travels. */
  knell_bool muffled;
} knell_noise_heard;

/** Any thread. Writes how each hearer hears a noise that `body` makes. It needs no listener and no update. */
KNELL_API knell_result knell_heard_by(knell_engine* engine, knell_vec3 noise, knell_body body,
                                      const knell_hearer* hearers, size_t count, knell_noise_heard* answers);

/* ---- Physics. Plain speeds are metres a second. */

typedef int32_t knell_form;
enum { KNELL_FORM_USUAL = 0, KNELL_FORM_BOX = 1, KNELL_FORM_SPHERE = 2, KNELL_FORM_CYLINDER = 3 };

/** What a body's modes come from, in place of its plain size. */
typedef struct knell_body_shape {
  knell_form form;  /**< KNELL_FORM_USUAL is whatever things of its material usually are. A cylinder lies along Y. */
  knell_vec3 size;  /**< Metres along its own axes; a sphere's diameter on each. */
  knell_bool solid; /**< Optional; hollow if its mass is too light for a solid. */
} knell_body_shape;

typedef int32_t knell_shoe;
enum { KNELL_SHOE_BARE = 0, KNELL_SHOE_SOFT = 1, KNELL_SHOE_HARD = 2, KNELL_SHOE_BOOT = 3 };

typedef struct knell_contact_body {
  knell_body id;
  knell_material material;
  float mass; /**< Kilograms. 0 for what a hit cannot move. */
  float size; /**< The longest side. 0 for the ground and walls. */
} knell_contact_body;

/** Two bodies touching in one physics step. Report new and lasting contacts alike. */
typedef struct knell_contact {
  uint32_t struct_size;
  float load; /**< Optional. Newtons along the normal. */
  knell_contact_body a, b;
  knell_vec3 point;
  knell_vec3 normal;   /**< Unit length, from `b` towards `a`. */
  knell_vec3 velocity; /**< Of `a`'s surface relative to `b`'s, before the solver stops it. */
  knell_vec3 travel;   /**< Optional. Of `a`'s centre relative to `b`'s, which tells rolling from sliding. */
  knell_vec3 carried;  /**< The velocity of `b`'s surface, with which the sound moves. */
  knell_body_shape a_shape, b_shape;
  knell_vec3 a_spot, b_spot;             /**< Optional. Where each is touched, -1 to 1 along each of its axes. */
  knell_bool a_is_resting, b_is_resting; /**< It lies on something, which damps it. */
} knell_contact;

typedef struct knell_impact {
  uint32_t struct_size;
  knell_vec3 position;
  knell_material a;
  knell_material b; /**< Optional. What `a` hit. */
  float speed;
  float mass, size;       /**< Of `a`. */
  knell_body body;        /**< Does not muffle the sound. */
  knell_body_shape shape; /**< Of `a`. */
  knell_vec3 spot;        /**< Optional. Where `a` is struck, -1 to 1 along each of its axes. */
} knell_impact;

typedef struct knell_break {
  uint32_t struct_size;
  int32_t pieces;
  knell_contact_body body;
  knell_vec3 position;
  float speed; /**< Of the hit that broke it. */
  knell_body_shape shape;
} knell_break;

typedef struct knell_footstep {
  uint32_t struct_size;
  knell_vec3 position;
  float strength;        /**< About 0.4 for a walk, 0.7 for a sprint and 1 for a landing. */
  knell_material ground; /**< Optional; whatever a ray finds under `position`. */
  knell_body body;       /**< The walker. */
  knell_shoe shoe;
  float weight;  /**< Kilograms. */
  uint64_t gait; /**< Any number; each is a way of treading. 0 draws one from `body`. */
} knell_footstep;

typedef struct knell_physics_settings {
  uint32_t struct_size;
  int32_t impacts_per_update;
  float pair_gap;           /**< Between two impacts of the same two bodies. */
  int32_t rubbing_contacts; /**< How many may roll or slide at once. */
  float min_distance;       /**< If set, within which its sounds are at full level. */
  float max_distance;       /**< If set, beyond which they are silent. */
  float cache_megabytes;    /**< The most that bodies' modes take. */
} knell_physics_settings;

typedef struct knell_bone {
  const char* name;
  int32_t parent;      /**< -1 for none. */
  knell_vec3 position; /**< In any upright pose. */
} knell_bone;

KNELL_API knell_result knell_contact_init(knell_contact* contact, size_t size);
KNELL_API knell_result knell_impact_init(knell_impact* impact, size_t size);
KNELL_API knell_result knell_break_init(knell_break* broken, size_t size);
KNELL_API knell_result knell_footstep_init(knell_footstep* step, size_t size);
/** Any thread, as are the next two. */
KNELL_API knell_result knell_report_contact(knell_engine* engine, const knell_contact* contact);
KNELL_API knell_result knell_report_impact(knell_engine* engine, const knell_impact* impact);
KNELL_API knell_result knell_report_break(knell_engine* engine, const knell_break* broken);
/** `out` may be NULL. */
KNELL_API knell_result knell_play_footstep(knell_engine* engine, const knell_footstep* step, knell_voice* out);
KNELL_API knell_result knell_get_physics_settings(knell_engine* engine, knell_physics_settings* out, size_t size);
KNELL_API knell_result knell_set_physics_settings(knell_engine* engine, const knell_physics_settings* settings);

/** Plays an animated character's footsteps, with no markers. It finds the feet by their names or the rig's shape. */
KNELL_API knell_result knell_character_create(knell_engine* engine, const knell_bone* skeleton, size_t count,
                                              knell_body body, knell_character** out);
KNELL_API knell_result knell_character_set_walker(knell_character* character, knell_shoe shoe, float weight,
                                                  uint64_t gait);
KNELL_API void knell_character_destroy(knell_character* character);
/** Once a frame, with every bone's position in the world. */
KNELL_API knell_result knell_character_update(knell_character* character, const knell_vec3* bones, size_t count,
                                              double seconds);

/* ---- Cues, captions and the rest of accessibility. Lists hold pointers, so that their items can grow. */

/** What a hearing player would know about one sound. */
typedef struct knell_cue {
  knell_voice voice;
  const char* category;
  const char* caption; /**< As the game gave it, so often empty. */
  const char* name;    /**< The sound's. */
  knell_cue_kind kind;
  int32_t priority;
  knell_material material; /**< Optional. */
  float loudness;          /**< RMS amplitude at the listener. */
  knell_bool began, muffled;
  knell_bool spatial;   /**< If not, the rest means nothing. */
  knell_vec3 position;  /**< Where it seems to come from. */
  knell_vec3 direction; /**< Towards that in the listener's frame: +X right, +Y up, -Z ahead. */
  float distance;
  knell_voice played_as; /**< What knell_play() gave. A repeat or a release layer has a `voice` of its own. */
} knell_cue;

/** One for each sound that reaches the listener, as of the last update. */
KNELL_API knell_result knell_list_cues(knell_engine* engine, const knell_cue* const** cues, size_t* count);
KNELL_API knell_result knell_list_cues_at(knell_engine* engine, uint32_t listener, const knell_cue* const** cues,
                                          size_t* count);

/** What the player chooses. */
typedef struct knell_access_settings {
  uint32_t struct_size;
  knell_bool visualizer, captions, narrow_range;
  float ring_size, mark_size, opacity;
  float quietest_db;  /**< A sound below this gets no mark or caption. */
  float linger;       /**< How long a mark outlasts its sound. */
  float caption_size; /**< Pixels on a screen 1080 high. */
  knell_mode mode;    /**< Optional; as the game has it. */
  const char* sofa;   /**< Measured ears. Empty for the built-in ones. */
} knell_access_settings;

/** sRGB, with straight alpha. */
typedef struct knell_colour {
  uint8_t red, green, blue, alpha;
} knell_colour;

/** What the player chooses for one category. */
typedef struct knell_category_settings {
  uint32_t struct_size;
  knell_bool visible;
  knell_colour colour;
  float volume;
} knell_category_settings;

/** Pixels from the top left. */
typedef struct knell_point {
  float x, y;
} knell_point;

typedef struct knell_shape {
  const knell_point* points;
  size_t point_count;
  knell_colour colour;
  float stroke; /**< The line's width. With 0 it is a filled convex polygon. */
  knell_bool closed;
} knell_shape;

/** One line on a box of `backing`. */
typedef struct knell_text {
  const char* text;
  knell_point centre;
  float size;
  knell_colour colour, backing;
} knell_text;

/** Draw the shapes in order, then the texts. */
typedef struct knell_draw_list {
  const knell_shape* const* shapes;
  size_t shape_count;
  const knell_text* const* texts;
  size_t text_count;
} knell_draw_list;

typedef int32_t knell_earcon;
enum {
  KNELL_EARCON_FOCUS = 0,
  KNELL_EARCON_PRESS = 1,
  KNELL_EARCON_TOGGLE_ON = 2,
  KNELL_EARCON_TOGGLE_OFF = 3,
  KNELL_EARCON_SLIDER = 4,
  KNELL_EARCON_BACK = 5,
  KNELL_EARCON_ERROR = 6
};

KNELL_API knell_result knell_access_create(knell_engine* engine, knell_access** out);
KNELL_API void knell_access_destroy(knell_access* access);
/** After each knell_update(), with the same seconds. */
KNELL_API knell_result knell_access_update(knell_access* access, double seconds);
/** The lines to show now, top first. */
KNELL_API knell_result knell_access_list_captions(knell_access* access, const char* const** lines, size_t* count);
/** The ring, marks and captions for a screen of this many pixels. */
KNELL_API knell_result knell_access_draw(knell_access* access, float width, float height, const knell_draw_list** out);
/** The surroundings in a sentence or two, for a screen reader. */
KNELL_API knell_result knell_access_describe(knell_access* access, const char** text);
/** Translates one phrase. */
KNELL_API knell_result knell_access_set_wording(knell_access* access, const char* key, const char* text);
/** `value` is a slider's place, 0 to 1. */
KNELL_API knell_result knell_access_play_earcon(knell_access* access, knell_earcon earcon, float value);
/** Sweeps the surroundings with a tone from each direction, higher for a nearer wall. */
KNELL_API knell_result knell_ping(knell_engine* engine);
KNELL_API knell_result knell_ping_at(knell_engine* engine, uint32_t listener);
/** Whose marks, captions and descriptions these are. A split screen has one access for each listener. */
KNELL_API knell_result knell_access_set_listener(knell_access* access, uint32_t listener);
KNELL_API knell_result knell_access_get_settings(knell_access* access, knell_access_settings* out, size_t size);
KNELL_API knell_result knell_access_set_settings(knell_access* access, const knell_access_settings* settings);
KNELL_API knell_result knell_access_get_category(knell_access* access, const char* category,
                                                 knell_category_settings* out, size_t size);
KNELL_API knell_result knell_access_set_category(knell_access* access, const char* category,
                                                 const knell_category_settings* settings);
/** The player's settings file; one that is not there gives the defaults. These two need the data adapter. */
KNELL_API knell_result knell_access_load(knell_access* access, const char* path);
KNELL_API knell_result knell_access_save(knell_access* access, const char* path);

/* NOLINTEND(modernize-use-using) */
#ifdef __cplusplus
}
#endif

#endif
