#include "game/session.hpp"

#include <QDateTime>
#include <ostream>
#include <utility>

#include "knell/access_file.hpp"
#include "knell/files.hpp"
#include "knell/impact.hpp"
#include "knell/internal/exporting.hpp"
#include "knell/physics.hpp"
#ifdef KNELL_PLAYER_SOFA
#include "knell/sofa.hpp"
#endif

namespace knell::player {
namespace {

constexpr const char* settings_file_name = "accessibility.json";
constexpr float door_reach = 10;             // Metres: far enough to work a door from where it is best heard.
constexpr double endless_tour_seconds = 10;  // A scene with no end and no stations is toured for this long.

EarsLoader ears_loader() {
#ifdef KNELL_PLAYER_SOFA
  return use_sofa;
#else
  return {};
#endif
}

std::filesystem::path unused_recording_path(const std::filesystem::path& folder) {
  const std::string stem = "knell-" + QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss").toStdString();
  std::filesystem::path path = folder / (stem + ".wav");
  std::error_code ignored;
  for (int take = 2; std::filesystem::exists(path, ignored); ++take) {
    path = folder / (stem + "-" + std::to_string(take) + ".wav");
  }
  return path;
}

}  // namespace

Result<std::unique_ptr<Session>> Session::open(Scene scene, const SessionOptions& options) {
  auto session = std::make_unique<Session>(scene, options);
  const SceneListener start = scene.listener;
  const bool split = options.split || !scene.other_listeners.empty();
  if (const Status running = session->run(std::move(scene), options.tour); !running) return running.error();
  if (!options.tour) session->stand_at(0, start.position, start.forward);
  if (split && !session->is_split()) session->set_split(true);
  if (const Status used = use_access_file(session->access_, options.settings_folder / settings_file_name); !used) {
    session->tell(used.error().message);
  }
  session->saved_ = session->access_.settings();
  session->share_settings();
  return session;
}

Session::Session(const Scene& scene, SessionOptions options)
    : options_(std::move(options)),
      engine_(engine_settings(scene)),
      access_(engine_, ears_loader()),
      second_access_(engine_),
      speech_(engine_, [this](const std::string& message) {
        engine_.log(LogLevel::warning, message);
        tell(notice_ + "\n" + message);
      }) {
  access_.wording().set("category.speech", "Speech");
  second_access_.wording() = access_.wording();
  second_access_.set_listener(1);
  for (const std::filesystem::path& file : options_.sources) versions_[file] = file_info(file);
}

Session::~Session() { save_settings(); }

Status Session::run(Scene scene, bool touring) {
  runner_.reset();
  const auto after_update = [this](double seconds) {
    access_.update(seconds);
    if (is_split()) second_access_.update(seconds);
    if (touring_) log_station();
  };
  tour_limit_ = scene.stations.empty() && endless_part(scene) ? std::optional(endless_tour_seconds) : std::nullopt;
  auto runner =
      SceneRunner::create(engine_, std::move(scene), {.free_listener = !touring, .after_update = after_update});
  if (!runner) return runner.error();
  runner_ = *std::move(runner);
  touring_ = touring;
  tour_log_ = {};
  return {};
}

void Session::start() {
  if (!device_) device_.emplace(engine_);
}

void Session::stand_at(std::size_t player, Vec3 eyes, Vec3 forward) {
  avatars_[player].place(eyes, forward, engine_.geometry());
  walkers_[player].emplace(engine_, Avatar::legs);
  engine_.listener_at(player).set(avatars_[player].listener());
}

void Session::set_split(bool split) {
  const std::vector<SceneListener>& others = runner_->scene().other_listeners;
  const Listener first = engine_.listener();
  if (!split)
    engine_.set_listener_count(1);
  else if (others.empty())
    stand_at(1, first.position, *first.forward);
  else
    stand_at(1, others[0].position, others[0].forward);
}

void Session::move(std::size_t player, float seconds, const Intent& intent) {
  avatars_[player].step(seconds, intent, engine_.geometry());
  engine_.listener_at(player).set(avatars_[player].listener());
  if (walkers_[player]) walkers_[player]->update(avatars_[player].ankles(engine_.geometry()), seconds);
}

void Session::step(float seconds, const Intent& keys, const Intent& controller) {
  if (!touring_ && is_split()) {
    move(player_of(false), seconds, keys);
    move(player_of(true), seconds, controller);
  } else if (!touring_) {
    move(0, seconds,
         {keys.ahead + controller.ahead, keys.right + controller.right, keys.turn + controller.turn,
          keys.tilt + controller.tilt, keys.sprint || controller.sprint, keys.jump || controller.jump});
  }
  runner_->follow_clock();
  if (recorder_ && !recorder_->status()) set_recording(false, {});
}

void Session::log_station() {
  if (options_.tour_log == nullptr) return;
  for (const std::string& line : tour_log_.observe(*runner_)) *options_.tour_log << line << '\n' << std::flush;
}

bool Session::tour_is_over() const {
  return touring_ && (runner_->finished() || (tour_limit_ && runner_->time() >= *tour_limit_));
}

void Session::set_touring(bool touring) {
  Scene scene = runner_->scene();
  scene.acoustics = engine_.acoustics().settings();
  run_again(std::move(scene), touring);
}

void Session::follow_files() {
  bool changed = false;
  for (auto& [file, version] : versions_) {
    const std::optional<FileInfo> now = file_info(file);
    changed = std::exchange(version, now) != now || changed;
  }
  if (!changed) return;
  const Scene& old = runner_->scene();
  const std::filesystem::path file = path_from_utf8(old.source);
  const FilesRead read;
  Result<Scene> scene = is_level_file_name(file) ? load_level(file, options_.up) : load_scene(file, &old);
  const Status loaded = scene ? preload_sounds(*scene) : scene.error();
  for (const std::filesystem::path& each : read.files()) {
    if (options_.sources.insert(each).second) versions_[each] = file_info(each);
  }
  if (!loaded) return complain(loaded.error().message);

  // An engine's materials keep their numbers for good.
  const auto has = engine_.materials().all(), needs = scene->materials.all();
  const auto differ = std::ranges::mismatch(has, needs, {}, &MaterialDesc::name, &MaterialDesc::name);
  if ((differ.in1 != has.end() && differ.in2 != needs.end()) || scene->rate != old.rate || scene->mode != old.mode ||
      scene->voices != old.voices) {
    scene->listener = {engine_.listener().position, *engine_.listener().forward};
    successor_ = *std::move(scene);
    return;
  }
  std::map<std::string, bool> worked;  // The doors that are not as the scene had them.
  for (std::size_t i = 0; i < old.geometry.size(); ++i) {
    if (old.geometry[i].door && runner_->is_open(i) != old.geometry[i].door->open)
      worked[old.geometry[i].name] = runner_->is_open(i);
  }
  if (old.mix && !scene->mix) scene->mix.emplace();
  engine_.set_air(scene->air);
  engine_.set_doppler(scene->doppler);
  const std::optional<std::size_t> station = runner_->station();
  run_again(*std::move(scene), touring_);
  if (touring_ && station) runner_->go_to_station(*station);
  const std::vector<ScenePiece>& pieces = runner_->scene().geometry;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (worked.contains(pieces[i].name)) runner_->set_open(i, worked[pieces[i].name]);
  }
  ++reloads_;
  tell("Reloaded");
}

