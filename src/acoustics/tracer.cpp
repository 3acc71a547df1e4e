#include "acoustics/tracer.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "acoustics/listener_levels.hpp"

namespace knell::acoustics {
namespace {

/// Every figure by which rays are shared out. Counts of rays are for one update.
namespace schedule {

constexpr float jump_distance = 2;  // Metres.
/// After a jump or a new level, for so many updates the budget is so many times larger and rooms are probed so many
/// times as often.
constexpr int settling_updates = 60, settling_budgets = 2;
constexpr float settling_haste = 8;
/// Settling, first checks and the budget together stop at this many, or at the settling budget if that is more. In a
/// level too large for the processor's cache they take 2 ms. Only the walls of new sounds may go over it.
constexpr int most_rays = 3200, least_for_first_ways = 300;
/// Rays for learning in the update that starts to settle, and in one that has new sounds in places hardly known.
constexpr int first_learning = 1000, first_learning_at_once = 300'000, newcomers_learning_at_once = 60'000;
/// After a jump, the quietest of the sounds that were playing wait for the budget once their walls have taken this
/// many.
constexpr int first_walls = 800;
/// The most audible so many sounds go first, and the loudest so many are traced in detail.
constexpr std::size_t foreground_count = 32, detailed_count = 12, far_interests = 24;

/// A sound is visited when it or its listener has moved so many metres, or so many seconds after anything has changed
/// or been learnt. Each visit on end that finds it much the same draws the first and the last out by `patience`.
struct Visits {
  float metres, after_change, after_learning, patience;
};
constexpr Visits detailed{0.09F, 0.1F, 0.15F, 0.5F}, foreground{0.4F, 0.1F, 0.3F, 0.3F},
    background{0.8F, 0.3F, 0.6F, 0.1F};
/// The amplitude of a faint sound, against the least of those in detail.
constexpr float faint = 0.3F;
constexpr float least_between_visits = 0.06F;  // Seconds.

/// Seconds between solutions for the reverberation, each of which may take as long as so many rays. They are twice as
/// far apart while the level is known and still, and no listener has gone so many metres.
constexpr double solving_period = 0.06, reflecting_period = 0.12;
constexpr float solving_metres = 0.18F;
constexpr int solving = 250, solving_at_once = 100'000;
/// Metres a second from which a listener's reverberation is solved for as it is while settling.
constexpr float fast_speed = 10;
constexpr float polls_a_second = 4000;

/// Listeners are compared for a sound only with so many rays in hand.
constexpr int comparing = 200;

}  // namespace schedule

/// Beside a door jamb, one step turns the way round.
bool may_have_swung(const TracedSound& sound, Vec3 listener) {
  return sound.finding.round > 0 && distance_squared(sound.visited_from, listener) >
                                        squared(0.25F) * distance_squared(sound.bend, listener) + 0.003F;
}

}  // namespace

Tracer::Tracer(std::size_t capacity, std::uint64_t seed, const Space& space, const MaterialTable& materials)
    : surfaces_(materials), space_(space), random_(seed ^ 0x61636f7573746963U) {
  sounds_.reserve(capacity);
  active_.reserve(capacity);
  newcomers_.reserve(capacity);
  due_.reserve(capacity);
}

void Tracer::set_settings(const AcousticSettings& settings) {
  AcousticSettings before = std::exchange(context_.settings, settings);
  before.settle_at_once = settings.settle_at_once;
  if (before != settings) revisit_sounds();
}

void Tracer::set_wall_query(WallQuery query) {
  context_.wall_query = std::move(query);
  revisit_sounds();
}

void Tracer::revisit_sounds() {
  for (TracedSound* sound : active_) sound->visits_owed = 2;
}

void Tracer::set_materials(const MaterialTable& materials) {
  surfaces_ = Surfaces{materials};
  for (const auto& level : levels_) level->cells.recount();
  revisit_sounds();
}

Level& Tracer::add_level() {
  return *levels_.emplace_back(std::make_unique<Level>(geometry_, surfaces_, space_, random_.next()));
}

void Tracer::set_geometry(const Geometry* geometry) {
  geometry_ = geometry;
  levels_.clear();
  Level& level = add_level();
  if (!ears_[0]) ears_[0] = std::make_unique<Ears>(level, context_);
  for (const auto& ears : ears_) {
    if (!ears) continue;
    ears->field.restart(level);
    ears->field.carrier() = {};
    ears->sounds.drop_trial();
    ears->reverbs.forget_cells();
    ears->must_settle = true;
  }
  for (TracedSound* sound : active_) sound->placing.clear();
  reflected_.clear();
}

void Tracer::shift_origin(Vec3 offset) {
  for (const auto& level : levels_) level->shift_origin(offset);
  for (const auto& ears : listening()) ears->field.carrier().shift_origin(offset);
}

std::uint64_t Tracer::take_ray_count() {
  std::uint64_t count = 0;
  for (const auto& level : levels_) count += level->rays.take_count();
  return count;
}

std::uint64_t Tracer::ray_count() const {
  std::uint64_t count = 0;
  for (const auto& level : levels_) count += level->rays.count();
  return count;
}

int Tracer::spare_rays() const {
  const auto most = std::max<std::int64_t>(schedule::most_rays,
                                           std::int64_t{schedule::settling_budgets} * context_.settings.ray_budget);
  const auto spent = static_cast<std::int64_t>(ray_count() - rays_before_update_);
  return static_cast<int>(std::clamp<std::int64_t>(most - spent, 0, RayCaster::unlimited));
}

void Tracer::take_listeners(std::span<const AcousticListener> listeners) {
  const std::size_t count_before = std::exchange(listener_count_, listeners.size());
  if (count_before != listener_count_) moved_at_ = context_.now;
  FixedList<std::pair<const Level*, Frame>, max_acoustic_listeners> motions;
  for (std::size_t i = 0; i < listeners.size(); ++i) {
    if (!ears_[i]) ears_[i] = std::make_unique<Ears>(*levels_[0], context_);
    Ears& ears = *ears_[i];
    ears.must_settle = ears.must_settle || i >= count_before;
    ears.reverbs.set_count(std::min(max_reverbs / listeners.size(), max_reverbs_alone));
    const Frame motion =
        has_geometry() ? ears.field.carrier().motion(listeners[i].position, *geometry_, space_) : Frame{};

    // A level's frame moves with the first listener in it. One who rides something else needs a level of their own.
    Level* level = &ears.field.level();
    const auto shared = std::ranges::find(motions, level, &std::pair<const Level*, Frame>::first);
    const bool parts_company =
        shared != motions.end() && !ears.must_settle && !shared->second.agrees_with(motion, listeners[i].position);
    if (parts_company) {
      const auto is_unused = [&](const auto& other) {
        return std::ranges::none_of(ears_, [&](const auto& any) { return any && &any->field.level() == other.get(); });
      };
      std::erase_if(levels_, is_unused);
      level = &add_level();
      ears.field.restart(*level);
      ears.reverbs.forget_cells();
      ears.must_settle = true;
    }
    if (parts_company || shared == motions.end()) {
      motions.push_back({level, motion});
      level->begin_update(context_.now, motion);
      level->rays.allow(RayCaster::unlimited);
    }

    // A listener that is merely very fast takes much the same step each time, and must not settle in every update.
    const Vec3 position = level->rays.frame().from_world(listeners[i].position),
               step = position - ears.field.position();
    ears.has_jumped =
        parts_company || (length(step) > schedule::jump_distance && distance(step, ears.last_step) > length(step) / 2);
    // In a level that moves, they pass whoever is not aboard.
    if (length(step) > 0.005F || (levels_.size() > 1 && !motion.is_identity())) moved_at_ = context_.now;
    ears.last_step = ears.must_settle ? Vec3{} : step;
    ears.must_settle = ears.must_settle || ears.has_jumped;
    ears.field.move_to(position, listeners[i].body, context_.now);
  }
}

void Tracer::take_sources(std::span<const AcousticSource> sources, std::span<const std::uint8_t> is_new) {
  active_.clear();
  newcomers_.clear();
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const AcousticSource& source = sources[i];
    if (source.index >= sounds_.size()) sounds_.resize(source.index + 1);
    TracedSound& sound = sounds_[source.index];
    const auto listener = static_cast<std::uint8_t>(source.listener < listener_count_ ? source.listener : 0);
    const Ears& ears = *ears_[listener];
    const bool has_begun = is_new[i] != 0 || sound.last_update != update_ || sound.listener != listener ||
                           sound.is_by_hand != source.transmission.has_value();
    // In a level that is merely given anew, each way holds until it is next recast, so that no sound drops out.
    if (has_begun || ears.has_jumped || (ears.must_settle && context_.settings.settle_at_once)) {
      if (ears_[sound.listener]) ears_[sound.listener]->sounds.drop_trial_of(sound);
      // Without what rays found at each listener, a guess would pass it straight back.
      const bool was_passed = is_new[i] == 0 && sound.last_update == update_ && sound.listener != listener;
      sound = {.listener = listener,
               .is_by_hand = source.transmission.has_value(),
               .index = source.index,
               .started_at = context_.now,
               .compared = was_passed ? sound.compared : Comparison{}};
      sound.finding.bands = {};  // Until its walls are known.
    }
    sound.is_new = has_begun;
    if (has_begun || ears.must_settle) newcomers_.push_back(&sound);
    sound.position = ears.field.level().rays.frame().from_world(source.position);
    sound.audibility = source.audibility;
    sound.body = source.body;
    sound.curve = source.curve;
    sound.last_update = update_ + 1;
    active_.push_back(&sound);
  }
  ++update_;
}

