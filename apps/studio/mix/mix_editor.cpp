#include "mix/mix_editor.hpp"

#include <QBoxLayout>
#include <QDir>
#include <QLabel>
#include <QListWidget>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>
#include <cmath>

#include "audio/field_words.hpp"
#include "audio/project_mix.hpp"
#include "document/sound_place.hpp"
#include "files/dialogs.hpp"
#include "files/dropping.hpp"
#include "files/file_operations.hpp"
#include "knell/mix_file.hpp"
#include "knell/mix_table.hpp"
#include "mix/bus_form.hpp"
#include "mix/bus_tree.hpp"
#include "mix/material_form.hpp"
#include "sound/slot_row.hpp"
#include "widgets/controls.hpp"
#include "widgets/curve_editor.hpp"

namespace knell::studio {
namespace {

/// A null part is a stretch.
QWidget* stack_of(std::initializer_list<QWidget*> parts) {
  auto* all = new QWidget;
  QHBoxLayout* column = row_of(parts, 6);
  column->setDirection(QBoxLayout::TopToBottom);
  column->setContentsMargins(0, 6, 0, 0);
  all->setLayout(column);
  return all;
}

bool is_built_in(const Category& bus) {
  return bus == Category::master || std::ranges::count(built_in_categories, bus) > 0;
}

/// What is typed lies under `above`, unless it is a whole name such as voice/radio.
std::string bus_name(const QString& typed, const Category& above) {
  QStringList steps = typed.split('/', Qt::SkipEmptyParts);
  if (steps.size() == 1 && !typed.contains('/') && above != Category::master) steps.prepend(to_qt(above.name()));
  return steps.join('/').toStdString();
}

SoundRecipe present_recipe(const Workspace& workspace, const QString& file) {
  Document* open = workspace.document(file);
  return open ? SoundPlace{Place{*open}}.recipe() : SoundRecipe::of_file(file);
}

}  // namespace

MixEditor::MixEditor(Workspace& workspace, Document& document)
    : workspace_(workspace),
      document_(document),
      fault_(qt::plain_label()),
      loudness_(qt::plain_label()),
      buses_(new BusTree{workspace, document, [this] { show_bus(); }}),
      bus_(new Rebuilt),
      pins_(new Rebuilt),
      parameters_(new ParameterBar{workspace.preview(), 1}),
      materials_(new QListWidget),
      material_(new Rebuilt) {
  setFocusPolicy(Qt::ClickFocus);
  fault_->setObjectName("facts");
  fault_->setWordWrap(true);
  fault_->setForegroundRole(warning_role);
  auto* pages = new QTabWidget;
  pages->setDocumentMode(true);
  pages->tabBar()->setDrawBase(false);
  pages->tabBar()->setAccessibleName(tr("Mixer pages"));
  pages->tabBar()->lower();  // The Tab key then comes to it before its pages.
  pages->addTab(buses_page(), tr("Buses"));
  pages->addTab(materials_page(), tr("Materials"));
  auto* page = new QVBoxLayout{this};
  page->setContentsMargins(10, 6, 10, 6);
  page->addWidget(fault_);
  page->addWidget(pages, 1);
  connect(&document, &Document::changed, this, &MixEditor::follow_document);
  connect(&document, &Document::committed, this, &MixEditor::follow_commit);
  connect(&workspace.preview(), &Preview::changed, this, &MixEditor::show_pins);
  follow_document();
  restart_loudness();
  startTimer(200);
}

MixEditor::~MixEditor() {
  Preview& preview = workspace_.preview();
  preview.disconnect(this);
  for (const QString& id : preview.pins().keys()) preview.unpin(id);
  preview.engine().remove_tap(meter_.get());
  preview.set_mix({});
  set_edited_mix(published_, {});
}

QWidget* MixEditor::loudness_bar() {
  loudness_->setObjectName("loudness");
  loudness_->setWordWrap(true);
  QFont large = font();
  large.setPointSizeF(large.pointSizeF() * 1.3);
  loudness_->setFont(large);
  loudness_->setToolTip(tr("By ITU-R BS.1770: of all since the restart, of the last 3 s, and the highest true peak"));
  QHBoxLayout* row = row_of({loudness_, icon_button(Glyph::reset, tr("Restart the loudness"), tr("Measure afresh"),
                                                    [this] { restart_loudness(); })});
  row->setStretch(0, 1);
  auto* form = new Form{workspace_, document_};
  form->setContentsMargins(0, 8, 6, 0);
  form->heading(tr("Loudness"));
  form->wide_row(widget_of(row));
  form->number(Place{document_}[ceiling_setting.name], NumberSpec::of(ceiling_setting, 0),
               to_qt(ceiling_setting.when_unset));
  return form;
}

QWidget* MixEditor::buses_page() {
  rename_bus_ =
      icon_button(Glyph::edit, tr("Rename the bus"), tr("Rename the selected bus, in every file that uses it (F2)"),
                  [this] { rename_selected(); });
  remove_bus_ = icon_button(Glyph::trash, tr("Remove the bus"), tr("Remove the selected bus and those under it"),
                            [this] { remove_bus(); });
  QToolButton* add =
      text_button(icon(Glyph::add), tr("Add a bus…"), tr("Under the selected bus, or by its whole name: voice/radio"),
                  [this] { add_bus(); });
  QToolButton* pin =
      text_button(icon(Glyph::pin), tr("Pin a sound…"), tr("Keep a sound playing while you balance others"), [this] {
        if (const QString chosen = choose_sound_for(document_, this); !chosen.isEmpty()) pin_file(chosen);
      });
  auto* columns = new Columns;
  accept_files(*columns, [this](const QStringList& paths, QPointF /*at*/) {
    for (const QString& sound : sounds_for(workspace_, document_, paths)) pin_file(sound);
  });
  QHBoxLayout* buttons = row_of({add, rename_bus_, remove_bus_, nullptr, pin});
  buttons->setContentsMargins(0, 0, 6, 0);
  columns->add_scrolling(stack_of({buses_, widget_of(buttons), loudness_bar(), pins_, parameters_, nullptr}), 3,
                         {560, 330});
  columns->add_scrolling(bus_, 2, {400, 330});
  return columns;
}

// `name` is from the mix's folder.
void MixEditor::pin_file(const QString& name) {
  const QString file = QDir::cleanPath(QDir{folder_of(document_.path())}.filePath(name));
  workspace_.preview().pin(file, present_recipe(workspace_, file).make());
}

QWidget* MixEditor::materials_page() {
  materials_->setSpacing(2);
  materials_->setAccessibleName(tr("Materials"));
  connect(materials_, &QListWidget::currentRowChanged, this, &MixEditor::show_material);
  rename_material_ = icon_button(Glyph::edit, tr("Rename the material"),
                                 tr("Rename it, in every file that uses it (F2)"), [this] { rename_selected(); });
  remove_material_ = icon_button(Glyph::trash, tr("Remove the material"),
                                 tr("Remove it, or all changes to a built-in one"), [this] { remove_material(); });
  QToolButton* add = text_button(icon(Glyph::add), tr("Add a material…"), tr("Start one from the selected material"),
                                 [this] { add_material(); });
  QWidget* list = stack_of({widget_of(row_of({add, nullptr, rename_material_, remove_material_}, 2)), materials_});
  list->setFixedWidth(add->sizeHint().width() + 52);
  auto* columns = new Columns;
  columns->add(stack_of({material_audition(workspace_, document_, [this] { return material().key(); }), nullptr}), 1);
  columns->add_scrolling(material_, 1, {380, 330});
  return widget_of(row_of({list, columns}, 12));
}

Result<Mix> MixEditor::read(std::string_view text) {
  if (!document_.syntax()) return document_.syntax().error();
  return parse_mix(text, name_of_file(document_.path()).toStdString(),
                   {.folder = to_path(folder_of(document_.path())), .audio = &audio_});
}

bool MixEditor::commit_if_valid(const QString& label) {
  const Result<Mix> mix = read(document_.current_text());
  if (mix || !fault_->isHidden()) {
    if (mix) checked_ = mix;
    document_.commit(label);
    return true;
  }
  document_.revert();
  workspace_.complain(tr("%1 was not done: %2").arg(label, in_field_words(mix.error())));
  return false;
}

void MixEditor::showEvent(QShowEvent* /*event*/) { follow_document(); }  // Another mix may have been open.

void MixEditor::follow_document() {
  Result<Mix> mix = checked_ ? *std::exchange(checked_, std::nullopt) : read(document_.current_text());
  fault_->setText(mix ? QString{} : in_field_words(mix.error()));
  fault_->setVisible(!mix);
  if (mix) mix_ = *std::move(mix);
  workspace_.preview().set_mix(mix_);
  if (published_ != document_.path()) set_edited_mix(std::exchange(published_, document_.path()), {});
  set_edited_mix(published_, mix_);
  layout()->itemAt(1)->widget()->setEnabled(bool{document_.syntax()});

  // The file's own names, so that a bus or a material with a fault can still be mended.
  Mix named;
  for (const Place& bus : Place{document_}["categories"].children())
    named.categories.push_back({category_named(bus.key())});
  buses_->show_buses(category_tree(named));
  show_bus();
  show_pins();

  const MaterialTable built_in;
  QStringList names, listed;
  for (const Place& own : Place{document_}["materials"].children()) {
    if (!built_in.find(own.key())) names << to_qt(own.key());
  }
  for (const MaterialDesc& each : built_in.all()) names << to_qt(each.name);
  for (int row = 0; row < materials_->count(); ++row) listed << materials_->item(row)->text();
  if (names != listed) {
    const QSignalBlocker blocker{materials_};
    const qsizetype row = names.indexOf(to_qt(material().key()));
    materials_->clear();
    materials_->addItems(names);
    materials_->setCurrentRow(static_cast<int>(std::max<qsizetype>(row, 0)));
  }
  for (int row = 0; row < materials_->count(); ++row) {
    QFont weight = font();
    weight.setBold(bool{Place{document_}["materials"][names[row].toStdString()]});
    materials_->item(row)->setFont(weight);
  }
  show_material();
}

void MixEditor::show_bus() {
  const Place bus = Place{document_}["categories"][buses_->selected().name()];
  for (QToolButton* button : {rename_bus_, remove_bus_}) button->setEnabled(!is_built_in(buses_->selected()));
  const std::vector<Category> tree = category_tree(mix_);
  bus_->show_shape(bus_form_shape(bus) + QString::number(tree.size()), [&] { return bus_form(workspace_, bus, tree); });
}

Place MixEditor::material() const {
  return Place{
      document_}["materials"][materials_->currentItem() ? materials_->currentItem()->text().toStdString() : ""];
}

void MixEditor::show_material() {
  rename_material_->setEnabled(!MaterialTable{}.find(material().key()));
  remove_material_->setEnabled(bool{material()});
  material_->show_shape(to_qt(material().key()) + '\n' + material()["base"].text(), [this] {
    auto* form = new Form{workspace_, document_};
    form->setContentsMargins(0, 6, 6, 4);
    add_material_rows(*form, material());
    return form;
  });
}

void MixEditor::show_pins() {
  Preview& preview = workspace_.preview();
  ParameterBar::Ranges ranges;
  for (const Mix::Entry& entry : mix_.categories)
    for_each_number(entry.settings,
                    [&ranges](const Setting& /*setting*/, const MixNumber& number) { ranges.add(number.curves); });
  QString shape;
  for (const QString& id : preview.pins().keys()) {
    const Sound sound = preview.pins()[id].sound;
    ranges.add(sound);
    shape += id + to_qt(sound.settings().category.name());
  }
  parameters_->show_ranges(ranges);
  pins_->show_shape(shape, [&] {
    auto* form = new Form{workspace_, document_};
    form->setContentsMargins(0, 8, 0, 8);
    form->heading(tr("Pinned"));
    if (shape.isEmpty())
      form->wide_row(qt::plain_label(tr("Drop sounds here. Any sound that you play goes through this mix too.")));
    for (const QString& id : preview.pins().keys()) {
      const SoundSettings settings = preview.pins()[id].sound.settings();
      const QString name = id.contains('#') ? to_qt(settings.name) : stem_of(id);
      QLabel* bus = qt::plain_label(tr("in %1").arg(to_qt(settings.category.name())));
      bus->setForegroundRole(QPalette::PlaceholderText);
      form->wide_row(widget_of(row_of(
          {icon_button(Glyph::stop, tr("Unpin %1").arg(name), tr("Stop it"), [&preview, id] { preview.unpin(id); }),
           qt::plain_label(name), bus, nullptr},
          6)));
    }
    return form;
  });
}

// A rename, or its undo, moves pinned sounds to another bus.
void MixEditor::follow_commit() {
  Preview& preview = workspace_.preview();
  for (const QString& id : preview.pins().keys()) {
    const Category bus = preview.pins()[id].sound.settings().category;
    if (id.contains('#') || std::ranges::count(category_tree(mix_), bus) > 0) continue;
    if (const Sound now = present_recipe(workspace_, id).make(); now.settings().category != bus) preview.pin(id, now);
  }
}

void MixEditor::add_bus() {
  const Category above = buses_->selected();
  const std::string name = bus_name(ask_for_name(this, tr("Add a bus under %1").arg(to_qt(above.name())), {}), above);
  if (name.empty()) return;
  const Place bus = Place{document_}["categories"][name];
  if (!bus && !is_built_in(category_named(name))) bus.set(Json::Object{});
  if (commit_if_valid(tr("Add a bus"))) buses_->select(category_named(name));
}

bool MixEditor::rename_selected() {
  const bool is_bus = buses_->isVisible();
  if (!(is_bus ? rename_bus_ : rename_material_)->isEnabled()) return false;
  const Category bus = buses_->selected();
  const MixName name =
      is_bus ? MixName{MixName::bus, std::string{bus.name()}} : MixName{MixName::material, material().key()};
  const QString typed = ask_for_name(this, tr("Rename"), to_qt(name.text).section('/', is_bus ? -1 : 0));
  const std::string to = is_bus ? bus_name(typed, bus.parent()) : typed.toStdString();
  if (to.empty() || to == name.text || !rename(name, to)) return true;
  if (is_bus) {
    buses_->select(category_named(to));
  } else {
    materials_->setCurrentItem(materials_->findItems(typed, Qt::MatchExactly).value(0));
  }
  return true;
}

bool MixEditor::rename(const MixName& name, const std::string& to) {
  const MaterialTable materials = materials_of(document_);
  const bool is_taken = name.kind == MixName::bus
                            ? std::ranges::count(category_tree(mix_), category_named(to)) > 0
                            : materials.find(to) && materials.find(to) != materials.find(name.text);
  if (!workspace_.check(is_taken ? Error{in_quotes(to) + " is taken"} : Status{}) ||
      !workspace_.check(read(view_of(with_name_changed(document_.text(), name, to))))) {
    return false;
  }
  change_name(workspace_, document_, name, name.kind == MixName::bus ? std::string{category_named(to).name()} : to);
  return true;
}

bool MixEditor::may_remove(const MixName& name) {
  QStringList users = files_naming(workspace_, document_, name);
  for (QString& file : users) file = workspace_.shown_path(file);
  return users.empty() ||
         ask(this, tr("Remove %1?").arg(to_qt(name.text)), tr("These files use it:\n\n%1").arg(short_list(users)),
             {tr("Remove"), tr("Cancel")}, 1) == 0;
}

void MixEditor::remove_bus() {
  if (!may_remove({MixName::bus, std::string{buses_->selected().name()}})) return;
  const auto goes = [gone = buses_->selected()](const std::string& name) {
    return category_named(name).is_within(gone);
  };
  for (const Place& bus : Place{document_}["categories"].children()) {
    const Place duck = bus["duck"];
    for (std::size_t index = duck.children().size(); index-- > 0;) {
      if (goes(duck.item(index)["by"].text().toStdString())) duck.item(index).erase();
    }
    if (duck.children().empty() || goes(duck["by"].text().toStdString())) duck.erase();
    if (goes(bus.key())) bus.erase();
  }
  document_.commit(tr("Remove a bus"));
}

void MixEditor::add_material() {
  const std::string base = material().key(), name = ask_for_name(this, tr("Add a material"), {}).toStdString();
  if (name.empty()) return;
  const Place added = Place{document_}["materials"][name];
  if (added || MaterialTable{}.find(name))
    return workspace_.complain(tr("There is a material called %1 already").arg(to_qt(name)));
  added["base"].set(base);
  if (commit_if_valid(tr("Add a material")))
    materials_->setCurrentItem(materials_->findItems(to_qt(name), Qt::MatchExactly).value(0));
}

void MixEditor::remove_material() {
  const std::string name = material().key();
  if (!MaterialTable{}.find(name) && !may_remove({MixName::material, name})) return;
  material().erase();
  commit_if_valid(tr("Remove a material"));
}

void MixEditor::restart_loudness() {
  Engine& engine = workspace_.preview().engine();
  if (meter_) engine.remove_tap(meter_.get());
  engine.add_tap(meter_ = std::make_shared<LoudnessMeter>(engine.rate()));
  timerEvent(nullptr);
}

void MixEditor::timerEvent(QTimerEvent* /*event*/) {
  const Loudness now = meter_->read();
  // Studio's own volume is no part of the mix.
  const auto figure = [own = db_from_gain(workspace_.preview().volume())](float db) {
    return db > -99 ? QString::number(db - own, 'f', 1) : QString{"–"};
  };
  loudness_->setText(tr("%1 LUFS overall   ·   %2 LUFS short-term   ·   %3 dBTP")
                         .arg(figure(now.lufs), figure(now.short_term_lufs), figure(now.true_peak_db)));
}

}  // namespace knell::studio
