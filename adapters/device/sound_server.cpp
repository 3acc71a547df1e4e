#include "sound_server.hpp"

#ifdef KNELL_HAS_LIBPULSE
#include <pulse/pulseaudio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstdlib>
#include <string>
#endif

namespace knell {

#ifdef KNELL_HAS_LIBPULSE

/// PipeWire answers too.
static bool pulse_answers() {
  pa_mainloop* const loop = pa_mainloop_new();
  if (loop == nullptr) return false;
  bool answers = false;
  if (pa_context* const context = pa_context_new(pa_mainloop_get_api(loop), "knell")) {
    pa_context_connect(context, nullptr, PA_CONTEXT_NOFLAGS, nullptr);
    while (!answers && PA_CONTEXT_IS_GOOD(pa_context_get_state(context)) && pa_mainloop_iterate(loop, 1, nullptr) >= 0)
      answers = pa_context_get_state(context) == PA_CONTEXT_READY;
    pa_context_disconnect(context);
    pa_context_unref(context);
  }
  pa_mainloop_free(loop);
  return answers;
}

/// At the socket that JACK 2 names in JackSocket.cpp.
static bool jack_listens() {
  const char* const name = std::getenv("JACK_DEFAULT_SERVER");
  const std::string user = std::getenv("JACK_PROMISCUOUS_SERVER") != nullptr ? "" : "_" + std::to_string(getuid());
  const std::string path = std::string{"/dev/shm/jack_"} + (name != nullptr ? name : "default") + user + "_0";
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  const int client = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const bool listens = connect(client, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  close(client);
  return listens;
}

const char* running_backend() { return pulse_answers() ? "pulse" : jack_listens() ? "jack" : "alsa"; }

#else

const char* running_backend() { return nullptr; }

#endif

}  // namespace knell