void Tracer::begin_update(float seconds, std::span<const AcousticListener> listeners,
                          std::span<const AcousticSource> sources, std::span<const std::uint8_t> is_new) {
  context_.now += seconds;
  take_listeners(listeners);
  take_sources(sources, is_new);
  const bool must_settle = std::ranges::any_of(listening(), [](const auto& ears) { return ears->must_settle; });
  rays_before_update_ = ray_count();
  if (!newcomers_.empty()) check_first_walls();
  for (const auto& ears : listening()) {
    if (ears->must_settle && has_geometry()) settle(*ears);
  }
  if (must_settle) solve(context_.settings.settle_at_once ? schedule::solving_at_once : 8 * schedule::solving);
  if (must_settle || !newcomers_.empty()) make_first_checks();
  for (const auto& ears : listening()) ears->must_settle = false;
  rays_for_work_ = context_.settings.settle_at_once ? RayCaster::unlimited : spare_rays();
}

void Tracer::name_interests(Level& level) {
  FixedList<Vec3, max_acoustic_listeners + schedule::far_interests> places;
  for (const auto& ears : listening()) {
    if (&ears->field.level() == &level) places.push_back(ears->field.position());
  }
  if (places.empty()) return;
  level.roadmap.set_centre(places[0]);
  for (const TracedSound* sound : active_) {
    const auto is_near = [&](Vec3 place) { return distance_squared(place, sound->position) < squared(15); };
    if (sound->audibility >= foreground_ && &ears_[sound->listener]->field.level() == &level &&
        std::ranges::none_of(places, is_near))
      places.push_back(sound->position);
  }
  level.cells.set_interests(places);
}

