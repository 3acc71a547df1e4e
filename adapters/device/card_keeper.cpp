#include "card_keeper.hpp"

#include <algorithm>
#include <utility>

namespace knell {
namespace {

using CardState = SoundCard::State;

// Waits are counted in checks, not read from a clock, so that a pause in a debugger does not look like a dead card.
constexpr int checks_a_second = std::chrono::seconds{1} / CardKeeper::check_period;
// A suspended sink or a wireless headset can take two seconds to wake.
constexpr int most_idle_checks = 3 * checks_a_second;
constexpr double seconds_to_open = 2;
// One buffer being mixed, one waiting, and half of one in the hardware.
constexpr double buffers_queued = 2.5;
// Seconds. Much more, and a sound is plainly late for its picture.
constexpr double longest_grown_latency = 0.085;

}  // namespace

CardKeeper::CardKeeper(Engine& engine, Playout& playout, std::string name)
    : engine_(engine),
      playout_(playout),
      latency_(buffers_queued * playout.buffer_seconds()),
      chosen_name_(std::move(name)) {
  open();
  SoundCard::Report card = card_->report(seconds_to_open);
  if (card.state == CardState::opening) card.error = "the sound server does not answer";
  is_missed_ = !card.error.empty();
  if (is_missed_)
    engine_.log(LogLevel::warning, "no sound card (" + card.error + "); keeping time silently");
  else
    publish(card);
}

CardKeeper::~CardKeeper() { close(true); }

void CardKeeper::start(bool fade_in) {
  if (!is_missed_) play(playing(), fade_in);
}

void CardKeeper::check(int periods) {
  checks_ += periods;
  const SoundCard::Report card = card_->report();
  if (card.state == CardState::opening) return;
  const bool failed = card.state == CardState::failed;
  if (failed ? playing().channels > 0 : playout_.card_plays() && has_stalled(periods)) {
    lose();
  } else if (failed) {
    if (checks_ >= checks_a_second) open();
  } else if (card.state == CardState::outdated || wanted() != opened_for_) {
    close(true);
    open();
  } else if (playout_.card_plays()) {
    publish(card);
    deepen_after_dropouts();
  } else if (!is_missed_ || card_->seconds_taken() > 2 * opened_for_.latency + 0.1) {
    // A suspended output takes one queue of sound and no more, so one that was missed has to take more than that.
    play(card, true);
  }
}

CardRequest CardKeeper::wanted() const {
  const std::scoped_lock lock{mutex_};
  return {chosen_name_, std::max(2, engine_.channels()), engine_.rate(), latency_};
}

void CardKeeper::open() {
  checks_ = idle_checks_ = dropouts_forgiven_ = 0;
  opened_for_ = wanted();
  card_.emplace(opened_for_,
                [this](std::span<float> interleaved, int channels) { playout_.fill(interleaved, channels); });
}

void CardKeeper::close(bool fade) {
  if (const SoundCard::Report card = card_->report(); fade && playout_.card_plays() && card.state != CardState::failed)
    playout_.fade_out(card.latency);
  playout_.take_from_card();
  card_.reset();
}

void CardKeeper::play(const SoundCard::Report& card, bool fade_in) {
  playout_.give_to_card(fade_in);
  publish(card);
  if (card.name != opened_for_.name)
    engine_.log(LogLevel::warning, "there is no output called \"" + opened_for_.name + "\"; using the default");
  if (std::exchange(is_missed_, false))
    engine_.log(LogLevel::info, "playing on the sound card: " + (card.name.empty() ? "default" : card.name));
}

/// A stalled card is closed too, or it would play its stale queue when it woke.
void CardKeeper::lose() {
  publish({});
  is_missed_ = true;
  engine_.log(LogLevel::warning, "lost the sound card; keeping time until it is back");
  close(false);
  open();
}

bool CardKeeper::has_stalled(int periods) {
  const double taken = card_->seconds_taken();
  idle_checks_ = std::exchange(seconds_seen_, taken) == taken ? idle_checks_ + periods : 0;
  return idle_checks_ >= most_idle_checks;
}

/// A longer queue takes a new stream, which is a gap of its own, so a dropout now and then is let pass.
void CardKeeper::deepen_after_dropouts() {
  constexpr int too_many = 3, checks_to_forgive = 10 * checks_a_second;
  if (card_->dropouts() - dropouts_forgiven_ >= too_many)
    latency_ = std::max(latency_, std::min(longest_grown_latency, 2 * playing().latency));
  if (checks_ >= checks_to_forgive) {
    checks_ = 0;
    dropouts_forgiven_ = card_->dropouts();
  }
}

void CardKeeper::publish(SoundCard::Report card) {
  const std::scoped_lock lock{mutex_};
  playing_ = std::move(card);
}

void CardKeeper::select(std::string name) {
  const std::scoped_lock lock{mutex_};
  chosen_name_ = std::move(name);
}

SoundCard::Report CardKeeper::playing() const {
  const std::scoped_lock lock{mutex_};
  return playing_;
}

}  // namespace knell
