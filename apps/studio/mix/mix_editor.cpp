#include "mix/mix_editor.hpp"

#include <QBoxLayout>
#include <QDir>
#include <QDirIterator>
#include <QLabel>
#include <QListWidget>
#include <QScrollArea>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>
#include <cmath>

#include "audio/field_words.hpp"
#include "audio/project_mix.hpp"
#include "document/sound_place.hpp"
#include "files/dialogs.hpp"
#include "knell/files.hpp"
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

QWidget* scrolling_within(QWidget* content, int least_width) {
  QScrollArea* area = qt::scrolling(content);
  area->setMinimumSize(least_width, 330);
  area->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  return area;
}

bool is_built_in(const Category& bus) {
  return bus == Category::master || std::ranges::count(built_in_categories, bus) > 0;
}

/// Asks first if any sound or scene, open or on disk, names it or a bus under it.
bool may_remove(Workspace& workspace, QWidget* parent, std::string_view name) {
  QMap<QString, QByteArray> open;
  for (const Document* document : workspace.documents()) open[document->path()] = document->text();
  const QByteArray quoted = ('"' + to_qt(name)).toUtf8().toLower();
  QStringList users;
  for (QDirIterator each{
           workspace.folder(), {"*.sound.json", "*.scene.json"}, QDir::Files, QDirIterator::Subdirectories};
       each.hasNext();) {
    const QString path = each.next();
    const Result<QByteArray> saved = Document::read(path);
    const QByteArray text = open.value(path, saved ? *saved : QByteArray{}).toLower();
    if (text.contains(quoted + '"') || text.contains(quoted + '/')) users << workspace.shown_path(path);
  }
  return users.empty() || ask(parent, QObject::tr("Remove %1?").arg(to_qt(name)),
                              QObject::tr("These files name it:\n%1")
                                  .arg(users.mid(0, 12).join('\n') + (users.size() > 12 ? "\n…" : "")),
                              {QObject::tr("Remove"), QObject::tr("Cancel")}, 1) == 0;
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
  remove_bus_ = text_button(icon(Glyph::trash), tr("Remove the bus"), tr("Remove the selected bus and those under it"),
                            [this] { remove_bus(); });
  QToolButton* add =
      text_button(icon(Glyph::add), tr("Add a bus…"), tr("Under the selected bus, or by its whole name: voice/radio"),
                  [this] { add_bus(); });
  QToolButton* pin =
      text_button(icon(Glyph::pin), tr("Pin a sound…"), tr("Keep a sound playing while you balance others"), [this] {
        const QString chosen = choose_sound_for(document_, this);
        const QString file = QDir::cleanPath(QDir{folder_of(document_.path())}.filePath(chosen));
        if (chosen.isEmpty()) return;
        for (Document* open : workspace_.documents()) {
          if (open->path() == file) return workspace_.preview().pin(file, SoundPlace{Place{*open}}.recipe().make());
        }
        workspace_.preview().pin(file, SoundRecipe::of_file(file).make());
      });
  auto* columns = new Columns;
  columns->add(scrolling_within(stack_of({buses_, widget_of(row_of({add, remove_bus_, pin, nullptr})), loudness_bar(),
                                          pins_, parameters_, nullptr}),
                                560),
               3);
  columns->add(scrolling_within(bus_, 400), 2);
  return columns;
}

QWidget* MixEditor::materials_page() {
  materials_->setSpacing(2);
  materials_->setAccessibleName(tr("Materials"));
  connect(materials_, &QListWidget::currentRowChanged, this, &MixEditor::show_material);
  remove_material_ =
      icon_button(Glyph::trash, tr("Remove the material"), tr("Remove it, or all changes to a built-in one"), [this] {
        const std::string name = material().key();
        if (!MaterialTable{}.find(name) && !may_remove(workspace_, this, name)) return;
        material().erase();
        commit_if_valid(tr("Remove a material"));
      });
  QToolButton* add = text_button(icon(Glyph::add), tr("Add a material…"), tr("Start one from the selected material"),
                                 [this] { add_material(); });
  QWidget* list = stack_of({materials_, widget_of(row_of({add, nullptr, remove_material_}))});
  list->setFixedWidth(180);
  auto* columns = new Columns;
  columns->add(stack_of({material_audition(workspace_, document_, [this] { return material().key(); }), nullptr}), 1);
  columns->add(scrolling_within(material_, 380), 1);
  return widget_of(row_of({list, columns}, 12));
}

Result<Mix> MixEditor::read() {
  if (!document_.syntax()) return document_.syntax().error();
  return parse_mix(document_.current_text(), name_of_file(document_.path()).toStdString(),
                   {.folder = to_path(folder_of(document_.path())), .audio = &audio_});
}

bool MixEditor::commit_if_valid(const QString& label) {
  const Result<Mix> mix = read();
  if (mix || !fault_->isHidden()) {
    document_.commit(label);
    return true;
  }
  document_.revert();
  workspace_.complain(tr("%1 was not done: %2").arg(label, in_field_words(mix.error())));
  return false;
}

void MixEditor::showEvent(QShowEvent* /*event*/) { follow_document(); }  // Another mix may have been open.

void MixEditor::follow_document() {
  Result<Mix> mix = read();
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
  remove_bus_->setEnabled(!is_built_in(buses_->selected()));
  const std::vector<Category> tree = category_tree(mix_);
  bus_->show_shape(bus_form_shape(bus) + QString::number(tree.size()), [&] { return bus_form(workspace_, bus, tree); });
}

Place MixEditor::material() const {
  return Place{
      document_}["materials"][materials_->currentItem() ? materials_->currentItem()->text().toStdString() : ""];
}

void MixEditor::show_material() {
  remove_material_->setEnabled(bool{material()});
  material_->show_shape(to_qt(material().key()) + '\n' + material()["base"].text(), [this] {
    auto* form = new Form{workspace_, document_};
    form->setContentsMargins(0, 6, 6, 4);
    form->heading(to_qt(material().key()));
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
      form->wide_row(qt::plain_label(tr("Nothing yet. Any sound that you play goes through this mix too.")));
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

void MixEditor::add_bus() {
  const QString above = to_qt(buses_->selected().name());
  QString typed = ask_for_name(this, tr("Add a bus under %1").arg(above), {});
  if (!typed.isEmpty() && !typed.contains('/') && buses_->selected() != Category::master) typed.prepend(above + '/');
  const std::string name = typed.split('/', Qt::SkipEmptyParts).join('/').toStdString();
  if (name.empty()) return;
  const Place bus = Place{document_}["categories"][name];
  if (!bus && !is_built_in(category_named(name))) bus.set(Json::Object{});
  if (commit_if_valid(tr("Add a bus"))) buses_->select(category_named(name));
}

void MixEditor::remove_bus() {
  if (!may_remove(workspace_, this, buses_->selected().name())) return;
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

void open_mixer(Workspace& workspace) {
  const Result<std::filesystem::path> found = nearest_mix_file(to_path(workspace.folder()));
  if (!workspace.check(found)) return;
  const QString path = found->empty() ? workspace.folder() + "/game" + mix_suffix : path_to_qt(*found);
  if (found->empty()) {
    if (!workspace.check(write_file(to_path(path), write_json(Json{}.add("format", mix_file_format))))) return;
    emit workspace.files_changed();
  }
  emit workspace.open_requested(path);
}

}  // namespace knell::studio
