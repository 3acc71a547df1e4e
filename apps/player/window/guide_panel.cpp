#include "window/guide_panel.hpp"

#include <QFileInfo>
#include <QScrollArea>
#include <QVBoxLayout>

#include "game/keys.hpp"
#include "game/session.hpp"
#include "window/figures.hpp"
#include "window/labels.hpp"
#include "window/plan_view.hpp"

namespace knell::player {

GuidePanel::GuidePanel(Session& session, const Keys& keys)
    : session_(session),
      keys_(keys),
      plan_(new PlanView(session)),
      number_(section_label({})),
      name_(wrapping_label("station")),
      listen_for_(wrapping_label("listen for")),
      figures_(wrapping_label("measured")),
      hints_(wrapping_label("hints")) {
  QFont title = font();
  title.setPointSizeF(title.pointSizeF() * 1.5);
  title.setBold(true);
  name_->setFont(title);
  QFont prose = font();
  prose.setPointSizeF(prose.pointSizeF() * 1.12);
  listen_for_->setFont(prose);
  figures_->setForegroundRole(QPalette::Link);
  hints_->setForegroundRole(QPalette::PlaceholderText);

  auto* words = new QWidget;
  auto* column = new QVBoxLayout(words);
  column->setContentsMargins(14, 6, 14, 10);
  for (QLabel* label : {number_, name_, listen_for_, section_label("Measured"), figures_}) column->addWidget(label);
  column->addStretch();
  column->addWidget(hints_);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(plan_, 4);
  QScrollArea* area = qt::scrolling(words);
  area->setFocusPolicy(Qt::NoFocus);  // A click must leave the keyboard with the game.
  layout->addWidget(area, 5);
  refresh();
}

QString GuidePanel::key_hints() const {
  const auto key = [&](Action action) { return keys_.name_of(action); };
  QStringList hints;
  if (session_.is_touring()) {
    hints << key(Action::tour) + " leave the tour";
  } else {
    hints << key(Action::forward) + key(Action::left) + key(Action::back) + key(Action::right) + " walk"
          << "click to look";
  }
  if (session_.door_in_reach()) hints << key(Action::door) + " door";
  hints << key(Action::ping) + " ping" << key(Action::describe) + " describe";
  if (!session_.runner().scene().stations.empty()) {
    hints << key(Action::next_station) + " next station";
    if (!session_.is_touring()) hints << key(Action::tour) + " tour";
  }
  hints << key(Action::panel) + " audio panel";
  return hints.replaceInStrings(" ", QString(QChar::Nbsp)).join(QString(QChar::Nbsp) + "· ");
}

void GuidePanel::announce_station() {
  refresh();
  announce(*name_);
  announce(*listen_for_);
}

void GuidePanel::refresh() {
  const Scene& scene = session_.runner().scene();
  if (const std::optional<std::size_t> index = session_.runner().station()) {
    const SceneStation& station = scene.stations[*index];
    number_->setText(QString(session_.is_touring() ? "Tour: %1 of %2" : "Station %1 of %2")
                         .arg(*index + 1)
                         .arg(scene.stations.size()));
    name_->setText(QString::fromStdString(station.name));
    listen_for_->setText(QString::fromStdString(station.listen_for));
  } else {
    number_->setText(scene.stations.empty() ? "Exploring" : "Between stations");
    name_->setText(QFileInfo(QString::fromStdString(scene.source)).baseName());
    listen_for_->setText(QString::fromStdString(session_.access().describe()));
  }
  figures_->setText(station_figures(session_));
  hints_->setText(key_hints());
}

}  // namespace knell::player
