#include "knell/device.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <mutex>
#include <optional>
#include <utility>

#include "card_keeper.hpp"
#include "engine_turn.hpp"
#include "environment.hpp"
#include "playout.hpp"
#include "repeater.hpp"

namespace knell {
namespace {

using namespace std::chrono_literals;

int device_buffer_frames(float seconds, int rate) {
  if (!std::isfinite(seconds)) seconds = DeviceSettings{}.buffer;
  return static_cast<int>(std::lround(std::clamp(seconds, 0.001F, 0.1F) * static_cast<float>(rate)));
}

}  // namespace

class Device::Driver {
 public:
  Driver(Engine& engine, DeviceSettings settings, const DeviceEnvironment& environment)
      : engine_(engine), playout_(engine, device_buffer_frames(settings.buffer, engine.rate())) {
    if (!settings.silent && !environment.audio_off) cards_.emplace(engine, playout_, std::move(settings.name));
    if (!environment.record.empty())
      recorder_.emplace(engine, environment.record, RecorderSettings{.channels = channels()});
    const bool takes_over = turn_.emplace(engine, playout_, [this] { wake(); }).took_over();
    if (cards_) {
      cards_->start(takes_over);
      checker_.emplace(CardKeeper::check_period, [this](Repeater::Pause passed) {
        cards_->check(static_cast<int>(passed / CardKeeper::check_period));
        return CardKeeper::check_period * (engine_.is_idle() ? 4 : 1);
      });
    }
    const std::scoped_lock lock{servers_mutex_};
    playout_.restart_clock();
    server_.emplace(3ms, [this](Repeater::Pause) {
      engine_.service();
      playout_.keep_time();
      return engine_.is_idle() ? 100ms : 3ms;
    });
    for (auto& spare : spare_servers_) {
      spare.emplace(150ms, [this](Repeater::Pause) {
        engine_.service();
        return engine_.is_idle() ? Repeater::Pause{1h} : 150ms;
      });
    }
  }

  ~Driver() {
    checker_.reset();
    {
      const std::scoped_lock lock{servers_mutex_};
      for (auto& spare : spare_servers_) spare.reset();
      server_.reset();
    }
    playout_.keep_time();
    cards_.reset();
    turn_.reset();
  }

  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;

  CardKeeper* cards() { return cards_ ? &*cards_ : nullptr; }

  Status finish_recording() { return recorder_ ? recorder_->finish() : Status{}; }

  float load() const { return playout_.load(); }

  SoundCard::Report card() const { return cards_ ? cards_->playing() : SoundCard::Report{}; }

  int channels() const {
    const int on_card = card().channels;
    return on_card > 0 ? std::min(on_card, engine_.channels()) : engine_.channels();
  }

 private:
  void wake() {
    const std::scoped_lock lock{servers_mutex_};
    if (!server_) return;
    // With no card the clock has fallen behind, and the sound would start in the past.
    playout_.keep_time();
    server_->wake();
    for (auto& spare : spare_servers_) spare->wake();
  }

  Engine& engine_;
  Playout playout_;
  std::optional<Recorder> recorder_;
  std::optional<CardKeeper> cards_;
  std::optional<EngineTurn> turn_;
  std::mutex servers_mutex_;  // Guards starting and stopping them.
  /// Two threads, because closing a card can block for longer than a stream can wait.
  std::optional<Repeater> checker_, server_;
  /// Each slow file holds up one thread, and a stream can wait 0.3 s for another.
  std::array<std::optional<Repeater>, 3> spare_servers_;
};

Device::Device(Engine& engine, DeviceSettings settings) {
  const DeviceEnvironment environment = settings.obey_environment ? obey_environment(engine) : DeviceEnvironment{};
  driver_ = std::make_unique<Driver>(engine, std::move(settings), environment);
}

Device::~Device() = default;

void Device::select(std::string name) {
  if (CardKeeper* const cards = driver_->cards()) cards->select(std::move(name));
}

Status Device::finish_recording() { return driver_->finish_recording(); }

bool Device::is_audible() const { return driver_->card().channels > 0; }

std::string Device::name() const {
  const SoundCard::Report card = driver_->card();
  return card.channels > 0 && card.name.empty() ? "default" : card.name;
}

double Device::latency() const { return driver_->card().latency; }

int Device::channels() const { return driver_->channels(); }

float Device::load() const { return driver_->load(); }

}  // namespace knell