void Tracer::settle(Ears& ears) {
  const bool at_once = context_.settings.settle_at_once;
  ListenerField& field = ears.field;
  Level& level = field.level();
  updates_to_settle_ = at_once ? 0 : schedule::settling_updates;
  field.restart(level);
  name_interests(level);
  field.look(0, true, 0);
  field.measure_room(at_once);
  level.rays.allow(at_once ? schedule::first_learning_at_once : std::min(schedule::first_learning, spare_rays() / 2));
  level.learn();
  level.rays.allow(RayCaster::unlimited);
  if (at_once) {
    field.look_at_once();
  } else {
    field.relink();
  }
}

/// Learns first round this place and the listener, outside the budget.
void Tracer::learn_round(Ears& ears, Vec3 place, int rays) {
  Level& level = ears.field.level();
  const int left = level.rays.left();
  level.cells.set_interests(std::array{ears.field.position(), place, lerp(ears.field.position(), place, 0.5F)});
  ears.field.rays().allow(rays);
  level.learn();
  level.rays.allow(RayCaster::unlimited);
  ears.field.relink();
  level.rays.allow(left);
}

/// A short sound in a place that is hardly known would be over before its way was found.
void Tracer::find_first_way(TracedSound& sound, int& rays_to_learn) {
  Ears& ears = *ears_[sound.listener];
  Level& level = ears.field.level();
  const bool at_once = context_.settings.settle_at_once;
  ears.sounds.place(sound);
  const auto is_hardly_known = [&] {
    return !sound.placing.empty() && level.cells.is_wanting(sound.placing[0].cell, at_once ? 256 : 48);
  };
  const int largest_portion = at_once ? rays_to_learn / 2 : 1000;
  const auto may_learn = [&] { return rays_to_learn > 500 && (at_once || spare_rays() > 500); };
  const auto learn = [&] {
    const int portion = at_once ? largest_portion : std::min(largest_portion, spare_rays() - 200);
    rays_to_learn -= portion;
    learn_round(ears, sound.in_air(), portion);
    ears.sounds.place(sound);
  };
  if (may_learn() && is_hardly_known()) learn();
  ears.sounds.check_first(sound);
  while (may_learn() && sound.is_stuck() && context_.settings.paths && level.is_learning() && !level.rays.refused()) {
    learn();
    ears.sounds.check_first(sound);
  }
}

