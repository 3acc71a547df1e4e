#include "scene/listening.hpp"

#include <QHeaderView>
#include <algorithm>
#include <set>
#include <thread>

#include "knell/internal/voice_lines.hpp"
#include "knell/live_sound.hpp"
#include "scene/scene_parts.hpp"
#include "widgets/controls.hpp"

namespace knell::studio {
namespace {

/// A scene's text less what can change while it plays.
std::string structure_of(const std::string& text) {
  Document scene{{}, QByteArray::fromStdString(text)};
  for (const Place& part : parts_of(scene)) {
    const PartKind kind = part_kind(part);
    part["door"]["open"].erase();
    if (kind == PartKind::listener) part.set({});
    if (kind == PartKind::emitter && part["position"]) part["position"].set({});
  }
  Place{scene}["listener"].erase();
  return write_json(scene.root());
}

double last_start_of(const Scene& scene) {
  double last = scene.timeline.empty() ? 0 : scene.timeline.back().time;
  for (const SceneEmitter& emitter : scene.emitters) last = std::max(last, emitter.start.value_or(0));
  for (const SceneBody& body : scene.bodies) last = std::max(last, body.start.value_or(0) + 1);
  return last;
}

}  // namespace

struct Listening::Run {
  static constexpr float lead_seconds = 0.05F;

  explicit Run(const EngineSettings& settings)
      : engine(settings),
        output({.rate = engine.rate(), .channels = 2, .latency = lead_seconds / 2, .follow_drift = false}) {
    engine.set_serviced(true);
  }

  /// The engine's audio thread, so that a busy window makes no gap.
  void mix(const std::stop_token& token) {
    std::array<float, 512> block{};
    while (!token.stop_requested()) {
      engine.service();
      if (output.buffered() < lead_seconds) {
        engine.render(block, 2);
        output.push(block);
      } else {
        std::this_thread::sleep_for(std::chrono::milliseconds{3});
      }
    }
  }

