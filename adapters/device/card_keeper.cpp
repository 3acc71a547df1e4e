#include "card_keeper.hpp"

#include <algorithm>
#include <utility>

#include "knell/device.hpp"

namespace knell {
namespace {

// Waits are counted in checks, not read from a clock, so that a pause in a debugger does not look like a dead card.
constexpr int checks_a_second = std::chrono::seconds{1} / CardKeeper::check_period;
// A suspended sink or a wireless headset can take two seconds to wake.
constexpr int most_idle_checks = 3 * checks_a_second;

}  // namespace

CardKeeper::CardKeeper(Engine& engine, Playout& playout, std::string name)
    : engine_(engine), playout_(playout), chosen_name_(std::move(name)) {
  if (const Status opened = open(); !opened) {
    engine_.log(LogLevel::warning, "no sound card (" + opened.error().message + "); keeping time silently");
  }
}

CardKeeper::~CardKeeper() {
  if (playout_.card_plays() && card_->is_connected()) playout_.fade_out();
  playout_.take_from_card();
}

void CardKeeper::start(bool fade_in) {
  if (!card_) return;
  playout_.give_to_card(fade_in);
  card_->start();
}

void CardKeeper::check() {
  --checks_to_wait_;
  const std::uint64_t fills = playout_.fills();
  idle_checks_ = std::exchange(fills_seen_, fills) == fills ? std::min(idle_checks_ + 1, most_idle_checks) : 0;
  if (!playout_.card_plays() && !asleep_) {
    if (checks_to_wait_ <= 0 && reopen()) announce();
  } else if (!card_->is_connected()) {
    lose();
  } else if (!asleep_ && idle_checks_ == most_idle_checks) {
    lose();
    asleep_ = card_->wait_to_wake();
  } else if (asleep_ && idle_checks_ == 0) {
    asleep_ = false;
    playout_.give_to_card(true);
    publish(opened_);
    announce();
  } else if (choice() != opened_for_ || choice_has_returned()) {
    playout_.fade_out();
    reopen();
  }
}

void CardKeeper::lose() {
  const bool is_news = !std::exchange(asleep_, false);
  playout_.take_from_card();
  publish({});
  // The game may be inside SDL_Quit(), which is closing this very card: leave SDL alone until that is over.
  checks_to_wait_ = checks_a_second / 2;
  if (is_news && events_.is_running())
    engine_.log(LogLevel::warning, "lost the sound card; keeping time until it is back");
}

void CardKeeper::announce() { engine_.log(LogLevel::info, "playing on the sound card: " + opened_.name); }

CardKeeper::Choice CardKeeper::choice() const {
  const std::scoped_lock lock{names_mutex_};
  return {chosen_name_, std::max(2, engine_.channels())};
}

Status CardKeeper::open() {
  checks_to_wait_ = checks_a_second;
  if (!events_.is_running()) return Error{events_.error()};
  opened_for_ = choice();
  CardRequest request{opened_for_.name, engine_.rate(), opened_for_.channels, playout_.buffer_frames(),
                      [this](std::span<float> interleaved, int channels) { playout_.fill(interleaved, channels); }};
  auto card = open_sound_card(request);
  standing_in_ = !card && !request.name.empty();
  if (standing_in_) {
    const std::string why = "cannot open \"" + std::exchange(request.name, {}) + "\" (" + card.error().message + ")";
    request.channels = opened_for_.channels;
    card = open_sound_card(request);
    if (card) engine_.log(LogLevel::warning, why + "; using the default output");
  }
  if (!card) return card.error();
  card_ = std::move(*card);
  idle_checks_ = 0;
  opened_ = {request.name.empty() ? "default" : request.name, request.channels};
  publish(opened_);
  return {};
}

/// Closing first lets SDL's audio restart, which it must to find a sound server that has itself restarted.
bool CardKeeper::reopen() {
  card_.reset();
  asleep_ = false;
  if (!open()) publish({});
  start(true);
  return card_ != nullptr;
}

/// True once for each time that it comes back, so that a card that is listed but will not open is not tried for ever.
bool CardKeeper::choice_has_returned() {
  if (!standing_in_) choice_listed_ = false;
  if (!standing_in_ || checks_to_wait_ > 0) return false;
  checks_to_wait_ = checks_a_second / 2;
  const auto names = output_devices();
  const bool listed = names && std::ranges::count(*names, opened_for_.name) > 0;
  return !std::exchange(choice_listed_, listed) && listed;
}

void CardKeeper::publish(const Choice& playing) {
  const std::scoped_lock lock{names_mutex_};
  playing_name_ = playing.name;
  channels_ = playing.channels;
}

void CardKeeper::select(std::string name) {
  const std::scoped_lock lock{names_mutex_};
  chosen_name_ = std::move(name);
}

std::string CardKeeper::playing_name() const {
  const std::scoped_lock lock{names_mutex_};
  return playing_name_;
}

}  // namespace knell
