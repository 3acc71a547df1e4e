#pragma once

#include <QWidget>
#include <optional>
#include <vector>

#include "document/place.hpp"
#include "scene/survey.hpp"
#include "window/workspace.hpp"

class QLabel;
class QListWidget;
class QToolButton;

namespace knell::studio {

class PlanView;
class Rebuilt;

/// A plan, a list of the scene's parts and an inspector. It plays nothing but a slot that the user asks to hear.
class SceneEditor : public QWidget {
 public:
  SceneEditor(Workspace& workspace, Document& document);
  /// Plays or stops the selected emitter's or library entry's sound.
  void toggle_play();

 private:
  QLayout* tool_row();
  QWidget* side();
  void follow_document();
  void show_parts();
  void select(const Place& part);
  void show_survey(const Result<Survey>& survey);
  std::optional<std::size_t> selected_emitter() const;

  void add_emitter(Vec3 where);
  void add_box();
  void add_mesh();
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
  Rebuilt* inspector_;
  QToolButton* remove_ = nullptr;
  Surveyor surveyor_;
};

}  // namespace knell::studio
