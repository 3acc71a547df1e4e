#include "scene/scene_editor.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QScrollArea>
#include <QShortcut>
#include <QToolButton>
#include <cmath>

#include "files/dialogs.hpp"
#include "scene/part_forms.hpp"
#include "scene/plan_view.hpp"
#include "scene/scene_parts.hpp"
#include "sound/slot_row.hpp"
#include "widgets/controls.hpp"

namespace knell::studio {
namespace {

Vec3 whole_metres(Vec3 point) { return {std::round(point.x) + 0.0F, 0, std::round(point.z) + 0.0F}; }

}  // namespace

SceneEditor::SceneEditor(Workspace& workspace, Document& document)
    : workspace_(workspace),
      document_(document),
      selected_(document),
      plan_(new PlanView{document,
                         {[this](const Place& part) { select(part); }, [this](Vec3 where) { add_emitter(where); }}}),
      figures_(qt::plain_label()),
      outline_(new QListWidget),
      inspector_(new Rebuilt),
      surveyor_([this](const Result<Survey>& survey) { show_survey(survey); }) {
  setFocusPolicy(Qt::ClickFocus);
  figures_->setObjectName("figures");
  figures_->setWordWrap(true);
  figures_->setAlignment(Qt::AlignTop);
  figures_->setFixedHeight(fontMetrics().lineSpacing() * 3);  // The plan must not move under a drag.
  auto* left = new QVBoxLayout;
  left->setSpacing(6);
  QHBoxLayout* page = row_of({}, 10);
  page->setContentsMargins(10, 8, 6, 6);
  setLayout(page);
  page->addLayout(left, 1);
  left->addLayout(tool_row());
  left->addWidget(plan_, 1);
  left->addWidget(figures_);
  page->addWidget(side());
  for (QWidget* part : std::initializer_list<QWidget*>{plan_, outline_}) {
    new QShortcut{QKeySequence::Delete, part, [this] { remove_selected(); }, Qt::WidgetShortcut};
  }
  connect(&document, &Document::changed, this, &SceneEditor::follow_document);
  follow_document();
}

QLayout* SceneEditor::tool_row() {
  const auto adder = [](Glyph glyph, const QString& what, const QString& tip, std::function<void()> add) {
    QToolButton* button = text_button(icon(glyph), what, tip, std::move(add));
    button->setAccessibleName(tr("Add %1").arg(what.toLower()));
    return button;
  };
  remove_ =
      icon_button(Glyph::trash, tr("Remove"), tr("Remove the selected part (Delete)"), [this] { remove_selected(); });
  QHBoxLayout* row = row_of({
      text_button(icon(Glyph::play), tr("Run"), tr("Save, and walk through it in the player (F5)"),
                  [this] { emit workspace_.run_requested(); }),
      qt::plain_label(tr("Add")),
      adder(Glyph::emitter, tr("Emitter"), tr("Or double-click the plan"),
            [this] { add_emitter(whole_metres(plan_->transform().centre)); }),
      adder(Glyph::box, tr("Box"), tr("A wall, a floor or a door"), [this] { add_box(); }),
      adder(Glyph::mesh, tr("Mesh"), tr("A level from an OBJ or glTF file"), [this] { add_mesh(); }),
      adder(Glyph::material, tr("Material"), tr("A material of this scene's own"),
            [this] { add_named("materials", tr("material"), Json{}.add("base", "stone")); }),
      adder(Glyph::sound, tr("Sound"), tr("A named sound, for the timeline to play"),
            [this] { add_named("sounds", tr("sound"), fresh_sound(workspace_)); }),
      nullptr,
      icon_button(Glyph::fit, tr("Fit"), tr("Show the whole scene"), [this] { plan_->fit(); }),
      remove_,
  });
  row->insertSpacing(1, 12);
  return row;
}

QWidget* SceneEditor::side() {
  outline_->setAccessibleName(tr("Parts of the scene"));
  outline_->setFrameShape(QFrame::NoFrame);
  outline_->setUniformItemSizes(true);
  outline_->setIconSize({18, 18});
  outline_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  connect(outline_, &QListWidget::currentRowChanged, this, [this](int row) {
    if (row >= 0) select(parts_[static_cast<std::size_t>(row)]);
  });
  QScrollArea* inspector = qt::scrolling(inspector_);
  inspector->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  auto* side = new QWidget;
  side->setFixedWidth(fontMetrics().horizontalAdvance("Near range (m)") + 215);
  auto* column = new QVBoxLayout{side};
  column->setContentsMargins({});
  column->addWidget(outline_, 1);
  column->addWidget(inspector, 3);
  return side;
}

void SceneEditor::follow_document() {
  setEnabled(bool{document_.syntax()});
  show_parts();
  select(std::ranges::find(parts_, selected_) == parts_.end() ? Place{document_} : selected_);
}

void SceneEditor::show_parts() {
  std::vector<Place> parts = parts_of(document_);
  QStringList titles;
  for (const Place& part : parts) titles << part_title(part);
  if (parts == parts_ && titles == titles_) return;
  parts_ = std::move(parts);
  titles_ = titles;
  const QSignalBlocker blocker{outline_};
  outline_->clear();
  outline_->addItems(titles);
  for (int row = 0; row < outline_->count(); ++row) outline_->item(row)->setIcon(icon(part_glyph(parts_[row])));
}

void SceneEditor::select(const Place& part) {
  selected_ = part;
  const QSignalBlocker blocker{outline_};
  outline_->setCurrentRow(static_cast<int>(std::ranges::find(parts_, part) - parts_.begin()));
  plan_->show_selected(part);
  inspector_->show_shape(part_form_shape(part), [this] { return part_form(workspace_, selected_); });
  remove_->setEnabled(part_kind(part) > PartKind::listener);
  surveyor_.survey(document_, selected_emitter());
}

std::optional<std::size_t> SceneEditor::selected_emitter() const {
  return part_kind(selected_) == PartKind::emitter ? selected_.index() : std::nullopt;
}

void SceneEditor::show_survey(const Result<Survey>& survey) {
  figures_->setForegroundRole(survey ? QPalette::WindowText : warning_role);
  if (!survey) {
    figures_->setText(to_qt(survey.error().message));
    return;
  }
  const std::optional<std::size_t> emitter = selected_emitter();
  figures_->setText(survey->room_figures() + '\n' + (emitter ? survey->arrival_figures(*emitter) : QString{}));
  plan_->show_survey(*survey);
}

void SceneEditor::toggle_play() {
  const SoundPlace slot{part_kind(selected_) == PartKind::sound ? selected_ : selected_["sound"]};
  if (!slot.is_empty()) {
    workspace_.preview().toggle(slot.id(), slot.resolved().recipe());
  } else {
    workspace_.preview().stop();
  }
}

void SceneEditor::add_emitter(Vec3 where) {
  const Place scene{document_};
  Json emitter;
  emitter.add("name", unused_part_name(document_, "emitter")).add("sound", fresh_sound(workspace_));
  const Place added =
      scene["emitters"].append(emitter.add("position", Vec3{0, scene["listener"]["position"].point().y, 0}));
  set_ground_point(added["position"], where);
  finish_adding(added, tr("Add an emitter"));
}

void SceneEditor::add_box() {
  const Vec3 at = whole_metres(plan_->transform().centre);
  Json wall;
  wall.add("name", unused_part_name(document_, "wall"))
      .add("box", Json{}.add("min", at + Vec3{-2, 0, 0}).add("max", at + Vec3{2, 3, 0.25F}))
      .add("material", "stone");
  finish_adding(Place{document_}["geometry"].append(wall), tr("Add a box"));
}

void SceneEditor::add_mesh() {
  const QString file =
      ask_for_file(this, tr("Add a level mesh"), folder_of(document_.path()), tr("Levels (*.obj *.gltf *.glb)"));
  if (file.isEmpty()) return;
  plan_->fit();
  finish_adding(Place{document_}["geometry"].append(Json{}.add("mesh", file.toStdString())), tr("Add a mesh"));
}

void SceneEditor::add_named(std::string_view list, const QString& what, Json value) {
  const QString name = ask_for_name(this, tr("Add a %1").arg(what), to_qt(unused_part_name(document_, what)));
  if (name.isEmpty()) return;
  const Place part = Place{document_}[list][unused_part_name(document_, name)];
  if (part) {
    workspace_.complain(tr("There is a %1 called \"%2\" already").arg(what, name));
    return;
  }
  part.set(std::move(value));
  finish_adding(part, tr("Add a %1").arg(what));
}

void SceneEditor::finish_adding(const Place& part, const QString& label) {
  selected_ = part;
  document_.commit(label);
  plan_->setFocus();
}

void SceneEditor::remove_selected() {
  if (!remove_->isEnabled()) return;
  const QString label = tr("Remove %1").arg(part_title(selected_));
  workspace_.preview().stop();
  std::exchange(selected_, Place{document_}).erase();
  document_.commit(label);
}

}  // namespace knell::studio
