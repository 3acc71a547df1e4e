#include "widgets/containers.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QScrollArea>
#include <algorithm>

#include "knell/internal/qt_widgets.hpp"

namespace knell::studio {

Rebuilt::Rebuilt() { (new QVBoxLayout{this})->setContentsMargins({}); }

void Rebuilt::show_shape(const QString& shape, const std::function<QWidget*()>& build) {
  if (content_ && shape == shape_) return;
  shape_ = shape;
  if (isAncestorOf(QApplication::focusWidget())) setFocus();  // Tab goes on from here.
  if (QWidget* old = std::exchange(content_, build())) {
    old->hide();
    old->deleteLater();
  }
  layout()->addWidget(content_);
  content_->show();
}

Columns::Columns() : box_(new QHBoxLayout{this}) {
  box_->setContentsMargins({});
  box_->setSpacing(12);
}

void Columns::add(QWidget* part, int stretch) { box_->addWidget(part, stretches_.emplace_back(stretch)); }

void Columns::add_scrolling(QWidget* part, int stretch, QSize least) {
  QScrollArea* area = scrolling_.emplace_back(qt::scrolling(part), least.height()).first;
  area->setMinimumSize(least);
  area->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  part->installEventFilter(this);
  add(area, stretch);
}

bool Columns::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::LayoutRequest) QApplication::postEvent(this, new QEvent{QEvent::LayoutRequest});
  return false;
}

QSize Columns::minimumSizeHint() const {
  int widest = 0;
  for (int index = 0; index < box_->count(); ++index)
    widest = std::max(widest, box_->itemAt(index)->minimumSize().width());
  return {widest, QWidget::minimumSizeHint().height()};
}

bool Columns::event(QEvent* event) {
  if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest) {
    int wanted = -box_->spacing();
    for (int index = 0; index < box_->count(); ++index)
      wanted += box_->spacing() + box_->itemAt(index)->minimumSize().width();
    const bool stacks = wanted > width();
    const QBoxLayout::Direction direction = stacks ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight;
    if (direction != box_->direction()) {
      box_->setDirection(direction);
      // Spare height goes to the last, so that no gap opens between them.
      for (int index = 0; index + 1 < box_->count(); ++index) box_->setStretch(index, stacks ? 0 : stretches_[index]);
    }
    for (const auto& [area, least] : scrolling_) {
      const bool is_last = box_->indexOf(area) + 1 == box_->count();
      area->setMinimumHeight(stacks ? area->widget()->sizeHint().height() : least);
      area->setMaximumHeight(stacks && !is_last ? area->minimumHeight() : QWIDGETSIZE_MAX);
      area->setSizePolicy(QSizePolicy::Ignored, stacks ? QSizePolicy::Preferred : QSizePolicy::Ignored);
    }
  }
  return QWidget::event(event);
}

}  // namespace knell::studio
