#pragma once

#include <QWidget>
#include <optional>
#include <vector>

#include "document/place.hpp"
#include "scene/building.hpp"
#include "scene/survey.hpp"
#include "window/workspace.hpp"

class QLabel;
class QListWidget;
class QToolButton;

namespace knell::studio {

class Listening;
class PlanView;
class Rebuilt;

/// A plan, a list of the scene's parts and an inspector. It is silent until the user asks to hear a slot or the scene.
class SceneEditor : public QWidget {
 public:
  SceneEditor(Workspace& workspace, Document& document);
  /// Plays or stops the selected emitter's or library entry's sound.
  void toggle_play();
  void toggle_listening();
  /// An emitter for each sound and a mesh for each level, from `where` or else the middle of the plan.
  void place_files(const QStringList& paths, std::optional<Vec3> where = {});
  void duplicate_selected();
  /// False if what is selected has no name of its own.
  bool rename_selected();

 private:
  QLayout* tool_row();
  QWidget* side();
  void follow_document();
  void show_parts();
  void select(const Place& part);
  void show_survey(const Result<Survey>& survey);
  void show_mesh_names();
  void set_listening(bool on);

  QToolButton* more_button();
  Vec3 middle() const;
  Place append_emitter(const QString& name, Json sound, Vec3 where);
  void add_emitter(Vec3 where);
  void add_body();
  void add_listener();
  void draw(Tool tool, Vec3 from, Vec3 to);
  void add_named(std::string_view list, const QString& what, Json value);
  void finish_adding(const Place& part, const QString& label);
  void remove_selected();

  Workspace& workspace_;
  Document& document_;
  Place selected_;
  std::vector<Place> parts_;
  QStringList titles_;
  PlanView* plan_;
  QLabel* figures_;
  QListWidget* outline_;
  Rebuilt *inspector_, *mesh_names_;
  Listening* listening_;
  QToolButton *listen_ = nullptr, *remove_ = nullptr;
  std::vector<std::pair<QToolButton*, Tool>> tools_;
  MeshNames names_;  ///< From the last survey.
  Surveyor surveyor_;
};

}  // namespace knell::studio
