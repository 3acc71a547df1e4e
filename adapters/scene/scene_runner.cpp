#include "knell/scene_runner.hpp"

#include <algorithm>
#include <set>

#include "knell/physics.hpp"
#include "run/figures.hpp"
#include "run/performance.hpp"
#include "run/probe.hpp"

namespace knell {

struct SceneRunner::Parts : scene_run::Performance {
  using Performance::Performance;

  /// The first regular update after `frame`.
  std::int64_t update_after(std::int64_t frame) const {
    const auto frame_of = [&](std::int64_t update) {
      return (update * engine.rate() + scene_updates_per_second / 2) / scene_updates_per_second;
    };
    std::int64_t update = frame * scene_updates_per_second / engine.rate();
    while (frame_of(update) <= frame) ++update;
    return frame_of(update);
  }

  /// The mixer works ahead by up to three quanta, so a start just past the next update must be known now.
  void update_offline() {
    constexpr std::int64_t mixer_lead = 512;
    AcousticSettings settings = engine.acoustics().settings();
    settings.settle_at_once = true;
    engine.acoustics().set_settings(settings);
    next_update = update_after(rendered);
    update(rendered, next_update + mixer_lead);
  }

  /// Mixes up to the next update, or fewer frames if `room` holds fewer.
  std::size_t mix(std::span<float> room, std::int64_t last_frame) {
    const int channels = engine.channels();
    const std::int64_t frames = std::min(std::ssize(room) / channels, std::min(next_update, last_frame) - rendered);
    engine.service();
    engine.render(room.first(static_cast<std::size_t>(frames * channels)), channels);
    rendered += frames;
    return static_cast<std::size_t>(frames);
  }

  std::int64_t rendered = 0;
  std::int64_t next_update = 0;
};

EngineSettings engine_settings(const Scene& scene) {
  EngineSettings settings{.rate = scene.rate,
                          .mode = scene.mode,
                          .voices = scene.voices,
                          .seed = scene.seed,
                          .air = scene.air,
                          .doppler = scene.doppler};
  settings.emitters += static_cast<int>(scene.emitters.size());
  return settings;
}

Result<std::unique_ptr<SceneRunner>> SceneRunner::create(Engine& engine, Scene scene, RunOptions options) {
  auto parts = std::make_unique<Parts>(engine, std::move(scene), std::move(options));
  if (const Status prepared = parts->prepare(); !prepared)
    return Error{parts->scene.source + ": " + prepared.error().message};
  return std::unique_ptr<SceneRunner>{new SceneRunner{std::move(parts)}};
}

SceneRunner::SceneRunner(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
SceneRunner::~SceneRunner() = default;

std::size_t SceneRunner::render(std::span<float> interleaved) {
  Parts& parts = *parts_;
  const auto channels = static_cast<std::size_t>(parts.engine.channels());
  std::size_t frames = 0;
  while (frames < interleaved.size() / channels) {
    if (parts.rendered == parts.next_update) parts.update_offline();
    if (finished()) break;
    frames += parts.mix(interleaved.subspan(frames * channels), parts.end_frame().value_or(parts.next_update));
  }
  return frames;
}

void SceneRunner::skip_to(double seconds) {
  Parts& parts = *parts_;
  parts.keeps_to_end = false;
  const std::int64_t last_frame = parts.frame_at(std::clamp(seconds, 0.0, max_scene_seconds));
  std::vector<float> discarded(static_cast<std::size_t>(parts.engine.channels()) * 1024);
  while (parts.rendered < last_frame) {
    if (parts.rendered == parts.next_update) parts.update_offline();
    parts.mix(discarded, last_frame);
  }
  if (parts.rendered == parts.next_update || parts.frame_at(parts.time()) < parts.rendered) parts.update_offline();
}

void SceneRunner::follow_clock() {
  // Starts stay exact if the caller is late by less than `lead`. A longer stall is crossed in strides, each too short
  // to pass over the last quarter second of a station, in which a tour measures it.
  constexpr double lead = 0.1, longest_catch_up = 0.25, stride = 0.2;
  Parts& parts = *parts_;
  if (parts.next_update == 0) {
    std::set<Material> struck;
    for (const SceneBody& body : parts.scene.bodies) struck.insert(body.desc.material);
    for (const Material material : struck) parts.engine.physics().preload(material);
    parts.first_frame = parts.engine.clock() + static_cast<std::uint64_t>(parts.frame_at(lead / 2));
  }
  parts.rendered = std::max<std::int64_t>(0, static_cast<std::int64_t>(parts.engine.clock() - parts.first_frame));
  if (parts.rendered - parts.next_update > parts.frame_at(longest_catch_up)) {
    for (; parts.next_update < parts.rendered; parts.next_update += parts.frame_at(stride))
      parts.update(parts.next_update, parts.next_update + parts.frame_at(lead));
    parts.next_update = parts.rendered;
  }
  for (; parts.next_update <= parts.rendered; parts.next_update = parts.update_after(parts.next_update))
    parts.update(parts.next_update, parts.next_update + parts.frame_at(lead));
}

const Scene& SceneRunner::scene() const { return parts_->scene; }
double SceneRunner::time() const { return parts_->time(); }
std::uint64_t SceneRunner::first_frame() const { return parts_->first_frame; }
std::optional<double> SceneRunner::duration() const { return scene_length(parts_->scene); }
bool SceneRunner::finished() const { return parts_->end_frame() && parts_->rendered >= *parts_->end_frame(); }

std::optional<std::size_t> SceneRunner::station() const { return parts_->station(); }
void SceneRunner::go_to_station(std::size_t station) { parts_->go_to_station(station); }
std::vector<std::string> SceneRunner::station_figures() { return scene_run::station_figures(*parts_); }
bool SceneRunner::is_open(std::size_t piece) const { return parts_->stage.is_open(piece); }
void SceneRunner::set_open(std::size_t piece, bool open) { parts_->set_open(piece, open); }

std::vector<MeshTriangle> SceneRunner::fixed_triangles() const { return parts_->stage.fixed_triangles(); }
std::vector<MeshTriangle> SceneRunner::moving_triangles() const { return parts_->stage.moving_triangles(); }
Vec3 SceneRunner::piece_centre(std::size_t piece) const { return parts_->stage.piece_centre(piece); }
std::optional<BodyPose> SceneRunner::body(std::size_t body) const { return parts_->stage.body(body); }
std::optional<Vec3> SceneRunner::walker(std::size_t walker) const { return parts_->walkers.position(walker, time()); }
EmitterState SceneRunner::emitter(std::size_t emitter) const { return parts_->emitters.state(emitter, time()); }
std::optional<double> SceneRunner::start_time(Voice voice) const { return parts_->emitters.start_time(voice); }
double SceneRunner::time_at(std::uint64_t frame) const {
  return parts_->seconds_at(static_cast<std::int64_t>(frame - parts_->first_frame));
}
double SceneRunner::start_time(const Cue& cue) const {
  return start_time(cue.played_as) ? time_at(cue.start_frame) : time();
}
SceneProbe SceneRunner::probe() { return scene_run::probe(*parts_); }

Result<SceneProbe> probe_silently(const Scene& scene) {
  Scene still = scene;
  still.bodies.clear();
  still.timeline.clear();
  still.stations.clear();
  Engine engine{{.voices = 1, .emitters = 1, .seed = scene.seed, .log = [](LogLevel, std::string_view) {}}};
  const auto runner = SceneRunner::create(engine, std::move(still), {.silent = true});
  if (!runner) return runner.error();
  (*runner)->skip_to(0);
  return (*runner)->probe();
}

}  // namespace knell