void Tracer::check_first_walls() {
  const bool at_once = context_.settings.settle_at_once;
  std::ranges::sort(newcomers_, std::greater{}, &TracedSound::audibility);
  for (const auto& ears : listening()) {
    ears->sounds.resume_trial();
    ears->field.level().rays.allow(RayCaster::unlimited);
  }
  for (TracedSound* sound : newcomers_) {
    Ears& ears = *ears_[sound->listener];
    const bool may_wait =
        !sound->is_new && !at_once && ears.field.level().rays.left() < RayCaster::unlimited - schedule::first_walls;
    sound->visits_owed = 3;
    // Sounds that start together are spread out, so that their visits do not all fall due in one update.
    sound->visited_at = context_.now - random_.uniform(0, 0.1F);
    if (!may_wait && !sound->is_by_hand) ears.sounds.check_walls(*sound);
  }
  for (const auto& level : levels_) level->rays.allow(RayCaster::unlimited);
}

void Tracer::make_first_checks() {
  const bool at_once = context_.settings.settle_at_once;
  // A burst of new sounds, such as a wall collapsing, must not stall the game: the quieter ones wait for the budget.
  const int for_ways =
      std::clamp(spare_rays(), schedule::least_for_first_ways, std::max(context_.settings.ray_budget, 1024));
  for (const auto& level : levels_) level->rays.allow(at_once ? RayCaster::unlimited : for_ways);
  const int may_learn = at_once ? schedule::newcomers_learning_at_once : schedule::most_rays;
  int rays_to_learn = may_learn;
  const std::span first =
      std::span{newcomers_}.first(std::min<std::size_t>(newcomers_.size(), at_once ? 512 : schedule::foreground_count));
  for (std::size_t i = 0; i < first.size(); ++i) {
    TracedSound& sound = *first[i];
    const ListenerField& field = ears_[sound.listener]->field;
    if (sound.is_by_hand || field.level().rays.refused() || sound.length == 0) continue;
    if (!at_once && i >= 4 && spare_rays() == 0) break;
    sound.is_detailed = i < schedule::detailed_count && sound.audibility >= foreground_;
    find_first_way(sound, rays_to_learn);
    sound.visited_at -= random_.uniform(0, 0.05F);
  }
  for (const auto& level : levels_) level->rays.allow(RayCaster::unlimited);
  if (rays_to_learn < may_learn) solve(at_once ? schedule::solving_at_once : 4 * schedule::solving);

  const auto has_reverb = [&](const TracedSound* sound) {
    return sound->placing.empty()
               ? !sound->is_by_hand
               : ears_[sound->listener]->reverbs.group_of(sound->placing[0].cell) != ReverbGroups::no_group;
  };
  if (!std::ranges::all_of(newcomers_, has_reverb) || rays_to_learn < may_learn) {
    share_out_reverbs();
  } else {
    // A short sound may be over before the reverbs are next shared out.
    for (TracedSound* sound : newcomers_) ears_[sound->listener]->feed_reverb(*sound);
  }
  for (TracedSound* sound : newcomers_) weigh_reverberation(*sound);
  find_reflections(true);
}