void Session::run_again(Scene scene, bool touring) {
  const Listener here = engine_.listener();
  scene.hrtf.clear();  // The engine has them already, or else the player's own.
  Scene before = runner_->scene();
  if (const Status running = run(std::move(scene), touring); !running) {
    complain(running.error().message);
    static_cast<void>(run(std::move(before), touring));  // It has run once, so it runs again.
  }
  if (touring) return;
  stand_at(0, here.position, *here.forward);
  if (!is_split()) return;
  const Listener second = engine_.listener_at(1).get();
  engine_.set_listener_count(2);
  stand_at(1, second.position, *second.forward);
}

void Session::go_to_station(std::size_t station) {
  if (station >= runner_->scene().stations.size()) {
    access_.earcons().play(Earcon::error);
    return;
  }
  runner_->go_to_station(station);
  const SceneStation& place = runner_->scene().stations[station];
  if (!touring_) stand_at(0, place.position, place.forward);
}

std::optional<std::size_t> Session::door_in_reach(std::size_t player) {
  std::optional<std::size_t> nearest;
  float least = door_reach;
  const std::vector<ScenePiece>& pieces = runner_->scene().geometry;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (!pieces[i].door) continue;
    const float away = distance(runner_->piece_centre(i), engine_.listener_at(player).get().position);
    if (away >= least) continue;
    least = away;
    nearest = i;
  }
  return nearest;
}

void Session::use_door(std::size_t player) {
  const std::optional<std::size_t> door = door_in_reach(player);
  if (!door) {
    access_.earcons().play(Earcon::error);
    return;
  }
  const bool open = !runner_->is_open(*door);
  runner_->set_open(*door, open);
  access_.earcons().play(open ? Earcon::toggle_on : Earcon::toggle_off);
}

void Session::describe(std::size_t player) {
  const std::string description = access(player).describe();
  tell(description);
  speech_.say(description);
}

void Session::sound_material(Material material) {
  const ImpactParams hit{.seed = engine_.stats().started};
  engine_.play(impact_sound(engine_.materials()[material], hit, {.category = Category::impacts, .material = material}),
               {.position = Vec3{0, 0, -1.5F}, .ride_with_listener = true, .kind = CueKind::impact});
}

void Session::change_settings(const std::function<void(AccessSettings&)>& change) {
  AccessSettings settings = access_.settings();
  change(settings);
  if (const Status applied = access_.set_settings(std::move(settings)); !applied) complain(applied.error().message);
  share_settings();
}

// All but the choices that belong to the one mix, which the first player's settings have made already.
void Session::share_settings() {
  AccessSettings settings = access_.settings();
  settings.mode.reset();
  settings.sofa.clear();
  static_cast<void>(second_access_.set_settings(std::move(settings)));
}

void Session::save_settings() {
  if (saved_ == access_.settings()) return;
  saved_ = access_.settings();
  if (const Status saved = save_access_settings(options_.settings_folder / settings_file_name, saved_); !saved) {
    engine_.log(LogLevel::warning, saved.error().message);
    tell(saved.error().message);
  }
}

void Session::set_recording(bool on, const std::filesystem::path& folder) {
  if (on == is_recording()) return;
  if (on) {
    recording_ = unused_recording_path(folder);
    recorder_.emplace(engine_, recording_);
    return tell("Recording to " + to_utf8(recording_));
  }
  const Status finished = recorder_->finish();
  recorder_.reset();
  if (!finished) return complain(finished.error().message);
  tell("Saved " + to_utf8(recording_));
}

void Session::tell(std::string notice) {
  notice_ = std::move(notice);
  ++notices_;
}

void Session::complain(const std::string& message) {
  access_.earcons().play(Earcon::error);
  tell(message);
}

}  // namespace knell::player
