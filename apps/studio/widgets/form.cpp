#include "widgets/form.hpp"

#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QToolButton>
#include <QWheelEvent>

#include "document/sound_place.hpp"
#include "knell/internal/text.hpp"
#include "knell/scene.hpp"
#include "widgets/controls.hpp"

namespace knell::studio {
namespace {

class SteadyComboBox : public QComboBox {
 protected:
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

/// A value that is none of the choices is shown as it is.
void show_choice(QComboBox& box, const Place& place, const std::vector<Choice>& choices) {
  const std::string held = write_json(place ? *place.get() : Json{});
  const auto match = std::ranges::find_if(
      choices, [&held](const Choice& choice) { return equal_ignoring_case(write_json(choice.value), held); });
  box.setPlaceholderText(place.as<std::string>() ? place.text() : to_qt(held).simplified());
  box.setCurrentIndex(match == choices.end() ? -1 : static_cast<int>(match - choices.begin()));
}

}  // namespace

Form::Form(Workspace& workspace, Document& document)
    : workspace_(workspace), document_(document), grid_(new QGridLayout{this}) {
  grid_->setContentsMargins({});
  grid_->setHorizontalSpacing(6);
  grid_->setVerticalSpacing(3);
  grid_->setColumnStretch(1, 1);
  grid_->setAlignment(Qt::AlignTop);
}

void Form::heading(const QString& text) {
  QLabel* label = qt::heading_label(text);
  label->setContentsMargins(0, rows_ == 0 ? 0 : 8, 0, 1);
  wide_row(label);
}

void Form::row(const QString& label, QWidget* control) {
  QLabel* caption = qt::plain_label(label);
  caption->setToolTip(control->toolTip());
  grid_->addWidget(caption, rows_, 0);
  grid_->addWidget(control, rows_++, 1);
}

void Form::wide_row(QWidget* control) { grid_->addWidget(control, rows_++, 0, 1, 2); }

void Form::follow(std::function<void()> show) {
  show();
  connect(&document_, &Document::changed, this, std::move(show));
}

SliderRow* Form::slider(const NumberSpec& spec, const std::function<double()>& get,
                        const std::function<void(double)>& set) {
  auto* control = new SliderRow{spec, [this, get, set, label = spec.label](double value, bool finished) {
                                  if (value != get()) set(value);
                                  document_.drag(label, finished);
                                }};
  row(spec.label, control);
  follow([control, get] { control->show_value(get()); });
  return control;
}

void Form::slider(const Place& place, const NumberSpec& spec) {
  slider(
      spec, [place, standard = spec.standard] { return place.number(standard); },
      [place, standard = spec.standard](double value) { place.set_unless(value, standard); });
}

void Form::number(const Place& place, const NumberSpec& spec, const QString& when_empty) {
  auto* field = new NumberField{spec, [place, label = spec.label](std::optional<double> value) {
                                  place.set_unless(value ? Json{*value} : Json{}, {});
                                  place.document().commit(label);
                                }};
  field->setAlignment(Qt::AlignLeft);
  row(spec.unit.isEmpty() ? spec.label : spec.label + " (" + spec.unit + ')', field);
  follow([field, place, when_empty] {
    field->show_number(place.as<double>() ? std::optional{place.number()} : std::nullopt);
    field->setPlaceholderText(place.as<Json::Array>() ? tr("several numbers")
                                                      : (place.as<Json::Object>() ? tr("a curve") : when_empty));
  });
}

void Form::interval(const Place& place, const NumberSpec& spec, const QString& when_empty) {
  QHBoxLayout* ends = row_of({}, 3);
  for (std::size_t end = 0; end < 2; ++end) {
    NumberSpec own = spec;
    own.label += end == 0 ? tr(" start") : tr(" end");
    auto* field = new NumberField{own, [place, label = spec.label, end](std::optional<double> value) {
                                    if (!place) place.set(Json::Array{0, max_scene_seconds});
                                    place.item(end).set(value.value_or(0));
                                    if (!value && end == 1) place.erase();
                                    place.document().commit(label);
                                  }};
    field->setPlaceholderText(when_empty);
    ends->addWidget(field);
    follow([field, place, end] { field->show_number(place ? std::optional{place.item(end).number()} : std::nullopt); });
  }
  row(spec.label + " (" + spec.unit + ')', widget_of(ends));
}

void Form::flag(const Place& place, const QString& label, const QString& help, bool standard) {
  auto* box = new QCheckBox{label};
  box->setToolTip(plain_tip(help));
  box->setFocusPolicy(Qt::TabFocus);
  connect(box, &QCheckBox::clicked, box, [place, label, standard](bool on) {
    place.set_unless(on, standard);
    place.document().commit(label);
  });
  wide_row(box);
  follow([box, place, standard] { box->setChecked(place.flag(standard)); });
}

void Form::choice(const Place& place, const QString& label, const std::vector<Choice>& choices) {
  QComboBox* box = steady_combo_box(label);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMaxVisibleItems(20);
  for (const Choice& each : choices) box->addItem(each.label);
  connect(box, &QComboBox::activated, box, [place, label, choices](int index) {
    place.set_unless(choices[static_cast<std::size_t>(index)].value, {});
    place.document().commit(label);
  });
  row(label, box);
  follow([box, place, choices] { show_choice(*box, place, choices); });
}

void Form::material(const Place& place, const QString& label, const QString& first) {
  std::vector<Choice> choices{{first, {}}};
  const MaterialTable table = materials_of(document_);
  for (const MaterialDesc& each : table.all()) {
    if (to_qt(each.name) != first) choices.push_back({to_qt(each.name), each.name});
  }
  choice(place, label, choices);
}

void Form::text(const Place& place, const QString& label, const QString& when_empty) {
  auto* field = new TextField{label, [place, label](const QString& typed) {
                                place.set_unless(typed.trimmed().toStdString(), "");
                                place.document().commit(label);
                              }};
  field->setPlaceholderText(when_empty);
  row(label, field);
  follow([field, place] { field->show_text(place.text()); });
}

void Form::point(const Place& place, const QString& label, Vec3 standard) {
  QHBoxLayout* axes = row_of({}, 3);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const NumberSpec spec{label + ' ' + "XYZ"[axis], "m", tr("On the plan, X runs right and Z down. Y is height."),
                          -max_scene_distance, max_scene_distance};
    auto* field = new NumberField{spec, [place, label, standard, axis](std::optional<double> value) {
                                    if (!place) place.set(standard);
                                    place.item(axis).set(value.value_or(0));
                                    place.document().commit(label);
                                  }};
    axes->addWidget(field);
    follow([field, place, axis, fallback = as_written(std::array{standard.x, standard.y, standard.z}[axis])] {
      field->show_number(place.item(axis).number(fallback));
    });
  }
  row(label, widget_of(axes));
}

void Form::button(Glyph glyph, const QString& text, const QString& tip, std::function<void()> clicked) {
  grid_->addWidget(text_button(icon(glyph), text, tip, std::move(clicked)), rows_++, 0, 1, 2, Qt::AlignLeft);
}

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

QComboBox* steady_combo_box(const QString& name) {
  auto* box = new SteadyComboBox;
  box->setAccessibleName(name);
  box->setFocusPolicy(Qt::TabFocus);
  return box;
}

}  // namespace knell::studio
