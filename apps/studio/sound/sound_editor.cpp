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

#include "audio/field_words.hpp"
#include "files/dialogs.hpp"
#include "files/dropping.hpp"
#include "files/exporting.hpp"
#include "sound/layer_lanes.hpp"
#include "sound/mutation_grid.hpp"
#include "sound/sound_forms.hpp"
#include "sound/zzfx_panel.hpp"
#include "widgets/controls.hpp"
#include "widgets/curve_editor.hpp"
#include "widgets/waveform.hpp"

namespace knell::studio {
namespace {

void show_facts(QLabel& label, const Analysis& analysis, const SoundPlace& sound) {
  const AudioFormat& format = analysis.format;
  const float top = analysis.peak * gain_from_db(static_cast<float>(sound.setting("volume_db").number()));
  const QString channels =
      QStringList{"mono", "stereo"}.value(format.channels - 1, QString{"%1 channels"}.arg(format.channels));
  QString peak = top > 0 ? QString{"peak %1 dB"}.arg(db_from_gain(top), 0, 'f', 1) : "silent";
  if (top > 1) peak += ", over full scale";
  const QString rate = QString::number(format.rate / 1000.0) + " kHz ";
  label.setText(QStringList{duration_text(format.seconds()), rate + channels, peak}.join("   ·   "));
  label.setForegroundRole(top > 1 ? warning_role : QPalette::WindowText);
}

/// Levels each curve at what it gives now, since layers are mixed for analysis with no parameter set.
void level_curves(SoundDesc& desc, const Engine& engine) {
  for_each_setting([&](const Setting& setting, auto...) {
    if (!setting.curves) return;
    for (Curve& curve : desc.settings.curves.*setting.curves) {
      const float now = curve.at(engine.parameter(curve.parameter), setting.curve_kind);
      for (Curve::Point& point : curve.points) point.value = now;
    }
  });
  if (auto* layered = std::get_if<LayersSource>(&desc.source)) {
    for (SoundDesc& layer : layered->layers) level_curves(layer, engine);
  } else if (auto* varied = std::get_if<VariationsSource>(&desc.source)) {
    for (SoundDesc& choice : varied->choices) level_curves(choice, engine);
  }
}

}  // namespace

SoundEditor::SoundEditor(Workspace& workspace, const Place& place)
    : workspace_(workspace),
      sound_(place),
      audition_(workspace.preview(), sound_, [this](std::size_t layer) { return lanes_->is_heard(layer); }),
      facts_(qt::plain_label()),
      wave_(new WaveView{sound_}),
      lanes_(new LaneView{sound_}),
      parameters_(new ParameterBar{workspace.preview(), 2}),
      body_(new Rebuilt) {
  setFocusPolicy(Qt::ClickFocus);
  setMinimumWidth(660);  // Its top row then has only icons.
  facts_->setObjectName("facts");
  facts_->setWordWrap(true);
  wave_->sought = lanes_->sought = [this](double seconds) { audition_.play(seconds); };
  accept_files(*this, [this](const QStringList& paths, QPointF /*at*/) { add_parts(paths); });
  lanes_->switched = [this] { follow_lanes(); };
  auto* page = new QVBoxLayout{this};
  page->setContentsMargins(10, 8, 10, 6);
  page->setSpacing(4);
  page->addLayout(row_of({transport(), identity(), nullptr, exchange_ = exchange()}, 10));
  page->addWidget(widget_of(row_of({lanes_->headers(), lanes_, wave_})), 1);
  page->addWidget(ruler_tools());
  page->addWidget(parameters_);
  page->addWidget(body_);

  // This comes before the rows' own connections, so that they find a line already spelled out.
  connect(&document(), &Document::changed, this, &SoundEditor::follow_document);
  connect(&document(), &Document::committing, this, [this] { sound_.arrange(); });
  connect(&document(), &Document::committed, this, &SoundEditor::follow_commit);
  const auto move_playhead = [this] { ruler().show_playhead(audition_.playhead()); };
  connect(&workspace.preview(), &Preview::advanced, this, move_playhead);
  connect(&workspace.preview(), &Preview::changed, this, move_playhead);
  connect(&workspace.preview(), &Preview::parameter_changed, this, [this] {
    if (layer_ && isVisible()) analyse_anew();
  });
  connect(&watch_sources_, &QTimer::timeout, this, [this] {
    if (isVisible() && sources_.have_changed()) analyse_anew();
  });
  watch_sources_.start(300);
  follow_document();
}

// With no mixer to list it, a pinned sound could not be stopped.
SoundEditor::~SoundEditor() {
  workspace_.preview().disconnect(this);
  if (!workspace_.preview().has_mix()) workspace_.preview().unpin(sound_.id());
}

TimeView& SoundEditor::ruler() const { return lanes_->isHidden() ? static_cast<TimeView&>(*wave_) : *lanes_; }

QWidget* SoundEditor::transport() {
  QToolButton* play = text_button(icon(Glyph::play), tr("Play"), tr("Play or stop (Space)"), [this] { toggle_play(); });
  play->setFixedWidth(fontMetrics().horizontalAdvance("Stop") + 48);
  show_play_state(*play, workspace_.preview(), [this] { return sound_.id(); });
  QToolButton* hold =
      text_button({}, tr("Hold"), tr("Hold this down to repeat the sound, and let go to release it"), {});
  connect(hold, &QToolButton::pressed, this, [this] { audition_.hold(); });
  connect(hold, &QToolButton::released, this, [this] { audition_.release(); });
  Preview& preview = workspace_.preview();
  QToolButton* pin =
      text_button(icon(Glyph::pin), tr("Pin"), tr("Keep it playing while you work on others"), [this, &preview] {
        if (preview.pins().contains(sound_.id())) return preview.unpin(sound_.id());
        if (preview.is_playing(sound_.id())) preview.stop();
        preview.pin(sound_.id(), sound_.recipe().make());
      });
  pin->setCheckable(true);
  pin->setText(tr("Pinned"));
  const auto show_pin = [this, pin, &preview] {
    pin->setChecked(preview.pins().contains(sound_.id()));
    pin->setToolButtonStyle(pin->isChecked() ? Qt::ToolButtonTextBesideIcon : Qt::ToolButtonIconOnly);
  };
  show_pin();
  connect(pin, &QToolButton::clicked, this, show_pin);
  connect(&preview, &Preview::changed, this, show_pin);
  auto* automatic = new QCheckBox{tr("Auto-play")};
  automatic->setToolTip(tr("Play after each change"));
  automatic->setFocusPolicy(Qt::TabFocus);
  automatic->setChecked(workspace_.auto_play());
  connect(automatic, &QCheckBox::toggled, &workspace_, &Workspace::set_auto_play);
  connect(&workspace_, &Workspace::auto_play_changed, automatic, &QCheckBox::setChecked);
  return widget_of(row_of({play, hold, pin, automatic}, 5));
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
  QHBoxLayout* row = row_of(
      {line_buttons_, text_button(icon(Glyph::export_file), tr("Export .wav"),
                                  tr("As heard, every take, or its own samples (Ctrl+E)"), [this] { export_wav(); })});
  if (!sound_.place().is_root()) {
    row->addWidget(text_button(icon(Glyph::save), tr("Save as file"), tr("Move this inline sound to a file of its own"),
                               [this] { save_as_file(); }));
  }
  return widget_of(row);
}

QWidget* SoundEditor::ruler_tools() {
  QComboBox* snap = steady_combo_box(tr("Snap"));
  snap->addItems({tr("Snap to zero"), tr("Snap to beats"), tr("Snap to bars"), tr("No snap")});
  snap->setToolTip(
      tr("Where a drag lands: on a zero crossing, or on the grid of the sound's Tempo. Alt drags freely."));
  connect(snap, &QComboBox::activated, this, [this](int index) {
    wave_->set_snap(static_cast<Snap>(index));
    lanes_->set_snap(static_cast<Snap>(index));
    const bool needs_tempo = static_cast<Snap>(index) == Snap::beats || static_cast<Snap>(index) == Snap::bars;
    if (needs_tempo && !sound_.setting("bpm"))
      workspace_.inform(tr("This sound has no beats to snap to until you give it a Tempo"));
  });
  seam_ = text_button(icon(Glyph::play), tr("Hear the seam"), tr("Play across the join of the loop"),
                      [this] { audition_.play_seam(wave_->loop()); });
  QHBoxLayout* row = row_of({
      facts_,
      seam_,
      snap,
      icon_button(Glyph::marker, tr("Add a marker"), tr("Add a marker at the playhead or the cursor (M)"),
                  [this] { ruler().add_marker(); }),
      icon_button(Glyph::zoom_in, tr("Zoom in"), tr("Zoom in (+, or the wheel; Shift and the wheel scroll)"),
                  [this] { ruler().zoom(2); }),
      icon_button(Glyph::zoom_out, tr("Zoom out"), tr("Zoom out (-)"), [this] { ruler().zoom(0.5); }),
      icon_button(Glyph::fit, tr("Show it all"), tr("Show it all (0)"), [this] { ruler().fit(); }),
  });
  row->setStretch(0, 1);
  return widget_of(row);
}

QWidget* SoundEditor::body() {
  auto* side = new QTabWidget;
  side->setMinimumSize(fontMetrics().horizontalAdvance("Near range (m)") + 255, 350);
  side->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  side->setDocumentMode(true);
  side->tabBar()->setDrawBase(false);
  side->tabBar()->setAccessibleName(tr("Pages of the sound"));
  side->tabBar()->lower();  // The Tab key then comes to it before its pages.
  zzfx_ = nullptr;
  layer_ = sound_.kind() == SoundKind::layers ? new Rebuilt : nullptr;
  if (sound_.kind() == SoundKind::zzfx) {
    auto* grid = new MutationGrid{workspace_, sound_, locks_};
    side->addTab(grid, tr("Mutations"));
    zzfx_ = new ZzfxPanel{workspace_, sound_, locks_, [grid] { grid->deal(); }};
  }
  side->addTab(qt::scrolling(playback_form(workspace_, sound_)), tr("Playback"));
  if (!sound_.is_mres()) side->addTab(qt::scrolling(marker_form(workspace_, sound_)), tr("Markers"));
  auto* columns = new Columns;
  if (zzfx_) {
    columns->add(zzfx_, 2);
  } else {
    columns->add_scrolling(layer_ ? layer_ : source_form(workspace_, sound_), 2, {420, 300});
  }
  columns->add(side, 1);
  return columns;
}

void SoundEditor::follow_document() {
  if (!sound_.is_editable()) return;  // This page is about to close.
  sound_.spell_out();
  const SoundKind kind = sound_.kind();
  const bool is_layered = kind == SoundKind::layers;
  wave_->setHidden(is_layered);
  lanes_->setHidden(!is_layered);
  lanes_->headers()->setHidden(!is_layered);
  lanes_->follow_document();
  body_->show_shape(QString{"%1 %2 %3"}
                        .arg(static_cast<int>(kind))
                        .arg(sound_.is_mres())
                        .arg(sound_.place()["variations"].children().size()),
                    [this] { return body(); });
  follow_lanes();
  seam_->setVisible(sound_.setting("loop").flag());
  name_->show_text(sound_.setting("name").text());
  kind_->setCurrentIndex(static_cast<int>(kind));
  line_buttons_->setVisible(zzfx_ != nullptr);
  const bool readable = bool{document().syntax()};
  for (QWidget* part : std::initializer_list<QWidget*>{name_, line_buttons_, body_}) part->setEnabled(readable);
  kind_->setEnabled(readable && !sound_.is_mres());
  const Result<SoundDesc> desc = sound_.read();
  if (!desc || desc->source != analysed_) analyse_anew();
  if (!wave_->analysis().peaks.empty()) show_facts(*facts_, wave_->analysis(), sound_);
  show_parameters();
}

void SoundEditor::follow_lanes() {
  audition_.follow_levels();
  if (!layer_) return;
  const Place layer = sound_.place()["layers"].item(lanes_->selected());
  layer_->show_shape(to_qt(layer.name()) + (layer ? '+' : '-') + layer["file"].text(), [this, layer] {
    return layer_form(workspace_, layer, [this](std::size_t added) { lanes_->select(added); });
  });
}

void SoundEditor::add_parts(const QStringList& paths) {
  const Place parts = sound_.place()[layer_ ? "layers" : "variations"];
  if (!parts) return workspace_.inform(tr("To add files to this sound, make it Layers or Variations first"));
  for (const QString& path : sounds_for(workspace_, document(), paths)) parts.append(path.toStdString());
  document().commit(layer_ ? tr("Add layers") : tr("Add variations"));
}

void SoundEditor::follow_commit() {
  if (!sound_.is_editable()) return;
  if (workspace_.preview().pins().contains(sound_.id())) {
    workspace_.preview().pin(sound_.id(), sound_.recipe().make());
  } else if (!audition_.carry_on() && isVisible() && workspace_.auto_play()) {
    const QStringList at_seam{tr("Loop start"), tr("Loop end"), tr("Crossfade")};
    if (seam_->isVisible() && at_seam.contains(document().history().undoText()))
      return audition_.play_seam(wave_->loop());
    audition_.play_briefly();
  }
}

void SoundEditor::showEvent(QShowEvent* /*event*/) {
  // The files and materials that it is made of may have changed.
  lanes_analysed_.clear();
  if (!zzfx_) analyse_anew();
}

void SoundEditor::resizeEvent(QResizeEvent* /*event*/) {
  for (QToolButton* button : exchange_->findChildren<QToolButton*>())
    button->setToolButtonStyle(width() < 980 ? Qt::ToolButtonIconOnly : Qt::ToolButtonTextBesideIcon);
}

void SoundEditor::analyse_anew() {
  SoundRecipe recipe = sound_.recipe();
  analysed_ = recipe.desc ? std::optional{recipe.desc->source} : std::nullopt;
  if (recipe.desc) level_curves(*recipe.desc, workspace_.preview().engine());
  if (std::exchange(sources_, {}).have_changed()) lanes_analysed_.clear();
  std::vector<SoundSource> layers;
  for (const Place& layer : sound_.place()["layers"].children()) {
    const Result<SoundDesc> own = SoundPlace{layer}.read();
    layers.push_back(own ? own->source : FileSource{});
  }
  worker_.run([this, recipe, layers, has_lanes = layers == lanes_analysed_](const Worker::Cancelled& cancelled) {
    Sources sources;
    const auto note = [&sources](const std::filesystem::path& file) { sources.note(file); };
    std::vector<LaneView::Lane> lanes(has_lanes ? 0 : layers.size());
    for (std::size_t index = 0; index < lanes.size(); ++index) {
      const Sound bare = SoundRecipe{SoundDesc{layers[index]}, recipe.materials}.make(note, &audio_);
      const Result<Analysis> analysis = analyse(bare, 16384, 0, cancelled);
      lanes[index] = {analysis ? *analysis : Analysis{}, bare.settings()};
    }
    if (!has_lanes) {
      worker_.post([this, lanes, layers] {
        lanes_analysed_ = layers;
        lanes_->show_lanes(lanes);
      });
    }
    const Sound made = recipe.make(note, &audio_);
    audio_.forget_unused();
    return [this, made, sources, analysis = analyse(made, 4096, layers.empty() ? 512 : 0, cancelled)] {
      sources_ = sources;
      show_analysis(analysis, made);
    };
  });
}

void SoundEditor::show_analysis(const Result<Analysis>& analysis, const Sound& made) {
  if (analysis) {
    show_facts(*facts_, *analysis, sound_);
  } else {
    facts_->setText(in_field_words(analysis.error()));
    facts_->setForegroundRole(warning_role);
  }
  wave_->show_analysis(analysis ? *analysis : Analysis{}, made);
  made_ = made;
  show_parameters();
}

void SoundEditor::show_parameters() {
  ParameterBar::Ranges ranges;
  for_each_setting([&](const Setting& setting, auto...) {
    if (setting.curves) ranges.add(curves_at(sound_.setting(setting.name)));
  });
  for (const Sound& part : made_.parts()) ranges.add(part);
  if (SoundPlace{sound_.place()["file"]}.is_sound_file()) ranges.add(made_);
  parameters_->show_ranges(ranges);
}

void SoundEditor::play() { audition_.play(); }

void SoundEditor::toggle_play() {
  if (workspace_.preview().is_playing(sound_.id())) return workspace_.preview().stop();
  play();
}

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
