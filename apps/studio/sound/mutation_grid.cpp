#include "sound/mutation_grid.hpp"

#include <QAbstractButton>
#include <QGridLayout>
#include <QKeyEvent>
#include <QPainter>
#include <QToolButton>

#include "widgets/controls.hpp"
#include "widgets/waveform.hpp"

namespace knell::studio {

class MutationGrid::Tile : public QAbstractButton {
 public:
  Tile(std::size_t number, std::function<void()> picked) : picked_(std::move(picked)) {
    setText(QString::number(number));
    setAccessibleName(tr("Mutation %1").arg(number));
    setToolTip(tr("Click to hear it. Double-click or press Enter to use it."));
    setFocusPolicy(Qt::TabFocus);
    setMinimumSize(80, 36);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  }

  void show_analysis(Analysis analysis) {
    analysis_ = std::move(analysis);
    update();
  }
  void show_chosen(bool chosen) {
    chosen_ = chosen;
    update();
  }

 protected:
  void mouseDoubleClickEvent(QMouseEvent* /*event*/) override { picked_(); }
  void keyPressEvent(QKeyEvent* event) override {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
      picked_();
    } else {
      QAbstractButton::keyPressEvent(event);
    }
  }
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter{this};
    const QColor accent = accent_colour(palette()), ground = palette().color(QPalette::Base);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen{hasFocus() ? palette().color(QPalette::Text) : chosen_ ? accent : ground, 2});
    painter.setBrush(ground);
    painter.drawRoundedRect(rect().adjusted(1, 1, -1, -1), 4, 4);
    painter.setRenderHint(QPainter::Antialiasing, false);
    paint_peaks(painter, rect().adjusted(8, 16, -8, -16), analysis_, chosen_ ? accent : blend(ground, accent, 0.6F));
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(rect().adjusted(0, 3, -7, 0), Qt::AlignRight, text());
  }

 private:
  std::function<void()> picked_;
  Analysis analysis_;
  bool chosen_ = false;
};

MutationGrid::MutationGrid(Workspace& workspace, SoundPlace sound, const ZzfxLocks& locks)
    : workspace_(workspace),
      sound_(std::move(sound)),
      locks_(locks),
      use_(text_button({}, tr("Use this one"), tr("Use the mutation that you heard last"), [this] { pick(heard_); })) {
  auto* grid = new QGridLayout{this};
  grid->setSpacing(4);
  grid->setContentsMargins(0, 4, 0, 0);
  for (std::size_t index = 0; index < tiles_.size(); ++index) {
    tiles_[index] = new Tile{index + 1, [this, index] { pick(index); }};
    connect(tiles_[index], &Tile::clicked, this, [this, index] { audition(index); });
    grid->addWidget(tiles_[index], static_cast<int>(index / 2), static_cast<int>(index % 2));
  }
  for (QToolButton* button :
       {text_button({}, tr("Eight more"), tr("Make eight new mutations"), [this] { deal(); }), use_}) {
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    grid->addWidget(button);
  }
  connect(&sound_.place().document(), &Document::state_changed, this, [this] {
    if (sound_.params() != family_.parent) deal();
  });
  deal();
}

void MutationGrid::deal() {
  family_ = {sound_.params(), locks_, workspace_.next_seed()};
  for (Tile* tile : tiles_) tile->show_chosen(false);
  use_->setEnabled(false);
  worker_.run([this, family = family_](const Worker::Cancelled& cancelled) {
    std::vector<Analysis> pictures;
    for (std::size_t index = 0; index < tiles_.size() && !cancelled; ++index) {
      const Result<Analysis> analysis = analyse(Sound::zzfx(family[index]), 512, 0, cancelled);
      pictures.push_back(analysis ? *analysis : Analysis{});
    }
    return [this, pictures] {
      for (std::size_t index = 0; index < tiles_.size(); ++index) tiles_[index]->show_analysis(pictures[index]);
    };
  });
}

void MutationGrid::audition(std::size_t index) {
  heard_ = index;
  for (std::size_t each = 0; each < tiles_.size(); ++each) tiles_[each]->show_chosen(each == index);
  use_->setEnabled(true);
  const Result<SoundDesc> own = sound_.read();
  SoundDesc desc = own ? *own : SoundDesc{};
  desc.source = family_[index];
  workspace_.preview().play(sound_.id() + "#mutation", make_sound(desc));
}

void MutationGrid::pick(std::size_t index) {
  sound_.set_params(family_[index]);
  sound_.place().document().commit(tr("Mutation %1").arg(index + 1));
}

}  // namespace knell::studio
