#include "sound/zzfx_panel.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QToolButton>
#include <map>

#include "widgets/controls.hpp"

namespace knell::studio {

ZzfxPanel::ZzfxPanel(Workspace& workspace, SoundPlace sound, ZzfxLocks& locks, std::function<void()> locks_changed)
    : workspace_(workspace), sound_(std::move(sound)), locks_(locks), locks_changed_(std::move(locks_changed)) {
  auto* page = new QVBoxLayout{this};
  page->setContentsMargins({});
  page->addLayout(preset_row());
  auto* columns = new Columns;
  page->addWidget(columns, 1);

  for (const auto& groups :
       {std::array{ZzfxGroup::sound, ZzfxGroup::envelope}, std::array{ZzfxGroup::pitch, ZzfxGroup::effects}}) {
    auto* form = new Form{workspace, sound_.place().document()};
    for (const ZzfxGroup group : groups) add_group(*form, group);
    columns->add(form, 1);
  }
}

QLayout* ZzfxPanel::preset_row() {
  QHBoxLayout* row = row_of({}, 3);
  const auto add = [row](const QIcon& picture, const QString& text, const QString& tip, std::function<void()> clicked) {
    QToolButton* button = text_button(picture, text, tip, std::move(clicked));
    button->setSizePolicy(picture.isNull() ? QSizePolicy::Expanding : QSizePolicy::Fixed, QSizePolicy::Fixed);
    row->addWidget(button);
  };
  for (std::size_t index = 0; index < zzfx_preset_names.size(); ++index) {
    add({}, preset_title(index), tr("Another %1 sound (Ctrl+%2)").arg(to_qt(zzfx_preset_names[index])).arg(index + 1),
        [this, index] { apply_preset(static_cast<ZzfxPreset>(index)); });
  }
  row->addSpacing(10);
  add(icon(Glyph::dice), tr("Randomize"), tr("Draw every parameter that is not locked (Ctrl+R)"),
      [this] { randomize(); });
  add(icon(Glyph::mutate), tr("Mutate"), tr("Move the parameters by up to 10 % (Ctrl+M)"), [this] { mutate(); });
  return row;
}

void ZzfxPanel::add_group(Form& form, ZzfxGroup group) {
  form.heading(to_qt(zzfx_group_names[static_cast<std::size_t>(group)]));
  std::map<int, std::size_t> rows;
  for (std::size_t index = 0; index < zzfx_parameter_count; ++index) {
    if (zzfx_parameters()[index].group == group) rows[zzfx_parameters()[index].row] = index;
  }
  for (const auto& row : rows) add_parameter(form, row.second);
}

void ZzfxPanel::add_parameter(Form& form, std::size_t index) {
  const ZzfxParameter& parameter = zzfx_parameters()[index];
  const NumberSpec spec = NumberSpec::of(parameter);
  SliderRow* row = form.slider(
      spec, [sound = sound_, &parameter] { return sound.value_of(parameter); },
      [sound = sound_, &parameter](double value) { sound.set_parameter(parameter, value); });
  QToolButton* lock = icon_button(locks_[index] ? Glyph::locked : Glyph::unlocked, tr("Lock %1").arg(spec.label),
                                  tr("Keep it through presets, Randomize and Mutate"), {});
  lock->setCheckable(true);
  lock->setChecked(locks_[index]);
  connect(lock, &QToolButton::toggled, this, [this, index, lock](bool on) {
    lock->setIcon(icon(on ? Glyph::locked : Glyph::unlocked));
    locks_[index] = on;
    locks_changed_();
  });
  row->add_button(lock);
}

void ZzfxPanel::apply(const ZzfxParams& params, const QString& label) {
  sound_.set_params(params);
  sound_.place().document().commit(label);
}

void ZzfxPanel::apply_preset(ZzfxPreset preset) {
  ZzfxParams params = zzfx_preset(preset, workspace_.next_seed());
  for (std::size_t index = 0; index < zzfx_parameter_count; ++index) {
    const ZzfxParameter& parameter = zzfx_parameters()[index];
    if (locks_[index]) params.*parameter.member = sound_.value_of(parameter);
  }
  apply(params, preset_title(static_cast<std::size_t>(preset)));
}

void ZzfxPanel::randomize() { apply(randomize_zzfx(workspace_.next_seed(), sound_.params(), locks_), tr("Randomize")); }
void ZzfxPanel::mutate() { apply(mutate_zzfx(sound_.params(), workspace_.next_seed(), locks_), tr("Mutate")); }

void ZzfxPanel::copy_line() {
  const QString line = to_qt(write_zzfx_line(sound_.params()));
  QGuiApplication::clipboard()->setText(line);
  workspace_.inform(tr("Copied %1").arg(line));
}

void ZzfxPanel::paste_line() {
  const Result<ZzfxLine> line = read_zzfx_line(QGuiApplication::clipboard()->text().toStdString());
  if (workspace_.check(line)) apply(line->params, tr("Paste ZzFX"));
}

QString preset_title(std::size_t index) {
  const QString name = to_qt(zzfx_preset_names[index]);
  return name.left(1).toUpper() + name.mid(1);
}

}  // namespace knell::studio