TracedSound Tracer::trace(std::size_t listener, Vec3 position, BodyId body) {
  Ears& ears = *ears_[listener];
  TracedSound sound{.position = position,
                    .listener = static_cast<std::uint8_t>(listener),
                    .is_detailed = true,
                    .body = body,
                    .curve = {.falloff = Falloff::none}};
  ears.field.level().rays.allow(RayCaster::unlimited);
  ears.sounds.resume_trial();
  ears.sounds.check_walls(sound);
  if (sound.is_hidden() && has_geometry()) {
    survey(listener, sound.in_air(), body);
    ears.sounds.check_first(sound);
  }
  return sound;
}

Liveness Tracer::survey(std::size_t listener, Vec3 position, BodyId body) {
  if (!has_geometry()) return {};
  Ears& ears = *ears_[listener];
  Level& level = ears.field.level();
  level.rays.allow(RayCaster::unlimited);
  TracedSound sound{.position = position, .body = body};
  ears.sounds.place(sound);
  if (sound.placing.empty()) return {};
  if (level.cells.is_wanting(sound.placing[0].cell, 128)) {
    learn_round(ears, position, schedule::newcomers_learning_at_once);
    level.digest(level.sweeps_worth(schedule::solving_at_once));
    ears.sounds.place(sound);
  }
  return sound.placing.empty() ? Liveness{} : level.exchange.liveness(sound.placing[0].cell);
}

/// What depends on all the sounds changes slowly, and is not worked out in every update.
void Tracer::review_sounds() {
  const auto rank = [&](std::size_t count, auto key) {
    due_.clear();
    if (active_.size() <= count) return 0.0F;
    for (TracedSound* sound : active_) due_.push_back({key(*sound), sound});
    std::ranges::nth_element(due_, due_.begin() + static_cast<std::ptrdiff_t>(count) - 1, std::greater{},
                             &Due::urgency);
    return due_[count - 1].urgency;
  };
  foreground_ = rank(schedule::foreground_count, [](const TracedSound& sound) { return sound.audibility; });
  // Those that have the detail keep it until they are clearly quieter, since it changes how loud they are.
  const auto claim = [](const TracedSound& sound) { return sound.loudness() * (sound.is_detailed ? 2.0F : 1.0F); };
  const float least = rank(schedule::detailed_count, claim);
  std::size_t places = schedule::detailed_count;
  for (TracedSound* sound : active_) {
    sound->is_detailed = claim(*sound) >= least && places > 0;
    places -= sound->is_detailed ? 1 : 0;
    sound->is_faint = sound->audibility < foreground_ && sound->loudness() < schedule::faint * least;
  }
  for (const auto& level : levels_) name_interests(*level);
}

