#pragma once

#include <pulse/pulseaudio.h>

#include "sdl.hpp"

namespace knell {

/// libpulse, loaded at run time, as SDL loads it, so that a game starts where there is none.
struct PulseLibrary {
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name of a member.
#define KNELL_PULSE_FUNCTION(name) \
  decltype(&pa_##name) name = load_function<decltype(&pa_##name)>("libpulse.so.0", "pa_" #name)
  KNELL_PULSE_FUNCTION(mainloop_new);
  KNELL_PULSE_FUNCTION(mainloop_get_api);
  KNELL_PULSE_FUNCTION(mainloop_prepare);
  KNELL_PULSE_FUNCTION(mainloop_poll);
  KNELL_PULSE_FUNCTION(mainloop_dispatch);
  KNELL_PULSE_FUNCTION(mainloop_free);
  KNELL_PULSE_FUNCTION(context_new);
  KNELL_PULSE_FUNCTION(context_connect);
  KNELL_PULSE_FUNCTION(context_get_state);
  KNELL_PULSE_FUNCTION(context_get_sink_info_list);
  KNELL_PULSE_FUNCTION(context_disconnect);
  KNELL_PULSE_FUNCTION(context_unref);
  KNELL_PULSE_FUNCTION(operation_get_state);
  KNELL_PULSE_FUNCTION(operation_unref);
  KNELL_PULSE_FUNCTION(stream_new);
  KNELL_PULSE_FUNCTION(stream_connect_playback);
  KNELL_PULSE_FUNCTION(stream_set_underflow_callback);
  KNELL_PULSE_FUNCTION(stream_set_buffer_attr);
  KNELL_PULSE_FUNCTION(stream_get_state);
  KNELL_PULSE_FUNCTION(stream_writable_size);
  KNELL_PULSE_FUNCTION(stream_write);
  KNELL_PULSE_FUNCTION(stream_drain);
  KNELL_PULSE_FUNCTION(stream_unref);
#undef KNELL_PULSE_FUNCTION
  // NOLINTEND(bugprone-macro-parentheses)
};

}  // namespace knell
