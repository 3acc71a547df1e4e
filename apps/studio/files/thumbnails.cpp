#include "files/thumbnails.hpp"

#include "audio/recipe.hpp"

namespace knell::studio {
namespace {

/// More than a screen holds. What scrolled past earlier is forgotten.
constexpr qsizetype most_thumbnails_wanted = 400;

Thumbnail make_thumbnail(const QString& file, const Worker::Cancelled& cancelled) {
  Thumbnail thumbnail;
  thumbnail.sources.note(to_path(file));
  const Sound sound =
      SoundRecipe::of_file(file).make([&thumbnail](const auto& source) { thumbnail.sources.note(source); });
  if (Result<Analysis> analysis = analyse(sound, 256, 0, cancelled)) thumbnail.analysis = *std::move(analysis);
  return thumbnail;
}

}  // namespace

Thumbnails::Thumbnails(std::function<void()> repaint) : repaint_(std::move(repaint)) {
  repaint_soon_.setSingleShot(true);
  repaint_soon_.setInterval(20);
  QObject::connect(&repaint_soon_, &QTimer::timeout, &repaint_soon_, repaint_);
  QObject::connect(&check_, &QTimer::timeout, &check_, [this] { check_sources(); });
  check_.start(1000);
}

const Thumbnail* Thumbnails::find(const QString& file) {
  const Thumbnail* thumbnail = made_.object(file);
  if (thumbnail) {
    shown_.insert(file);
  } else {
    want(file);
  }
  return thumbnail;
}

void Thumbnails::want(const QString& file) {
  if (file == making_) return;
  wanted_.removeOne(file);
  wanted_ << file;
  if (wanted_.size() > most_thumbnails_wanted) wanted_.removeFirst();
  if (making_.isEmpty()) make_next();
}

void Thumbnails::make_next() {
  making_ = wanted_.empty() ? QString{} : wanted_.takeLast();
  if (making_.isEmpty()) return;
  worker_.run([this, file = making_](const Worker::Cancelled& cancelled) {
    return [this, file, thumbnail = make_thumbnail(file, cancelled)] {
      made_.insert(file, new Thumbnail{thumbnail});
      if (!repaint_soon_.isActive()) repaint_soon_.start();
      make_next();
    };
  });
}

void Thumbnails::check_sources() {
  // A folder's watcher does not report a file that is written in place.
  if (shown_.empty()) return;
  for (const QString& file : std::exchange(shown_, {})) {
    const Thumbnail* thumbnail = made_.object(file);
    if (thumbnail && thumbnail->sources.have_changed()) want(file);
  }
  repaint_();
}

}  // namespace knell::studio
