#include "scene/scene_editor.hpp"

#include <QBoxLayout>
#include <QDir>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QRegularExpression>
#include <QScrollArea>
#include <QShortcut>
#include <QToolButton>
#include <cmath>

#include "files/dialogs.hpp"
#include "files/dropping.hpp"
#include "files/file_operations.hpp"
#include "scene/listening.hpp"
#include "scene/part_forms.hpp"
#include "scene/plan_view.hpp"
#include "scene/scene_parts.hpp"
#include "sound/slot_row.hpp"
#include "widgets/controls.hpp"

namespace knell::studio {
namespace {

/// The style's own look for a button that is down is too faint for a switch.
void make_switch(QToolButton* button) {
  button->setCheckable(true);
  QObject::connect(button, &QToolButton::toggled, button, [button](bool on) {
    QPalette lit;
    if (on) lit.setColor(QPalette::Button, blend(lit.color(QPalette::Button), accent_colour(lit), 0.6F));
    button->setPalette(lit);
  });
}

}  // namespace

SceneEditor::SceneEditor(Workspace& workspace, Document& document)
    : workspace_(workspace),
      document_(document),
      selected_(document),
      plan_(new PlanView{document,
                         {[this](const Place& part) { select(part); }, [this](Vec3 where) { add_emitter(where); },
                          [this](Tool tool, Vec3 from, Vec3 to) { draw(tool, from, to); },
                          [this] {
                            for (const auto& [button, tool] : tools_) button->setChecked(plan_->tool() == tool);
                          }}}),
      figures_(qt::plain_label()),
      outline_(new QListWidget),
      inspector_(new Rebuilt),
      mesh_names_(new Rebuilt),
      listening_(new Listening{workspace, document}),
      surveyor_([this](const Result<Survey>& survey) { show_survey(survey); }) {
  setFocusPolicy(Qt::ClickFocus);
  figures_->setObjectName("figures");
  figures_->setWordWrap(true);
  figures_->setAlignment(Qt::AlignTop);
  figures_->setFixedHeight(fontMetrics().lineSpacing() * 3);  // The plan must not move under a drag.
  auto* page = new QVBoxLayout{this};
  page->setContentsMargins(10, 8, 6, 6);
  page->addLayout(tool_row());
  QHBoxLayout* body = row_of({}, 10);
  page->addLayout(body);
  auto* left = new QVBoxLayout;
  left->setSpacing(6);
  body->addLayout(left, 1);
  left->addWidget(plan_, 1);
  left->addWidget(listening_);
  left->addWidget(figures_);
  body->addWidget(side());
  accept_files(*plan_,
               [this](const QStringList& paths, QPointF at) { place_files(paths, plan_->transform().to_world(at)); });
  listening_->stopped = [this] { set_listening(false); };
  connect(&workspace, &Workspace::saved, this, [this](const QString& changed) {
    if (changed == document_.path()) return;
    listening_->outdate();
    surveyor_.outdate();
    surveyor_.survey(selected_);
  });
  for (QWidget* part : std::initializer_list<QWidget*>{plan_, outline_}) {
    new QShortcut{Qt::Key_Delete, part, [this] { remove_selected(); }, Qt::WidgetShortcut};
  }
  connect(&document, &Document::changed, this, &SceneEditor::follow_document);
  follow_document();
}

QLayout* SceneEditor::tool_row() {
  listen_ = text_button(icon(Glyph::headphones), tr("Listen"),
                        tr("Hear the scene from the listener, as you drag it (Ctrl+L)"),
                        [this] { set_listening(listen_->isChecked()); });
  make_switch(listen_);
  QHBoxLayout* row =
      row_of({listen_, text_button(icon(Glyph::play), tr("Run"), tr("Save, and walk through it in the player (F5)"),
                                   [this] { emit workspace_.run_requested(); })});
  row->addSpacing(14);
  const auto add = [row](Glyph glyph, const QString& what, const QString& tip, std::function<void()> run) {
    QToolButton* button = text_button(icon(glyph), what, tip, std::move(run));
    button->setAccessibleName(tr("Add %1").arg(what.toLower()));
    button->setAutoRaise(true);
    row->addWidget(button);
    return button;
  };
  for (const auto& [tool, glyph, what, tip] :
       {std::tuple{Tool::room, Glyph::room, tr("Room"), tr("Drag out walls, a floor and a ceiling")},
        {Tool::door, Glyph::door, tr("Door"), tr("Drag along a wall to cut a doorway")},
        {Tool::box, Glyph::box, tr("Box"), tr("Drag out a wall or a block")}}) {
    const auto pick = [this, own = tool] { plan_->set_tool(plan_->tool() == own ? std::nullopt : std::optional{own}); };
    make_switch(tools_.emplace_back(add(glyph, what, tip, pick), tool).first);
  }
  add(Glyph::emitter, tr("Emitter"), tr("Or double-click the plan, or drop a sound on it"),
      [this] { add_emitter(middle()); });
  row->addWidget(more_button());
  row->addStretch();
  row->addWidget(icon_button(Glyph::fit, tr("Fit"), tr("Show the whole scene"), [this] { plan_->fit(); }));
  remove_ =
      icon_button(Glyph::trash, tr("Remove"), tr("Remove the selected part (Delete)"), [this] { remove_selected(); });
  row->addWidget(remove_);
  return row;
}

QToolButton* SceneEditor::more_button() {
  QToolButton* button = text_button(icon(Glyph::add), tr("More"), tr("Lines, volumes, bodies, meshes and more"), {});
  auto* menu = new QMenu{button};
  const auto add = [menu](Glyph glyph, const QString& text, const std::function<void()>& run) {
    menu->addAction(icon(glyph), text, run);
  };
  add(Glyph::line, tr("&Line of sound, such as a river"), [this] { plan_->set_tool(Tool::line); });
  add(Glyph::volume, tr("&Volume of sound, such as rain"), [this] { plan_->set_tool(Tool::volume); });
  add(Glyph::dice, tr("&Body that falls"), [this] { add_body(); });
  add(Glyph::mesh, tr("&Mesh from a level file…"), [this] {
    const QDir folder{folder_of(document_.path())};
    const QString file = ask_for_file(this, tr("Add a level mesh"), folder.path(), tr("Levels (*.obj *.gltf *.glb)"));
    if (!file.isEmpty()) place_files({QDir::cleanPath(folder.filePath(file))});
  });
  add(Glyph::listener, tr("L&istener, for a split screen"), [this] { add_listener(); });
  add(Glyph::material, tr("M&aterial of this scene's own…"),
      [this] { add_named("materials", tr("material"), Json{}.add("base", "stone")); });
  add(Glyph::sound, tr("&Sound with a name…"), [this] { add_named("sounds", tr("sound"), fresh_sound(workspace_)); });
  button->setMenu(menu);
  button->setPopupMode(QToolButton::InstantPopup);
  button->setAutoRaise(true);
  return button;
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
  QHBoxLayout* forms = row_of({inspector_, mesh_names_, nullptr}, 0);
  forms->setDirection(QBoxLayout::TopToBottom);
  QScrollArea* inspector = qt::scrolling(widget_of(forms));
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
  show_mesh_names();
  remove_->setEnabled(part_kind(part) > PartKind::listener || (part.index() && part.parent().item(1)));
  surveyor_.survey(selected_);
}

// They are apart from the inspector, which a late survey must not rebuild under the user's hands.
void SceneEditor::show_mesh_names() {
  const bool are_its_own = part_kind(selected_) == PartKind::mesh && selected_["mesh"].text() == names_.file;
  const MeshNames names = are_its_own ? names_ : MeshNames{};
  mesh_names_->show_shape(are_its_own ? part_form_shape(selected_) + names.guesses.keys().join('\n') : QString{},
                          [&] { return mesh_names_form(workspace_, selected_, names); });
}

void SceneEditor::show_survey(const Result<Survey>& survey) {
  figures_->setForegroundRole(survey ? QPalette::WindowText : warning_role);
  if (!survey) {
    QString fault = in_field_words(survey.error());
    for (const Place& part : parts_) {
      if (part.index() && survey.error().message.find(' ' + part.name()) != std::string::npos)
        fault.replace(QRegularExpression{QString{R"(: \w+ %1\b)"}.arg(*part.index() + 1)}, ": " + part_title(part));
    }
    figures_->setText(fault);
    if (listening_->isHidden()) set_listening(false);
    return;
  }
  const std::optional<std::size_t> emitter =
      part_kind(selected_) == PartKind::emitter ? selected_.index() : std::nullopt;
  const QString arrival = emitter ? survey->arrival_figures(*emitter) : QString{};
  figures_->setText((arrival + '\n' + survey->room_figures()).trimmed());  // A narrow window cuts off the end.
  plan_->show_survey(*survey);
  names_ = survey->mesh_names;
  show_mesh_names();
  if (listen_->isChecked()) listening_->play(*survey);
}

void SceneEditor::toggle_listening() { set_listening(!listen_->isChecked()); }

void SceneEditor::set_listening(bool on) {
  listen_->setChecked(on);
  if (!on) return listening_->stop();
  surveyor_.survey(selected_);
  QStringList unsaved;
  for (const Document* open : workspace_.documents()) {
    if (open->is_modified() && kind_of(open->path()) == FileKind::sound) unsaved << open->path();
  }
  if (!unsaved.empty())
    workspace_.inform(
        tr("The scene plays sounds as they were saved: save %1 to hear your edits").arg(files_text(unsaved)));
}

void SceneEditor::toggle_play() {
  const SoundPlace slot{part_kind(selected_) == PartKind::sound ? selected_ : selected_["sound"]};
  if (!slot.is_empty() && !listen_->isChecked()) {
    workspace_.preview().toggle(slot.id(), slot.resolved().recipe());
  } else {
    set_listening(false);
    workspace_.preview().stop();
  }
}

Vec3 SceneEditor::middle() const {
  const Vec3 centre = plan_->transform().centre;
  return {std::round(centre.x), first_listener(document_)["position"].point().y, std::round(centre.z)};
}

Place SceneEditor::append_emitter(const QString& name, Json sound, Vec3 where) {
  Json emitter;
  emitter.add("name", unused_part_name(document_, name)).add("sound", std::move(sound));
  return Place{document_}["emitters"].append(emitter.add("position", rounded({where.x, middle().y, where.z})));
}

void SceneEditor::add_emitter(Vec3 where) {
  finish_adding(append_emitter("emitter", fresh_sound(workspace_), where), tr("Add an emitter"));
}

void SceneEditor::place_files(const QStringList& paths, std::optional<Vec3> where) {
  std::optional<Place> last;
  QStringList others;
  for (const QString& path : paths) {
    if (!is_level_file_name(to_path(path))) {
      others << path;
      continue;
    }
    const QDir folder{folder_of(document_.path())};
    // A .gltf stays where it is, since it needs the files beside it.
    const QStringList level = path.endsWith(".gltf", Qt::CaseInsensitive)
                                  ? QStringList{path}
                                  : import_files(workspace_, {path}, folder.path());
    if (level.empty()) continue;
    const QString file = folder.relativeFilePath(level.front());
    last = Place{document_}["geometry"].append(Json{}.add("mesh", file.toStdString()));
    plan_->fit();
  }
  Vec3 at = where.value_or(middle());
  at = {std::round(at.x * 20) / 20, 0, std::round(at.z * 20) / 20};
  for (const QString& sound : others.empty() ? others : sounds_for(workspace_, document_, others)) {
    last = append_emitter(stem_of(sound), sound.toStdString(), at);
    at.z += 1;
  }
  if (last) finish_adding(*last, tr("Place %1").arg(files_text(paths)));
}

void SceneEditor::add_body() {
  Json body;
  body.add("name", unused_part_name(document_, "body")).add("box", Vec3{0.5F, 0.5F, 0.5F}).add("material", "wood");
  finish_adding(Place{document_}["bodies"].append(body.add("position", rounded(middle()))), tr("Add a body"));
}

void SceneEditor::add_listener() {
  const Place only = Place{document_}["listener"], all = Place{document_}["listeners"];
  if (all.children().size() >= max_listeners)
    return workspace_.complain(tr("A scene has at most %1 listeners").arg(max_listeners));
  if (!all.item(0)) all.append(only ? *only.get() : Json::Object{});
  only.erase();
  finish_adding(all.append(Json{}.add("position", rounded(middle()))), tr("Add a listener"));
}

void SceneEditor::draw(Tool tool, Vec3 from, Vec3 to) {
  constexpr std::array names{"room", "door", "box", "line", "volume"};
  const Result<Place> part = draw_part(document_, tool, from, to, fresh_sound(workspace_));
  if (workspace_.check(part)) finish_adding(*part, tr("Add a %1").arg(names.at(static_cast<std::size_t>(tool))));
}

void SceneEditor::duplicate_selected() {
  const PartKind kind = part_kind(selected_);
  if (kind == PartKind::listener) add_listener();
  if (kind <= PartKind::listener) return;
  const QString title = part_title(selected_);
  const std::string name = unused_part_name(document_, title);
  const Place copy = selected_.index() ? selected_.parent().append({}) : selected_.parent()[name];
  copy.set(*selected_.get());
  if (copy.index()) copy["name"].set(name);
  shift_part(copy, {0.5F, 0, 0.5F});
  finish_adding(copy, tr("Duplicate %1").arg(title));
}

bool SceneEditor::rename_selected() {
  if (selected_.is_root()) return false;
  if (part_kind(selected_) == PartKind::listener && !selected_.index()) return true;  // A lone listener has no name.
  const QString title = part_title(selected_), name = ask_for_name(this, tr("Rename"), title);
  if (!name.isEmpty() && workspace_.check(rename_part(selected_, name))) document_.commit(tr("Rename %1").arg(title));
  return true;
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
  plan_->set_tool({});
  document_.commit(label);
  plan_->setFocus();
}

void SceneEditor::remove_selected() {
  if (!remove_->isEnabled()) return;
  const QString label = tr("Remove %1").arg(part_title(selected_));
  if (!listen_->isChecked()) workspace_.preview().stop();
  remove_part(std::exchange(selected_, Place{document_}));
  document_.commit(label);
}

}  // namespace knell::studio
