#include "sound/sound_editor.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QDir>
#include <QLabel>
#include <QScrollArea>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>

#include "files/dialogs.hpp"
#include "files/exporting.hpp"
#include "sound/mutation_grid.hpp"
#include "sound/sound_forms.hpp"
#include "sound/zzfx_panel.hpp"
#include "widgets/controls.hpp"
#include "widgets/waveform.hpp"

namespace knell::studio {
namespace {

QString facts_of(const Analysis& analysis) {
  const AudioFormat& format = analysis.format;
  const QString channels =
      QStringList{"mono", "stereo"}.value(format.channels - 1, QString{"%1 channels"}.arg(format.channels));
  QString peak = analysis.peak > 0 ? QString{"peak %1 dB"}.arg(db_from_gain(analysis.peak), 0, 'f', 1) : "silent";
  if (analysis.peak > 1) peak += ", over full scale";
  const QString rate = QString::number(format.rate / 1000.0) + " kHz ";
  return QStringList{duration_text(format.seconds()), rate + channels, peak}.join("   ·   ");
}

}  // namespace

SoundEditor::SoundEditor(Workspace& workspace, const Place& place)
    : workspace_(workspace),
      sound_(place),
      facts_(qt::plain_label()),
      wave_(new WaveView{[this](int marker, double seconds, bool finished) { drag_loop(marker, seconds, finished); }}),
      body_(new Rebuilt) {
  setFocusPolicy(Qt::ClickFocus);
  facts_->setObjectName("facts");
  facts_->setWordWrap(true);
  auto* page = new QVBoxLayout{this};
  page->setContentsMargins(10, 8, 10, 6);
  page->setSpacing(4);
  page->addLayout(row_of({transport(), identity(), nullptr, exchange()}, 14));
  page->addWidget(wave_, 1);
  page->addWidget(facts_);
  page->addSpacing(2);
  page->addWidget(body_);

  // This comes before the rows' own connections, so that they find a line already spelled out.
  connect(&document(), &Document::changed, this, &SoundEditor::follow_document);
  connect(&document(), &Document::committing, this, [this] { sound_.arrange(); });
  connect(&document(), &Document::committed, this, [this] {
    if (isVisible() && workspace_.auto_play()) play();
  });
  const auto move_playhead = [this] { wave_->show_playhead(workspace_.preview().position(sound_.id())); };
  connect(&workspace.preview(), &Preview::advanced, this, move_playhead);
  connect(&workspace.preview(), &Preview::changed, this, move_playhead);
  follow_document();
}

QWidget* SoundEditor::transport() {
  QToolButton* play = text_button(icon(Glyph::play), tr("Play"), tr("Play or stop (Space)"), [this] { toggle_play(); });
  play->setFixedWidth(fontMetrics().horizontalAdvance("Stop") + 48);
  show_play_state(*play, workspace_.preview(), [this] { return sound_.id(); });
  auto* automatic = new QCheckBox{tr("Auto-play")};
  automatic->setToolTip(tr("Play after each change"));
  automatic->setFocusPolicy(Qt::TabFocus);
  automatic->setChecked(workspace_.auto_play());
  connect(automatic, &QCheckBox::toggled, &workspace_, &Workspace::set_auto_play);
  connect(&workspace_, &Workspace::auto_play_changed, automatic, &QCheckBox::setChecked);
  return widget_of(row_of({play, automatic}, 8));
}

QWidget* SoundEditor::identity() {
  name_ = new TextField{tr("Name"), [this](const QString& typed) {
                          sound_.setting("name").set_unless(typed.trimmed().toStdString(), "");
                          document().commit(tr("Name"));
                        }};
  name_->setPlaceholderText(tr("Name"));
  name_->setMaximumWidth(220);
  kind_ = steady_combo_box(tr("Kind of sound"));

  kind_->addItems(
      {tr("ZzFX"), tr("Impact"), tr("Footstep"), tr("Variations"), tr("Audio file"), tr("Layers"), tr("Break")});
  connect(kind_, &QComboBox::activated, this, [this](int index) {
    if (static_cast<SoundKind>(index) != sound_.kind()) sound_.set_kind(static_cast<SoundKind>(index));
    document().commit(tr("Kind of sound"));
  });
  return widget_of(row_of({name_, kind_, nullptr}));
}

QWidget* SoundEditor::exchange() {
  line_buttons_ = widget_of(row_of({
      text_button(icon(Glyph::copy), tr("Copy ZzFX"), tr("Copy it as a line (Ctrl+C)"), [this] { zzfx_->copy_line(); }),
      text_button(icon(Glyph::paste), tr("Paste ZzFX"), tr("Paste a line (Ctrl+V)"), [this] { zzfx_->paste_line(); }),
  }));
  QHBoxLayout* row =
      row_of({line_buttons_, text_button(icon(Glyph::export_file), tr("Export .wav"),
                                         tr("The sound's own samples (Ctrl+E)"), [this] { export_wav(); })});
  if (!sound_.place().is_root()) {
    row->addWidget(text_button(icon(Glyph::save), tr("Save as file"), tr("Move this inline sound to a file of its own"),
                               [this] { save_as_file(); }));
  }
  return widget_of(row);
}

QWidget* SoundEditor::body() {
  auto* side = new QTabWidget;
  side->setFixedWidth(fontMetrics().horizontalAdvance("Near range (m)") + 205);
  side->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Ignored);
  side->setMinimumHeight(360);
  side->setDocumentMode(true);
  side->tabBar()->setDrawBase(false);
  side->tabBar()->lower();  // The Tab key then comes to it before its pages.
  zzfx_ = nullptr;
  if (sound_.kind() == SoundKind::zzfx) {
    auto* grid = new MutationGrid{workspace_, sound_, locks_};
    side->addTab(grid, tr("Mutations"));
    zzfx_ = new ZzfxPanel{workspace_, sound_, locks_, [grid] { grid->deal(); }};
  }
  side->addTab(qt::scrolling(playback_form(workspace_, sound_)), tr("Playback"));
  QHBoxLayout* row = row_of({zzfx_ ? zzfx_ : source_form(workspace_, sound_), nullptr, side}, 10);
  row->setStretch(0, 1);
  return widget_of(row);
}

