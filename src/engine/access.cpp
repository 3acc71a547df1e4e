#include "knell/access.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "access/caption_board.hpp"
#include "access/marks.hpp"
#include "access/overlay.hpp"
#include "access/recent_sounds.hpp"
#include "access/surroundings.hpp"
#include "knell/engine.hpp"

namespace knell {
namespace {

// A crowd of sounds is surveyed less often, so that its cost stays flat. Between surveys, new sounds are still noticed
// at once and marks still follow the head.
constexpr float cues_surveyed_per_second = 4000;
constexpr float longest_survey_gap = 0.2F;
constexpr float teleport_metres = 15;  // In one update. What was heard before that says nothing of the new place.

}  // namespace

struct Access::Parts {
  Parts(Engine& its_engine, EarsLoader loader) : engine(its_engine), load_ears(std::move(loader)), earcons(engine) {}

  access::Head head() const { return access::Head::of(listener().get(), engine.space()); }
  ListenerHandle listener() const { return engine.listener_at(listener_index); }
  void apply_mode(std::optional<OutputMode> mode);
  Status apply_ears(const std::string& sofa);

  Engine& engine;
  EarsLoader load_ears;
  Earcons earcons;
  AccessSettings settings;
  Wording wording;
  access::RecentSounds recent;
  access::CaptionBoard board;
  std::size_t listener_index = 0;
  float until_survey = 0;
  Vec3 last_position{};
  OutputMode games_mode = OutputMode::stereo;  // To go back to, while the player has chosen another.
};

void Access::Parts::apply_mode(std::optional<OutputMode> mode) {
  if (mode == settings.mode) return;
  if (!settings.mode) games_mode = engine.mode();
  engine.set_mode(mode.value_or(games_mode));
}

Status Access::Parts::apply_ears(const std::string& sofa) {
  if (sofa == settings.sofa) return {};
  if (sofa.empty()) {
    engine.set_spatializer(OutputMode::hrtf, nullptr);
    return {};
  }
  if (!load_ears) return Error{sofa + ": this game cannot read SOFA files"};
  return load_ears(engine, std::u8string(sofa.begin(), sofa.end()));
}

Access::Access(Engine& engine, EarsLoader load_ears) : parts_(std::make_unique<Parts>(engine, std::move(load_ears))) {}
Access::~Access() = default;

void Access::update(double seconds) {
  Parts& parts = *parts_;
  Engine& engine = parts.engine;
  const float step = std::isfinite(seconds) ? static_cast<float>(std::clamp(seconds, 0.0, 60.0)) : 0;
  const access::Head head = parts.head();
  const Vec3 shift = engine.space().to_engine(engine.origin_shift());
  parts.last_position += shift;
  for (access::RecentSound& sound : parts.recent.all()) sound.anchor += shift;
  const bool teleported = distance(std::exchange(parts.last_position, head.position), head.position) > teleport_metres;
  parts.recent.age(step, parts.settings);
  parts.until_survey -= step;
  if (parts.until_survey <= 0 || teleported) {
    const std::span<const Cue> cues = parts.listener().cues();
    parts.recent.survey(cues, head, engine.space(), parts.settings);
    parts.until_survey = std::min(static_cast<float>(cues.size()) / cues_surveyed_per_second, longest_survey_gap);
  }
  if (teleported) parts.recent.forget_ended();
  parts.recent.notice(parts.listener().began(), head, engine.space(), parts.settings);
  if (!parts.settings.captions) return;
  parts.board.update(step, parts.recent.all(), head.levelled(), engine.materials(), parts.wording);
}

void Access::set_listener(std::size_t index) {
  if (std::exchange(parts_->listener_index, index) == index) return;
  parts_->recent = {};
  parts_->board = {};
  parts_->until_survey = 0;
}

const AccessSettings& Access::settings() const { return parts_->settings; }

Status Access::set_settings(AccessSettings settings) {
  Parts& parts = *parts_;
  settings = within_limits(std::move(settings));
  for (const AccessSettings* listing : {&parts.settings, &settings}) {
    for (const CategorySettings& listed : listing->categories) {
      parts.engine.set_player_volume(listed.category, settings.of(listed.category).volume);
    }
  }
  if (settings.narrow_range != parts.settings.narrow_range) parts.engine.set_narrow_range(settings.narrow_range);
  if (!settings.captions) parts.board = {};
  parts.apply_mode(settings.mode);
  Status ears = parts.apply_ears(settings.sofa);
  parts.settings = std::move(settings);
  return ears;
}

Wording& Access::wording() { return parts_->wording; }
Engine& Access::engine() { return parts_->engine; }
Earcons& Access::earcons() { return parts_->earcons; }

std::vector<Mark> Access::marks() const {
  if (!parts_->settings.visualizer) return {};
  return access::marks_of(parts_->recent.all(), parts_->head().levelled(), parts_->settings);
}

std::span<const std::string> Access::captions() const { return parts_->board.lines(); }

DrawList Access::draw(float width, float height) const {
  DrawList list;
  if (!std::isfinite(width + height) || width < 1 || height < 1) return list;
  access::draw_marks(list, marks(), {width, height}, parts_->settings, parts_->wording);
  access::draw_captions(list, captions(), {width, height}, parts_->settings);
  return list;
}

Surroundings Access::surroundings() const {
  Engine& engine = parts_->engine;
  const access::Head head = parts_->head().levelled();
  Surroundings facts = access::surroundings_of(parts_->listener().room(), head, engine.space(), engine.materials());
  facts.sounds = access::main_sounds(parts_->recent.all(), head, engine.materials(), parts_->wording);
  return facts;
}

std::string Access::describe() const { return knell::describe(surroundings(), parts_->wording); }

}  // namespace knell
