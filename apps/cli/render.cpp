#include "render.hpp"

#include <algorithm>

#include "inputs.hpp"
#include "knell/access.hpp"
#include "knell/internal/text.hpp"
#include "knell/scene_runner.hpp"
#include "knell/sound_file.hpp"
#include "knell/tour_log.hpp"
#include "report.hpp"
#include "terminal.hpp"

namespace knell::cli {
namespace {

/// A file that the user may have asked for. It is opened before the work, so that a wrong path fails at once.
class SideFile {
 public:
  Status open(const std::string& name) {
    if (name.empty()) return {};
    Result<OutputFile> file = OutputFile::create(path_from_utf8(name));
    if (!file) return file.error();
    file_ = *std::move(file);
    return {};
  }
  explicit operator bool() const { return file_.has_value(); }
  /// Flushes too, so that a full disk shows before any file is replaced.
  Status write(std::string_view text) { return file_->write(text) ? file_->rewrite_start({}) : file_->write({}); }
  Status finish() { return file_ ? file_->finish() : Status{}; }

 private:
  std::optional<OutputFile> file_;
};

/// All that follows a render an update at a time.
class Observers {
 public:
  explicit Observers(Engine& engine) : engine_(engine) {}

  Status open(const Arguments& arguments) {
    if (Status opened = report_file_.open(arguments.report); !opened) return opened;
    if (Status opened = captions_file_.open(arguments.captions); !opened) return opened;
    if (report_file_) report_.measure(engine_);
    if (!captions_file_) return {};
    AccessSettings settings = access_.emplace(engine_).settings();
    settings.captions = true;
    return access_->set_settings(settings);
  }

  void observe(SceneRunner& runner, double seconds) {
    for (const std::string& line : tour_log_.observe(runner)) remark(line);
    if (report_file_) report_.observe(engine_, runner);
    if (!access_) return;
    access_->update(seconds);
    // A sound begins in the update before its first sample, and its caption must wait for that.
    captions_time_ = std::max(captions_time_, runner.time());
    for (const Cue& cue : engine_.began()) captions_time_ = std::max(captions_time_, runner.start_time(cue));
    captions_.record(captions_time_, access_->captions());
  }

  Status finish(WavWriter& wav) {
    const double seconds = static_cast<double>(wav.frames()) / engine_.rate();
    Status status = report_file_ ? report_file_.write(report_.json(engine_, wav.frames())) : Status{};
    if (status && captions_file_) status = captions_file_.write(captions_.webvtt(seconds));
    if (status) status = wav.finish();
    if (status) status = report_file_.finish();
    return status ? captions_file_.finish() : status;
  }

 private:
  Engine& engine_;
  SideFile report_file_, captions_file_;
  TourLog tour_log_;
  Report report_;
  std::optional<Access> access_;
  CaptionTrack captions_;
  double captions_time_ = 0;
};

/// Stops once the engine's log has set `fault`.
Status mix_to(WavWriter& wav, SceneRunner& runner, std::size_t channels, std::size_t block, const Status& fault) {
  std::vector<float> samples(block * channels);
  Progress progress{"rendering"};
  for (std::size_t frames = block; frames == block;) {
    frames = runner.render(samples);
    if (!fault) return fault;
    if (Status written = wav.write(std::span{samples}.first(frames * channels)); !written) return written;
    if (Status going = carry_on(); !going) return going;
    progress.show(runner.time(), runner.duration());
  }
  return {};
}

bool names_another_audio_format(const std::filesystem::path& file) {
  return is_audio_file_name(file) && !equal_ignoring_case(to_utf8(file.extension()).substr(0, 4), ".wav");
}

}  // namespace

Status render_scene(Scene scene, const Arguments& arguments) {
  if (const std::optional<std::string> part = endless_part(scene))
    return Error{scene.source + ": " + *part + R"(: this loop never stops; give the scene a "duration", or stop it)"};
  if (scene.mode != OutputMode::hrtf && scene.mode != OutputMode::steam) scene.hrtf.clear();
  EngineSettings settings = engine_settings(scene);
  SceneRunner* running = nullptr;
  Status fault;
  // An error while mixing, such as a stream that breaks off, would leave a hole in the output.
  settings.log = [&](LogLevel level, std::string_view message) {
    if (running == nullptr || level != LogLevel::error) return say_logged(level, message);
    if (fault) fault = Error{std::string{message}};
  };
  Engine engine{settings};

  catch_interruptions();
  Result<WavWriter> wav = WavWriter::create(path_from_utf8(arguments.output), {.channels = engine.channels(),
                                                                               .rate = engine.rate(),
                                                                               .encoding = wav_encoding(arguments),
                                                                               .is_export = arguments.is_batch});
  if (!wav) return wav.error();
  Observers observers{engine};
  if (Status opened = observers.open(arguments); !opened) return opened;

  const auto runner = SceneRunner::create(
      engine, std::move(scene), {.after_update = [&](double seconds) { observers.observe(*running, seconds); }});
  if (!runner) return runner.error();
  running = runner->get();
  const Status mixed = mix_to(*wav, *running, static_cast<std::size_t>(engine.channels()), arguments.block, fault);
  return mixed ? observers.finish(*wav) : mixed;
}

Outcome render(const Arguments& arguments) {
  if (names_another_audio_format(path_from_utf8(arguments.output)))
    return {Outcome::wrong_usage, arguments.output + ": knell writes WAV files; end the name in .wav"};
  if (Outcome differ = check_outputs_differ(arguments); differ.code != Outcome::done) return differ;
  if (!is_scene(arguments.input) && std::ranges::none_of(arguments.more_inputs, is_scene))
    return render_sounds(arguments);
  if (!arguments.more_inputs.empty()) return {Outcome::wrong_usage, "a scene is rendered by itself, one at a time"};
  Result<Scene> scene = open_scene(arguments);
  if (!scene) return scene.error();
  return render_scene(*std::move(scene), arguments);
}

}  // namespace knell::cli
