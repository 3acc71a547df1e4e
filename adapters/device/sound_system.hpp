#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace knell {

struct Output {
  std::string name, id;          ///< Both empty for the default.
  const void* handle = nullptr;  ///< Good only for the `SoundSystem` that listed it.
  int channels = 0;
  bool is_default = false;
};

/// A connection to the system's sound, with at most one stream, for the thread that makes it. Any call may block.
/// cubeb_system.cpp implements it, or sdl_system.cpp on a Windows that has no cubeb.
class SoundSystem {
 public:
  /// Both run on the system's own threads.
  struct Client {
    std::function<void(std::span<float> interleaved)> fill;
    std::function<void()> fail;
  };

  /// A system that has to try an output to learn its channels tries no more than these.
  explicit SoundSystem(int most_channels);
  ~SoundSystem();

  std::vector<Output> outputs() const;
  /// Returns the seconds that it queues, which the system may make more than `latency`, or nothing if it fails.
  /// After that it can only be destroyed: cubeb may have dropped its connection, and aborts if it is asked anything.
  std::optional<double> start(const Output& output, int rate, double latency, Client client);
  /// These two are empty where the system does not tell.
  std::optional<std::uint64_t> frames_played() const;
  std::string current_output() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace knell
