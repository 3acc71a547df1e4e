#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <atomic>

#include "rig.hpp"

static std::atomic<int> jack_clients_opened = 0;

/// Takes the place of libjack's, so that no test touches the database that all of a user's JACK programs share.
extern "C" [[gnu::visibility("default")]] void* jack_client_open(const char* /*name*/, int /*options*/,
                                                                 void* /*status*/) {
  ++jack_clients_opened;
  return nullptr;
}

namespace knell::test {
namespace {

/// A machine with an ALSA card, no PulseAudio, and a JACK server name of its own.
class Jack : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(socket_path); }

  /// Returns the socket, listening where jackd would.
  int start_server() const {
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    socket_path.copy(address.sun_path, sizeof address.sun_path - 1);
    const int server = socket(AF_UNIX, SOCK_STREAM, 0);
    EXPECT_EQ(bind(server, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    EXPECT_EQ(listen(server, 4), 0);
    return server;
  }

  static bool is_asked() {
    const int before = jack_clients_opened;
    EXPECT_TRUE(output_devices());
    return jack_clients_opened > before;
  }

  const TempFolder folder;
  const std::string name = "knell-test-" + std::to_string(getpid());
  const std::string socket_path = "/dev/shm/jack_" + name + "_" + std::to_string(getuid()) + "_0";
  const ScopedVariable server_name{"JACK_DEFAULT_SERVER", name.c_str()};
  const ScopedVariable no_pulse{"PULSE_SERVER", ("unix:" + (folder / "none").string()).c_str()};
  const ScopedVariable card{"ALSA_CONFIG_PATH", folder.write("alsa.conf", "pcm.!default { type null }").c_str()};
};

/// A game that is killed inside libjack leaves its database locked, and every later call hangs.
TEST_F(Jack, IsAskedOnlyWhileItsServerListens) {
  EXPECT_FALSE(is_asked());
  const int server = start_server();
  EXPECT_TRUE(is_asked());
  close(server);  // As when it crashes, and leaves its socket behind.
  EXPECT_FALSE(is_asked());
}

}  // namespace
}  // namespace knell::test
