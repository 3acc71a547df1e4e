#include "window/audio_panel.hpp"

#include <QCheckBox>
#include <QDir>
#include <QScrollArea>
#include <QTabWidget>
#include <QVBoxLayout>

#include "game/session.hpp"
#include "knell/internal/voice_lines.hpp"
#include "window/figures.hpp"
#include "window/key_page.hpp"
#include "window/labels.hpp"
#include "window/setting_pages.hpp"

namespace knell::player {

AudioPanel::AudioPanel(Session& session, Keys& keys)
    : session_(session),
      key_page_(new KeyPage(keys)),
      record_(new QCheckBox("Record to a WAV file")),
      figures_(wrapping_label("live figures")),
      voices_(wrapping_label("voices")) {
  setAccessibleName("Audio panel");
  auto* tabs = new QTabWidget;
  tabs->setAccessibleName("Settings");
  tabs->setUsesScrollButtons(false);  // They would hide a tab, and take the Tab key.
  tabs->setElideMode(Qt::ElideRight);
  tabs->addTab(qt::scrolling(volume_page(session)), "Volume");
  tabs->addTab(qt::scrolling(sound_page(session)), "Sound");
  tabs->addTab(qt::scrolling(visualizer_page(session)), "Visualizer");
  tabs->addTab(qt::scrolling(key_page_), "Keys");
  voices_->setAlignment(Qt::AlignTop);
  voices_->setMargin(9);
  voices_->setFocusPolicy(Qt::TabFocus);
  tabs->addTab(qt::scrolling(voices_), "Voices");
  connect(tabs, &QTabWidget::currentChanged, this, &AudioPanel::refresh);
  setFocusProxy(tabs);
  connect(record_, &QCheckBox::clicked, this,
          [this](bool on) { session_.set_recording(on, QDir::currentPath().toStdU16String()); });
  figures_->setForegroundRole(QPalette::Link);
  figures_->setFocusPolicy(Qt::TabFocus);  // So that a screen reader can be brought to it.

  auto* layout = new QVBoxLayout(this);
  layout->addWidget(tabs, 1);
  layout->addWidget(record_);
  layout->addWidget(figures_);
  refresh();
}

void AudioPanel::refresh() {
  record_->setChecked(session_.is_recording());
  figures_->setText(live_figures(session_));
  if (!voices_->isVisible()) return;
  constexpr std::size_t most_voices = 100;
  QStringList voices;
  for (const VoiceLines& lines : voice_lines(session_.engine(), most_voices))
    voices << QString::fromStdString(lines.headline + '\n' + lines.details);
  voices_->setText(voices.isEmpty() ? "Nothing is playing." : voices.join("\n\n"));
}

}  // namespace knell::player
