#include "game/speech.hpp"

#include <algorithm>
#include <utility>

#include "knell/files.hpp"

namespace knell::player {
namespace {

// espeak-ng reads what is in double square brackets as phonemes, and some control characters as commands.
std::string only_words(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' ' || byte == '[' || byte == ']'; }, ' ');
  return text;
}

}  // namespace

Speech::Speech(Engine& engine, std::function<void(const std::string&)> report)
    : engine_(engine), report_(std::move(report)) {
  engine_.set_volume(category, 1);  // So that the panel lists it from the start.
}

Speech::~Speech() { abandon(); }

void Speech::abandon() {
  if (!process_) return;
  process_->disconnect();
  process_->kill();
  process_->waitForFinished();
}

void Speech::say(const std::string& text) {
  abandon();
  engine_.stop(voice_);
  if (!folder_.isValid()) return report_("Cannot speak: " + folder_.errorString().toStdString());
  const QString file = folder_.filePath("speech.wav");
  process_ = std::make_unique<QProcess>();
  QObject::connect(process_.get(), &QProcess::errorOccurred,
                   [this] { report_("Cannot speak: espeak-ng did not run. Is it installed?"); });
  QObject::connect(process_.get(), &QProcess::finished, [this, file](int status) {
    if (status == 0) return play(file);
    report_("Cannot speak: espeak-ng: " + process_->readAllStandardError().simplified().toStdString());
  });
  process_->start("espeak-ng", {"-b", "1", "--stdin", "-w", file});
  process_->write(QByteArray::fromStdString(only_words(text) + "\n"));
  process_->closeWriteChannel();
}

void Speech::play(const QString& file) {
  const Sound words = load_audio(file.toStdU16String(), Storage::memory, {.category = category, .priority = 10});
  if (const Status loaded = words.preload(); !loaded) return report_("Cannot speak: " + loaded.error().message);
  static_cast<void>(engine_.bus(category).set({}));  // No mix lists it, and yet it is no misspelling.
  for (const Category other : engine_.categories()) {
    if (other != category && other.parent() == Category::master) engine_.set_ducking(other, {.by = category});
  }
  // The window shows the words itself, so they need no caption.
  voice_ = engine_.play(words, {.kind = CueKind::earcon});
}

}  // namespace knell::player
