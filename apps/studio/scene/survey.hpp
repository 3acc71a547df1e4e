#pragma once

#include <QMap>
#include <QString>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "audio/worker.hpp"
#include "document/place.hpp"
#include "knell/scene_runner.hpp"

namespace knell::studio {

/// A mesh's own material names.
struct MeshNames {
  QString file;                    ///< As the scene names it.
  QMap<QString, QString> guesses;  ///< What each is taken for.
};

/// A scene as the engine reads and measures it.
struct Survey {
  std::string text;
  std::shared_ptr<const Scene> scene;
  std::vector<PlanLine> walls;  ///< Of the meshes, at the listener's height.
  SceneProbe probe;
  MeshNames mesh_names;  ///< Of the chosen part.

  /// From the listener to each emitter that was measured, straight and round.
  std::vector<DebugLine> ways() const;
  QString room_figures() const;
  /// Empty if that emitter was not measured.
  QString arrival_figures(std::size_t emitter) const;
};

/// Surveys a document in the background, with no device and nothing playing.
class Surveyor {
 public:
  /// Of the spatial emitters, only this many of the nearest are measured, so that a drag is followed in any scene.
  static constexpr std::size_t most_emitters = 12;

  explicit Surveyor(std::function<void(const Result<Survey>&)> done) : done_(std::move(done)) {}
  /// An emitter that is `chosen` is measured however far away it is.
  void survey(const Place& chosen);
  /// No survey that was asked for so far is reported.
  void outdate() { worker_.outdate(); }

 private:
  Result<Survey> measure(const std::string& text, const QString& path, std::optional<std::size_t> chosen);
  QMap<QString, QString> names_in(const std::filesystem::path& mesh);

  std::function<void(const Result<Survey>&)> done_;
  std::shared_ptr<const Scene> earlier_;               ///< The worker's own; it lends its meshes to the next reading.
  std::pair<std::filesystem::path, FileStamp> named_;  ///< The worker's own too: what `names_` are of.
  QMap<QString, QString> names_;
  Worker worker_;
};

}  // namespace knell::studio
