#pragma once

#include <cstdint>
#include <string>

namespace knell {

/// One counted use of a part of SDL, so that the game's own use of it is not disturbed.
class SdlSubsystem {
 public:
  enum class Part : std::uint8_t { events, audio };

  explicit SdlSubsystem(Part part);
  ~SdlSubsystem();
  SdlSubsystem(const SdlSubsystem&) = delete;
  SdlSubsystem& operator=(const SdlSubsystem&) = delete;

  /// False if it did not start, or if the game has since called `SDL_Quit()`, which also closes every device.
  bool is_running() const;
  const std::string& error() const { return error_; }

 private:
  std::uint32_t flag_;
  mutable bool running_ = false;
  std::string error_;
};

}  // namespace knell