void Tracer::visit_due_sounds(const Level& level, int rays_to_leave) {
  due_.clear();
  const bool is_always_changing = bool{context_.wall_query};
  for (TracedSound* sound : active_) {
    const auto waited = static_cast<float>(context_.now - sound->visited_at);
    const ListenerField& field = ears_[sound->listener]->field;
    if (waited < schedule::least_between_visits || sound->is_by_hand || &field.level() != &level) continue;
    const bool is_foreground = sound->audibility >= foreground_;
    const schedule::Visits& due = sound->is_detailed ? schedule::detailed
                                  : is_foreground    ? schedule::foreground
                                                     : schedule::background;
    const float moved = std::sqrt(distance_squared(sound->visited_from, field.position()) +
                                  distance_squared(sound->visited_to, sound->position));
    const bool may_wait = sound->visits_owed == 0 && !level.is_learning() && !sound->is_stuck();
    const float patience = may_wait ? 1 + due.patience * sound->calm : 1;
    float lateness = sound->visits == 0 ? 2 + 10 * waited : moved / (due.metres * patience);
    if (is_always_changing || sound->visited_at < level.changed_at())
      lateness = std::max(lateness, waited / due.after_change);
    if (moved > 0.005F || sound->visits_owed > 0 || sound->visited_revision != field.revision())
      lateness = std::max(
          lateness, waited / (due.after_learning * patience) * (sound->is_stuck() || is_settling() ? 2.0F : 1.0F));
    if (lateness <= 0.95F && !may_have_swung(*sound, field.position())) continue;
    due_.push_back(
        {lateness * (is_foreground || sound->is_detailed ? 64 : 1 + sound->audibility / foreground_), sound});
  }
  // Each visit takes several rays, so those past the budget's count need no order.
  const auto served = std::min(due_.size(), static_cast<std::size_t>(level.rays.left() / 2));
  std::ranges::partial_sort(due_, due_.begin() + static_cast<std::ptrdiff_t>(served), std::greater{}, &Due::urgency);
  for (const Due& due : due_) {
    if (level.rays.left() <= rays_to_leave || level.rays.refused()) break;
    ears_[due.sound->listener]->sounds.visit(*due.sound);
  }
}

void Tracer::spend(Level& level, float seconds) {
  RayCaster& rays = level.rays;
  const int budget = rays.left();
  // On a small budget, each kind of work would starve those after it. So in turn each has nearly all.
  const std::uint64_t turn = budget < 400 ? update_ % 3 : 3;
  if (turn == 2) level.learn();
  for (const auto& ears : listening()) {
    if (&ears->field.level() != &level || !has_geometry() || turn == 1) continue;
    const int share = std::max(budget / static_cast<int>(listener_count_), 1);
    ears->field.look(seconds, is_settling(), rays.left() - share / 3);
    // With several listeners, each room is probed that much less often.
    const float haste = is_settling() ? schedule::settling_haste : 1 / static_cast<float>(listener_count_);
    ears->field.probe_room(seconds * haste, rays.left() - share / (turn == 0 ? 2 : is_settling() ? 4 : 6));
  }
  for (const auto& ears : listening()) {
    if (&ears->field.level() == &level) ears->sounds.resume_trial();
  }
  level.poll(std::min(static_cast<int>(std::ceil(seconds * schedule::polls_a_second)), rays.left() / 8));
  visit_due_sounds(level, level.is_learning() && turn != 1 ? rays.left() / 2 : 0);
  if (context_.now >= reflected_at_ + schedule::reflecting_period && rays.left() > 40) find_reflections(false);
  level.learn();
}