void SoundEditor::follow_document() {
  if (!sound_.is_editable()) return;  // This page is about to close.
  sound_.spell_out();
  const SoundKind kind = sound_.kind();
  const std::size_t choices = sound_.place()[kind == SoundKind::layers ? "layers" : "variations"].children().size();
  body_->show_shape(QString{"%1 %2 %3"}.arg(static_cast<int>(kind)).arg(sound_.is_mres()).arg(choices),
                    [this] { return body(); });
  name_->show_text(sound_.setting("name").text());
  kind_->setCurrentIndex(static_cast<int>(kind));
  line_buttons_->setVisible(zzfx_ != nullptr);
  const bool readable = bool{document().syntax()};
  for (QWidget* part : std::initializer_list<QWidget*>{name_, line_buttons_, body_}) part->setEnabled(readable);
  kind_->setEnabled(readable && !sound_.is_mres());
  const Result<SoundDesc> desc = sound_.read();
  if (!desc || desc->source != analysed_) analyse_anew();
  show_loop();
}

void SoundEditor::showEvent(QShowEvent* /*event*/) {
  if (!zzfx_) analyse_anew();  // The files that it is made of may have changed.
}

void SoundEditor::analyse_anew() {
  const Result<SoundDesc> desc = sound_.read();
  analysed_ = desc ? std::optional{desc->source} : std::nullopt;
  worker_.run([this, recipe = sound_.recipe()](const Worker::Cancelled& cancelled) {
    return [this, analysis = analyse(recipe.make(), 4096, 512, cancelled)] { show_analysis(analysis); };
  });
}

void SoundEditor::show_analysis(const Result<Analysis>& analysis) {
  facts_->setText(analysis ? facts_of(*analysis) : to_qt(analysis.error().message));
  facts_->setForegroundRole(!analysis || analysis->peak > 1 ? warning_role : QPalette::WindowText);
  wave_->show_analysis(analysis ? *analysis : Analysis{});
  show_loop();
}

void SoundEditor::show_loop() {
  const AudioFormat& format = wave_->analysis().format;
  const LoopRange own = format.loop.value_or(LoopRange{0, format.frames});
  const LoopPoints loop{sound_.setting("loop_start").number(static_cast<double>(own.start) / format.rate),
                        sound_.setting("loop_end").number(static_cast<double>(own.end) / format.rate),
                        sound_.setting("loop").flag()};
  wave_->show_loop(loop.on || sound_.kind() == SoundKind::file ? std::optional{loop} : std::nullopt);
}

void SoundEditor::drag_loop(int marker, double seconds, bool finished) {
  sound_.setting("loop").set(true);
  sound_.setting(marker == 0 ? "loop_start" : "loop_end").set(seconds);
  document().drag(marker == 0 ? tr("Loop start") : tr("Loop end"), finished);
}

void SoundEditor::play() { workspace_.preview().play(sound_.id(), sound_.recipe().make()); }
void SoundEditor::toggle_play() { workspace_.preview().toggle(sound_.id(), sound_.recipe()); }

void SoundEditor::export_wav() {
  export_one(workspace_, this, folder_of(document().path()) + '/' + file_stem_for(sound_.name()) + ".wav",
             sound_.recipe());
}

void SoundEditor::save_as_file() {
  const Result<SoundDesc> desc = sound_.read();
  if (!workspace_.check(desc)) return;
  const QDir folder{folder_of(document().path())};
  const QString offered = unused_path(folder.path(), file_stem_for(sound_.name()), sound_suffix);
  const QString path = ask_where_to_save(this, tr("Save as a sound file"), offered);
  if (path.isEmpty() || !workspace_.check(sound_.recipe().may_replace(path))) return;
  if (QFileInfo{path} == QFileInfo{document().path()}) {
    workspace_.complain(tr("%1: not replaced, because it holds this sound").arg(path));
    return;
  }
  if (!workspace_.check(save_sound_desc(*desc, to_path(path)))) return;
  sound_.place().set(folder.relativeFilePath(path).toStdString());
  document().commit(tr("Save as file"));
  emit workspace_.files_changed();
  workspace_.inform(tr("Saved %1").arg(workspace_.shown_path(path)));
}

}  // namespace knell::studio
