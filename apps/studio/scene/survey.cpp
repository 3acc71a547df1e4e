#include "scene/survey.hpp"

#include <QStringList>
#include <algorithm>

#include "knell/internal/mesh_names.hpp"

namespace knell::studio {
namespace {

/// An emitter with no position is not measured.
Scene with_few_emitters(Scene scene, std::optional<std::size_t> chosen) {
  std::vector<std::pair<float, std::size_t>> by_distance;
  for (std::size_t index = 0; index < scene.emitters.size(); ++index) {
    std::optional<Vec3>& position = scene.emitters[index].options.position;
    // A line or a volume has no one way to draw.
    if (scene.emitters[index].options.within || !scene.emitters[index].along.empty()) position.reset();
    if (position) by_distance.emplace_back(index == chosen ? -1 : distance(*position, scene.listener.position), index);
  }
  std::ranges::sort(by_distance);
  for (std::size_t rank = Surveyor::most_emitters; rank < by_distance.size(); ++rank) {
    SceneEmitter& emitter = scene.emitters[by_distance[rank].second];
    emitter.options.position.reset();
    emitter.orbit.reset();
  }
  return scene;
}

QString tenths(float number) { return QString::number(number, 'f', 1); }

}  // namespace

std::vector<DebugLine> Survey::ways() const {
  using enum DebugLine::Kind;
  std::vector<DebugLine> lines;
  for (const SceneProbe::Emitter& emitter : probe.emitters) {
    if (!emitter.position) continue;
    const Propagation& heard = emitter.propagation;
    lines.push_back({probe.listener, *emitter.position, heard.walls.empty() ? clear : muffled});
    if (!heard.path || heard.path->points.empty()) continue;
    Vec3 from = probe.listener;
    for (const Vec3 bend : heard.path->points) lines.push_back({std::exchange(from, bend), bend, way});
    lines.push_back({from, *emitter.position, way});
  }
  return lines;
}

QString Survey::room_figures() const {
  const Room& room = probe.room;
  QStringList parts{QString{"%1 % enclosed"}.arg(qRound(room.enclosure * 100))};
  if (room.rt60[3] > 0) {
    parts << QString{"reverb %1 s at 125 Hz, %2 s at 1 kHz, %3 s at 8 kHz"}
                 .arg(room.rt60[0], 0, 'f', 2)
                 .arg(room.rt60[3], 0, 'f', 2)
                 .arg(room.rt60[6], 0, 'f', 2)
          << QString{"wet %1"}.arg(room.wet, 0, 'f', 2);
  } else {
    parts << "no reverb";
  }
  parts << QString{"echoes: %1"}.arg(room.echoes.size()) << QString{"openings: %1"}.arg(room.openings.size());
  return "Room: " + parts.join("  ·  ");
}

QString Survey::arrival_figures(std::size_t emitter) const {
  if (emitter >= probe.emitters.size() || !probe.emitters[emitter].position) return {};
  const Propagation& heard = probe.emitters[emitter].propagation;
  QStringList layers;
  for (const Wall& wall : heard.walls) {
    layers << QString::number(wall.thickness, 'f', 2) + " m of " + to_qt(scene->materials[wall.material].name);
  }
  const QString straight = tenths(distance(probe.listener, *probe.emitters[emitter].position)) + " m away";
  if (layers.empty()) return "Emitter: " + straight + ", in sight";
  const QString way = heard.path ? "the way round is " + tenths(heard.path->length) + " m" : "there is no way round";
  return "Emitter: " + straight + "  ·  " + tenths(db_from_gain(heard.transmission)) + " dB through " +
         layers.join(", ") + "  ·  " + way;
}

void Surveyor::survey(const Place& chosen) {
  const Document& document = chosen.document();
  worker_.run([this, text = document.current_text(), path = document.path(), mesh = chosen["mesh"].text(),
               emitter = chosen.parent().key() == "emitters" ? chosen.index()
                                                             : std::nullopt](const Worker::Cancelled& /*cancelled*/) {
    Result<Survey> survey = measure(text, path, emitter);
    if (survey && !mesh.isEmpty())
      survey->mesh_names = {mesh, names_in(to_path(folder_of(path)) / to_path(QString{mesh}.replace('\\', '/')))};
    return [this, survey] { done_(survey); };
  });
}

QMap<QString, QString> Surveyor::names_in(const std::filesystem::path& mesh) {
  if (const std::pair version{mesh, FileStamp::of(mesh)}; std::exchange(named_, version) == version) return names_;
  names_.clear();
  for (const auto& [name, material] : mesh_material_names(mesh, earlier_->materials)) {
    if (name.empty()) continue;
    names_[to_qt(name)] = !material                        ? "guessed: left out"
                          : material == Material::standard ? "no guess: as the rest"
                                                           : "guessed: " + to_qt(earlier_->materials[*material].name);
  }
  return names_;
}

Result<Survey> Surveyor::measure(const std::string& text, const QString& path, std::optional<std::size_t> chosen) {
  Result<Scene> scene = parse_scene(text, to_path(path), earlier_.get());
  if (!scene) return scene.error();
  earlier_ = std::make_shared<const Scene>(*std::move(scene));
  Result<SceneProbe> probe = probe_silently(with_few_emitters(*earlier_, chosen));
  if (!probe) return probe.error();
  Scene meshes;
  std::ranges::copy_if(earlier_->geometry, std::back_inserter(meshes.geometry),
                       [](const ScenePiece& piece) { return !piece.box; });
  return Survey{
      text, earlier_, plan_lines(scene_triangles(meshes), earlier_->listener.position.y), *std::move(probe), {}};
}

}  // namespace knell::studio