void Tracer::work() {
  const float seconds = std::min(static_cast<float>(context_.now - std::exchange(worked_at_, context_.now)), 0.25F);
  const int budget = std::min(context_.settings.ray_budget, RayCaster::unlimited / schedule::settling_budgets);
  const int allowance = std::min((is_settling() ? schedule::settling_budgets : 1) * budget, rays_for_work_) /
                        static_cast<int>(levels_.size());
  const auto is_fast = [&](const auto& ears) { return length(ears->last_step) > schedule::fast_speed * seconds; };
  const bool is_hurried = is_settling() || std::ranges::any_of(listening(), is_fast);
  const auto has_news = [&](const auto& ears) {
    const Level& level = ears->field.level();
    return level.is_learning() || level.changed_at() > solved_at_ ||
           distance(ears->solved_from, ears->field.position()) > schedule::solving_metres;
  };
  const double periods = is_hurried ? 0.5 : std::ranges::any_of(listening(), has_news) ? 1 : 2;
  const bool is_due = context_.now >= solved_at_ + periods * schedule::solving_period;
  if (is_due) review_sounds();
  for (const auto& level : levels_) {
    level->rays.allow(allowance);
    level->cells.set_patient(!is_hurried && !context_.settings.settle_at_once);
  }
  if (listener_count_ > 1 && has_geometry() && allowance > schedule::comparing) {
    if (TracedSound* sound = most_in_doubt(active_, context_.now, moved_at_))
      compare_listeners(*sound, listening(), context_.now);
  }
  for (const auto& level : levels_) {
    if (level->rays.left() > 0) spend(*level, seconds);
  }
  if (is_due) {
    solve(schedule::solving * (is_hurried || context_.settings.settle_at_once ? 4 : 1));
    share_out_reverbs();
  }
  for (const auto& level : levels_) level->rays.allow(RayCaster::unlimited);
  updates_to_settle_ -= is_settling() ? 1 : 0;
}

void Tracer::solve(int rays_worth) {
  solved_at_ = context_.now;
  if (!has_geometry()) return;
  for (const auto& level : levels_) level->digest(level->sweeps_worth(rays_worth));
  for (const auto& ears : listening()) {
    ears->field.solve(ears->field.level().sweeps_worth(rays_worth), context_.settings.physical);
    ears->solved_from = ears->field.position();
  }
}

void Tracer::share_out_reverbs() {
  const auto seconds = static_cast<float>(context_.now - std::exchange(shared_at_, context_.now));
  for (TracedSound* sound : active_) ears_[sound->listener]->feed_reverb(*sound);
  for (const auto& ears : listening())
    ears->reverbs.update(seconds, context_.now, ears->field, context_.settings.physical);
  for (TracedSound* sound : active_) weigh_reverberation(*sound);
}

void Tracer::weigh_reverberation(TracedSound& sound) {
  ears_[sound.listener]->weigh_reverberation(sound, first_reverb(sound.listener));
  if (listener_count_ > 1) weigh_at_listeners(sound, listening(), moved_at_);
}

void Tracer::find_reflections(bool for_newcomers) {
  if (!for_newcomers) reflected_at_ = context_.now;
  const auto before = std::exchange(reflected_, {});
  if (!context_.settings.echoes || !has_geometry()) return;
  // An echo is heard at a sound's start, so the young go first, and one place is kept free for the next to start.
  const auto claim = [&](const TracedSound* sound) {
    const bool has_them = std::ranges::find(before, sound->index, &Reflected::source) != before.end();
    return sound->audibility * (has_them ? 1.5F : 1.0F) * (context_.now - sound->started_at < 1 ? 4.0F : 1.0F);
  };
  FixedList<TracedSound*, max_reflected_sounds> chosen;
  for (TracedSound* sound : active_) {
    if (!sound->is_detailed || sound->is_by_hand) continue;
    chosen.push_back(sound);
    chosen.sort_by([&](const TracedSound* any) { return -claim(any); });
    if (chosen.full()) chosen.erase(chosen.size() - 1);
  }
  for (TracedSound* sound : chosen) {
    Ears& ears = *ears_[sound->listener];
    const auto known = std::ranges::find(before, sound->index, &Reflected::source);
    const bool is_due = known == before.end() || sound->is_new ||
                        (!for_newcomers && sound->visited_at > context_.now - 2 * schedule::reflecting_period);
    const bool may_cast = sound->is_new || (!for_newcomers && sound->visited_at > context_.now - 1);
    Reflected found{sound->index};
    if (is_due && may_cast) found.taps = ears.sounds.find_reflections(*sound);
    if ((!is_due || ears.field.level().rays.refused()) && known != before.end()) found = *known;
    // One that is lost in the reverb is not worth a voice.
    found.taps.erase_if([&](const EchoTap& tap) { return tap.gain < 0.15F * sound->finding.reverberation; });
    reflected_.push_back(found);
  }
}

}  // namespace knell::acoustics