  Engine engine;
  LiveSound output;
  std::unique_ptr<SceneRunner> runner;
  std::map<std::size_t, bool> doors;  ///< As the document last had them, since a timeline may work them too.
  std::set<std::size_t> moved;        ///< Emitters.
  double busy_until = 0;              ///< Scene time.
  bool has_sounded = false;
  std::jthread mixer;
};

Listening::Listening(Workspace& workspace, Document& document) : workspace_(workspace), document_(document) {
  setAccessibleName(tr("Voices"));
  setHeaderLabels({tr("Voice"), tr("Level"), tr("Why it is no louder")});
  header()->resizeSection(1, fontMetrics().horizontalAdvance("-100.0 dB") + 12);
  header()->resizeSection(0, fontMetrics().horizontalAdvance("Pinned: engine 1"));
  setWordWrap(true);
  setRootIsDecorated(false);
  setFrameShape(QFrame::NoFrame);
  setFixedHeight(fontMetrics().lineSpacing() * 7);
  hide();
  connect(&steps_, &QTimer::timeout, this, &Listening::step);
  connect(&refreshes_, &QTimer::timeout, this, &Listening::show_voices);
}

Listening::~Listening() { stop(); }

void Listening::play(const Survey& survey) {
  if (view_of(document_.text()) != survey.text) return;  // It is of a step of a drag, or from before an edit.
  const std::string structure = structure_of(survey.text);
  scene_ = survey.scene;
  if (std::exchange(structure_, structure) != structure || !run_) start();
}

void Listening::start() {
  EngineSettings settings = engine_settings(*scene_);
  settings.log = [workspace = &workspace_](LogLevel level, std::string_view message) {
    QMetaObject::invokeMethod(
        workspace, [workspace, level, text = to_qt(message)] { emit workspace->logged(level, text); },
        Qt::QueuedConnection);
  };
  auto run = std::make_unique<Run>(settings);
  auto runner = SceneRunner::create(run->engine, *scene_, {.free_listener = true});
  if (!workspace_.check(runner)) return stopped();
  run->runner = *std::move(runner);
  run->busy_until = last_start_of(*scene_);
  id_ = document_.path() + "#listen";
  workspace_.preview().play_guest(id_, run->output.sound(), run->engine, scene_->mix.value_or(Mix{}));
  run_ = std::move(run);
  step();
  if (!run_) return;
  run_->mixer = std::jthread{[own = run_.get()](const std::stop_token& token) { own->mix(token); }};
  steps_.start(16);
  refreshes_.start(200);
  show();
}

void Listening::stop() {
  steps_.stop();
  refreshes_.stop();
  if (workspace_.preview().is_playing(id_)) workspace_.preview().stop();
  run_.reset();
  clear();
  hide();
}

void Listening::step() {
  if (!workspace_.preview().is_playing(id_)) return stopped();
  Engine& engine = run_->engine;
  SceneRunner& runner = *run_->runner;
  const Scene& scene = runner.scene();
  for (const Place& part : parts_of(document_)) {
    const PartKind kind = part_kind(part);
    const std::size_t index = part.index().value_or(0);
    if (kind == PartKind::listener && index <= scene.other_listeners.size()) {
      // With no velocity, so that a drag bends no pitch.
      engine.listener_at(index).set(
          {.position = part["position"].point(), .forward = part["forward"].point({0, 0, -1}), .velocity = Vec3{}});
    } else if (kind == PartKind::emitter && index < scene.listed_emitters && part["position"]) {
      const Vec3 position = part["position"].point();
      if (position != scene.emitters[index].options.position) run_->moved.insert(index);
      if (!run_->moved.contains(index)) continue;
      const EmitterState state = runner.emitter(index);
      const std::optional<Vec3> heard_at = engine.inspect(state.voice).position;
      if (state.position != scene.emitters[index].options.position || !heard_at || heard_at == position) continue;
      engine.set_velocity(state.voice, Vec3{});
      engine.set_position(state.voice, position);
    } else if (const bool open = part["door"]["open"].flag(); part["door"]) {
      if (std::exchange(run_->doors.try_emplace(index, runner.is_open(index)).first->second, open) != open)
        runner.set_open(index, open);
    }
  }
  runner.follow_clock();
  if (!std::ranges::all_of(engine.voices(), [this](Voice voice) { return workspace_.preview().is_pinned(voice); })) {
    run_->has_sounded = true;
    run_->busy_until = std::max(run_->busy_until, runner.time());
  }
  // A scene that has played out comes round again, once its reverb has died.
  if (run_->has_sounded && runner.time() > run_->busy_until + 1 + engine.acoustics().room().rt60[3]) start();
}

void Listening::show_voices() {
  constexpr std::size_t most_voices = 100;
  const std::vector<VoiceLines> lines = voice_lines(run_->engine, most_voices);
  while (topLevelItemCount() > std::ssize(lines)) delete topLevelItem(topLevelItemCount() - 1);
  for (int row = 0; row < std::ssize(lines); ++row) {
    QTreeWidgetItem* item = row < topLevelItemCount() ? topLevelItem(row) : new QTreeWidgetItem{this};
    const VoiceInfo info = run_->engine.inspect(lines[row].voice);
    const QString name = to_qt(info.name);
    item->setText(0, workspace_.preview().is_pinned(lines[row].voice) ? tr("Pinned: %1").arg(name) : name);
    for (std::size_t index = 0; index < run_->runner->scene().listed_emitters; ++index) {
      if (run_->runner->emitter(index).voice == lines[row].voice)
        item->setText(0, part_title(Place{document_}["emitters"].item(index)));
    }
    item->setText(1, info.gain_db > -120 ? QString{"%1 dB"}.arg(info.gain_db, 0, 'f', 1) : tr("silent"));
    item->setText(2, to_qt(info.why));
    // A tree wraps its text, but makes no room for the lines.
    item->setSizeHint(2,
                      fontMetrics().boundingRect(0, 0, columnWidth(2) - 8, 0, Qt::TextWordWrap, item->text(2)).size());
    item->setToolTip(2, plain_tip(to_qt(lines[row].headline + '\n' + lines[row].details)));
  }
}

}  // namespace knell::studio
